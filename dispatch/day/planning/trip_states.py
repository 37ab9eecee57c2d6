"""Whether the trip that a vehicle is on can still take a first order, or any order at all."""

from typing import Literal

from data.day.plans import StopRow
from data.records.orders import Turn
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute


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
    """A shipment that comes last may be picked up at any time."""
    turn = day.deliveries[stop.delivery_id or ""].sequence
    return None if turn == "last" and day.picks_up(stop) else turn
