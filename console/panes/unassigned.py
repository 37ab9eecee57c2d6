"""The deliveries that are on no route, why, and what would serve them."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from console import wording
from console.actions import deliveries, moves, postponing, records, remedies
from console.faults import explain
from console.keys import Call, bind, worded
from console.panes.pane import DayPane, entitle, framed
from console.themes import BAD, KEY, MUTED, WARN
from console.widgets.card import Card
from console.widgets.table import Column, Table
from console.widgets.text import Line, content, joined
from dispatch.day.views.board import DeliveryLine
from dispatch.day.views.results import Remedy, Unassigned
from dispatch.places.messages import OUTSIDE
from dispatch.records.models import Delivery
from dispatch.week.other_days import find_remedies

REMEDY_KEYS = "yzcvbh"
_PAUSE_S = 0.1  # for the screen to be drawn first
_LOCATE = "Press l to give it a location."
_WIDEN = "Press O to widen the area, or l to correct the location."
_FOR_THE_DAY: Line = [(remedies.day_remedies.key, KEY), (" for remedies that serve several", MUTED)]
_HOPELESS = "No small change would serve it. Press e to edit it, > for another day, or s to cancel it."


class UnassignedPane(DayPane):
    """What is on no route, and why. Each remedy has been checked against the day, and u undoes it."""

    TITLE = "Unassigned"
    CALLS = (Call("find_remedies"),)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "y", "apply(0)", "Apply remedy", tooltip="Apply the first remedy. The others show their keys."
        ),
        *[Binding(key, f"apply({place})", show=False) for place, key in enumerate(REMEDY_KEYS) if place],
        Binding("escape", "to_list", show=False),
        *bind(
            moves.assign, records.edit_delivery, postponing.move_to_another_day, deliveries.locate, show=True
        ),
        *bind(moves.move, deliveries.set_status, records.delete_deliveries),
    ]

    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[DeliveryLine]] = [
            Column("Id", lambda row: row.id, 6, fit=14),
            Column(
                "Customer and address", lambda row: wording.recipient(self.day.deliveries[row.id]), 20, grow=1
            ),
            Column("Window", lambda row: wording.window_cell(self.day.deliveries[row.id]), 11),
            Column("kg", lambda row: wording.number(row.weight_kg), 6, right=True, optional=True),
            Column("Why", self._why, 8, fit=25),
        ]
        self.table = framed(Table(columns, lambda d: d.id, markable=True))
        self.reason = Card()
        self.remedies = OptionList()
        self.offered: list[Remedy] = []
        self.advice = framed(Vertical(self.reason, self.remedies), classes="advice")
        self._asked: Delivery | None = None
        self._asking = False

    def main(self) -> Iterable[Widget]:
        yield from (self.table, self.advice)

    def _why(self, delivery: DeliveryLine) -> Line:
        unassigned = self.day.unassigned.get(delivery.id)
        return unassigned.reason_code.replace("_", " ") if unassigned else "", WARN

    def show(self) -> None:
        day = self.day
        rows = [day.board.deliveries[delivery_id] for delivery_id in day.left_out]
        self.table.empty = "✓ Every delivery is on a route. Press w for the route sheets."
        if not day.plan.planned:
            self.table.empty = (
                "Press p to plan the day. What cannot be served is then listed here, with remedies."
            )
        if day.plan.closed:
            self.table.empty = "The day is closed. What was not served has moved to a later date."
        self.table.show(rows)
        self.set_class(not rows, "empty")
        entitle(self.table, joined([f"{len(rows):,} unassigned", _FOR_THE_DAY if rows[1:] else None]))
        if not rows:
            self.table.focus()

    def current(self) -> tuple[str | None, Delivery | None]:
        return None, self.day.deliveries.get(self.table.current.id) if self.table.current else None

    def chosen_ids(self) -> list[str]:
        return [row.id for row in self.table.chosen]

    def select(self, delivery_id: str) -> None:
        self.table.find(delivery_id)

    def describe(self) -> None:
        super().describe()
        delivery = self.current()[1]
        if delivery is self._asked:
            return
        before, self._asked = self._asked, delivery
        if not (before and delivery and (before.id, before.date) == (delivery.id, delivery.date)):
            self._list([], "Looking for remedies…")
        if delivery and delivery.id in self.day.unassigned:
            entitle(self.advice, joined([delivery.id, delivery.customer]))
            self.reason.show((worded(self.day.unassigned[delivery.id].reason), WARN))
            if not self._asking:
                self._asking = True
                self.run_worker(self._advise())

    async def _advise(self) -> None:
        """One question at a time, so that scrolling through a long list leaves no queue of them."""
        await asyncio.sleep(_PAUSE_S)
        while delivery := self._asked:
            try:
                found = await self.console.call(find_remedies, delivery.id, date=delivery.date)
            except Exception as error:
                self.reason.show((explain(error), BAD))
                found = None
            if delivery is self._asked:
                self._offer(found)
                break
        self._asking = False

    def _offer(self, found: Unassigned | None) -> None:
        if found is None:
            self._list([], "")
            return
        self.reason.show((worded(found.reason), WARN))
        lost = found.reason_code in ("no_location", "unreachable")
        advice = _WIDEN if OUTSIDE in found.reason else _LOCATE if lost else _HOPELESS
        self._list(found.remedies or [], advice)

    def _list(self, found: list[Remedy], otherwise: str) -> None:
        self.offered = found[: len(REMEDY_KEYS)]
        options = [
            Option(content([(key, KEY), "  ", remedy.description, (f" {remedy.added_km:+,.1f} km", MUTED)]))
            for key, remedy in zip(REMEDY_KEYS, self.offered, strict=False)
        ]
        self.remedies.set_options(options or [Option(content((otherwise, MUTED)), disabled=True)])
        self.remedies.highlighted = 0 if options else None
        self.refresh_bindings()

    def on_table_chosen(self) -> None:
        if self.offered:
            self.remedies.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_apply(event.option_index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "apply" or bool(self.offered)

    def action_to_list(self) -> None:
        self.table.focus()

    def action_apply(self, place: int) -> None:
        self.describe()  # the cursor may only just have moved
        if place < len(self.offered):
            self.console.attempt(partial(remedies.apply, self.console, self.offered[place]))
            self.table.focus()
