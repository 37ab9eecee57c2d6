"""Zones as the solver's skills.

Each set of zones that a vehicle has makes one skill, which every vehicle has but those with that set. An
order that lies outside the set needs the skill.
"""

from collections.abc import Sequence
from functools import lru_cache

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.core.errors import some
from dispatch.day.model.day import Day
from dispatch.day.model.zones import Territory, closed_to, places_ahead, zones_at

_MARK = "\n"  # which no user's skill has


class Zoning:
    def __init__(self, day: Day, vehicle_ids: Sequence[str], delivery_ids: Sequence[str]) -> None:
        self._territories = {day.vehicles[each].zones for each in vehicle_ids} - {()}
        self._closed: dict[str, frozenset[Territory]] = {}
        if self._territories:
            rows = [day.deliveries[each] for each in delivery_ids]
            found = closed_to(day.records.zones(), self._territories, rows)
            self._closed = dict(zip(delivery_ids, found, strict=True))
        if self._territories and day.as_it_was_run:
            self._keep_the_past(day)

    def needed(self, row: DeliveryRow) -> frozenset[str]:
        return _skills(row.skills, self._closed.get(row.id, frozenset()))

    def held(self, vehicle: VehicleRow) -> frozenset[str]:
        return _skills(vehicle.skills, frozenset(self._territories - {vehicle.zones}))

    def bars(self, vehicle: VehicleRow, delivery_id: str) -> bool:
        return vehicle.zones in self._closed.get(delivery_id, ())

    def _keep_the_past(self, day: Day) -> None:
        """A stop is inside or outside as it was when it was stored, wherever the borders are now."""
        for route in day.stored_routes.values():
            own = {route.row.vehicle.zones} & self._territories
            outside = {each.delivery_id for each in route.violations if each.cause == "zone"}
            for each in self._closed.keys() & route.open_ids:
                self._closed[each] = self._closed[each] | own if each in outside else self._closed[each] - own


@lru_cache(maxsize=4096)
def _skills(own: tuple[str, ...], territories: frozenset[Territory]) -> frozenset[str]:
    return frozenset({*own, *(_MARK + _MARK.join(each) for each in territories)})


def real_skills(skills: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in skills if not each.startswith(_MARK))


def keeps_out(day: Day, vehicle_ids: Sequence[str], row: DeliveryRow) -> bool:
    """Whether any of these vehicles has zones that the order is not in."""
    zoning = Zoning(day, vehicle_ids, [row.id])
    return any(zoning.bars(day.vehicles[each], row.id) for each in vehicle_ids)


def outside_zones(day: Day, row: DeliveryRow) -> str:
    """The reason of an order that only zones keep out."""
    *pickup, door = (
        f"in {some(sorted(ids), 3)}" if ids else "in no zone"
        for ids in zones_at(day.records.zones().values(), places_ahead(row))
    )
    where = f"Its pickup is {pickup[0]} and its door {door}" if pickup else f"It is {door}"
    return f"{where}, and no vehicle that could take it may go {'to both' if pickup else 'there'}."
