"""The ways in which a route can break a constraint, and how to tell a smaller breach from a larger."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from solver.model.problem import Vehicle

Cause = Literal[
    "late",  # seconds after the last window closed
    "late_pickup",  # the same at a shipment's pickup
    "overload",  # of one dimension, at the fullest moment between two calls at a source
    "shift",  # seconds after the shift's end
    "max_work",  # seconds
    "break",  # seconds after the latest start of a break
    "max_ride",  # seconds
    "sequence",  # the order is not the first, or the last, of its trip
    "deliveries_first",  # the stop comes before a delivery of its trip
    "crew",  # the number of people missing
    "trips",
    "max_stops",
    "max_distance",  # metres
    "skill",  # the number of skills missing
    "wrong_vehicle",  # the delivery is tied to another vehicle, depot or day
    "not_aboard",  # the route does not first call where the parcel is
    "not_delivered",  # a shipment is picked up and stays aboard
    "not_unloaded",  # what is collected does not reach the depot
    "unreachable",
]
LATENESS: frozenset[Cause] = frozenset({"late", "late_pickup"})
OVERTIME: frozenset[Cause] = frozenset({"shift", "max_work"})


class Violation(NamedTuple):
    cause: Cause
    amount: int
    delivery: int | None = None
    dimension: int | None = None


class Excess(NamedTuple):
    """Violations summed by their unit. The one that sorts first is the smaller breach."""

    rules: int = 0  # breaches that are counted, such as a missing skill or a trip too many
    share: float = 0.0  # of the capacity or the distance allowed
    seconds: int = 0

    def beyond(self, other: "Excess") -> "Excess":
        return Excess(self.rules - other.rules, self.share - other.share, self.seconds - other.seconds)


def total_excess(parts: Iterable[Excess]) -> Excess:
    return Excess(*map(sum, zip(*parts, strict=True)))


def excess_of(vehicle: Vehicle, violation: Violation) -> Excess:
    cause, amount, _, dimension = violation
    if dimension is not None:
        return Excess(share=amount / max(1, vehicle.capacity[dimension]))
    if cause == "max_distance":
        return Excess(share=amount / max(1, vehicle.max_distance))
    return Excess(seconds=amount) if cause in LATENESS | OVERTIME | {"break", "max_ride"} else Excess(amount)


def none_larger(new: Iterable[Violation], old: Iterable[Violation]) -> bool:
    """Whether `new` has no breach that `old` lacks, and none that is larger."""
    growth: Counter[Violation] = Counter()
    for sign, violations in ((1, new), (-1, old)):
        for violation in violations:
            growth[violation._replace(amount=0)] += sign * violation.amount
    return all(amount <= 0 for amount in growth.values())
