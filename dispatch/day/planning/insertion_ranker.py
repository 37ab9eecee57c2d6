"""The best place for one delivery in each route. A large fleet is priced nearest first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data.day.plans import ReasonRow
from data.records.orders import DeliveryRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import worsened
from dispatch.day.model.units import km, minutes, money
from dispatch.day.planning.bounds import least_prices
from dispatch.day.planning.open_problem import OpenProblem, eta_of
from dispatch.day.planning.reasons import is_crowded_out, reason_row
from dispatch.day.views import wording
from dispatch.day.views.results import Option
from solver.evaluation.violations import Excess
from solver.insertion.reasons import Reason, explain
from solver.insertion.solution import Insertion
from solver.model.amounts import Amount
from solver.model.problem import Load, Pickup


class Priced(NamedTuple):
    barred: bool  # by a skill, a pin or a lock
    infeasible: bool
    excess: Excess
    cost: float
    remaining: OpenProblem
    insertion: Insertion

    @property
    def fits(self) -> bool:
        return not self.barred and not self.infeasible


class InsertionRanker:
    """The vehicles that might take a delivery, in batches, so that far routes are timed only if need be."""

    def __init__(self, day: Day, delivery: DeliveryRow, vehicle_ids: Sequence[str], wanted: int) -> None:
        self._day, self._delivery = day, delivery
        self._least = dict.fromkeys(vehicle_ids, -math.inf)
        if day.plan.objective != "balanced" and len(vehicle_ids) > 2 * wanted:
            self._least = least_prices(day, delivery, vehicle_ids)
        else:
            wanted = len(vehicle_ids)
        self._waiting = sorted(vehicle_ids, key=self._least.__getitem__)
        self._batches: list[OpenProblem] = []
        self._nearest = self._next_batch(self._waiting[:wanted])

    def priced(self) -> list[Priced]:
        """Best first: the nearest vehicles, and every other whose place could fit and beat the first."""
        found = sorted(_priced(self._nearest), key=_rank)
        while True:
            best = found[0].cost if found[0].fits else math.inf
            if not (rivals := [each for each in self._waiting if self._least[each] < best]):
                return found
            remaining = self._next_batch(rivals[: len(self._least) - len(self._waiting)])
            if best < math.inf or _cheapest(remaining, remaining.offered[0]):
                found = sorted([*found, *_priced(remaining)], key=_rank)

    def reason(self) -> ReasonRow:
        """Once `priced` has found no place: the obstacle of the vehicles that come closest."""
        found = [(_reason(remaining), remaining) for remaining in self._batches]
        reason, remaining = max(found, key=lambda pair: pair[0].closeness)
        return reason_row(remaining, remaining.offered[0], reason, self._least)

    def taker_within(self, window: tuple[int, int]) -> str | None:
        """Once `priced` has found no place: the vehicle that would keep another window."""
        for remaining in self._batches:
            if found := _cheapest(remaining, remaining.variant(remaining.offered[0], windows=(window,))):
                return remaining.vehicle_ids[found.vehicle]
        return None

    def _next_batch(self, vehicle_ids: list[str]) -> OpenProblem:
        del self._waiting[: len(vehicle_ids)]
        self._batches.append(OpenProblem(self._day, vehicle_ids, [self._delivery]))
        return self._batches[-1]


def option(found: Priced, locked_in: str | None) -> Option:
    """`locked_in` is the vehicle whose locked route has the delivery now."""
    remaining, insertion = found.remaining, found.insertion
    route, old = remaining.stored[insertion.vehicle], remaining.solution.schedules[insertion.vehicle]
    broken = worsened(*(remaining.breaches(insertion.vehicle, each) for each in (old, insertion.schedule)))
    causes = {violation.cause for violation in broken}
    why_not = wording.sentence(route.vehicle_id, broken)
    if locked_in or route.row.locked:
        why_not = f"the route of {locked_in or route.vehicle_id} is locked"
    delivery, shown = remaining.offered[0], remaining.day.clock.shown
    order = remaining.problem.deliveries[delivery]
    calls = [step for step in insertion.schedule.route if isinstance(step, Load) and order.from_source]
    new_calls = [remaining.calls[call.source] for call in calls if calls.count(call) > old.route.count(call)]
    applied = remaining.as_applied(insertion)
    sources = [f"{'depot' if kind == 'load' else 'stranded vehicle'} {name}" for kind, name in new_calls]
    measured = "unreachable" not in causes  # a leg without a road counts as nothing, and would seem a saving
    return Option(
        route_id=route.row.id,
        vehicle_id=route.vehicle_id,
        idle=not route.exists,
        position=remaining.position_of(insertion, delivery),
        added_km=km(insertion.added_distance) if measured else 0,
        added_min=minutes(applied.added_work) if measured else 0,
        eta=shown(eta_of(applied, delivery)),
        added_cost=money(applied.added_cost) if measured else 0,
        pickup_eta=shown(eta_of(applied, Pickup(delivery))) if order.pickup else None,
        feasible=not why_not,
        capacity_ok="overload" not in causes,
        window_ok=not causes & {"late", "late_pickup"},
        pickup=sources[0] if sources else None,
        why_not=why_not or None,
    )


def _rank(found: Priced) -> tuple[bool, bool, Excess, float, Amount]:
    """Of two that cost the same, the smaller vehicle."""
    capacity = found.remaining.problem.vehicles[found.insertion.vehicle].capacity
    return found.barred, found.infeasible, found.excess, round(found.cost, 6), capacity


def _obstacle(remaining: OpenProblem, delivery: int) -> Reason | None:
    """What would stop these vehicles even if they had nothing else to do."""
    reason = explain(remaining.unburdened, [delivery])[delivery]
    return None if is_crowded_out(reason) else reason


def _reason(remaining: OpenProblem) -> Reason:
    delivery = remaining.offered[0]
    return _obstacle(remaining, delivery) or explain(remaining.solution, [delivery])[delivery]


def _cheapest(remaining: OpenProblem, delivery: int) -> Insertion | None:
    return None if _obstacle(remaining, delivery) else remaining.solution.cheapest(delivery)


def _priced(remaining: OpenProblem) -> Iterator[Priced]:
    solution, delivery = remaining.solution, remaining.offered[0]
    takers = set(solution.takers(delivery))
    for insertion in solution.options(delivery, range(len(remaining.stored))):
        old, new = solution.schedules[insertion.vehicle], insertion.schedule
        cost = solution.prices.cost(new) - solution.prices.cost(old)
        infeasible = not remaining.feasible(insertion)
        excess = new.excess.beyond(old.excess) if infeasible else Excess()
        yield Priced(insertion.vehicle not in takers, infeasible, excess, cost, remaining, insertion)
