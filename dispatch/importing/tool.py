"""`import_table`."""

from pathlib import Path

from data.records.fields import MAPPING_TYPES
from dispatch.core.arguments import Date
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import counted
from dispatch.files.folders import write_file
from dispatch.importing.columns.corrections import remember
from dispatch.importing.columns.rules import DECLARATIONS
from dispatch.importing.files.formats import grids_of, load
from dispatch.importing.questions import Answers
from dispatch.importing.reader import Reading, read_table
from dispatch.importing.report import Imported, report_of
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.rejects import rejected_file
from dispatch.importing.store.batch import Batch
from dispatch.importing.store.fleet import store_depots, store_vehicles
from dispatch.importing.store.orders import store_orders
from dispatch.importing.store.points import check_points
from dispatch.importing.store.results import store_results
from dispatch.importing.store.standing import store_standing_orders
from dispatch.importing.vocabulary import Importable
from dispatch.importing.zones.importer import import_zones
from dispatch.places.road_checks import road_warnings

# The fields that have a column for each of their keys.
_BY_KEY = {
    name
    for fields in DECLARATIONS.values()
    for name, field in fields.items()
    if field.type in MAPPING_TYPES and field.type != "details"
}
_STORES = {
    "deliveries": store_orders,
    "vehicles": store_vehicles,
    "depots": store_depots,
    "results": store_results,
    "standing_orders": store_standing_orders,
}


@tool("Import a table", writes=True, idempotent=True, open_world=True)
def import_table(
    desk: Desk,
    kind: Importable = "deliveries",
    content: str | None = None,
    path: str | None = None,
    date: Date | None = None,
    mapping: dict[str, str | None] | None = None,
    answers: dict[str, str] | None = None,
    save_rejected: str | None = None,
    dry_run: bool = False,
) -> Imported:
    """Import a table as it is; importing again updates. Bad rows come back as `rejected`, and doubts as
    `questions` for the user. Other columns are kept as details.

    Args:
        kind: results: outcomes of orders. zones: GeoJSON, or rows of zone and postcode
        content: CSV or JSON text
        path: Or a file in the inbox folder, also xlsx or ods
        date: For rows that give none
        mapping: Corrections, as header: field; "" leaves a column out
        answers: To its questions, by key
        save_rejected: CSV file to write
    """
    asked = Answers({"date": date} | (answers or {}))
    desk.progress(0, "Reading the table")
    loaded = load(desk, content, path, asked.given.encoding)
    origin = f" from {Path(path).name}" if path else ""
    if kind == "zones":
        return import_zones(desk, loaded, origin, mapping or {}, asked, dry_run)
    reading = read_table(desk, kind, grids_of(loaded), mapping or {}, asked)
    layout, drafts = reading.layout, reading.drafts
    desk.progress(0.4, f"Checking {counted(len(drafts), 'row')}")
    if layout.has_orders:
        check_points(desk, drafts, layout.notes)
    points = {f"Line {each.row.line}": at for each in drafts if each.wanted and (at := each.point())}
    layout.notes += road_warnings(desk, points)
    desk.progress(0.6, "Saving")
    while True:
        batch = Batch(desk, drafts, asked)
        try:
            with desk.write(dry_run=dry_run) as change:
                asked.require_all(unless=dry_run)
                saved = _STORES[layout.kind](batch)
                asked.require_all(unless=dry_run)  # which order a row is may be in doubt too
                if reading.table.header_line is not None:
                    remember(desk.db, layout.kind, reading.table.headers, reading.corrections, asked)
                result = report_of(reading, batch, saved, dry_run)
                change.summary = result.summary + origin
                if save_rejected and result.rejected_count:
                    result.rejected_file = _write_rejected(desk, reading, save_rejected, path)
            return result
        except DispatchError as error:
            if not _reject(batch.sent, error):
                raise


def _reject(sent: list[Draft], error: DispatchError) -> bool:
    """Mark the rows that saving refused, so that the others can go in. False if it refused something else."""
    places = [(path.split("."), Message.of(cause)) for path, cause in error.fields.items()]
    faults = [
        (sent[int(path[1])], path[2:], cause) for path, cause in places if path[1:2] and path[1].isdigit()
    ]
    for draft, field, cause in faults:
        name = ".".join(field[:2] if field and field[0] in _BY_KEY else field[:1])
        draft.faults[name] = cause.values.get("cause", cause.fact).removesuffix(".")
    return bool(faults)


def _write_rejected(desk: Desk, reading: Reading, target: str, source: str | None) -> str:
    if (
        source
        and desk.dispatcher
        and Path(target).expanduser().resolve() == Path(source).expanduser().resolve()
    ):
        raise DispatchError("The rejected rows cannot be saved over the file that is being imported.")
    return str(write_file(desk, target, rejected_file(reading.table, reading.drafts, reading.layout.columns)))
