"""What a driver is shown: their sheet, with the reports that have yet to reach it and what has changed."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, NamedTuple

from data.day import sheets
from data.records.fleet import vehicles_on
from data.reporting import reports
from data.reporting.reports import ReportKind, ReportRow
from data.reporting.spool import Spool
from dispatch.core.dates import in_progress
from dispatch.core.desk import Desk
from dispatch.day.views.read import Reading
from dispatch.records.links import Link
from dispatch.reporting.editions import EDITION, Changes, changes_since, edition_of
from dispatch.reporting.wording import described, time_of
from dispatch.sheets.gather import sheets_of
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet
from dispatch.sheets.navigation import navigation_link

StopProgress = Literal[
    "open", "arrived", "done", "failed", "tried"
]  # `tried`: failed, and not to be repeated

_AFTER: dict[ReportKind, StopProgress] = {
    "arrived": "arrived",
    "collected": "done",
    "delivered": "done",
    "failed": "failed",
    "retry": "open",
}


class DriverStop(NamedTuple):
    """A line of the sheet, with what the driver's page adds to it."""

    line: SheetLine
    state: StopProgress
    finish: ReportKind  # the report of success here
    mark: str  # `New` or `Changed`, until the driver has seen it
    navigation: str

    @property
    def is_open(self) -> bool:
        return self.state in ("open", "arrived")


@dataclass(frozen=True)
class DriverView:
    """Without a `sheet`, the vehicle has no route any more."""

    date: str
    vehicle_id: str
    office_phone: str | None
    reports: int
    edition: str  # to be sent back with a report of `seen`
    changes: Changes | None  # None until the route has been seen once
    with_the_office: list[str]  # reports in conflict
    sheet: Sheet | None = None
    stops: tuple[DriverStop, ...] = ()
    left: bool = False
    broken_down: bool = False
    running: bool = False  # the date is in progress, and is not closed
    way_back: str = ""  # navigation to the depot

    def next_door(self, label: str | None = None) -> DriverStop | None:
        """The one chosen, else the one at which the driver has arrived, else the first that is open."""
        doors = [stop for stop in self.stops if stop.line.delivery_id and stop.is_open]
        chosen = [stop for stop in doors if stop.line.label == label]
        return next(iter([*chosen, *(stop for stop in doors if stop.state == "arrived"), *doors]), None)

    def calls_before(self, door: DriverStop | None) -> list[DriverStop]:
        """The open loads, handovers and breaks just before it, or with None those that end the route."""
        before = self.stops[: self.stops.index(door)] if door else self.stops
        calls = takewhile(lambda stop: not stop.line.delivery_id, reversed(before))
        return [stop for stop in calls if stop.is_open][::-1]


def driver_view(desk: Desk, spool: Spool, link: Link) -> DriverView:
    assert link.vehicle_id
    date, vehicle_id = link.date, link.vehicle_id
    spooled = spool.of_route(date, vehicle_id)  # first, as a report leaves it only once the database has it
    with desk.read():
        sent = {row.client_id: row for row in reports.reports_of_route(desk.db, date, vehicle_id)}
        for row in spooled:
            sent.setdefault(row.client_id, row)
        settings, reading = desk.settings, Reading(desk, date, vehicle_id)
        has_stops = vehicle_id in reading.routes and reading.routes[vehicle_id].stops
        route = reading.view(vehicle_id).summary if has_stops else None
        sheet = sheets_of(desk, reading, [vehicle_id])[0] if route else None
        lines = sheet.instructions if sheet else ()
        lapsed = sheets.lapsed(desk.db, date, lines)
        out = route.state == "broken_down" if route else not vehicles_on(desk.db, date)[vehicle_id].active
        running = in_progress(desk, date) and not (reading.stored and reading.stored.closed)
    coming = {row.kind for row in sent.values() if row.state == "waiting"}
    left = bool(route and route.state != "planned")
    seen = [row.edition for row in sent.values() if row.edition]
    changes = changes_since(EDITION.validate_json(seen[-1]), lines, lapsed, left=left) if seen else None
    stops = [
        DriverStop(
            line,
            _state(line, sheet),
            "collected" if line.visit.kind == "pickup" else "delivered",
            changes.marks.get(line.visit.position, "") if changes else "",
            navigation_link(line.visit.point, settings.navigation, sheet.course.profile)
            if line.visit.point
            else "",
        )
        for line in (sheet.lines if sheet else ())
        if sheet
    ]
    return DriverView(
        date,
        vehicle_id,
        settings.office_phone,
        len(sent),
        EDITION.dump_json(edition_of(lines, left=left)).decode(),
        changes,
        [
            f"{time_of(row, settings.zone)} {described(row)}"
            for row in sent.values()
            if row.state == "conflict"
        ],
        sheet,
        _after(stops, list(sent.values())),
        left or bool(coming & {"left", *reports.OUTCOMES}),
        out or "broken_down" in coming,
        running,
        navigation_link(sheet.depot_point, settings.navigation, sheet.course.profile)
        if sheet and sheet.returns
        else "",
    )


def _state(line: SheetLine, sheet: Sheet) -> StopProgress:
    if line.visit.status != "failed":
        return "done" if line.outcome or line.visit.status == "done" or line.visit.kind == "start" else "open"
    order = line.visit.order
    last = [each for each in sheet.lines if each.delivery_id == line.delivery_id][-1]
    ours = order and order.outcome and order.outcome.vehicle_id == sheet.vehicle_id and not order.carried_to
    return "failed" if ours and line is last else "tried"


def _after(stops: list[DriverStop], sent: list[ReportRow]) -> tuple[DriverStop, ...]:
    """As they will stand once the waiting reports are applied. An arrival is only ever in the reports."""
    last = {row.delivery_id: row for row in sent}
    for row in sent:
        counts = row is last[row.delivery_id] if row.kind == "arrived" else row.state == "waiting"
        for at, stop in enumerate(stops if counts and row.delivery_id else ()):
            due = stop.state == "failed" if row.kind == "retry" else stop.is_open
            if due and stop.line.delivery_id == row.delivery_id:
                stops[at] = stop._replace(state=_AFTER[row.kind])
                if row.kind != "delivered":  # which also finishes a shipment's pickup
                    break
    return tuple(stops)
