"""Links: each is an unguessable key to the page of one route or one order, until its date is over."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from data.reporting import links
from data.reporting.links import LinkRow
from dispatch.core.clock import days_after
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk

Link = LinkRow

_KEY_BYTES = 18
LATE_DAYS = 3  # for this long after its date, what a phone could not send is still kept for the dispatcher


class Urls(NamedTuple):
    routes: dict[str, str]  # by vehicle
    deliveries: dict[str, str]


def is_over(desk: Desk, date: str) -> bool:
    return date < first_open_date(desk)


def find_link(desk: Desk, key: str, *, also_expired: bool = False) -> Link | None:
    with desk.read():
        link = links.get_link(desk.db, key)
        if link and also_expired:
            return link if desk.today() <= days_after(link.date, LATE_DAYS) else None
        return link if link and not is_over(desk, link.date) else None


def issue_links(
    desk: Desk, date: str, vehicle_ids: Collection[str] = (), delivery_ids: Collection[str] = ()
) -> Urls:
    """All that the date has, after making those that these vehicles and deliveries lack."""
    urls = _urls(desk, date)
    new = [Link(_key(), date, each, None) for each in vehicle_ids if each not in urls.routes]
    new += (Link(_key(), date, None, each) for each in delivery_ids if each not in urls.deliveries)
    if not new:
        return urls
    with desk.db.transaction():
        links.add_links(desk.db, new)
    return _urls(desk, date)


def _key() -> str:
    """It ends in a letter or a digit, since messaging apps leave a last dash out of a link."""
    return secrets.token_urlsafe(_KEY_BYTES).replace("-", "a").replace("_", "b")


def _urls(desk: Desk, date: str) -> Urls:
    settings, rows = desk.settings, links.links_on(desk.db, date)
    base = (settings.public_url or f"http://{settings.listen_on}").rstrip("/")
    return Urls(
        {row.vehicle_id: f"{base}/r/{row.key}" for row in rows if row.vehicle_id},
        {row.delivery_id: f"{base}/d/{row.key}" for row in rows if row.delivery_id},
    )
