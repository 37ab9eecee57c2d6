"""One line of a sheet. Its words are in the language that is spoken when they are read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from data.records.orders import DeliveryRow, Details
from dispatch.core.clock import to_clock
from dispatch.core.language import _, isolated, local_money, local_number, pgettext
from dispatch.day.views.route_view import Goods, Visit
from dispatch.day.views.wording import collecting, printed_windows, spoken_violations
from dispatch.records.fields.on_sheets import details_for_driver
from dispatch.sheets.handovers import Stranded
from dispatch.sheets.loads import item_words

_ENDS = "start", "end"
_GOODS_LABELS = ("product", "products", "item", "items")
_COUNTED = re.compile(r"\d[\d.,]* × [^\W\d]")  # as an import writes a quantity and its product


@dataclass(frozen=True, slots=True)
class SheetLine:
    """A visit in the words of a sheet, with what only the whole sheet can tell about it."""

    visit: Visit
    source: str = ""  # the name of the depot or the vehicle where parcels come aboard
    attempt: int = 1
    # The stop where its parcel is loaded or taken over. 0 is the departure, and None a customer's door.
    loaded_at: int | None = 0
    unloads: tuple[Goods, ...] = ()  # at a depot: what was collected since it was last at one
    only_unloads: bool = False
    deliver_by: str = ""  # when its longest ride ends
    stranded: Stranded | None = None  # the vehicle of a handover
    waits: bool = False  # a ride would be too long if this pickup or reload were made early
    currency: str | None = None

    @property
    def label(self) -> str:
        return {"start": "S", "end": "E"}.get(self.visit.kind, str(self.visit.number or "B"))

    @property
    def delivery_id(self) -> str:
        return self.visit.delivery_id

    @property
    def outcome(self) -> str:
        if not self.visit.outcome:
            return ""
        if self.visit.status == "failed":
            return _("Failed")
        return _("Collected") if self.visit.kind == "pickup" else _("Delivered")

    @property
    def name(self) -> str:
        return self.visit.order.customer or "" if self.visit.order else self.source

    @property
    def title(self) -> str:
        kind, order = self.visit.kind, self.visit.order
        if order:
            return collecting(order, self.name) if kind == "pickup" else self.name
        if kind == "load" and self.only_unloads:
            return _("Unload at {depot}", depot=self.source)
        if kind == "load":
            return _("Load at {depot}", depot=self.source)
        if kind == "handover":
            return _("Take over parcels from {vehicle}", vehicle=self.source)
        if kind == "end":
            return _("End at {depot}", depot=self.source) if self.source else pgettext("of a route", "End")
        return pgettext("of a route", "Start") if kind == "start" else _("Break")

    @property
    def eta(self) -> str:
        return to_clock(self.visit.time_s)

    @property
    def window(self) -> str:
        return printed_windows(self.visit.place) if self.visit.place else ""

    @property
    def times(self) -> list[str]:
        """Return what stands beside the ETA."""
        if self.visit.order:
            return self.window.split(", ")
        return [] if self.visit.kind in _ENDS else [_("until {time}", time=to_clock(self.visit.departure_s))]

    @property
    def address(self) -> str:
        visit = self.visit
        if visit.place:
            return address_of(visit.place)
        if self.stranded:
            return self.stranded.address
        return f"{visit.lat:.5f}, {visit.lon:.5f}" if visit.kind in _ENDS else ""

    @property
    def phone(self) -> str:
        """A shipment's phone belongs to the door where it is delivered."""
        if self.stranded:
            return self.stranded.phone
        return self.visit.order.phone or "" if self.visit.order and not self.visit.at_sender else ""

    @property
    def notes(self) -> str:
        if self.stranded:
            return " ".join(self.stranded.sentences())
        if not (order := self.visit.order):
            return _("Do not load before {time}.", time=self.eta) if self.waits else ""
        ready_at = order.ready_at if self.visit.kind == "pickup" else None
        notes = [
            _("Do not collect before {time}.", time=self.eta) if self.waits else None,
            _("Attempt {number}.", number=self.attempt) if self.attempt > 1 else None,
            _("Ready at {time}.", time=to_clock(ready_at)) if ready_at else None,
            _("Needs: {skills}.", skills=", ".join(order.skills)) if order.skills else None,
            *self._rules(order),
            isolated(order.notes or ""),
        ]
        return " ".join(filter(None, notes))

    def _rules(self, order: DeliveryRow) -> Iterator[str]:
        if order.crew > 1:
            yield _("Takes {number} people.", number=order.crew)
        first_again = order.sequence == "first" and self.attempt > order.attempt
        if order.sequence and not self.visit.at_sender and not first_again:
            yield _("First stop of its trip.") if order.sequence == "first" else _("Last stop of its trip.")
        if self.deliver_by:
            minutes = local_number(order.max_ride_min or 0, "0.###")
            yield _("Deliver by {time}: it may ride {minutes} min.", time=self.deliver_by, minutes=minutes)

    @property
    def items(self) -> str:
        """Return the order's products, each after its quantity."""
        return item_words(self.visit.order.items if self.visit.order else ())

    @property
    def cash(self) -> str:
        """Return what is to be paid at this door. A shipment is paid for where it is delivered."""
        due = self.visit.order.cash if self.visit.order and not self.visit.at_sender else None
        return local_money(due, self.currency) if due else ""

    @property
    def details(self) -> Details:
        """Return labelled texts: the cash to collect, the items, and then the order's own details."""
        if not (order := self.visit.order):
            return ()
        own = (
            ((_("Cash to collect"), self.cash), (_("Items"), self.items)) if order.cash or order.items else ()
        )
        return (*(each for each in own if each[1]), *details_for_driver(order))

    @property
    def goods(self) -> str:
        """Say what the order is, if its items or its details tell."""
        details = self.visit.order.details if self.visit.order else ()
        told = (text for label, text in details if label.casefold() in _GOODS_LABELS or _COUNTED.match(text))
        return "; ".join(filter(None, (self.items, *map(isolated, told))))

    @property
    def blanks(self) -> list[str]:
        """Return the labels under which a driver on paper writes what changed hands at an open stop."""
        order, visit = self.visit.order, self.visit
        if not order or visit.outcome:
            return []
        divisible = visit.kind == "delivery" and (order.items or order.units > 1)
        applying = {
            _("Cash received"): self.cash,
            pgettext("amount", "Collected"): visit.brought_back,
            _("Not taken"): divisible,
        }
        return [label for label, applies in applying.items() if applies]

    @property
    def alerts(self) -> list[str]:
        return [each.message for each in spoken_violations(self.visit.vehicle_id, self.visit.broken)]


def address_of(place: DeliveryRow) -> str:
    return place.address or f"{place.lat}, {place.lon}"
