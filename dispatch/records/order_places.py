"""The places of an order, so that locating is written once for all of them."""

from typing import Any, NamedTuple

from data.records.orders import DeliveryRow
from dispatch.places.candidates import Addressee
from dispatch.places.coordinates import Point
from dispatch.records.models import DeliveryInput


class OrderPlace(NamedTuple):
    """Its fields are `address`, `lat` and `lon`, each after the prefix."""

    prefix: str

    def addressee(self, row: DeliveryRow) -> Addressee:
        return Addressee(getattr(row, f"{self.prefix}address") or "", None if self.prefix else row.customer)

    def point(self, row: DeliveryRow | None) -> Point | None:
        lat, lon = self._coordinates(row) if row else (None, None)
        return None if lat is None or lon is None else (lat, lon)

    def is_given(self, given: DeliveryInput) -> bool:
        return self._coordinates(given) != (None, None)

    def fields(self, point: Point | None) -> dict[str, Any]:
        lat, lon = point or (None, None)
        return {f"{self.prefix}lat": lat, f"{self.prefix}lon": lon}

    def _coordinates(self, record: DeliveryRow | DeliveryInput) -> tuple[float | None, float | None]:
        return getattr(record, f"{self.prefix}lat"), getattr(record, f"{self.prefix}lon")


DOOR, PICKUP = OrderPlace(""), OrderPlace("pickup_")


def places_of(row: DeliveryRow) -> tuple[OrderPlace, ...]:
    return (PICKUP, DOOR) if row.awaits_pickup else (DOOR,)


def unlocated_places(row: DeliveryRow) -> list[OrderPlace]:
    return [place for place in places_of(row) if row.unfinished and not place.point(row)]
