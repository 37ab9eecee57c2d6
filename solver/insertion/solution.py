"""Adding orders to routes: screen every place at once, then let the schedule judge, cheapest first."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from solver.budget import Budget
from solver.evaluation.loads import trips_of, with_unloading, without
from solver.evaluation.rides import narrowed
from solver.evaluation.schedule import Schedule, schedule, stops_of
from solver.evaluation.sequence import misplaced
from solver.evaluation.violations import Cause, Excess
from solver.insertion.candidates import NO_CALL, RELOAD_AFTER, InsertionFilter, Placements
from solver.insertion.gaps import Gaps, gap_type, gaps_of
from solver.model.costs import Prices, prices_for
from solver.model.problem import Load, Pickup, Problem, Rates, Route, Step, source_for
from solver.model.travel import Floats

_JUDGED_WHEN_NONE_FITS = 3
_JUDGED_AFTER_A_FIT = 2  # and only those that the screen says could cost less
_JUDGED_WITH_BUFFERS = 8  # likewise, as the screen does not price them
_JUDGED_WITH_LATENESS = 30
_STEPS_JUDGED_IN_VAIN = 3000  # for one order and route, so a long route is not timed for every gap
_EFFORT_OF_BREAKS = 8  # times as long as usual, to time a step of a route with repeated breaks


class Insertion(NamedTuple):
    vehicle: int
    gap: int  # the delivery comes after this many steps of the old route
    schedule: Schedule
    added_distance: int
    added_work: int
    added_cost: float  # in money


class WorkingSolution:
    """The routes of all vehicles. An insertion is feasible if it adds no breach and makes none larger."""

    def __init__(self, problem: Problem, routes: Sequence[Route], prices: Prices | None = None) -> None:
        self.problem = problem
        self.schedules = [schedule(problem, vehicle, tuple(route)) for vehicle, route in enumerate(routes)]
        self.prices = prices or prices_for(problem, self.schedules)
        self._gaps: dict[int, Gaps] = {}
        self._joined: tuple[list[int], Gaps] | None = None
        vehicles = problem.vehicles
        self._depots = np.array([vehicle.depot for vehicle in vehicles], np.int64)
        self._days = np.array([vehicle.day for vehicle in vehicles], np.int64)
        self._starts_at_depot = np.array([vehicle.starts_at_depot for vehicle in vehicles], bool)
        self._rates = np.array([self.prices.rates(vehicle) for vehicle in vehicles]).reshape(-1, 3)
        self._may_reload, self._used = np.zeros((2, len(vehicles)), bool)
        self._work, self.spare_stops, self.spare_distance = np.zeros((3, len(vehicles)), np.int64)
        for vehicle, route in enumerate(self.schedules):
            self.replace(vehicle, route)

    @property
    def routes(self) -> list[Route]:
        return [route.route for route in self.schedules]

    def replace(self, vehicle: int, new: Schedule) -> None:
        own = self.problem.vehicles[vehicle]
        self.schedules[vehicle], self._used[vehicle], self._work[vehicle] = new, new.used, new.work
        self._may_reload[vehicle] = max(trips_of(own, new.route), own.starts_at_depot) < own.max_trips
        self.spare_stops[vehicle] = own.max_stops - stops_of(self.problem, own, new.route)
        driven = new.distance + (own.underway.distance if own.underway else 0)
        self.spare_distance[vehicle] = max(0, own.max_distance - driven)
        self._gaps.pop(vehicle, None)
        self._joined = None

    def remove(self, deliveries: Collection[int]) -> None:
        """Take these orders off whichever routes they are on."""
        for vehicle, route in enumerate(self.routes):
            if any(step in deliveries for step in route):
                shorter = without(self.problem, vehicle, route, set(deliveries))
                self.replace(vehicle, schedule(self.problem, vehicle, shorter))

    def takers(self, delivery: int) -> list[int]:
        return self.problem.takers(self.problem.deliveries[delivery])

    def cheapest(
        self,
        delivery: int,
        vehicles: list[int] | None = None,
        *,
        allowing: bool = False,
        budget: Budget | None = None,
    ) -> Insertion | None:
        """The cheapest feasible insertion into any of these routes, by default those of all takers.

        With `allowing`, failing that, the one that needs the least of the allowed lateness and overtime.
        """
        vehicles = self.takers(delivery) if vehicles is None else sorted(vehicles)
        tolerated = self.problem.tolerated_lateness * allowing
        found = self.placements(delivery, vehicles, tolerated)
        best = self._cheapest_of(delivery, found, budget)
        return best or (self._least_late(delivery, found, budget) if tolerated else None)

    def least_bad(self, delivery: int, vehicle: int, gap: int | None = None) -> Insertion:
        """The cheapest feasible insertion into one route, or else the one that breaks the least."""
        found = self.placements(delivery, [vehicle], None)
        return self._best_or_least_bad(
            delivery, vehicle, found if gap is None else found.at(found.gap == gap)
        )

    def options(self, delivery: int, vehicles: Iterable[int]) -> list[Insertion]:
        """`least_bad` for each of these vehicles, in the order of their numbers, at less cost."""
        vehicles = sorted(vehicles)
        found = self.placements(delivery, vehicles, None)
        table = np.array(found)[:, np.argsort(found.vehicle, kind="stable")]
        parts = np.split(table, np.searchsorted(table[0], vehicles[1:]), axis=1)
        pairs = zip(vehicles, parts, strict=False)
        return [self._best_or_least_bad(delivery, vehicle, Placements(*part)) for vehicle, part in pairs]

    def insert_all(
        self, deliveries: Iterable[int], budget: Budget | None = None, *, allowing: bool = False
    ) -> list[int]:
        """Inserts by priority and returns those that fit nowhere. Required ones go in whatever the budget."""
        orders = self.problem.deliveries
        left = sorted(deliveries, key=lambda index: (not orders[index].required, -orders[index].priority))
        to_try = set(range(len(self.schedules)))
        while left and to_try:
            pending, left, changed = left, [], set()
            for delivery in pending:
                found = None
                if not (budget and budget.is_spent()):
                    vehicles = [vehicle for vehicle in self.takers(delivery) if vehicle in to_try]
                    found = self.cheapest(delivery, vehicles, allowing=allowing, budget=budget)
                if found is None and orders[delivery].required:
                    found = self.least_bad(delivery, orders[delivery].vehicle or 0)
                if found is None:
                    left.append(delivery)
                    continue
                self.replace(found.vehicle, found.schedule)
                if left:  # a new trip or a new neighbour can make room for one that was tried before
                    changed.add(found.vehicle)
            to_try = changed
        return left

    def rule_in_the_way(self, delivery: int) -> Cause | None:
        """For an order that fits nowhere, return the rule that bars the cheapest place with room and time."""
        found = self.placements(delivery, self.takers(delivery))
        if not len((found := found.at(self._has_room_and_time(delivery, found, 0))).gap):
            return None
        index = int(self._estimates(delivery, found).argmin())
        if cause := self._out_of_turn(delivery, found, index) or (found.ride[index] and "max_ride"):
            return cause
        insertion = self._judge(delivery, found, index)
        if any(each.cause == "max_ride" for each in insertion.schedule.violations):
            return "max_ride"
        return "break" if self.problem.vehicles[insertion.vehicle].tires else None

    def placements(self, delivery: int, vehicles: list[int], tolerated: int | None = 0) -> Placements:
        """What the screen finds in these routes. With `tolerated` None, also where there is no room."""
        order = self.problem.deliveries[delivery]
        if tolerated is not None and (full := self.spare_stops < order.stops).any():
            vehicles = [vehicle for vehicle in vehicles if not full[vehicle]]
        elsewhere = order.source is not None and order.from_source
        source = np.full_like(self._depots, order.source) if elsewhere else self._depots
        fleet = source, source == self._depots, self._may_reload, self._starts_at_depot
        if self.problem.has_rides and tolerated is not None:
            order = narrowed(order, self.problem.longest_handling)
        return InsertionFilter(self.problem, order, *fleet, tolerated).placements(self._gaps_of(vehicles))

    def _gaps_of(self, vehicles: list[int]) -> Gaps:
        if self._joined is None or self._joined[0] != vehicles:
            for vehicle in vehicles:
                if vehicle not in self._gaps:
                    self._gaps[vehicle] = gaps_of(self.problem, vehicle, self.schedules[vehicle])
            # Joining the bytes saves numpy from comparing the record types of each pair.
            data = b"".join(self._gaps[vehicle].data for vehicle in vehicles)
            self._joined = vehicles, np.frombuffer(data, gap_type(self.problem.dimensions))
        return self._joined[1]

    def _hopeful(self, delivery: int, found: Placements, tolerated: int) -> Placements:
        keeps_rules = (found.ride == 0) & (found.rest <= tolerated)
        return found.at(self._has_room_and_time(delivery, found, tolerated) & keeps_rules)

    def _has_room_and_time(self, delivery: int, found: Placements, tolerated: int) -> Any:
        near = found.distance <= self.spare_distance[found.vehicle]
        near |= self.problem.deliveries[delivery].collects  # its way to the depot is only estimated
        has_stops = self.spare_stops[found.vehicle] >= self.problem.deliveries[delivery].stops
        return (found.late <= tolerated) & (found.overload == 0) & near & has_stops

    def _estimates(self, delivery: int, found: Placements) -> Floats:
        prices, work = self.prices, self._work[found.vehicle]
        rates = Rates(*self._rates[found.vehicle].T)
        cost: Floats = rates.cost(found.distance, found.work, fixed=~self._used[found.vehicle])
        cost += prices.overwork_cost(work + found.work) - prices.overwork_cost(work)
        if (order := self.problem.deliveries[delivery]).preferred is not None:
            cost += prices.switch * order.orders * (found.vehicle != order.preferred)
        if order.planned_day is not None:
            cost += prices.switch * order.orders * (self._days[found.vehicle] != order.planned_day)
        return cost

    def _added_price(self, insertion: Insertion) -> float:
        return self.prices.cost(insertion.schedule) - self.prices.cost(self.schedules[insertion.vehicle])

    def _cheapest_of(
        self, delivery: int, found: Placements, budget: Budget | None = None
    ) -> Insertion | None:
        if not len((found := self._hopeful(delivery, found, 0)).gap):
            return None
        estimates = self._estimates(delivery, found)
        best, least = None, np.inf
        further = _JUDGED_WITH_BUFFERS if self.problem.has_buffers else _JUDGED_AFTER_A_FIT
        judged: Counter[int] = Counter()
        for index in np.lexsort((found.call != NO_CALL, found.doors, estimates.round(6))):
            if estimates[index] >= least - 1e-6 or not further or (budget and budget.is_spent()):
                break
            vehicle = int(found.vehicle[index])
            if judged[vehicle] > _STEPS_JUDGED_IN_VAIN or self._out_of_turn(delivery, found, index):
                continue
            effort = _EFFORT_OF_BREAKS if self.problem.vehicles[vehicle].tires else 1
            judged[vehicle] += effort * len(self.schedules[vehicle].route)
            further -= best is not None
            insertion = self._judge(delivery, found, index)
            feasible = insertion.schedule.no_worse_than(self.schedules[insertion.vehicle])
            if feasible and (price := self._added_price(insertion)) < least:
                best, least = insertion, price
        return best

    def _least_late(self, delivery: int, found: Placements, budget: Budget | None) -> Insertion | None:
        found = self._hopeful(delivery, found, self.problem.tolerated_lateness)
        best, least = None, (np.inf, np.inf)
        for index in np.lexsort((self._estimates(delivery, found), found.late))[:_JUDGED_WITH_LATENESS]:
            if found.late[index] > least[0] or (budget and budget.is_spent()):
                break
            insertion = self._judge(delivery, found, index)
            old, new = self.schedules[insertion.vehicle], insertion.schedule
            added = new.penalty - old.penalty, self._added_price(insertion)
            if new.no_worse_than(old, allowing=True) and added < least:
                best, least = insertion, added
        return best

    def _best_or_least_bad(self, delivery: int, vehicle: int, found: Placements) -> Insertion:
        if vehicle in self.takers(delivery) and (best := self._cheapest_of(delivery, found)):
            return best
        order = np.lexsort(
            (found.distance, found.overload, found.late + found.ride + found.rest, found.overload > 0)
        )
        # The screen's order is exact but for breaks, shared doors and windows with a pause between them.
        judged = (self._judge(delivery, found, index) for index in order)
        first = next(judged)
        if found.late[order[0]] or found.overload[order[0]]:
            return first
        return min([first, *islice(judged, _JUDGED_WHEN_NONE_FITS - 1)], key=_badness)

    def _out_of_turn(self, delivery: int, found: Placements, index: int) -> Cause | None:
        """Return the rule of sequence that a placement breaks beside its new steps, without timing it."""
        if not self.problem.has_sequences:
            return None
        vehicle, gap, call = int(found.vehicle[index]), int(found.gap[index]), int(found.call[index])
        own, route = self.problem.vehicles[vehicle], self._route_with(delivery, vehicle, gap, call)
        known = {each._replace(amount=0) for each in self.schedules[vehicle].violations}
        near = (range(first, first + 3) for first in {gap, call if call >= 0 else gap})
        broken = (violation for gaps in near for _, violation in misplaced(self.problem, own, route, gaps))
        return next((each.cause for each in broken if each._replace(amount=0) not in known), None)

    def _judge(self, delivery: int, found: Placements, index: int) -> Insertion:
        vehicle, gap, call = int(found.vehicle[index]), int(found.gap[index]), int(found.call[index])
        old, own = self.schedules[vehicle], self.problem.vehicles[vehicle]
        route = with_unloading(self.problem, own, self._route_with(delivery, vehicle, gap, call))
        new = schedule(self.problem, vehicle, route)
        return Insertion(
            vehicle, gap, new, new.distance - old.distance, new.work - old.work, new.cost - old.cost
        )

    def _route_with(self, delivery: int, vehicle: int, gap: int, call: int) -> Route:
        old, own = self.schedules[vehicle], self.problem.vehicles[vehicle]
        order = self.problem.deliveries[delivery]
        steps: list[Step] = [*old.route[:gap], delivery, *old.route[gap:]]
        if call != NO_CALL:
            source = source_for(own, order) if order.from_source else own.depot
            fetch = Pickup(delivery) if order.pickup else Load(source)
            steps.insert(gap + 1 if call == RELOAD_AFTER else call, fetch)
        return tuple(steps)


def _badness(insertion: Insertion) -> tuple[Excess, int, int]:
    return insertion.schedule.excess, insertion.schedule.penalty, insertion.added_distance
