"""Building, matrices, planning and what-if on each map in a folder, in process and through osrm-routed.

    python -m benchmarks.timing.roads FOLDER [--stops 1000]

The stops are the map's own addresses. The server runs on 127.0.0.1 with its default limits.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.addresses import addresses_in
from benchmarks.osrm_server import serving, van_travel
from dispatch.core.desk import Desk
from dispatch.day.tools.insert import evaluate_insertion
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.fleet import save_depots, save_vehicles
from dispatch.editing.maps import build_map
from dispatch.office.preferences import update_settings
from dispatch.places import travel
from dispatch.places.map_files import maps_folder
from dispatch.week.planning.tool import plan_routes
from solver.model.problem import UNREACHABLE

DATE = "2031-03-17"
WHAT_IFS = 11

Point = tuple[float, float]


def timed(name: str, job: Callable[..., object], *arguments: object, **options: object) -> None:
    start = time.perf_counter()
    job(*arguments, **options)
    print(f"  {name:44}{time.perf_counter() - start:7.3f} s")


def matrix(desk: Desk, points: list[Point]) -> np.ndarray:
    places = np.arange(len(points))
    return van_travel(desk, points).legs(places[:, None], places)[1]


def measure(desk: Desk, points: list[Point], extra: list[Point]) -> None:
    timed(f"matrix of {len(points):,} points", matrix, desk, points)
    travel.close_graph()  # as in a new process: only the files remain
    travel._on_server.cache_clear()
    timed("the same, cached", matrix, desk, points)
    roadless = matrix(desk, points) >= UNREACHABLE
    cut_off = roadless | roadless.T
    depot = int(cut_off.sum(axis=1).argmin())
    save_depots(desk, [{"id": "D", "lat": points[depot][0], "lon": points[depot][1]}])
    save_vehicles(desk, [{"id": f"V{n}", "capacity_units": 35} for n in range(len(points) // 30 + 1)])
    save_deliveries(desk, [{"id": n, "lat": lat, "lon": lon} for n, (lat, lon) in enumerate(points)], DATE)
    plan = plan_routes(desk, DATE, time_limit_s=2)
    named = {int(each.delivery_id) for each in plan.unassigned if each.reason_code == "unreachable"}
    reasons = dict(Counter(each.reason_code for each in plan.unassigned))
    lost = set(np.flatnonzero(cut_off[depot]).tolist())
    print(f"  {roadless.mean():.0%} of pairs have no road; {plan.totals.assigned:,} planned, left: {reasons}")
    print(f"  {len(lost)} points are cut off from the depot, and {len(lost & named)} of them are named")
    seconds = []
    for lat, lon in extra:
        start = time.perf_counter()
        evaluate_insertion(desk, DATE, new_delivery={"lat": lat, "lon": lon})
        seconds.append(time.perf_counter() - start)
    print(f"  {'what-if at a new point, median':44}{statistics.median(seconds):7.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stops", type=int, default=1000)
    options = parser.parse_args()
    for osm_file in sorted(options.folder.glob("*.osm.pbf")):
        points = sorted({each.point for each in addresses_in(osm_file)})
        random.Random(0).shuffle(points)
        extra, points = points[:WHAT_IFS], points[WHAT_IFS : WHAT_IFS + options.stops]
        with TemporaryDirectory() as home:
            print(f"{osm_file.name}, in process")
            with Desk.open(Path(home, "map.db"), sample=False, result_chars=None) as desk:
                timed("build_map", build_map, desk, str(osm_file))
                measure(desk, points, extra)
                (graph,) = maps_folder(desk).glob("map-*/graphs/*")
            print(f"{osm_file.name}, over HTTP")
            with (
                serving(graph) as url,
                Desk.open(Path(home, "http.db"), sample=False, result_chars=None) as desk,
            ):
                update_settings(desk, osrm_url=url)
                measure(desk, points, extra)


if __name__ == "__main__":
    main()
