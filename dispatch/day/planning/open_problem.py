"""What may still be planned: each route after the stop being driven to, and the deliveries on offer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from data.deliveries import DeliveryRow
from data.plans import StopRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute
from dispatch.day.planning.apply_solution import adopt, cause_of, retime
from dispatch.day.planning.build_problem import DayProblem, break_of
from dispatch.day.views.wording import Mark
from solver.evaluation.loads import loadings
from solver.evaluation.schedule import Schedule, schedule
from solver.insertion.solution import Insertion, WorkingSolution
from solver.model.problem import Load, Route


class OpenProblem(DayProblem):
    """`problem` and `routes` are the solver's part. An offered delivery is located and on no route."""

    def __init__(
        self, day: Day, vehicle_ids: Sequence[str], offered: Iterable[DeliveryRow], *, hold: bool = True
    ) -> None:
        retime(day)
        day.load(vehicle_ids)
        runs = [_ready_for_more(day, day.runs[vehicle_id]) for vehicle_id in vehicle_ids]
        heads = [_head(run) if hold else [] for run in runs]
        held = [stop.delivery_id for head in heads for stop in head if stop.delivery_id]
        kept = set(held)
        free = [delivery_id for run in runs for delivery_id in run.open_ids if delivery_id not in kept]
        offered_ids = [row.id for row in offered]
        super().__init__(day, runs, [*free, *offered_ids, *held])
        self.offered = [self.index[delivery_id] for delivery_id in offered_ids]
        self.heads = [self.route_of(*pair) for pair in zip(vehicle_ids, heads, strict=True)]
        self.routes = [steps[len(head) :] for steps, head in zip(self.steps, self.heads, strict=True)]
        self._vehicles = list(self.whole.vehicles)
        self._deliveries = list(self.whole.deliveries[: len(free) + len(offered_ids)])
        self._head_stops = [self._pass_head(vehicle) for vehicle in range(len(runs))]
        self.problem = replace(self.whole, vehicles=self._vehicles, deliveries=self._deliveries)

    @cached_property
    def fleet(self) -> WorkingSolution:
        return WorkingSolution(self.problem, self.routes)

    @cached_property
    def unburdened(self) -> WorkingSolution:
        """The vehicles without their routes, which take no time to schedule."""
        return WorkingSolution(self.problem, [()] * len(self.routes))

    def adopt(self, vehicle: int, route: Route) -> None:
        if route or self.steps[vehicle]:
            adopt(self, vehicle, (*self.heads[vehicle], *route))

    def adopt_changes(self) -> None:
        """Of the routes that insertions have changed in `fleet`."""
        for vehicle, route in enumerate(self.fleet.routes):
            if route != self.routes[vehicle]:
                self.adopt(vehicle, route)

    def variant(self, delivery: int, **changes: Any) -> int:
        """A copy of a delivery that differs a little, to be priced and never adopted."""
        self._deliveries.append(replace(self._deliveries[delivery], **changes))
        return len(self._deliveries) - 1

    def gap_at(self, vehicle: int, position: int) -> int:
        """The gap of `routes` at a stop's position. It is negative in the part that is fixed."""
        run = self.runs[vehicle]
        if position <= len(run.done):
            return -1
        return sum(stop.position < position for stop in run.steps) - len(self.heads[vehicle])

    def position_of(self, insertion: Insertion, delivery: int) -> int:
        """The position that `gap_at` reads as this gap: the delivery's own, unless a new call precedes it."""
        run, steps = self.runs[insertion.vehicle], [stop.step for stop in insertion.schedule.stops]
        own = len(run.done) + self._head_stops[insertion.vehicle] + steps.index(delivery) + 1
        if own <= len(run.stops) + 1 and self.gap_at(insertion.vehicle, own) == insertion.gap:
            return own
        following = run.steps[len(self.heads[insertion.vehicle]) + insertion.gap :]
        return following[0].position if following else len(run.stops) + 1

    def feasible(self, insertion: Insertion) -> bool:
        return insertion.schedule.no_worse_than(self.fleet.schedules[insertion.vehicle])

    def marks(self, timed: Schedule) -> list[Mark]:
        return [
            (cause_of(each), each.amount, None if each.delivery is None else self.ids[each.delivery])
            for each in timed.violations
        ]

    def _pass_head(self, vehicle: int) -> int:
        """Start the vehicle where its head ends. Returns the stops until then, a break included."""
        van, head = self._vehicles[vehicle], self.heads[vehicle]
        if not head or not van.underway:
            return 0
        rests, free = self._head_times(vehicle)
        underway = replace(van.underway, place=self.whole.place(head[-1]), time=free)
        if isinstance(head[0], Load):
            for index in loadings(self.whole, vehicle, self.steps[vehicle])[0]:
                parcel = self._deliveries[index]
                self._deliveries[index] = replace(parcel, aboard=True, vehicle=vehicle, source=None)
            if head[0].source == van.depot:
                underway = replace(underway, load=())
        self._vehicles[vehicle] = replace(van, underway=underway, break_=None if rests else van.break_)
        return len(head) + rests

    def _head_times(self, vehicle: int) -> tuple[bool, int]:
        """Whether the break comes first, and when the head ends. The whole route is timed only if need be."""
        run, head, rest = self.runs[vehicle], self.heads[vehicle], self._vehicles[vehicle].break_
        if run.row == self.day.runs[run.row.vehicle_id].row and len(self.steps[vehicle]) == len(run.steps):
            return run.ahead[0].kind == "break", run.steps[len(head) - 1].departure_s
        if not isinstance(head[0], Load):
            first = schedule(self.whole, vehicle, head).stops[0]
            if first.step is not None and (rest is None or first.departure <= rest.opens):
                return False, first.departure
        stops = schedule(self.whole, vehicle, self.steps[vehicle]).stops
        rests = stops[0].step is None
        return rests, stops[len(head) + rests - 1].departure


def eta_of(insertion: Insertion, delivery: int) -> int:
    return next(stop.start for stop in insertion.schedule.stops if stop.step == delivery)


def _head(run: StoredRoute) -> list[StopRow]:
    """The stop being driven to, with the other orders of the same visit."""
    if not run.left or not run.steps:
        return []
    first, *others = run.steps
    return [first, *takewhile(lambda stop: one_visit(first, stop), others)]


def one_visit(first: StopRow, second: StopRow) -> bool:
    return first.kind == second.kind == "delivery" and all(
        getattr(first, name) == getattr(second, name) for name in ("lat", "lon", "eta_s", "departure_s")
    )


def _ready_for_more(day: Day, run: StoredRoute) -> StoredRoute:
    """A vehicle that finished its stops some time ago is free once it is home."""
    row, vehicle = run.row, day.vehicles[run.row.vehicle_id]
    if not run.left or run.steps or day.now <= row.from_s:
        return run
    free, rest = max(day.now, row.return_s), break_of(vehicle)
    rested = bool(row.rested or run.ahead or (rest and max(row.return_s, rest.opens) + rest.duration <= free))
    run = run.changed([stop._replace(done=True) for stop in run.stops], from_s=free, rested=rested)
    if not vehicle.returns_to_depot:
        return run
    lat, lon = day.depot_point(vehicle.id)
    return run.changed(
        from_lat=lat, from_lon=lon, from_m=row.distance_m - sum(s.distance_m for s in run.stops)
    )
