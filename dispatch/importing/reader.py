"""From a file or text to drafts, before anything is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from data.records.fleet import VehicleRow, all_depots, all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.importing.columns import corrections
from dispatch.importing.columns.column import Business, Layout
from dispatch.importing.columns.fields import UNUSED
from dispatch.importing.columns.layout import lay_out
from dispatch.importing.columns.table import Table, choose_sheet, find_table, unread_sheets
from dispatch.importing.files.grid import Grid
from dispatch.importing.questions import Answers, Question
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.drafts import draft_records
from dispatch.importing.values.states import state_of
from dispatch.importing.vocabulary import Kind
from dispatch.places.folding import fold

_MOST_NOTED = 20
_OF_RESULTS = {
    *("id", "date", "status", "fulfilled", "notes", "customer"),
    *("pinned_vehicle_id", "preferred_vehicle_id", "cash", "collect.units"),
}


@dataclass(frozen=True)
class Reading:
    table: Table
    layout: Layout
    drafts: list[Draft]
    corrections: corrections.Corrections


def read_table(
    desk: Desk, kind: Kind, grids: list[Grid], mapping: Mapping[str, str | None], answers: Answers
) -> Reading:
    def is_known(headers: list[str]) -> bool:
        return any(name in mapping for name in headers) or any(corrections.recall(desk.db, kind, headers, {}))

    table = find_table(choose_sheet(grids, kind, answers), kind, is_known)
    if not table.rows:
        raise DispatchError("There is nothing to import: the table has a header and no rows.")
    settled = corrections.checked(kind, [*table.headers, *table.inner], mapping, answers)
    notes = [*table.notes, *unread_sheets(grids, table.grid)]
    corrected = bool(mapping or answers.about("column") or answers.lasting())
    uncorrected, known = answers.uncorrected(), False
    if table.header_line is not None:
        columns, earlier = corrections.recall(desk.db, kind, table.headers, settled, table.inner)
        settled = columns | settled
        answers.recall(earlier)
        known = bool(columns or earlier)
        notes += ["Columns were read as corrected before for this header."] * known
    business, earlier_questions = _business(desk), dict(answers.open)
    layout = lay_out(table, kind, settled, answers, business)
    if kind == "deliveries" and _holds_results(layout) and not settled:
        answers.open.clear()
        reading = read_table(desk, "results", grids, {}, answers)
        reading.layout.notes.append("The table has outcomes and no places, so it was read as results.")
        return reading
    layout, drafts = _read_on(table, layout, settled, earlier_questions)
    shown = [] if known else answers.assumed
    if shown and corrected:
        first = corrections.checked(kind, [*table.headers, *table.inner], {}, uncorrected)
        _read_on(table, lay_out(table, kind, first, uncorrected, business), first, {})
        shown = uncorrected.assumed
    notes += [f"Accepted: {each.proposal}" for each in answers.gather(shown)[:_MOST_NOTED]]
    layout.notes[:0] = notes
    return Reading(table, layout, drafts, settled)


def _read_on(
    table: Table, layout: Layout, settled: corrections.Corrections, earlier: dict[str, Question]
) -> tuple[Layout, list[Draft]]:
    """With each proposal assumed in turn, until no doubt is left."""
    answers = layout.answers
    while True:
        drafts = [] if answers.doubts() else draft_records(table, layout)
        if not _assume_proposals(answers, settled):
            return layout, drafts
        answers.open = dict(earlier)
        layout = lay_out(table, layout.kind, settled, answers, layout.business)


def _assume_proposals(answers: Answers, settled: corrections.Corrections) -> bool:
    """A doubt whose proposal another has just taken waits for the next reading. False if there is none."""
    before, taken = len(answers.assumed), set(settled.values()) - corrections.SHARED
    doubts = answers.doubts()
    if any(each.key.startswith("field:") for each in doubts):  # nothing can be proposed without a place
        return False
    for doubt in doubts:
        options = [option for option in doubt.options if option.value not in taken]
        if doubt.key.startswith("column:"):
            field = options[0].value
            if field in settled.values() and field not in corrections.SHARED:
                continue
            settled[doubt.key.removeprefix("column:")] = None if field == UNUSED else field
        answers.assume(doubt.key, options if doubt.key.startswith("column:") else doubt.options)
    return len(answers.assumed) > before


def _holds_results(layout: Layout) -> bool:
    states = {state_of(value) for column in layout.of("status") for value in column.profile.values}
    outcomes = layout.filled("fulfilled") or not states.isdisjoint(("delivered", "failed"))
    return (
        outcomes
        and layout.filled("id")
        and all(each.field in (None, *_OF_RESULTS) for each in layout.columns)
    )


def _business(desk: Desk) -> Business:
    """Without the sample's vehicles, which the import removes."""
    vehicles = [row for row in all_vehicles(desk.db).values() if not row.sample]
    driven = [(fold(row.driver), row.id) for row in vehicles if row.driver]
    drivers = [(name, each) for whole, each in driven for name in {whole, whole.split()[0]}]
    names = [name for name, _ in drivers]
    depots = all_depots(desk.db).values()
    return Business(
        today=date.fromisoformat(desk.today()),
        zone=desk.settings.zone,
        vehicles={name: each for name, each in drivers if names.count(name) == 1}
        | {fold(row.id): row.id for row in vehicles},
        depots={fold(row.name): row.id for row in depots if row.name}
        | {fold(row.id): row.id for row in depots},
        dimensions={name for row in vehicles for name in _limits(row)} if vehicles else None,
        most_kg=max((row.capacity_kg or 0 for row in vehicles), default=0),
    )


def _limits(vehicle: VehicleRow) -> list[str]:
    return [*dict(vehicle.capacities), *["units"] * (vehicle.capacity_units is not None)]
