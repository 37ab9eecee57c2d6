"""Ideas for serving a delivery that fits nowhere: relax one rule at a time, by as little as will do."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from data.day.plans import ROOM_REASONS, RULE_REASONS
from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.day.model.breaks import most_work_s
from dispatch.day.model.day import Day
from dispatch.day.model.route import point_of
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.remedies.apply import Alteration, enlarged, spare_vehicles
from dispatch.day.views.results import RemedyKind
from dispatch.day.views.wording import figure, named
from solver.budget import Budget
from solver.evaluation.loads import without
from solver.evaluation.schedule import schedule
from solver.insertion.solution import Insertion, WorkingSolution
from solver.model.amounts import fits
from solver.model.problem import HORIZON, Vehicle, deliveries_of

STEP_S = 300  # times are changed by whole steps
LONGEST_OVERTIME_S = 8 * 3600
LONGEST_LATENESS_S = 2 * 3600
MOST_PARTS, _SPLITS_TRIED = 20, 4
_NEAREST_ROUTES, _NEAREST_IDLE = 6, 3
_SWAPS_TRIED, _VEHICLES_TRIED = 12, 4
_OFF = {"date": "marked off for the day", "rota": "off on that weekday"}


class Idea(NamedTuple):
    kind: RemedyKind
    words: str
    change: Alteration
    driver_off: bool = False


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


def extra_vehicles(day: Day, delivery: DeliveryRow) -> tuple[list[Idea], list[Idea]]:
    """Return the ideas that cost nobody a day off, and those that do.

    Spare vehicles come first, and then copies of those that come closest to what the delivery needs.
    """
    spare, absences, ideas = spare_vehicles(day), day.records.reserves(), {}
    for row in day.vehicles.values():
        at_hand = delivery.aboard_vehicle_id or delivery.depot_id in (None, row.depot_id)
        if not at_hand or (row.sample and not row.active):
            continue
        needs, change = _needs(row, enlarged(day, row, delivery)), Alteration(row.id, extra_vehicle=True)
        is_called_in = row.id in spare and not needs
        if not is_called_in:
            having = f" with {' and '.join(needs)}" if needs else ""
            idea = Idea("extra_vehicle", f"Add a vehicle like {row.id}{having} for the day", change)
        elif absence := absences[row.id]:
            words = f"Call in {row.id}, although {row.driver or 'its driver'} is {_OFF[absence]}"
            idea = Idea("extra_vehicle", words, change, driver_off=True)
        else:
            idea = Idea("extra_vehicle", f"Call in {row.id} for the day", change)
        away = math.dist(day.depot_point(row.id), point_of(delivery))
        ideas[idea.driver_off, not is_called_in, len(needs), away, row.shift_start - row.shift_end] = idea
    ranked = [ideas[rank] for rank in sorted(ideas)]
    free, off = ([idea for idea in ranked if idea.driver_off is each] for each in (False, True))
    return free[:_VEHICLES_TRIED], off[:_VEHICLES_TRIED]


def one_more_trip(vehicle: VehicleRow) -> Idea:
    trip = "a second trip" if vehicle.max_trips == 1 else "one more trip"
    change = Alteration(vehicle.id, max_trips=vehicle.max_trips + 1)
    return Idea("extra_trip", f"Allow {vehicle.id} {trip}", change)


def splits(day: Day, delivery: DeliveryRow) -> Iterator[Idea]:
    """From the fewest parts of which one fits some vehicle."""
    room = day.cargo.room(delivery)

    def parts_for(vehicle: VehicleRow) -> int:
        pairs = zip(room, day.cargo.capacity(vehicle), strict=True)
        return max(math.ceil(needed / max(1, limit)) for needed, limit in pairs)

    working = map(day.vehicles.__getitem__, day.working())
    able = (row for row in working if {*delivery.skills} <= {*row.skills} and delivery.crew <= row.crew)
    for vehicle in sorted(able, key=parts_for)[:1]:
        for parts in range(max(2, parts_for(vehicle)), MOST_PARTS + 1)[:_SPLITS_TRIED]:
            yield Idea("split", f"Split it into {parts} parts", Alteration(vehicle.id, split_into=parts))


def _needs(vehicle: VehicleRow, wanted: VehicleRow) -> list[str]:
    needs = []
    if wanted.capacity_kg and wanted.capacity_kg != vehicle.capacity_kg:
        needs.append(f"room for {figure(wanted.capacity_kg)} kg")
    if wanted.capacity_units != vehicle.capacity_units:
        needs.append(f"room for {wanted.capacity_units} units")
    needs += (
        f"room for {figure(limit)} {name}"
        for name, limit in wanted.capacities
        if (name, limit) not in vehicle.capacities
    )
    if wanted.crew != vehicle.crew:
        needs.append(f"{wanted.crew} people")
    if wanted.zones != vehicle.zones:
        needs.append("freedom to leave its zones")
    return needs + [skill for skill in wanted.skills if skill not in vehicle.skills]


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
            words = f"Let it ride {more // 60} min longer, up to {change.max_ride_min:g} min"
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
            yield one_more_trip(self._vehicle(found))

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
