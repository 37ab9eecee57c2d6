"""Loading a day from the database, and storing what has changed in it."""

from collections.abc import Iterable
from itertools import takewhile
from statistics import fmean
from typing import TYPE_CHECKING

from data.day import forecasts, numbers, plans, sheets
from data.day.plans import PlanRow, ReasonRow, StopRow
from data.records import standing
from data.records.deliveries import delete_attempts_after, deliveries_on, put_deliveries
from data.records.fleet import (
    VehicleDay,
    all_depots,
    all_outages,
    all_vehicles,
    put_vehicle_day,
    put_vehicles,
    vehicle_days,
    vehicles_on,
)
from data.records.orders import DeliveryRow
from data.records.zones import ZoneRow, all_zones
from dispatch.core.clock import DateClock, to_seconds
from dispatch.core.dates import clock_of, in_progress, is_over, seconds_on, settings_on
from dispatch.core.desk import Desk
from dispatch.core.lookup import find_delivery
from dispatch.core.settings import KEPT_WITH_A_PLAN
from dispatch.day.messages import Say
from dispatch.day.model.cargo import dimensions_of
from dispatch.day.model.clock import DayClock, night_of
from dispatch.day.model.costs import priced
from dispatch.day.model.day import Absence, Day
from dispatch.day.model.forecast import forecast_of
from dispatch.day.model.numbering import renewed
from dispatch.day.model.progress import as_last_heard
from dispatch.day.model.route import Point, StoredRoute
from dispatch.day.model.units import grams_up
from dispatch.learning.estimates import read_estimates
from dispatch.places.networks import STRAIGHT_LINES, Network
from dispatch.places.profiles import Profile
from dispatch.places.road_area import RoadArea, road_area
from dispatch.places.travel import RoadsDownError, distance_source, nearest_roads, network_of, travel_on
from dispatch.records.occurrences import awaited_orders, copies_of

if TYPE_CHECKING:
    from solver.model.travel import Travel

# A time that a caller gives in place of the clock's: as the wall clock shows it, or in seconds since the
# date's midnight. Only the latter tells apart the two passes of an hour that is repeated.
Now = str | int | None
RoutePair = tuple[StoredRoute, StoredRoute]  # as it was loaded, and as it is


def load_day(desk: Desk, date: str, now: Now = None, *, todays_records: bool = False) -> Day:
    """Open a date. Its routes and orders are read when they are first needed, and are then as of now.

    A past date has the vehicles, depots and settings that it was run with, unless `todays_records`.
    Even then, a route that has left keeps its vehicle and its depot.
    """
    db = desk.db
    stored, rows = plans.get_plan(db, date), plans.routes_on(db, date)
    past = is_over(desk, date)
    as_run = past and stored is not None and not todays_records
    then = [row for row in rows.values() if as_run or (past and row.progress)]
    vehicles = vehicles_on(db, date, (row.vehicle for row in then))
    plan = stored or PlanRow(date, distance_source=distance_source(desk), assumed_g=mean_grams(desk, date))
    settled = as_run or any(row.progress for row in rows.values())
    clock = clock_of(desk, date, stored if settled else None)
    night = plan.night or night_of(row for row in vehicles.values() if row.active or row.id in rows)
    live = seconds_on(desk, date) if in_progress(desk, date) else None
    if now is not None:
        live = clock.elapsed(to_seconds(now), up_to=live) if isinstance(now, str) else now
    day = Day(
        records=_Records(desk, date),
        date=date,
        clock=DayClock(clock, night, live),
        settings=settings_on(desk, date, stored if as_run else None),
        depots=all_depots(db) | {row.depot.id: row.depot for row in then},
        vehicles=vehicles,
        plan=plan,
        stored_plan=stored,
        stored_rows=rows,
        issues=sheets.issues_on(db, date),
        dimensions=dimensions_of(vehicles.values()),
        given_now=now if isinstance(now, str) else None,
        past=past,
        as_it_was_run=as_run,
        learned=read_estimates(forecasts.get_estimates(db, date)),
        settled_traffic=plan.traffic if as_run else None,
    )
    if clock != DateClock(*plan.clock_change):
        day.untimed.update(rows)
    return day


def mean_grams(desk: Desk, date: str) -> int:
    return grams_up(plans.mean_weight_kg(desk.db, date))


