"""One row from a list, which typing narrows."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from console.dialogs.dialog import Dialog
from console.widgets.card import Card
from console.widgets.search import Search
from console.widgets.table import Column, Table
from console.widgets.text import Line, plain
from dispatch.places.folding import fold

Row = TypeVar("Row")
_AROUND_ROWS = 14  # the frame, an introduction, the search box, the detail and the buttons


class Choose(Dialog[Row]):
    PROMPT = "Type to narrow the list"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]

    def __init__(
        self,
        heading: str,
        columns: Sequence[Column[Row]],
        rows: Sequence[Row],
        *,
        intro: Sequence[Line] = (),
        detail: Callable[[Row], Sequence[Line]] | None = None,
        start: int = 0,
        classes: str | None = None,
    ) -> None:
        super().__init__(heading, classes=classes)
        self.rows, self.intro, self.start = rows, intro, start
        self.describe = detail
        self.table = Table(columns, empty="Nothing matches.")
        self.table.can_focus = False
        self.search = Search(self.PROMPT, self.table)
        self.detail = Card(classes="detail")

    def body(self) -> Iterable[Widget]:
        if self.intro:
            yield Card(*self.intro, classes="intro")
        yield from (self.search, self.table)
        if self.describe:
            yield self.detail

    def on_mount(self) -> None:
        if not self.has_class("large"):
            room = min(self.app.size.height // 2, self.app.size.height - _AROUND_ROWS)
            self.table.styles.height = min(max(len(self.rows), 2) + 1, max(room, 3))
        self.table.show(self.rows)
        self.table.move_to(self.start)

    def matching(self, typed: str) -> list[Row]:
        return self.ranked(self.rows, typed) if typed.strip() else list(self.rows)

    def ranked(self, rows: Iterable[Row], typed: str) -> list[Row]:
        """Those that have every word. The row that the typed text most nearly names comes first."""
        words = fold(typed).split()
        phrase, found = " ".join(words), []
        for row in rows:
            cells = [fold(plain(column.cell(row))) for column in self.table.columns]
            if all(word in " ".join(cells) for word in words):
                found.append((min(_nearness(phrase, cell, place) for place, cell in enumerate(cells)), row))
        return [row for _, row in sorted(found, key=lambda pair: pair[0])]

    def on_input_changed(self, event: Input.Changed) -> None:
        self.table.show(self.matching(event.value))
        self.table.move_to(0)

    def on_table_highlighted(self) -> None:
        if self.describe:
            self.detail.show(*([] if self.table.current is None else self.describe(self.table.current)))

    def on_table_chosen(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if self.table.current is not None:
            self.answer(self.table.current)


def _nearness(phrase: str, cell: str, place: int) -> tuple[int, ...]:
    """A whole cell comes first. Then an earlier column does, and in it a whole word or a word's start."""
    return (
        phrase != cell,
        phrase not in cell,
        place,
        f" {phrase} " not in f" {cell} ",
        f" {phrase}" not in f" {cell}",
    )


def choose_text(
    heading: str, title: str, texts: Sequence[str], *, intro: Sequence[Line] = (), start: str | None = None
) -> Choose[str]:
    columns: list[Column[str]] = [Column(title, lambda text: text, 20, grow=1)]
    place = texts.index(start) if start in texts else 0
    return Choose(heading, columns, texts, intro=intro, start=place, classes="small")
