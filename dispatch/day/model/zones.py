"""Which vehicles their zones keep from which orders."""

from collections.abc import Iterable, Mapping, Sequence

from data.records.orders import DeliveryRow
from data.records.zones import ZoneRow
from dispatch.day.model.route import point_of
from dispatch.places.areas import inside
from dispatch.places.postcodes import postcode_keys

Territory = tuple[str, ...]  # a vehicle's zones


def places_ahead(row: DeliveryRow) -> list[DeliveryRow]:
    """A shipment's pickup counts until it is collected."""
    return [row.at("pickup"), row] if row.awaits_pickup and not row.aboard_vehicle_id else [row]


def zones_at(zones: Iterable[ZoneRow], places: Sequence[DeliveryRow]) -> list[set[str]]:
    """The ids of those that each place is in."""
    zones, points = list(zones), list(map(point_of, places))
    by_postcode = any(zone.postcodes for zone in zones)
    postcodes = [postcode_keys(place.address) if by_postcode else set() for place in places]
    found: list[set[str]] = [set() for _ in places]
    for zone in zones:
        for ids, is_inside in zip(found, inside(zone, points, postcodes), strict=True):
            if is_inside:
                ids.add(zone.id)
    return found


def closed_to(
    zones: Mapping[str, ZoneRow], territories: set[Territory], rows: Sequence[DeliveryRow]
) -> list[frozenset[Territory]]:
    """For each order, the territories that lack one of its places."""
    used = [zones[each] for each in {each for ids in territories for each in ids} if each in zones]
    places = list(map(places_ahead, rows))
    found = iter(zones_at(used, [place for own in places for place in own]))
    ends = [frozenset(frozenset(next(found)) for _ in own) for own in places]
    closed = {
        own: frozenset(ids for ids in territories if any(place.isdisjoint(ids) for place in own))
        for own in set(ends)
    }
    return [closed[own] for own in ends]
