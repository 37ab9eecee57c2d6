"""Each door's usual driver, and the routes of the last like day as a start for the search."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from data.day.rounds import Door, Round, dates_planned, rounds_on, wishes_on
from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.weekdays import weekday_of
from dispatch.day.model.day import Day
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.repository import add_standing_orders, load_day
from dispatch.places.doors import recogniser
from dispatch.places.folding import fold
from solver.model.amounts import fits, total
from solver.model.problem import Load, Route, Step, deliveries_of

RECENT_DAYS = 35
MOST_STOPS = 12_000  # no earlier date is read after so many
VISITS = 5  # the latest ones to a door, which vote

Rounds = dict[str, list[Door | None]]  # by the vehicle that is to drive each


class Habits(NamedTuple):
    vehicles: dict[str, str]  # the preferred one, by delivery
    stand_ins: set[str]  # the deliveries whose usual driver is off, and that keep only their vehicle
    like_day: Rounds


NO_HABITS = Habits({}, set(), {})


def habits_of(desk: Desk, day: Day, before: str) -> Habits:
    """For a wholly loaded day, from the dates before that one. A `preferred_vehicle_id` outranks them."""
    working = {vehicle_id: day.vehicles[vehicle_id] for vehicle_id in day.working()}
    rows = [row for row in day.deliveries.values() if row.unfinished and row.located]
    visits: dict[Door, list[_Taker]] = {_door(row): [] for row in rows}
    as_today = recogniser(visits)
    like_day: Rounds = {}
    best, read, overbooked, tried = 0, 0, _overbooked(day, rows), set()
    for date in _recent_dates(desk, day.date, before):
        rounds = {
            who: [door and as_today(door) for door in doors]
            for who, doors in rounds_on(desk.db, date).items()
        }
        tried |= wishes_on(desk.db, date) if overbooked else set()
        takers = _takers(rounds, working)
        for who, taker in takers.items():
            for door in visits.keys() & rounds[who]:
                visits[door].append(taker)
        doors = {door for round_ in rounds.values() for door in round_ if door}
        if (shared := len(visits.keys() & doors)) > best:
            best, like_day = shared, {taker.vehicle_id: rounds[who] for who, taker in takers.items()}
        if (read := read + len(doors)) > MOST_STOPS:
            break
    habits = Habits({}, set(), like_day)
    for row in rows:
        latest = visits[_door(row)][:VISITS]
        settled = latest and (row.customer, row.address, row.preferred_vehicle_id) in tried
        if row.preferred_vehicle_id in working and not settled:
            habits.vehicles[row.id] = row.preferred_vehicle_id
        elif latest:
            votes = [taker.vehicle_id for taker in latest]
            habits.vehicles[row.id] = usual = max(votes, key=votes.count)
            if (usual, False) not in latest:
                habits.stand_ins.add(row.id)
    return habits


def _overbooked(day: Day, rows: Iterable[DeliveryRow]) -> bool:
    """Whether some vehicle cannot hold all the orders that name it.

    Others would then give way each day, so a wish that earlier plans have weighed yields to their outcome.
    """
    loads, cargo = defaultdict(list), day.cargo
    for row in rows:
        if row.preferred_vehicle_id in day.vehicles:
            loads[day.vehicles[row.preferred_vehicle_id]].append(cargo.brought(row))
    return any(
        len(each) > (vehicle.max_stops or len(each))
        or not fits(tuple(part // vehicle.max_trips for part in total(each)), cargo.capacity(vehicle))
        for vehicle, each in loads.items()
    )


def has_regulars(desk: Desk, date: str) -> bool:
    """Whether keeping drivers could make a difference to the date's plan."""
    with desk.read():
        day = load_day(desk, date, todays_records=True)
        day.load_all()
        add_standing_orders(desk, day)
        return bool(habits_of(desk, day, date).vehicles)


def _door(row: DeliveryRow) -> Door:
    return row.lat or 0.0, row.lon or 0.0, row.customer or "", row.address


