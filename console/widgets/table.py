"""The one table. It formats only the rows in view, so its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from console.themes import ACCENT, MUTED
from console.widgets.text import Line, cells, plain, segments

Row = TypeVar("Row")
GUTTER = 2
_MEASURED_ROWS = 30
_ROOMY = 100


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    cell: Callable[[Row], Line]
    width: int
    grow: int = 0
    """This column's share of the spare width."""
    right: bool = False
    fit: int = 0
    """It widens up to this to fit its text."""
    optional: bool = False
    """It is left out while it is empty."""
    spare: int = 0
    """Where the table is too narrow, the columns with the highest number go first."""
    order: Callable[[Row], Any] | None = None
    """What to sort by, if not by the text."""
    heading: Callable[[], str] | None = None
    """A title that changes."""

    def sort_key(self, row: Row) -> Any:
        if self.order:
            return self.order(row)
        text = plain(self.cell(row)).casefold()
        stem = text.rstrip("0123456789")
        return not text, stem, len(text), text  # so that A9 comes before A10


class Table(ScrollView, Generic[Row], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"table--header", "table--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "end(-1)", show=False),
        Binding("end", "end(1)", show=False),
        Binding("enter", "choose", show=False),
        Binding("space", "mark", "Mark", show=False, tooltip="Mark this row, to act on several at once."),
        Binding("ctrl+a", "mark_all", "Mark all", show=False, tooltip="Mark every row shown, or none."),
    ]

    @dataclass
    class Highlighted(Message):
        table: "Table[Any]"

        @property
        def control(self) -> "Table[Any]":
            return self.table

    @dataclass
    class Chosen(Message):
        """Enter, or a double click."""

        table: "Table[Any]"

        @property
        def control(self) -> "Table[Any]":
            return self.table

    def __init__(
        self,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable] = id,
        *,
        empty: str = "",
        markable: bool = False,
        sortable: bool = False,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.columns = columns
        self.key = key
        self.empty = empty
        self.markable = markable
        self.sortable = sortable
        self.rows: Sequence[Row] = []
        self.cursor = 0
        self.marks: set[Hashable] = set()
        self.sorted_by: Column[Row] | None = None
        self.descending = False
        self._measured = [(column, column.width) for column in columns]

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def chosen(self) -> list[Row]:
        """The marked rows, else the one under the cursor."""
        if self.marks:
            return [row for row in self.rows if self.key(row) in self.marks]
        return list(self.rows[self.cursor : self.cursor + 1])

    def show(self, rows: Sequence[Row]) -> None:
        """Replace the rows. The cursor and the marks stay with those that remain."""
        held = None if self.current is None else self.key(self.current)
        if self.sorted_by:
            rows = sorted(rows, key=self.sorted_by.sort_key, reverse=self.descending)
        self.rows = rows
        self._measure()
        if self.marks:
            self.marks &= set(map(self.key, rows))
        self.virtual_size = Size(0, len(rows) + 1)
        place = next((place for place, row in enumerate(rows) if self.key(row) == held), self.cursor)
        self.move_to(place, scroll=place != self.cursor)
        self.refresh()

    def set_columns(self, columns: Sequence[Column[Row] | None]) -> None:
        """Other columns, for the next `show`. The order stays if its column does."""
        self.columns = [column for column in columns if column]
        title = self.sorted_by and self.sorted_by.title
        self.sorted_by = next((column for column in self.columns if column.title == title), self.sorted_by)

    def _measure(self) -> None:
        sample = [*self.rows[:: len(self.rows) // _MEASURED_ROWS + 1], *self.rows[-1:]]
        self._measured = []
        for column in self.columns:
            if not column.optional or any(plain(column.cell(row)) for row in self.rows):
                longest = max((cells(column.cell(row)) for row in sample if column.fit), default=0)
                self._measured.append((column, max(column.width, min(longest, column.fit))))

    def unmark(self) -> None:
        if self.marks:
            self.marks.clear()
            self.post_message(self.Highlighted(self))
            self.refresh()

    def sort(self, column: Column[Row]) -> None:
        self.descending = column is self.sorted_by and not self.descending
        self.sorted_by = column
        self.show(self.rows)
        self.move_to(0)

    def find(self, key: Hashable) -> None:
        self.move_to(next((i for i, row in enumerate(self.rows) if self.key(row) == key), self.cursor))

    def move_to(self, place: int, scroll: bool = True) -> None:
        self.refresh_line(self.cursor + 1)
        self.cursor = max(0, min(place, len(self.rows) - 1))
        self.refresh_line(self.cursor + 1)
        if scroll:
            self._reveal_cursor()
        self.post_message(self.Highlighted(self))

    def _reveal_cursor(self) -> None:
        if self.size.height:  # two lines: the header covers the first
            self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._reveal_cursor()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.markable or not action.startswith("mark")

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, direction: int) -> None:
        self.action_step(direction * (self.size.height - 1))

    def action_end(self, direction: int) -> None:
        self.action_step(direction * len(self.rows))

    def action_choose(self) -> None:
        if self.rows:
            self.post_message(self.Chosen(self))

    def action_mark(self) -> None:
        if self.current is not None:
            self.marks ^= {self.key(self.current)}
            self.action_step(1)

    def action_mark_all(self) -> None:
        self.marks = set() if self.marks else {self.key(row) for row in self.rows}
        self.move_to(self.cursor)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None:
            return
        if at.y == 0:
            self._click_header(at.x)
        elif (place := self.scroll_offset.y + at.y - 1) < len(self.rows):
            if self.markable and (at.x < GUTTER or event.ctrl):
                self.marks ^= {self.key(self.rows[place])}
            self.move_to(place)
            if event.chain == 2:
                self.action_choose()

    def _click_header(self, x: int) -> None:
        edge = GUTTER
        for column, width in self._layout() if self.sortable else []:
            edge += width + self._gap(column)
            if x < edge:
                self.sort(column)
                return

    def _gap(self, column: Column[Row]) -> int:
        return 2 if column is not self.columns[-1] and (column.right or self._roomy) else 1

    def _needed(self, widths: list[tuple[Column[Row], int]]) -> int:
        return sum(width + self._gap(column) for column, width in widths)

    def _layout(self) -> list[tuple[Column[Row], int]]:
        room = self.scrollable_content_region.width - GUTTER
        shown, self._roomy = list(self._measured), room >= _ROOMY
        while self._needed(shown) > room and any(column.spare for column, _ in shown):
            shown.remove(max(reversed(shown), key=lambda pair: pair[0].spare))
        left = room - self._needed(shown)
        shares = sum(column.grow for column, _ in shown) or 1
        return [(column, max(width + left * column.grow // shares, 2)) for column, width in shown]

    def width_of(self, column: Column[Row]) -> int:
        return next(width for shown, width in self._widths if shown is column)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these is costly enough to matter when it is asked for on every line.
        self._widths, self._base, self._width = self._layout(), self.rich_style, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        style = self._base
        place = self.scroll_offset.y + y - 1
        if not self.rows:
            return self._empty_line(y)
        if y == 0:
            style += self.get_component_rich_style("table--header")
            return self._line("  ", [(self._heading(column), MUTED) for column, _ in self._widths], style)
        if place >= len(self.rows):
            return Strip.blank(self._width, style)
        row = self.rows[place]
        if place == self.cursor:
            style += self.get_component_rich_style("table--cursor")
        gutter = ("▌" if place == self.cursor else " ") + ("●" if self.key(row) in self.marks else " ")
        return self._line(gutter, [column.cell(row) for column, _ in self._widths], style)

    def _heading(self, column: Column[Row]) -> str:
        title = column.heading() if column.heading else column.title
        return ("▲▼"[self.descending] if column is self.sorted_by else "") + title

    def _line(self, gutter: str, texts: list[Line], style: Style) -> Strip:
        drawn = segments(self, (gutter, ACCENT), style)
        for cell, (column, width) in zip(texts, self._widths, strict=True):
            strip = Strip(segments(self, cell, style))
            gap = Segment(" " * (width - strip.cell_length), style)
            if strip.cell_length > width:
                drawn += [*strip.crop(0, width - 1), *segments(self, ("…", MUTED), style)]
            else:
                drawn += [gap, *strip] if column.right else [*strip, gap]
            drawn.append(Segment(" " * self._gap(column), style))
        return Strip(drawn).adjust_cell_length(self._width, style)

    def _empty_line(self, y: int) -> Strip:
        width, height = self.size
        lines = [line for part in self.empty.splitlines() for line in wrap(part, max(width - 4, 1)) or [""]]
        place = y - max(0, height - len(lines)) // 2
        text = lines[place] if 0 <= place < len(lines) else ""
        return Strip(segments(self, (text.center(width), MUTED), self._base))
