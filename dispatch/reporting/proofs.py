"""`save_proof`: what a driver recorded at a door, as a PDF."""

import json
from datetime import datetime
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from data.records.deliveries import bookings_of, deliveries_on
from data.records.orders import AttemptRow, DeliveryRow
from data.reporting import reports
from data.reporting.reports import ReportRow
from dispatch.core.arguments import Date, Id, Result, Text
from dispatch.core.clock import date_clock, midnight_of
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.tools import tool
from dispatch.files.folders import file_name, write_file

_REMARKS = {
    "waiting": "This report has not been applied yet.",
    "applied": "This report was corrected afterwards, or repeats another.",
    "conflict": "This report conflicts with the day, and is not settled.",
    "dismissed": "The office dismissed this report.",
    "undone": "The office undid this report.",
}


class SavedProof(Result):
    summary: str
    path: str


@tool("Save proof of delivery", writes=True, idempotent=True, dispatcher_only=True)
def save_proof(desk: Desk, date: Date, delivery_id: Id, path: Text | None = None) -> SavedProof:
    """Write a PDF with a page for each visit that a driver reported, on any of the order's dates: its time,
    name, signature and photo."""
    import typst

    from dispatch.sheets import fonts

    with desk.read(), TemporaryDirectory() as root:
        visits = [visit for booking in _bookings(desk, date, delivery_id) for visit in _visits(desk, booking)]
        if not visits:
            raise DispatchError(
                f"No driver has reported a visit for {delivery_id} on {date} from their page."
            )
        pages = [_page(desk, *visit, Path(root)) for visit in visits]
        source = Path(root, "proof.typ")
        source.write_bytes(files("dispatch.reporting").joinpath("proof.typ").read_bytes())
        paper = {"a4": "a4", "letter": "us-letter"}[desk.settings.paper]
        data = json.dumps({"paper": paper, "fonts": fonts.families(), "pages": pages})
        document = typst.compile(source, font_paths=fonts.installed(), sys_inputs={"data": data})
    file = write_file(desk, path or f"{date}-proof-{file_name(delivery_id)}.pdf", document)
    return SavedProof(summary=f"Wrote the proof of {delivery_id} to {file}", path=str(file))


def _bookings(desk: Desk, date: str, delivery_id: str) -> list[DeliveryRow]:
    """Return the order on each of its dates. A report outlives an order that was removed."""
    for row in deliveries_on(desk.db, date, [delivery_id]):
        return bookings_of(desk.db, [row.order_key])[row.order_key]
    return [DeliveryRow(date, delivery_id)]


def _visits(desk: Desk, order: DeliveryRow) -> list[tuple[DeliveryRow, ReportRow, AttemptRow | None]]:
    """Return the visits that drivers reported, each with the attempt that the record still has for it."""
    about_it = reports.reports_of_order(desk.db, order.date, order.id)
    visits = [report for report in about_it if report.kind in reports.OUTCOMES]
    midnight = midnight_of(order.date, desk.settings.zone).timestamp()
    recorded: dict[ReportRow, AttemptRow] = {}
    for attempt in order.attempts:
        apart = {
            report: abs(report.made_at - midnight - (attempt.finished_s or 0))
            for report in visits
            if report.state == "applied" and report not in recorded
            if report.kind == attempt.status or (order.kind == "pickup" and _both_succeed(report, attempt))
        }
        if apart:
            recorded[min(apart, key=apart.__getitem__)] = attempt
    return [(order, report, recorded.get(report)) for report in visits]


def _both_succeed(report: ReportRow, attempt: AttemptRow) -> bool:
    return "failed" not in (report.kind, attempt.status)


def _page(
    desk: Desk, order: DeliveryRow, visit: ReportRow, attempt: AttemptRow | None, folder: Path
) -> dict[str, object]:
    pictures = {}
    for name, picture in reports.pictures_of(desk.db, visit)._asdict().items():
        if picture:
            pictures[name] = f"{name}-{visit.id}"
            (folder / pictures[name]).write_bytes(picture)
    collected = visit.kind == "collected" or order.kind == "pickup"
    made_at = datetime.fromtimestamp(visit.made_at, desk.settings.zone)
    was_removed = not order.order_key
    remark = None if attempt or (was_removed and visit.state == "applied") else _REMARKS[visit.state]
    finished = attempt and attempt.finished_s
    recorded_at = finished and date_clock(order.date, desk.settings.zone).shown(finished)
    facts = {
        "Order": order.id,
        "Customer": order.customer,
        "Address": order.pickup_address if collected and order.kind == "shipment" else order.address,
        "Time": f"{made_at:%Y-%m-%d %H:%M %Z}",
        "Office's time": None if f"{made_at:%H:%M}" in (recorded_at or "") else recorded_at,
        "Driver": f"{visit.driver} ({visit.vehicle_id})",
        "Name given": visit.signed_by,
        "Note": visit.note,
        "Remark": remark,
    }
    title = (
        "Failed attempt"
        if visit.kind == "failed"
        else f"Proof of {'collection' if collected else 'delivery'}"
    )
    return {
        "title": f"Not on the record: reported as {visit.kind}" if remark else title,
        "facts": [(label, value) for label, value in facts.items() if value],
        "pictures": pictures,
    }
