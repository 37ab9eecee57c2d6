"""How long `routedesk sheets` takes for a day of about 50 routes, from the start of its process to its end.

python -m benchmarks.timing.sheets [DELIVERIES ...]
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.days import make_day
from dispatch.catalog import call
from dispatch.day.views.read import read_plan
from dispatch.desk import Desk

DATE = "2031-03-17"
ROUTES = 50
COMMAND = sys.executable, "-c", "from console.cli import main; raise SystemExit(main())"


def measure(size: int, folder: Path) -> None:
    with Desk.open(folder / "day.db", sample=False) as desk:
        make_day(size, DATE).save(desk)
        call(desk, "plan_routes", {"date": DATE, "engine": "savings"})
        routes = read_plan(desk, DATE).routes[:ROUTES]
    chosen = [f"--route={route.route_id}" for route in routes]
    stops = sum(route.deliveries for route in routes)
    for format in ("md", "csv", "html", "pdf"):
        start = time.perf_counter()
        subprocess.run(
            [*COMMAND, "sheets", DATE, "--format", format, *chosen],
            env=os.environ | {"ROUTE_DB": str(folder / "day.db")},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        seconds = time.perf_counter() - start
        print(f"day of {size:,}: {len(routes)} routes, {stops:,} deliveries, {format}: {seconds:.2f} s")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (100, 1500, 10_000)):
        with TemporaryDirectory() as scratch:
            measure(size, Path(scratch))
