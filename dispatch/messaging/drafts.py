"""The messages that a date calls for now. Drafting sends nothing, issues no link and fixes no date."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from data.messaging.log import Channel, Kind, MessageLog, MessageRow
from data.records.fleet import LanguageCode, vehicles_on
from data.records.orders import DeliveryRow
from dispatch.core.dates import in_progress
from dispatch.core.desk import Desk
from dispatch.core.language import speaking
from dispatch.day.views.read import Reading
from dispatch.messaging import news
from dispatch.messaging.recipients import NoRecipientError, mail_address, mobile_number
from dispatch.messaging.setup import Setup
from dispatch.records.links import route_links
from dispatch.reporting.customer_view import CustomerView, customer_views
from dispatch.reporting.message_texts import Wording, customer_message, driver_message, retraction


class Draft(NamedTuple):
    row: MessageRow  # without its subject and its text, which wait for the link
    language: LanguageCode
    compose: Callable[[str], Wording]
    earlier: list[MessageRow]  # on its topic
    replaces: list[int]  # the earlier messages that it makes good
    view: CustomerView | None = None

    def worded(self, url: str) -> MessageRow:
        with speaking(self.language):
            subject, text = self.compose(url)
        return self.row._replace(subject=subject, text=text)


class LeftOut(NamedTuple):
    name: str
    person: str | None
    cause: str


class Drafter:
    """It reads the date once. Use it inside one `desk.read()`.

    A message that certainly failed is drafted again, but for `automatic` drafts only after an outage. One of
    unknown fate is drafted again only if its id is in `again`.
    """

    def __init__(
        self,
        desk: Desk,
        setup: Setup,
        log: MessageLog,
        date: str,
        *,
        automatic: bool = False,
        again: Collection[int] = (),
    ) -> None:
        self._desk, self._setup, self._settings, self._date = desk, setup, desk.settings, date
        self._automatic, self._again = automatic, again
        self.reading = reading = Reading(desk, date)
        topics = [row.order_key for row in reading.deliveries.values()]
        topics += (row.id for row in reading.rows.values())
        self._history: dict[str, list[MessageRow]] = defaultdict(list)
        for row in log.about(topics):
            for topic in (row.topic, *json.loads(row.shared_with)):
                self._history[topic].append(row)
        self.left_out: list[LeftOut] = []
        """Those whom a message would concern, and who cannot get it."""
        self.told_before = 0
        """How many have heard already what a message would say."""

    def drafts(self, kind: Kind, only: Collection[str] | None = None) -> list[Draft]:
        """Return the drafts for the orders or vehicles with these ids, or else for all."""
        if kind == "link":
            return list(self._for_drivers(only))
        by_visit = kind in ("on_its_way", "delay")
        if by_visit and not in_progress(self._desk, self._date):
            return []
        doors: dict[object, list[tuple[DeliveryRow, dict[Channel, str]]]] = defaultdict(list)
        for order in self.reading.deliveries.values():
            view, earlier = self._views[order.id], self._history[order.order_key]
            if not news.applies(kind, view, earlier) or (only is not None and order.id not in only):
                continue
            if contacts := self._contacts(order.id, order.customer, order.email, order.phone):
                door = order.lat, order.lon, view.between, *contacts.values()
                doors[door if by_visit else order.id].append((order, contacts))
        drafts = (
            self._for_customer(kind, *first, [each for each, _ in rest]) for first, *rest in doors.values()
        )
        return list(filter(None, drafts))

    @cached_property
    def _views(self) -> dict[str, CustomerView]:
        return customer_views(self._desk, self.reading)

    def _for_customer(
        self, kind: Kind, order: DeliveryRow, contacts: dict[Channel, str], same_visit: list[DeliveryRow]
    ) -> Draft | None:
        """Draft one message, which also stands for the customer's other orders of the `same_visit`."""
        view, topics = self._views[order.id], [each.order_key for each in (order, *same_visit)]
        attempt = order.next_attempt - (kind == "failure")
        told = self._told(topics, contacts.values(), readdressed=kind == "day")
        if not news.is_news(kind, view, attempt, told):
            self.told_before += 1
            return None
        last = news.last_promise([row for row in told if row.state != "failed"])
        is_moved = last is not None and last.told_date != self._date
        if kind == "day" and not view.between and not is_moved and (self.reading.stored or self._automatic):
            self.left_out.append(LeftOut(order.id, order.customer, "is on no route yet"))
            return None
        retracts = kind == "failure" and news.is_taken_back(view, attempt, told)
        date = news.next_attempt_date(view) if kind == "failure" and not retracts else self._date
        if not news.is_expected(view):
            view = view._replace(between=None)
        start, end = view.between or (None, None)
        row = MessageRow(kind, self._date, order.order_key, order.id, order.customer, *_first(contacts))
        row = row._replace(
            told_date=date, told_from=start, told_to=end, attempt=attempt, shared_with=json.dumps(topics[1:])
        )
        corrects, settings = is_moved or bool(last and (last.told_to or last.kind == "delay")), self._settings

        def compose(url: str) -> Wording:
            link = settings.public_url and url
            if retracts:
                return retraction(view, link, settings)
            return customer_message(kind, view, link, settings, corrects=corrects)

        return self._draft(row, settings.language, compose)._replace(view=view)

    def _for_drivers(self, only: Collection[str] | None) -> Iterator[Draft]:
        vehicles, links = vehicles_on(self._desk.db, self._date), route_links(self._desk, self._date)
        for vehicle_id, route in self.reading.routes.items():
            vehicle, topic = vehicles[vehicle_id], route.row.id
            if not route.open_ids or (only is not None and vehicle_id not in only):
                continue
            if not (
                contacts := self._contacts(
                    vehicle_id, vehicle.driver, vehicle.email, vehicle.phone, first="sms"
                )
            ):
                continue
            key = links[vehicle_id].key if vehicle_id in links else None
            if any(row.link_key == key for row in self._told([topic], contacts.values(), readdressed=True)):
                self.told_before += 1
                continue
            row = MessageRow("link", self._date, topic, vehicle_id, vehicle.driver, *_first(contacts))
            compose = partial(driver_message, self._date, vehicle_id, settings=self._settings)
            yield self._draft(row, vehicle.language or self._settings.language, compose)

    def _draft(self, row: MessageRow, language: LanguageCode, compose: Callable[[str], Wording]) -> Draft:
        earlier = self._history[row.topic]
        replaces = [
            each.id
            for each in earlier
            if each.kind == row.kind and (each.state == "failed" or each.id in self._again)
        ]
        row = row._replace(follows=max((each.id for each in earlier if each.topic == row.topic), default=0))
        return Draft(row, language, compose, earlier, replaces)

    def _told(self, topics: list[str], addresses: Collection[str], *, readdressed: bool) -> list[MessageRow]:
        """Return the messages that count as heard.

        If a message is to be `readdressed`, one that went to an address which is no longer theirs does not.
        """

        def counts(row: MessageRow) -> bool:
            if row.settled == "replaced" or row.id in self._again:
                return False
            if row.state == "failed":
                is_given_up = not row.outage or row.settled == "dismissed"
                return self._automatic and is_given_up and row.recipient in addresses
            return not readdressed or row.recipient in addresses or row.channel not in self._setup.channels

        rows = {row for topic in topics for row in self._history[topic]}
        return sorted(filter(counts, rows), key=lambda row: row.id)

    def _contacts(
        self,
        name: str,
        person: str | None,
        email: str | None,
        phone: str | None,
        first: Channel | None = None,
    ) -> dict[Channel, str]:
        """Return a person's addresses, the preferred one first. Without any, note why they are left out."""
        found: dict[Channel, str] = {}
        causes = []
        for way in sorted(self._setup.channels, key=lambda way: way != first):
            try:
                found[way] = (
                    mail_address(email) if way == "mail" else mobile_number(phone, self._setup.country)
                )
            except NoRecipientError as error:
                causes.append(str(error))
        if not found:
            self.left_out.append(LeftOut(name, person, f"is not reachable: {'; '.join(causes)}"))
        return found


def _first(contacts: dict[Channel, str]) -> tuple[Channel, str]:
    return next(iter(contacts.items()))
