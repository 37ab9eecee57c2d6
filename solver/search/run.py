"""Runs the search: a first plan, then rounds of annealing with the clock and the watcher between them."""

import time
from contextlib import closing
from typing import Any

import numpy as np

from solver.budget import Budget, Progress
from solver.engines.task import Task
from solver.objective import Prices
from solver.problem import UNREACHABLE, Route
from solver.search.anneal import anneal
from solver.search.beginning import begin
from solver.search.geography import Geography
from solver.search.knobs import NAMES, K
from solver.search.model import search_for
from solver.search.records import FORBIDDEN
from solver.search.regions import Regions

_REPORT_EVERY_S = 0.05
_SETTLING_ROUNDS = 60


def propose(task: Task, prices: Prices, budget: Budget) -> list[Route]:
    search, layout, geography = search_for(task, prices, budget.watch)
    s: Any = search
    state, count = s.states[0], len(layout.deliveries)
    for i, n in enumerate(NAMES):
        state["knob"][i] = K[n]
    random = np.random.default_rng(budget.seed)
    state["random"] = random.integers(2**63)
    state["worth_price"] = _worth_price(s, geography, prices)
    s.routes["late_price"] = s.routes["load_price"] = FORBIDDEN
    state["rise"] = state["fall"] = 1.0
    state["reach"] = FORBIDDEN
    order = layout.first_stop + np.argsort(-geography.remoteness * random.uniform(0.5, 1, count))
    order = order[np.argsort(-s.stops["worth"][order], kind="stable")].astype(np.uint32)
    begin(search, layout.links([()] * len(layout.vehicles)), order, np.zeros((3, s.nearest.shape[1] + 64)))
    _measure(s, geography, prices)
    state["temperature"] = state["scale"] * 0.1
    anneal(search, int(K["descent"] * count))
    _measure(s, geography, prices)
    s.routes["late_price"], s.routes["load_price"] = K["lp0"] * state["late_unit"], K["lp0"] * state["scale"]
    warm = sum(map(len, task.start)) > 0.9 * count
    regions = Regions(
        search, geography.positions, budget.threads, budget.seed, repeatable=budget.iterations is not None
    )
    with closing(regions):
        _cool(task, s, regions, budget.part(0.0, 1.0), warm)
    _settle(s)
    return layout.routes(search.best_next)


def _worth_price(s: Any, geography: Geography, prices: Prices) -> float:
    """Far more than serving any one order could cost."""
    farthest = int(geography.remoteness.max(initial=1, where=geography.remoteness < UNREACHABLE))
    longest = int(s.stops["opens"].max() + s.stops["service"].sum() + 2 * farthest * geography.pace)
    return K["worth"] * float(prices.cost(farthest, longest))


def _measure(s: Any, geography: Geography, prices: Prices) -> None:
    """Takes the scale of temperatures and prices from the plan so far."""
    state = s.states[0]
    nodes = s.nodes[state["first_stop"] :]
    served = nodes[nodes["route"] < state["vans"]]
    inner = served["leg"][served["next"] >= state["first_stop"]]
    price = prices.distance + prices.work * geography.pace  # of a unit of distance
    per_stop = max(1.0, s.routes["distance"].sum() / max(1, len(served)))
    local = max(1.0, inner.mean()) if len(inner) else per_stop
    state["scale"], state["late_unit"] = (
        price * per_stop ** (1 - K["tl"]) * local ** K["tl"],
        price / geography.pace,
    )
    state["detour_price"] = price
    state["reach"] = K["reach"] * local
    state["knob"][25], state["knob"][21] = local * price, state["scale"]
    state["knob"][20] = len(served) / max(1, np.count_nonzero(s.routes["stops"]))


def _cool(task: Task, s: Any, regions: Regions, budget: Budget, warm: bool) -> None:
    state, count = s.states[0], len(task.members)
    round_s = min(K["round"] * max(1.0, count / 2000), budget.seconds / 100)
    size = 100 if budget.iterations is None else min(max(budget.iterations // 100, 20), 2000)
    hottest = K["t0"] * (K["warm"] if warm else 1)
    done, report_at, shortest = 0, 0.0, Progress("searching", 0.0)
    while (used := budget.used(done)) < 1:
        state["temperature"] = state["scale"] * hottest * (K["t1"] / hottest) ** used ** K["curve"]
        share = K["share"] * (K["share1"] / K["share"]) ** used if used < K["quench"] else 0.0
        state["rise"], state["fall"] = K["up"], K["up"] ** (-share / (1 - share))
        state["trouble_share"] = K["trouble"] if share else 0.3
        started = time.perf_counter()
        threads, ran = regions.anneal(size)
        done += ran or size
        now = time.perf_counter()
        if budget.iterations is None:
            size = max(20, min(2 * size, int(ran / threads * round_s / (now - started))))
        if now >= report_at:
            report_at = now + _REPORT_EVERY_S
            shortest = _progress(task, s, shortest)._replace(fraction=used)
            if budget.watch(shortest):
                break
    K["_done"] = done


def _progress(task: Task, s: Any, best: Progress) -> Progress:
    """The better of the plan now and the one last reported."""
    state = s.states[0]
    off_route = np.count_nonzero(s.nodes["route"][state["first_stop"] :] >= state["vans"])
    now = task.fixed_unserved + int(off_route), task.fixed_distance + int(s.routes["distance"].sum())
    if best.distance is not None and (best.unserved, best.distance) <= now:
        return best
    return best._replace(unserved=now[0], distance=now[1])


def _settle(s: Any) -> None:
    """Works on the broken routes, at ever higher prices, until none is left."""
    state = s.states[0]
    state["rise"], state["fall"], state["trouble_share"] = 4.0, 1.0, 0.9
    state["temperature"] = state["scale"] * K["t1"]
    for _ in range(_SETTLING_ROUNDS):
        if not state["broken"]:
            break
        state["until_repricing"] = 0
        anneal(s, 20 * int(state["broken"]) + 40)
