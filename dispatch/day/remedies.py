"""The smallest changes that would serve an unassigned delivery."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from data.deliveries import DeliveryRow
from data.plans import ReasonRow
from dispatch.clock import to_clock
from dispatch.day.alterations import Alteration, alter, spare_vehicles
from dispatch.day.numbers import point_of
from dispatch.day.reading import not_planned
from dispatch.day.reasons import reasons_for, screened, unassigned
from dispatch.day.remainder import Remainder, eta_of
from dispatch.day.results import Remedy, RemedyKind, Unassigned
from dispatch.day.state import Day
from dispatch.day.wording import figure, km
from solver.insertion import Fleet, Insertion
from solver.loading import without
from solver.problem import HORIZON, Vehicle, deliveries_of
from solver.schedule import schedule

STEP_S = 300  # times are changed by whole steps
LONGEST_OVERTIME_S = 8 * 3600
_NEAREST_ROUTES, _NEAREST_IDLE = 6, 3
_SWAPS_TRIED, _VEHICLES_TRIED = 12, 4


class Idea(NamedTuple):
    kind: RemedyKind
    words: str
    change: Alteration


def advised(day: Day, rows: Sequence[DeliveryRow], vehicle_ids: Sequence[str]) -> list[Unassigned]:
    """Each delivery's reason as the routes now stand, with remedies that the schedule has accepted."""
    offered, reasons = screened(day, rows, vehicle_ids)
    ideas: dict[str, list[Idea]] = {row.id: [] for row in rows}
    rest = Remainder(day, vehicle_ids, offered) if offered else None
    for row in offered if rest else ():
        assert rest
        if found := rest.fleet.cheapest(rest.index[row.id]):
            vehicle_id = vehicle_ids[found.vehicle]
            reasons[row.id] = ReasonRow(
                day.date, row.id, "not_planned", f"{not_planned(row)} It fits {vehicle_id}."
            )
            ideas[row.id] = [Idea("insert", "Add it as it is", Alteration(vehicle_id))]
        else:
            reasons |= reasons_for(rest, [rest.index[row.id]])
            ideas[row.id] = list(_Search(rest, row).ideas(reasons[row.id].reason_code))
    listed = [unassigned(reasons[row.id]) for row in rows]
    for row, entry in zip(rows, listed, strict=True):
        entry.remedies = [remedy for idea in ideas[row.id] if (remedy := _verified(day, row, idea))]
        if (
            entry.reason_code not in ("no_location", "unreachable", "not_planned")
            and not row.pinned_vehicle_id
        ):
            hires = (_verified(day, row, idea) for idea in _extra_vehicles(day, row))
            entry.remedies += islice(filter(None, hires), 1)
    return listed


def _verified(day: Day, delivery: DeliveryRow, idea: Idea) -> Remedy | None:
    trial = day.fork()
    vehicle_id = alter(trial, delivery, idea.change)
    rest = Remainder(trial, [vehicle_id], [trial.deliveries[delivery.id]])
    if not (found := rest.fleet.best(rest.offered[0], 0)):
        return None
    rest.adopt(0, found.schedule.route)
    before = day.runs[vehicle_id].row.distance_m if vehicle_id in day.runs else 0
    return Remedy(
        kind=idea.kind,
        description=f"{idea.words}: {vehicle_id} serves it at {to_clock(eta_of(found, rest.offered[0]))}.",
        added_km=km(trial.runs[vehicle_id].row.distance_m - before),
        tool="apply_remedy",
        arguments=idea.change.call(day, delivery.id),
    )


