"""Cordeau's dial-a-ride instances: `python -m benchmarks.rides FOLDER`.

The folder holds the instances and `best.csv`, with the columns `instance` and `optimum`. Every route is
checked and measured here, without rounding and without the solver's own schedule.
"""

import argparse
import csv
import math
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from solver.model.problem import Activity, Delivery, Pickup, Problem, Source, Vehicle
from solver.model.travel import MatrixTravel
from solver.solve import solve

SCALE = 10_000


class Stop(NamedTuple):
    x: float
    y: float
    service: float
    load: float
    opens: float
    closes: float


class Instance(NamedTuple):
    vehicles: int
    requests: int
    longest_route: int
    capacity: int
    longest_ride: int
    stops: list[Stop]  # the depot, the pickups, their deliveries, and the depot as the end of a route


def read(path):
    head, *rows = (line.split() for line in path.read_text().splitlines() if line.strip())
    vehicles, count, *limits = map(int, head)
    stops = [Stop(*map(float, row[1:])) for row in rows]
    return Instance(vehicles, count // 2, *limits, [*stops, stops[0]][: count + 2])


def problem_of(instance):
    stops, count = instance.stops, instance.requests
    points = np.array([stop[:2] for stop in stops])
    legs = SCALE * np.linalg.norm(points[:, None] - points, axis=2)
    travel = MatrixTravel(legs.round().astype(np.int32), np.ceil(legs - 1e-9).astype(np.int32))

    def times(place):
        service, _, opens, closes = (round(SCALE * value) for value in stops[place][2:])
        return service, ((opens, closes),)

    orders = [
        Delivery(
            place + count,
            (int(stops[place].load),),
            *times(place + count),
            pickup=Activity(place, *times(place)),
            max_ride=SCALE * instance.longest_ride,
        )
        for place in range(1, count + 1)
    ]
    closes, longest = round(SCALE * stops[-1].closes), SCALE * instance.longest_route
    van = Vehicle(0, (instance.capacity,), 0, closes, max_work=longest)
    return Problem(travel, [Source(0)], [van] * instance.vehicles, orders, tolerance=0)


def is_feasible(instance, places):
    """Each rule says that one start is at least so long after another. No cycle of them may gain time."""
    path = [instance.stops[place] for place in places]
    midnight = len(path)
    after = np.where(np.eye(midnight + 1), 0, -np.inf)
    after[midnight, :midnight] = [stop.opens for stop in path]
    after[:midnight, midnight] = [-stop.closes for stop in path]
    after[midnight - 1, 0] = -instance.longest_route
    for at, (stop, following) in enumerate(pairwise(path)):
        after[at, at + 1] = stop.service + math.dist(stop[:2], following[:2])
        if 0 < places[at] <= instance.requests:
            if places[at] + instance.requests not in places[at:]:
                return False
            after[places.index(places[at] + instance.requests), at] = -instance.longest_ride - stop.service
    for via in range(len(after)):
        after = np.maximum(after, after[:, [via]] + after[[via]])
    return after.diagonal().max() < 1e-6 and max(accumulate(stop.load for stop in path)) <= instance.capacity


def cost_of(instance, routes):
    """Return the length of a plan, or infinity if it breaks a rule or leaves a request out."""
    count, end = instance.requests, len(instance.stops) - 1
    paths = [
        [0, *(step.delivery + 1 if isinstance(step, Pickup) else step + 1 + count for step in route), end]
        for route in routes
        if route
    ]
    visited = sorted(place for path in paths for place in path[1:-1])
    if visited != list(range(1, end)) or not all(is_feasible(instance, path) for path in paths):
        return math.inf
    points = [stop[:2] for stop in instance.stops]
    return sum(math.dist(points[one], points[other]) for path in paths for one, other in pairwise(path))


def gap(path, optimum, seconds, seed):
    instance = read(path)
    solution = solve(problem_of(instance), engine="search", seconds=seconds, seed=seed, threads=1)
    return 100 * (cost_of(instance, [timed.route for timed in solution.schedules]) / optimum - 1)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rides", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with (options.folder / "best.csv").open() as file:
        best = {row["instance"]: float(row["optimum"]) for row in csv.DictReader(file)}
    means = []
    for name, optimum in sorted(best.items()):
        path = options.folder / f"{name}.txt"
        gaps = [gap(path, optimum, options.seconds, seed) for seed in range(1, options.seeds + 1)]
        means.append(fmean(gaps))
        print(f"{name:6} {means[-1]:6.2f}%  ({', '.join(f'{each:.2f}' for each in gaps)})", flush=True)
    print(f"Mean gap {fmean(means):.2f}%")


if __name__ == "__main__":
    main()
