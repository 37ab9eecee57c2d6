"""`dispatch_routes` and `report_delay`: news of a whole route."""

from functools import partial
from itertools import compress
from typing import Annotated

from pydantic import Field

from dispatch.core.arguments import Count, Date, Number, Text, Time
from dispatch.core.clock import to_clock
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, for_each, some
from dispatch.core.tools import tool
from dispatch.core.wording import did, stated
from dispatch.day.changes import commit, open_day
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.day import Day
from dispatch.day.model.reports import move_departure
from dispatch.day.model.rides import ride_limit_s
from dispatch.day.model.route import StoredRoute
from dispatch.day.model.units import seconds_up
from dispatch.day.planning.apply_solution import retime
from dispatch.day.tools.arguments import RouteId, date_of, routed_vehicle
from dispatch.day.views.results import Change


@tool("Mark routes as gone", writes=True, idempotent=True, open_world=True)
def dispatch_routes(
    desk: Desk,
    date: Date,
    route_ids: list[RouteId] | None = None,
    left: bool = True,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """Record that routes are loaded and gone, so their parcels stay aboard.

    Args:
        route_ids: Default: all
        left: false frees a route that has not really left
    """
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        if not day.stored_rows:
            raise DispatchError(Say.NO_ROUTES(date=date))
        named = dict.fromkeys(routed_vehicle(day, each) for each in route_ids or ())
        vehicle_ids = list(day.stored_rows if route_ids is None else named)
        day.load(vehicle_ids)
        step = partial(dispatch, day) if left else partial(_free, day, named=bool(named))
        done = list(compress(vehicle_ids, for_each(vehicle_ids, step)))
        verb = did("dispatch" if left else "free", dry_run)
        return commit(desk, day, write, f"{verb} {some(done) or 'no further route'}")


def dispatch(day: Day, vehicle_id: str) -> bool:
    """Record that the vehicle has left. Returns whether that is news."""
    route = day.route(vehicle_id)
    if not route.left:
        day.depart(vehicle_id, "dispatched", max(route.row.departure_s, day.clock.now))
        _warn_of_early_loading(day, day.routes[vehicle_id])
    elif route.progress.left_by == "sheet":
        day.put(progress.confirm_departure(route), timed=vehicle_id not in day.untimed)
    return day.routes[vehicle_id] is not route


def leave_now(day: Day, vehicle_id: str) -> None:
    """Take the driver's word that the vehicle leaves now, whatever its plan, its sheet or the desk implied.

    It comes too late if the vehicle is known to have reached a stop before now.
    """
    route, now = day.route(vehicle_id), day.clock.now
    if not route.left:
        day.depart(vehicle_id, "dispatched", now)
    elif not route.stranded and all(stop.kind == "break" or stop.arrival_s >= now for stop in route.done):
        day.take_back(vehicle_id)
        dispatch(day, vehicle_id)
        move_departure(day, vehicle_id, now)


def _warn_of_early_loading(day: Day, route: StoredRoute) -> None:
    """Name the parcels that would ride too long if they were loaded now, ahead of the planned loading."""
    departure, now = route.row.departure_s, day.clock.now
    loading = departure - seconds_up(route.row.depot.load_min)
    if now >= loading or (day.past and day.clock.live is None):
        return
    rows = [row for each in route.trip_ids(1) if (row := day.deliveries[each]).max_ride_min]
    if ids := [row.id for row in rows if route.stop_of(row.id).eta_s - now > ride_limit_s(row)]:
        times = {"departure": day.clock.shown(departure), "loading": day.clock.shown(loading)}
        day.notes.append(Say.LOAD_LATER(vehicle_id=route.vehicle_id, ids=some(ids), **times))


def _free(day: Day, vehicle_id: str, *, named: bool) -> bool:
    route = day.routes[vehicle_id]
    if route.stranded or any(stop.kind != "break" for stop in route.done):
        if named:
            evidence = "has broken down" if route.stranded else "has finished stops"
            raise DispatchError(Say.HAS_LEFT(vehicle_id=vehicle_id, evidence=evidence))
        return False
    day.hear_from(vehicle_id)
    day.move_parcels([row.id for row in day.aboard(vehicle_id)], None)
    day.put(progress.call_back(route, day.issues.get(vehicle_id, 0)))
    return route.left


@tool("Report a delay", writes=True, only_adds=True, open_world=True)
def report_delay(
    desk: Desk,
    route_id: RouteId,
    minutes: Annotated[Number, Field(gt=0, le=1440)],
    note: Text | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Change:
    """A route is held up, before or after leaving. Moves its ETAs and lists the customers now at risk.

    Args:
        minutes: Added to earlier delays
        note: Why
    """
    date = date_of(desk, None, route_id, [])
    with desk.write(date, dry_run=dry_run, expected_revision=expected_revision) as write:
        day = open_day(desk, date, now)
        return commit(desk, day, write, stated(hold_up(day, route_id, minutes, note), dry_run))


def hold_up(day: Day, route_id: str, minutes: float, note: str | None) -> str:
    """Delay a route, and return a summary of that."""
    vehicle_id, delay = day.working_vehicle(routed_vehicle(day, route_id)).id, seconds_up(minutes)
    summary = f"{vehicle_id} is delayed by {minutes:g} min" + (f": {note}" if note else "")
    day.load([vehicle_id])
    with day.as_of(day.clock.now - delay):  # so late a vehicle is where it should have been that long ago
        _delay(day, vehicle_id, delay)
        day.put(progress.note_setback(day.routes[vehicle_id], ("delay", summary)))
        retime(day)
    return summary


def _delay(day: Day, vehicle_id: str, delay: int) -> None:
    route, vehicle = day.route(vehicle_id), day.vehicles[vehicle_id]
    if not route.left and day.clock.now > route.row.departure_s:  # it has left, for all that is known
        day.depart(vehicle_id, "dispatched")
        day.advance(vehicle_id)
    if day.routes[vehicle_id].left:
        if day.clock.live is not None:
            day.take_back(vehicle_id, day.clock.live)
        day.untimed.add(vehicle_id)
        retime(day)
        day.put(progress.delay(day.routes[vehicle_id], delay))
    elif (start := day.clock.date.wall(route.row.begin_s + delay)) < vehicle.shift_end:
        row = route.row._replace(
            begin_s=route.row.begin_s + delay, late_start_s=route.row.late_start_s + delay
        )
        day.put(StoredRoute(row, route.stops))
        day.adjust(vehicle_id, shift_start=start, shift_end=vehicle.shift_end)
        day.notes.append(Say.STARTS_LATER(vehicle_id=vehicle_id, start=to_clock(start)))
    else:
        raise DispatchError(Say.STARTS_TOO_LATE(vehicle_id=vehicle_id))
