"""The days to which an order could go, each with what the move would cost."""

from collections.abc import Sequence

from console import wording
from console.day import Day
from console.dialogs.choose import Choose
from console.keys import worded
from console.themes import GOOD, MUTED, PLAIN, WARN
from console.widgets.table import Column
from console.widgets.text import Line, joined
from dispatch.day.views.results import Change
from dispatch.week.other_days import DayPrice

_ANY_OTHER = DayPrice("", None)


class ChooseDay(Choose[DayPrice]):
    """Its last row, without a date, stands for any other. The cursor starts on the cheapest allowed day."""

    def __init__(self, heading: str, day: Day, prices: Sequence[DayPrice], leaving: Change) -> None:
        """`leaving` is what taking the order off its own day would change."""
        self._leaving = leaving
        columns: list[Column[DayPrice]] = [
            Column("Day", lambda row: wording.short_date(row.date) if row.date else "Another…", 10),
            Column("km", lambda row: self._change(row, "added_km", "+,.1f"), 7, right=True),
            Column(
                wording.cost_title(day.plan.totals),
                lambda row: self._change(row, "added_cost", "+,.2f"),
                8,
                right=True,
            ),
            Column("", self._remarks, 20, grow=1),
        ]
        fitting = {at: row.best.added_cost for at, row in enumerate(prices) if row.best and row.is_allowed}
        super().__init__(
            heading,
            columns,
            [*prices, _ANY_OTHER],
            intro=[f"From {wording.long_date(day.date)}. Each price is that of both days together."],
            detail=lambda row: [worded(row.why_not or "")],
            start=min(fitting, key=fitting.__getitem__, default=0),
        )

    def _change(self, row: DayPrice, amount: str, form: str) -> Line:
        if not row.best:
            return ""
        change = getattr(row.best, amount) + getattr(self._leaving, amount)
        return format(change, form), GOOD if change < 0 else PLAIN

    def _remarks(self, row: DayPrice) -> Line:
        if not row.date:
            return "type any date", MUTED
        place: Line = ("does not fit", WARN)
        if row.best:
            place = (
                f"{row.best.vehicle_id} at {row.best.eta}" if row.is_planned else ("not planned yet", MUTED)
            )
        return joined([place, None if row.is_allowed else ("not among its days", WARN)])
