"""Times the running day's tools in process: `python -m benchmarks.time_day [SIZE ...]`.

Each figure is the median of several calls, in milliseconds of wall clock and of CPU. Planning is shown
without the time spent in the solver.
"""

import resource
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.days import make_day
from dispatch.catalog import call
from dispatch.day import planning
from dispatch.day.reading import read_plan
from dispatch.desk import Desk

DATE = "2031-03-17"
REPEATS = 5


class Stopwatch:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._left_out = 0.0, 0.0

    def __call__(self, label: str, tool: str, **arguments: Any) -> Any:
        self._left_out = 0.0, 0.0
        wall, cpu = time.perf_counter(), time.process_time()
        result = call(self.desk, tool, arguments)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        self.times[label].append((wall - self._left_out[0], cpu - self._left_out[1]))
        return result

    def plan(self, label: str, **arguments: Any) -> Any:
        solve = planning.solve

        def apart(*values: Any, **named: Any) -> Any:
            wall, cpu = time.perf_counter(), time.process_time()
            solution = solve(*values, **named)
            if named.get("iterations") != 0:
                self._left_out = time.perf_counter() - wall, time.process_time() - cpu
            return solution

        with patch.object(planning, "solve", apart):
            return self(label, "plan_routes", date=DATE, engine="savings", **arguments)


def play(timed: Stopwatch, urgent: dict[str, Any]) -> None:
    timed.plan("plan_routes, outside the solver")
    timed("get_plan", "get_plan", date=DATE)
    routes = sorted(read_plan(timed.desk, DATE).routes, key=lambda route: -route.deliveries)[:REPEATS]
    ids = [[stop.delivery_id for stop in route.stops or () if stop.delivery_id] for route in routes]
    for each in ids:
        timed("what-if before departure", "evaluate_insertion", date=DATE, new_delivery=urgent)
        timed(
            "move_delivery",
            "move_delivery",
            date=DATE,
            delivery_id=each[-1],
            position=len(each) - 1,
            force=True,
        )
    timed("dispatch_routes, all", "dispatch_routes", date=DATE)
    for route, each in zip(routes, ids, strict=True):
        timed("status change", "update_delivery_status", date=DATE, delivery_id=each[0], status="delivered")
        timed("report_delay", "report_delay", route_id=route.route_id, minutes=1)
        timed("what-if after departure", "evaluate_insertion", date=DATE, new_delivery=urgent, now="08:20")
    for route in routes[:2]:
        out = timed("out of service", "mark_vehicle_out_of_service", vehicle_id=route.vehicle_id, now="08:20")
        orphans = out.orphaned_deliveries[DATE]
        timed("reassign one vehicle", "reassign_deliveries", date=DATE, delivery_ids=orphans, now="08:20")
    timed.plan("plan again, outside the solver", now="08:20")
    timed("close_day", "close_day", date=DATE)


def main(sizes: list[int]) -> None:
    for size in sizes:
        day = make_day(size, DATE, seed=1)
        urgent = {"address": "Urgent", "lat": day.deliveries[0]["lat"], "lon": day.deliveries[1]["lon"]}
        with (
            tempfile.TemporaryDirectory() as folder,
            Desk.open(Path(folder) / "day.db", sample=False) as desk,
        ):
            day.save(desk)
            play(timed := Stopwatch(desk), urgent | {"weight_kg": 4})
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            1e6 if sys.platform == "darwin" else 1e3
        )
        print(f"\n{f'{size:,} stops, peak {peak_mb:.0f} MB':34}{'wall':>8}{'CPU':>8}")
        for label, times in timed.times.items():
            wall, cpu = (1000 * statistics.median(column) for column in zip(*times, strict=True))
            print(f"{label:34}{wall:8.1f}{cpu:8.1f}")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 1000, 10_000])
