"""Which turns still bind on a running day, and whether a trip can take a first order, or any at all."""

from typing import Literal

from data.day.plans import StopRow
from data.records.orders import DeliveryRow, Turn
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute
from solver.evaluation.sequence import turn_at


def sequence_of(day: Day, order: DeliveryRow) -> Turn | None:
    """Return the turn that binds an order. A second attempt need not be first, unless it is loaded anew."""
    failures = [each.finished_s or 0 for each in order.attempts if each.status == "failed"]
    if order.sequence != "first" or not failures:
        return order.sequence
    since = day.riding_since(order)
    loaded_anew = order.kind == "delivery" and (since is None or since > failures[-1])
    return "first" if loaded_anew else None


def trip_so_far(day: Day, route: StoredRoute, steps: int = 0) -> Literal["fresh", "begun", "ended"]:
    """Return the state of its trip once it has also made so many of the stops ahead.

    A stop that is already next stays allowed, even if the driver has made another one out of turn.
    """
    made = (stop for stop in reversed([*route.passed, *route.steps[:steps]]) if stop.kind != "break")
    at_the_depot = not steps and route.origin == day.depot_point(route.vehicle_id)
    if not (last := next(made, None)) or not last.delivery_id or at_the_depot:
        return "fresh"
    for following in route.steps[steps : steps + 1]:
        if following.kind == "pickup":
            return "fresh" if _turn_of(day, following) == "first" else "begun"
    return "ended" if _turn_of(day, last) == "last" else "begun"


def _turn_of(day: Day, stop: StopRow) -> Turn | None:
    return turn_at(sequence_of(day, day.deliveries[stop.delivery_id or ""]), picks_up=day.picks_up(stop))
