"""The sheet model. Every format shows these records, in the words given here."""

import datetime
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from data.day.sheets import Instruction
from data.records.orders import Details
from dispatch.sheets.loads import Load, load_words

if TYPE_CHECKING:
    from dispatch.drawing.tracing import Trace
    from dispatch.places.backdrop import Backdrop

Kind = Literal["delivery", "pickup", "load", "handover", "break", "start", "end"]
Paper = Literal["a4", "letter"]
Navigation = Literal["google", "apple", "waze", "geo"]

_LINKS: dict[Navigation, str] = {
    "google": "https://www.google.com/maps/dir/?api=1&destination={}",
    "apple": "https://maps.apple.com/?daddr={}",
    "waze": "https://waze.com/ul?ll={}&navigate=yes",
    "geo": "geo:{0}?q={0}",
}
_GOODS_LABELS = ("product", "products", "item", "items")
_COUNTED = re.compile(r"\d[\d.,]* × [^\W\d]")  # as an import writes a quantity and its product


@dataclass(frozen=True, slots=True)
class Layout:
    paper: Paper = "a4"
    navigation: Navigation = "google"


class Point(NamedTuple):
    lat: float
    lon: float


def navigation_link(point: Point, navigation: Navigation) -> str:
    return _LINKS[navigation].format("{:.5f},{:.5f}".format(*point))


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One stop, or a start or end away from the depot. `name` is the customer, or where parcels are."""

    position: int
    printed_as: str | None = None  # its label on the driver's paper
    kind: Kind = "delivery"
    eta: str
    departure: str
    point: Point | None = None
    name: str = ""
    delivery_id: str = ""
    shipment: bool = False
    window: str = ""
    address: str = ""
    other_address: str = ""  # of a shipment: where it goes to, or comes from
    phone: str = ""
    notes: str = ""
    details: Details = ()
    load: Load = field(default_factory=dict)  # the order's own
    collect: Load = field(default_factory=dict)  # what comes back from the door besides
    status: str = ""
    alerts: tuple[str, ...] = ()
    # The stop where its parcel is loaded or taken over. 0 is the departure, and None a customer's door.
    loaded_at: int | None = 0
    unloads: tuple[Load, ...] = ()  # at its own depot: what was collected since it was last there
    only_unloads: bool = False

    @property
    def label(self) -> str:
        return {"start": "S", "end": "E"}.get(self.kind, self.printed_as or str(self.position))

    @property
    def goods(self) -> str:
        """What the order is, if its details say so."""
        return "; ".join(
            text for label, text in self.details if label.casefold() in _GOODS_LABELS or _COUNTED.match(text)
        )

    @property
    def title(self) -> str:
        match self.kind:
            case "delivery":
                return self.name
            case "pickup":
                return f"Collect {'for' if self.shipment else 'from'} {self.name}" if self.name else "Collect"
            case "load":
                return f"{'Unload' if self.only_unloads else 'Load'} at {self.name}"
            case "handover":
                return f"Take over parcels from {self.name}"
            case _:
                return self.kind.capitalize()

    @property
    def times(self) -> list[str]:
        """What stands beside the ETA."""
        if self.delivery_id:
            return self.window.split(", ")
        return [] if self.kind in ("start", "end") else [f"until {self.departure}"]

    @property
    def outcome(self) -> str:
        """What became of a finished visit to a door."""
        return self.status.capitalize() if self.status in ("delivered", "collected", "failed") else ""

    @property
    def brought_back(self) -> list[Load]:
        """What goes from this door to a depot."""
        if self.status == "failed":
            return []
        own = self.load if self.kind == "pickup" and not self.shipment else None
        return [load for load in (own, self.collect) if load]


class Loading(NamedTuple):
    """The parcels that come aboard in one place, the last to be delivered first."""

    title: str
    parcels: list[Line]

    @property
    def total(self) -> str:
        return ", ".join(load_words(parcel.load for parcel in self.parcels))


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
    lines: tuple[Line, ...]
    course: tuple[tuple[float, float], ...]  # the places that the sketch joins
    trace: "Trace | None" = None  # its streets, once they have been looked for
    backdrop: "Backdrop | None" = None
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
        loaded = {parcel.delivery_id: parcel.load for each in self._loaded.values() for parcel in each}
        facts = [
            ("Depot", self.depot),
            ("Load from", self.loading),
            ("Leave", self.departure),
            ("Back" if self.returns else "Finish", self.end),
            ("Deliveries", str(deliveries) if deliveries or not pickups else ""),
            ("Pickups", str(pickups or "")),
            ("Distance", f"{self.distance_km:,.1f} km"),
            ("Work", f"{hours} h {minutes:02} min"),
            ("Load", ", ".join(load_words(loaded.values()))),
            ("Bring back", ", ".join(load_words(load for line in self.lines for load in line.brought_back))),
            ("Office", self.office_phone),
        ]
        return [(label, value) for label, value in facts if value]

    @property
    def notices(self) -> list[str]:
        orders = self._orders("delivery", "pickup").values()
        unknown = sum("kg" not in line.load for line in orders)
        kind = "orders" if self.has_pickups else "deliveries"
        partly = 0 < unknown < len(orders)  # without any weight, there is no total to mislead
        return [*self.remarks, *[f"Weight unknown for {unknown} of {len(orders)} {kind}."] * partly]

    @property
    def has_pickups(self) -> bool:
        return bool(self._orders("pickup"))

    @property
    def loadings(self) -> list[Loading]:
        titles = {line.position: f"Stop {line.label}: {line.title}" for line in self.lines}
        titles[0] = f"Before leaving {self.depot}"
        return [Loading(titles[position], parcels) for position, parcels in sorted(self._loaded.items())]

    def other_end(self, line: Line) -> str:
        """Where a shipment goes to or comes from, with that stop if it is on this sheet."""
        if not line.shipment:
            return ""
        word, kind = ("To", "delivery") if line.kind == "pickup" else ("From", "pickup")
        label = self._shipments.get((line.delivery_id, kind))
        return f"{word}{f' stop {label}' if label else ''}: {line.other_address}"

    def orders_at_door(self, line: Line) -> list[str]:
        """Those of this stop and of the stops next to it that have the same place and address."""
        return self._doors[line.position]

    def moved_at(self, line: Line) -> list[Moved]:
        """First what leaves the vehicle, then what comes aboard."""
        if line.kind == "delivery":
            moves = {"": [line.load], "Collect": [line.collect]}
        elif line.kind == "pickup":
            moves = {"Collect": [line.load, line.collect]}
        else:
            loaded = self._loaded.get(line.position, []) if line.kind != "start" else []
            moves = {
                "Unload": [*line.unloads],
                "Load" if line.unloads else "": [parcel.load for parcel in loaded],
            }
        return [Moved(verb, load_words(filter(None, loads))) for verb, loads in moves.items() if any(loads)]

    def load_at(self, line: Line) -> list[str]:
        """The same as plain words."""
        return [f"{verb} {', '.join(load)}".lstrip() for verb, load in self.moved_at(line)]

    def _orders(self, *kinds: Kind) -> dict[str, Line]:
        """Each once, however often it is visited."""
        return {line.delivery_id: line for line in self.lines if line.kind in kinds}

    @cached_property
    def _doors(self) -> dict[int, list[str]]:
        orders: dict[int, list[str]] = defaultdict(list)
        visits = (line for line in self.lines if line.kind != "break")
        for _, group in groupby(visits, lambda line: (line.point, line.address)):
            lines = [line for line in group if line.delivery_id]
            ids = list(dict.fromkeys(line.delivery_id for line in lines))
            orders |= {line.position: ids for line in lines}
        return orders

    @cached_property
    def _shipments(self) -> dict[tuple[str, str], str]:
        return {(line.delivery_id, line.kind): line.label for line in self.lines if line.shipment}

    @cached_property
    def _loaded(self) -> dict[int, list[Line]]:
        parcels: dict[int, dict[str, Line]] = defaultdict(dict)
        for line in reversed(self.lines):
            if line.kind == "delivery" and line.loaded_at is not None:
                parcels[line.loaded_at].setdefault(line.delivery_id, line)
        return {position: list(lines.values()) for position, lines in parcels.items()}
