"""The likeliest match of each address that is in doubt, to accept many at once."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from console.dialogs.dialog import Dialog
from console.themes import MUTED, WARN
from console.widgets.card import Card
from console.widgets.table import Column, Table
from dispatch.editing.locating import Unlocated

COLUMNS: list[Column[Unlocated]] = [
    Column("Order", lambda each: each.delivery_id, 5, fit=12),
    Column("Address", lambda each: each.address or "", 18, grow=1),
    Column("Match", lambda each: each.candidates[0].label, 18, grow=1),
    Column("Doubt", lambda each: (each.candidates[0].doubt or "", WARN), 30, grow=1, spare=1),
]


class AcceptMatches(Dialog[list[str]]):
    """Answers the ids of the marked orders. At first those are the ones with a single match."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", "Accept the marked", priority=True)]

    def __init__(self, offered: Sequence[Unlocated]) -> None:
        super().__init__("Accept matches", classes="large")
        self.offered = offered
        self.table = Table(COLUMNS, lambda each: each.delivery_id, markable=True)
        self.detail = Card(classes="detail")

    def body(self) -> Iterable[Widget]:
        hint = "Space marks or unmarks one, and Ctrl+A all. An address with several matches starts unmarked."
        yield from (Card((hint, MUTED), classes="intro"), self.table, self.detail)

    def on_mount(self) -> None:
        self.table.marks = {each.delivery_id for each in self.offered if len(each.candidates) == 1}
        self.table.show(self.offered)

    def on_table_highlighted(self) -> None:
        if current := self.table.current:
            first, *others = current.candidates
            rivals = [(f"Or {'; '.join(each.label for each in others)}", MUTED)] if others else []
            self.detail.show((f"? {first.doubt}", WARN), *rivals)

    def action_accept(self) -> None:
        self.answer([each.delivery_id for each in self.offered if each.delivery_id in self.table.marks])
