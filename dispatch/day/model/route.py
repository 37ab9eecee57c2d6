"""A stored route with its stops: first those that the vehicle has passed, then those that lie ahead."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from data.day.plans import ProgressRow, RouteRow, StopRow, ViolationRow
from data.records.fleet import DepotRow, VehicleRow
from data.records.orders import DeliveryRow

Point = tuple[float, float]

_ROUNDING = 0.0002  # in degrees: about 20 m


class RouteViolation(NamedTuple):
    """A violation that is taken out of its route, and so names its order."""

    cause: str
    amount: int
    dimension: str | None = None  # of an overload; or `first` or `last`, for a stop that is out of turn
    allowed: bool = False  # lateness or overtime that the plan may have
    delivery_id: str | None = None

    @property
    def row(self) -> ViolationRow:
        return ViolationRow(self.cause, self.amount, self.dimension, self.allowed)


@dataclass(frozen=True)
class StoredRoute:
    """It never changes: `progress.py` and `planning/apply_solution.py` make the next one."""

    row: RouteRow
    stops: list[StopRow]
    # Set while its stops are put off because a report is overdue. That is never stored; this route is.
    before_overdue: "StoredRoute | None" = field(default=None, compare=False, repr=False)

    @property
    def vehicle_id(self) -> str:
        return self.row.vehicle_id

    @property
    def left(self) -> bool:
        return self.row.progress is not None

    @property
    def progress(self) -> ProgressRow:
        assert self.row.progress
        return self.row.progress

    @property
    def stranded(self) -> bool:
        return self.left and self.progress.stranded

    @property
    def silent(self) -> bool:
        """It has left, and nothing has been heard of it."""
        return self.left and self.progress.left_by != "reported"

    @property
    def exists(self) -> bool:
        """An idle vehicle has a route too, which is not stored."""
        return self.left or bool(self.stops)

    @property
    def start(self) -> Point:
        return self.row.start_lat, self.row.start_lon

    @property
    def end(self) -> Point | None:
        return end_of(self.row.vehicle, (self.row.depot.lat, self.row.depot.lon))

    @property
    def origin(self) -> Point:
        """Where the stops ahead start from, once it has left."""
        return self.progress.from_lat, self.progress.from_lon

    @property
    def work_s(self) -> int:
        return self.row.return_s - self.row.begin_s

    @property
    def last_known_s(self) -> int:
        """When the vehicle left its last finished stop, or its depot. A break is only presumed."""
        times = (stop.eta_s if stop.kind == "break" else stop.departure_s for stop in self.done)
        return max([self.row.departure_s, *times])

    @cached_property
    def passed(self) -> list[StopRow]:
        return [stop for stop in self.stops if stop.state != "ahead"]

    @property
    def passed_m(self) -> int:
        """The distance up to `origin`."""
        return sum(stop.distance_m for stop in self.passed) + (self.progress.from_m if self.left else 0)

    @cached_property
    def done(self) -> list[StopRow]:
        return [stop for stop in self.passed if stop.state == "done"]

    @property
    def presumed(self) -> list[StopRow]:
        return self.passed[len(self.done) :]

    @property
    def overtaken(self) -> list[StopRow]:
        """The stops at doors that are presumed because a later one was reported."""
        return [] if self.silent else [stop for stop in self.presumed if stop.delivery_id]

    @property
    def presumed_by_clock(self) -> list[StopRow]:
        """The stops that are presumed only because they were due. News from the vehicle takes that back."""
        return self.presumed[len(self.overtaken) :]

    @property
    def last_known_place(self) -> Point:
        """Where its last finished stop is, or else its start."""
        return next((point_of(stop) for stop in reversed(self.done) if stop.kind != "break"), self.start)

    @property
    def presumed_before_depot(self) -> list[str]:
        """The deliveries whose stops are presumed, and a call at the depot after them."""
        calls = [at for at, stop in enumerate(self.presumed) if stop.kind == "load"]
        return delivery_ids(self.presumed[: max(calls, default=0)])

    @cached_property
    def unreported(self) -> list[StopRow]:
        return self.stops[len(self.done) :]

    @property
    def awaited(self) -> list[StopRow]:
        """Those of which news is still to be expected in their turn."""
        return self.unreported if self.silent else self.ahead

    @cached_property
    def ahead(self) -> list[StopRow]:
        return self.stops[len(self.passed) :]

    @cached_property
    def steps(self) -> list[StopRow]:
        """The stops ahead without the breaks, which the schedule places."""
        return [stop for stop in self.ahead if stop.kind != "break"]

    @cached_property
    def open_ids(self) -> list[str]:
        return delivery_ids(self.unreported)

    @cached_property
    def ids_ahead(self) -> list[str]:
        return delivery_ids(self.ahead)

    @property
    def heading_for(self) -> set[str]:
        """The deliveries for whose sake the first stop ahead is made."""
        first = self.steps[0]
        return {first.delivery_id} if first.delivery_id else {*self.trip_ids(first.trip)}

    @cached_property
    def violations(self) -> list[RouteViolation]:
        """Those of the whole route, and of its open stops."""
        found = [RouteViolation(*each) for each in self.row.violations]
        return found + [each for stop in self.unreported if stop.violations for each in violations_at(stop)]

    def last_loads(self, passed: list[StopRow]) -> StopRow:
        """Return the last of these stops or, if there is none, a stop with the loads at the start."""
        if passed:
            return passed[-1]
        start = self.row.start_load
        return self.stops[0]._replace(cumulative=(0,) * len(start), aboard=start, trip=1)

    def trip_ids(self, trip: int) -> list[str]:
        """The open deliveries whose parcels come aboard at the start of that trip."""
        return delivery_ids([stop for stop in self.unreported if stop.trip == trip])

    def open_pickup(self, delivery: DeliveryRow) -> StopRow | None:
        """That of a shipment, until it is reported."""
        stops = self.unreported if delivery.kind == "shipment" else ()
        return next(
            (stop for stop in stops if stop.delivery_id == delivery.id and stop.kind == "pickup"), None
        )

    def stop_of(self, delivery_id: str) -> StopRow:
        """Its last, which is open if any is."""
        return next(stop for stop in reversed(self.stops) if stop.delivery_id == delivery_id)


def route_id_of(date: str, vehicle_id: str) -> str:
    return f"{date}-{vehicle_id}"


def end_of(vehicle: VehicleRow, depot: Point) -> Point | None:
    """None if its route ends at the last stop."""
    return own_end_of(vehicle) or (depot if vehicle.returns_to_depot else None)


def own_end_of(vehicle: VehicleRow) -> Point | None:
    return None if vehicle.end_lat is None or vehicle.end_lon is None else (vehicle.end_lat, vehicle.end_lon)


def depot_at(point: Point | None, depots: Iterable[DepotRow]) -> DepotRow | None:
    """Return the depot that is at this point, allowing for coordinates that were rounded."""
    return next((row for row in depots if point and math.dist(point, (row.lat, row.lon)) <= _ROUNDING), None)


def start_of(vehicle: VehicleRow, depot: Point) -> Point:
    if vehicle.start_lat is not None and vehicle.start_lon is not None:
        return vehicle.start_lat, vehicle.start_lon
    return depot


def violations_at(stop: StopRow) -> list[RouteViolation]:
    return [RouteViolation(*each, stop.delivery_id) for each in stop.violations]


def delivery_ids(stops: Iterable[StopRow]) -> list[str]:
    """Each once, in order."""
    return list({stop.delivery_id: None for stop in stops if stop.delivery_id})


def numbered(stops: Iterable[StopRow]) -> list[StopRow]:
    return [stop if stop.position == at else stop._replace(position=at) for at, stop in enumerate(stops, 1)]


def point_of(located: DeliveryRow | StopRow) -> Point:
    assert located.lat is not None and located.lon is not None
    return located.lat, located.lon


def picks_up(stop: StopRow, order: DeliveryRow) -> bool:
    """Tell whether the stop is the first of a shipment's two."""
    return stop.kind == "pickup" and order.kind == "shipment"


def one_visit(first: StopRow, second: StopRow) -> bool:
    return bool(first.delivery_id and second.delivery_id) and all(
        getattr(first, name) == getattr(second, name) for name in ("lat", "lon", "eta_s", "departure_s")
    )


def worsened(before: Iterable[RouteViolation], after: Iterable[RouteViolation]) -> list[RouteViolation]:
    """The violations that are new or larger."""
    growth: Counter[RouteViolation] = Counter()
    after = list(after)
    for sign, violations in ((-1, before), (1, after)):
        for each in violations:
            growth[each._replace(amount=0, allowed=False)] += sign * each.amount
    return [each for each in after if growth[each._replace(amount=0, allowed=False)] > 0]