def store_day(desk: Desk, day: Day) -> list[RoutePair]:
    """Its routes must be timed. Returns those that have changed."""
    assert not day.untimed
    pairs = [
        (old, priced(new, day.settings))
        for vehicle_id, new in sorted(day.routes.items())
        if (old := day.loaded_routes[vehicle_id]).exists or new.exists
        if old != new or vehicle_id in day.touched
    ]
    _store_vehicles(desk, day)
    day.settle_statuses({each for pair in pairs for route in pair for each in route.open_ids})
    put_deliveries(
        desk.db, (row for row in day.deliveries.values() if row != day.stored_deliveries.get(row.id))
    )
    for row in day.deliveries.values():
        if (stored := day.stored_deliveries.get(row.id)) and len(row.attempts) < len(stored.attempts):
            delete_attempts_after(desk.db, row.date, row.id, len(row.attempts))
    if day.standing_ids:
        standing.put_given(desk.db, day.date, standing.given_on(desk.db, day.date).union(day.standing_ids))
    if day.stored_plan or day.plan.closed or day.reasons or any(new.exists for _, new in pairs):
        settings = tuple((name, getattr(day.settings, name)) for name in KEPT_WITH_A_PLAN)
        change = tuple(day.clock.date) if day.clock.date.change else ()
        plan = day.plan._replace(settings=settings, night=day.clock.night, clock_change=change)
        traffic = day.traffic.factors if day.traffic.matters else ()
        plans.put_plan(desk.db, plan._replace(ended=plan.ended or day.past, traffic=traffic))
        if day.learned != read_estimates(forecasts.get_estimates(desk.db, day.date)):
            forecasts.put_estimates(desk.db, day.date, day.learned.model_dump_json() if day.learned else None)
    for _, new in pairs:
        _store_route(desk, old := day.stored_routes[new.vehicle_id], _to_store(day, new.vehicle_id))
        if new.left != old.left:
            forecasts.put_forecast(
                desk.db, new.row.id, forecast_of(day, old) if new.left and old.exists else ()
            )
    _store_numbers(desk, day, pairs)
    _store_reasons(desk, day, pairs)
    return pairs


def _to_store(day: Day, vehicle_id: str) -> StoredRoute:
    """What an overdue report puts off is left out, since every reader finds that from the clock.

    No reader knows a time that the caller gave in place of the clock's, so what follows from that is kept.
    """
    route = day.routes[vehicle_id]
    return priced(route if day.given_now else as_last_heard(route), day.settings)


def _store_vehicles(desk: Desk, day: Day) -> None:
    put_vehicles(desk.db, day.hired)
    for vehicle_id, differences in day.adjusted.items():
        usual = vehicle_days(desk.db, day.date).get(vehicle_id, VehicleDay(day.date, vehicle_id))
        put_vehicle_day(desk.db, usual._replace(**differences))


def _store_route(desk: Desk, old: StoredRoute, new: StoredRoute) -> None:
    if not new.exists:
        plans.delete_route(desk.db, new.row.id)
        return
    plans.put_route(desk.db, new.row)
    same = takewhile(lambda pair: pair[0] == pair[1], zip(old.stops, new.stops, strict=False))
    plans.replace_stops(desk.db, new.row.id, new.stops, kept=len(list(same)))


def _store_numbers(desk: Desk, day: Day, pairs: list[RoutePair]) -> None:
    """Number the new stops of routes whose drivers have their numbers.

    They start again by themselves only before the route's day, and only if there is no paper.
    """
    for old, new in pairs:
        if day.plan.closed or numbers.are_the_same(old.stops, new.stops):
            continue
        for vehicle_id, given in numbers.numberings_on(desk.db, day.date, new.vehicle_id).items():
            kept = given.extended(old.stops)
            kept = (
                kept.extended(new.stops)
                if vehicle_id in day.issues or day.clock.now
                else renewed(kept, new, 0)
            )
            if kept != given:
                numbers.put_numbering(desk.db, day.date, vehicle_id, kept)


def _store_reasons(desk: Desk, day: Day, pairs: list[RoutePair]) -> None:
    if day.adjusted or any(_makes_room(old, new) for old, new in pairs):
        plans.doubt_reasons(desk.db, day.date, plans.VEHICLE_REASONS if day.adjusted else plans.ROOM_REASONS)
    was_waiting = (row.id for row in day.stored_deliveries.values() if row.status == "pending")
    settled = {each for each in was_waiting if day.deliveries[each].status != "pending"}
    plans.delete_reasons(desk.db, day.date, settled | day.forgotten)
    plans.put_reasons(desk.db, day.reasons.values())


