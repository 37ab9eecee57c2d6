"""From a file or text to drafts, before anything is written."""

import re
from dataclasses import dataclass

from data.imports import column_mapping
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.folders import readable_file
from dispatch.importing.columns.header import COUNT_FIELDS, LOAD, header_key, meaning
from dispatch.importing.columns.layout import (
    Column,
    Corrections,
    checked_corrections,
    itemised,
    map_columns,
    summed_fields,
)
from dispatch.importing.columns.table import ID_COLUMN, PROBLEM_COLUMN, Table, choose_sheet, find_table
from dispatch.importing.files.formats import read_file, read_text
from dispatch.importing.files.grid import Grid
from dispatch.importing.questions import Answers
from dispatch.importing.rows.drafts import Draft, draft_records
from dispatch.importing.rows.line_items import join_items
from dispatch.importing.vocabulary import Kind
from dispatch.limits import IMPORT_BYTES, check_size

# A table says nothing without one of these.
_NEEDED: dict[Kind, tuple[str, ...]] = {
    "deliveries": ("address", "lat", "location", "postcode", "city", "id"),
    "vehicles": ("id", "driver"),
    "depots": ("id", "name"),
}


@dataclass(frozen=True)
class Reading:
    table: Table
    columns: list[Column]
    drafts: list[Draft]
    to_remember: dict[str, str | None]  # corrections, by `header_key`
    notes: list[str]


def grids_of(desk: Desk, content: str | None, path: str | None, encoding: str | None) -> list[Grid]:
    if (content is None) == (path is None):
        raise DispatchError("Give the table either as `content` or as a `path`.")
    if content is not None:
        check_size(len(content), IMPORT_BYTES, "The table")
        return read_text(content.encode(errors="replace").decode())  # JSON can carry half a character
    file = readable_file(desk, path or "", IMPORT_BYTES)
    try:
        return read_file(file.read_bytes(), encoding)
    except OSError as error:
        raise DispatchError(f"The file {file} cannot be read: {error.strerror}.") from error


def signature(headers: list[str]) -> str:
    """What a mapping is remembered under. A file of rejected rows has that of its origin."""
    return "|".join(sorted(header_key(name) for name in headers if name not in (PROBLEM_COLUMN, ID_COLUMN)))


def read_table(desk: Desk, kind: Kind, grids: list[Grid], mapping: Corrections, answers: Answers) -> Reading:
    def is_known(headers: list[str]) -> bool:
        return any(name in mapping for name in headers) or bool(_remembered(desk, kind, headers, {}))

    table = find_table(choose_sheet(grids, kind, answers), kind, is_known)
    headed = table.header_line is not None
    given = checked_corrections(kind, table.headers, mapping)
    remembered = _remembered(desk, kind, table.headers, given) if headed else {}
    corrections = remembered | given
    columns = map_columns(table, kind, corrections, answers)
    notes = [*table.notes, *_other_sheets(grids, table)]
    if remembered:
        notes.append("Columns were read as corrected before for this header.")
    for column in columns:
        found = meaning(kind, column.header)
        if found and found.field == LOAD and column.header not in corrections:
            if answers.given.load:
                corrections[column.header] = column.field
            elif column.field == COUNT_FIELDS[kind]:
                notes.append(f"Column '{column.header}' has no unit and was read as a count, not as kg.")
    to_remember = {header_key(header): field for header, field in corrections.items() if headed}
    return Reading(table, columns, _drafts(table, kind, columns, answers, notes), to_remember, notes)


def _remembered(desk: Desk, kind: Kind, headers: list[str], given: Corrections) -> dict[str, str | None]:
    """The earlier corrections for these headers that the new ones leave standing."""
    earlier = column_mapping(desk.db, kind, signature(headers))
    fields = {header: earlier[key] for header in headers if (key := header_key(header)) in earlier}
    taken = set(given.values()) - {None}
    return {header: field for header, field in fields.items() if header not in given and field not in taken}


def _drafts(
    table: Table, kind: Kind, columns: list[Column], answers: Answers, notes: list[str]
) -> list[Draft]:
    fields = {column.field for column in columns}
    lone = next((name for name in ("lat", "lon") if name in fields and not fields >= {"lat", "lon"}), None)
    if lone or fields.isdisjoint(_NEEDED[kind]):
        lacks = {"lat": "lon", "lon": "lat"}[lone] if lone else _NEEDED[kind][0]
        found = "has no header" if table.header_line is None else f"has the columns {some(table.headers, 12)}"
        answers.ask("mapping", f"Which column holds the {lacks}? The table {found}.", [])
        return []
    drafts = draft_records(table, kind, columns, answers)
    if kind != "deliveries":
        return drafts
    if itemised(table) and len(orders := join_items(drafts, summed_fields(columns))) < len(drafts):
        notes.append(f"{len(drafts):,} rows of items were added up into {len(orders):,} orders.")
        drafts = orders
    _require_dates(drafts, answers)
    if fields.isdisjoint(("windows", "window_start", "window_end")):
        notes += [
            f"Column '{column.header}' also holds times. Only its dates were read."
            for column in columns
            if column.field == "date"
            and any(re.search(r"[ T](?!00:00|12:00:00 AM)\d+:\d\d", cell) for cell in column.cells)
        ]
    return drafts


def _require_dates(drafts: list[Draft], answers: Answers) -> None:
    undated = [draft for draft in drafts if not draft.fields["date"] and draft.sound]
    if undated and not any(draft.dated or draft.waiting for draft in drafts):
        answers.ask("date", "The table gives no date. Which date are these deliveries for?", [])
    for draft in undated:
        if "date" in answers.open:
            draft.waiting = True
        else:
            draft.faults["date"] = "is empty; fill it in, or give a `date` for such rows"


def _other_sheets(grids: list[Grid], table: Table) -> list[str]:
    others = [grid.sheet or "" for grid in grids if grid.rows and grid is not table.grid]
    return [f"Only the sheet '{table.grid.sheet}' was read, and not {some(others)}."] if others else []
