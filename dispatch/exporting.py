"""`export_day`: a day's plan and results for other programs."""

import datetime
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from data.deliveries import deliveries_on
from data.fleet import all_depots, all_vehicles
from dispatch.clock import optional_clock
from dispatch.day.views.read import read_plan
from dispatch.day.views.results import Plan, Route
from dispatch.desk import Desk
from dispatch.errors import DispatchError
from dispatch.fields import Date, Result, Text
from dispatch.folders import write_file
from dispatch.listing import described
from dispatch.spreadsheet import csv_text
from dispatch.tools import tool
from dispatch.validation import refusal
from dispatch.wording import counted

Format = Literal["csv", "xlsx", "geojson"]
Record = dict[str, Any]

_SUFFIXES: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".geojson": "geojson", ".json": "geojson"}
_DELIVERY_COLUMNS = (
    *("date", "id", "route_id", "vehicle_id", "driver", "position", "eta", "status", "finished_at"),
    *("status_note", "attempt", "customer", "address", "lat", "lon", "windows", "weight_kg", "units"),
    *("service_min", "priority", "skills", "depot_id", "ready_at", "phone", "notes", "account"),
    *("violations", "reason_code", "reason"),
)
_ROUTE_COLUMNS = (
    *("date", "route_id", "vehicle_id", "driver", "depot_id", "departure", "return_time", "distance_km"),
    *("duration_min", "deliveries", "finished", "peak_kg", "peak_units", "state", "distance_source"),
)


class Exported(Result):
    summary: str
    path: str
    format: Format
    deliveries: int
    routes: int


@tool(writes=True, idempotent=True)
def export_day(desk: Desk, date: Date, format: Format | None = None, path: Text | None = None) -> Exported:
    """Write every delivery of a date, with its route, ETA and outcome, to a file in the export folder."""
    named = _SUFFIXES.get(Path(path or "").suffix.lower())
    format = format or named or "csv"
    # A host could otherwise overwrite any file that the user keeps in the export folder.
    if path and named != format and (named or not desk.dispatcher):
        raise refusal({"path": f"should end in .{format}, as the file's format is {format}."})
    with desk.read():
        plan = read_plan(desk, date)
        deliveries = _deliveries(desk, plan)
    if not deliveries:
        raise DispatchError(f"There are no deliveries on {date} to export.")
    routes = [_route(route, plan) for route in plan.routes]
    if format == "csv":
        content = csv_text([_DELIVERY_COLUMNS, *(each.values() for each in deliveries)]).encode("utf-8-sig")
    elif format == "xlsx":
        content = _workbook({"Deliveries": deliveries, "Routes": routes})
    else:
        features = list(_features(desk, plan, deliveries, routes))
        content = json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False).encode()
    file = write_file(desk, path or f"{date}-plan.{format}", content)
    summary = f"Wrote {counted(len(deliveries), 'delivery')} on {counted(len(routes), 'route')} to {file}"
    return Exported(
        summary=summary, path=str(file), format=format, deliveries=len(deliveries), routes=len(routes)
    )


def _deliveries(desk: Desk, plan: Plan) -> list[Record]:
    """In driving order, route by route, and then those on no route."""
    outcomes: dict[str, Record] = {
        stop.delivery_id: {
            "route_id": route.route_id,
            "vehicle_id": route.vehicle_id,
            "driver": route.driver,
            "position": stop.position,
            "eta": stop.eta,
            "violations": "; ".join(violation.message for violation in stop.violations),
        }
        for route in plan.routes
        for stop in route.stops or ()
        if stop.delivery_id
    }
    outcomes |= {
        each.delivery_id: each.model_dump(include={"reason_code", "reason"}) for each in plan.unassigned
    }
    rows = {row.id: row for row in deliveries_on(desk.db, plan.date)}
    views = dict(zip(rows, described(desk, plan.date, rows.values()), strict=True))
    records = []
    for name in outcomes | rows:
        fields = vars(views[name]) | outcomes.get(name, {})
        spans = (
            f"{optional_clock(start) or ''}-{optional_clock(end) or ''}" for start, end in rows[name].windows
        )
        fields |= {"windows": "; ".join(spans), "skills": "; ".join(fields["skills"])}
        records.append(
            {column: None if fields.get(column) == "" else fields.get(column) for column in _DELIVERY_COLUMNS}
        )
    return records


def _route(route: Route, plan: Plan) -> Record:
    fields = vars(route) | {"distance_source": plan.distance_source}
    return {column: fields[column] for column in _ROUTE_COLUMNS}


def _workbook(sheets: dict[str, list[Record]]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, records in sheets.items():
            if not records:
                continue
            sheet = workbook.add_worksheet(name)
            # Left to itself, the library makes formulas and links of text that looks like them.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.write_row(0, 0, list(records[0]), workbook.add_format({"bold": True}))
            for number, record in enumerate(records, 1):
                sheet.write_row(
                    number, 0, (record | {"date": datetime.date.fromisoformat(record["date"])}).values()
                )
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(records), len(records[0]) - 1)
            sheet.autofit(400)
    return file.getvalue()


def _features(desk: Desk, plan: Plan, deliveries: list[Record], routes: list[Record]) -> Iterator[Record]:
    """A point for each delivery and depot, and a line from stop to stop for each route."""

    def feature(kind: str, shape: str, coordinates: list[Any] | None, properties: Record) -> Record:
        geometry = coordinates and {"type": shape, "coordinates": coordinates}
        return {"type": "Feature", "geometry": geometry, "properties": {"kind": kind, **properties}}

    depots, vehicles = all_depots(desk.db), all_vehicles(desk.db)
    for record in deliveries:
        yield feature(
            "delivery", "Point", None if record["lat"] is None else [record["lon"], record["lat"]], record
        )
    for depot in (depots[name] for name in sorted({route.depot_id for route in plan.routes})):
        yield feature("depot", "Point", [depot.lon, depot.lat], {"depot_id": depot.id, "name": depot.name})
    for route, record in zip(plan.routes, routes, strict=True):
        home = [[depots[route.depot_id].lon, depots[route.depot_id].lat]]
        stops = [[stop.lon, stop.lat] for stop in route.stops or () if stop.lat is not None]
        line = home + stops + home * vehicles[route.vehicle_id].returns_to_depot
        yield feature("route", "LineString", line if len(line) > 1 else None, record)
