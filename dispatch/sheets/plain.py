"""Sheets as Markdown and as CSV."""

from collections.abc import Iterable, Sequence

from dispatch.core.clock import to_clock
from dispatch.core.language import _, pgettext, speaking, without_isolates
from dispatch.files.markdown import literal, table
from dispatch.files.spreadsheet import Record, csv_text, prefixed, rows_of
from dispatch.records.fields.on_sheets import details_for_driver
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet

_BLANK = "……"
_FURTHER_COLUMNS = "amounts", "collect", "details", "items", "cash", "cash_received", "collected", "returned"


def to_markdown(sheets: Sequence[Sheet]) -> str:
    blocks: list[str] = []
    for sheet in sheets:
        with speaking(sheet.language):
            blocks += _blocks(sheet)
    return without_isolates("\n\n".join(blocks)) + "\n"


def _blocks(sheet: Sheet) -> Iterable[str]:
    yield f"# {literal(sheet.title)}"
    yield literal(" · ".join(filter(None, (sheet.day, sheet.edition, sheet.business_name))))
    yield "\n".join(f"- **{label}:** {literal(value)}" for label, value in sheet.facts)
    if sheet.url:
        yield _("Report from your phone: {link}", link=f"<{sheet.url}>")
    yield from (f"> {literal(notice)}" for notice in sheet.notices)
    order, load = _("Order"), pgettext("goods", "Load")
    columns = "#", _("ETA"), _("Window"), order, _("Customer"), _("Address"), _("Phone"), load, _("Notes")
    yield table((*columns, _("Signed")), (_stop_cells(sheet, line) for line in sheet.lines))
    if closing := sheet.closing:
        yield "## " + _("At the end of the route")
        yield "\n".join(f"- **{label}:** {literal(value or _BLANK)}" for label, value in closing)
    if loadings := sheet.loadings:
        yield "## " + _("Loading list")
        yield _("Load from the top: the last stop goes in first.")
    for loading in loadings:
        yield f"### {literal(loading.title)}"
        if loading.products:
            yield table((_("Product"), _("In all")), loading.products)
        rows = ((line.label, line.delivery_id, _parcel_words(sheet, line)) for line in loading.parcels)
        yield table(("#", order, load), rows)


def _parcel_words(sheet: Sheet, line: SheetLine) -> str:
    return "\n".join(filter(None, (line.goods, sheet.in_words([line.visit.load]))))


def _stop_cells(sheet: Sheet, line: SheetLine) -> Sequence[str]:
    details = (f"{label}: {text}" for label, text in line.details)
    blanks = (f"{label}: {_BLANK}" for label in line.blanks)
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
        line.outcome or ("\n".join(("☐", *blanks)) if line.delivery_id else ""),
    )


def to_csv(sheets: Sequence[Sheet]) -> str:
    """One table, a row for each stop of each route. Its header and its codes are English in any language."""
    records = []
    for sheet in sheets:
        with speaking(sheet.language):
            records += [_record(sheet, line) for line in sheet.lines]
    usual = [name for name in records[0] if name.partition(".")[0] not in _FURTHER_COLUMNS] if records else []
    return csv_text(rows_of(records, [*usual, *_FURTHER_COLUMNS]))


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
        "status": line.visit.outcome.lower() or line.visit.status,
        "alerts": "; ".join(line.alerts),
        "signature": "",
        "number": line.label,
    }
    record |= {name: without_isolates(str(record[name])) for name in ("customer", "notes", "alerts")}
    if not (order := line.visit.order):
        return record
    # The empty columns are for the facts that an import of results reads.
    if line.cash:
        record |= {"cash": f"{order.cash:.2f}", "cash_received": ""}
    if line.visit.brought_back:
        record["collected"] = ""
    if order.items and line.visit.kind == "delivery":  # a plain day keeps the usual columns
        record["returned"] = ""
    details = dict(details_for_driver(order))
    return record | prefixed(
        amounts=amounts, collect=line.visit.collect, items=dict(order.items), details=details
    )
