"""One date's plan in memory. Routes are loaded when first touched; the repository stores what differs."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol, Self

from data.day.plans import LeftBy, PlanRow, ProgressRow, ReasonRow, RouteRow, StopRow
from data.records.fleet import DepotRow, VehicleRow
from data.records.orders import DeliveryRow, Status
from data.records.zones import ZoneRow
from dispatch.core.errors import DispatchError, unknown
from dispatch.core.messages import Message
from dispatch.core.settings import Settings
from dispatch.core.traffic import factors_on
from dispatch.day.messages import Say
from dispatch.day.model import progress
from dispatch.day.model.advancing import Present, advance, held_by
from dispatch.day.model.cargo import Cargo
from dispatch.day.model.clock import DayClock
from dispatch.day.model.loads import in_dimensions
from dispatch.day.model.rides import ride_begins
from dispatch.day.model.route import (
    Point,
    StoredRoute,
    delivery_ids,
    depot_at,
    end_of,
    picks_up,
    point_of,
    route_id_of,
)
from dispatch.day.model.units import seconds_up
from dispatch.learning.estimates import Estimates
from dispatch.places.doors import door_at
from dispatch.places.networks import Network
from dispatch.places.profiles import Profile, profile_of, traffic_for
from dispatch.places.road_area import RoadArea
from dispatch.places.travel import speed_on
from solver.model.problem import HORIZON, Break
from solver.model.traffic import NO_TRAFFIC, Traffic
from solver.model.travel import Travel, VehicleTravel, one_leg


class Moving(NamedTuple):
    """How a vehicle travels, as the solver has it."""

    speed_factor: float
    roads: int


Absence = Literal["date", "rota"]  # what gives a driver the day off


class Records(Protocol):
    """What a day asks of its repository as it goes."""

    def stops(self, route_ids: Iterable[str]) -> dict[str, list[StopRow]]: ...
    def deliveries(self, ids: Iterable[str] | None = None) -> list[DeliveryRow]: ...
    def delivery(self, delivery_id: str) -> DeliveryRow: ...
    def ids_aboard(self, vehicle_ids: Iterable[str]) -> list[str]: ...
    def vehicles_serving(self, delivery_ids: Iterable[str]) -> set[str]: ...
    def paths_ahead(self) -> dict[str, list[tuple[float, float, int]]]: ...
    def network(self, profile: Profile, day: "Day") -> Network: ...
    def travel(self, network: Network, points: list[Point], day: "Day") -> Travel: ...
    def nearest_road(self, point: Point) -> tuple[Point, float] | None: ...

    def road_area(self) -> RoadArea | None: ...
    def zones(self) -> dict[str, ZoneRow]: ...
    def planned_departure(self, vehicle_id: str) -> int | None: ...

    def unplanned(self) -> list[str]:
        """The pending deliveries that planning has not yet tried."""

    def last_reason(self, delivery_id: str) -> ReasonRow | None:
        """Why it was left out, if it has been tried."""

    def reserves(self) -> dict[str, Absence | None]:
        """The sound vehicles that work on this date only if they are called in, and why a driver is off."""


@dataclass
class Day:
    records: Records
    date: str
    clock: DayClock
    settings: Settings
    depots: dict[str, DepotRow]
    vehicles: dict[str, VehicleRow]
    plan: PlanRow
    stored_plan: PlanRow | None
    stored_rows: dict[str, RouteRow]  # by vehicle, like all that follows about routes
    issues: dict[str, int]  # how often each sheet went out
    dimensions: tuple[str, ...]
    given_now: str | None = None
    past: bool = False  # a change then never puts it back in progress
    as_it_was_run: bool = False  # it is past, and has the records of that time
    learned: Estimates | None = None  # as the plan keeps them
    settled_traffic: tuple[float, ...] | None = None  # that with which a past date was run

    routes: dict[str, StoredRoute] = field(default_factory=dict)
    deliveries: dict[str, DeliveryRow] = field(default_factory=dict)
    serving: dict[str, str] = field(default_factory=dict)  # the vehicle of each open stop on a loaded route
    reasons: dict[str, ReasonRow] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    stored_routes: dict[str, StoredRoute] = field(default_factory=dict)
    loaded_routes: dict[str, StoredRoute] = field(default_factory=dict)  # the same, brought up to now
    stored_deliveries: dict[str, DeliveryRow] = field(default_factory=dict)
    untimed: set[str] = field(default_factory=set)  # routes that have changed since they were timed
    touched: set[str] = field(default_factory=set)  # routes that count as changed even if they are as loaded
    adjusted: dict[str, dict[str, Any]] = field(default_factory=dict)  # what now differs on this date
    hired: list[VehicleRow] = field(default_factory=list)
    forgotten: set[str] = field(default_factory=set)  # deliveries whose stored reason no longer holds
    standing_ids: list[str] = field(default_factory=list)  # the standing orders that it has just been given
    copies: list[DeliveryRow] = field(default_factory=list)  # the deliveries that those have become
    preferred: dict[str, str] = field(default_factory=dict)  # each delivery's usual vehicle, while planning
    # While planning, the orders whose date is being chosen, and whether each has a day outside the period.
    can_wait: dict[str, bool] = field(default_factory=dict)
    all_loaded: bool = False

    def fork(self) -> Self:
        """A copy to try something on."""
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set | list):
                setattr(twin, name, value.copy())
        return twin

    @contextmanager
    def as_of(self, time: int) -> Iterator[None]:
        """With its clock put back, if that runs."""
        clock = self.clock
        self.clock = replace(clock, live=clock.live and max(0, time))
        yield
        self.clock = clock

    def load_all(self) -> None:
        self._remember(self.records.deliveries())
        self.all_loaded = True
        self.load(self.vehicles)

    def load(self, vehicle_ids: Iterable[str]) -> None:
        """Read these vehicles' routes and orders, and advance them to now."""
        if not (wanted := [vehicle_id for vehicle_id in vehicle_ids if vehicle_id not in self.routes]):
            return
        rows = [self.stored_rows.get(vehicle_id) or self._idle(vehicle_id) for vehicle_id in wanted]
        stops = self.records.stops(row.id for row in rows)
        if not self.all_loaded:
            ids = {stop.delivery_id for route in stops.values() for stop in route if stop.delivery_id}
            ids.update(self.records.ids_aboard(wanted))
            self._remember(self.records.deliveries(ids - self.deliveries.keys()))
        for row in rows:
            self.stored_routes[row.vehicle_id] = route = StoredRoute(row, stops[row.id])
            self.put(in_dimensions(route, self.dimensions), timed=row.vehicle_id not in self.untimed)
            self.advance(row.vehicle_id, self.stored_plan)
            self.loaded_routes[row.vehicle_id] = self.routes[row.vehicle_id]

    def advance(self, vehicle_id: str, timed_by: PlanRow | None = None) -> None:
        """Bring a route and its orders up to now. By default it was timed by the day as it now is."""
        plan = timed_by or self.plan._replace(traffic=self.traffic.factors if self.traffic.matters else ())
        settings = self.settings.as_kept_by(timed_by) if timed_by else self.settings
        present = Present(self.clock, plan, settings, self.issues)
        before = self.routes[vehicle_id]
        route, moved = advance(before, self.deliveries, present)
        self.routes[vehicle_id] = route
        self.deliveries |= moved
        if moved or route.left != before.left or (self.given_now and route.before_overdue):
            self.touched.add(vehicle_id)

    def find(self, delivery_ids: Iterable[str]) -> list[DeliveryRow]:
        """Return each of the orders once, as of now and with its route loaded. An unknown id is an error."""
        ids = list(dict.fromkeys(delivery_ids))
        if not self.all_loaded:
            self._remember(rows := self.records.deliveries(ids))
            holders = {row.aboard_vehicle_id for row in rows if row.aboard_vehicle_id and not row.unfinished}
            self.load(self.records.vehicles_serving(ids) | holders)
        return [self.deliveries.get(each) or self.records.delivery(each) for each in ids]

    def route(self, vehicle_id: str) -> StoredRoute:
        self.load([vehicle_id])
        return self.routes[vehicle_id]

    def working_vehicle(self, vehicle_id: str) -> VehicleRow:
        if vehicle_id not in self.vehicles:
            raise unknown("vehicle", vehicle_id, self.vehicles)
        if not (vehicle := self.vehicles[vehicle_id]).active:
            say = Say.OUT_OF_SERVICE if vehicle.is_on_rota(self.date) else Say.NOT_ON_THE_ROTA
            raise DispatchError(say(vehicle_id=vehicle_id, date=self.date))
        return self.vehicles[vehicle_id]

    def working(self) -> list[str]:
        return [vehicle.id for vehicle in self.vehicles.values() if vehicle.active]

    def went_out(self, vehicle_id: str) -> bool:
        """Whether its stored route has left. On a past date, every route that has a sheet did."""
        clock = replace(self.clock, live=HORIZON) if self.past and self.clock.live is None else self.clock
        present, row = Present(clock, self.plan, self.settings, self.issues), self.stored_rows.get(vehicle_id)
        return row is not None and (row.progress is not None or present.is_moving(row))

    def breakdown_of(self, vehicle_id: str | None) -> ProgressRow | None:
        """Where and since when the vehicle is stranded, if it is."""
        route = self.routes.get(vehicle_id or "")
        row = route.row if route else self.stored_rows.get(vehicle_id or "")
        return row.progress if row and row.progress and row.progress.stranded else None

    def waiting(self) -> list[DeliveryRow]:
        """Of the loaded deliveries, the unfinished ones that are on no route, highest priority first."""
        rows = (row for row in self.deliveries.values() if row.id not in self.serving and row.unfinished)
        return sorted(rows, key=lambda row: (not row.promised, -row.priority))

    def aboard(self, vehicle_id: str) -> list[DeliveryRow]:
        """With the routes of any rescuers loaded, since one of them may have called by now."""
        self.load([vehicle_id])
        ids = [row.id for row in self.deliveries.values() if row.aboard_vehicle_id == vehicle_id]
        rows = self.find(ids) if self.breakdown_of(vehicle_id) else map(self.deliveries.__getitem__, ids)
        return [row for row in rows if row.aboard_vehicle_id == vehicle_id]

    def is_loaded(self, delivery: DeliveryRow) -> bool:
        """Whether its parcel is in a vehicle that still drives, and so stays there."""
        return delivery.aboard_vehicle_id is not None and not self.breakdown_of(delivery.aboard_vehicle_id)

    def riding_since(self, delivery: DeliveryRow) -> int | None:
        """Return when its ride began, if its parcel is in a vehicle. It may have just lost its stop."""
        if not (holder := delivery.aboard_vehicle_id):
            return None
        versions = self.routes, self.loaded_routes
        return ride_begins(delivery, [routes[holder] for routes in versions if holder in routes])

    def is_next(self, delivery_id: str) -> bool:
        """Whether a vehicle is now driving to its door, or to fetch it alone."""
        route = self.routes.get(self.serving.get(delivery_id, ""))
        if not route or not route.left or not route.steps:
            return False
        return route.heading_for == {delivery_id} and not self.set_free(route)

    def set_free(self, route: StoredRoute) -> StoredRoute | None:
        """If its vehicle has time on its hands: the route from where and when it could go elsewhere."""
        now = self.clock.now
        if not route.left or not route.steps or route.steps[0].eta_s - now < progress.IDLE_S:
            return None
        if route.silent:
            return progress.turn_round(route, now) if progress.is_idle(route, now) else None
        return progress.wait_at_next(route, now, self._next_arrival(route))

    def _next_arrival(self, route: StoredRoute) -> int:
        """A stop's own is the end of the break, if that is taken at its door."""
        first = route.steps[0]
        if route.ahead[0].kind != "break":
            return first.arrival_s
        drive = self.leg(route.vehicle_id, route.origin, point_of(first))[1]
        return self.traffic_of(route.vehicle_id).arrival(route.progress.from_s, drive)

    def picks_up(self, stop: StopRow) -> bool:
        """Whether it is the first of a shipment's two stops."""
        return stop.kind == "pickup" and picks_up(stop, self.deliveries[stop.delivery_id or ""])

    def depot_point(self, vehicle_id: str) -> Point:
        depot = self.depots[self.vehicles[vehicle_id].depot_id]
        return depot.lat, depot.lon

    def break_of(self, vehicle_id: str) -> Break | None:
        return self.clock.break_of(self.vehicles[vehicle_id], self.plan.max_overtime_s)

    def ends_at_a_depot(self, vehicle_id: str) -> bool:
        """Tell whether its route ends at any depot, which then takes all that is still aboard."""
        end = end_of(self.vehicles[vehicle_id], self.depot_point(vehicle_id))
        return depot_at(end, self.depots.values()) is not None

    @property
    def cargo(self) -> Cargo:
        return Cargo(self.dimensions, self.plan.assumed_g, self.as_it_was_run)

    @property
    def estimates(self) -> Estimates | None:
        """Unless learning has been turned off since, or distances are no longer those that it measured."""
        holds = self.learned and self.learned.holds_for(self.settings, self.plan.distance_source)
        return self.learned if holds else None

    @property
    def traffic(self) -> Traffic:
        if (factors := self.settled_traffic) is None:
            learned = self.estimates.traffic if self.estimates else ()
            factors = factors_on(self.date, self.clock.date, self.settings.traffic_by_hour, learned)
        return Traffic(factors) if any(factor != 1 for factor in factors) else NO_TRAFFIC

    def traffic_of(self, vehicle_id: str) -> Traffic:
        return traffic_for(self.vehicles[vehicle_id], self.traffic.factors)

    def service_s(self, delivery: DeliveryRow) -> int:
        """Its own, or else what was learned of its door, or else the setting."""
        if delivery.service_min is not None:
            return seconds_up(delivery.service_min)
        estimates = self.learned and self.estimates
        learned = estimates.service_s(door_at(delivery.lat, delivery.lon)) if estimates else None
        return seconds_up(self.settings.service_min) if learned is None else learned

    def buffer_s(self, delivery: DeliveryRow) -> int:
        """How long before its window closes planning tries to serve it."""
        estimates = self.learned and delivery.windows and self.estimates
        return estimates.buffer_s(self.clock.windows(delivery)[-1][1]) if estimates else 0

    def movers(self, vehicle_ids: Iterable[str], networks: dict[Network, int]) -> list[Moving]:
        """Return each vehicle's speed, and the number of its roads in `networks`, which gains new ones."""
        vehicles = [self.vehicles[vehicle_id] for vehicle_id in vehicle_ids]
        found = {each: self.records.network(each, self) for each in set(map(profile_of, vehicles))}
        return [
            Moving(
                speed_on(network, vehicle, self.settings, self.plan.traffic_factor),
                networks.setdefault(network, len(networks)),
            )
            for vehicle in vehicles
            for network in [found[profile_of(vehicle)]]
        ]

    def travel(self, points: list[Point], networks: Iterable[Network]) -> list[Travel]:
        return [self.records.travel(network, points, self) for network in networks]

    def leg(self, vehicle_id: str, origin: Point, destination: Point) -> tuple[int, int]:
        """Return the metres and the seconds that the vehicle drives, without traffic."""
        networks: dict[Network, int] = {}
        (mover,) = self.movers([vehicle_id], networks)
        return one_leg(VehicleTravel(self.travel([origin, destination], networks), mover), 0, 1)

    def metres_for(self, vehicle_id: str) -> progress.Metres:
        return lambda origin, destination: self.leg(vehicle_id, origin, destination)[0]

    def put(self, route: StoredRoute, *, timed: bool = False) -> None:
        """Replace a route. New stops or progress make final whatever an overdue report had put off."""
        vehicle_id, old = route.vehicle_id, self.routes.get(route.vehicle_id)
        for delivery_id in old.open_ids if old else ():
            if self.serving.get(delivery_id) == vehicle_id:
                del self.serving[delivery_id]
        if old and old.before_overdue and (old.stops, old.row.progress) == (route.stops, route.row.progress):
            route = replace(route, before_overdue=old.before_overdue)
        self.serving.update(dict.fromkeys(route.open_ids, vehicle_id))
        self.routes[vehicle_id] = route
        (self.untimed.discard if timed else self.untimed.add)(vehicle_id)

    def put_delivery(self, row: DeliveryRow) -> None:
        self.deliveries[row.id] = row

    def move_parcels(self, delivery_ids: Iterable[str], holder: str | None, at: int | None = None) -> None:
        """Into a vehicle, or with None to a depot. `at` is when they set out, unless they have before."""
        for row in map(self.deliveries.__getitem__, delivery_ids):
            self.put_delivery(held_by(row, holder, at))

    def settle_statuses(self, delivery_ids: Iterable[str]) -> None:
        """That of an open delivery follows from where its stop and its parcel are."""
        for row in map(self.deliveries.__getitem__, delivery_ids):
            if row.status in ("pending", "assigned", "in_transit"):
                vehicle_id = self.serving.get(row.id)
                on_its_way: Status = "in_transit" if row.aboard_vehicle_id == vehicle_id else "assigned"
                self.put_delivery(row._replace(status=on_its_way if vehicle_id else "pending"))

    def use_distances(self, source: str) -> None:
        """A plan's distances all come from one source."""
        if self.plan.distance_source != source:
            self.plan = self.plan._replace(distance_source=source)
            self.untimed.update(self.stored_rows)

    def use_estimates(self, learned: Estimates | None) -> None:
        self.learned, before = learned, self.learned
        timed_with = Traffic(self.plan.traffic or NO_TRAFFIC.factors)
        if learned != before or self.traffic != timed_with:
            self.untimed.update(self.stored_rows)

    def adjust(self, vehicle_id: str, **differences: Any) -> None:
        """Make a vehicle differ on this date."""
        self.load([vehicle_id])
        self.vehicles[vehicle_id] = self.vehicles[vehicle_id]._replace(**differences)
        self.adjusted[vehicle_id] = self.adjusted.get(vehicle_id, {}) | differences
        self.untimed.add(vehicle_id)

    def take_off(self, delivery_ids: Collection[str]) -> None:
        """Remove open stops. A cancelled parcel stays at the depot, if a later call there is presumed."""
        ids = set(delivery_ids)
        for vehicle_id in {self.serving[each] for each in ids if each in self.serving}:
            route = self.routes[vehicle_id]
            back = ids.intersection(route.presumed_before_depot)
            self.move_parcels((each for each in back if not self.deliveries[each].unfinished), None)
            fetched = (stop.delivery_id for stop in route.presumed if self.picks_up(stop))
            self.move_parcels(ids.intersection(fetched), None)
            self.drop_stops(vehicle_id, lambda stop: stop.delivery_id in ids)
        for delivery_id in ids:
            self.put_delivery(self.deliveries[delivery_id]._replace(forced=False, not_before_s=None))

    def drop_stops(self, vehicle_id: str, is_dropped: Callable[[StopRow], bool]) -> None:
        leg, traffic = partial(self.leg, vehicle_id), self.traffic_of(vehicle_id)
        self.put(progress.drop_stops(self.routes[vehicle_id], is_dropped, self.clock.now, leg, traffic))

    def depart(self, vehicle_id: str, left_by: LeftBy, departure: int | None = None) -> None:
        """The vehicle sets out, by default as planned, with the parcels of its first trip."""
        route = self.routes[vehicle_id]
        departure = route.row.departure_s if departure is None else departure
        timed = departure == route.row.departure_s and vehicle_id not in self.untimed
        self.put(progress.depart(route, left_by, departure), timed=timed)
        gone = departure if self.clock.live is None else min(departure, self.clock.live)
        self.move_parcels(route.trip_ids(1), vehicle_id, gone)

    def hear_from(self, vehicle_id: str) -> None:
        """News has come from the vehicle, so take back all that the clock had presumed of it."""
        self.take_back(vehicle_id)
        if (route := self.routes[vehicle_id]).silent:
            self.put(progress.hear_from(route))

    def take_back(self, vehicle_id: str, since: int | None = None) -> None:
        """Take back what the clock has presumed of a vehicle, or only what came after `since`."""
        self.routes[vehicle_id] = route = progress.as_last_heard(self.routes[vehicle_id])
        stops = [stop for stop in route.presumed_by_clock if since is None or stop.departure_s > since]
        self.leave_at_sources(route, stops)
        if stops:
            from_the_start = route.silent and since is None
            leg = None if from_the_start else partial(self.leg, vehicle_id)
            self.put(progress.take_back(route, stops, leg, self.traffic_of(vehicle_id)))

    def leave_at_sources(self, route: StoredRoute, stops: list[StopRow]) -> None:
        """These stops have not been made after all, so the parcels that they took aboard still wait there."""
        for stop in stops:
            if stop.kind == "handover" and self.breakdown_of(stop.source_id):
                self.move_parcels(route.trip_ids(stop.trip), stop.source_id)
            elif stop.kind == "load":
                self.move_parcels(route.trip_ids(stop.trip), None)
            elif self.picks_up(stop):
                self.move_parcels(delivery_ids([stop]), None)

    def clear(self, vehicle_id: str) -> None:
        """The vehicle has no route after all."""
        self.take_off(self.route(vehicle_id).open_ids)
        self.move_parcels([row.id for row in self.aboard(vehicle_id)], None)
        self.put(StoredRoute(self._idle(vehicle_id), []), timed=True)

    def _idle(self, vehicle_id: str) -> RouteRow:
        route_id = route_id_of(self.date, vehicle_id)
        return RouteRow(
            route_id,
            self.date,
            vehicle_id,
            dimensions=self.dimensions,
            void_issue=self.issues.get(vehicle_id, 0),
        )

    def _remember(self, rows: Iterable[DeliveryRow]) -> None:
        for row in rows:
            if row.id not in self.deliveries:
                self.deliveries[row.id] = self.stored_deliveries[row.id] = row
