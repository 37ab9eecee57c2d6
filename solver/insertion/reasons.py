"""Why an order is on no route."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple, cast, get_args

import numpy as np

from solver.budget import Budget
from solver.evaluation.loads import direct_route
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import Violation
from solver.insertion.solution import WorkingSolution
from solver.model.amounts import NO_LIMIT, Amount, padded
from solver.model.problem import Delivery, Load, Pickup, Problem, Vehicle
from solver.model.travel import Ints

# In the order in which they are tried.
Code = Literal[
    "no_vehicle",
    "missing_skill",
    "crew",  # the people needed, and the largest crew of a vehicle that is otherwise allowed
    "too_large",  # in one dimension: what is needed, and what the largest vehicle allowed holds
    "unreachable",
    "pickup_window_unreachable",  # like the next, for the pickup of a shipment
    "window_unreachable",  # the earliest arrival on a direct run, and when the last window closes
    "outside_shift",  # the earliest end of a direct run and the shift's end, or its work and the most allowed
    "max_ride",  # a direct run's ride and the most allowed, or no figures if other stops make it too long
    "break",  # a vehicle cannot rest in time on a direct run; it names none if other stops are the cause
    "fleet_full",  # in one dimension: what is needed, and the most that any trip has free
    "max_stops",  # the stops with this order, and the most allowed
    "max_distance",  # the metres of a direct run, or of the shortest route with it, and the most allowed
    "sequence",  # the cheapest place that has room and time would put an order out of turn
    "deliveries_first",  # that place would put another stop before a delivery
    "no_time_left",  # the service time: vehicles with room cannot fit the visit into their routes
]
Measure = Literal["load", "clock", "seconds", "metres", "stops", "people"]

_CODES = get_args(Code)
_KINDS_TRIED = 8  # of vehicle, when the screen says that none can serve an order even alone


class Reason(NamedTuple):
    code: Code
    needed: int = 0
    available: int = 0
    measure: Measure | None = None  # of `needed` and `available`
    vehicle: int | None = None  # the one that comes closest
    skills: frozenset[str] = frozenset()  # those that it lacks
    dimension: int | None = None  # of a load

    @property
    def closeness(self) -> tuple[int, int, int]:
        """Greater for the obstacle of vehicles that come nearer to serving the order."""
        later = self.dimension or int(self.measure == "seconds")
        return _CODES.index(self.code), later, self.available - self.needed - len(self.skills)


def explain(
    solution: WorkingSolution, deliveries: Iterable[int], budget: Budget | None = None
) -> dict[int, Reason]:
    """For orders that fit nowhere: the first obstacle that stops every vehicle. A budget only cancels."""
    explainer, reasons = _Explainer(solution), {}
    for delivery in deliveries:
        if budget:
            budget.is_spent()
        reasons[delivery] = explainer.reason(delivery)
    return reasons


class _Explainer:
    def __init__(self, solution: WorkingSolution) -> None:
        self.solution = solution
        self.problem = problem = solution.problem
        size = problem.dimensions
        rooms = [
            _rooms(vehicle, route, size)
            for vehicle, route in zip(problem.vehicles, solution.schedules, strict=True)
        ]
        table = np.array(rooms, np.int64).reshape(len(rooms), 4, size).swapaxes(0, 1)
        self.capacity, self.at_loading, self.at_unloading, self.at_best = table
        tiring = any(vehicle.tires for vehicle in problem.vehicles)
        self.has_rules = problem.has_rides or problem.has_sequences or tiring
        self.limits_distance = any(vehicle.max_distance < NO_LIMIT for vehicle in problem.vehicles)

    @cached_property
    def unburdened(self) -> WorkingSolution:
        return WorkingSolution(self.problem, [()] * len(self.problem.vehicles))

    def reason(self, delivery: int) -> Reason:
        reason = self._first_obstacle(delivery)
        is_crowded_out = self.has_rules and reason.code == "no_time_left"
        rule = self.solution.rule_in_the_way(delivery) if is_crowded_out else None
        return Reason(cast(Code, rule)) if rule else reason

    def _first_obstacle(self, delivery: int) -> Reason:
        order = self.problem.deliveries[delivery]
        if not (takers := self.solution.takers(delivery)):
            return _no_taker(self.problem, order)
        large = _with_room("too_large", np.array(takers), (order.room, self.capacity))
        if isinstance(large, Reason):
            return large
        # Most often the vehicle that comes closest as the routes stand could also serve the order alone.
        closest, reason = self._crowded_out(delivery, large)
        if self._obstacle(delivery, closest) is None:
            return reason
        found = self.unburdened.placements(delivery, large.tolist(), None)
        by_lateness = list(dict.fromkeys(found.vehicle[np.argsort(found.late, kind="stable")].tolist()))
        hopeful = set(found.vehicle[found.late <= self.problem.tolerated_lateness].tolist())
        obstacles = []
        while hopeful:
            closest, reason = self._crowded_out(delivery, np.array(sorted(hopeful)))
            if (obstacle := self._obstacle(delivery, closest)) is None:
                return reason
            obstacles.append(obstacle)
            hopeful = {
                each for each in hopeful if self.problem.vehicles[each] != self.problem.vehicles[closest]
            }
        kinds = {self.problem.vehicles[vehicle]: vehicle for vehicle in reversed(by_lateness)}
        tried = islice(sorted(kinds.values(), key=by_lateness.index), _KINDS_TRIED)
        obstacles += filter(None, (self._obstacle(delivery, vehicle) for vehicle in tried))
        return max(obstacles, key=lambda obstacle: obstacle.closeness, default=reason)

    def _crowded_out(self, delivery: int, vehicles: Ints) -> tuple[int, Reason]:
        """How the other orders keep this one off these vehicles, and the vehicle that shows it."""
        order, solution = self.problem.deliveries[delivery], self.solution
        brought = order.amount, self.at_loading if order.from_source else self.at_best
        roomy = _with_room("fleet_full", vehicles, brought, (order.collect, self.at_unloading))
        if isinstance(roomy, Reason):
            return roomy.vehicle or 0, roomy
        freest = int(roomy[solution.spare_stops[roomy].argmax()])
        if (lacking := order.stops - int(solution.spare_stops[freest])) > 0:
            most = self.problem.vehicles[freest].max_stops
            return freest, Reason("max_stops", most + lacking, most, "stops", freest)
        if self.limits_distance:
            found = solution.placements(delivery, roomy.tolist())
            found = found.at(found.late == 0)
            over = found.distance - solution.spare_distance[found.vehicle]
            if len(over) and over.min() > 0:
                nearest = int(found.vehicle[over.argmin()])
                most = self.problem.vehicles[nearest].max_distance
                return nearest, Reason("max_distance", most + int(over.min()), most, "metres", nearest)
        return freest, Reason("no_time_left", order.service, measure="seconds")

    def _obstacle(self, delivery: int, vehicle: int) -> Reason | None:
        """What the schedule has against this vehicle serving nothing but this order."""
        timed = schedule(self.problem, vehicle, direct_route(self.problem, vehicle, delivery))
        found = (why for each in timed.violations for why in _as_reason(self.problem, vehicle, timed, each))
        return min(found, key=lambda reason: reason.closeness, default=None)


def _as_reason(problem: Problem, vehicle: int, timed: Schedule, violation: Violation) -> Iterator[Reason]:
    own, (cause, over, delivery, _) = problem.vehicles[vehicle], violation
    if cause == "unreachable":
        yield Reason("unreachable")
    elif cause in ("late", "late_pickup") and delivery is not None:
        step = delivery if cause == "late" else Pickup(delivery)
        start = next(stop.start for stop in timed.stops if stop.step == step)
        code: Code = "window_unreachable" if cause == "late" else "pickup_window_unreachable"
        yield Reason(code, start, start - over, "clock", vehicle)
    elif cause == "shift":
        yield Reason("outside_shift", timed.end, own.shift_end, "clock", vehicle)
    elif cause == "max_work":
        yield Reason("outside_shift", timed.work, own.max_work, "seconds", vehicle)
    elif cause == "max_ride" and delivery is not None:
        most = problem.deliveries[delivery].max_ride
        yield Reason("max_ride", most + over, most, "seconds", vehicle)
    elif cause == "break":
        yield Reason("break", vehicle=vehicle)
    elif cause == "max_stops":
        yield Reason("max_stops", own.max_stops + over, own.max_stops, "stops", vehicle)
    elif cause == "max_distance":
        yield Reason("max_distance", own.max_distance + over, own.max_distance, "metres", vehicle)


def _no_taker(problem: Problem, order: Delivery) -> Reason:
    lacking = {
        index: order.skills - vehicle.skills
        for index, vehicle in enumerate(problem.vehicles)
        if not vehicle.locked and problem.may_carry(index, order)
    }
    if not lacking:
        return Reason("no_vehicle")
    closest = min(lacking, key=lambda index: (len(lacking[index]), -problem.vehicles[index].crew))
    if not lacking[closest]:
        return Reason("crew", order.crew, problem.vehicles[closest].crew, "people", closest)
    return Reason("missing_skill", vehicle=closest, skills=lacking[closest])


def _with_room(code: Code, vehicles: Ints, *needs: tuple[Amount, Ints]) -> Ints | Reason:
    """The vehicles that have room for each amount, or the first dimension in which none has."""
    for amount, rooms in needs:
        for dimension, needed in enumerate(amount):
            free = rooms[vehicles, dimension]
            if free[roomiest := free.argmax()] < needed:
                return Reason(
                    code, needed, int(free[roomiest]), "load", int(vehicles[roomiest]), dimension=dimension
                )
            vehicles = vehicles[free >= needed]
    return vehicles


def _rooms(vehicle: Vehicle, route: Schedule, size: int) -> list[Amount]:
    """The capacity, and the most that is free when a trip begins, when one ends, and at any moment."""
    capacity = padded(vehicle.capacity, size, NO_LIMIT)
    stops = [stop for stop in route.stops if stop.step is not None]
    calls = [gap for gap, stop in enumerate(stops, 1) if isinstance(stop.step, Load)]
    if vehicle.underway or len(calls) + vehicle.starts_at_depot < vehicle.max_trips:
        return [capacity] * 4
    free = np.maximum(np.subtract(capacity, [route.load, *(stop.load for stop in stops)]), 0)
    begins = [0] * vehicle.starts_at_depot + calls
    ends = [gap - 1 for gap in calls if gap > 1 and gap < len(stops)] + [len(stops) - (len(stops) in calls)]
    return [capacity, *(tuple(free[gaps].max(axis=0)) for gaps in (begins, ends, slice(None)))]
