"""Some of a day's routes as the solver's numbers, and the solver's schedules as stops again."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from data.deliveries import DeliveryRow, Window
from data.fleet import VehicleRow
from data.plans import StopRow
from dispatch.day.model.clock import LONG_OVERDUE_S
from dispatch.day.model.day import ROUNDING_NOISE, Day
from dispatch.day.model.route import Point, StoredRoute
from solver.model.problem import (
    ALWAYS,
    HORIZON,
    NO_LIMIT,
    UNREACHABLE,
    Break,
    Delivery,
    Load,
    Problem,
    Route,
    Source,
    Underway,
    Vehicle,
)

ANY_NUMBER_OF_TRIPS = 1000  # max_trips binds an advance plan, never a vehicle that has left

Call = tuple[str, str]  # `load` and a depot, or `handover` and a stranded vehicle


def seconds_up(minutes: float) -> int:
    return math.ceil(minutes * 60 - ROUNDING_NOISE)


def point_of(located: DeliveryRow | StopRow) -> Point:
    assert located.lat is not None and located.lon is not None
    return located.lat, located.lon


def break_of(vehicle: VehicleRow) -> Break | None:
    if not vehicle.break_min:
        return None
    opens = vehicle.shift_start if vehicle.break_start is None else vehicle.break_start
    closes = vehicle.shift_end if vehicle.break_end is None else vehicle.break_end
    duration = seconds_up(vehicle.break_min)
    return Break(duration, opens, max(closes, opens + duration))


def solver_windows(windows: Sequence[Window]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for opens, closes in windows:
        span = opens or 0, HORIZON if closes is None else closes
        if spans and span[0] <= spans[-1][1]:  # moving one to the next day can make two overlap
            spans[-1] = spans[-1][0], max(spans[-1][1], span[1])
        else:
            spans.append(span)
    return tuple(spans) or ALWAYS


class DayProblem:
    """`whole` holds everything that lies ahead of these vehicles, the stop being driven to included."""

    def __init__(self, day: Day, runs: Sequence[StoredRoute], delivery_ids: Sequence[str]) -> None:
        self.day, self.ids = day, delivery_ids
        self.vehicle_ids = [run.row.vehicle_id for run in runs]
        self.vehicle_index = {vehicle_id: index for index, vehicle_id in enumerate(self.vehicle_ids)}
        self.index = {delivery_id: index for index, delivery_id in enumerate(delivery_ids)}
        self._places: dict[Point, int] = {}
        self._doors: dict[tuple[int, str], int] = {}
        self._stranded = day.stranded()
        self._calls: dict[Call, int] = {}
        self._sources: list[Source] = []
        self._vans: list[Vehicle] = []
        for run in runs:
            self._source("load", day.vehicles[run.row.vehicle_id].depot_id)
        deliveries = [self._delivery(day.deliveries[delivery_id]) for delivery_id in delivery_ids]
        for run in runs:
            if run.left:
                self._place(run.origin)
        self.points, self.calls = list(self._places), list(self._calls)
        self.whole = Problem(
            day.travel(self.points), self._sources, self._vans, deliveries, day.plan.objective
        )
        self.steps = [self.route_of(run.row.vehicle_id, run.steps) for run in runs]

        ballast = defaultdict(list)
        for row in day.deliveries.values():
            if row.aboard_vehicle_id and row.id not in self.index:
                ballast[row.aboard_vehicle_id].append(row)
        self.runs = list(runs)
        self._vans += (self._vehicle(run, ballast[run.row.vehicle_id]) for run in runs)
        for vehicle, steps in enumerate(self.steps):
            self.catch_up(vehicle, steps)

    def route_of(self, vehicle_id: str, stops: Iterable[StopRow]) -> Route:
        """Less any handover that none of these numbers' deliveries needs."""
        depot_id = self.day.vehicles[vehicle_id].depot_id
        route: list[int | Load] = []
        for stop in stops:
            call = stop.kind, depot_id if stop.kind == "load" else stop.source_id or ""
            if stop.delivery_id:
                route.append(self.index[stop.delivery_id])
            elif call in self._calls:
                route.append(Load(self._calls[call]))
        return tuple(route)

    def catch_up(self, vehicle: int, route: Route) -> None:
        """A vehicle that has not reported its next stop gets there now at the earliest."""
        run, van, now = self.runs[vehicle], self._vans[vehicle], self.day.now
        if not (underway := van.underway) or not route or now <= (start := underway.time):
            return
        leg = np.array([underway.place]), np.array([self.whole.place(route[0])])
        drive = int(self.whole.travel.legs(*leg)[1][0]) % UNREACHABLE
        if run.ahead and (first := run.ahead[0]).kind == "break" and first.eta_s <= now:
            start = max(start + first.departure_s - first.eta_s, first.departure_s - drive)
            run = run.changed([*run.done, first._replace(done=True), *run.ahead[1:]], rested=True)
            van = replace(van, break_=None)
        if now - drive - start > LONG_OVERDUE_S:
            self.day.silent.add(run.row.vehicle_id)
        self.runs[vehicle] = run = run.changed(from_s=max(start, now - drive))
        self._vans[vehicle] = replace(van, underway=replace(underway, time=run.row.from_s))

    def _place(self, point: Point) -> int:
        return self._places.setdefault(point, len(self._places))

    def _source(self, kind: str, source_id: str) -> int:
        if (kind, source_id) not in self._calls:
            self._calls[kind, source_id] = len(self._sources)
            if kind == "load":
                depot = self.day.depots[source_id]
                source = Source(self._place((depot.lat, depot.lon)), seconds_up(depot.load_min))
            else:
                wreck, handling = self._stranded[source_id], seconds_up(self.day.settings.service_min)
                source = Source(self._place((wreck.from_lat, wreck.from_lon)), handling, stranded=True)
            self._sources.append(source)
        return self._calls[kind, source_id]

    def _delivery(self, row: DeliveryRow) -> Delivery:
        day, place = self.day, self._place(point_of(row))
        door = place, "".join((row.address or "").casefold().split())
        holder, source, ready = row.aboard_vehicle_id, None, day.at_night(row.ready_at) if row.ready_at else 0
        if holder and holder in self._stranded:
            source, ready = self._source("handover", holder), self._stranded[holder].from_s
            holder = None
        elif row.depot_id and not holder:
            source = self._source("load", row.depot_id)
        forced = bool(row.forced) and row.id in day.serving
        only = holder or (day.serving[row.id] if forced else row.pinned_vehicle_id)
        return Delivery(
            place=place,
            amount=(day.grams(row), row.units),
            service=seconds_up(day.settings.service_min if row.service_min is None else row.service_min),
            windows=solver_windows(day.windows(row)) if row.windows else ALWAYS,
            priority=row.priority,
            skills=frozenset(row.skills),
            door=self._doors.setdefault(door, len(self._doors)),
            ready=ready,
            source=source,
            vehicle=self.vehicle_index.get(only, len(self.vehicle_ids)) if only else None,
            aboard=holder is not None,
            forced=forced,
        )

    def _vehicle(self, run: StoredRoute, ballast: list[DeliveryRow]) -> Vehicle:
        row, underway = self.day.vehicles[run.row.vehicle_id], None
        if run.left:
            load = sum(map(self.day.grams, ballast)), sum(parcel.units for parcel in ballast)
            underway = Underway(self._places[run.origin], run.row.from_s, run.row.begin_s, load)
        return Vehicle(
            depot=self._calls["load", row.depot_id],
            capacity=(
                NO_LIMIT if row.capacity_kg is None else int(row.capacity_kg * 1000 + ROUNDING_NOISE),
                NO_LIMIT if row.capacity_units is None else row.capacity_units,
            ),
            shift_start=max(row.shift_start, self.day.now),
            shift_end=row.shift_end,
            skills=frozenset(row.skills),
            break_=None if run.row.rested else break_of(row),
            max_work=HORIZON if row.max_work_min is None else int(row.max_work_min * 60),
            max_trips=ANY_NUMBER_OF_TRIPS if run.left else row.max_trips,
            returns=bool(row.returns_to_depot),
            underway=underway,
            locked=bool(run.row.locked),
        )
