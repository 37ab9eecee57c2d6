"""The one authority on feasibility: a vehicle and a sequence of steps become times, loads and violations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from solver.evaluation.loads import AT_START, pickups
from solver.evaluation.timing import Itinerary, Moment, Timing, Visit
from solver.model.problem import (
    HORIZON,
    UNREACHABLE,
    Delivery,
    Load,
    Problem,
    Route,
    Step,
    Vehicle,
    shared_windows,
)

Cause = Literal[
    "late",  # seconds after the window closed
    "overweight",  # grams
    "too_many_units",
    "shift",  # seconds after the shift's end
    "max_work",  # seconds
    "break",  # seconds after the latest start of the break
    "trips",
    "skill",  # the number of skills missing
    "wrong_vehicle",  # the delivery is tied to another vehicle or depot
    "not_aboard",  # the route does not first call where the parcel is
    "unreachable",
]


class Violation(NamedTuple):
    cause: Cause
    amount: int
    delivery: int | None = None


class Stop(NamedTuple):
    step: Step | None  # None is the break
    arrival: int
    start: int
    departure: int
    distance: int  # from the stop before
    grams: int  # aboard on leaving, like `units`
    units: int
    violations: tuple[Violation, ...]


@dataclass(frozen=True, slots=True)
class Schedule:
    """For a vehicle that is underway, everything but `begin` covers only the rest of its route."""

    route: Route
    begin: int  # work begins, with the loading of the first trip
    departure: int
    end: int
    distance: int = 0
    driving: int = 0
    waiting: int = 0
    grams: int = 0  # aboard at departure, like `units`
    units: int = 0
    stops: list[Stop] = field(default_factory=list)
    violations: tuple[Violation, ...] = ()  # those of the stops and of the route as a whole

    @property
    def work(self) -> int:
        return self.end - self.begin

    @property
    def excess(self) -> int:
        """The violations as one number, good only for telling a smaller breach from a larger."""
        return sum(violation.amount for violation in self.violations)

    def no_worse_than(self, other: "Schedule") -> bool:
        """Whether it has no violation that `other` lacks, and none larger."""
        allowed = other._by_cause()
        return all(amount <= allowed.get(key, 0) for key, amount in self._by_cause().items())

    def _by_cause(self) -> dict[tuple[Cause, int | None], int]:
        totals: dict[tuple[Cause, int | None], int] = {}
        for cause, amount, delivery in self.violations:
            totals[cause, delivery] = totals.get((cause, delivery), 0) + amount
        return totals


def schedule(problem: Problem, vehicle: int, route: Route) -> Schedule:
    van = problem.vehicles[vehicle]
    if not route and not van.underway:
        return Schedule(route, van.shift_start, van.shift_start, van.shift_start)
    places = [problem.start_place(van), *map(problem.place, route)]
    places.append(problem.sources[van.depot].place if van.returns else places[-1])
    path = np.array(places)
    distances, drives = (legs.tolist() for legs in problem.travel.legs(path[:-1], path[1:]))
    roadless = {position for position, drive in enumerate(drives) if drive >= UNREACHABLE}
    for position in roadless:
        distances[position] = drives[position] = 0
    taken = pickups(problem, vehicle, route)
    visits, visit_of = _visits(problem, van, route, drives, taken)
    timing = _timing(problem, van, visits)
    loads = list(_loads(problem, van, route, taken))
    aboard = {delivery for deliveries in taken.values() for delivery in deliveries}

    stops: list[Stop] = []
    for position, step in enumerate(route):
        moment = timing.moments[visit_of[position]]
        if position == 0 or visit_of[position] != visit_of[position - 1]:
            stops += _break_before(van, moment, loads[position])
        load = loads[position + 1]
        if isinstance(step, Load):
            broken = _overloads(van, load)
        else:
            broken = _delivery_violations(problem, vehicle, step, moment.start, step in aboard)
        if position in roadless:
            broken.append(Violation("unreachable", 1, None if isinstance(step, Load) else step))
        times = moment.arrival, moment.start, moment.departure
        stops.append(Stop(step, *times, distances[position], *load, tuple(broken)))
    first, last = timing.moments[0], timing.moments[-1]
    stops = [*_break_before(van, first, loads[0]), *stops, *_break_before(van, last, loads[-1])]

    begin = van.underway.started if van.underway else timing.begin
    trips = route.count(Load(van.depot)) + (not van.underway and bool(taken[AT_START]))
    whole_route = [
        Violation("shift", last.departure - van.shift_end),
        Violation("max_work", last.departure - begin - van.max_work),
        Violation("trips", trips - van.max_trips),
        Violation("unreachable", int(len(route) in roadless)),
    ]
    violations = (
        *_overloads(van, loads[0]),
        *(violation for stop in stops for violation in stop.violations),
        *(violation for violation in whole_route if violation.amount > 0),
    )
    totals = sum(distances), sum(drives), last.waited
    return Schedule(route, begin, first.departure, last.departure, *totals, *loads[0], stops, violations)


def _visits(
    problem: Problem, van: Vehicle, route: Route, drives: list[int], taken: dict[int, list[int]]
) -> tuple[list[Visit], list[int]]:
    """The route's visits, and for each step the visit that it is part of."""

    def loading(drive: int, source: int, deliveries: list[int]) -> Visit:
        ready = max((problem.deliveries[delivery].ready for delivery in deliveries), default=0)
        return Visit(drive, ((ready, HORIZON),), problem.sources[source].handling if deliveries else 0)

    visits = [loading(0, van.depot, [] if van.underway else taken[AT_START])]
    visit_of = []
    door = None
    for position, step in enumerate(route):
        if isinstance(step, Load):
            visits.append(loading(drives[position], step.source, taken[position]))
            door = None
        else:
            delivery = problem.deliveries[step]
            same_door = door is not None and door == delivery.door
            if same_door and (windows := shared_windows(visits[-1].windows, delivery.windows)):
                visits[-1] = Visit(visits[-1].drive, windows, max(visits[-1].service, delivery.service))
            else:
                visits.append(Visit(drives[position], delivery.windows, delivery.service))
            door = delivery.door
        visit_of.append(len(visits) - 1)
    visits.append(Visit(drives[-1], ((0, van.shift_end),), 0))
    return visits, visit_of


