"""How long `routedesk sheets` takes for a day of about 50 routes, from the start of its process to its end.

python -m benchmarks.timing.sheets [DELIVERIES ...]
"""

import subprocess
import sys
import time

from benchmarks.days import make_day, scratch_desk
from benchmarks.wire import ROUTEDESK, own_environment
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.day.views.read import read_plan

DATE = "2031-03-17"
ROUTES = 50


def measure(desk: Desk, size: int) -> None:
    make_day(size, DATE).save(desk)
    call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
    routes = read_plan(desk, DATE).routes[:ROUTES]
    chosen = [f"--route={route.route_id}" for route in routes]
    stops = sum(route.deliveries for route in routes)
    for format in ("md", "csv", "html", "pdf"):
        start = time.perf_counter()
        subprocess.run(
            [*ROUTEDESK, "sheets", DATE, "--format", format, *chosen],
            env=own_environment(desk.path),
            stdout=subprocess.DEVNULL,
            check=True,
        )
        seconds = time.perf_counter() - start
        print(f"day of {size:,}: {len(routes)} routes, {stops:,} deliveries, {format}: {seconds:.2f} s")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (100, 1500, 10_000)):
        with scratch_desk() as desk:
            measure(desk, size)
