"""`export_day`: the plan and the results of a day or a period, for other programs."""

import datetime
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from data.day.plans import RouteRow
from data.records.deliveries import deliveries_on
from data.records.orders import ORDER_DECLARATIONS, DeliveryRow
from dispatch.core.arguments import Date, Result, Text
from dispatch.core.clock import to_clock
from dispatch.core.dates import dates_until
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import PERIOD_DAYS
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.core.wording import counted
from dispatch.day.views.read import Reading
from dispatch.day.views.results import Plan, Route
from dispatch.day.views.route_view import RouteView, course_of
from dispatch.editing.listing import described
from dispatch.files.folders import write_file
from dispatch.files.spreadsheet import Record, csv_text, prefixed, rows_of
from dispatch.records.exchange import cash_is_assumed, cash_taken, goods_not_taken
from dispatch.records.fields.value_types import shown_value
from dispatch.records.models import BY_NAME, Delivery

Format = Literal["csv", "xlsx", "geojson"]

_SUFFIXES: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".geojson": "geojson", ".json": "geojson"}
_DELIVERY_COLUMNS = (
    *("date", "id", "route_id", "vehicle_id", "driver", "position", "eta", "status", "finished_at"),
    *("status_note", "attempt", "customer", "address", "lat", "lon", "windows", "weight_kg", "units"),
    *("service_min", "priority", "skills", "depot_id", "ready_at", "phone", "notes", "account"),
    *("violations", "reason_code", "reason"),
)
# These follow, each only if some order has it.
_FURTHER_COLUMNS = (
    *(name for name in ORDER_DECLARATIONS if name not in (*_DELIVERY_COLUMNS, *BY_NAME)),
    *("pickup_position", "pickup_eta", "collected_at"),
    *("arrived_at", "time_source", "late_min", "cost_share"),
    *("cash_received", "cash_assumed", "units_taken", "kg_taken"),
)
_BY_NAME = (*BY_NAME, "collected", "returned")
_ORDER = (*_DELIVERY_COLUMNS, *_FURTHER_COLUMNS, *_BY_NAME)
_LISTS = [field for field in ORDER_DECLARATIONS.values() if field.default == () and field.name not in BY_NAME]
_ROUTE_COLUMNS = (
    *("date", "route_id", "vehicle_id", "driver", "depot_id", "departure", "return_time", "distance_km"),
    *("duration_min", "deliveries", "finished", "peak_kg", "peak_units", "state", "distance_source"),
)
_ROUTE_CASH = {"cash_due", "cash_received", "cash_assumed"}


class Exported(Result):
    summary: str
    path: str
    format: Format
    deliveries: int
    routes: int
    notes: list[str]


@tool("Export a day", writes=True, idempotent=True, open_world=True)
def export_day(
    desk: Desk, date: Date, format: Format | None = None, path: Text | None = None, until: Date | None = None
) -> Exported:
    """Write every order of a date, with its route, ETA and outcome, to a file.

    Args:
        path: A name in the export folder
        until: Export every date up to this one
    """
    named = _SUFFIXES.get(Path(path or "").suffix.lower())
    format = format or named or "csv"
    # A host could otherwise overwrite any file that the user keeps in the export folder.
    if path and named != format and (named or not desk.dispatcher):
        raise refusal({"path": f"should end in .{format}, as the file's format is {format}."})
    with desk.read():
        readings = [Reading(desk, each) for each in dates_until(date, until, PERIOD_DAYS)]
        days, currency = [(reading.plan(), reading) for reading in readings], desk.settings.currency
        deliveries = [record for plan, reading in days for record in _deliveries(desk, plan, reading)]
    if not deliveries:
        when = f"from {date} to {until}" if until else f"on {date}"
        raise DispatchError(f"There are no deliveries {when} to export.")
    routes = [
        _route(route, reading.rows[route.vehicle_id], plan, currency)
        for plan, reading in days
        for route in plan.routes
    ]
    notes: list[str] = []
    if format == "csv":
        content = csv_text(rows_of(deliveries, _ORDER)).encode("utf-8-sig")
    elif format == "xlsx":
        content = _workbook(
            {"Deliveries": list(rows_of(deliveries, _ORDER)), "Routes": list(rows_of(routes))}
        )
    else:
        content, notes = _geojson(desk, days, deliveries, routes)
    file = write_file(desk, path or export_name(date, until, format), content)
    summary = f"Wrote {counted(len(deliveries), 'delivery')} on {counted(len(routes), 'route')} to {file}"
    return Exported(
        summary=summary,
        path=str(file),
        format=format,
        deliveries=len(deliveries),
        routes=len(routes),
        notes=notes,
    )


def export_name(date: str, until: str | None, format: str) -> str:
    return f"{date}-to-{until}-plan.{format}" if until else f"{date}-plan.{format}"


def _deliveries(desk: Desk, plan: Plan, reading: Reading) -> Iterator[Record]:
    """In driving order, route by route, and then those on no route."""
    rows = {row.id: row for row in deliveries_on(desk.db, plan.date)}
    views = dict(zip(rows, described(desk, plan.date, rows.values()), strict=True))
    routes = [reading.view(route.vehicle_id) for route in plan.routes]
    outcomes, shares = _stops(routes, views), _cost_shares(routes, reading.rows)
    outcomes |= {
        each.delivery_id: each.model_dump(include={"reason_code", "reason"}) for each in plan.unassigned
    }
    mixed = any(row.kind != "delivery" for row in rows.values())
    for name in outcomes | rows:
        view = views[name]
        fields = (
            vars(view) | outcomes.get(name, {}) | _spelt(rows[name]) | _reports(view) | _taken(rows[name])
        )
        fields |= {"kind": view.kind if mixed else None, "cost_share": shares.get(name)}
        record = {
            column: None if (value := fields.get(column)) == "" else value for column in _DELIVERY_COLUMNS
        }
        record |= {
            column: fields[column] for column in _FURTHER_COLUMNS if fields.get(column) not in (None, "")
        }
        yield record | prefixed(**{prefix: fields[prefix] for prefix in _BY_NAME})


