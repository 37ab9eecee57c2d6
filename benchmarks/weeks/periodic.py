"""Cordeau's periodic instances: `python -m benchmarks.weeks.periodic FOLDER`.

The folder holds the instances and `best.csv`, with the columns `instance` and `best_known`. Every plan is
checked and measured here, without rounding and without the solver's own schedule.
"""

import argparse
import csv
import math
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from solver.model.problem import HORIZON, Delivery, Problem, Source, Vehicle
from solver.model.travel import MatrixTravel
from solver.period import DayChoice, Period, Visit
from solver.solve import solve

SCALE = 1000


class Customer(NamedTuple):
    point: tuple[float, float]
    service: float
    demand: int
    patterns: list[list[int]]  # the days of each


class Instance(NamedTuple):
    vehicles: int
    limits: list[tuple[float, int]]  # for each day, the longest route (0 for any) and the capacity
    customers: list[Customer]  # the depot first


def read(path):
    head, *rows = (line.split() for line in path.read_text().splitlines() if line.strip())
    vehicles, days = int(head[1]), int(head[3])
    customers = [
        Customer(
            (float(x), float(y)),
            float(service),
            int(demand),
            [[day for day in range(days) if int(bits) >> (days - 1 - day) & 1] for bits in patterns],
        )
        for _, x, y, service, demand, _, _, *patterns in rows[days:]
    ]
    return Instance(vehicles, [(float(longest), int(room)) for longest, room in rows[:days]], customers)


def period_of(instance):
    """Each day has a delivery for each customer who may be visited on it."""
    points = np.array([customer.point for customer in instance.customers])
    legs = SCALE * np.linalg.norm(points[:, None] - points, axis=2)
    travel = MatrixTravel(legs.round().astype(np.int32), np.ceil(legs - 1e-9).astype(np.int32))
    orders, choices = [[] for _ in instance.limits], []
    for place, (_, service, demand, patterns) in enumerate(instance.customers[1:], 1):
        visits = {day: Visit(day, len(orders[day])) for pattern in patterns for day in pattern}
        for day in visits:
            orders[day].append(Delivery(place, (demand,), round(service * SCALE)))
        choices.append(DayChoice([[visits[day] for day in pattern] for pattern in patterns]))
    vans = [Vehicle(0, (room,), 0, round(longest * SCALE) or HORIZON) for longest, room in instance.limits]
    days = [
        Problem(travel, [Source(0)], [van] * instance.vehicles, own, tolerance=0)
        for van, own in zip(vans, orders, strict=True)
    ]
    return Period(days, choices)


def cost_of(instance, problem, routes):
    """Return the length of a plan, or infinity if it breaks a rule."""
    total, days = 0.0, [[] for _ in instance.customers]
    for van, route in zip(problem.vehicles, routes, strict=True):
        places, (longest, room) = [problem.place(step) for step in route], instance.limits[van.day]
        path = [instance.customers[place] for place in (0, *places, 0)]
        length = sum(math.dist(one.point, other.point) for one, other in pairwise(path))
        duration = length + sum(customer.service for customer in path)
        if sum(customer.demand for customer in path) > room or duration > (longest or math.inf) + 1e-6:
            return math.inf
        total += length
        for place in places:
            days[place].append(van.day)
    pairs = zip(days[1:], instance.customers[1:], strict=True)
    return total if all(sorted(own) in customer.patterns for own, customer in pairs) else math.inf


def gap(path, best, seconds, seed):
    instance = read(path)
    problem = period_of(instance).problem
    solution = solve(problem, engine="search", seconds=seconds, seed=seed, threads=1)
    return 100 * (cost_of(instance, problem, [timed.route for timed in solution.schedules]) / best - 1)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.weeks.periodic", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with (options.folder / "best.csv").open() as file:
        best = {row["instance"]: float(row["best_known"]) for row in csv.DictReader(file)}
    means = []
    for name, known in sorted(best.items()):
        path = next(options.folder.glob(f"{name}*"))
        gaps = [gap(path, known, options.seconds, seed) for seed in range(1, options.seeds + 1)]
        means.append(fmean(gaps))
        print(f"{name:6} {means[-1]:6.2f}%  ({', '.join(f'{each:.2f}' for each in gaps)})", flush=True)
    print(f"Mean gap {fmean(means):.2f}%")
    print(f"The first, third and so on {fmean(means[::2]):.2f}%; the others {fmean(means[1::2]):.2f}%")


if __name__ == "__main__":
    main()
