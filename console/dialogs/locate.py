"""The places that an address, coordinates or a map link may mean."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from console.background.desk_thread import DeskThread
from console.dialogs.dialog import Dialog
from console.faults import explain
from console.keys import worded
from console.themes import GOOD, MUTED, WARN
from console.widgets.card import Card
from console.widgets.search import Search
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.editing.locating import find_address
from dispatch.places.candidates import Candidate
from dispatch.records.models import Delivery

COLUMNS: list[Column[Candidate]] = [
    Column("", lambda place: ("?", WARN) if place.doubt else ("✓", GOOD), 1),
    Column("Place", lambda place: place.label, 24, grow=1),
]


def _details(place: Candidate) -> list[Line]:
    verdict = (f"? {place.doubt}", WARN) if place.doubt else ("✓ sure", GOOD)
    return [verdict, (f"{place.lat}, {place.lon} · {place.source.replace('_', ' ')}", MUTED)]


class Locate(Dialog[Candidate]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "go", "Look up, or take this place")]

    def __init__(self, delivery: Delivery, call: DeskThread, *, pickup: bool = False) -> None:
        super().__init__(f"Locate {'the pickup of ' * pickup}{delivery.id}")
        self.address = delivery.pickup_address if pickup else delivery.address
        self.customer = None if pickup else delivery.customer
        self.call = call
        self.table = Table(COLUMNS)
        self.typed = Search("An address, a shop, coordinates or a map link", self.table, self.address or "")
        self.table.can_focus = False
        self.table.styles.height = 7
        self.detail = Card(classes="detail")
        self.looked_up: str | None = None

    def body(self) -> Iterable[Widget]:
        hint = ("Mend the address, or paste coordinates or a map link over it.", MUTED)
        yield Card(joined([self.customer, self.address]), hint, classes="intro")
        yield from (self.typed, self.table, self.detail)

    def on_mount(self) -> None:
        self.action_go()

    def on_table_highlighted(self) -> None:
        self.detail.show(*(_details(self.table.current) if self.table.current else []))

    def on_table_chosen(self) -> None:
        self.answer(self.table.current)

    def action_go(self) -> None:
        if self.typed.value == self.looked_up and self.table.current:
            self.answer(self.table.current)
        elif self.typed.value.strip():
            self.run_worker(self._look_up(self.typed.value), exclusive=True)

    async def _look_up(self, text: str) -> None:
        self.table.empty = "Looking…"
        self.table.show([])
        self.complain("")
        try:
            found = await self.call(find_address, text, self.customer)
        except Exception as error:
            self.table.empty = ""
            self.complain(explain(error))
            return
        self.looked_up = text
        self.table.empty = "\n".join(["No place found.", *map(worded, found.notes)])
        self.table.show(found.candidates)
        if found.candidates and found.candidates[0].source == "pasted" and not found.candidates[0].doubt:
            self.answer(found.candidates[0])
