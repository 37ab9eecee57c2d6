"""What may still be planned: each route after the stop being driven to, and the deliveries on offer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from data.day.plans import StopRow
from data.records.orders import DeliveryRow
from dispatch.day.model import progress
from dispatch.day.model.breaks import after_breaks, earliest_start, leading_breaks
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute, delivery_ids, one_visit
from dispatch.day.planning.build_problem import DayProblem, Numbering
from dispatch.day.planning.trip_states import trip_so_far
from solver.evaluation.loads import loadings, without
from solver.evaluation.schedule import schedule
from solver.insertion.solution import Insertion, WorkingSolution
from solver.model.amounts import total
from solver.model.problem import HORIZON, Delivery, Load, Step


class OpenProblem(DayProblem):
    """`problem` and `routes` are the solver's part. An offered delivery is located and on no route.

    The routes must be timed. `apply_solution.py` takes the solver's answer back to the day.
    """

    def __init__(
        self,
        day: Day,
        vehicle_ids: Sequence[str],
        offered: Iterable[DeliveryRow],
        *,
        hold: bool = True,
        numbering: Numbering | None = None,
    ) -> None:
        assert day.untimed.isdisjoint(vehicle_ids)
        day.load(vehicle_ids)
        stored = [
            progress.come_home(day.routes[each], day.clock.now, day.break_of(each)) for each in vehicle_ids
        ]
        idle = {route.vehicle_id: freed for route in stored if (freed := day.set_free(route))}
        stored = [idle.get(route.vehicle_id, route) for route in stored]
        heads = [_head(route) if hold and route.vehicle_id not in idle else [] for route in stored]
        held = [
            delivery_id
            for head in heads
            for delivery_id in delivery_ids(stop for stop in head if not day.picks_up(stop))
        ]
        kept = set(held)
        free = [delivery_id for route in stored for delivery_id in route.ids_ahead if delivery_id not in kept]
        offered_ids = [row.id for row in offered]
        super().__init__(day, stored, [*free, *offered_ids, *held], numbering)
        for vehicle, steps in enumerate(self.steps):
            self.stored[vehicle], self.vehicles[vehicle] = self.heading_to(vehicle, steps[:1])
        self.offered = [self.index[delivery_id] for delivery_id in offered_ids]
        self.heads = [self.route_of(*pair) for pair in zip(vehicle_ids, heads, strict=True)]
        self.routes = [steps[len(head) :] for steps, head in zip(self.steps, self.heads, strict=True)]
        self._vehicles = list(self.whole.vehicles)
        self._deliveries = list(self.whole.deliveries[: len(free) + len(offered_ids)])
        self._head_stops = [self._pass_head(vehicle) for vehicle in range(len(stored))]
        self.problem = replace(self.whole, vehicles=self._vehicles, deliveries=self._deliveries)

    @cached_property
    def solution(self) -> WorkingSolution:
        return WorkingSolution(self.problem, self.routes)

    @cached_property
    def unburdened(self) -> WorkingSolution:
        """The vehicles without their routes, which take no time to schedule."""
        return WorkingSolution(self.problem, [()] * len(self.routes))

    def variant(self, delivery: int, **changes: Any) -> int:
        """A copy of a delivery that differs a little, to be priced and never applied."""
        self._deliveries.append(replace(self._deliveries[delivery], **changes))
        return len(self._deliveries) - 1

    def gap_at(self, vehicle: int, position: int) -> int:
        """The gap of `routes` at a stop's position. It is negative in the part that is fixed."""
        route = self.stored[vehicle]
        if position <= len(route.passed):
            return -1
        return sum(stop.position < position for stop in route.steps) - len(self.heads[vehicle])

    def position_of(self, insertion: Insertion, delivery: int) -> int:
        """The position that `gap_at` reads as this gap: the delivery's own, unless a new call precedes it."""
        route, steps = self.stored[insertion.vehicle], [stop.step for stop in insertion.schedule.stops]
        own = len(route.passed) + self._head_stops[insertion.vehicle] + steps.index(delivery) + 1
        if own <= len(route.stops) + 1 and self.gap_at(insertion.vehicle, own) == insertion.gap:
            return own
        following = route.steps[len(self.heads[insertion.vehicle]) + insertion.gap :]
        return following[0].position if following else len(route.stops) + 1

    def as_applied(self, insertion: Insertion) -> Insertion:
        """With the times that it will have: a new call or visit may join the one being driven to.

        A ride limit or a further break may also move that one.
        """
        vehicle, head = insertion.vehicle, self.heads[insertion.vehicle]
        place, following = self.whole.place, insertion.schedule.route[0]
        due = self.whole.vehicles[vehicle].break_
        may_move = self.whole.has_rides or (due and due.after < HORIZON)
        if not head or not (may_move or isinstance(head[0], Load) or place(following) == place(head[-1])):
            return insertion
        route = without(self.whole, vehicle, (*head, *insertion.schedule.route))
        timed = schedule(self.whole, vehicle, route)
        added_work = insertion.added_work + timed.work - insertion.schedule.work
        saved = self.whole.vehicles[vehicle].rates.cost(0, insertion.added_work - added_work, fixed=False)
        return insertion._replace(
            schedule=timed, added_work=added_work, added_cost=insertion.added_cost - saved
        )

    def feasible(self, insertion: Insertion, *, allowing: bool = False) -> bool:
        return insertion.schedule.no_worse_than(self.solution.schedules[insertion.vehicle], allowing=allowing)

    def _pass_head(self, vehicle: int) -> int:
        """Start the vehicle where its head ends. Returns the stops until then, breaks included."""
        own, head = self._vehicles[vehicle], self.heads[vehicle]
        if not head or not own.underway:
            return 0
        rests, free = self._head_times(vehicle)
        route = self.stored[vehicle]
        driven = sum(stop.distance_m for stop in (*route.passed, *route.steps[: len(head)]))
        underway = replace(
            own.underway,
            place=self.whole.place(head[-1]),
            time=free,
            distance=driven,
            trip=trip_so_far(self.day, route, len(head)),
        )
        taken = (
            loadings(self.whole, vehicle, self.steps[vehicle])
            if any(not isinstance(step, int) for step in head)
            else {}
        )
        for position, step in enumerate(head):
            for index in taken.get(position, ()):
                self._deliveries[index] = _taken_aboard(self._deliveries[index], vehicle, free)
            if step == Load(own.depot):
                underway = replace(underway, load=(), collected=False)
            elif not isinstance(step, Load):
                underway = replace(underway, stops=underway.stops + 1)
            if isinstance(step, int) and (order := self.whole.deliveries[step]).collects:
                underway = replace(underway, load=total((underway.load, order.collect)), collected=True)
        self._vehicles[vehicle] = replace(own, underway=underway, break_=after_breaks(own.break_, rests))
        return len(head) + len(rests)

    def _head_times(self, vehicle: int) -> tuple[list[int], int]:
        """Return when the breaks on the way end, and when the head does. It times no more than it must."""
        route, head, due = self.stored[vehicle], self.heads[vehicle], self._vehicles[vehicle].break_
        as_stored = route == self.day.routes[route.vehicle_id]
        if as_stored and len(self.steps[vehicle]) == len(route.steps):
            rests = [stop.departure_s for stop in leading_breaks(route.ahead)]
            return rests, route.steps[len(head) - 1].departure_s
        if not isinstance(head[0], Load) and not self.whole.has_rides:
            stops = schedule(self.whole, vehicle, head).stops[: len(head)]
            if stops[0].step is not None and (due is None or stops[-1].departure <= earliest_start(due)):
                return [], stops[-1].departure
        stops = schedule(self.whole, vehicle, self.steps[vehicle]).stops
        rests = [stop.departure for stop in takewhile(lambda stop: stop.step is None, stops)]
        return rests, stops[len(head) + len(rests) - 1].departure


def eta_of(insertion: Insertion, step: Step) -> int:
    return next(stop.start for stop in insertion.schedule.stops if stop.step == step)


def _taken_aboard(parcel: Delivery, vehicle: int, time: int) -> Delivery:
    """Return the order once it is in the vehicle. A ride that began before a handover goes on."""
    since = time if parcel.riding_since is None and parcel.max_ride < HORIZON else parcel.riding_since
    picked_up = parcel.picked_up or parcel.pickup is not None
    return replace(
        parcel,
        aboard=True,
        vehicle=vehicle,
        source=None,
        pickup=None,
        riding_since=since,
        picked_up=picked_up,
    )


def _head(route: StoredRoute) -> list[StopRow]:
    """The stop being driven to, with the other orders of the same visit."""
    if not route.left or not route.steps:
        return []
    first, *others = route.steps
    return [first, *takewhile(lambda stop: one_visit(first, stop), others)]
