"""What a driver is shown: their sheet, with the reports that have yet to reach it and what has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from data.day import sheets
from data.day.sheets import Instruction
from data.records.fleet import LanguageCode, vehicles_on
from data.reporting import reports
from data.reporting.reports import ReportKind, ReportRow
from data.reporting.spool import Spool
from dispatch.core.dates import in_progress
from dispatch.core.desk import Desk
from dispatch.core.language import speaking
from dispatch.core.settings import Settings
from dispatch.day.views.hand_in import HandIn, hand_in
from dispatch.day.views.read import Reading
from dispatch.records.links import Link
from dispatch.reporting.driver.editions import (
    Changes,
    changes_since,
    edition_of,
    last_told,
    without_texts,
)
from dispatch.reporting.driver.news import News, news_of
from dispatch.reporting.driver.rescues import Rescue, rescues_of
from dispatch.reporting.driver.stops import DriverStop, driver_stops
from dispatch.reporting.wording import time_of
from dispatch.sheets.gather import sheets_of
from dispatch.sheets.model import Sheet
from dispatch.sheets.navigation import navigation_link

_ON_THE_ROAD = {*reports.DEPARTURES, "loaded", "arrived", *reports.OUTCOMES}
_CONFLICTS_SHOWN = 10


class Conflict(NamedTuple):
    """A report that the office has yet to settle."""

    time: str
    kind: ReportKind
    delivery_id: str


@dataclass(frozen=True)
class DriverView:
    """Without a `sheet`, the vehicle has no route any more."""

    date: str
    vehicle_id: str
    language: LanguageCode
    settings: Settings
    sent: Sequence[ReportRow]  # every report of this route that the office has
    running: bool  # the date is in progress, and is not closed
    broken_down: bool
    sheet: Sheet | None = None
    stops: Sequence[DriverStop] = ()
    edition: str = ""  # to be sent back when the driver confirms the route
    changes: Changes | None = None  # None while the driver has neither paper nor a confirmed page
    news: Sequence[News] = ()
    left: bool = False  # as the driver's own reports show; the clock and the desk do not count
    taken_as_gone: bool = False  # by the desk
    hand_in: HandIn | None = None
    rescues: Sequence[Rescue] = ()
    way_back: str = ""  # navigation to the depot

    @property
    def confirmed(self) -> bool:
        return any(row.kind == "seen" for row in self.sent)

    @property
    def counted_all(self) -> bool:
        """Tell whether `hand_in` has every report that was sent."""
        return all(row.state != "waiting" for row in self.sent)

    @property
    def delay_min(self) -> int:
        """Return the total of the delays that the driver has reported."""
        return sum(row.minutes or 0 for row in self.sent if row.state in ("waiting", "applied"))

    @property
    def conflicts(self) -> list[Conflict]:
        rows = [row for row in self.sent if row.state == "conflict"][-_CONFLICTS_SHOWN:]
        return [Conflict(time_of(row, self.settings.zone), row.kind, row.delivery_id or "") for row in rows]

    def parcels(self, position: int) -> list[str]:
        """Return the ids on the loading list of that stop, or with 0 on that of the departure."""
        lines = (stop.line for stop in self.stops if stop.line.visit.kind == "delivery")
        return [line.delivery_id for line in lines if line.loaded_at == position]

    @cached_property
    def next_call(self) -> DriverStop | None:
        return next((stop for stop in self.stops if stop.finish == "loaded" and stop.is_open), None)

    def must_wait(self, stop: DriverStop) -> bool:
        """Tell whether a load or handover has to be made before this stop can."""
        call = self.next_call
        return call is not None and stop is not call and stop.line.visit.trip >= call.line.visit.trip

    def stop(self, label: str | None) -> DriverStop | None:
        return next((stop for stop in self.stops if stop.finish and stop.line.label == label), None)

    def next_stop(self, label: str | None = None) -> DriverStop | None:
        """Return the one chosen, else the one where the driver has arrived, else the first open one."""
        steps = [stop for stop in self.stops if stop.finish and stop.is_open]
        chosen = [stop for stop in steps if stop.line.label == label and not self.must_wait(stop)]
        return next(iter([*chosen, *(stop for stop in steps if stop.state == "arrived"), *steps]), None)

    def leading_to(self, step: DriverStop | None) -> list[DriverStop]:
        """Return the open breaks just before a stop, or with None the lines that end the route."""
        before = self.stops[: self.stops.index(step)] if step else self.stops
        lines = takewhile(lambda stop: not stop.finish, reversed(before))
        return [stop for stop in lines if stop.is_open][::-1]


def driver_view(desk: Desk, spool: Spool, link: Link) -> DriverView:
    assert link.vehicle_id
    date, vehicle_id = link.date, link.vehicle_id
    spooled = spool.of_route(date, vehicle_id)  # first, as a report leaves it only once the database has it
    with desk.read():
        stored = reports.reports_of_route(desk.db, date, vehicle_id)
        known = {row.client_id for row in stored}
        sent = [*stored, *{row.client_id: row for row in spooled if row.client_id not in known}.values()]
        settings, reading = desk.settings, Reading(desk, date, vehicle_id)
        vehicle, route = (
            vehicles_on(desk.db, date, only=[vehicle_id])[vehicle_id],
            reading.routes.get(vehicle_id),
        )
        breaking_down = any((row.kind, row.state) == ("broken_down", "waiting") for row in sent)
        view = DriverView(
            date,
            vehicle_id,
            vehicle.language or settings.language,
            settings,
            sent,
            running=in_progress(desk, date) and not (reading.stored and reading.stored.closed),
            broken_down=breaking_down or not vehicle.active,
        )
        with speaking(view.language):
            return _with_route(desk, reading, view) if route else view


def _with_route(desk: Desk, reading: Reading, view: DriverView) -> DriverView:
    vehicle_id, settings = view.vehicle_id, view.settings
    route, (sheet,) = reading.routes[vehicle_id], sheets_of(desk, reading, [vehicle_id])
    stops = driver_stops(sheet, view.sent, settings)
    on_the_road = any(row.kind in _ON_THE_ROAD and row.state != "undone" for row in view.sent)
    left = on_the_road or view.broken_down or any(stop.line.outcome for stop in stops)
    changes = _changes(desk, view, sheet.instructions, left=route.left)
    way_back = navigation_link(sheet.depot_point, settings.navigation, sheet.course.profile)
    return replace(
        view,
        sheet=sheet,
        stops=stops,
        edition=without_texts(edition_of(sheet.instructions, left=route.left)),
        changes=changes,
        news=news_of(desk, sheet, changes, left=left or route.left)
        if changes and not view.broken_down
        else (),
        left=left,
        taken_as_gone=route.left,
        hand_in=hand_in(reading, vehicle_id),
        rescues=rescues_of(desk, reading, vehicle_id) if route.stranded else (),
        way_back=way_back if sheet.returns else "",
    )


def _changes(desk: Desk, view: DriverView, lines: Sequence[Instruction], *, left: bool) -> Changes | None:
    """Compare the route with the page that the driver last had, or else with their paper."""
    if (told := last_told(desk.db, view.date, view.vehicle_id, view.sent)) is None:
        return None
    return changes_since(told, lines, sheets.lapsed(desk.db, view.date, lines), view.sent, left=left)
