"""A route sheet, which every format and the driver's page show in the words given here.

The words are chosen when they are read, so read them inside `with speaking(sheet.language)`.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from data.day.numbers import StopNumbers
from data.day.sheets import Instruction
from data.records.fleet import LanguageCode, VehicleRow
from dispatch.core.language import _, isolated, local_date, local_money, local_number, pgettext, translatable
from dispatch.core.wording import vehicle_and_driver
from dispatch.day.model.route import Point, RouteViolation
from dispatch.day.views.route_view import Course, Goods, VisitKind
from dispatch.day.views.wording import spoken_violations
from dispatch.records.fields.on_sheets import remarks_for_driver
from dispatch.sheets.line import SheetLine, address_of
from dispatch.sheets.loads import load_words, product_totals
from dispatch.sheets.navigation import Navigation

if TYPE_CHECKING:
    from dispatch.drawing.tracing import Trace
    from dispatch.places.backdrop import Backdrop

Paper = Literal["a4", "letter"]


@dataclass(frozen=True, slots=True)
class Layout:
    paper: Paper = "a4"
    navigation: Navigation = "google"


class Loading(NamedTuple):
    """The parcels that come aboard in one place, the last to be delivered first."""

    title: str
    parcels: list[SheetLine]
    total: str
    products: list[tuple[str, str]]  # each name with its quantity in all these parcels
    position: int  # of its stop, or 0 before the departure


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
    language: LanguageCode = "en"  # of its driver
    business_name: str = ""
    unit_name: str | None = None
    currency: str | None = None
    cash_due: float = 0
    vehicle: VehicleRow | None = None
    stranded: bool = False
    broken: Sequence[RouteViolation] = ()  # the constraints that the route breaks
    instructions: tuple[Instruction, ...] = ()  # kept once it is issued, to tell when it is out of date
    numbering: StopNumbers | None = None  # kept too, so that its stops keep their numbers

    @property
    def title(self) -> str:
        return " · ".join(map(isolated, vehicle_and_driver(self.vehicle_id, self.driver)))

    @property
    def day(self) -> str:
        return local_date(self.date)

    @property
    def edition(self) -> str:
        return _("Route {route} · revision {revision}", route=self.route_id, revision=self.revision)

    @property
    def facts(self) -> list[tuple[str, str]]:
        hours, minutes = divmod(round(self.duration_min), 60)
        deliveries, pickups = len(self._orders("delivery")), len(self._orders("pickup"))
        loaded = {parcel.delivery_id: parcel.visit.load for each in self._loaded.values() for parcel in each}
        facts = [
            (_("Depot"), self.depot),
            (_("Start work"), self.begin),
            (_("Load from"), self.loading),
            (pgettext("time", "Leave"), self.departure),
            (pgettext("time", "Back") if self.returns else pgettext("time", "Finish"), self.end),
            (_("Deliveries"), str(deliveries) if deliveries or not pickups else ""),
            (_("Pickups"), str(pickups or "")),
            (_("Distance"), f"{local_number(self.distance_km, '#,##0.0')} km"),
            (pgettext("duration", "Work"), f"{hours} h {minutes:02} min"),
            (pgettext("goods", "Load"), self.in_words(loaded.values())),
            (_("Bring back"), self._to_bring_back),
            (_("Cash due"), self._cash),
            (_("Office"), self.office_phone),
        ]
        return [(label, value) for label, value in facts if value]

    @property
    def closing(self) -> list[tuple[str, str]]:
        """Return what the driver settles at the end. An empty value is for them to write in."""
        entries = []
        if self.cash_due:
            entries += [(_("Cash due"), self._cash), (_("Cash received"), "")]
        if goods := self._to_bring_back:
            entries += [(_("Bring back"), goods), (_("Brought back"), "")]
        if self._orders("delivery") and (entries or any(line.items for line in self.lines)):
            entries.append((_("Not delivered"), ""))
        return entries

    @property
    def _cash(self) -> str:
        return local_money(self.cash_due, self.currency) if self.cash_due else ""

    @property
    def _to_bring_back(self) -> str:
        return self.in_words(load for line in self.lines for load in line.visit.brought_back)

    @property
    def notices(self) -> list[str]:
        return list(self._notices())

    def _notices(self) -> Iterator[str]:
        orders = self._orders("delivery", "pickup").values()
        if any(line.visit.order and line.visit.order.sample for line in orders):
            yield _("Sample data: these deliveries are made up.")
        if self.stranded:
            yield _("This vehicle is out of service.")
        yield from (f"{each.message}." for each in spoken_violations(self.vehicle_id, self.broken))
        if self.vehicle:
            yield from remarks_for_driver(self.vehicle)
        unknown = sum("kg" not in line.visit.load for line in orders)
        if 0 < unknown < len(orders):  # without any weight, there is no total to mislead
            counts = {"unknown": unknown, "all": len(orders)}
            if self.has_pickups:
                yield _("Weight unknown for {unknown} of {all} orders.", **counts)
            else:
                yield _("Weight unknown for {unknown} of {all} deliveries.", **counts)

    @property
    def has_pickups(self) -> bool:
        return bool(self._orders("pickup"))

    @property
    def loadings(self) -> list[Loading]:
        lines, loadings = {line.visit.position: line for line in self.lines}, []
        for at, parcels in sorted(self._loaded.items()):
            if at:
                title = _("Stop {stop}: {title}", stop=lines[at].label, title=lines[at].title)
            else:
                title = _("Before leaving {depot}", depot=self.depot)
            items = (item for line in parcels if line.visit.order for item in line.visit.order.items)
            total = self.in_words(line.visit.load for line in parcels)
            loadings.append(Loading(title, parcels, total, product_totals(items), at))
        return loadings

    def in_words(self, loads: Iterable[Goods]) -> str:
        """Return the total of these loads, such as `3 crates, 12.5 kg`."""
        return ", ".join(load_words(loads, self.unit_name))

    def other_end(self, line: SheetLine) -> str:
        """Where a shipment goes to or comes from, with that stop if it is on this sheet."""
        if not (order := line.visit.order) or order.kind != "shipment":
            return ""
        kind = "delivery" if line.visit.kind == "pickup" else "pickup"
        stop, address = self._labels.get((line.delivery_id, kind)), address_of(order.at(kind))
        if kind == "delivery":
            text = translatable("To stop {stop}: {address}") if stop else translatable("To: {address}")
        else:
            text = translatable("From stop {stop}: {address}") if stop else translatable("From: {address}")
        return _(text, stop=stop, address=address)

    def orders_at_door(self, line: SheetLine) -> list[str]:
        """Those of this stop and of the stops next to it that have the same place and address."""
        return self._doors[line.visit.position]

    def moved_at(self, line: SheetLine) -> list[Moved]:
        """First what leaves the vehicle, then what comes aboard."""
        collect = pgettext("before an amount", "Collect")
        if line.visit.kind == "delivery":
            moves = {"": [line.visit.load], collect: [line.visit.collect]}
        elif line.visit.kind == "pickup":
            moves = {collect: [line.visit.load, line.visit.collect]}
        else:
            loaded = self._loaded.get(line.visit.position, []) if line.visit.kind != "start" else []
            moves = {
                pgettext("before an amount", "Unload"): [*line.unloads],
                pgettext("before an amount", "Load") if line.unloads else "": [
                    each.visit.load for each in loaded
                ],
            }
        return [
            Moved(verb, load_words(filter(None, loads), self.unit_name))
            for verb, loads in moves.items()
            if any(loads)
        ]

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
        for _door, group in groupby(visits, lambda line: (line.visit.point, line.address)):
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
