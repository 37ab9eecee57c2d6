"""Text of any length, wrapped to the width, of which only the lines in view are drawn."""

from functools import lru_cache

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from console.themes import PLAIN, STRONG, WARN
from console.widgets.text import Line, printable, segments

_MOST_CHARACTERS = 60_000
_WRAPPER = Console()


@lru_cache(maxsize=4096)
def _wrapped(paragraph: str, width: int) -> list[str]:
    return (
        [paragraph]
        if cell_len(paragraph) <= width
        else [line.plain for line in Text(paragraph).wrap(_WRAPPER, width)]
    )


class Reader(ScrollView, can_focus=True):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.passage = ""
        self._lines: list[Line] = []

    def show(self, text: str, passage: str = "") -> None:
        """Scrolls to `passage`, and marks it."""
        if (text, passage) != (self.text, self.passage):
            self.text, self.passage = text, passage
            self._lay_out()

    def on_resize(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        found = self.text.find(self.passage.strip().split("\n")[0]) if self.passage else -1
        start = max(found - _MOST_CHARACTERS // 2, 0)
        width, at, top = max(self.size.width - 3, 10), start, None
        self._lines = [(f"… {start:,} characters before this are not shown.", WARN)] * bool(start)
        for paragraph in self.text[start : start + _MOST_CHARACTERS].split("\n"):
            marked = found >= 0 and found <= at + len(paragraph) and at < found + len(self.passage)
            top = len(self._lines) if marked and top is None else top
            tone = STRONG if paragraph.startswith("#") else PLAIN
            self._lines += [
                [("▌" if marked else " ", WARN), (line, tone)]
                for line in _wrapped(printable(paragraph), width)
            ]
            at += len(paragraph) + 1
        if (rest := len(self.text) - start - _MOST_CHARACTERS) > 0:
            self._lines.append((f"… and {rest:,} more characters. A search finds its way into them.", WARN))
        self.virtual_size = Size(0, len(self._lines))
        # Without force, Textual drops the scroll if the scrollbar has yet to appear.
        self.scroll_to(y=max((top or 0) - 1, 0), animate=False, immediate=True, force=True)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        place = self.scroll_offset.y + y
        line = self._lines[place] if place < len(self._lines) else ""
        return Strip(segments(self, line, self.rich_style)).adjust_cell_length(
            self.size.width, self.rich_style
        )
