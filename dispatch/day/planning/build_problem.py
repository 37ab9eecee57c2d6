"""Some of a day's routes and deliveries as the solver's problem. Building it changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from data.day.plans import StopRow
from data.records.orders import DeliveryRow
from dispatch.day.model import progress
from dispatch.day.model.breaks import still_due
from dispatch.day.model.cargo import lacks_capacity
from dispatch.day.model.costs import rates_of
from dispatch.day.model.day import Day
from dispatch.day.model.rides import ride_limit_s
from dispatch.day.model.route import Point, RouteViolation, StoredRoute, end_of, point_of, start_of
from dispatch.day.model.units import seconds_up
from dispatch.day.planning.trip_states import sequence_of, trip_so_far
from dispatch.day.planning.zoning import Zoning
from dispatch.places.doors import door_of
from dispatch.places.networks import STRAIGHT_LINES, Network
from dispatch.places.profiles import profile_of
from solver.evaluation.schedule import Schedule
from solver.evaluation.violations import Violation
from solver.model.amounts import Amount, total
from solver.model.problem import (
    HORIZON,
    NO_LIMIT,
    Activity,
    Break,
    Delivery,
    Load,
    Pickup,
    Problem,
    Route,
    Source,
    Step,
    Underway,
    Vehicle,
)
from solver.model.travel import one_leg

ANY_NUMBER_OF_TRIPS = 1000  # max_trips binds an advance plan, never a vehicle that has left
_BEYOND_ANY_PRIORITY = 5 * 10**9

Call = tuple[str, str]  # `load` and a depot, or `handover` and a stranded vehicle


@dataclass
class Numbering:
    """The numbers of places, doors, sources and road networks. The days of a period share one."""

    places: dict[Point, int] = field(default_factory=dict)
    doors: dict[tuple[int | str, ...], int] = field(default_factory=dict)
    calls: dict[Call, int] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    networks: dict[Network, int] = field(default_factory=dict)


class DayProblem:
    """`whole` holds all that lies ahead of these routes, the stops being driven to included.

    `stored` has the routes as of now, and `steps` their stops ahead as the solver's.
    """

    def __init__(
        self,
        day: Day,
        routes: Sequence[StoredRoute],
        delivery_ids: Sequence[str],
        numbering: Numbering | None = None,
    ) -> None:
        self.day, self.ids = day, delivery_ids
        self.vehicle_ids = [route.vehicle_id for route in routes]
        self.vehicle_index = {vehicle_id: index for index, vehicle_id in enumerate(self.vehicle_ids)}
        self.index = {delivery_id: index for index, delivery_id in enumerate(delivery_ids)}
        self._cargo = day.cargo
        self.zoning = Zoning(day, self.vehicle_ids, delivery_ids)
        numbering = numbering or Numbering()
        self._places, self._doors, self._sources = numbering.places, numbering.doors, numbering.sources
        self._calls = numbering.calls
        deliveries = [self._delivery(day.deliveries[delivery_id]) for delivery_id in delivery_ids]
        ballast = self._ballast(routes)
        self._movers = dict(
            zip(self.vehicle_ids, day.movers(self.vehicle_ids, numbering.networks), strict=True)
        )
        self.vehicles = [self._vehicle(route, ballast[route.vehicle_id]) for route in routes]
        self.points, self.calls = list(self._places), list(self._calls)
        allowed = day.plan.max_late_s, day.plan.max_overtime_s
        margin = seconds_up(day.settings.margin_min)
        travel, *other_roads = day.travel(self.points, numbering.networks or [STRAIGHT_LINES])
        self.whole = Problem(
            travel,
            list(self._sources),
            self.vehicles,
            deliveries,
            day.plan.objective,
            *allowed,
            margin,
            traffic=day.traffic,
            other_roads=other_roads,
        )
        self.steps = [self.route_of(route.vehicle_id, route.steps) for route in routes]
        self.stored = list(routes)

    def route_of(self, vehicle_id: str, stops: Iterable[StopRow]) -> Route:
        """Less any handover that none of this problem's deliveries needs."""
        depot_id = self.day.vehicles[vehicle_id].depot_id
        route: list[Step] = []
        for stop in stops:
            call = stop.kind, depot_id if stop.kind == "load" else stop.source_id or ""
            if stop.delivery_id:
                index = self.index[stop.delivery_id]
                route.append(
                    Pickup(index) if stop.kind == "pickup" and self.whole.deliveries[index].pickup else index
                )
            elif call in self._calls:
                route.append(Load(self._calls[call]))
        return tuple(route)

    def heading_to(self, vehicle: int, first: Route) -> tuple[StoredRoute, Vehicle]:
        """Return the route and the vehicle from which to plan, if this step is to be its next."""
        route, own, now = self.stored[vehicle], self.whole.vehicles[vehicle], self.day.clock.now
        if not own.underway or not first or route.silent or now <= own.underway.time:
            return route, own
        _, drive = one_leg(self.whole.travel_of(own), own.underway.place, self.whole.place(first[0]))
        route = progress.head_for(route, now, drive, self.whole.traffic_of(own))
        underway = replace(own.underway, time=route.progress.from_s)
        return route, replace(own, underway=underway, break_=self._break_due(route))

    def by_id(
        self, vehicle: int, violations: Iterable[Violation], *, allowed: bool = False
    ) -> list[RouteViolation]:
        """The solver's violations with the day's names for orders, dimensions and zones."""
        found, own = [], self.day.vehicles[self.vehicle_ids[vehicle]]
        for cause, amount, delivery, dimension in violations:
            delivery_id = None if delivery is None else self.ids[delivery]
            if cause == "skill" and self.zoning.bars(own, delivery_id or ""):
                found.append(RouteViolation("zone", 1, delivery_id=delivery_id))
                if not (amount := amount - 1):
                    continue
            name = None if dimension is None else self.day.dimensions[dimension]
            if cause == "overload" and name and lacks_capacity(own, name):
                found.append(RouteViolation("no_capacity", amount, name, allowed, delivery_id))
                continue
            if cause == "sequence" and delivery_id:
                name = self.day.deliveries[delivery_id].sequence
            found.append(RouteViolation(cause, amount, name, allowed, delivery_id))
        return found

    def breaches(self, vehicle: int, timed: Schedule) -> list[RouteViolation]:
        return self.by_id(vehicle, timed.violations) + self.by_id(vehicle, timed.penalties, allowed=True)

    def _place(self, point: Point) -> int:
        return self._places.setdefault(point, len(self._places))

    def _source(self, kind: str, source_id: str) -> int:
        if (kind, source_id) not in self._calls:
            self._calls[kind, source_id] = len(self._sources)
            if kind == "handover" and (stranded := self.day.breakdown_of(source_id)):
                place = self._place((stranded.from_lat, stranded.from_lon))
                self._sources.append(Source(place, seconds_up(self.day.settings.service_min), stranded=True))
            else:
                depot = self.day.depots[source_id]
                self._sources.append(Source(self._place((depot.lat, depot.lon)), seconds_up(depot.load_min)))
        return self._calls[kind, source_id]

    def _door(self, place: int, row: DeliveryRow) -> int:
        """Orders share a visit only if they are for one customer at one address."""
        return self._doors.setdefault((place, *door_of(row)), len(self._doors))

    def _delivery(self, row: DeliveryRow) -> Delivery:
        day, place = self.day, self._place(point_of(row))
        holder, source, ready = row.aboard_vehicle_id, None, day.clock.ready(row)
        if holder and (stranded := day.breakdown_of(holder)):
            source, ready, holder = self._source("handover", holder), stranded.from_s, None
        elif row.depot_id and not holder:
            source = self._source("load", row.depot_id)
        forced = bool(row.forced) and row.id in day.serving
        only = holder or (day.serving[row.id] if forced else row.pinned_vehicle_id)
        pickup = self._pickup(row) if row.awaits_pickup and not row.aboard_vehicle_id else None
        return Delivery(
            place=place,
            amount=self._cargo.brought(row),
            collect=self._cargo.collected(row),
            collect_only=row.kind == "pickup",
            pickup=pickup,
            service=day.service_s(row),
            windows=day.clock.stop_windows(row, "pickup" if row.kind == "pickup" else "delivery"),
            priority=_precedence(row, day.can_wait.get(row.id)),
            skills=self.zoning.needed(row),
            door=self._door(place, row),
            ready=ready,
            source=source,
            vehicle=self.vehicle_index.get(only, len(self.vehicle_ids)) if only else None,
            aboard=holder is not None,
            forced=forced,
            preferred=self.vehicle_index.get(day.preferred.get(row.id, "")),
            buffer=day.buffer_s(row),
            crew=row.crew,
            sequence=row.sequence and sequence_of(day, row),
            max_ride=ride_limit_s(row),
            riding_since=day.riding_since(row) if row.max_ride_min else None,
            picked_up=row.kind == "shipment" and not pickup,
        )

    def _break_due(self, route: StoredRoute) -> Break | None:
        return still_due(route, self.day.break_of(route.vehicle_id))

    def _pickup(self, shipment: DeliveryRow) -> Activity:
        row = shipment.at("pickup")
        place = self._place(point_of(row))
        service, windows = self.day.service_s(row), self.day.clock.stop_windows(shipment, "pickup")
        return Activity(place, service, windows, self._door(place, row), self.day.buffer_s(row))

    def _ballast(self, routes: Sequence[StoredRoute]) -> dict[str, list[DeliveryRow]]:
        """By vehicle, the parcels aboard that are on no stop ahead, nor presumed delivered."""
        ballast: dict[str, list[DeliveryRow]] = {route.vehicle_id: [] for route in routes}
        if any(route.left for route in routes):
            gone = {stop.delivery_id for route in routes for stop in route.presumed}
            for row in self.day.deliveries.values():
                if row.aboard_vehicle_id in ballast and row.id not in self.index and row.id not in gone:
                    ballast[row.aboard_vehicle_id].append(row)
        return ballast

    def _underway(self, route: StoredRoute, ballast: list[DeliveryRow]) -> Underway:
        collected = presumed_collected(self.day, route.presumed)
        served = (row for row in ballast if row.status == "delivered")
        has_collected = any(row.kind == "pickup" or any(self._cargo.collected(row)) for row in served)
        return Underway(
            self._place(route.origin),
            route.progress.from_s,
            route.row.begin_s,
            total([*map(self._cargo.aboard, ballast), collected]),
            collected=any(collected) or has_collected,
            distance=route.passed_m,
            stops=sum(stop.delivery_id is not None for stop in route.passed),
            trip=trip_so_far(self.day, route),
        )

    def _vehicle(self, route: StoredRoute, ballast: list[DeliveryRow]) -> Vehicle:
        row, clock = self.day.vehicles[route.vehicle_id], self.day.clock
        depot = self.day.depot_point(row.id)
        first, last = start_of(row, depot), end_of(row, depot)
        # In an hour that is repeated, a shift starts at the second pass unless its route begins sooner.
        start = clock.date.elapsed(row.shift_start, up_to=route.row.begin_s if route.exists else HORIZON)
        return Vehicle(
            depot=self._source("load", row.depot_id),
            capacity=self._cargo.capacity(row),
            shift_start=max(start, clock.now),
            shift_end=clock.elapsed(row.shift_end),
            skills=self.zoning.held(row),
            break_=self._break_due(route),
            max_work=HORIZON if row.max_work_min is None else int(row.max_work_min * 60),
            max_trips=ANY_NUMBER_OF_TRIPS if route.left else row.max_trips,
            returns=last is not None,
            underway=self._underway(route, ballast) if route.left else None,
            locked=bool(route.row.locked),
            rates=rates_of(row, self.day.settings),
            start=None if first == depot or route.left else self._place(first),
            end=None if last is None or last == depot else self._place(last),
            speed_factor=self._movers[row.id].speed_factor,
            roads=self._movers[row.id].roads,
            in_traffic=profile_of(row).has_motor,
            reloading=seconds_up(self.day.depots[row.depot_id].assumed_for(row)),
            max_stops=row.max_stops or NO_LIMIT,
            max_distance=NO_LIMIT if row.max_km is None else int(row.max_km * 1000),
            crew=row.crew,
            deliveries_first=bool(row.deliveries_first),
            leaves_at_shift_start=bool(row.leave_at_shift_start),
            end_is_depot=last not in (None, depot) and self.day.ends_at_a_depot(row.id),
        )


def _precedence(row: DeliveryRow, can_wait: bool | None) -> int:
    """A promise comes first, and an order that can wait last. Among equals, a fixed date comes first."""
    if row.promised:
        return _BEYOND_ANY_PRIORITY
    return 2 * row.priority - (can_wait is not None) - (_BEYOND_ANY_PRIORITY if can_wait else 0)


def presumed_collected(day: Day, presumed: Sequence[StopRow]) -> Amount:
    """At these stops, since the last call at the depot among them."""
    since = takewhile(lambda stop: stop.kind != "load", reversed(presumed))
    doors = (
        day.deliveries[stop.delivery_id] for stop in since if stop.delivery_id and not day.picks_up(stop)
    )
    return total(map(day.cargo.collected, doors))
