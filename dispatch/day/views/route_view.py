"""The one view of a route and its stops, as of now. Results, drawings, sheets and pages only format it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from data.day.numbers import StopNumbers
from data.day.plans import StopKind, StopRow
from data.records.orders import AttemptRow, DeliveryRow
from dispatch.day.model.clock import DayClock
from dispatch.day.model.rides import ridden_too_long_s
from dispatch.day.model.route import Point, RouteViolation, StoredRoute, violations_at
from dispatch.day.model.units import minutes_over
from dispatch.day.views import wording
from dispatch.day.views.results import Route, Violation
from dispatch.places.profiles import VAN, Profile, profile_of
from dispatch.records.exchange import goods_collected, goods_not_taken, own_goods

Goods = Mapping[str, float]  # by `units`, `kg` and further names; without `kg` if the weight is unknown
VisitKind = StopKind | Literal["start", "end"]  # a sheet also lists a start or an end away from the depot

LATE_CAUSES = "late", "late_pickup"
_CALL_STATUSES = {"ahead": "planned", "presumed": "presumed", "done": "done"}  # of a load, handover or break


class Chance(NamedTuple):
    """When an open stop will probably be served, on the wall clock, and its chance of being on time."""

    earliest_s: int
    latest_s: int
    on_time: float | None  # None without a window


class Lateness(NamedTuple):
    seconds: int
    allowed: bool  # by the plan's max_late_min
    pickup: bool  # it is a shipment's pickup
    ride: bool  # it is late for its longest ride, and not for its window

    @property
    def minutes(self) -> int:
        return minutes_over(self.seconds)


class Visit(NamedTuple):
    """A stop as people see it. Its times are seconds from midnight, as the wall clock shows them."""

    vehicle_id: str
    position: int
    kind: VisitKind
    lat: float | None
    lon: float | None
    arrival_s: int
    eta_s: int
    departure_s: int
    order: DeliveryRow | None = None
    place: DeliveryRow | None = None  # the order, with the address and the windows of this stop
    source_id: str | None = None  # the depot of a load, or the vehicle of a handover
    status: str = ""  # that of its attempt, or of its open order; else `planned`, `presumed` or `done`
    done: bool = False
    note: str | None = None  # of its attempt
    broken: Sequence[RouteViolation] = ()
    chance: Chance | None = None
    wait_min: int = 0
    leg_m: int = 0
    trip: int = 0
    cumulative_g: int = 0
    cumulative_units: int = 0
    aboard_g: int = 0
    aboard_units: int = 0
    finished_s: int | None = None  # when a visit to a door was reported to be over; None if that is assumed
    number: int | None = None  # by which its driver knows it; a break that was added later has none

    @property
    def time_s(self) -> int:
        """Return the one time by which to list the stop: the reported one if there is any, else its ETA."""
        return self.eta_s if self.finished_s is None else self.finished_s

    @property
    def delivery_id(self) -> str:
        """It is empty at a stop that serves no order."""
        return self.order.id if self.order else ""

    @property
    def point(self) -> Point | None:
        """Return where the driver must go. A break has no place of its own."""
        return None if self.kind == "break" or self.lat is None or self.lon is None else (self.lat, self.lon)

    @property
    def at_sender(self) -> bool:
        """Tell whether this is the first of a shipment's two stops."""
        return self.place is not self.order

    @property
    def outcome(self) -> str:
        """Say what became of a finished visit to a door. It is empty for any other."""
        if self.status in ("delivered", "collected"):
            return "Collected" if self.kind == "pickup" else "Delivered"
        return "Failed" if self.status == "failed" else ""

    @property
    def late(self) -> Lateness | None:
        return lateness(self.broken)

    @property
    def violations(self) -> list[Violation]:
        return wording.violations(self.vehicle_id, self.broken) if self.broken else []

    @property
    def load(self) -> Goods:
        """Return the order's own goods."""
        return own_goods(self.order) if self.order else {}

    @property
    def handed_over(self) -> AttemptRow | None:
        """Return the attempt, if this is the visit at which the order was delivered."""
        return self.order.attempts[-1] if self.status == "delivered" and self.order else None

    @property
    def collect(self) -> Goods:
        """Return what else comes back from the door. A shipment's comes from where it is delivered."""
        if not (order := self.order) or self.at_sender or order.kind == "pickup":
            return {}
        return goods_collected(order)

    @property
    def brought_back(self) -> list[Goods]:
        """Return what goes from this door to a depot."""
        if not (order := self.order) or self.at_sender or self.status == "failed":
            return []
        return [goods for goods in (goods_collected(order), goods_not_taken(order)) if goods]


