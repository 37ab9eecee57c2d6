"""`import_table`."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from data.deliveries import deliveries_on
from data.fleet import all_vehicles
from data.imports import put_column_mapping
from data.places import current_map
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Date
from dispatch.folders import write_file
from dispatch.importing.questions import Answers, Given, OpenQuestionsError
from dispatch.importing.reader import Reading, grids_of, read_table, signature
from dispatch.importing.report import Imported, Source, preview_of
from dispatch.importing.rows.drafts import Draft
from dispatch.importing.rows.rejects import rejected_file, rejections
from dispatch.importing.store.records import Saving, check_points
from dispatch.importing.vocabulary import Kind
from dispatch.paging import fitting
from dispatch.places.road_checks import road_warnings
from dispatch.saving.outcome import Saved
from dispatch.tools import tool
from dispatch.validation import validated
from dispatch.wording import capped, counted

_SINGULAR = {"deliveries": "delivery", "vehicles": "vehicle", "depots": "depot"}
_MOST_NAMED = 60  # dates, and unused columns


@tool(writes=True, idempotent=True)
def import_table(
    desk: Desk,
    kind: Kind = "deliveries",
    content: str | None = None,
    path: str | None = None,
    date: Date | None = None,
    mapping: Annotated[dict[str, str | None] | None, Field(description="header: field, or null")] = None,
    answers: Annotated[dict[str, str] | None, Field(description="To its questions, by key")] = None,
    save_rejected: Annotated[str | None, Field(description="CSV file to write")] = None,
    dry_run: bool = False,
) -> Imported:
    """Import a table as it is: `content` (CSV, JSON), or the `path` of a file in the inbox (also xlsx, ods).

    Columns are recognised by name. Bad rows come back as `rejected`; what is ambiguous, as questions to put
    to the user. Importing again updates. `date` is for rows that give none.
    """
    asked = Answers(validated(Given, {"date": date} | (answers or {})))
    desk.progress(0, "Reading the table")
    grids = grids_of(desk, content, path, asked.given.encoding)
    reading = read_table(desk, kind, grids, mapping or {}, asked)
    if asked.open and not dry_run:
        raise OpenQuestionsError(list(asked.open.values()))
    if not reading.table.rows:
        raise DispatchError("There is nothing to import: the table has a header and no rows.")
    desk.progress(0.4, f"Checking {counted(len(reading.drafts), 'row')}")
    if kind == "deliveries":
        check_points(desk, reading.drafts)
    placed = {
        f"Line {draft.row.line}": draft.point for draft in reading.drafts if draft.sound and draft.point
    }
    reading.notes.extend(road_warnings(desk, placed))
    while True:
        saving = Saving(desk, kind, reading.drafts, asked)
        try:
            with desk.write(dry_run=dry_run) as change:
                result = _save(desk, kind, reading, saving, dry_run)
                if asked.open and not dry_run:
                    raise OpenQuestionsError(list(asked.open.values()))
                change.summary = result.summary + (f" from {Path(path).name}" if path else "")
                result.questions = list(asked.open.values())
                if save_rejected and result.rejected_count:
                    result.rejected_file = _write_rejected(desk, reading, save_rejected, path)
            return result
        except DispatchError as error:
            if not _reject(saving.sent, kind, error):
                raise


def _reject(sent: list[Draft], kind: Kind, error: DispatchError) -> bool:
    """Mark the rows that saving refused, so that the others can go in. False if it refused something else."""
    places = [(path.split("."), cause) for path, cause in error.fields.items()]
    faults = [
        (sent[int(path[1])], path[2:3], cause) for path, cause in places if path[0] == kind and path[1:]
    ]
    for draft, field, cause in faults:
        draft.faults["".join(field)] = cause.split(" (got ")[0].removesuffix(".")
    return bool(faults)


def _write_rejected(desk: Desk, reading: Reading, target: str, source: str | None) -> str:
    if (
        source
        and desk.dispatcher
        and Path(target).expanduser().resolve() == Path(source).expanduser().resolve()
    ):
        raise DispatchError("The rejected rows cannot be saved over the file that is being imported.")
    return str(write_file(desk, target, rejected_file(reading.table, reading.drafts, reading.columns)))


def _save(desk: Desk, kind: Kind, reading: Reading, saving: Saving, dry_run: bool) -> Imported:
    desk.progress(0.6, "Saving")
    saved = saving.run()
    table, grid = reading.table, reading.table.grid
    if reading.to_remember:
        put_column_mapping(desk.db, kind, signature(table.headers), reading.to_remember)
    notes = [
        *reading.notes,
        *saving.notes,
        *(note for note in saved.notes if not note.startswith("No location")),
    ]
    ids = defaultdict(list)
    for draft in saving.sent if kind == "deliveries" else ():
        ids[draft.fields["date"]].append(draft.order_id or "")
    unlocated = [row.id for date in ids for row in deliveries_on(desk.db, date, ids[date]) if row.lat is None]
    bad = sum(1 + len(draft.items) for draft in reading.drafts if draft.faults)
    rejected = fitting(desk, rejections(reading.drafts, reading.columns), share=0.35)
    if len({each.line for each in rejected}) < sum(bool(draft.faults) for draft in reading.drafts):
        notes.append(f"Only the first of {bad:,} rejected rows are listed; `save_rejected` writes them all.")
    unused = [column.header for column in reading.columns if not column.field and any(column.cells)]
    return Imported(
        summary=_summary(kind, saved, bad, sorted(ids), dry_run),
        dry_run=dry_run,
        source=Source(
            format=grid.format,
            encoding=grid.encoding,
            separator=grid.separator,
            sheet=grid.sheet,
            header_line=table.header_line,
        ),
        mapping={column.header: column.field for column in reading.columns if column.field},
        unused_columns=capped(unused, _MOST_NAMED),
        questions=[],
        added=saved.added,
        updated=saved.updated,
        unchanged=saved.unchanged,
        rejected_count=bad,
        rejected=rejected,
        dates=capped(sorted(ids), _MOST_NAMED),
        unlocated=len(unlocated),
        notes=[*notes, *(_next_steps(desk, unlocated) if ids else ())],
        affected_plans=saved.affected_plans,
        preview=preview_of(desk, kind, reading.columns, saving.sent) if dry_run else None,
    )


def _summary(kind: Kind, saved: Saved, rejected: int, dates: list[str], dry_run: bool) -> str:
    counts = {"new": saved.added, "updated": saved.updated, "unchanged": saved.unchanged}
    text = f"{'Would import' if dry_run else 'Imported'} {counted(sum(counts.values()), _SINGULAR[kind])}"
    if dates:
        text += f" for {some(dates, 3)}"
    if saved.updated or saved.unchanged:
        text += f" ({', '.join(f'{count:,} {word}' for word, count in counts.items() if count)})"
    return text + (f", with {counted(rejected, 'row')} rejected" if rejected else "")


def _next_steps(desk: Desk, unlocated: list[str]) -> Iterator[str]:
    if unlocated:
        can_search = current_map(desk.db) or desk.settings.geocoder_url
        how = (
            "locate_deliveries looks for them"
            if can_search
            else "`routedesk map` loads a map to find them on"
        )
        yield f"No location yet for {some(unlocated, 5)}: {how}; set_location takes a map link."
    if not all_vehicles(desk.db):
        yield "There are no vehicles yet. Add or import a depot and vehicles, then plan."
