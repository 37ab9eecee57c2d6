"""Toned text. Whatever reaches the screen passes through here, so users' text is never markup or a code."""

from collections.abc import Iterable
from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.widget import Widget

from console.themes import FAINT, MUTED, PLAIN

Span = str | tuple[str, str]
"""Text, or text and its tone."""
Line = Span | list[Span]

_CONTROLS: dict[int, str | None] = {
    code: " " if chr(code) == "\t" else None
    for code in (*range(32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
    if chr(code) != "\n"
}


def printable(text: str) -> str:
    return text if text.isprintable() else text.translate(_CONTROLS)


def spans(line: Line) -> list[tuple[str, str]]:
    parts = line if isinstance(line, list) else [line]
    toned = ((part, PLAIN) if isinstance(part, str) else part for part in parts)
    return [(printable(text), tone) for text, tone in toned]


def content(*lines: Line) -> Content:
    return Content("\n").join(Content.assemble(*spans(line)) for line in lines)


def plain(line: Line) -> str:
    return "".join(text for text, _ in spans(line))


def cells(line: Line) -> int:
    return cell_len(plain(line))


def cut(line: Line, width: int) -> Line:
    """With an ellipsis, if it is too long."""
    if cells(line) <= width:
        return line
    kept: list[Span] = []
    for text, tone in spans(line):
        kept.append((set_cell_size(text, min(cell_len(text), max(width - 1 - cells(kept), 0))), tone))
    return [*kept, ("…", MUTED)]


def segments(widget: Widget, line: Line, base: Style) -> list[Segment]:
    """One row of a widget that draws itself line by line."""
    colours = widget.app.theme_variables
    drawn = []
    for text, tone in spans(line):
        emphasis, _, name = tone.partition("$")
        drawn.append(Segment(text.replace("\n", " "), _style(base, emphasis + colours[name])))
    return drawn


@cache
def _style(base: Style, definition: str) -> Style:
    return base + Style.parse(definition)


def joined(parts: Iterable[Line | None], separator: str = " · ") -> list[Span]:
    """The parts that are not empty, on one line."""
    line: list[Span] = []
    for part in parts:
        if part and plain(part):
            line += [(separator, MUTED), *spans(part)]
    return line[1:]


def legend(marks: Iterable[tuple[str, str, str]]) -> list[Span]:
    """From each mark, its meaning and its tone."""
    return joined([[(mark, tone), (f" {meaning}", MUTED)] for mark, meaning, tone in marks], "  ")


def facts(pairs: Iterable[tuple[str, Line | None]]) -> list[Line]:
    """Labelled values, aligned, without those that are empty."""
    known = [(label, value) for label, value in pairs if value and plain(value)]
    width = max((len(label) for label, _ in known), default=0) + 2
    return [[(label.ljust(width), MUTED), *spans(value)] for label, value in known]


def bar(share: float, width: int, tone: str) -> list[Span]:
    filled = round(max(0, min(share, 1)) * width)
    return [("━" * filled, tone), ("┄" * (width - filled), FAINT)]
