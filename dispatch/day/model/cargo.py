"""A day's table of dimensions, and orders and vehicles as amounts in them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from data.store.rows import Amounts
from dispatch.day.model.units import ROUNDING_NOISE
from solver.model.amounts import NO_LIMIT, Amount, largest, total

_ALWAYS_COUNTED = ("kg", "units")


def dimensions_of(vehicles: Iterable[VehicleRow]) -> tuple[str, ...]:
    return (*_ALWAYS_COUNTED, *sorted({name for vehicle in vehicles for name, _ in vehicle.capacities}))


def lacks_capacity(vehicle: VehicleRow, dimension: str) -> bool:
    """Whether this is one of the fleet's own dimensions, and the vehicle does not name it."""
    return dimension not in _ALWAYS_COUNTED and dimension not in dict(vehicle.capacities)


def parts_of(dimension: str) -> int:
    """The solver counts whole units, and thousandths of anything else."""
    return 1 if dimension == "units" else 1000


class Cargo(NamedTuple):
    dimensions: tuple[str, ...]
    assumed_g: int  # stands in for an unknown weight
    is_past: bool = False  # what a vehicle carried then is not held against it for a capacity that it lacks

    def goods(self, delivery: DeliveryRow) -> Amount:
        """What the order itself moves, whichever way."""
        grams = self.assumed_g if delivery.weight_kg is None else _whole("kg", delivery.weight_kg)
        return grams, delivery.units, *_amount(self.dimensions[2:], delivery.amounts)

    def brought(self, delivery: DeliveryRow) -> Amount:
        """To the door."""
        return (0,) * len(self.dimensions) if delivery.kind == "pickup" else self.goods(delivery)

    def collected(self, delivery: DeliveryRow) -> Amount:
        """At the door, for the depot: as reported, or else as ordered."""
        if delivery.attempts and (reported := delivery.attempts[-1].collected):
            grams, *others = _amount(self.dimensions, reported)
            unweighed = delivery.kind == "pickup" and "kg" not in dict(reported) and any(others)
            return self.assumed_g if unweighed else grams, *others
        if delivery.kind == "pickup":
            return self.goods(delivery)
        return _amount(self.dimensions, delivery.collect) if delivery.collect else ()

    def not_taken(self, delivery: DeliveryRow) -> Amount:
        """The part of a delivered order that stays in the vehicle."""
        if not delivery.attempts or not (visit := delivery.attempts[-1]).returned:
            return ()
        grams, _, *others = (round(part * visit.returned_share) for part in self.goods(delivery))
        return grams, visit.returned_units, *others

    def room(self, delivery: DeliveryRow) -> Amount:
        """What a vehicle must be able to hold for it."""
        return largest([self.brought(delivery), self.collected(delivery)])

    def comes_back(self, delivery: DeliveryRow) -> bool:
        """Whether the vehicle leaves its door with something for the depot."""
        return delivery.kind == "pickup" or any(self.collected(delivery)) or any(self.not_taken(delivery))

    def aboard(self, delivery: DeliveryRow) -> Amount:
        """Of one that is in a vehicle."""
        if delivery.status != "delivered":
            return self.goods(delivery)
        return total([self.collected(delivery), self.not_taken(delivery)])

    def capacity(self, vehicle: VehicleRow) -> Amount:
        limits = {"kg": vehicle.capacity_kg, "units": vehicle.capacity_units, **dict(vehicle.capacities)}
        named = {
            name: NO_LIMIT if limit is None else int(limit * parts_of(name) + ROUNDING_NOISE)
            for name, limit in limits.items()
        }
        return tuple(named.get(name, NO_LIMIT if self.is_past else 0) for name in self.dimensions)

    def unknown(self, delivery: DeliveryRow) -> Amounts:
        """What it has in dimensions that no vehicle names."""
        given = delivery.amounts + delivery.collect
        return tuple((name, value) for name, value in given if value and name not in self.dimensions)


def _amount(dimensions: tuple[str, ...], amounts: Amounts) -> Amount:
    given = dict(amounts)
    return tuple(_whole(name, given.get(name, 0)) for name in dimensions)


def _whole(dimension: str, value: float) -> int:
    return math.ceil(value * parts_of(dimension) - ROUNDING_NOISE)
