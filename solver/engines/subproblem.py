"""The part of a day that an engine plans, with the orders at one door merged into one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from solver.evaluation.loads import without
from solver.insertion.solution import WorkingSolution
from solver.model.amounts import fits, total
from solver.model.problem import (
    Delivery,
    Load,
    Pattern,
    Pickup,
    Problem,
    Route,
    Step,
    members_of,
    served_by,
    shared_windows,
)
from solver.model.travel import Travel

_VISITS_TRIED = 8  # keeps a door with very many orders from costing their square
_must_be_alike = attrgetter(
    "aboard", "collect_only", "pickup", "picked_up", "riding_since", "sequence", "preferred", "planned_day"
)


@dataclass(frozen=True, slots=True)
class Subproblem:
    problem: Problem
    start: list[Route]
    vehicles: list[int]  # the day's number for each vehicle of the subproblem
    members: list[list[int]]  # the day's deliveries in each delivery of the subproblem
    fixed_distance: int  # of the routes outside it, for progress
    fixed_unserved: int

    @property
    def shared_travel(self) -> Travel:
        """The legs of every vehicle, for an engine that is given only vehicles that travel alike."""
        return self.problem.travel_of(self.problem.vehicles[0])

    def in_day(self, routes: Sequence[Route], day: Sequence[Route]) -> list[Route]:
        """The day's routes with those of the subproblem replaced."""
        result = list(day)
        for index, (vehicle, route) in enumerate(zip(self.vehicles, routes, strict=True)):
            tidy = without(self.problem, index, route)
            result[vehicle] = tuple(each for step in tidy for each in self._day_steps(step))
        return result

    def _day_steps(self, step: Step) -> Sequence[Step]:
        if isinstance(step, Pickup):
            return [Pickup(member) for member in self.members[step.delivery]]
        return [step] if isinstance(step, Load) else self.members[step]


def subproblem_for(
    solution: WorkingSolution, vehicles: list[int], wanted: Callable[[Delivery], bool], *, with_choices: bool
) -> Subproblem:
    """For these vehicles, with the wanted orders that are on their routes or on none.

    A choice is passed on with the patterns that these vehicles can serve whole. If it has none, or is partly
    served by other vehicles, it stays with its present pattern.
    """
    day = solution.problem
    number = {vehicle: index for index, vehicle in enumerate(vehicles)}
    fixed = [route for vehicle, route in enumerate(solution.schedules) if vehicle not in number]
    taken, dormant = served_by(route.route for route in fixed), day.dormant(served_by(solution.routes))
    free = {
        index
        for index, order in enumerate(day.deliveries)
        if index not in taken and (order.vehicle is None or order.vehicle in number) and wanted(order)
    }
    choices = []
    for choice in day.choices if with_choices else ():
        patterns = tuple(pattern for pattern in choice if pattern <= free)
        if patterns and taken.isdisjoint(members_of(choice)):
            choices.append(patterns)
            dormant |= members_of(choice)
    given = (free - dormant).union(*map(members_of, choices))
    visits, members = _visits(day, sorted(given))
    visit_of = {orders[0]: visit for visit, orders in enumerate(members)}
    problem = replace(
        day,
        vehicles=[day.vehicles[vehicle] for vehicle in vehicles],
        deliveries=[_with_vehicles(visit, number) for visit in visits],
        choices=[tuple(Pattern(visit_of[each] for each in pattern) for pattern in own) for own in choices],
    )
    start = [_renumbered(problem, number[v], solution.schedules[v].route, visit_of) for v in vehicles]
    left_out = len(day.deliveries) - len(taken | given | dormant)
    return Subproblem(problem, start, vehicles, members, sum(route.distance for route in fixed), left_out)


def _visits(day: Problem, orders: list[int]) -> tuple[list[Delivery], list[list[int]]]:
    """Merge the orders at one door, and return the visits with the orders in each."""
    visits: list[Delivery] = []
    members: list[list[int]] = []
    at_door: dict[int | None, list[int]] = {}
    for index in orders:
        order = day.deliveries[index]
        door = None if index in day.choice_of else order.door
        for visit in at_door.get(door, [])[-_VISITS_TRIED:]:
            if merged := _merged(day, visits[visit], order):
                visits[visit] = merged
                members[visit].append(index)
                break
        else:
            if door is not None:
                at_door.setdefault(door, []).append(len(visits))
            visits.append(order)
            members.append([index])
    return visits, members


def _with_vehicles(visit: Delivery, number: dict[int, int]) -> Delivery:
    """A preference for a vehicle outside the subproblem costs the same on all its routes, and is dropped."""
    if visit.vehicle is None and visit.preferred is None:
        return visit
    pinned, preferred = (
        None if each is None else number.get(each) for each in (visit.vehicle, visit.preferred)
    )
    return replace(visit, vehicle=pinned, preferred=preferred)


def _renumbered(problem: Problem, vehicle: int, route: Route, visit_of: dict[int, int]) -> Route:
    """A visit takes the place of its first order, if the vehicle may take all of it."""
    steps: list[Step] = []
    for step in route:
        if isinstance(step, Load):
            steps.append(step)
        elif (visit := visit_of.get(step.delivery if isinstance(step, Pickup) else step)) is None:
            continue
        elif vehicle in problem.takers(problem.deliveries[visit]):
            steps.append(Pickup(visit) if isinstance(step, Pickup) else visit)
    return without(problem, vehicle, tuple(steps))


def _merged(day: Problem, one: Delivery, other: Delivery) -> Delivery | None:
    """One visit for both, if that restricts neither more than the stricter is, and a vehicle has the room."""
    stricter = one if _may_ride_along(other, one) else other if _may_ride_along(one, other) else None
    if stricter is None:
        return None
    both = replace(
        stricter,
        amount=total((one.amount, other.amount)),
        collect=total((one.collect, other.collect)),
        service=max(one.service, other.service),
        priority=max(one.priority, other.priority),
        buffer=max(one.buffer, other.buffer),
        forced=one.forced or other.forced,
        orders=one.orders + other.orders,
    )
    takers = (day.vehicles[vehicle] for vehicle in day.takers(both))
    return (
        both if any(fits(both.room, own.capacity) and both.stops <= own.max_stops for own in takers) else None
    )


def _may_ride_along(order: Delivery, stricter: Delivery) -> bool:
    return (
        _must_be_alike(order) == _must_be_alike(stricter)
        and order.days in (None, stricter.days)
        and shared_windows(order.windows, stricter.windows) == stricter.windows
        and order.ready <= stricter.ready
        and order.skills <= stricter.skills
        and order.crew <= stricter.crew
        and order.max_ride >= stricter.max_ride
        and order.vehicle in (None, stricter.vehicle)
        and order.source in (None, stricter.source)
    )
