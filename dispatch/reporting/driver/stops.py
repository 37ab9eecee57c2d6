"""The stops of a driver's page, as they will stand once every report that the driver has sent is applied.

`web/static/route.js` does the same on the phone, for the reports that have not reached the office yet.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from data.reporting import reports
from data.reporting.reports import ReportKind, ReportRow
from dispatch.core.clock import to_clock
from dispatch.core.settings import Settings
from dispatch.day.views.route_view import Visit
from dispatch.records.exchange import to_collect
from dispatch.reporting.wording import time_of
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet
from dispatch.sheets.navigation import navigation_link

StopState = Literal[
    "open",
    "arrived",
    "done",
    "failed",
    "tried",  # it failed, and is no longer this driver's to try again
    "lapsed",  # a shipment's delivery, which is hidden for as long as its pickup has failed
]
_OPEN: tuple[StopState, ...] = "open", "arrived"


class DriverStop(NamedTuple):
    """A line of the sheet, with what the driver's page adds to it."""

    line: SheetLine
    state: StopState
    time: str  # the reported one, or the ETA of an open stop. An assumed time is not shown
    navigation: str
    own_report: bool = False  # its order's last report is this driver's, who may take it back or add proof

    @property
    def is_open(self) -> bool:
        return self.state in _OPEN

    @property
    def finish(self) -> ReportKind | None:
        """Return the report of success here. Nobody reports a break, a start or an end."""
        visit = self.line.visit
        if visit.order:
            return "collected" if visit.kind == "pickup" else "delivered"
        return "loaded" if visit.source_id else None

    @property
    def to_count(self) -> dict[str, float]:
        """Return what is to come back from the door. Given its units, its other amounts follow."""
        order = self.line.visit.order
        goods = to_collect(order) if order and not self.line.visit.at_sender else {}
        return {"units": goods["units"]} if goods.get("units") else {k: v for k, v in goods.items() if v}

    @property
    def to_refuse(self) -> dict[str, float]:
        """Return the goods of which a customer may take only a part."""
        if not (order := self.line.visit.order) or self.line.visit.kind != "delivery":
            return {}
        return dict(order.items) or ({"units": order.units} if order.units > 1 else {})


def driver_stops(sheet: Sheet, sent: Sequence[ReportRow], settings: Settings) -> list[DriverStop]:
    """Return each stop once. One that is tried again stands where its last visit does."""
    latest = {line.label: line for line in sheet.lines}
    lines = [line for line in sheet.lines if not line.delivery_id or latest[line.label] is line]
    drivers = {row.driver for row in sent}
    last_load = max(
        (line.visit.position for line in lines if line.visit.kind == "load" and line.visit.done), default=0
    )

    def stop(line: SheetLine, state: StopState) -> DriverStop:
        point = line.visit.point
        link = navigation_link(point, settings.navigation, sheet.course.profile) if point else ""
        return DriverStop(line, state, _time(line.visit, state), link, _is_own(line.visit, drivers))

    stops = [stop(line, _state(line.visit, unloaded=line.visit.position < last_load)) for line in lines]
    stops += [stop(line, "lapsed") for line in _lapsed(stops, sheet)]
    for row in sent:
        if row.state == "waiting":
            _play(stops, row, time_of(row, settings.zone))
    if (last := reports.last_at_a_stop(sent)) and last.kind == "arrived":  # only the reports have arrivals
        _change(stops, _of(stops, last, *_OPEN)[:1], "arrived")
    return stops


def _state(visit: Visit, *, unloaded: bool) -> StopState:
    """A failed delivery can be tried again until the vehicle has `unloaded` at a depot."""
    if not (order := visit.order):
        passed = visit.done or visit.kind == "start" or (visit.kind, visit.status) == ("break", "presumed")
        return "done" if passed else "open"
    if visit.status != "failed":
        return "done" if visit.outcome else "open"
    ours = order.outcome and order.outcome.vehicle_id == visit.vehicle_id and not order.carried_to
    return "failed" if ours and not (unloaded and visit.kind == "delivery") else "tried"


def _time(visit: Visit, state: StopState) -> str:
    seconds = visit.eta_s if state == "open" else visit.finished_s
    if state == "done" and visit.source_id:
        seconds = visit.departure_s
    return "" if seconds is None else to_clock(seconds)


def _is_own(visit: Visit, drivers: set[str]) -> bool:
    if not (order := visit.order) or not visit.done or not order.attempts or order.carried_to:
        return False
    last = order.attempts[-1]
    if not order.outcome and not (last.status == "collected" and order.unfinished):  # the office has gone on
        return False
    return (last.status, last.vehicle_id) == (visit.status, visit.vehicle_id) and last.reporter in drivers


def _lapsed(stops: list[DriverStop], sheet: Sheet) -> Iterator[SheetLine]:
    """Yield the delivery of each shipment whose pickup failed, which a phone without a signal may need."""
    for stop in stops:
        visit = stop.line.visit
        if stop.state == "failed" and visit.at_sender and (order := visit.order) and sheet.numbering:
            number = sheet.numbering.of_door("delivery", order.id)
            door = visit._replace(kind="delivery", place=order, lat=order.lat, lon=order.lon, number=number)
            yield SheetLine(door._replace(status="pending", done=False, finished_s=None, broken=()))


def _play(stops: list[DriverStop], row: ReportRow, time: str) -> None:
    if row.kind == "loaded":
        calls = [at for at, stop in enumerate(stops) if stop.line.visit.number == row.stop and stop.is_open]
        _change(stops, calls, "done", time)
    elif row.kind in reports.OUTCOMES:
        places = _of(stops, row, *_OPEN)  # a shipment has two
        if row.kind == "failed":
            _change(stops, places[:1], "failed", time)
            _change(stops, places[1:], "lapsed")
        else:
            _change(stops, places if row.kind == "delivered" else places[:1], "done", time)
    elif row.kind in ("retry", "taken_back"):
        visited = (
            _of(stops, row, "failed") if row.kind == "retry" else _of(stops, row, "failed", "tried", "done")
        )
        _change(stops, visited[-1:] + _of(stops, row, "lapsed"), "open")


def _of(stops: list[DriverStop], row: ReportRow, *states: StopState) -> list[int]:
    """Return the places in the list of the stops that the report is about, if they are in these states."""
    ids = ((at, stop.line.delivery_id) for at, stop in enumerate(stops) if stop.state in states)
    return [at for at, delivery_id in ids if delivery_id == row.delivery_id]


def _change(stops: list[DriverStop], places: list[int], state: StopState, time: str = "") -> None:
    for at in places:
        shown = stops[at].time if state == "arrived" else time
        stops[at] = stops[at]._replace(state=state, time=shown, own_report=bool(time))
