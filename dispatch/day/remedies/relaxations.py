"""Ideas for serving a delivery that fits nowhere: relax one rule at a time, by as little as will do."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from data.day.plans import ROOM_REASONS, RULE_REASONS
from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.day.model.breaks import most_work_s
from dispatch.day.model.route import point_of
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.remedies.apply import Alteration
from dispatch.day.remedies.candidates import Idea, one_more_trip
from dispatch.day.views.wording import named
from solver.budget import Budget
from solver.evaluation.loads import without
from solver.evaluation.schedule import schedule
from solver.insertion.solution import Insertion, WorkingSolution
from solver.model.amounts import fits
from solver.model.problem import HORIZON, Vehicle, deliveries_of

STEP_S = 300  # times are changed by whole steps
LONGEST_OVERTIME_S = 8 * 3600
LONGEST_LATENESS_S = 2 * 3600
_NEAREST_ROUTES, _NEAREST_IDLE, _SWAPS_TRIED = 6, 3, 12


def relaxations(
    remaining: OpenProblem, delivery: DeliveryRow, reason_code: str, budget: Budget
) -> Iterator[Idea]:
    """Only the routes that pass nearest are tried, so that a large day costs no more than a small one."""
    yield from _larger_crew(remaining, delivery, budget)
    if vehicle_ids := _nearest_takers(remaining, delivery):
        relaxer = _Relaxer(OpenProblem(remaining.day, vehicle_ids, [delivery]), budget)
        if reason_code not in ("fleet_full", "max_stops", "max_km"):
            yield from relaxer.later_window()
            yield from relaxer.earlier_window()
            yield from relaxer.longer_shift()
            yield from relaxer.earlier_shift()
            yield from relaxer.lateness()
            yield from relaxer.longer_ride()
            yield from relaxer.without_sequence()
        if reason_code in ("fleet_full", "no_time_left", *RULE_REASONS):
            yield from relaxer.extra_trip()
        if reason_code in ROOM_REASONS:
            yield from relaxer.swap()


def _larger_crew(remaining: OpenProblem, delivery: DeliveryRow, budget: Budget) -> Iterator[Idea]:
    """More people on a vehicle that has not left."""
    if delivery.crew == 1:
        return
    solution, vehicles = remaining.solution, remaining.problem.vehicles
    alone = remaining.variant(remaining.index[delivery.id], crew=1)
    short = [
        at for at in solution.takers(alone) if vehicles[at].crew < delivery.crew and not vehicles[at].underway
    ]
    if short and (found := solution.cheapest(alone, short, budget=budget)):
        change = Alteration(remaining.vehicle_ids[found.vehicle], crew=delivery.crew)
        yield Idea("larger_crew", f"Put {delivery.crew} people on {change.vehicle_id} for the day", change)


def _nearest_takers(remaining: OpenProblem, delivery: DeliveryRow) -> list[str]:
    """With the one whose shift ends last, and without idle vehicles that are just like another."""
    index, point = remaining.index[delivery.id], point_of(delivery)
    order, busy, idle = remaining.problem.deliveries[index], [], {}
    for vehicle in remaining.solution.takers(index):
        own, route = remaining.problem.vehicles[vehicle], remaining.stored[vehicle]
        if fits(order.room, own.capacity):
            places = [remaining.day.depot_point(route.vehicle_id), *map(point_of, route.steps)]
            entry = min(math.dist(point, place) for place in places), -own.shift_end, route.vehicle_id
            if route.exists:
                busy.append(entry)
            else:
                idle[own] = entry
    latest = sorted([*busy, *idle.values()], key=lambda entry: entry[1])[:1]
    chosen = [*sorted(busy)[:_NEAREST_ROUTES], *sorted(idle.values())[:_NEAREST_IDLE], *latest]
    return sorted({entry[2] for entry in chosen})


def _smallest(longest: int, attempt: Callable[[int], Insertion | None]) -> Iterator[tuple[int, Insertion]]:
    """The fewest seconds, in whole steps, with which an attempt succeeds, if any does."""
    steps = range(STEP_S, longest + 1, STEP_S)
    if steps and attempt(steps[-1]):
        seconds = steps[bisect_left(steps[:-1], True, key=lambda each: attempt(each) is not None)]
        if found := attempt(seconds):
            yield seconds, found


class _Relaxer:
    def __init__(self, remaining: OpenProblem, budget: Budget) -> None:
        self.budget = budget
        self.remaining, self.day, self.problem = remaining, remaining.day, remaining.problem
        self.delivery = remaining.offered[0]
        self.order = remaining.problem.deliveries[self.delivery]

    def later_window(self) -> Iterator[Idea]:
        *others, (opens, closes) = self.order.windows
        longest = max(own.shift_end for own in self.problem.vehicles) + STEP_S - closes
        for more, found in _smallest(
            longest, lambda more: self._with_windows(*others, (opens, closes + more))
        ):
            end = self.day.clock.shown(closes + more)
            words = f"Close its window {more // 60} min later, at {end}"
            yield Idea("later_window", words, Alteration(self._vehicle(found).id, window_end=end))

    def earlier_window(self) -> Iterator[Idea]:
        (opens, closes), *others = self.order.windows
        longest = min(opens, opens + STEP_S - min(own.shift_start for own in self.problem.vehicles))
        for more, found in _smallest(
            longest, lambda more: self._with_windows((opens - more, closes), *others)
        ):
            start = self.day.clock.shown(opens - more)
            words = f"Open its window {more // 60} min earlier, at {start}"
            yield Idea("earlier_window", words, Alteration(self._vehicle(found).id, window_start=start))

    def longer_ride(self) -> Iterator[Idea]:
        limit = self.order.max_ride
        longest = LONGEST_LATENESS_S if limit < HORIZON else 0
        for more, found in _smallest(longest, lambda more: self._as_if(max_ride=limit + more)):
            change = Alteration(self._vehicle(found).id, max_ride_min=(limit + more) / 60)
            words = f"Raise its longest ride by {more // 60} min, to {change.max_ride_min:g} min"
            yield Idea("longer_ride", words, change)

    def without_sequence(self) -> Iterator[Idea]:
        if self.order.sequence and (found := self._as_if(sequence=None)):
            change = Alteration(self._vehicle(found).id, drop_sequence=True)
            yield Idea(
                "drop_sequence", f"Let it be any stop of its trip, and not the {self.order.sequence}", change
            )

    def longer_shift(self) -> Iterator[Idea]:
        def longer(own: Vehicle, more: int) -> Vehicle:
            return replace(own, shift_end=own.shift_end + more, max_work=min(HORIZON, own.max_work + more))

        for more, found in self._least_overtime(longer):
            own, timed = self.problem.vehicles[found.vehicle], found.schedule
            change = Alteration(
                self._vehicle(found).id,
                shift_end=self.day.clock.shown(own.shift_end + more) if timed.end > own.shift_end else None,
                max_work_min=(own.max_work + more) / 60 if timed.work > own.max_work else None,
            )
            until = f", until {change.shift_end}" if change.shift_end else ""
            yield Idea("longer_shift", f"Let {change.vehicle_id} work {more // 60} min longer{until}", change)

    def earlier_shift(self) -> Iterator[Idea]:
        def earlier(own: Vehicle, more: int) -> Vehicle:
            return replace(own, shift_start=max(self.day.clock.now, own.shift_start - more))

        for more, found in self._least_overtime(earlier):
            vehicle = self._vehicle(found)
            start = earlier(self.problem.vehicles[found.vehicle], more).shift_start
            gained = self.day.clock.elapsed(vehicle.shift_start) - start
            words = f"Let {vehicle.id} start {gained // 60} min earlier"
            clock = self.day.clock.shown(start)
            yield Idea("earlier_shift", f"{words}, at {clock}", Alteration(vehicle.id, shift_start=clock))

    def lateness(self) -> Iterator[Idea]:
        """Of this order, or of others on the route that takes it."""
        solution = WorkingSolution(replace(self.problem, max_late=LONGEST_LATENESS_S), self.remaining.routes)
        if found := solution.cheapest(self.delivery, allowing=True, budget=self.budget):
            latest = max(stop.late for stop in found.schedule.stops)
            if allowed := math.ceil(latest / STEP_S) * STEP_S // 60:
                change = Alteration(self._vehicle(found).id, max_late_min=allowed)
                yield Idea("allow_late", f"Allow stops to be up to {allowed} min late", change)

    def extra_trip(self) -> Iterator[Idea]:
        def more_trips(own: Vehicle, more: int) -> Vehicle:
            return replace(own, max_trips=own.max_trips + more)

        if found := self._with_vehicles(more_trips, list(range(len(self.remaining.routes))), 1):
            yield one_more_trip(self.day, self._vehicle(found))

    def swap(self) -> Iterator[Idea]:
        """In place of a lower priority: the lowest, and of those the nearest that frees enough weight."""
        problem, solution, points = self.problem, self.remaining.solution, self.remaining.points
        candidates = []
        for vehicle, route in enumerate(self.remaining.routes):
            for index in deliveries_of(route):
                other = problem.deliveries[index]
                if other.priority < self.order.priority and other.vehicle is None:
                    away = math.dist(points[self.order.place], points[other.place])
                    candidates.append(
                        (other.priority, other.amount[0] < self.order.amount[0], away, vehicle, index)
                    )
        for *_, vehicle, index in sorted(candidates)[:_SWAPS_TRIED]:
            if self.budget.is_spent():
                return
            current = solution.schedules[vehicle]
            shorter = without(problem, vehicle, current.route, {index})
            solution.replace(vehicle, schedule(problem, vehicle, shorter))
            found = solution.cheapest(self.delivery, [vehicle], budget=self.budget)
            solution.replace(vehicle, current)
            if found:
                other_id = self.remaining.ids[index]
                change = Alteration(self._vehicle(found).id, instead_of=other_id)
                yield Idea("replace", f"Take off {named([other_id])}, of lower priority", change)
                return

    @cached_property
    def _rested_vehicles(self) -> list[Vehicle]:
        """The vehicles with their limits on work without a break, which a longer shift may reach."""
        limits = (most_work_s(self.day.vehicles[each]) for each in self.remaining.vehicle_ids)
        return [
            replace(own, break_=own.break_ and replace(own.break_, after=after))
            for own, after in zip(self.problem.vehicles, limits, strict=True)
        ]

    def _vehicle(self, insertion: Insertion) -> VehicleRow:
        return self.day.vehicles[self.remaining.vehicle_ids[insertion.vehicle]]

    def _with_windows(self, *windows: tuple[int, int]) -> Insertion | None:
        return self._as_if(windows=windows)

    def _as_if(self, **changes: object) -> Insertion | None:
        variant = self.remaining.variant(self.delivery, **changes)
        return self.remaining.solution.cheapest(variant, budget=self.budget)

    def _least_overtime(self, altered: Callable[[Vehicle, int], Vehicle]) -> list[tuple[int, Insertion]]:
        """Most vehicles need one try: whether they could do with less than the best so far."""
        best: list[tuple[int, Insertion]] = []
        for vehicle in range(len(self.remaining.routes)):
            longest = best[0][0] - STEP_S if best else LONGEST_OVERTIME_S
            best = list(_smallest(longest, partial(self._with_vehicles, altered, [vehicle]))) or best
        return best

    def _with_vehicles(
        self, altered: Callable[[Vehicle, int], Vehicle], vehicles: list[int], more: int
    ) -> Insertion | None:
        if self.budget.is_spent():
            return None
        problem = replace(self.problem, vehicles=[altered(own, more) for own in self._rested_vehicles])
        routes = [route if vehicle in vehicles else () for vehicle, route in enumerate(self.remaining.routes)]
        return WorkingSolution(problem, routes).cheapest(self.delivery, vehicles, budget=self.budget)
