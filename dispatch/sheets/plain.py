"""Sheets as Markdown and as CSV."""

from collections.abc import Iterable, Sequence

from dispatch.core.clock import to_clock
from dispatch.files.markdown import literal, table
from dispatch.files.spreadsheet import Record, csv_text, prefixed, rows_of
from dispatch.sheets.line import SheetLine
from dispatch.sheets.loads import load_words
from dispatch.sheets.model import Sheet

_STOP_COLUMNS = "#", "ETA", "Window", "Order", "Customer", "Address", "Phone", "Load", "Notes", "Signed"


def to_markdown(sheets: Sequence[Sheet]) -> str:
    return "\n\n".join(block for sheet in sheets for block in _blocks(sheet)) + "\n"


def _blocks(sheet: Sheet) -> Iterable[str]:
    yield f"# {literal(sheet.title)}"
    yield literal(f"{sheet.day} · {sheet.edition}")
    yield "\n".join(f"- **{label}:** {literal(value)}" for label, value in sheet.facts)
    if sheet.url:
        yield f"Report from your phone: <{sheet.url}>"
    yield from (f"> {literal(notice)}" for notice in sheet.notices)
    yield table(_STOP_COLUMNS, (_stop_cells(sheet, line) for line in sheet.lines))
    if loadings := sheet.loadings:
        yield "## Loading list"
        yield "Load from the top: the last stop goes in first."
    for title, parcels, _total in loadings:
        yield f"### {literal(title)}"
        rows = ((line.label, line.delivery_id, _parcel_words(line)) for line in parcels)
        yield table(("#", "Order", "Load"), rows)


def _parcel_words(line: SheetLine) -> str:
    return "\n".join(filter(None, (line.goods, ", ".join(load_words([line.visit.load])))))


def _stop_cells(sheet: Sheet, line: SheetLine) -> Sequence[str]:
    details = (f"{label}: {text}" for label, text in line.details)
    return (
        line.label,
        line.eta,
        ", ".join(line.times),
        line.delivery_id,
        line.title,
        line.address,
        line.phone,
        "\n".join(sheet.load_at(line)),
        "\n".join(filter(None, (*line.alerts, *details, sheet.other_end(line), line.notes))),
        line.outcome or ("☐" if line.delivery_id else ""),
    )


def to_csv(sheets: Sequence[Sheet]) -> str:
    """One table, a row for each stop of each route."""
    return csv_text(rows_of([_record(sheet, line) for sheet in sheets for line in sheet.lines]))


def _record(sheet: Sheet, line: SheetLine) -> Record:
    amounts, (lat, lon) = dict(line.visit.load), line.visit.point or (None, None)
    record = {
        "date": str(sheet.date),
        "route_id": sheet.route_id,
        "revision": sheet.revision,
        "vehicle_id": sheet.vehicle_id,
        "driver": sheet.driver,
        "position": line.visit.position,
        "kind": line.visit.kind,
        "eta": line.eta,
        "departure": to_clock(line.visit.departure_s),
        "window": line.window,
        "delivery_id": line.delivery_id,
        "customer": line.name if line.delivery_id else line.title,
        "address": line.address,
        "phone": line.phone,
        "notes": " ".join(filter(None, (line.notes, sheet.other_end(line)))),
        "weight_kg": amounts.pop("kg", None),
        "units": amounts.pop("units", None),
        "lat": lat,
        "lon": lon,
        "status": line.outcome.lower() or line.visit.status,
        "alerts": "; ".join(line.alerts),
        "signature": "",
        "number": line.label,
    }
    return record | prefixed(amounts=amounts, collect=line.visit.collect, details=dict(line.details))
