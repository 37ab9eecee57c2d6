"""A table of standing orders: one of deliveries, with columns that say when each repeats."""

import datetime
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from dispatch.clock import days_after
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.importing.columns import corrections
from dispatch.importing.columns.column import Column
from dispatch.importing.columns.fields import choices_for
from dispatch.importing.columns.header import header_key
from dispatch.importing.columns.table import Table, choose_sheet, find_table
from dispatch.importing.files.grid import Grid
from dispatch.importing.questions import Answers
from dispatch.importing.reader import Reading, read_table
from dispatch.importing.values import dates
from dispatch.importing.values.states import is_nothing
from dispatch.importing.values.weekdays import WeekdayColumn
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold
from dispatch.regulars.records import CALENDAR

STANDING_FIELDS = [*CALENDAR, *(name for name in choices_for("deliveries") if name != "date")]
_TRIED = 200  # cells of a column, to see whether they are weekdays


def read_standing_orders(
    desk: Desk, grids: list[Grid], mapping: Mapping[str, str | None], answers: Answers
) -> Reading:
    """The `date` that was given is the first date of the rows that name none."""
    table = find_table(choose_sheet(grids, "deliveries", answers), "deliveries", lambda _: False)
    given = {_header(table, name): field for name, field in mapping.items()}
    earlier, answered = corrections.recall(desk.db, "standing_orders", table.headers, given)
    answers.recall(answered)
    settled = earlier | given
    calendar, stray = _calendar_columns(table, settled)
    first_date = answers.given.date
    answers.recall({"date": desk.today()})  # or it would be asked for

    others = dict.fromkeys(stray, "office_details") | settled | dict.fromkeys(calendar.values())
    reading = read_table(desk, "deliveries", grids, others, answers)
    layout = reading.layout
    layout.kind = "standing_orders"
    if stray:
        layout.notes.append(f"Kept as text, and not as a first or last date: {some(stray)}.")
    columns = {field: layout.columns[table.headers.index(header)] for field, header in calendar.items()}
    lines = {row.line: at for at, row in enumerate(reading.table.rows)}
    for field, column in columns.items():
        column.field, read = field, _reader(desk, field, columns, answers)
        for draft in reading.drafts:
            try:
                cell = column.cells[lines[draft.row.line]]
                draft.fields[field] = None if is_nothing(cell) else read(cell)
            except dates.AmbiguousDateError as error:
                labels = {str(order): f"{day.day} {day:%B %Y}" for order, day in error.readings.items()}
                answers.ask(
                    "date_order", f"Line {draft.row.line} has {cell[:40]}. Which date is that?", labels
                )
                draft.waiting = True
            except ValueError as error:
                draft.faults[field] = str(error)
    for draft in reading.drafts:
        for name in ("date", "status"):
            draft.fields.pop(name, None)
        if first_date and not draft.fields.get("from_date"):
            draft.fields["from_date"] = first_date
    lasting = {header: field for header, field in reading.corrections.items() if header not in others}
    return replace(reading, corrections=lasting | settled)


def _header(table: Table, name: str) -> str:
    """As a correction names it. One that is not in the table is refused later."""
    by_key = {header_key(header): header for header in table.headers}
    by_key |= {str(number): header for number, header in enumerate(table.headers, 1)}
    return name if name in table.headers else by_key.get(header_key(name), name)


def _calendar_columns(table: Table, settled: Mapping[str, str | None]) -> tuple[dict[str, str], list[str]]:
    """The header of each field of the calendar, and those of any other dates."""
    found = {
        field: header for header, field in settled.items() if field in CALENDAR and header in table.headers
    }
    free = [
        Column(at, header, [row.cell(at) for row in table.rows])
        for at, header in enumerate(table.headers)
        if header not in settled
    ]
    stray = []
    for column in free:
        field = _dated_field(column)
        if field and field not in found:
            found[field] = column.header
        elif column.filled and column.profile.written_dates:
            stray.append(column.header)
    if "weekdays" not in found:
        rest = [column for column in free if column.header not in (*found.values(), *stray)]
        best = max(rest, key=_like_weekdays, default=None)
        if not best or not _like_weekdays(best):
            raise DispatchError(
                "No column says on which weekdays each order repeats. Add one, such as 'Delivery days' with "
                "Mon,Wed,Fri or Mon-Sat, or correct a column to weekdays."
            )
        found["weekdays"] = best.header
    return found, stray


def _like_weekdays(column: Column) -> float:
    """Single letters may be sizes or priorities, so they count only under a word for days."""
    cells = [cell for cell in column.cells if cell][:_TRIED]
    named = column.words.has("day") and any(re.search(r"[^\W\d]", cell) for cell in cells)
    share = WeekdayColumn([cell for cell in cells if named or len(cell) > 1]).share
    return share + named / 2 if named or share > 0.5 else 0


def _dated_field(column: Column) -> str | None:
    header, text = column.words, fold(column.header)
    if (own := text.replace(" ", "_")) in CALENDAR[1:] and (
        own != "until" or not column.profile.written_times
    ):
        return own
    if not words("time", "skipped").isdisjoint(re.findall(r"\w+", text)):
        dated = not column.filled or any(re.search(r"\d[-./]\d", cell) for cell in column.cells)
        return "skip_dates" if dated else None
    if not (column.profile.written_dates if column.filled else header.has("date")):
        return None
    return (
        "from_date"
        if header.has("start", "first")
        else "until"
        if header.has("end") or "last" in text
        else None
    )


def _reader(desk: Desk, field: str, columns: Mapping[str, Column], answers: Answers) -> Callable[[str], Any]:
    if field == "weekdays":
        return WeekdayColumn(columns[field].cells).read
    cells = {cell for name, column in columns.items() if name != "weekdays" for cell in column.cells}
    shown = dates.order_shown(end for cell in cells for span in _spans(cell) for end in span)
    order = answers.given.date_order or (shown.pop() if len(shown) == 1 else None)
    today = datetime.date.fromisoformat(desk.today())

    def one(text: str) -> str:
        return dates.read_date(text, order, today).isoformat()

    def several(cell: str) -> list[str]:
        found = []
        for span in _spans(cell):
            first, last = one(span[0]), one(span[-1])
            days = (datetime.date.fromisoformat(last) - datetime.date.fromisoformat(first)).days
            if not 0 <= days <= 366:
                raise ValueError("has a period that ends before it starts, or lasts more than a year")
            found += [days_after(first, day) for day in range(days + 1)]
        return found

    return several if field == "skip_dates" else one


def _spans(cell: str) -> list[list[str]]:
    """Dates in a list, each alone or as the two ends of a period."""
    parts = re.split(r"[;|\n]|,(?! ?\d{4}\s*(?:[,;]|$))", cell[:2000])
    through = "|".join(["-", *words("time", "to")])
    return [re.split(f" (?:{through}) ", fold(part)) for part in parts if part.strip()]
