"""A village whose truth is known: driving takes twice as long before 09:00, a door 4 minutes, and D7 16."""

import math
import random

from dispatch.core.clock import days_after, to_clock
from dispatch.day.views.read import read_plan
from tests.dispatch.day.days import Office, at, minute, van

PAST = [days_after("2026-08-24", day) for day in range(12) if day % 7 < 5]
SLOW_DOOR = "D7"
_chance = random.Random(1)
PLACES = {f"D{number}": (_chance.uniform(-6, 6), _chance.uniform(-6, 6)) for number in range(36)}


def open_village(desk):
    office = Office(desk)
    office.update_settings(detour_factor=1, timezone="UTC")
    office.save_depots(depots=[{"id": "HUB", **at(0)}])
    office.save_vehicles(vehicles=[van(name, max_stops=14) for name in ("V1", "V2", "V3")])
    return office


def save_orders(office, date, **fields):
    """With the slow door and 23 others. `fields` has those of single orders, by id."""
    names = {SLOW_DOOR, *fields, *random.Random(date).sample(sorted(PLACES.keys() - {SLOW_DOOR}), 23)}
    orders = [
        {"id": name, "customer": f"Shop {name}", **at(*PLACES[name])} | fields.get(name, {})
        for name in sorted(names)
    ]
    office.save_deliveries(date=date, deliveries=orders)


def driven(route, *, rush=2, door=4, slow=16):
    """A report for each stop, with times in minutes."""
    now, here, reports = minute(route.departure), (0, 0), []
    chance = random.Random(route.route_id)
    for stop in route.stops:
        road = 2 * math.dist(here, here := PLACES[stop.delivery_id])
        for _ in range(10):
            now += road / 10 * (rush if now < 9 * 60 else 1)
        arrived, now = now, max(now, minute(stop.eta) if stop.wait_min else 0)
        now += (slow if stop.delivery_id == SLOW_DOOR else door) + chance.uniform(-1.5, 1.5)
        reports.append(
            {"delivery_id": stop.delivery_id, "status": "delivered", "at": now, "arrived_at": arrived}
        )
    return reports


def finish_times(reports):
    return [{name: value for name, value in each.items() if name != "arrived_at"} for each in reports]


def send(office, date, reports):
    times = ("at", "arrived_at")
    shown = [{k: to_clock(round(v) * 60) if k in times else v for k, v in each.items()} for each in reports]
    office.update_delivery_status(date=date, reports=shown)


def run_day(office, date, habit=finish_times, orders=None, **truth):
    """`habit` turns a route's true reports into those that its driver sends."""
    save_orders(office, date, **orders or {})
    office.plan(date=date)
    routes = read_plan(office.desk, date).routes
    send(office, date, [each for route in routes for each in habit(driven(route, **truth))])
