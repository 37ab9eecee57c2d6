"""The rows that did not go in: as a list, and as a file to mend and import again."""

from collections.abc import Iterator

from dispatch.core.arguments import Result, clean_text
from dispatch.core.messages import Message
from dispatch.files.spreadsheet import csv_text
from dispatch.importing.columns.column import Column
from dispatch.importing.columns.table import ID_COLUMN, PROBLEM_COLUMN, Table
from dispatch.importing.rows.draft import Draft

VALUE_CHARS = 80
# The columns from which a field may have been put together.
_SOURCES = {
    "lat": ("lat", "lon", "location"),
    "lon": ("lon", "location"),
    "windows": ("windows", "window_start", "window_end"),
    "window_end": ("window_end", "window_start", "windows"),
    "pickup_lat": ("pickup_lat", "pickup_location"),
    "pickup_windows": ("pickup_windows", "pickup_window_start", "pickup_window_end"),
    "shift_start": ("shift_start", "shift"),
    "shift_end": ("shift_end", "shift"),
}


class Rejected(Result):
    line: int
    column: str | None = None  # absent where the row as a whole is at fault
    value: str
    cause: Message


def rejections(drafts: list[Draft], columns: list[Column]) -> Iterator[Rejected]:
    """One for each fault, so a row may be listed twice."""
    by_field = {column.field: column for column in reversed(columns) if column.field}
    for draft in (each for order in drafts if order.rejected for each in order.lines):
        for field, cause in draft.faults.items():
            column = next(
                (by_field[name] for name in _SOURCES.get(field, (field,)) if name in by_field), None
            )
            if column:
                value = draft.row.cell(column.position)
            else:
                value, cause = ", ".join(filter(None, draft.row.cells)), f"{field} {cause}".strip()
            shown = clean_text(value[:VALUE_CHARS]) + "…" * (len(value) > VALUE_CHARS)
            yield Rejected(
                line=draft.row.line,
                column=column.header if column else None,
                value=shown,
                cause=Message(cause),
            )


def rejected_file(table: Table, drafts: list[Draft], columns: list[Column]) -> bytes:
    """The rows as they were, with their faults beside them, in a file that a spreadsheet opens rightly."""
    bad = [draft for draft in drafts if draft.rejected]
    kept = [position for position, header in enumerate(table.headers) if header != PROBLEM_COLUMN]
    # Alone in a file, the second order for a door could not be told from the first.
    with_ids = all(column.field != "id" for column in columns) and any(draft.order_id for draft in bad)
    rows = [[PROBLEM_COLUMN, *[ID_COLUMN] * with_ids, *(table.headers[position] for position in kept)]]
    for order in bad:
        faults = "; ".join(f"{each.column or 'row'}: {each.cause}" for each in rejections([order], columns))
        for draft in order.lines:
            own = [*map(draft.row.cell, kept), *draft.row.cells[len(table.headers) :]]
            rows.append([faults, *[order.order_id or ""] * with_ids, *own])
    return csv_text(rows, table.grid.separator or ",").encode("utf-8-sig", "replace")
