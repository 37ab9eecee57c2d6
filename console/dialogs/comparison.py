"""Scenarios side by side, of which one can be adopted."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from console import wording
from console.dialogs.choose import Choose
from console.scenarios import FIGURES, Compared, figures, rows_of
from console.themes import GOOD, MUTED, PLAIN, WARN
from console.widgets.table import Column
from console.widgets.text import Line
from dispatch.day.views.comparison import Comparison


class Compare(Choose[Compared]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Adopt")]

    def __init__(self, found: Comparison) -> None:
        self.usual, rows = found.unchanged.totals, rows_of(found)
        columns: list[Column[Compared]] = [
            Column("Scenario", lambda row: (row.name, PLAIN if row.outcome else MUTED), 16, grow=1),
            *(self._figure(at, title) for at, title in enumerate(FIGURES)),
            Column(
                wording.cost_title(self.usual), lambda row: f"{row.totals.cost:,.0f}", 6, fit=10, right=True
            ),
            Column("Change", self._difference, 6, fit=9, right=True),
        ]
        super().__init__(
            f"Scenarios for {wording.period(found.date, found.until)}",
            columns,
            rows,
            intro=[
                "Nothing is stored until you adopt one.",
                *((note, WARN) for note in wording.notes(found.notes)),
            ],
            detail=_described,
            start=len(rows) - len(found.scenarios),
        )

    def _figure(self, at: int, title: str) -> Column[Compared]:
        def cell(row: Compared) -> Line:
            more = row.totals.assigned - self.usual.assigned if at == 0 else 0
            return figures(row.totals)[at], GOOD if more > 0 else WARN if more else PLAIN

        return Column(title, cell, len(title), fit=12, right=True)

    def _difference(self, row: Compared) -> Line:
        if not row.outcome or row.outcome.within_noise:
            return row.difference, MUTED
        saves = row.outcome.added_cost < 0 and row.totals.assigned >= self.usual.assigned
        return row.difference, GOOD if saves else PLAIN


def _described(row: Compared) -> list[Line]:
    if not row.outcome:
        return ["The routes as they are now."]
    notes = wording.notes(row.outcome.notes)
    if not row.difference:
        return [" ".join(["Planned again, as hard as each scenario. Changes count from this.", *notes])]
    chance = ["Two searches of one day can differ as much."] * row.outcome.within_noise
    return [" ".join([*chance, *notes])]
