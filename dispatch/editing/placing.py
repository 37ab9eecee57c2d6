"""The places of orders that lack a location, and giving them one that was found or chosen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from data.records.deliveries import deliveries_on, unfinished_dates, without_a_point
from data.records.orders import DeliveryRow
from data.records.standing import relocate_standing_order, standing_orders
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.outcome import Saved
from dispatch.places.address_book import book_key, is_shared, look_up, remember_by_name
from dispatch.places.candidates import Addressee, Match
from dispatch.places.coordinates import Point
from dispatch.places.search import Search
from dispatch.records.chosen_points import remember_choice
from dispatch.records.models import DeliveryInput
from dispatch.records.occurrences import unbooked_occurrences
from dispatch.records.order_places import OrderPlace, unlocated_places


class Sought(NamedTuple):
    """One place of one order."""

    row: DeliveryRow
    place: OrderPlace

    @property
    def addressee(self) -> Addressee:
        return self.place.addressee(self.row)


def unlocated_on(desk: Desk, date: str | None = None) -> list[Sought]:
    dates = [date] if date else unfinished_dates(desk.db)
    rows = (row for each in dates for row in without_a_point(desk.db, each))
    return [Sought(row, place) for row in rows for place in unlocated_places(row)]


def sought_on(desk: Desk, date: str) -> list[Sought]:
    """The date's places without a location, with those of standing orders that planning would not find."""
    awaited = [
        Sought(row, place) for row in unbooked_occurrences(desk, date) for place in unlocated_places(row)
    ]
    known = look_up(desk, (each.addressee for each in awaited))
    return unlocated_on(desk, date) + [each for each in awaited if not known[each.addressee].sure]


def first_offers(search: Search, wanted: list[Sought]) -> dict[tuple[str, Addressee], Point]:
    """Return the first candidate of each doubtful place that has any, by order id and addressee."""
    doubtful = [each for each in wanted if not search.matches[each.addressee].sure]
    offers = zip(doubtful, search.offers(each.addressee for each in doubtful), strict=True)
    return {(each.row.id, each.addressee): offered[0].point for each, offered in offers if offered}


def accept_offers(
    desk: Desk, sought: list[Sought], accepted: Mapping[tuple[str, Addressee], Point]
) -> list[tuple[Sought, Point]]:
    """Remember the accepted points as choices, and return every place that is to get one of them."""
    unlocated, points = unlocated_on(desk) if accepted else [], []
    for each in sought:
        if point := accepted.get((each.row.id, each.addressee)):
            points += [(place, point) for place in (each, *choose(desk, each, point, unlocated))]
    return points


def choose(desk: Desk, chosen: Sought, point: Point, unlocated: list[Sought]) -> list[Sought]:
    """Remember a person's choice, also on its standing order. Return the other places that it holds for."""
    if shared := is_shared(desk, chosen.addressee):
        remember_by_name(desk, {chosen.addressee: point})
    key = book_key(chosen.addressee, by_name=shared)
    others = [
        each
        for each in unlocated
        if key and each != chosen and book_key(each.addressee, by_name=shared) == key
    ]
    others += (each for each in _other_copies(desk, chosen) if each not in others)
    remember_choice(desk, chosen.place, [chosen.row, *_its_standing_order(desk, chosen)], point)
    relocate_standing_order(desk.db, chosen.row, chosen.place.prefix, chosen.place.fields(point))
    return others


def _other_copies(desk: Desk, chosen: Sought) -> list[Sought]:
    """Those of its standing order, on other open dates, that have the same address and point."""
    row, place = chosen
    if not row.standing_id or not chosen.addressee.address:
        return []
    since = first_open_date(desk)
    dates = [date for date in unfinished_dates(desk.db) if date >= since and date != row.date]
    return [
        Sought(copy, place)
        for date in dates
        for copy in deliveries_on(desk.db, date)
        if copy.standing_id == row.standing_id and copy.unfinished
        if (place.addressee(copy), place.point(copy)) == (chosen.addressee, place.point(row))
    ]


def _its_standing_order(desk: Desk, chosen: Sought) -> list[DeliveryRow]:
    """Return the standing order that the chosen order is a copy of, if it has the same address."""
    orders = (row.order for row in standing_orders(desk.db, [chosen.row.standing_id or ""]).values())
    return [order for order in orders if chosen.place.addressee(order).address == chosen.addressee.address]


def save_matches(
    desk: Desk,
    sought: list[Sought],
    matches: Mapping[Addressee, Match],
    chosen: Sequence[tuple[Sought, Point]] = (),
) -> Saved:
    points = {each: match.sure.point for each, match in matches.items() if match.sure}
    remember_by_name(desk, {each: point for each, point in points.items() if matches[each].shared})
    sure = [(each, points[each.addressee]) for each in sought if each.addressee in points]
    return save_points(desk, [*sure, *chosen])


def save_points(desk: Desk, points: list[tuple[Sought, Point]]) -> Saved:
    fields: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for (row, place), point in points:
        fields[row.date, row.id] |= place.fields(point)
    edits = [
        DeliveryInput(date=date, id=delivery_id, **given) for (date, delivery_id), given in fields.items()
    ]
    return save_deliveries(desk, edits)
