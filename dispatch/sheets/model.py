"""The sheet model. Every format shows these records, in the words given here."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from data.day.sheets import Instruction
from data.records.orders import DeliveryRow, Details
from dispatch.core.clock import to_clock
from dispatch.day.model.route import Point
from dispatch.day.views.route_view import Course, Goods, Visit, VisitKind
from dispatch.day.views.wording import collecting, printed_windows
from dispatch.places.profiles import Profile
from dispatch.records.fields.on_sheets import details_for_driver
from dispatch.sheets.loads import load_words

if TYPE_CHECKING:
    from dispatch.drawing.tracing import Trace
    from dispatch.places.backdrop import Backdrop

Paper = Literal["a4", "letter"]
Navigation = Literal["google", "apple", "waze", "geo"]

_LINKS: dict[Navigation, str] = {
    "google": "https://www.google.com/maps/dir/?api=1&destination={}",
    "apple": "https://maps.apple.com/?daddr={}",
    "waze": "https://waze.com/ul?ll={}&navigate=yes",
    "geo": "geo:{0}?q={0}",
}
# Waze guides only motor vehicles, so Google Maps stands in for it. A `geo` link cannot name a way of travel.
_LINKS_WITHOUT_MOTOR: dict[str, dict[Navigation, str]] = {
    "bicycle": {
        "google": _LINKS["google"] + "&travelmode=bicycling",
        "waze": _LINKS["google"] + "&travelmode=bicycling",
        "apple": "https://maps.apple.com/directions?destination={}&mode=cycling",
    },
    "foot": {
        "google": _LINKS["google"] + "&travelmode=walking",
        "waze": _LINKS["google"] + "&travelmode=walking",
        "apple": _LINKS["apple"] + "&dirflg=w",
    },
}
_ENDS = "start", "end"
_GOODS_LABELS = ("product", "products", "item", "items")
_COUNTED = re.compile(r"\d[\d.,]* × [^\W\d]")  # as an import writes a quantity and its product


@dataclass(frozen=True, slots=True)
class Layout:
    paper: Paper = "a4"
    navigation: Navigation = "google"


def navigation_link(point: Point, navigation: Navigation, profile: Profile) -> str:
    link = _LINKS_WITHOUT_MOTOR.get(profile.name, {}).get(navigation, _LINKS[navigation])
    return link.format("{:.5f},{:.5f}".format(*point))


@dataclass(frozen=True, slots=True)
class SheetLine:
    """A visit in the words of a sheet, with what only the whole sheet can tell about it."""

    visit: Visit
    printed_as: str | None = None  # its label on the driver's paper
    source: str = ""  # the name of the depot or the vehicle where parcels come aboard
    attempt: int = 1
    # The stop where its parcel is loaded or taken over. 0 is the departure, and None a customer's door.
    loaded_at: int | None = 0
    unloads: tuple[Goods, ...] = ()  # at a depot: what was collected since it was last at one
    only_unloads: bool = False
    deliver_by: str = ""  # when its longest ride ends
    waits: bool = False  # a ride would be too long if this pickup or reload were made early

    @property
    def label(self) -> str:
        return {"start": "S", "end": "E"}.get(self.visit.kind, self.printed_as or str(self.visit.position))

    @property
    def delivery_id(self) -> str:
        return self.visit.delivery_id

    @property
    def outcome(self) -> str:
        return self.visit.outcome

    @property
    def name(self) -> str:
        return self.visit.order.customer or "" if self.visit.order else self.source

    @property
    def title(self) -> str:
        kind, order = self.visit.kind, self.visit.order
        if order:
            return collecting(order, self.name) if kind == "pickup" else self.name
        if kind == "load":
            return f"{'Unload' if self.only_unloads else 'Load'} at {self.source}"
        if kind == "end" and self.source:
            return f"End at {self.source}"
        return f"Take over parcels from {self.source}" if kind == "handover" else kind.capitalize()

    @property
    def eta(self) -> str:
        return to_clock(self.visit.eta_s)

    @property
    def window(self) -> str:
        return printed_windows(self.visit.place) if self.visit.place else ""

    @property
    def times(self) -> list[str]:
        """Return what stands beside the ETA."""
        if self.visit.order:
            return self.window.split(", ")
        return [] if self.visit.kind in _ENDS else [f"until {to_clock(self.visit.departure_s)}"]

    @property
    def address(self) -> str:
        visit = self.visit
        if visit.place:
            return _address(visit.place)
        return f"{visit.lat:.5f}, {visit.lon:.5f}" if visit.kind in _ENDS else ""

    @property
    def phone(self) -> str:
        """A shipment's phone belongs to the door where it is delivered."""
        return self.visit.order.phone or "" if self.visit.order and not self.visit.at_sender else ""

    @property
    def notes(self) -> str:
        if not (order := self.visit.order):
            return f"Do not load before {self.eta}." if self.waits else ""
        ready_at = order.ready_at if self.visit.kind == "pickup" else None
        notes = [
            f"Do not collect before {self.eta}." if self.waits else None,
            f"Attempt {self.attempt}." if self.attempt > 1 else None,
            f"Ready at {to_clock(ready_at)}." if ready_at else None,
            f"Needs: {', '.join(order.skills)}." if order.skills else None,
            *self._rules(order),
            order.notes,
        ]
        return " ".join(filter(None, notes))

    def _rules(self, order: DeliveryRow) -> Iterator[str]:
        if order.crew > 1:
            yield f"Takes {order.crew} people."
        first_again = order.sequence == "first" and self.attempt > order.attempt
        if order.sequence and not self.visit.at_sender and not first_again:
            yield f"{order.sequence.capitalize()} stop of its trip."
        if self.deliver_by:
            yield f"Deliver by {self.deliver_by}: it may ride {order.max_ride_min:g} min."

    @property
    def details(self) -> Details:
        return details_for_driver(self.visit.order) if self.visit.order else ()

    @property
    def goods(self) -> str:
        """Say what the order is, if its details tell."""
        return "; ".join(
            text for label, text in self.details if label.casefold() in _GOODS_LABELS or _COUNTED.match(text)
        )

    @property
    def alerts(self) -> list[str]:
        return [violation.message for violation in self.visit.violations]


