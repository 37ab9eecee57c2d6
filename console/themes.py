"""The dark and the light theme, and the tones that text is written in."""

from textual.theme import Theme

from dispatch.drawing.colours import ON_DARK, ON_LIGHT

PLAIN = "$foreground"
MUTED = "$muted"
GOOD = "$good"
WARN = "$warn"
BAD = "$bad"
ACCENT = "$lead"
FAINT = "$frame"
STRONG = "bold $bright"
KEY = "bold $lead"

ROUTE_TONES = [f"$route-{number}" for number in range(len(ON_DARK))]


def route_tone(number: int) -> str:
    return ROUTE_TONES[number % len(ROUTE_TONES)]


def _variables(routes: list[str], **tones: str) -> dict[str, str]:
    return {
        **tones,
        **{f"route-{number}": colour for number, colour in enumerate(routes)},
        "block-cursor-background": tones["cursor"],
        "block-cursor-foreground": tones["bright"],
        "input-selection-background": tones["cursor"],
        "scrollbar": tones["frame"],
        "scrollbar-hover": tones["muted"],
    }


DARK = Theme(
    name="routedesk-dark",
    primary="#5fb3f9",
    accent="#f7a55b",
    success="#6fd3a0",
    warning="#f2c14e",
    error="#ff7b7b",
    foreground="#d8dee9",
    background="#12161d",
    surface="#1a202a",
    panel="#232b38",
    variables=_variables(
        ON_DARK,
        lead="#5fb3f9",
        good="#6fd3a0",
        warn="#f2c14e",
        bad="#ff7b7b",
        muted="#8a96a8",
        bright="#ffffff",
        frame="#3a4556",
        cursor="#274463",
    ),
)

LIGHT = Theme(
    name="routedesk-light",
    dark=False,
    primary="#1565c0",
    accent="#b45309",
    success="#0f7b4f",
    warning="#946200",
    error="#c62828",
    foreground="#1f2733",
    background="#fbfbf9",
    surface="#f0f1f0",
    panel="#e1e5ea",
    variables=_variables(
        ON_LIGHT,
        lead="#1565c0",
        good="#0f7b4f",
        warn="#946200",
        bad="#c62828",
        muted="#5f6b7a",
        bright="#000000",
        frame="#b8c0cb",
        cursor="#c9e0fa",
    ),
)
