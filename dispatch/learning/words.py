"""What was learned, in sentences."""

from collections.abc import Iterator, Sequence
from statistics import median

from dispatch.core.clock import to_clock
from dispatch.learning.estimates import Estimates

_WORTH_SAYING_S = 120
_OFTEN_HELD_UP = 0.4


def timed_with(estimates: Estimates | None, traffic: Sequence[float]) -> str | None:
    if estimates is None:
        return "The stated traffic by the hour." if traffic else None
    if estimates.used:
        return f"Traffic and door times learned from {estimates.days} days, where none is stated."
    figures = "The stated traffic by the hour" if traffic else "The plain figures"
    return f"{figures}, with ranges and slack learned from {estimates.days} days."


def verdict(estimates: Estimates) -> Iterator[str]:
    yield f"{estimates.stops:,} reported stops on {estimates.days} days were studied."
    yield (
        f"On the latest {estimates.trial_days} days, figures learned from the days before were "
        f"{in_minutes(estimates.learned_error_s)} min off on average, "
        f"and the plain ones {in_minutes(estimates.plain_error_s)} min."
    )
    if estimates.used:
        yield "So planning uses the learned figures."
    else:
        yield "Planning uses the plain figures until learning is clearly better, on those days and over all."


def habits(estimates: Estimates) -> Iterator[str]:
    spread = estimates.spread
    if estimates.usual_door_s is not None:
        yield f"A usual door takes {in_minutes(estimates.usual_door_s)} min."
    if spread.late_start_s >= _WORTH_SAYING_S:
        yield f"Vehicles set out about {spread.late_start_s / 60:.0f} min late, which ranges allow for."
    if spread.pause_chance >= _OFTEN_HELD_UP:
        at, length = (int(median(values)) for values in zip(*spread.pauses, strict=True))
        yield (
            f"{spread.pause_chance:.0%} of routes lose about {length / 60:.0f} min at once, "
            f"around {to_clock(at // 1800 * 1800)}. If that is a break, give it to the vehicles."
        )
    if slack := max(estimates.buffers_s):
        yield f"Planning tries to keep up to {slack // 60} min in hand before a window closes."


def in_minutes(seconds: float) -> float:
    return round(seconds / 60, 1)
