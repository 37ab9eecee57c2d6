"""`get_links`, `export_links` and `revoke_link`. These send nothing; `dispatch/messaging/` does."""

import re
from collections.abc import Iterator
from itertools import chain
from urllib.parse import urlsplit

from data.reporting import links
from dispatch.core.arguments import Count, Date, Id, Result, Text
from dispatch.core.dates import is_over
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.language import speaking
from dispatch.core.lookup import find_delivery
from dispatch.core.messages import Message
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.settings import Settings
from dispatch.core.tools import tool
from dispatch.core.wording import counted
from dispatch.day.views.read import Reading, split_route_id
from dispatch.files.folders import write_file
from dispatch.files.spreadsheet import csv_text
from dispatch.records.links import issue_links
from dispatch.reporting.customer_view import viewer_of
from dispatch.reporting.message_texts import customer_message

_THIS_COMPUTER = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")
_NO_ADDRESS = "No public address is set, so these links open only where {address} can be reached."
_OWN_ADDRESS = (
    "The public address is {address}, so these links open only on this computer. Do not send them: "
    "first set an address that phones can reach."
)


class RouteLink(Result):
    route_id: str
    driver: str | None = None
    url: str


class DeliveryLink(Result):
    delivery_id: str
    customer: str | None = None
    phone: str | None = None
    email: str | None = None
    url: str
    message: str


class Links(Page):
    routes: list[RouteLink]
    deliveries: list[DeliveryLink]
    notes: list[Message]


class LinksChanged(Result):
    summary: str
    path: str | None = None
    notes: list[Message]


class _DateLinks:
    """It issues those that are missing. An order's is worded only when it is asked for."""

    def __init__(self, desk: Desk, date: str, only: str | None = None) -> None:
        if is_over(desk, date):
            raise DispatchError(f"{date} is over, and a link expires with its day.")
        with desk.db.transaction():
            self._day = day = Reading(desk, date)
            self._orders = [row for row in day.deliveries.values() if row.unfinished]
            if only:
                self._orders = [order := find_delivery(desk, only, date)]
                if not order.unfinished:
                    raise DispatchError(f"{only} is no longer open on {date}, so it gets no new link.")
            vehicle_ids = {} if only else day.rows
            self._urls = issue_links(desk, date, vehicle_ids, [row.id for row in self._orders])
        self.routes = [
            RouteLink(route_id=row.id, driver=row.vehicle.driver, url=self._urls.routes[vehicle_id])
            for vehicle_id, row in day.rows.items()
            if vehicle_id in vehicle_ids
        ]
        self._desk, self.total = desk, len(self.routes) + len(self._orders)
        self.notes = reach_warnings(desk.settings)

    def deliveries(self, offset: int = 0) -> Iterator[DeliveryLink]:
        view_of, settings = viewer_of(self._desk, self._day), self._desk.settings
        for order in self._orders[offset:]:
            url = self._urls.deliveries[order.id]
            with speaking(settings.language):
                text = customer_message("day", view_of(self._day.deliveries[order.id]), url, settings).text
            yield DeliveryLink(
                delivery_id=order.id,
                customer=order.customer,
                phone=order.phone,
                email=order.email,
                url=url,
                message=text,
            )


@tool("Get drivers' and customers' links", writes=True, only_adds=True, idempotent=True)
def get_links(desk: Desk, date: Date, offset: Count = 0, delivery_id: Id | None = None) -> Links:
    """A date's private links: each route's page, where its driver reports, and each open order's tracking
    page, with a message for its customer. Give a link only to that person. Nothing is sent.

    Args:
        delivery_id: Only this order's
    """
    every = _DateLinks(desk, date, delivery_id)
    later = every.deliveries(max(0, offset - len(every.routes)))
    shown: list[RouteLink | DeliveryLink] = fitting(desk, chain(every.routes[offset:], later))
    return Links(
        routes=[each for each in shown if isinstance(each, RouteLink)],
        deliveries=[each for each in shown if isinstance(each, DeliveryLink)],
        notes=every.notes,
        total=every.total,
        next_offset=next_offset(offset, len(shown), every.total),
    )


@tool("Export customers' links", writes=True, idempotent=True, dispatcher_only=True)
def export_links(desk: Desk, date: Date, path: Text | None = None) -> LinksChanged:
    """Write each customer's phone, email, link and message as CSV, for a program that sends messages."""
    every = _DateLinks(desk, date)
    if not (deliveries := list(every.deliveries())):
        raise DispatchError(f"There are no open orders on {date}.")
    rows = [list(DeliveryLink.model_fields), *(list(vars(each).values()) for each in deliveries)]
    file = write_file(desk, path or f"{date}-links.csv", csv_text(rows).encode("utf-8-sig"))
    summary = f"Wrote {counted(len(deliveries), 'link')} to {file}"
    return LinksChanged(summary=summary, path=str(file), notes=every.notes)


@tool("Revoke a link", writes=True, dispatcher_only=True)
def revoke_link(
    desk: Desk, date: Date, route_id: Text | None = None, delivery_id: Id | None = None
) -> LinksChanged:
    """Make the link of a route or an order open nothing, for good. Asking for it again gives a new one."""
    if (route_id is None) == (delivery_id is None):
        raise DispatchError("Name either a route or an order.")
    with desk.db.transaction():
        if route_id:
            of_route, vehicle_id = split_route_id(route_id)
            found = [link for link in links.route_links(desk.db, of_route) if link.vehicle_id == vehicle_id]
        else:
            found = links.order_links(desk.db, [find_delivery(desk, delivery_id or "", date).order_key])
        if not found:
            raise DispatchError(f"{route_id or delivery_id} has no link on {date}.")
        links.put_links(desk.db, (link._replace(revoked=True) for link in found))
    return LinksChanged(summary=f"Revoked the link of {route_id or delivery_id}", notes=[])


def is_this_computer(url: str) -> bool:
    return is_own_host(urlsplit(url).hostname or "")


def is_own_host(name: str) -> bool:
    return bool(_THIS_COMPUTER.fullmatch(name.strip("[]")))


def reach_warnings(settings: Settings) -> list[Message]:
    """Return a warning if those who get the links may be unable to open them."""
    if not settings.public_url:
        return [Message(_NO_ADDRESS.format(address=settings.listen_on))]
    if is_this_computer(settings.public_url):
        return [Message(_OWN_ADDRESS.format(address=settings.public_url))]
    return []
