"""Sheets as Markdown and as CSV."""

from collections.abc import Iterable, Sequence

from dispatch.markdown import literal, table
from dispatch.sheets.model import Line, Sheet, load_of
from dispatch.spreadsheet import csv_text

_STOP_COLUMNS = "#", "ETA", "Window", "Order", "Customer", "Address", "Phone", "Load", "Notes", "Signed"
_CSV_COLUMNS = (
    *("date", "route_id", "revision", "vehicle_id", "driver", "position", "kind", "eta", "departure"),
    *("window", "delivery_id", "customer", "address", "phone", "notes", "weight_kg", "units", "lat", "lon"),
    *("status", "alerts", "signature"),
)


def to_markdown(sheets: Sequence[Sheet]) -> str:
    return "\n\n".join(block for sheet in sheets for block in _blocks(sheet)) + "\n"


def _blocks(sheet: Sheet) -> Iterable[str]:
    yield f"# {literal(sheet.title)}"
    yield literal(f"{sheet.day} · {sheet.edition}")
    yield "\n".join(f"- **{label}:** {literal(value)}" for label, value in sheet.facts if value)
    yield from (f"> {literal(notice)}" for notice in sheet.notices)
    yield table(_STOP_COLUMNS, (_stop_cells(sheet, line) for line in sheet.lines))
    if sheet.loadings:
        yield "## Loading list"
        yield "Load from the top: the last stop goes in first."
    for title, parcels in sheet.loadings:
        yield f"### {literal(title)}"
        rows = ((str(line.position), line.delivery_id, ", ".join(load_of([line]))) for line in parcels)
        yield table(("#", "Order", "Load"), rows)


def _stop_cells(sheet: Sheet, line: Line) -> Sequence[str]:
    delivery = line.kind == "delivery"
    return (
        str(line.position),
        line.eta,
        line.window if delivery else f"until {line.departure}",
        line.delivery_id,
        line.title,
        line.address,
        line.phone,
        ", ".join(sheet.load_at(line)),
        "\n".join(filter(None, (*line.alerts, line.notes))),
        line.outcome or ("☐" if delivery else ""),
    )


def to_csv(sheets: Sequence[Sheet]) -> str:
    """One table, a row for each stop of each route."""
    return csv_text([_CSV_COLUMNS, *(_csv_row(sheet, line) for sheet in sheets for line in sheet.lines)])


def _csv_row(sheet: Sheet, line: Line) -> Sequence[str | float | None]:
    route = str(sheet.date), sheet.route_id, sheet.revision, sheet.vehicle_id, sheet.driver
    stop = line.position, line.kind, line.eta, line.departure, line.window, line.delivery_id
    door = line.title, line.address, line.phone, line.notes
    load = (line.weight_kg, line.units) if line.kind == "delivery" else (None, None)
    point = line.point or (None, None)
    return *route, *stop, *door, *load, *point, line.status, "; ".join(line.alerts), ""
