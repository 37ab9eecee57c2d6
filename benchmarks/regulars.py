"""How many customers keep their driver, at what cost, and what standing orders and history add to planning.

    python -m benchmarks.regulars weeks [ORDERS [WEEKS]]
    python -m benchmarks.regulars sheets DEPOTS VEHICLES FIRST_DAY SECOND_DAY [MAP [COLUMN_TO_IGNORE]]
    python -m benchmarks.regulars overhead

Each day is planned twice with the same number of iterations: freely in a dry run, and then keeping drivers.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from benchmarks.days import scratch_desk
from benchmarks.timing.history import repeat_day
from data.records.deliveries import deliveries_on
from dispatch.core.catalog import call
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.day.repository import add_standing_orders, load_day
from dispatch.day.usual_drivers import habits_of

MONDAY = "2099-03-16"
ITERATIONS = 300_000
DEPOT = {"id": "HUB", "lat": 52.1, "lon": 5.1}

Tool = Callable[..., Any]


@contextmanager
def office() -> Iterator[tuple[Desk, Tool]]:
    with scratch_desk(result_chars=None, clock=lambda: datetime(2098, 1, 1)) as desk:
        yield desk, lambda tool, **arguments: call(desk, tool, arguments)


def vehicles_of(plan: Any) -> dict[str, str]:
    return {
        stop.delivery_id: route.vehicle_id
        for route in plan.routes
        for stop in route.stops
        if stop.delivery_id
    }


def compare(do: Tool, date: str, before: dict[str, str]) -> tuple[dict[str, str], list[float]]:
    """Against each customer's last vehicle, whatever the plan itself counts as usual."""
    free = do("plan_routes", date=date, iterations=ITERATIONS, keep_drivers=False, dry_run=True)
    kept = do("plan_routes", date=date, iterations=ITERATIONS)
    now, otherwise = vehicles_of(kept), vehicles_of(free)
    repeats = now.keys() & before.keys()
    same, by_chance = (sum(plan.get(each) == before[each] for each in repeats) for plan in (now, otherwise))
    print(
        f"{date}: {same} of {len(repeats)} kept ({by_chance} in a free plan); "
        f"cost {kept.totals.cost:.2f} against "
        f"{free.totals.cost:.2f} ({kept.totals.cost / free.totals.cost - 1:+.2%}); unassigned "
        f"{kept.totals.unassigned} against {free.totals.unassigned}; it says {kept.with_usual_driver} of "
        f"{kept.repeat_deliveries}",
        flush=True,
    )
    return before | now, [same, len(repeats), kept.totals.cost, free.totals.cost]


def customer(chance: random.Random, number: int) -> dict[str, Any]:
    opens = chance.choice([None, None, 8, 9, 10, 11])
    return {
        "id": f"C{number}",
        "customer": f"Customer {number}",
        "lat": DEPOT["lat"] + chance.gauss(0, 0.04),
        "lon": DEPOT["lon"] + chance.gauss(0, 0.06),
        "units": chance.randint(1, 6),
        "windows": [f"{opens}:00-{opens + 3}:00"] if opens else None,
    }


def fleet(do: Tool, count: int, **fields: Any) -> None:
    do("save_depots", depots=[DEPOT])
    do("save_vehicles", vehicles=[{"id": f"V{n}", "driver": f"Driver {n}", **fields} for n in range(count)])


def weeks(orders: str = "120", count: str = "2") -> None:
    """Each day a tenth of the orders give way to new customers."""
    size, days = int(orders), []
    for seed in range(int(count)):
        chance = random.Random(seed)
        today = [customer(chance, number) for number in range(size)]
        with office() as (_, do):
            fleet(do, size // 20 + 1, capacity_units=90, shift_end="15:00")
            do("save_deliveries", date=MONDAY, deliveries=today)
            before = vehicles_of(do("plan_routes", date=MONDAY, iterations=ITERATIONS))
            for day in range(1, 6):
                for place in chance.sample(range(size), size // 10):
                    today[place] = customer(chance, day * size + place)
                do("save_deliveries", date=days_after(MONDAY, day), deliveries=today)
                before, figures = compare(do, days_after(MONDAY, day), before)
                days.append(figures)
    same, repeats, cost, free = map(sum, zip(*days, strict=True))
    print(f"In all: {same / repeats:.1%} kept, at {cost / free - 1:+.2%}")


def sheets(
    depots: str, vehicles: str, first: str, second: str, map_file: str = "", ignored: str = ""
) -> None:
    with office() as (_, do):
        if map_file:
            do("build_map", path=map_file)
        do("import_table", kind="depots", path=depots)
        do("import_table", kind="vehicles", path=vehicles)
        before: dict[str, str] = {}
        for day, path in enumerate((first, second)):
            date = days_after(MONDAY, day)
            do("import_table", path=path, date=date, mapping={ignored: None} if ignored else {})
            before = compare(do, date, before)[0]


def overhead() -> None:
    """5,000 standing orders that are all due, after a year of the same day. CPU time of what they add."""
    with office() as (desk, do):
        chance = random.Random(0)
        fleet(do, 100, capacity_units=200, shift_end="23:00")
        orders = [customer(chance, number) | {"weekdays": "daily", "windows": None} for number in range(5000)]
        do("save_standing_orders", orders=orders)
        yesterday = days_after(MONDAY, -1)
        do("plan_routes", date=yesterday, engine="savings", time_limit_s=5)
        repeat_day(desk.path, yesterday, 364)
        for _ in range(3):
            started, day = time.process_time(), load_day(desk, MONDAY)
            day.load_all()
            for again in (day.fork(), day):  # planning does this again when it stores
                add_standing_orders(desk, again)
            added = time.process_time()
            usual = len(habits_of(desk, day).vehicles)
            done = time.process_time()
            print(
                f"{len(day.copies):,} standing orders: {added - started:.2f} s; "
                f"{usual:,} usual drivers: {done - added:.2f} s"
            )
        started = time.process_time()
        for _ in range(2):
            deliveries_on(desk.db, yesterday)
        print(f"Reading as many stored orders, which they save: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    modes: dict[str, Callable[..., None]] = {"weeks": weeks, "sheets": sheets, "overhead": overhead}
    modes[sys.argv[1]](*sys.argv[2:])
