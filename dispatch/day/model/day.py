"""One date's plan in memory. Routes are loaded when first touched; `changes.store` writes what differs."""

import math
from collections.abc import Collection, Iterable
from copy import copy
from functools import cached_property
from typing import Any, Self

from data import plans
from data.deliveries import DeliveryRow, Window, deliveries_on
from data.fleet import VehicleRow, all_depots, vehicles_on
from data.plans import PlanRow, ReasonRow, RouteRow
from dispatch.clock import DAY, to_seconds
from dispatch.day.model.clock import clock_on, left_with_sheet
from dispatch.day.model.route import Point, StoredRoute, route_id_of
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some, unknown
from dispatch.lookup import find_delivery
from dispatch.places.travel import RoadsDownError, distance_source, travel_for
from solver.model.travel import Travel

ROUNDING_NOISE = 1e-6  # 0.1 + 0.2 kg must not become 301 g


def grams_up(weight_kg: float) -> int:
    return math.ceil(weight_kg * 1000 - ROUNDING_NOISE)


class Day:
    def __init__(self, desk: Desk, date: str, now: str | None = None) -> None:
        self.desk, self.date, self.settings = desk, date, desk.settings
        self.depots, self.vehicles = all_depots(desk.db), vehicles_on(desk.db, date)
        self.given_now = now
        self.clock = to_seconds(now) if now else clock_on(desk, date, self.vehicles.values())
        self.now = self.clock or 0
        self.distance_source: str = distance_source(desk)
        self.stored_plan = plans.get_plan(desk.db, date)
        self.plan = self.stored_plan or PlanRow(
            date, distance_source=self.distance_source, assumed_g=self.mean_grams()
        )
        self.stored_rows, self.sheets = plans.routes_on(desk.db, date), plans.sheets_on(desk.db, date)

        self.stored_runs: dict[str, StoredRoute] = {}  # by vehicle, like `runs`
        self.stored_deliveries: dict[str, DeliveryRow] = {}
        self.runs: dict[str, StoredRoute] = {}
        self.deliveries: dict[str, DeliveryRow] = {}
        self.serving: dict[str, str] = {}  # the vehicle of each delivery on a loaded route
        self.untimed: set[str] = set()  # vehicles whose stops or records have changed since their timing
        self.reworded: set[str] = set()  # vehicles whose sheet shows a record that has changed
        self.adjusted: dict[str, dict[str, Any]] = {}  # what now differs on this date, by vehicle
        self.hired: list[VehicleRow] = []
        self.reasons: dict[str, ReasonRow] = {}
        self.forgotten: set[str] = set()  # deliveries whose stored reason no longer holds
        self.silent: set[str] = set()  # vehicles whose next stop is long overdue
        self.notes: list[str] = []
        self._whole = False

    def fork(self) -> Self:
        """A copy to try something on."""
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set | list):
                setattr(twin, name, value.copy())
        return twin

    def load_all(self) -> None:
        self._remember(deliveries_on(self.desk.db, self.date))
        self._whole = True
        self.load(self.vehicles)

    def load(self, vehicle_ids: Iterable[str]) -> None:
        if not (wanted := [vehicle_id for vehicle_id in vehicle_ids if vehicle_id not in self.runs]):
            return
        rows = [self.stored_rows.get(vehicle_id) or self._idle(vehicle_id) for vehicle_id in wanted]
        stops = plans.stops_of(self.desk.db, (row.id for row in rows))
        if not self._whole:
            ids = {stop.delivery_id for route in stops.values() for stop in route if stop.delivery_id}
            ids.update(plans.ids_aboard(self.desk.db, self.date, wanted))
            self._remember(deliveries_on(self.desk.db, self.date, ids - self.deliveries.keys()))
        for row in rows:
            self.stored_runs[row.vehicle_id] = run = StoredRoute(row, stops[row.id])
            self.put(run, timed=True)
            if run.stops and not run.left and left_with_sheet(row, self.sheets.get(row.vehicle_id), self.now):
                self.leave(row.vehicle_id, "sheet")

    def find(self, delivery_ids: Iterable[str]) -> list[DeliveryRow]:
        """The deliveries, each once, with their routes loaded. An unknown id is an error."""
        ids = list(dict.fromkeys(delivery_ids))
        if not self._whole:
            self._remember(deliveries_on(self.desk.db, self.date, ids))
            self.load(set(plans.vehicles_serving(self.desk.db, self.date, ids).values()))
        return [self.deliveries.get(each) or find_delivery(self.desk, each, self.date) for each in ids]

    def run(self, vehicle_id: str) -> StoredRoute:
        self.load([vehicle_id])
        return self.runs[vehicle_id]

    def working_vehicle(self, vehicle_id: str) -> VehicleRow:
        if vehicle_id not in self.vehicles:
            raise unknown("vehicle", vehicle_id, self.vehicles)
        if not self.vehicles[vehicle_id].active:
            raise DispatchError(
                f"{vehicle_id} is out of service on {self.date}. return_vehicle_to_service puts it back."
            )
        return self.vehicles[vehicle_id]

    def working(self) -> list[str]:
        return [vehicle.id for vehicle in self.vehicles.values() if vehicle.active]

    def stranded(self) -> dict[str, RouteRow]:
        rows = self.stored_rows | {vehicle_id: run.row for vehicle_id, run in self.runs.items()}
        return {vehicle_id: row for vehicle_id, row in rows.items() if row.stranded}

    def waiting(self) -> list[DeliveryRow]:
        """Of the loaded deliveries, the unfinished ones that are on no route, highest priority first."""
        rows = (row for row in self.deliveries.values() if row.id not in self.serving and row.unfinished)
        return sorted(rows, key=lambda row: -row.priority)

    def aboard(self, vehicle_id: str) -> list[DeliveryRow]:
        self.load([vehicle_id])
        return [row for row in self.deliveries.values() if row.aboard_vehicle_id == vehicle_id]

    def is_loaded(self, delivery: DeliveryRow) -> bool:
        """Whether its parcel is in a vehicle that still drives, and so stays there."""
        return (
            delivery.aboard_vehicle_id is not None and not self.run(delivery.aboard_vehicle_id).row.stranded
        )

    def is_next(self, delivery_id: str) -> bool:
        """Whether a vehicle is now driving to its door, or to fetch it alone."""
        run = self.runs[self.serving[delivery_id]] if delivery_id in self.serving else None
        return run is not None and run.left and run.heading_for == {delivery_id}

    def depot_point(self, vehicle_id: str) -> Point:
        depot = self.depots[self.vehicles[vehicle_id].depot_id]
        return depot.lat, depot.lon

    def mean_grams(self) -> int:
        return grams_up(plans.mean_weight_kg(self.desk.db, self.date))

    def grams(self, delivery: DeliveryRow) -> int:
        return self.plan.assumed_g if delivery.weight_kg is None else grams_up(delivery.weight_kg)

    def windows(self, delivery: DeliveryRow) -> tuple[Window, ...]:
        """One in the small hours, which only a night shift could meet, is on the next day."""
        first_start, first_end, last_end = self._shifts
        if last_end <= DAY:
            return delivery.windows
        moved: list[Window] = []
        for opens, closes in delivery.windows:
            if closes is None:
                moved.append((opens and self.at_night(opens), None))
            elif closes < first_start and (opens or 0) + DAY <= (first_end if opens is None else last_end):
                moved.append((None if opens is None else opens + DAY, closes + DAY))
            else:
                moved.append((opens, closes))
        return tuple(sorted(moved, key=lambda window: window[0] or 0))

    def at_night(self, earliest: int) -> int:
        """An earliest time, moved to the next day if that puts it inside every shift."""
        first_start, first_end, _ = self._shifts
        return earliest + DAY if earliest < first_start and earliest + DAY <= first_end else earliest

    def travel(self, points: list[Point]) -> Travel:
        if self.plan.distance_source != self.distance_source:
            raise RoadsDownError(
                f"{self.date} was planned with the distance source {self.plan.distance_source}, but here "
                f"it is {self.distance_source}. Set the same map or OSRM_URL, or plan the day again."
            )
        return travel_for(self.desk, points, self.plan.traffic_factor).travel

    def adopt_distance_source(self) -> None:
        """A plan's distances all come from one source."""
        if self.plan.distance_source != self.distance_source:
            self.plan = self.plan._replace(distance_source=self.distance_source)
            self.untimed.update(self.stored_rows)

    def put(self, run: StoredRoute, *, timed: bool = False) -> None:
        vehicle_id = run.row.vehicle_id
        for stop in self.runs[vehicle_id].stops if vehicle_id in self.runs else ():
            if stop.delivery_id and self.serving.get(stop.delivery_id) == vehicle_id:
                del self.serving[stop.delivery_id]
        self.serving.update((stop.delivery_id, vehicle_id) for stop in run.stops if stop.delivery_id)
        self.runs[vehicle_id] = run
        (self.untimed.discard if timed else self.untimed.add)(vehicle_id)

    def update(self, delivery_id: str, **columns: Any) -> DeliveryRow:
        self.deliveries[delivery_id] = row = self.deliveries[delivery_id]._replace(**columns)
        return row

    def adjust(self, vehicle_id: str, **columns: Any) -> None:
        """Make a vehicle differ on this date."""
        self.load([vehicle_id])
        self.vehicles[vehicle_id] = self.vehicles[vehicle_id]._replace(**columns)
        self.adjusted[vehicle_id] = self.adjusted.get(vehicle_id, {}) | columns
        self.untimed.add(vehicle_id)

    def take_off(self, delivery_ids: Collection[str]) -> None:
        """Remove open stops. A driver who was heading for one of them turns round now."""
        ids = set(delivery_ids)
        for vehicle_id in {self.serving[each] for each in ids if each in self.serving}:
            run = self.runs[vehicle_id]
            if run.left and run.steps and run.heading_for <= ids:
                run = run.changed(from_s=max(run.row.from_s, self.now))
            self.put(run.changed([stop for stop in run.stops if stop.done or stop.delivery_id not in ids]))
        for delivery_id in ids:
            self.update(delivery_id, forced=False)

    def leave(self, vehicle_id: str, left_by: plans.LeftBy, departure: int | None = None) -> None:
        """The vehicle sets out, by default as planned, with the parcels of its first trip."""
        run, vehicle = self.runs[vehicle_id], self.vehicles[vehicle_id]
        shift = 0 if departure is None else departure - run.row.departure_s
        begin, departure = run.row.begin_s + shift, run.row.departure_s + shift
        lat, lon = self.depot_point(vehicle_id)
        stops, first = list(run.stops), run.stops[0]
        if first.kind == "break" and first.departure_s <= run.row.departure_s:
            stops[0] = first._replace(done=True)
        break_over = (vehicle.break_start or vehicle.shift_start) + (vehicle.break_min or 0) * 60
        run = run.changed(stops, left_by=left_by, rested=stops[0].done or begin >= break_over)
        run = run.changed(begin_s=begin, departure_s=departure, from_lat=lat, from_lon=lon, from_s=departure)
        self.put(run, timed=not shift and vehicle_id not in self.untimed)
        for stop in stops:
            if stop.delivery_id and stop.trip == 1:
                self.update(stop.delivery_id, aboard_vehicle_id=vehicle_id, started_at=departure)

    def clear(self, vehicle_id: str) -> None:
        """The vehicle has no route after all."""
        self.take_off(self.run(vehicle_id).open_ids)
        self.put(StoredRoute(self._idle(vehicle_id), []), timed=True)

    def assumptions(self) -> list[str]:
        """What was taken for granted about routes for want of a report."""
        notes = []
        on_paper = [each for each, run in self.runs.items() if run.row.left_by == "sheet"]
        if newly := [each for each in on_paper if not self.stored_runs[each].left]:
            notes.append(
                f"Counted as left, since the sheet was issued and the departure has passed: {some(newly)}. "
                "dispatch_routes with left=false frees a route."
            )
        if self.silent:
            notes.append(
                f"No word from {some(sorted(self.silent))}, so the next stop counts as reached only now. "
                "Report finished stops for true ETAs."
            )
        return notes

    def issues(self, vehicle_id: str) -> int:
        return self.sheets[vehicle_id].issue if vehicle_id in self.sheets else 0

    @cached_property
    def _shifts(self) -> tuple[int, int, int]:
        """The first start, the first end and the last end. A vehicle that breaks down still counts."""
        ids = {*self.working(), *self.stored_rows}
        starts = [self.vehicles[vehicle_id].shift_start for vehicle_id in ids] or [0]
        ends = [self.vehicles[vehicle_id].shift_end for vehicle_id in ids] or [0]
        return min(starts), min(ends), max(ends)

    def _idle(self, vehicle_id: str) -> RouteRow:
        route_id = route_id_of(self.date, vehicle_id)
        return RouteRow(route_id, self.date, vehicle_id, void_issue=self.issues(vehicle_id))

    def _remember(self, rows: Iterable[DeliveryRow]) -> None:
        for row in rows:
            if row.id not in self.deliveries:
                self.deliveries[row.id] = self.stored_deliveries[row.id] = row
