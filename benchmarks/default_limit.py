"""How far the default time limit ends from a run twenty times as long, through `plan_routes`.

The days have breaks, reloads, several windows and returns, and are planned at the least cost.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.days import make_day, with_rounds
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from solver.budget import default_seconds

DATE = "2030-03-11"
LONGER = 20


def compare(orders: int, number: int, seeds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Desk.open(Path(folder, "day.db"), sample=False) as desk:
        with_rounds(make_day(orders, DATE, number)).save(desk)

        def plan(**options):
            arguments = {"date": DATE, "engine": "search", "dry_run": True, **options}
            return call(desk, "plan_routes", arguments).totals

        usual = [plan(seed=seed) for seed in range(1, seeds + 1)]
        long = plan(time_limit_s=LONGER * default_seconds(orders))
    gaps = [100 * (each.cost / long.cost - 1) for each in usual]
    print(
        f"{orders} orders, day {number}: {mean(gaps):+.2f}% ({', '.join(f'{gap:+.2f}' for gap in gaps)});",
        f"vehicles {[each.vehicles_used for each in usual]} against {long.vehicles_used};",
        f"served {[each.assigned for each in usual]} against {long.assigned}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 1000])
    parser.add_argument("--days", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for orders in options.sizes:
        for number in range(1, options.days + 1):
            compare(orders, number, options.seeds)


if __name__ == "__main__":
    main()
