"""The places that a map has to cover. Sample data does not count."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from data.records.deliveries import order_points
from data.records.fleet import DepotRow, VehicleRow, all_depots, all_vehicles
from data.records.orders import DeliveryRow
from data.records.standing import standing_orders
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.places.coordinates import Point

RECENT_DAYS = 90  # finished orders show where the next ones will be


class Place(NamedTuple):
    name: str
    point: Point
    is_base: bool = False  # a depot, or where a vehicle starts or ends


def served_places(desk: Desk, *, recent_too: bool = True) -> Iterator[Place]:
    """Yield the places of the fleet, of open and standing orders, and perhaps of recently finished orders."""
    today = desk.today()
    yield from fleet_places(all_depots(desk.db).values(), all_vehicles(desk.db).values())
    regulars = standing_orders(desk.db).values()
    yield from order_places(row.order for row in regulars if (row.until or today) >= today)
    for name, lat, lon in order_points(desk.db, days_after(today, -RECENT_DAYS) if recent_too else None):
        yield Place(name, (lat, lon))


def fleet_places(depots: Iterable[DepotRow] = (), vehicles: Iterable[VehicleRow] = ()) -> Iterator[Place]:
    yield from (Place(f"depot {row.id}", (row.lat, row.lon), True) for row in depots if not row.sample)
    for row in (row for row in vehicles if not row.sample):
        yield from _located(f"the start of {row.id}", row.start_lat, row.start_lon, is_base=True)
        yield from _located(f"the end of {row.id}", row.end_lat, row.end_lon, is_base=True)


def order_places(rows: Iterable[DeliveryRow]) -> Iterator[Place]:
    for row in (row for row in rows if row.unfinished and not row.sample):
        yield from _located(row.id, row.lat, row.lon)
        if row.awaits_pickup:
            yield from _located(row.id, row.pickup_lat, row.pickup_lon)


def _located(name: str, lat: float | None, lon: float | None, is_base: bool = False) -> list[Place]:
    return [] if lat is None or lon is None else [Place(name, (lat, lon), is_base)]