def _recent_dates(desk: Desk, date: str, before: str) -> list[str]:
    """The latest first. The last one of the same weekday is among the first three, so it is always read."""
    dates = dates_planned(desk.db, days_after(before, -RECENT_DAYS), before)
    same_weekday = [each for each in dates if weekday_of(each) == weekday_of(date)]
    return list(dict.fromkeys([*dates[:2], *same_weekday[:1], *dates]))


class _Taker(NamedTuple):
    vehicle_id: str
    stands_in: bool


def _takers(rounds: Iterable[Round], working: Mapping[str, VehicleRow]) -> dict[Round, _Taker]:
    """A round goes with its driver. If they are off, it goes to a newcomer in their vehicle."""
    drivers = {vehicle_id: fold(row.driver or "") for vehicle_id, row in working.items()}
    vehicles = {driver: vehicle_id for vehicle_id, driver in drivers.items() if driver}
    takers = {}
    for who in rounds:
        driver = fold(who.driver or "")
        if drivers.get(who.vehicle_id) == driver:
            takers[who] = _Taker(who.vehicle_id, False)
        elif driver in vehicles:
            takers[who] = _Taker(vehicles[driver], False)
    busy = {taker.vehicle_id for taker in takers.values()}
    for who in rounds:
        if who not in takers and who.vehicle_id in working and who.vehicle_id not in busy:
            takers[who] = _Taker(who.vehicle_id, bool(who.driver and drivers[who.vehicle_id]))
    return takers


def start_like_the_last(remaining: OpenProblem, habits: Habits) -> list[Route]:
    """On a day without routes, each vehicle's usual orders as the like day had them. The search adds more."""
    if any(route.exists for route in remaining.stored) or not habits.like_day:
        return remaining.routes
    problem, waiting = remaining.problem, defaultdict(list)
    for index in remaining.offered:
        order = problem.deliveries[index]
        if order.preferred is None or order.pickup or order.vehicle not in (None, order.preferred):
            continue
        has_its_date = remaining.ids[index] not in remaining.day.can_wait
        if has_its_date and order.source in (None, problem.vehicles[order.preferred].depot):
            waiting[order.preferred, _door(remaining.day.deliveries[remaining.ids[index]])].append(index)
    routes = []
    for vehicle, vehicle_id in enumerate(remaining.vehicle_ids):
        steps: list[Step] = []
        for door in habits.like_day.get(vehicle_id, ()):
            steps += waiting.pop((vehicle, door), []) if door else [Load(problem.vehicles[vehicle].depot)]
        routes.append(tuple(steps))
    return routes


def with_usual_drivers(remaining: OpenProblem, routes: list[Route]) -> list[Route]:
    """Equal vehicles trade whole routes where that keeps more, which is free and which the search misses."""
    problem, routes = remaining.problem, list(routes)
    if not problem.has_preferences:
        return routes
    orders = [[problem.deliveries[each] for each in deliveries_of(route)] for route in routes]
    wishes = [Counter(order.preferred for order in each) for each in orders]
    free = {
        vehicle
        for vehicle, stored in enumerate(remaining.stored)
        if not stored.exists and all(order.vehicle is None for order in orders[vehicle])
    }
    traded = True
    while traded:
        traded = False
        pairs = [(a, b) for a in sorted(free) for b in wishes[a] if b is not None and b in free]
        for a, b in pairs:
            gain = wishes[a][b] + wishes[b][a] - wishes[a][a] - wishes[b][b]
            if gain > 0 and problem.vehicles[a] == problem.vehicles[b]:
                routes[a], routes[b], wishes[a], wishes[b] = routes[b], routes[a], wishes[b], wishes[a]
                traded = True
    return routes


def count_kept(day: Day, habits: Habits) -> tuple[int, int]:
    """Of the planned orders whose usual driver is at work: how many are with them, and how many there are."""
    usual = [each for each in habits.vehicles if each in day.serving and each not in habits.stand_ins]
    return sum(day.serving[each] == habits.vehicles[each] for each in usual), len(usual)