def _makes_room(old: StoredRoute, new: StoredRoute) -> bool:
    """By losing a stop, or by leaving, after which the vehicle may come back for more."""
    return new.left > old.left or bool({*old.open_ids} - {stop.delivery_id for stop in new.stops})


class _Records:
    def __init__(self, desk: Desk, date: str) -> None:
        self._desk, self._db, self._date = desk, desk.db, date
        self._distance_source = distance_source(desk)

    def stops(self, route_ids: Iterable[str]) -> dict[str, list[StopRow]]:
        return plans.stops_of(self._db, route_ids)

    def deliveries(self, ids: Iterable[str] | None = None) -> list[DeliveryRow]:
        return deliveries_on(self._db, self._date, ids)

    def delivery(self, delivery_id: str) -> DeliveryRow:
        return find_delivery(self._desk, delivery_id, self._date)

    def ids_aboard(self, vehicle_ids: Iterable[str]) -> list[str]:
        return plans.ids_aboard(self._db, self._date, vehicle_ids)

    def vehicles_serving(self, delivery_ids: Iterable[str]) -> set[str]:
        return plans.vehicles_serving(self._db, self._date, delivery_ids)

    def zones(self) -> dict[str, ZoneRow]:
        return all_zones(self._db)

    def planned_departure(self, vehicle_id: str) -> int | None:
        return next(
            (row.departure_s for row in forecasts.forecasts_on(self._db, self._date, vehicle_id)), None
        )

    def unplanned(self) -> list[str]:
        return plans.unplanned(self._db, self._date)

    def last_reason(self, delivery_id: str) -> ReasonRow | None:
        return plans.reasons_on(self._db, self._date).get(delivery_id)

    def paths_ahead(self) -> dict[str, list[tuple[float, float, int]]]:
        return plans.paths_ahead(self._db, self._date)

    def reserves(self) -> dict[str, Absence | None]:
        broken = {outage.vehicle_id for outage in all_outages(self._db) if outage.covers(self._date)}
        marked = {name: day.active for name, day in vehicle_days(self._db, self._date).items()}
        reserves: dict[str, Absence | None] = {}
        for row in (row for row in all_vehicles(self._db).values() if row.id not in broken):
            if marked.get(row.id) is not None and not marked[row.id]:
                reserves[row.id] = "date"
            elif not row.is_on_rota(self._date):
                reserves[row.id] = "rota"
            elif marked.get(row.id) or not row.active:
                reserves[row.id] = None
        return reserves

    def network(self, profile: Profile, day: Day) -> Network:
        planned, here = day.plan.distance_source, self._distance_source
        if planned == "straight_line":
            return STRAIGHT_LINES
        if planned != here:
            raise RoadsDownError(Say.OTHER_DISTANCES(date=day.date, planned=planned, here=here))
        return network_of(self._desk, profile)

    def travel(self, network: Network, points: list[Point], day: Day) -> "Travel":
        return travel_on(self._desk, network, points, day.settings, day.plan.traffic_factor)

    def road_area(self) -> RoadArea | None:
        return road_area(self._desk)

    def nearest_road(self, point: Point) -> tuple[Point, float] | None:
        snaps = nearest_roads(self._desk, [point])
        return ((snaps[0].lat, snaps[0].lon), snaps[0].metres) if snaps else None


def add_standing_orders(desk: Desk, day: Day) -> None:
    """To the day in memory. They are stored if the day is."""
    if day.standing_ids or not (awaited := awaited_orders(desk, day.date)):
        return
    stored = {row.id: row for row in (() if day.all_loaded else day.records.deliveries())}
    copies = copies_of(desk, day.date, awaited, (stored | day.deliveries).values())
    for row in copies.rows:
        day.put_delivery(row)
    day.standing_ids, day.copies = copies.standing_ids, copies.rows
    day.notes += copies.notes
    weights = [row.weight_kg for row in (stored | day.deliveries).values() if row.weight_kg is not None]
    if weights and not day.stored_rows:
        day.plan = day.plan._replace(assumed_g=grams_up(fmean(weights)))
