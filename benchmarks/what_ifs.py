"""How long comparing plans and listing slots take, and how far two searches of one day differ.

python -m benchmarks.what_ifs [--orders 200] [--noise DAYS]
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.days import make_day, scratch_desk
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.scenarios.compare import NOISE, compare_plans

DATE, LAST_DATE = "2030-03-11", "2030-03-15"


@contextmanager
def desk_with(orders: int, seed: int) -> Iterator[Desk]:
    with scratch_desk() as desk:
        make_day(orders, DATE, seed).save(desk)
        yield desk


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU")


def time_what_ifs(orders: int) -> None:
    day = make_day(orders, DATE, 1)
    scenarios = [
        {"name": "another van", "vehicles": [day.vehicles[0] | {"id": "MORE"}]},
        {"name": "earlier", "vehicles": [{"id": van["id"], "shift_start": "06:30"} for van in day.vehicles]},
        {"name": "a driver off", "without_vehicle_ids": [day.vehicles[0]["id"]]},
        {"name": "fewest", "objective": "vehicles"},
    ]
    with desk_with(orders, 1) as desk:
        call(desk, "plan_routes", {"date": DATE, "engine": "search"})
        revision = desk.revision(DATE)
        with timed(f"Four scenarios on {orders} orders"):
            found = compare_plans(desk, DATE, scenarios)
        print(f"Revision {revision} before, {desk.revision(DATE)} after. Stored plan: {found.stored.cost}")
        for each in (found.unchanged, *found.scenarios):
            totals = each.totals
            figures = f"{totals.assigned} served, {totals.vehicles_used} vehicles, cost {totals.cost}"
            print(f"  {each.name}: {figures}{', within noise' * each.within_noise}")
        for number, date in enumerate(("2030-03-12", "2030-03-13", "2030-03-14", LAST_DATE), 2):
            call(desk, "save_deliveries", {"deliveries": make_day(orders, date, number).deliveries})
            call(desk, "plan_routes", {"date": date, "iterations": 5000})
        order = {name: day.deliveries[0][name] for name in ("lat", "lon")}
        with timed("Slots on five planned days"):
            call(desk, "evaluate_insertion", {"date": DATE, "until": LAST_DATE, "new_delivery": order})


def measure_noise(orders: int, days: int) -> None:
    """Scenarios that differ only in their seed should all be within noise."""
    for seed in range(1, days + 1):
        with desk_with(orders, seed) as desk:
            found = compare_plans(desk, DATE, [{"name": str(other), "seed": other} for other in (1, 2, 3)])
        shares = [each.added_cost / found.unchanged.totals.cost for each in found.scenarios]
        same = sum(each.within_noise for each in found.scenarios)
        print(f"Day {seed}: {', '.join(f'{share:+.2%}' for share in shares)}; {same} of 3 within {NOISE:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=200)
    parser.add_argument("--noise", type=int, metavar="DAYS")
    options = parser.parse_args()
    if options.noise:
        measure_noise(options.orders, options.noise)
    else:
        time_what_ifs(options.orders)


if __name__ == "__main__":
    main()
