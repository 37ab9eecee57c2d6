"""Made-up weeks of orders with ranges of days, beside PyVRP: `python -m benchmarks.weeks.flexible`.

PyVRP gets the same week as one long horizon, with a vehicle for each day and an order's range as its window.
That holds the week exactly, because only orders with a single day have a window within the day. Both solvers
run on one thread, and the schedule checks and prices every plan. The last column is the saving over planning
each order on its first day, with all the vehicles that this needs and the same time for each day.
"""

import argparse
import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.evaluation.schedule import schedule
from solver.model.problem import ALWAYS, Delivery, Problem, Rates, Source, Vehicle, served_by
from solver.model.travel import StraightTravel
from solver.solve import solve

DAYS, HOUR, DAY = 5, 3600, 86_400
SHIFT = 8 * HOUR, 17 * HOUR
CAPACITY = 1000
RATES = {"distance": Rates(0, 1, 0), "cost": Rates(100_000, 1, 10)}  # a unit is the cost of a metre
_RANGES = {1: 15, 2: 25, 3: 30, 5: 30}  # days, and how common a range of that length is
_WINDOWS = (ALWAYS, ((8 * HOUR, 12 * HOUR),), ((13 * HOUR, 17 * HOUR),))


class Week(NamedTuple):
    orders: int
    objective: str
    seed: int


def problem_of(week):
    """A town with villages around it, and enough vehicles for about 30% more than the week's load."""
    chance, radius = random.Random(f"{week.orders} {week.seed}"), 12_000 + 2500 * week.orders**0.25
    villages = [_within(chance, radius) for _ in range(6 + week.orders // 60)]
    points = [(0.0, 0.0)]
    for _ in range(week.orders):
        x, y = chance.choice(villages) if chance.random() < 0.75 else _within(chance, radius)
        points.append((chance.gauss(x, 1200), chance.gauss(y, 1200)))
    orders = [_order(chance, place) for place in range(1, week.orders + 1)]
    fleet = math.ceil(1.3 * sum(order.amount[0] for order in orders) / CAPACITY / DAYS)
    van = Vehicle(0, (CAPACITY,), *SHIFT, rates=RATES[week.objective])
    travel = StraightTravel(np.array([*zip(*points, strict=True), [0.0] * len(points)]), 1.3, pace=0.08)
    vehicles = [replace(van, day=day) for day in range(DAYS) for _ in range(fleet)]
    return Problem(travel, [Source(0)], vehicles, orders, "cost", tolerance=0)


def _within(chance, radius):
    distance, angle = radius * math.sqrt(chance.random()), chance.uniform(0, math.tau)
    return distance * math.cos(angle), distance * math.sin(angle)


def _order(chance, place):
    (length,) = chance.choices([*_RANGES], [*_RANGES.values()])
    first, load = chance.randrange(DAYS - length + 1), min(400, math.ceil(chance.lognormvariate(3.5, 0.8)))
    windows = chance.choice(_WINDOWS) if length == 1 else ALWAYS
    days = frozenset(range(first, first + length))
    return Delivery(place, (load,), 300 + 5 * load, windows, days=days)


def cost_of(problem, routes):
    """Return the cost of a plan, or infinity unless it serves each order once and breaks nothing."""
    timed = [schedule(problem, vehicle, tuple(route)) for vehicle, route in enumerate(routes)]
    is_whole = len(served_by(routes)) == sum(map(len, routes)) == len(problem.deliveries)
    return (
        sum(each.cost for each in timed)
        if is_whole and not any(each.violations for each in timed)
        else math.inf
    )


def ours(problem, seconds, seed=1):
    solution = solve(problem, engine="search", seconds=seconds, seed=seed, threads=1)
    return cost_of(problem, [timed.route for timed in solution.schedules])


def on_first_days(problem, seconds):
    total = 0.0
    for day in range(DAYS):
        orders = [replace(order, days=None) for order in problem.deliveries if min(order.days) == day]
        vehicles = [replace(vehicle, day=0) for vehicle in problem.vehicles]
        total += ours(replace(problem, vehicles=vehicles, deliveries=orders), seconds)
    return total


def peer(problem, seconds, seed=1):
    import pyvrp

    fleet, van = len(problem.vehicles) // DAYS, problem.vehicles[0]
    places = np.arange(len(problem.deliveries) + 1)
    distances, durations = problem.travel.legs(places[:, None], places)
    clients = [
        pyvrp.Client(
            order.place,
            delivery=list(order.amount),
            service_duration=order.service,
            tw_early=min(order.days) * DAY + order.windows[0][0],
            tw_late=max(order.days) * DAY + min(order.windows[0][1], SHIFT[1]),
        )
        for order in problem.deliveries
    ]
    prices = dict(zip(("fixed_cost", "unit_distance_cost", "unit_duration_cost"), van.rates, strict=True))
    kinds = [
        pyvrp.VehicleType(
            fleet, [CAPACITY], tw_early=day * DAY + SHIFT[0], tw_late=day * DAY + SHIFT[1], **prices
        )
        for day in range(DAYS)
    ]
    locations = [pyvrp.Location(x, y) for x, y, _ in problem.travel.points.T]
    data = pyvrp.ProblemData(locations, clients, [pyvrp.Depot(0)], kinds, [distances], [durations])
    best = pyvrp.solve(data, pyvrp.stop.MaxRuntime(seconds), seed=seed, collect_stats=False).best
    routes, idle = (
        [()] * len(problem.vehicles),
        [iter(range(day * fleet, (day + 1) * fleet)) for day in range(DAYS)],
    )
    for route in best.routes():
        routes[next(idle[route.vehicle_type()])] = [visit.idx for visit in route.schedule()[1:-1]]
    return cost_of(problem, routes)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.weeks.flexible", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 500, 1000, 2000])
    parser.add_argument("--weeks", type=int, nargs="+", default=[11, 12], help="the seeds of the weeks")
    parser.add_argument("--objectives", nargs="+", choices=RATES, default=list(RATES))
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--peer-seconds", type=float, default=60)
    options = parser.parse_args()
    print(
        "| Orders | Objective | Week | Ours against PyVRP | Saving over first days |\n|---|---|---|---|---|"
    )
    for week in (
        Week(size, name, seed)
        for size in options.sizes
        for name in options.objectives
        for seed in options.weeks
    ):
        problem = problem_of(week)
        own, other = ours(problem, options.seconds), peer(problem, options.peer_seconds)
        against = f"{own / other - 1:+.2%}" if other < math.inf else "PyVRP has no valid plan"
        saving = 1 - own / on_first_days(problem, options.seconds)
        print(f"| {week.orders:,} | {week.objective} | {week.seed} | {against} | {saving:.1%} |", flush=True)


if __name__ == "__main__":
    main()
