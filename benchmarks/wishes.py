"""What preferred vehicles, traffic and buffers do to generated days.

    python -m benchmarks.wishes regulars|traffic|buffers|zones [--stops 200] [--iterations 1000] [--towns 4]

Iterations are for each stop, so that the results do not depend on the machine. Speeds are in CPU time.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from solver.engines.contract import in_mean_traffic
from solver.evaluation.schedule import Schedule, schedule
from solver.model.problem import ALWAYS, Break, Delivery, Problem, Rates, Source, Vehicle, deliveries_of
from solver.model.traffic import HOUR, NO_TRAFFIC, Traffic
from solver.model.travel import StraightTravel
from solver.solve import Solution, solve

RUSH = Traffic((1,) * 7 + (1.6, 1.9, 1.3, 1, 1, 1.15, 1.1, 1, 1.2, 1.6, 1.8, 1.3, 1))
KINDS = {"no windows": 0.0, "some windows": 0.4, "all windows": 1.0}  # the share of orders with one
_CHANGING = 0.1
_LEG_SPREAD, _SERVICE_SPREAD = 0.2, 0.35  # of the logarithm of a true time
_BUFFER_S = 900
_PLAYS = 30


@dataclass(frozen=True)
class Town:
    """Twice as many customers as order on one day, half of them in villages."""

    stops: int
    windows: float
    seed: int
    iterations: int

    def everyone(self) -> Problem:
        rng, size = np.random.default_rng(self.seed), 2 * self.stops
        width = 1500 * self.stops**0.5
        villages = rng.uniform(0, width, (8, 2))[rng.integers(8, size=size)]
        clustered = villages + rng.normal(0, width / 25, (size, 2))
        points = np.where(rng.random((size, 1)) < 0.5, clustered, rng.uniform(0, width, (size, 2)))
        points = np.vstack([rng.uniform(0.2, 0.8, 2) * width, points])
        orders = []
        for place in range(1, size + 1):
            opens = int(rng.integers(7, 15)) * HOUR
            window = ((opens, opens + int(rng.integers(1, 4)) * HOUR),)
            amount, service = (int(rng.integers(5, 40)),), int(rng.integers(120, 480))
            orders.append(Delivery(place, amount, service, window if rng.random() < self.windows else ALWAYS))
        rest = Break(1800, 11 * HOUR, 14 * HOUR) if self.seed % 2 else None
        van = Vehicle(0, (650,), 7 * HOUR, 18 * HOUR, break_=rest, rates=Rates(20, 0.4e-3, 25 / HOUR))
        travel = StraightTravel(np.vstack([points.T, np.zeros(size + 1)]), scale=1.3, pace=0.1)
        return Problem(travel, [Source(0, 600)], [van] * (2 + self.stops // 16), orders, "cost")

    def day(self) -> Problem:
        everyone = self.everyone()
        return replace(everyone, deliveries=everyone.deliveries[: self.stops])

    def plan(self, day: Problem, start: list[tuple[int, ...]] | None = None) -> Solution:
        return solve(day, start, engine="search", iterations=self.iterations * self.stops, threads=1)

    def timed_plan(self, day: Problem) -> tuple[Solution, float]:
        began = time.process_time()
        return self.plan(day), time.process_time() - began


Figures = dict[str, float]


def regulars(town: Town) -> Iterator[Figures]:
    """Four days after a free first one. On each, a tenth of the customers make way for others."""
    everyone, day, rng = town.everyone(), town.day(), np.random.default_rng(town.seed)
    plan = town.plan(day)
    for _ in range(4):
        routes = [[day.deliveries[each].place for each in deliveries_of(t.route)] for t in plan.schedules]
        usual = {place: vehicle for vehicle, route in enumerate(routes) for place in route}
        count, others = (
            round(_CHANGING * town.stops),
            [o for o in everyone.deliveries if o.place not in usual],
        )
        places = [*rng.permutation([*usual])[count:], *rng.permutation([o.place for o in others])[:count]]
        free = replace(day, deliveries=[everyone.deliveries[place - 1] for place in places])
        day = replace(free, deliveries=[replace(o, preferred=usual.get(o.place)) for o in free.deliveries])
        number = {place: index for index, place in enumerate(places)}
        plan = town.plan(
            day, [tuple(number[place] for place in route if place in number) for route in routes]
        )
        yield {
            "kept %": 100 - 100 * sum(timed.switches for timed in plan.schedules) / (len(usual) - count),
            "cost over free %": _over(plan.schedules, town.plan(free).schedules),
            "left out": len(plan.unassigned),
        }


def traffic(town: Town) -> Iterator[Figures]:
    """Plans made for the rush hours, against plans made for their mean and then timed in them."""
    day = replace(town.day(), traffic=RUSH)
    (aware, slow), (_, fast) = town.timed_plan(day), town.timed_plan(replace(day, traffic=NO_TRAFFIC))
    mean = town.plan(in_mean_traffic(day))
    driven = [schedule(day, vehicle, timed.route) for vehicle, timed in enumerate(mean.schedules)]
    yield {
        "cost over mean's %": _over(aware.schedules, driven),
        "late": _late(aware.schedules),
        "late by mean": _late(driven),
        "left out": len(aware.unassigned),
        "left out by mean": len(mean.unassigned),
        "times as slow": slow / fast,
    }


def buffers(town: Town) -> Iterator[Figures]:
    """Plans with and without a buffer at each stop, driven with noise on every leg and at every door."""
    day = town.day()
    careful = replace(day, deliveries=[replace(order, buffer=_BUFFER_S) for order in day.deliveries])
    (tight, fast), (slack, slow) = town.timed_plan(day), town.timed_plan(careful)
    yield {
        "cost over none %": _over(slack.schedules, tight.schedules),
        "late": _late_in_noise(day, slack),
        "late with none": _late_in_noise(day, tight),
        "left out": len(slack.unassigned),
        "times as slow": slow / fast,
    }


def zones(town: Town) -> Iterator[Figures]:
    """A zone for each five stops. Each vehicle has those of its free route, and others near them."""
    day, rng = town.day(), np.random.default_rng(town.seed)
    (free, fast), places = town.timed_plan(day), np.arange(1, town.stops + 1)
    centres = places[: town.stops // 5]
    nearest = day.travel.legs(places[:, None], centres)[0].argsort(axis=1)
    vans = []
    for van, timed in zip(day.vehicles, free.schedules, strict=True):
        own = deliveries_of(timed.route) or rng.integers(town.stops, size=10).tolist()
        vans.append(replace(van, skills=frozenset(map(str, nearest[own, :3].ravel()))))
    pairs = zip(day.deliveries, nearest[:, 0], strict=True)
    orders = [replace(order, skills=frozenset([str(zone)])) for order, zone in pairs]
    zoned, slow = town.timed_plan(replace(day, vehicles=vans, deliveries=orders))
    yield {
        "cost over free %": _over(zoned.schedules, free.schedules),
        "left out": len(zoned.unassigned),
        "times as slow": slow / fast,
    }


def _over(routes: list[Schedule], others: list[Schedule]) -> float:
    return 100 * sum(timed.cost for timed in routes) / sum(timed.cost for timed in others) - 100


def _late(routes: list[Schedule]) -> int:
    return sum(stop.late > 0 for timed in routes for stop in timed.stops)


def _late_in_noise(day: Problem, plan: Solution) -> float:
    """Late stops on a mean day. A vehicle leaves as planned, and its break is as long as planned."""
    rng, late = np.random.default_rng(0), 0
    for timed in plan.schedules:
        now, place = np.full(_PLAYS, float(timed.departure)), 0
        for stop in timed.stops:
            if not isinstance(stop.step, int):
                now += stop.departure - stop.start
                continue
            order = day.deliveries[stop.step]
            now += day.travel.legs(np.array(place), np.array(order.place))[1] * _noise(rng, _LEG_SPREAD)
            (opens, closes), place = order.windows[0], order.place
            late += int((now > closes).sum())
            now = np.maximum(now, opens) + order.service * _noise(rng, _SERVICE_SPREAD)
    return late / _PLAYS


def _noise(rng: np.random.Generator, spread: float) -> np.ndarray:
    return rng.lognormal(-(spread**2) / 2, spread, _PLAYS)


def main() -> None:
    trials: dict[str, Callable[[Town], Iterator[Figures]]] = {
        each.__name__: each for each in (regulars, traffic, buffers, zones)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=trials)
    for name, default in (("stops", 200), ("iterations", 1000), ("towns", 4), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    Town(20, 0, 0, 1).plan(Town(20, 0, 0, 1).day())  # loads the search
    for kind, windows in KINDS.items():
        towns = (Town(given.stops, windows, given.seed + n, given.iterations) for n in range(given.towns))
        rows = [row for town in towns for row in trials[given.trial](town)]
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        cells = (f"{name} {fmean(v):.2f} ({min(v):.1f} to {max(v):.1f})" for name, v in columns.items())
        print(f"{kind}: {', '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
