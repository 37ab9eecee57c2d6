"""Columns that say when a standing order repeats."""

import re

from dispatch.core.errors import DispatchError, some
from dispatch.core.messages import Message
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.header import header_key
from dispatch.importing.columns.rules import declared_rules
from dispatch.importing.values.dates import split_periods
from dispatch.importing.values.slots import possible_days
from dispatch.importing.values.weekdays import WeekdayColumn
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold
from dispatch.records.standing import CALENDAR

_TRIED = 200  # cells of a column, to see whether they are weekdays


def find_calendar(layout: Layout) -> None:
    free = [column for column in layout.columns if not column.settled and not _names_an_order_field(column)]
    for column in free:
        if (field := _dated_field(layout, column)) and not layout.of(field):
            column.field, column.settled = field, True
        elif column.profile.written_dates:
            column.kept, column.settled = "office_details", True
    if other_dates := [column.header for column in free if column.kept]:
        layout.notes.append(f"Kept as text, and not as a first or last date: {some(other_dates)}.")
    if layout.of("weekdays"):
        return
    best = max((column for column in free if not column.settled), key=_like_weekdays, default=None)
    if not best or not _like_weekdays(best):
        raise DispatchError(
            "No column says on which weekdays each order repeats. Add one, such as 'Delivery days' with "
            "Mon,Wed,Fri or Mon-Sat, or correct a column to weekdays."
        )
    best.field, best.settled = "weekdays", True


def _names_an_order_field(column: Column) -> bool:
    """An order's own dates and weekdays are not those on which it repeats."""
    rule = declared_rules("deliveries").get(header_key(column.header))
    return rule is not None and rule.field not in CALENDAR


def note_weekdays(layout: Layout, left: list[Column]) -> None:
    """A list of regular customers may have been taken for one day's orders."""
    for column in left:
        if column.words.has("day") and column.profile.varied and _like_weekdays(column) > 1:
            fact = (
                f"Every row is for the date, whatever its '{column.header}'. "
                "To deliver each only on its weekdays, import the table as standing orders instead."
            )
            layout.notes.append(Message(fact, code="has_weekdays"))


def _like_weekdays(column: Column) -> float:
    """Single letters may be sizes or priorities, so they count only under a word for days."""
    cells = [cell for cell in column.cells if cell][:_TRIED]
    named = column.words.has("day") and any(re.search(r"[^\W\d]", cell) for cell in cells)
    share = WeekdayColumn([cell for cell in cells if named or len(cell) > 1]).share
    return share + named / 2 if named or share > 0.5 else 0


def _dated_field(layout: Layout, column: Column) -> str | None:
    text, profile = fold(column.header), column.profile
    own = text.replace(" ", "_")
    if own in CALENDAR[1:] and not (own == "until" and profile.written_times):
        return own
    if not words("time", "skipped").isdisjoint(re.findall(r"\w+", text)):
        ends = (end for value in profile.values for period in split_periods(value) for end in period)
        return (
            "skip_dates" if not column.filled or any(possible_days(end, layout.day) for end in ends) else None
        )
    if not (profile.written_dates or (column.words.has("date") and (profile.dates or not column.filled))):
        return None
    if column.words.has("start", "first"):
        return "from_date"
    return "until" if column.words.has("end") or "last" in text else None
