"""A location that a person chose outlasts a list that still has the old one, and a mended spelling."""

from collections import defaultdict
from collections.abc import Iterable

from data.places.wrong_points import WrongPoint, forget_wrong_points, put_wrong_points, wrong_points
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk
from dispatch.places.address_book import map_matcher
from dispatch.places.candidates import Addressee
from dispatch.places.coordinates import Point
from dispatch.places.doors import same_door
from dispatch.records.identity import same_customer
from dispatch.records.order_places import OrderPlace


class WrongPoints:
    def __init__(self, desk: Desk) -> None:
        self._by_point: dict[Point | None, list[WrongPoint]] = defaultdict(list)
        for each in wrong_points(desk.db):
            self._by_point[each.lat, each.lon].append(each)

    def __bool__(self) -> bool:
        return bool(self._by_point)

    def matching(self, addressee: Addressee, point: Point | None) -> list[WrongPoint]:
        """Return the records which say that this point was corrected for this customer and door."""
        described = {"customer": addressee.name, "address": addressee.address}
        return [
            each
            for each in self._by_point.get(point, ())
            if same_door(each._asdict(), described) and same_customer(each._asdict(), described) is not False
        ]


def remember_choice(desk: Desk, place: OrderPlace, rows: Iterable[DeliveryRow], chosen: Point) -> None:
    """Note that the points which these orders have now are wrong, and that the chosen one is not."""
    known = WrongPoints(desk)
    for row in rows:
        addressee, point = place.addressee(row), place.point(row)
        forget_wrong_points(desk.db, known.matching(addressee, chosen))
        if addressee.address and point and point != chosen:
            put_wrong_points(desk.db, [WrongPoint(addressee.name or "", addressee.address, *point)])


def keeps_point_when_respelt(desk: Desk, place: OrderPlace, old: DeliveryRow, new: DeliveryRow) -> bool:
    """Return whether the new address is the old one respelt, and its point did not come from the map.

    A point that the map gave for a misspelt address may be on another street, so it is looked up again.
    """
    before, after = place.addressee(old), place.addressee(new)
    if not place.point(new) or not same_door({"address": before.address}, {"address": after.address}):
        return False
    with map_matcher(desk) as matcher:
        on_map = matcher and matcher.match(before, offer=False).sure
    return not on_map or on_map.point != place.point(old)
