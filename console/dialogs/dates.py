"""The dates that have work, or any date that is typed."""

from collections.abc import Sequence
from contextlib import suppress

from console import wording
from console.dialogs.choose import Choose
from console.themes import ACCENT, BAD, WARN
from console.typed_dates import typed_date
from console.widgets.table import Column
from console.widgets.text import Line, joined
from dispatch.editing.listing import WorkDate


class ChooseDate(Choose[WorkDate]):
    PROMPT = "Type a date, such as 2027-03-15, tomorrow or fri"

    def __init__(self, dates: list[WorkDate], today: str, shown: str, overdue: Sequence[str]) -> None:
        """The cursor starts on the first of the `overdue` dates, or else on the date that is shown."""

        def remarks(row: WorkDate) -> Line:
            marks = [
                (row.date == today, ("today", ACCENT)),
                (row.date in overdue, ("overdue", BAD)),
                (row.sample, ("sample", WARN)),
            ]
            return joined(mark for applies, mark in marks if applies)

        by_date = {date: WorkDate(date, 0, 0, False) for date in (today, shown)} | {d.date: d for d in dates}
        rows = sorted(by_date.values(), reverse=True)
        columns: list[Column[WorkDate]] = [
            Column("Date", lambda d: wording.long_date(d.date), 14),
            Column("Deliveries", lambda d: f"{d.deliveries:,}", 10, right=True),
            Column("Open", lambda d: f"{d.unfinished:,}", 6, right=True),
            Column("", remarks, 14),
        ]
        start = rows.index(by_date[overdue[0] if overdue else shown])
        super().__init__("Go to date", columns, rows, start=start, classes="small")
        self.today = today

    def matching(self, typed: str) -> list[WorkDate]:
        with suppress(ValueError):
            date = typed_date(typed, self.today)
            return super().matching(date) or [WorkDate(date, 0, 0, False)]
        return super().matching(typed)