def _timing(problem: Problem, van: Vehicle, visits: list[Visit]) -> Timing:
    itinerary = Itinerary(visits, van.rest)
    if van.underway:
        return itinerary.at(van.underway.time)
    earliest = max(van.shift_start, visits[0].windows[0][0])
    return itinerary.best(earliest, van.max_work, shortest=problem.objective == "time")


def _loads(
    problem: Problem, van: Vehicle, route: Route, taken: dict[int, list[int]]
) -> Iterator[tuple[int, int]]:
    """Grams and units aboard at departure, and then after each step."""
    carried: dict[int, Delivery] = {}
    grams, units = returned = (van.underway.grams, van.underway.units) if van.underway else (0, 0)
    for position in range(AT_START, len(route)):
        if position in taken:
            if position != AT_START and route[position] == Load(van.depot):
                grams, units, returned = grams - returned[0], units - returned[1], (0, 0)
            for index in taken[position]:
                carried[index] = parcel = problem.deliveries[index]
                grams, units = grams + parcel.grams, units + parcel.units
        elif isinstance(step := route[position], int) and step in carried:
            grams, units = grams - carried[step].grams, units - carried[step].units
        yield grams, units


def _overloads(van: Vehicle, load: tuple[int, int]) -> list[Violation]:
    excesses = Violation("overweight", load[0] - van.grams), Violation("too_many_units", load[1] - van.units)
    return [excess for excess in excesses if excess.amount > 0]


def _delivery_violations(
    problem: Problem, vehicle: int, step: int, start: int, aboard: bool
) -> list[Violation]:
    delivery = problem.deliveries[step]
    broken = []
    closed = max(closes for opens, closes in delivery.windows if opens <= start)
    if start > closed:
        broken.append(Violation("late", start - closed, step))
    if missing := delivery.skills - problem.vehicles[vehicle].skills:
        broken.append(Violation("skill", len(missing), step))
    if not problem.may_carry(vehicle, delivery):
        broken.append(Violation("wrong_vehicle", 1, step))
    elif not aboard:
        broken.append(Violation("not_aboard", 1, step))
    return broken


def _break_before(van: Vehicle, moment: Moment, load: tuple[int, int]) -> list[Stop]:
    start = moment.rest_start
    if start is None or van.rest is None:
        return []
    late = start - van.rest.latest_start
    violations = (Violation("break", late),) if late > 0 else ()
    return [Stop(None, start, start, start + van.rest.duration, 0, *load, violations)]
