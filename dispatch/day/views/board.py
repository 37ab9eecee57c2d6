"""A whole day for a reader that shows little of it at a time.

What covers the day (searching, sorting, a map) works on light tuples. Full records are made on demand, since
making 10,000 of them takes several times longer than reading the day.
"""

from collections import Counter
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from data.day.usage import Placement, current_stop
from data.records.listing import searched_texts
from data.records.orders import ORDER_DECLARATIONS, BookingStatus, DeliveryRow, Kind
from dispatch.core.dates import settings_on
from dispatch.core.desk import Desk
from dispatch.day.model.route import delivery_ids
from dispatch.day.views.present import placement
from dispatch.day.views.read import Reading
from dispatch.day.views.results import Stop
from dispatch.day.views.route_view import Course, Visit, course_of, late_stops
from dispatch.learning.plan_estimates import minutes_at_door
from dispatch.records.earlier_attempts import earlier_attempts
from dispatch.records.fixed_dates import flexible_on
from dispatch.records.models import BY_NAME, Delivery
from dispatch.records.occurrences import unbooked_occurrences

_OPTIONAL = ("standing_id", *(name for name, field in ORDER_DECLARATIONS.items() if not field.default))


class DeliveryLine(NamedTuple):
    id: str
    status: BookingStatus
    unfinished: bool
    customer: str | None
    address: str | None
    kind: Kind
    awaits_pickup: bool
    located: bool
    pickup_lat: float | None
    pickup_lon: float | None
    lat: float | None
    lon: float | None
    weight_kg: float | None
    units: int
    priority: int
    sample: bool
    closes_s: int | None  # the end of its last window
    vehicle_id: str | None  # None on no route, like the next two
    position: int | None
    eta_s: int | None


class Board:
    def __init__(self, desk: Desk, date: str, earlier: "Board | None" = None) -> None:
        """What has not changed since an `earlier` one is taken from that."""
        with desk.read():
            awaited = unbooked_occurrences(desk, date)
            self._stored: Reading = Reading(desk, date, earlier=earlier._stored if earlier else None)
            self._settings = settings_on(desk, date, self._stored.stored)
            self._earlier_attempts = earlier_attempts(desk, self._stored.deliveries.values())
        self.plan = self._stored.plan()
        """Its routes come without stops."""
        self.awaited: frozenset[str] = frozenset(row.id for row in awaited)
        """The standing orders that planning has yet to add. They are listed, but the plan leaves them out."""
        self._rows: dict[str, DeliveryRow] = self._stored.deliveries | {row.id: row for row in awaited}
        self._placed: dict[str, list[Placement]] = {}
        self.deliveries: dict[str, DeliveryLine] = {}
        self._place(earlier)
        found = (
            (name, late) for route in self._stored.routes.values() for name, _, late in late_stops(route)
        )
        self.late = dict(sorted(found, key=lambda pair: (not pair[1].allowed, pair[1].minutes)))
        """By order, the lateness of its worst unreported stop."""

    def _place(self, earlier: "Board | None") -> None:
        """Give each order its stops and its line."""
        now, stale = self._stored, set(self._rows)
        if earlier and now.unchanged:
            then, self._placed = earlier._stored, dict(earlier._placed)
            stale = {name for name, row in self._rows.items() if row is not earlier._rows.get(name)}
            for vehicle_id, route in (*then.routes.items(), *now.routes.items()):
                stale.update(() if vehicle_id in now.unchanged else delivery_ids(route.stops))
        self._placed.update((name, []) for name in stale)
        for route in now.routes.values():
            for stop in route.stops:
                if stop.delivery_id in stale:
                    self._placed[stop.delivery_id].append(placement(route, stop))
        for name, row in self._rows.items():
            kept = earlier and name not in stale and earlier.deliveries[name]
            self.deliveries[name] = kept or _line(row, current_stop(row, self._placed[name]))

    def flexible(self, desk: Desk) -> set[str]:
        """Return the ids of the orders that planning may still give another date."""
        return flexible_on(desk, self.plan.date, self._rows.values())

    def delivery(self, delivery_id: str) -> Delivery:
        row, clock = self._rows[delivery_id], self._stored.clock
        service_min = minutes_at_door(row, self._stored.estimates, self._settings)
        delivery = Delivery.of(row, service_min, clock, self._placed.get(delivery_id, ()))
        delivery.earlier_attempts = self._earlier_attempts.get(delivery_id)
        return delivery

    @cached_property
    def used(self) -> frozenset[str]:
        """The optional fields that some delivery of the day has."""
        rows = self._rows.values()
        crew = ["crew"] if any(row.crew > 1 for row in rows) else []
        return frozenset([*crew, *(name for name in _OPTIONAL if any(map(attrgetter(name), rows)))])

    @cached_property
    def kinds(self) -> Counter[Kind]:
        return Counter(line.kind for line in self.deliveries.values())

    @property
    def usual_kind(self) -> Kind:
        return max(self.kinds, key=self.kinds.__getitem__, default="delivery")

    def names(self, field: str) -> list[str]:
        """Those in the day's `amounts`, `collect` or `details`."""
        return self._names[field]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        rows = self._rows.values()
        return {
            field: list({name: None for pairs in map(attrgetter(field), rows) for name, _ in pairs})
            for field in BY_NAME
        }

    def part(self, delivery_id: str, field: str, name: str) -> float:
        """One of a delivery's `amounts`, or of what it is to `collect`, to sort by."""
        return float(dict(getattr(self._rows[delivery_id], field)).get(name, 0))

    def text(self, line: DeliveryLine) -> str:
        """All that a delivery can be found by."""
        row = self._rows[line.id]
        texts = [*searched_texts(row), line.vehicle_id, None if row.kind == "delivery" else row.kind]
        return " ".join(filter(None, texts))

    def stops(self, vehicle_id: str) -> list[Stop]:
        return self._stored.stops(vehicle_id)

    def number(self, vehicle_id: str, position: int) -> int | None:
        return self._stored.number(vehicle_id, position)

    def course(self, vehicle_id: str) -> Course:
        return course_of(self._stored.routes[vehicle_id])

    def visits(self, vehicle_id: str) -> list[Visit]:
        return self._stored.view(vehicle_id).visits


def _line(row: DeliveryRow, placement: Placement | None) -> DeliveryLine:
    return DeliveryLine(
        row.id,
        row.status,
        row.unfinished,
        row.customer,
        row.address,
        row.kind,
        row.awaits_pickup,
        row.located,
        row.pickup_lat,
        row.pickup_lon,
        row.lat,
        row.lon,
        row.weight_kg,
        row.units,
        row.priority,
        row.sample,
        row.windows[-1][1] if row.windows else None,
        *(placement[1:4] if placement else (None, None, None)),
    )
