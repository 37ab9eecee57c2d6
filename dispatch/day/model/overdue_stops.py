"""Putting off the stops of a vehicle that reports, and is overdue with its next report.

The driving times are read off the stored stops, so no roads are needed. The solver's `Itinerary` then times
the stops, as it does for any change to a route.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from data.day.plans import PlanRow, StopRow, ViolationRow, Violations
from data.records.orders import DeliveryRow
from dispatch.core.settings import Settings
from dispatch.day.model import progress
from dispatch.day.model.breaks import break_after, still_due
from dispatch.day.model.clock import DayClock
from dispatch.day.model.copying import replacing
from dispatch.day.model.costs import priced
from dispatch.day.model.rides import ride_begins, ride_limit_s
from dispatch.day.model.route import Point, StoredRoute, picks_up, point_of
from dispatch.places.doors import door_of
from dispatch.places.networks import STRAIGHT_LINES
from dispatch.places.profiles import traffic_for
from dispatch.places.travel import speed_on, straight_travel
from solver.evaluation.moments import Moment, Visit
from solver.evaluation.rides import Ride
from solver.evaluation.timing import Itinerary
from solver.evaluation.violations import LATENESS, OVERTIME
from solver.model.problem import ALWAYS, HORIZON, Break
from solver.model.traffic import ROUND_DOWN, Traffic
from solver.model.travel import Movers, VehicleTravel, one_leg

_with_times = replacing(StopRow, "position", "arrival_s", "eta_s", "departure_s", "violations")


def is_overdue(route: StoredRoute, now: int) -> bool:
    """Tell whether the vehicle reports its stops, and should have finished its next door by now."""
    if not route.left or route.silent:
        return False
    door = next((stop for stop in route.ahead if stop.delivery_id), None)
    return door is not None and door.departure_s < now


def put_off(
    route: StoredRoute, orders: Mapping[str, DeliveryRow], clock: DayClock, plan: PlanRow, settings: Settings
) -> StoredRoute:
    """Let an overdue vehicle reach its next door now. The calls before that must have been passed."""
    if not is_overdue(route, clock.now):
        return route
    vehicle, traffic = route.row.vehicle, traffic_for(route.row.vehicle, plan.traffic)
    *drives, way_home = _drives(route, traffic, plan, settings)
    shift_end = clock.elapsed(vehicle.shift_end)
    visits = [
        Visit(0, ALWAYS, 0),
        *_visits(route, drives, orders, clock),
        Visit(way_home, ((0, shift_end),), 0),
    ]

    setting_off = max(route.progress.from_s, progress.start_for(clock.now, drives[0], traffic))
    rule = clock.break_of(vehicle, plan.max_overtime_s)
    later = progress.set_off_late(route, setting_off, rule)
    break_, rides = still_due(later, rule), list(_rides(route, orders))
    itinerary = Itinerary(visits, break_, traffic=traffic if traffic.matters else None, rides=rides)
    moments = itinerary.at(setting_off).moments

    too_long = {ride.door: ride.excess(moments) for ride in rides}
    loads = route.ahead[0] if route.ahead[0].kind == "break" else later.last_loads(later.passed)
    ahead = _timed_stops(later, loads, moments[1:], break_, orders, plan.max_late_s, too_long)
    stops = [*later.passed, *ahead]
    end = moments[-1].departure
    overtime = {"shift": end - shift_end}
    if vehicle.max_work_min is not None:
        overtime["max_work"] = end - route.row.begin_s - int(vehicle.max_work_min * 60)
    violations = tuple(each for each in route.row.violations if each.cause not in OVERTIME)
    for cause, amount in reversed(overtime.items()):
        violations = _with_breach(violations, cause, amount, plan.max_overtime_s)
    row = later.row._replace(return_s=end, violations=violations)
    return replace(priced(StoredRoute(row, stops), settings), before_overdue=route)


def _drives(route: StoredRoute, traffic: Traffic, plan: PlanRow, settings: Settings) -> Iterator[int]:
    """Yield the seconds of each leg ahead without traffic, and last those of the way to the route's end.

    A break that is taken on arrival hides how long its leg took. That leg is estimated as a straight line.
    """
    origin, left, rests = route.origin, route.progress.from_s, list[StopRow]()

    def driven(start: int, end: int) -> float:
        return traffic.driven(start, end) if traffic.matters else end - start

    def drive(destination: Point, arrival: int) -> int:
        starts = [left, *(rest.departure_s for rest in rests)]
        seconds = sum(map(driven, starts, [*(rest.eta_s for rest in rests), max(arrival, starts[-1])]))
        if rests and arrival <= starts[-1]:
            line = straight_travel(settings, [origin, destination], plan.traffic_factor)
            speed = speed_on(STRAIGHT_LINES, route.row.vehicle, settings, plan.traffic_factor)
            seconds = min(one_leg(VehicleTravel([line], Movers(speed)), 0, 1)[1], seconds)
        return max(0, math.floor(seconds + ROUND_DOWN))

    for stop in route.ahead:
        if stop.kind == "break":
            rests.append(stop)
        else:
            yield drive(place := point_of(stop), stop.arrival_s)
            origin, left, rests = place, stop.departure_s, []
    yield drive(route.end or origin, route.row.return_s)


def _visits(
    route: StoredRoute, drives: list[int], orders: Mapping[str, DeliveryRow], clock: DayClock
) -> Iterator[Visit]:
    def door(stop: StopRow) -> object:
        return stop.delivery_id and door_of(orders[stop.delivery_id].at(stop.kind))

    previous = None
    for stop, drive in zip(route.steps, drives, strict=True):
        service = stop.departure_s - stop.eta_s
        if stop.delivery_id:
            near = previous is not None and (previous.lat, previous.lon) == (stop.lat, stop.lon)
            same_door = previous is not None and near and door(previous) == door(stop)
            yield Visit(drive, clock.stop_windows(orders[stop.delivery_id], stop.kind), service, same_door)
        else:
            ready = stop.eta_s if stop.eta_s > stop.arrival_s else 0
            yield Visit(drive, ((ready, HORIZON),), service)
        previous = stop


def _rides(route: StoredRoute, orders: Mapping[str, DeliveryRow]) -> Iterator[Ride]:
    """Yield the rides ahead that have a limit. The first step is visit 1."""
    origins: dict[object, int] = {}  # by the trip of a load, and by the order of a pickup
    for visit, stop in enumerate(route.steps, 1):
        if stop.kind in ("load", "pickup"):
            origins[stop.delivery_id or stop.trip] = visit
        elif stop.delivery_id and (limit := ride_limit_s(order := orders[stop.delivery_id])) < HORIZON:
            origin = origins.get(order.id, origins.get(stop.trip))
            yield Ride(origin, visit, limit if origin else ride_begins(order, [route]) + limit)


def _timed_stops(
    route: StoredRoute,
    loads: StopRow,
    moments: list[Moment],
    break_: Break | None,
    orders: Mapping[str, DeliveryRow],
    max_late_s: int,
    too_long: Mapping[int, int],
) -> Iterator[StopRow]:
    """Yield the stops ahead at these moments, and the breaks in their places.

    `loads` has what is aboard before the first. The last moment is the end. `too_long` has the excess of each
    limited ride, by the visit that ends it.
    """
    position = len(route.passed)
    for visit, (stop, moment) in enumerate(zip([*route.steps, None], moments, strict=True), 1):
        for start, late in moment.rests:
            assert break_
            position += 1
            rest = break_after(loads, start, break_)
            too_late = _with_breach((), "break", late, 0)
            yield rest._replace(position=position, violations=too_late)
        if stop is None:
            return
        position, violations = position + 1, stop.violations
        if stop.delivery_id and moment.start > moment.closes:
            cause = "late_pickup" if picks_up(stop, orders[stop.delivery_id]) else "late"
            others = tuple(each for each in violations if each.cause not in LATENESS) if violations else ()
            violations = _with_breach(others, cause, moment.start - moment.closes, max_late_s)
        if visit in too_long:
            others = tuple(each for each in violations if each.cause != "max_ride")
            violations = _with_breach(others, "max_ride", too_long[visit], 0)
        loads = _with_times(stop, position, moment.arrival, moment.start, moment.departure, violations)
        yield loads


def _with_breach(violations: Violations, cause: str, seconds: int, allowance: int) -> Violations:
    """Add the breach, if it is one. As in a stored route, those that the plan allows come last."""
    if seconds <= 0:
        return violations
    if seconds <= allowance:
        return (*violations, ViolationRow(cause, seconds, allowed=True))
    return (ViolationRow(cause, seconds), *violations)
