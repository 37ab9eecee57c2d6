"""Adding deliveries to routes: screen every place at once, then let the schedule judge, cheapest first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.violations import Excess
from solver.insertion.candidates import NO_CALL, RELOAD_AFTER, InsertionFilter, Placements
from solver.insertion.gaps import GAP, Gaps, gaps_of
from solver.model.costs import Prices, prices_for
from solver.model.problem import Load, Problem, Route, Step, source_for

_JUDGED_WHEN_NONE_FITS = 3


class Insertion(NamedTuple):
    vehicle: int
    gap: int  # the delivery comes after this many steps of the old route
    schedule: Schedule
    added_distance: int
    added_work: int


class WorkingSolution:
    """The routes of all vehicles. An insertion is feasible if it adds no violation and makes none larger."""

    def __init__(self, problem: Problem, routes: Sequence[Route], prices: Prices | None = None) -> None:
        self.problem = problem
        self.schedules = [schedule(problem, vehicle, tuple(route)) for vehicle, route in enumerate(routes)]
        self.prices = prices or prices_for(problem, self.schedules)
        self._gaps: dict[int, Gaps] = {}
        self._joined: tuple[list[int], Gaps] | None = None
        vehicles = problem.vehicles
        self._depots = np.array([van.depot for van in vehicles], np.int64)
        self._underway = np.array([van.underway is not None for van in vehicles], bool)
        self._may_reload = np.array([self._has_trips_left(index) for index in range(len(vehicles))], bool)
        self._rates = np.array([self.prices.rates(van) for van in vehicles])
        self._work = np.array([route.work for route in self.schedules])

    @property
    def routes(self) -> list[Route]:
        return [route.route for route in self.schedules]

    def replace(self, vehicle: int, new: Schedule) -> None:
        self.schedules[vehicle] = new
        self._may_reload[vehicle], self._work[vehicle] = self._has_trips_left(vehicle), new.work
        self._gaps.pop(vehicle, None)
        self._joined = None

    def takers(self, delivery: int) -> list[int]:
        return self.problem.takers(self.problem.deliveries[delivery])

    def cheapest(self, delivery: int, vehicles: list[int] | None = None) -> Insertion | None:
        """The cheapest feasible insertion into any of these routes, by default those of all takers."""
        vehicles = self.takers(delivery) if vehicles is None else sorted(vehicles)
        return next(self._feasible(delivery, self._placements(delivery, vehicles)), None)

    def least_bad(self, delivery: int, vehicle: int, gap: int | None = None) -> Insertion:
        """The cheapest feasible insertion into one route, or else the one that breaks the least."""
        found = self._placements(delivery, [vehicle], gap, feasible_only=False)
        return self._best_or_least_bad(delivery, vehicle, found)

    def options(self, delivery: int, vehicles: Iterable[int]) -> list[Insertion]:
        """`least_bad` for each of these vehicles, in the order of their numbers, at less cost."""
        vehicles = sorted(vehicles)
        found = self._placements(delivery, vehicles, feasible_only=False)
        table = np.array(found)[:, np.argsort(found.vehicle, kind="stable")]
        parts = np.split(table, np.searchsorted(table[0], vehicles[1:]), axis=1)
        pairs = zip(vehicles, parts, strict=False)
        return [self._best_or_least_bad(delivery, vehicle, Placements(*part)) for vehicle, part in pairs]

    def insert_all(self, deliveries: Iterable[int]) -> list[int]:
        """Inserts by priority and returns the deliveries that fit nowhere. Required ones always go in."""
        orders = self.problem.deliveries
        left = sorted(deliveries, key=lambda index: (not orders[index].required, -orders[index].priority))
        worth_trying = set(range(len(self.schedules)))
        while left and worth_trying:
            pending, left, changed = left, [], set()
            for delivery in pending:
                found = self.cheapest(delivery, [v for v in self.takers(delivery) if v in worth_trying])
                if found is None and orders[delivery].required:
                    found = self.least_bad(delivery, orders[delivery].vehicle or 0)
                if found is None:
                    left.append(delivery)
                    continue
                self.replace(found.vehicle, found.schedule)
                if left:  # a new trip or a new neighbour can make room for one that was tried before
                    changed.add(found.vehicle)
            worth_trying = changed
        return left

    def _has_trips_left(self, vehicle: int) -> bool:
        van, route = self.problem.vehicles[vehicle], self.schedules[vehicle].route
        return van.max_trips > 1 and route.count(Load(van.depot)) + (not van.underway) < van.max_trips

    def _gaps_of(self, vehicles: list[int]) -> Gaps:
        if self._joined is None or self._joined[0] != vehicles:
            for vehicle in vehicles:
                if vehicle not in self._gaps:
                    self._gaps[vehicle] = gaps_of(self.problem, vehicle, self.schedules[vehicle])
            # Joining the bytes saves numpy from comparing the record types of each pair.
            self._joined = vehicles, np.frombuffer(b"".join(self._gaps[v].tobytes() for v in vehicles), GAP)
        return self._joined[1]

    def _placements(
        self, delivery: int, vehicles: list[int], gap: int | None = None, *, feasible_only: bool = True
    ) -> Placements:
        order = self.problem.deliveries[delivery]
        source = self._depots if order.source is None else np.full_like(self._depots, order.source)
        own_depot = source == self._depots
        en_route = self._underway | ~own_depot
        screen = InsertionFilter(
            self.problem, order, source, own_depot, self._may_reload, en_route, feasible_only
        )
        found = screen.placements(self._gaps_of(vehicles))
        return found if gap is None else Placements(*(column[found.gap == gap] for column in found))

    def _feasible(self, delivery: int, found: Placements) -> Iterator[Insertion]:
        hopeful = np.flatnonzero((found.late == 0) & (found.overload == 0))
        work = self._work[found.vehicle[hopeful]]
        prices, busy = self.prices, found.busy[hopeful]
        _, per_metre, per_second = self._rates[found.vehicle[hopeful]].T
        cost = per_metre * found.distance[hopeful] + per_second * busy
        cost += prices.overwork_cost(work + busy) - prices.overwork_cost(work)
        doors = found.doors[hopeful]
        for index in hopeful[np.lexsort((found.call[hopeful] != NO_CALL, cost, doors))]:
            insertion = self._judge(delivery, found, index)
            if insertion.schedule.no_worse_than(self.schedules[insertion.vehicle]):
                yield insertion

    def _best_or_least_bad(self, delivery: int, vehicle: int, found: Placements) -> Insertion:
        if vehicle in self.takers(delivery) and (best := next(self._feasible(delivery, found), None)):
            return best
        order = np.lexsort((found.distance, found.overload, found.late, found.overload > 0))
        # The screen's order is exact but for breaks, ready times and windows with a pause between them.
        judged = (self._judge(delivery, found, index) for index in order)
        first = next(judged)
        if found.late[order[0]] or found.overload[order[0]]:
            return first
        return min([first, *islice(judged, _JUDGED_WHEN_NONE_FITS - 1)], key=_badness)

    def _judge(self, delivery: int, found: Placements, index: int) -> Insertion:
        vehicle, gap, call = int(found.vehicle[index]), int(found.gap[index]), int(found.call[index])
        old = self.schedules[vehicle]
        steps: list[Step] = [*old.route[:gap], delivery, *old.route[gap:]]
        if call != NO_CALL:
            source = source_for(self.problem.vehicles[vehicle], self.problem.deliveries[delivery])
            steps.insert(gap + 1 if call == RELOAD_AFTER else call, Load(source))
        new = schedule(self.problem, vehicle, tuple(steps))
        return Insertion(vehicle, gap, new, new.distance - old.distance, new.work - old.work)


def _badness(insertion: Insertion) -> tuple[Excess, int]:
    return insertion.schedule.excess, insertion.added_distance
