"""Why a delivery is on no route."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.amounts import NO_LIMIT, Amount, padded
from solver.model.problem import UNREACHABLE, Delivery, Problem, Vehicle, source_for

Code = Literal[
    "no_vehicle",
    "missing_skill",
    "too_large",  # in one dimension: what is needed, and what the largest vehicle allowed holds
    "unreachable",
    "pickup_window_unreachable",  # like the next, for the pickup of a shipment
    "window_unreachable",  # the earliest arrival on a direct run, and when the last window closes
    "outside_shift",  # the earliest end of a direct run and the shift's end, or its work and the most allowed
    "max_distance",  # the metres of a direct run, or of the cheapest route with it, and the most allowed
    "max_stops",  # the stops with this order, and the most allowed
    "fleet_full",  # in one dimension: what is needed, and the most that any trip has free
    "no_time_left",  # the service time: vehicles with room cannot fit the visit into their routes
]
Measure = Literal["load", "clock", "seconds", "metres", "stops"]


class Reason(NamedTuple):
    code: Code
    needed: int = 0
    available: int = 0
    measure: Measure | None = None  # of `needed` and `available`
    vehicle: int | None = None  # the one that comes closest
    skills: frozenset[str] = frozenset()  # those that it lacks
    dimension: int | None = None  # of a load


def explain(fleet: WorkingSolution, deliveries: Iterable[int]) -> dict[int, Reason]:
    """For deliveries that fit nowhere in the fleet: the first obstacle that stops every vehicle."""
    rooms = [_room(van, route) for van, route in zip(fleet.problem.vehicles, fleet.schedules, strict=True)]
    return {delivery: _reason(fleet, delivery, rooms) for delivery in deliveries}


def _reason(fleet: WorkingSolution, delivery: int, rooms: Sequence[Amount]) -> Reason:
    problem = fleet.problem
    order, vans = problem.deliveries[delivery], problem.vehicles
    if not (takers := fleet.takers(delivery)):
        return _no_taker(problem, order)
    capacities = [padded(van.capacity, problem.dimensions, NO_LIMIT) for van in vans]
    large = _with_room("too_large", order, takers, capacities)
    able = large if isinstance(large, Reason) else _in_time(problem, order, large)
    roomy = able if isinstance(able, Reason) else _with_room("fleet_full", order, able, rooms)
    if isinstance(roomy, Reason):
        return roomy
    return Reason("no_time_left", order.service, measure="seconds")


def _no_taker(problem: Problem, order: Delivery) -> Reason:
    lacking = {
        index: order.skills - van.skills
        for index, van in enumerate(problem.vehicles)
        if not van.locked and problem.may_carry(index, order)
    }
    if not lacking:
        return Reason("no_vehicle")
    closest = min(lacking, key=lambda index: len(lacking[index]))
    return Reason("missing_skill", vehicle=closest, skills=lacking[closest])


def _with_room(
    code: Code, order: Delivery, vehicles: list[int], rooms: Sequence[Amount]
) -> list[int] | Reason:
    for dimension, needed in enumerate(order.room):
        free = {index: padded(rooms[index], dimension + 1, NO_LIMIT)[dimension] for index in vehicles}
        if not (vehicles := [index for index in vehicles if free[index] >= needed]):
            roomiest = max(free, key=free.__getitem__)
            return Reason(code, needed, free[roomiest], "load", roomiest, dimension=dimension)
    return vehicles


def _room(van: Vehicle, route: Schedule) -> Amount:
    """What is free on the emptiest trip, which is all of the vehicle if it may make another."""
    calls = [stop for stop in route.stops if stop.step is not None and not isinstance(stop.step, int)]
    if van.underway or len(calls) + 1 < van.max_trips:
        return van.capacity
    least = map(min, zip(route.load, *(stop.load for stop in calls), strict=True))
    return tuple(max(0, limit - held) for limit, held in zip(van.capacity, least, strict=False))


def _in_time(problem: Problem, order: Delivery, vehicles: list[int]) -> list[int] | Reason:
    """The vehicles that could serve the order on a direct run, or why none can."""
    rows = []
    for index in vehicles:
        van = problem.vehicles[index]
        source, start = problem.sources[source_for(van, order)], problem.start_place(van)
        via, handling = (start, 0) if order.aboard else (source.place, source.handling)
        free, began = (van.underway.time, van.underway.started) if van.underway else (van.shift_start, -1)
        home = problem.sources[van.depot].place if van.returns else order.place
        rows.append((start, via, home, handling, free, began, van.shift_end, van.max_work))
    start, via, home, handling, free, began, shift_end, max_work = np.array(rows).T
    door = np.array(order.place)
    fetch, out, back = (problem.travel.legs(*leg)[1] for leg in ((start, via), (via, door), (door, home)))
    able = (fetch < UNREACHABLE) & (out < UNREACHABLE) & (back < UNREACHABLE)
    if not able.any():
        return Reason("unreachable")
    arrival = np.maximum(free + fetch, 0 if order.aboard else order.ready) + handling + out
    opens, closes = np.array(order.windows).T
    window = np.minimum(np.searchsorted(closes, arrival), len(closes) - 1)
    end = np.maximum(arrival, opens[window]) + order.service + back
    work = np.where(began < 0, handling + fetch + out + order.service + back, end - began)
    obstacles: list[tuple[Code, Measure, np.ndarray, np.ndarray]] = [
        ("window_unreachable", "clock", arrival, closes[window]),
        ("outside_shift", "clock", end, shift_end),
        ("outside_shift", "seconds", work, max_work),
    ]
    for code, measure, needed, available in obstacles:
        closest = int(np.argmin(np.where(able, needed - available, np.inf)))
        able &= needed <= available
        if not able.any():
            return Reason(code, int(needed[closest]), int(available[closest]), measure, vehicles[closest])
    return [vehicles[index] for index in np.flatnonzero(able)]