Line = SheetLine  # the name by which the console's preview imports it


def _address(place: DeliveryRow) -> str:
    return place.address or f"{place.lat}, {place.lon}"


class Loading(NamedTuple):
    """The parcels that come aboard in one place, the last to be delivered first."""

    title: str
    parcels: list[SheetLine]

    @property
    def total(self) -> str:
        return ", ".join(load_words(parcel.visit.load for parcel in self.parcels))


class Moved(NamedTuple):
    """Goods that leave the vehicle or come aboard. There is no `verb` for what the stop's title says."""

    verb: str
    load: list[str]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    route_id: str
    date: datetime.date
    revision: int
    vehicle_id: str
    driver: str
    depot: str
    depot_point: Point
    departure: str
    end: str
    returns: bool  # to the depot
    distance_km: float
    duration_min: float
    lines: tuple[SheetLine, ...]
    course: Course
    trace: "Trace | None" = None  # its streets, once they have been looked for
    backdrop: "Backdrop | None" = None
    begin: str = ""  # of the work, if the driver then waits to load or to leave
    loading: str = ""  # when it begins, if that is before the departure
    office_phone: str = ""
    url: str = ""  # of the driver's page
    remarks: tuple[str, ...] = ()
    instructions: tuple[Instruction, ...] = ()  # kept once it is issued, to tell when it is out of date

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.vehicle_id, self.driver)))

    @property
    def day(self) -> str:
        return f"{self.date:%A} {self.date}"

    @property
    def edition(self) -> str:
        return f"Route {self.route_id} · revision {self.revision}"

    @property
    def facts(self) -> list[tuple[str, str]]:
        hours, minutes = divmod(round(self.duration_min), 60)
        deliveries, pickups = len(self._orders("delivery")), len(self._orders("pickup"))
        loaded = {parcel.delivery_id: parcel.visit.load for each in self._loaded.values() for parcel in each}
        facts = [
            ("Depot", self.depot),
            ("Start work", self.begin),
            ("Load from", self.loading),
            ("Leave", self.departure),
            ("Back" if self.returns else "Finish", self.end),
            ("Deliveries", str(deliveries) if deliveries or not pickups else ""),
            ("Pickups", str(pickups or "")),
            ("Distance", f"{self.distance_km:,.1f} km"),
            ("Work", f"{hours} h {minutes:02} min"),
            ("Load", ", ".join(load_words(loaded.values()))),
            (
                "Bring back",
                ", ".join(load_words(load for line in self.lines for load in line.visit.brought_back)),
            ),
            ("Office", self.office_phone),
        ]
        return [(label, value) for label, value in facts if value]

    @property
    def notices(self) -> list[str]:
        orders = self._orders("delivery", "pickup").values()
        unknown = sum("kg" not in line.visit.load for line in orders)
        kind = "orders" if self.has_pickups else "deliveries"
        partly = 0 < unknown < len(orders)  # without any weight, there is no total to mislead
        return [*self.remarks, *[f"Weight unknown for {unknown} of {len(orders)} {kind}."] * partly]

    @property
    def has_pickups(self) -> bool:
        return bool(self._orders("pickup"))

    @property
    def loadings(self) -> list[Loading]:
        titles = {line.visit.position: f"Stop {line.label}: {line.title}" for line in self.lines}
        titles[0] = f"Before leaving {self.depot}"
        return [Loading(titles[position], parcels) for position, parcels in sorted(self._loaded.items())]

    def other_end(self, line: SheetLine) -> str:
        """Where a shipment goes to or comes from, with that stop if it is on this sheet."""
        if not (order := line.visit.order) or order.kind != "shipment":
            return ""
        word, kind = ("To", "delivery") if line.visit.kind == "pickup" else ("From", "pickup")
        label = self._labels.get((line.delivery_id, kind))
        return f"{word}{f' stop {label}' if label else ''}: {_address(order.at(kind))}"

    def orders_at_door(self, line: SheetLine) -> list[str]:
        """Those of this stop and of the stops next to it that have the same place and address."""
        return self._doors[line.visit.position]

    def moved_at(self, line: SheetLine) -> list[Moved]:
        """First what leaves the vehicle, then what comes aboard."""
        if line.visit.kind == "delivery":
            moves = {"": [line.visit.load], "Collect": [line.visit.collect]}
        elif line.visit.kind == "pickup":
            moves = {"Collect": [line.visit.load, line.visit.collect]}
        else:
            loaded = self._loaded.get(line.visit.position, []) if line.visit.kind != "start" else []
            moves = {
                "Unload": [*line.unloads],
                "Load" if line.unloads else "": [parcel.visit.load for parcel in loaded],
            }
        return [Moved(verb, load_words(filter(None, loads))) for verb, loads in moves.items() if any(loads)]

    def load_at(self, line: SheetLine) -> list[str]:
        """The same as plain words."""
        return [f"{verb} {', '.join(load)}".lstrip() for verb, load in self.moved_at(line)]

    def _orders(self, *kinds: VisitKind) -> dict[str, SheetLine]:
        """Each once, however often it is visited."""
        return {line.delivery_id: line for line in self.lines if line.visit.kind in kinds}

    @cached_property
    def _doors(self) -> dict[int, list[str]]:
        orders: dict[int, list[str]] = defaultdict(list)
        visits = (line for line in self.lines if line.visit.kind != "break")
        for _, group in groupby(visits, lambda line: (line.visit.point, line.address)):
            lines = [line for line in group if line.delivery_id]
            ids = list(dict.fromkeys(line.delivery_id for line in lines))
            orders |= {line.visit.position: ids for line in lines}
        return orders

    @cached_property
    def _labels(self) -> dict[tuple[str, str], str]:
        return {(line.delivery_id, line.visit.kind): line.label for line in self.lines}

    @cached_property
    def _loaded(self) -> dict[int, list[SheetLine]]:
        parcels: dict[int, dict[str, SheetLine]] = defaultdict(dict)
        for line in reversed(self.lines):
            if line.visit.kind == "delivery" and line.loaded_at is not None:
                parcels[line.loaded_at].setdefault(line.delivery_id, line)
        return {position: list(lines.values()) for position, lines in parcels.items()}