def _extra_vehicles(day: Day, delivery: DeliveryRow) -> Iterator[Idea]:
    """Spare vehicles first, and then copies of those that come closest to what the delivery needs."""
    spare, grams = spare_vehicles(day), day.grams(delivery)
    kinds = {}
    for row in day.vehicles.values():
        needs = [f"room for {figure(grams / 1000)} kg"] * (
            grams > (math.inf if row.capacity_kg is None else row.capacity_kg * 1000)
        )
        needs += [f"room for {delivery.units} units"] * (
            row.capacity_units is not None and delivery.units > row.capacity_units
        )
        needs += sorted({*delivery.skills} - {*row.skills})
        usable = (row.id in spare and not needs) or (row.id not in spare and (row.active or not row.sample))
        if usable and (delivery.aboard_vehicle_id or delivery.depot_id in (None, row.depot_id)):
            words = f"Add a vehicle like {row.id}" + (f" with {' and '.join(needs)}" if needs else "")
            words = f"Call in {row.id}" if row.id in spare else words
            away = math.dist(day.depot_point(row.id), point_of(delivery))
            kinds[row.id not in spare, len(needs), away, row.shift_start - row.shift_end] = row.id, words
    for _, (vehicle_id, words) in sorted(kinds.items())[:_VEHICLES_TRIED]:
        yield Idea("extra_vehicle", f"{words} for the day", Alteration(vehicle_id, extra_vehicle=True))


def _nearest_takers(rest: Remainder, row: DeliveryRow) -> list[str]:
    order, point = rest.problem.deliveries[rest.index[row.id]], point_of(row)
    busy, idle = [], {}
    for vehicle in rest.fleet.takers(rest.index[row.id]):
        van, run = rest.problem.vehicles[vehicle], rest.runs[vehicle]
        if van.grams >= order.grams and van.units >= order.units:
            places = [rest.day.depot_point(run.row.vehicle_id), *map(point_of, run.steps)]
            entry = min(math.dist(point, place) for place in places), -van.shift_end, run.row.vehicle_id
            if run.exists:
                busy.append(entry)
            else:
                idle[van] = entry
    latest = sorted([*busy, *idle.values()], key=lambda entry: entry[1])[:1]
    chosen = [*sorted(busy)[:_NEAREST_ROUTES], *sorted(idle.values())[:_NEAREST_IDLE], *latest]
    return sorted({entry[2] for entry in chosen})


def _smallest(longest: int, attempt: Callable[[int], Insertion | None]) -> tuple[int, Insertion] | None:
    """The fewest seconds, in whole steps, with which an attempt succeeds."""
    steps = range(STEP_S, longest + 1, STEP_S)
    if not steps or not attempt(steps[-1]):
        return None
    seconds = steps[bisect_left(steps[:-1], True, key=lambda each: attempt(each) is not None)]
    found = attempt(seconds)
    return (seconds, found) if found else None


