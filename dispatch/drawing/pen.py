"""Smooth shapes and text in any script, with Pillow."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

from dispatch.drawing.chart import SIGNS, Lane, Look
from dispatch.drawing.colours import ON_LIGHT, TONES

Box = tuple[float, float, float, float]  # left, top, right, bottom
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

FINE = 2  # Pillow draws hard edges, so all is drawn at this many times its size
# Plain and bold, by the file names under which Pillow finds them on Windows, macOS and Linux.
_FONT_FILES = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("msyh.ttc", "msyhbd.ttc"),
    ("Arial Unicode.ttf", "Arial Unicode.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
)
_LONGEST_TEXT = 200


def tone(name: str) -> str:
    return TONES[name][0]


def colour_of(lane: Lane) -> str:
    return tone("muted") if lane.colour is None else ON_LIGHT[lane.colour % len(ON_LIGHT)]


def faded(colour: str, strength: float) -> str:
    channels = (round(255 - (255 - each) * strength) for each in ImageColor.getrgb(colour))
    return "#" + bytes(channels).hex()


class Pen:
    def __init__(self, width: int, height: int, ground: str) -> None:
        self.image = Image.new("RGB", (width * FINE, height * FINE), ground)
        self._draw = ImageDraw.Draw(self.image)

    def line(self, points: Sequence[float], colour: str, width: float) -> None:
        """Through x and y by turns."""
        self._draw.line([each * FINE for each in points], colour, round(width * FINE), joint="curve")

    def box(self, box: Box, colour: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle([round(each * FINE) for each in box], radius * FINE, colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self._draw.circle((x * FINE, y * FINE), radius * FINE, colour)

    def sign(self, x: float, y: float, radius: float, look: Look, colour: str, label: str = "") -> None:
        """A stop, with its glyph or else the label inside if there is room."""
        _, own_tone, glyph = SIGNS[look]
        colour, paper, inside = tone(own_tone) if own_tone else colour, tone("paper"), label or glyph
        if radius > 2.5:
            self.disc(x, y, radius + 1, paper)
        if look in ("load", "break"):
            self.box((x - radius * 0.9, y - radius * 0.9, x + radius * 0.9, y + radius * 0.9), colour, 1)
        else:
            self.disc(x, y, radius, colour)
        if look == "done":
            self.disc(x, y, max(radius - 1.5, radius / 2), paper)
        if inside and radius >= 6:
            size = (
                round(radius * (1.5, 1.15, 0.85)[min(len(inside), 3) - 1]) - bool(label and not label[1:]) * 3
            )
            self.text(x, y, inside, size, colour if look == "done" else paper, anchor="mm", bold=True)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int,
        colour: str = tone("ink"),
        *,
        anchor: str = "lm",
        bold: bool = False,
        room: float = 2000,
        halo: str | None = None,
    ) -> float:
        """Cut to `room`. Returns its width."""
        shown = text[:_LONGEST_TEXT]
        font = _font_for(shown, size, bold)
        while (width := font.getlength(shown) / FINE) > room and len(shown) > 1:
            shown = shown[: min(len(shown) - 2, int(len(shown) * room / width))].rstrip() + "…"
        self._draw.text(
            (x * FINE, y * FINE),
            shown,
            colour,
            font,
            anchor,
            stroke_width=2 * FINE * bool(halo),
            stroke_fill=halo,
        )
        return width


def width_of(text: str, size: int, *, bold: bool = False) -> float:
    return _font_for(text, size, bold).getlength(text) / FINE


def _font_for(text: str, size: int, bold: bool) -> Font:
    """The first that has most of its characters. Pillow's own has little more than English."""
    characters = {each for each in text if not each.isascii()}
    files = _installed(bold)
    file = min(files, key=lambda file: sum(_lacks(file, each) for each in characters), default=None)
    return _font(file, size * FINE)


@cache
def _installed(bold: bool) -> list[str]:
    found = []
    for names in _FONT_FILES:
        with suppress(OSError):
            found.append(str(ImageFont.truetype(names[bold]).path))
    return found


@cache
def _font(file: str | None, size: int) -> Font:
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)


@lru_cache(maxsize=4096)
def _lacks(file: str, character: str) -> bool:
    """A font draws the same box for each character that it lacks."""
    font = _font(file, 24)
    return bytes(font.getmask(character)) == bytes(font.getmask("\U0010ffff"))
