"""Links. Each is an unguessable key to the page of one route or one order.

A route's link belongs to its driver, and ends with its date or when the vehicle gets another driver.
An order's link follows the order from date to date, and ends a few days after its last date.
"""

import secrets
from collections.abc import Collection, Iterable
from typing import NamedTuple

from data.day.numbers import fix_numbers
from data.day.plans import routes_on
from data.records.deliveries import bookings_of, order_keys
from data.records.fleet import vehicles_on
from data.reporting import links
from data.reporting.links import LinkRow
from dispatch.core.clock import days_after
from dispatch.core.dates import date_is_closed, is_over
from dispatch.core.desk import Desk
from dispatch.places.folding import fold
from dispatch.records.rests import carried_remainder, is_partly_taken

_KEY_BYTES = 18
LATE_DAYS = 3  # for this long after its date, a phone can still send reports and a customer can still look


class Link(NamedTuple):
    """What a key opens: a vehicle's route, or an order as it is booked now."""

    key: str
    date: str
    vehicle_id: str | None
    delivery_id: str | None


class Urls(NamedTuple):
    routes: dict[str, str]  # by vehicle
    deliveries: dict[str, str]


def find_link(desk: Desk, key: str, *, also_expired: bool = False) -> Link | None:
    """With `also_expired`, a route's link is still found for a few days, so that late reports can come in."""
    with desk.read():
        stored = links.get_link(desk.db, key)
        if stored and stored.order_key:
            return _order_link(desk, stored)
        link = stored and _route_link(desk, stored)
        if not link or _has_lapsed(desk, link.date):
            return None
        return link if also_expired or not is_over(desk, link.date) else None


def route_links(desk: Desk, date: str) -> dict[str, LinkRow]:
    """Return, by vehicle, the link of the driver who has it on that date."""
    rows = links.route_links(desk.db, date)
    drivers = _drivers(desk, date) if rows else {}
    return {row.vehicle_id: row for row in rows if row.vehicle_id and _is_held(row, drivers)}


def issue_links(
    desk: Desk, date: str, vehicle_ids: Collection[str] = (), delivery_ids: Collection[str] = ()
) -> Urls:
    """Return the links of these routes and orders, after making those that they lack.

    An order's link notes the date, which its customer may now know.
    """
    with desk.read():
        keys = order_keys(desk.db, date, delivery_ids)
        routes, orders = route_links(desk, date), _order_links(desk, keys.values())
    told = sum(link.date == date for link in orders.values())
    if set(vehicle_ids).difference(routes) or told < len(keys):
        with desk.db.transaction():  # someone else may have been first
            routes, orders = route_links(desk, date), _order_links(desk, keys.values())
            drivers = _drivers(desk, date)
            new_routes = {
                each: LinkRow(_key(), date, each, drivers.get(each))
                for each in vehicle_ids
                if each not in routes
            }
            new_orders = {
                key: LinkRow(orders[key].key if key in orders else _key(), date, order_key=key)
                for key in keys.values()
            }
            links.put_links(desk.db, [*new_routes.values(), *new_orders.values()])
            fix_numbers(desk.db, date, new_routes)
        routes, orders = routes | new_routes, orders | new_orders
    settings = desk.settings
    base = (settings.public_url or f"http://{settings.listen_on}").rstrip("/")
    return Urls(
        {name: f"{base}/r/{routes[name].key}" for name in vehicle_ids},
        {name: f"{base}/d/{orders[keys[name]].key}" for name in delivery_ids},
    )


def _order_links(desk: Desk, keys: Iterable[str]) -> dict[str | None, LinkRow]:
    return {row.order_key: row for row in links.order_links(desk.db, keys)}


def _order_link(desk: Desk, link: LinkRow) -> Link | None:
    """An order that failed or did not go out keeps its link until closing its date settles what follows.

    The link of one that was partly taken passes to its rest, on the day when that is due.
    """
    for *_, latest in bookings_of(desk.db, [link.order_key or ""]).values():
        while is_partly_taken(latest) and (rest := carried_remainder(desk, latest)):
            if rest.date > desk.today() and not _has_lapsed(desk, latest.date):
                break
            latest = rest
        unsettled = latest.status in ("pending", "failed") and not date_is_closed(desk, latest.date)
        if unsettled or not _has_lapsed(desk, latest.date):
            return Link(link.key, latest.date, None, latest.id)
    return None


def _has_lapsed(desk: Desk, date: str) -> bool:
    return desk.today() > days_after(date, LATE_DAYS)


def _route_link(desk: Desk, link: LinkRow) -> Link | None:
    held = _is_held(link, _drivers(desk, link.date, [link.vehicle_id or ""]))
    return Link(link.key, link.date, link.vehicle_id, None) if held else None


def _drivers(desk: Desk, date: str, only: Collection[str] | None = None) -> dict[str, str | None]:
    """Return each vehicle's driver. On a date that is over, that is whoever drove its route."""
    driven = (row.vehicle for row in routes_on(desk.db, date).values()) if is_over(desk, date) else ()
    return {row.id: row.driver for row in vehicles_on(desk.db, date, driven, only=only).values()}


def _is_held(link: LinkRow, drivers: dict[str, str | None]) -> bool:
    vehicle_id = link.vehicle_id or ""
    return vehicle_id in drivers and fold(drivers[vehicle_id] or "") == fold(link.driver or "")


def _key() -> str:
    """It ends in a letter or a digit, since messaging apps leave a last dash out of a link."""
    return secrets.token_urlsafe(_KEY_BYTES).replace("-", "a").replace("_", "b")
