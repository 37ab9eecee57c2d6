"""What an engine is: a function that proposes routes, and the features of a day that it models.

An engine's module has `propose` and `MODELS`. What it does not model is left to repair and insertion.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from statistics import fmean
from typing import Literal, NamedTuple

from solver.budget import Budget
from solver.engines.subproblem import Subproblem, subproblem_for
from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.amounts import NO_LIMIT
from solver.model.costs import Prices
from solver.model.problem import Delivery, Load, Problem, Route, Vehicle, deliveries_of
from solver.model.traffic import HOUR, NO_TRAFFIC
from solver.model.travel import SlowedTravel

EngineName = Literal["auto", "search", "ortools", "savings"]
Feature = Literal[
    "collections",
    "shipments",
    "handovers",  # from a stranded vehicle
    "required",  # orders that are aboard or forced
    "underway",
    "own_places",  # a start or an end away from the depot
    "mixed_travel",  # an engine without it is given vehicles with the same roads, speed and traffic
    "broken_routes",  # a first route with violations that must stay
    "early_reloads",  # a reload before the parcels aboard are delivered
    "dimensions",  # more than two
    "last_unloading",  # collections by a vehicle that does not end at its depot
    "max_stops",
    "max_distance",
    "breaks",
    "reloads",
    "ready",
    "rides",
    "sequences",
    "balance",
    "allowances",
    "traffic",  # an engine without it is given the mean
    "preferences",
    "buffers",
    "choices",  # an engine without them is given the patterns that the plan follows
]
# An engine may ignore these, since taking orders off its routes or adding some mends the plan.
# An order or a vehicle with any other feature that it does not model is kept from it.
IGNORABLE: frozenset[Feature] = frozenset(
    {
        "dimensions",
        "last_unloading",
        "max_stops",
        "max_distance",
        "breaks",
        "reloads",
        "ready",
        "rides",
        "sequences",
    }
)
_WORKING_DAY_S = 10 * HOUR


class Engine(NamedTuple):
    name: EngineName
    propose: Callable[[Subproblem, Prices, Budget], list[Route]]
    models: frozenset[Feature]
    note: str | None = None  # for the user

    def subproblem(self, solution: WorkingSolution) -> Subproblem:
        """The vehicles and the orders that this engine is given."""
        problem, accepted = solution.problem, self.models | IGNORABLE
        vehicles = [
            index
            for index, (vehicle, route) in enumerate(zip(problem.vehicles, solution.schedules, strict=True))
            if not vehicle.locked
            and accepted.issuperset([*_of_vehicle(vehicle), *_of_route(problem, vehicle, route)])
        ]
        if "mixed_travel" not in self.models:
            vehicles = _travelling_alike(problem, vehicles)
        subproblem = subproblem_for(
            solution,
            vehicles,
            lambda order: accepted.issuperset(_of_order(problem, order)),
            with_choices="choices" in self.models,
        )
        if subproblem.problem.has_traffic and "traffic" not in self.models:
            return replace(subproblem, problem=in_mean_traffic(subproblem.problem))
        return subproblem


def in_mean_traffic(problem: Problem) -> Problem:
    """The day with one factor for all hours: the mean over its vehicles' shifts."""
    factor = fmean(
        problem.traffic_of(own).mean(own.shift_start, min(own.shift_end, own.shift_start + _WORKING_DAY_S))
        for own in problem.vehicles
    )
    slowed = problem.with_roads(lambda travel: SlowedTravel(travel, factor))
    return replace(slowed, traffic=NO_TRAFFIC, traffic_by_day={})


def _way_of_travel(problem: Problem, vehicle: Vehicle) -> Hashable:
    return vehicle.roads, vehicle.speed_factor, vehicle.in_traffic and problem.has_traffic


def _travelling_alike(problem: Problem, vehicles: list[int]) -> list[int]:
    """Return the largest group of these that travel alike. Those at the standard speed are preferred."""
    groups: dict[Hashable, list[int]] = {}
    for index in vehicles:
        groups.setdefault(_way_of_travel(problem, problem.vehicles[index]), []).append(index)
    return max(
        groups.values(), key=lambda own: (problem.vehicles[own[0]].speed_factor == 1, len(own)), default=[]
    )


def features_of(problem: Problem) -> set[Feature]:
    """Those of its vehicles, its orders and its roads."""
    found = {feature for vehicle in problem.vehicles for feature in _of_vehicle(vehicle)}
    found |= {feature for order in problem.deliveries for feature in _of_order(problem, order)}
    if problem.dimensions > 2:
        found.add("dimensions")
    if "collections" in found and not all(vehicle.ends_at_depot for vehicle in problem.vehicles):
        found.add("last_unloading")
    of_day: dict[Feature, bool] = {
        "traffic": problem.has_traffic,
        "mixed_travel": len({_way_of_travel(problem, vehicle) for vehicle in problem.vehicles}) > 1,
        "choices": bool(problem.choices),
        "preferences": problem.has_preferences,
        "buffers": problem.has_buffers,
        "rides": problem.has_rides,
        "sequences": problem.has_sequences,
    }
    return found | {feature for feature, used in of_day.items() if used}


def _of_order(problem: Problem, order: Delivery) -> Iterator[Feature]:
    if order.collects:
        yield "collections"
    if order.pickup:
        yield "shipments"
    if order.required:
        yield "required"
    if order.ready and order.from_source:
        yield "ready"
    if order.source is not None and order.from_source and problem.sources[order.source].stranded:
        yield "handovers"


def _of_vehicle(vehicle: Vehicle) -> Iterator[Feature]:
    if vehicle.underway:
        yield "underway"
    if vehicle.end is not None or (vehicle.start is not None and not vehicle.underway):
        yield "own_places"
    if vehicle.max_stops < NO_LIMIT:
        yield "max_stops"
    if vehicle.max_distance < NO_LIMIT:
        yield "max_distance"
    if vehicle.break_:
        yield "breaks"
    if vehicle.max_trips > 1:
        yield "reloads"


def _of_route(problem: Problem, vehicle: Vehicle, timed: Schedule) -> Iterator[Feature]:
    """What cannot be taken off the route for the engine's sake."""
    calls = [position for position, step in enumerate(timed.route) if isinstance(step, Load)]
    if timed.violations:
        yield "broken_routes"
    if any(timed.route[position] != Load(vehicle.depot) for position in calls):
        yield "handovers"
    if calls and any(problem.deliveries[index].aboard for index in deliveries_of(timed.route[calls[0] :])):
        yield "early_reloads"
    for index in deliveries_of(timed.route):
        if problem.deliveries[index].required:
            yield from _of_order(problem, problem.deliveries[index])