def _stops(routes: list[RouteView], views: Mapping[str, Delivery]) -> dict[str, Record]:
    """An order that was tried on two routes shows its last stop on the one that has it now."""
    found: dict[str, Record] = {}
    for _, route, visits, _ in routes:
        for visit in (visit for visit in visits if visit.order):
            record = found.setdefault(visit.delivery_id, {})
            if visit.at_sender:
                record |= {"pickup_position": visit.position, "pickup_eta": to_clock(visit.eta_s)}
            if views[visit.delivery_id].route_id in (None, route.route_id):
                record |= {"route_id": route.route_id, "vehicle_id": route.vehicle_id, "driver": route.driver}
                record |= {"position": visit.position, "eta": to_clock(visit.eta_s)}
                broken = [record.get("violations"), *(each.message for each in visit.violations)]
                record["violations"] = "; ".join(filter(None, broken))
    return found


def _cost_shares(routes: list[RouteView], rows: Mapping[str, RouteRow]) -> dict[str, float]:
    """A route's cost falls evenly on its orders, as in the figures of an account."""
    shares: dict[str, float] = defaultdict(float)
    for route in routes:
        ids = {visit.delivery_id for visit in route.visits if visit.order}
        for name in ids:
            shares[name] += rows[route.summary.vehicle_id].cost / len(ids)
    return {name: round(share, 2) for name, share in shares.items()}


def _spelt(row: DeliveryRow) -> Record:
    """Return the order's lists, such as its windows and skills, each as the text of one cell."""
    lists = {field.name: shown_value(field, getattr(row, field.name)) for field in _LISTS}
    return {name: "; ".join(map(str, items or ())) for name, items in lists.items()}


def _reports(view: Delivery) -> Record:
    """When a shipment was collected, and how the time in `finished_at` is known."""
    attempts = view.attempts or []
    record: Record = {
        "collected_at": next((each.at for each in attempts if each.status == "collected"), None)
    }
    if view.finished_at:
        record |= {name: getattr(attempts[-1], name) for name in ("arrived_at", "time_source", "late_min")}
    return record


def _taken(row: DeliveryRow) -> Record:
    """Return the cash, as either received or assumed, and the load of an order that was partly taken."""
    cash = cash_taken(row)
    record: Record = {"cash_received": None, "cash_assumed": None}
    record["cash_assumed" if cash_is_assumed(row) else "cash_received"] = cash
    if left := goods_not_taken(row):
        record["units_taken"] = row.units - left["units"]
        record["kg_taken"] = row.weight_kg and round(row.weight_kg - left["kg"], 3)
    return record


def _route(route: Route, row: RouteRow, plan: Plan, currency: str | None) -> Record:
    fields = vars(route) | {"distance_source": plan.distance_source}
    costs = {"cost": round(row.cost, 2), "currency": currency, "default_rates": bool(row.default_rates)}
    peaks = prefixed(peak_amounts=dict(row.peak_amounts))
    cash = route.hand_in.model_dump(include=_ROUTE_CASH, exclude_none=True) if route.hand_in else {}
    return {column: fields[column] for column in _ROUTE_COLUMNS} | costs | peaks | cash


def _workbook(sheets: dict[str, list[list[Any]]]) -> bytes:
    """Each sheet is a header and rows that begin with a date."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, (header, *rows) in sheets.items():
            if not rows:
                continue
            sheet = workbook.add_worksheet(name)
            # Left to itself, the library makes formulas and links of text that looks like them.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
            for number, (date, *cells) in enumerate(rows, 1):
                sheet.write_row(number, 0, [datetime.date.fromisoformat(date), *cells])
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(header) - 1)
            sheet.autofit(400)
    return file.getvalue()


def _geojson(
    desk: Desk, days: list[tuple[Plan, Reading]], deliveries: list[Record], routes: list[Record]
) -> tuple[bytes, list[str]]:
    """A point for each delivery and depot, and a line for each route. Notes say where streets are missing."""
    from dispatch.drawing.tracing import CREDIT, trace

    courses = [course_of(day.routes[each.vehicle_id]) for plan, day in days for each in plan.routes]
    tracing = trace(desk, courses)
    depots = {row.depot.id: row.depot for _, day in days for row in day.rows.values()}
    features = [
        _feature(
            "delivery", "Point", None if record["lat"] is None else [record["lon"], record["lat"]], record
        )
        for record in deliveries
    ]
    features += [
        _feature("depot", "Point", [depot.lon, depot.lat], {"depot_id": depot.id, "name": depot.name})
        for _, depot in sorted(depots.items())
    ]
    for record, course, own in zip(routes, courses, tracing.traces, strict=True):
        properties = record | {
            "profile": course.profile.name,
            "follows_streets": own.streets and not own.gaps,
        }
        features.append(_feature("route", "LineString", own.line[:, ::-1].tolist() or None, properties))
    credit = {"attribution": CREDIT} if any(own.streets for own in tracing.traces) else {}
    collection = {"type": "FeatureCollection", **credit, "features": features}
    return json.dumps(collection, ensure_ascii=False).encode(), tracing.notes


def _feature(kind: str, shape: str, coordinates: list[Any] | None, properties: Record) -> Record:
    geometry = coordinates and {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"kind": kind, **properties}}
