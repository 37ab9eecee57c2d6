"""Earlier routes as they were planned, with those of their reported times that can be believed."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from data.day import forecasts, plans
from data.day.forecasts import ForecastRow, VisitRow
from dispatch.core.clock import DateClock, days_after
from dispatch.core.desk import Desk
from dispatch.learning.estimates import pace_of

LOOK_BACK_DAYS = 120
MOST_DAYS, MOST_STOPS = 60, 20_000
FEWEST_DAYS = 5

_AT_ONCE_S = 60  # stops that were reported this close together were not finished then


@dataclass(slots=True)
class Visit:
    """A leg and the stop at its end. The stop is a door, or else a break, load or handover."""

    drive: float
    opens: int
    door: str | None
    fixed: int | None  # the time there, unless that is to be learned
    made: bool = True  # by this vehicle, and as far as is known in its turn
    failed: bool = False
    arrived: int | None = None
    finished: int | None = None


@dataclass(slots=True)
class PastRoute:
    day: int  # its place in `History.days`
    departure: int
    visits: list[Visit] = field(default_factory=list)
    elsewhere: list[int] = field(default_factory=list)  # when it finished unplanned stops, or any out of turn


class PastDay(NamedTuple):
    date: str
    clock: DateClock


class History(NamedTuple):
    days: list[PastDay]  # the latest first
    routes: list[PastRoute]  # likewise

    @property
    def timed_stops(self) -> int:
        return sum(visit.finished is not None for route in self.routes for visit in route.visits)


def read_history(desk: Desk, before: str, distance_source: str) -> History:
    """Of the dates whose distances had that source. Drives are as today's settings would time them."""
    history, settings, stops = History([], []), desk.settings, 0
    since = days_after(min(before, desk.today()), -LOOK_BACK_DAYS)
    for date in forecasts.timed_dates(desk.db, since, before, distance_source):
        if len(history.days) == MOST_DAYS or (stops >= MOST_STOPS and len(history.days) >= FEWEST_DAYS):
            break
        plan = plans.get_plan(desk.db, date)
        assert plan
        then = settings.as_kept_by(plan)
        scale = pace_of(settings, distance_source) / pace_of(then, distance_source)
        reported: dict[str, dict[str, list[VisitRow]]] = defaultdict(lambda: defaultdict(list))
        for attempt in forecasts.visits_on(desk.db, date):
            reported[attempt.route_id][attempt.delivery_id].append(attempt)
        for route_id, rows in groupby(forecasts.forecasts_on(desk.db, date), attrgetter("route_id")):
            route = _route(len(history.days), list(rows), reported[route_id], scale)
            if any(visit.finished is not None for visit in route.visits):
                history.routes.append(route)
                stops += len(route.visits)
        history.days.append(PastDay(date, DateClock(*plan.clock_change)))
    return history


def _route(day: int, rows: list[ForecastRow], reported: dict[str, list[VisitRow]], scale: float) -> PastRoute:
    route = PastRoute(day, rows[0].departure_s)
    for before, row in pairwise(rows[:-1]):
        if row.position > before.position + 1:  # an order has been deleted since
            route.visits.append(Visit(0, 0, None, 0, made=False))
        fixed = row.departure_s - row.eta_s if row.stated or not row.door else None
        visit = Visit(row.drive_s * scale, row.opens_s, row.door, fixed, made=not row.door)
        if attempts := reported.get(row.delivery_id or ""):
            attempt = attempts.pop(0)
            visit.made, visit.failed = True, attempt.status == "failed"
            if attempt.time_source != "assumed":
                visit.arrived, visit.finished = attempt.arrived_s, attempt.finished_s
        if row.door and row.door == before.door and row.eta_s < before.departure_s:
            _merge_visits(route.visits[-1], visit)
        else:
            route.visits.append(visit)
    others = (each for attempts in reported.values() for each in attempts if each.time_source != "assumed")
    route.elsewhere = [each.finished_s for each in others]
    _drop_times_out_of_turn(route)
    _drop_batched_times(route)
    return route


def _merge_visits(visit: Visit, other: Visit) -> None:
    """Two orders that were served together are one visit."""

    def known(*values: int | None) -> list[int]:
        return [value for value in values if value is not None]

    visit.fixed = max(known(visit.fixed, other.fixed), default=None)
    visit.arrived = min(known(visit.arrived, other.arrived), default=None)
    visit.finished = max(known(visit.finished, other.finished), default=None)
    visit.made, visit.failed = visit.made or other.made, visit.failed and other.failed


def _drop_times_out_of_turn(route: PastRoute) -> None:
    """The longest series of stops with rising times was driven as planned, and reported in good time."""
    timed = [visit for visit in route.visits if visit.finished is not None]
    ends: list[int] = []  # the least last time of a series of each length
    lengths = []
    for visit in timed:
        lengths.append(length := bisect_right(ends, visit.finished or 0))
        ends[length : length + 1] = [visit.finished or 0]
    wanted = len(ends) - 1
    for visit, length in zip(reversed(timed), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            route.elsewhere.append(visit.finished or 0)
            visit.made, visit.arrived, visit.finished = False, None, None


def _drop_batched_times(route: PastRoute) -> None:
    """Of stops reported at once only the last keeps its time, unless it ends the route."""
    timed = [visit for visit in route.visits if visit.finished is not None]
    hasty = [
        visit
        for visit, following in pairwise(timed)
        if (following.finished or 0) - (visit.finished or 0) <= _AT_ONCE_S and following.arrived is None
    ]
    for visit in hasty + (timed[-1:] if hasty and hasty[-1] is timed[-2] else []):
        visit.arrived = visit.finished = None