class _Search:
    """Relaxes one thing at a time, on the routes that pass nearest."""

    def __init__(self, rest: Remainder, row: DeliveryRow) -> None:
        self.day, self.row = rest.day, row
        self.vehicle_ids = _nearest_takers(rest, row)

    def ideas(self, reason_code: str) -> Iterator[Idea]:
        if not self.vehicle_ids or reason_code == "unreachable":
            return
        self.rest = Remainder(self.day, self.vehicle_ids, [self.row])
        self.delivery = self.rest.offered[0]
        self.order = self.rest.problem.deliveries[self.delivery]
        if reason_code != "fleet_full":
            yield from self._windows()
            yield from self._longer_shift()
            yield from self._earlier_shift()
        if reason_code in ("fleet_full", "no_time_left"):
            yield from self._extra_trip()
            yield from self._swap()

    def _with_windows(self, *windows: tuple[int, int]) -> Insertion | None:
        return self.rest.fleet.cheapest(self.rest.variant(self.delivery, windows=windows))

    def _with_vehicles(self, altered: Callable[[Vehicle], Vehicle]) -> Insertion | None:
        problem = replace(self.rest.problem, vehicles=[altered(van) for van in self.rest.problem.vehicles])
        return Fleet(problem, self.rest.routes).cheapest(self.delivery)

    def _windows(self) -> Iterator[Idea]:
        first, last, windows = self.order.windows[0], self.order.windows[-1], self.order.windows
        vans = self.rest.problem.vehicles
        later = max(van.shift_end for van in vans) + STEP_S - last[1]
        if found := _smallest(
            later, lambda more: self._with_windows(*windows[:-1], (last[0], last[1] + more))
        ):
            end, vehicle_id = to_clock(last[1] + found[0]), self.vehicle_ids[found[1].vehicle]
            words = f"Close its window {found[0] // 60} min later, at {end}"
            yield Idea("later_window", words, Alteration(vehicle_id, window_end=end))
        earlier = min(first[0], first[0] + STEP_S - min(van.shift_start for van in vans))
        if found := _smallest(
            earlier, lambda more: self._with_windows((first[0] - more, first[1]), *windows[1:])
        ):
            start, vehicle_id = to_clock(first[0] - found[0]), self.vehicle_ids[found[1].vehicle]
            words = f"Open its window {found[0] // 60} min earlier, at {start}"
            yield Idea("earlier_window", words, Alteration(vehicle_id, window_start=start))

    def _longer_shift(self) -> Iterator[Idea]:
        def attempt(more: int) -> Insertion | None:
            return self._with_vehicles(
                lambda van: replace(
                    van, shift_end=van.shift_end + more, max_work=min(HORIZON, van.max_work + more)
                )
            )

        if found := _smallest(LONGEST_OVERTIME_S, attempt):
            more, insertion = found
            van, timed = self.rest.problem.vehicles[insertion.vehicle], insertion.schedule
            change = Alteration(
                self.vehicle_ids[insertion.vehicle],
                shift_end=to_clock(van.shift_end + more) if timed.end > van.shift_end else None,
                max_work_min=(van.max_work + more) / 60 if timed.work > van.max_work else None,
            )
            until = f", until {change.shift_end}" if change.shift_end else ""
            yield Idea("longer_shift", f"Let {change.vehicle_id} work {more // 60} min longer{until}", change)

    def _earlier_shift(self) -> Iterator[Idea]:
        def attempt(more: int) -> Insertion | None:
            return self._with_vehicles(
                lambda van: replace(van, shift_start=max(self.day.now, van.shift_start - more))
            )

        could = any(not van.underway and van.shift_start > self.day.now for van in self.rest.problem.vehicles)
        if could and (found := _smallest(LONGEST_OVERTIME_S, attempt)):
            vehicle = self.day.vehicles[self.vehicle_ids[found[1].vehicle]]
            start = max(self.day.now, vehicle.shift_start - found[0])
            earlier = (vehicle.shift_start - start) // 60
            words = f"Let {vehicle.id} start {earlier} min earlier, at {to_clock(start)}"
            yield Idea("earlier_shift", words, Alteration(vehicle.id, shift_start=to_clock(start)))

    def _extra_trip(self) -> Iterator[Idea]:
        if found := self._with_vehicles(lambda van: replace(van, max_trips=van.max_trips + 1)):
            vehicle = self.day.vehicles[self.vehicle_ids[found.vehicle]]
            trip = "a second trip" if vehicle.max_trips == 1 else "one more trip"
            change = Alteration(vehicle.id, max_trips=vehicle.max_trips + 1)
            yield Idea("extra_trip", f"Allow {vehicle.id} {trip}", change)

    def _swap(self) -> Iterator[Idea]:
        """In place of a lower priority: the lowest, and of those the nearest that frees enough weight."""
        problem, fleet, point = self.rest.problem, self.rest.fleet, point_of(self.row)
        candidates = [
            (
                other.priority,
                other.grams < self.order.grams,
                math.dist(point, self.rest.points[other.place]),
                vehicle,
                index,
            )
            for vehicle, route in enumerate(self.rest.routes)
            for index in deliveries_of(route)
            if (other := problem.deliveries[index]).priority < self.order.priority and other.vehicle is None
        ]
        for *_, vehicle, index in sorted(candidates)[:_SWAPS_TRIED]:
            standing = fleet.schedules[vehicle]
            fleet.replace(
                vehicle, schedule(problem, vehicle, without(problem, vehicle, standing.route, {index}))
            )
            found = fleet.best(self.delivery, vehicle)
            fleet.replace(vehicle, standing)
            if found:
                change = Alteration(self.vehicle_ids[vehicle], instead_of=self.rest.ids[index])
                yield Idea("replace", f"Take off {change.instead_of}, of lower priority", change)
                return