class RouteView(NamedTuple):
    stored: StoredRoute
    summary: Route
    visits: list[Visit]
    numbering: StopNumbers | None = None  # from when its driver has a sheet or a link


def visit_of(
    route: StoredRoute,
    stop: StopRow,
    order: DeliveryRow | None,
    day_clock: DayClock,
    chance: Chance | None,
    number: int | None,
) -> Visit:
    """Return the view of a stop. One that is done takes its status and its lateness from its attempt."""
    place, note, clock, now = order and order.at(stop.kind), None, day_clock.date, day_clock.live
    # A route that is dispatched early still has before it a break that is planned before its departure.
    to_come = stop.state == "done" and route.silent and now is not None and now < stop.eta_s
    state = "ahead" if to_come else stop.state
    status: str = order.status if order else _CALL_STATUSES[state]
    broken = violations_at(stop) if stop.violations else ()
    finished = None
    if order and stop.attempt:
        attempt = order.attempts[stop.attempt - 1]
        if attempt.finished_s is not None and attempt.time_source != "assumed":
            finished = clock.wall(attempt.finished_s)
        status, note, cause = attempt.status, attempt.note, "late" if place is order else "late_pickup"
        broken = [RouteViolation(cause, attempt.late_s, delivery_id=order.id)] if attempt.late_s else ()
        if status == "delivered" and (excess := ridden_too_long_s(order, route)):
            broken = [*broken, RouteViolation("max_ride", excess, delivery_id=order.id)]
    times = clock.wall(stop.arrival_s), clock.wall(stop.eta_s), clock.wall(stop.departure_s)
    wait_min = stop.eta_s // 60 - stop.arrival_s // 60
    return Visit(
        route.vehicle_id, stop.position, stop.kind, stop.lat, stop.lon, *times, order, place, stop.source_id,
        status, state == "done", note, broken, chance, wait_min, stop.distance_m, stop.trip,
        stop.cumulative_g, stop.cumulative_units, stop.aboard_g, stop.aboard_units, finished, number,
    )  # fmt: skip


def lateness(violations: Sequence[RouteViolation]) -> Lateness | None:
    """Return how late a stop with these violations is, if it is. A missed window counts before a ride."""
    found = (
        Lateness(each.amount, bool(each.allowed), each.cause == "late_pickup", each.cause == "max_ride")
        for each in violations
        if each.cause in LATE_CAUSES or each.cause == "max_ride"
    )
    return min(found, key=lambda late: (late.allowed, late.ride), default=None) if violations else None


def late_stops(route: StoredRoute) -> list[tuple[str, StopRow, Lateness]]:
    """Return the unreported stops that are expected late, each after its order's id."""
    return [
        (stop.delivery_id, stop, late)
        for stop in route.unreported
        if stop.violations and stop.delivery_id and (late := lateness(violations_at(stop)))
    ]


class Course(NamedTuple):
    """The places that a route passes through, which every drawing of it joins by that profile's roads."""

    points: tuple[Point, ...]
    profile: Profile = VAN


def course_of(route: StoredRoute) -> Course:
    """Return its start, each stop but a break, and any end. A stranded vehicle ends where it stands."""
    stops = (stop for stop in route.stops if stop.kind != "break")
    points = [(stop.lat, stop.lon) for stop in stops if stop.lat is not None and stop.lon is not None]
    end = route.origin if route.stranded else route.end
    return Course((route.start, *points, *filter(None, [end])), profile_of(route.row.vehicle))
