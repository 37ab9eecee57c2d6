"""Runs the search: a first plan, then rounds of annealing with the clock and the watcher between them."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from solver.budget import Budget, Progress
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.model.costs import Prices
from solver.model.problem import Route
from solver.search.anneal import anneal
from solver.search.cooling import Cooling, forbid_breaches, measure, settle
from solver.search.operators.construction import begin
from solver.search.parallel.population import Population, plans_for
from solver.search.parallel.regions import Regions
from solver.search.state.geography import Geography
from solver.search.state.layout import NEAREST, Layout, search_for

MODELS: frozenset[Feature] = frozenset({"required", "underway", "breaks", "reloads", "ready", "balance"})

_DESCENT = 3  # iterations for each stop, before the plan is measured
_ROUND_S = 0.004  # up to 2,000 stops, and longer in proportion beyond
_REPORT_EVERY_S = 0.05
_USUAL_RATE = 400_000  # iterations a second, only to choose the number of plans
_MOSTLY_PLANNED = 0.9


def propose(task: Subproblem, prices: Prices, budget: Budget) -> list[Route]:
    search, layout, geography = search_for(task, prices, budget.watch)
    random, count = np.random.default_rng(budget.seed), len(layout.deliveries)
    _first_plan(search, layout, geography, prices, random)
    cooling = Cooling(search, warm=sum(map(len, task.start)) > _MOSTLY_PLANNED * count)
    budget = budget.part(0.0, 1.0)
    expected = budget.iterations or budget.seconds * budget.threads * _USUAL_RATE
    plans = plans_for(expected, count, budget.threads)
    population = Population(search, plans, budget.threads, random)
    regions = Regions(search, geography.positions, budget.threads, repeatable=budget.iterations is not None)
    rounds, shown = _Rounds(budget, count), Progress("searching", 0.0)
    with ThreadPoolExecutor(budget.threads) as pool:
        while (used := budget.used(rounds.done)) < 1:
            for each in population.searches:
                cooling.set(each, used)
            if len(population.searches) == 1:
                rounds.note(regions.anneal(rounds.size, pool, random))
            else:
                rounds.note(population.anneal(rounds.size, pool))
                population.choose(used)
            if rounds.report_is_due():
                shown = _progress(task, population.leader(), shown)._replace(fraction=used)
                if budget.watch(shown):
                    break
    settle(population.leader())
    return layout.routes(population.best_links())


def _first_plan(
    s: Any, layout: Layout, geography: Geography, prices: Prices, random: np.random.Generator
) -> None:
    """A valid plan, with high priorities and far stops placed first."""
    s.states[0]["random"] = random.integers(2**63)
    forbid_breaches(s, geography, prices)
    count = len(layout.deliveries)
    far = geography.remoteness * random.uniform(0.5, 1, count)
    order = layout.first_stop + np.lexsort((-far, -s.stops["prize"][layout.first_stop :]))
    begin(s, layout.links([()] * len(layout.vehicles)), order.astype(np.uint32), np.zeros((3, NEAREST)))
    measure(s)
    anneal(s, _DESCENT * count)
    measure(s)


class _Rounds:
    """Sizes each round to take a few milliseconds or, in a repeatable run, a fixed number of iterations."""

    def __init__(self, budget: Budget, stops: int) -> None:
        self.done = 0
        self.size = 200 if budget.iterations is None else min(max(budget.iterations // 100, 20), 4000)
        self._seconds = (
            None if budget.iterations else min(_ROUND_S * max(1, stops / 2000), budget.seconds / 100)
        )
        self._started, self._report_at = time.perf_counter(), 0.0

    def note(self, iterations: int) -> None:
        self.done += iterations or self.size
        now = time.perf_counter()
        if self._seconds is not None:
            self.size = max(50, min(2 * self.size, int(iterations * self._seconds / (now - self._started))))
        self._started = now

    def report_is_due(self) -> bool:
        if due := self._started >= self._report_at:
            self._report_at = self._started + _REPORT_EVERY_S
        return due


def _progress(task: Subproblem, s: Any, best: Progress) -> Progress:
    """The better of the plan now and the one last reported."""
    state = s.states[0]
    off_route = int(np.count_nonzero(s.nodes["route"][state["first_stop"] :] >= state["vans"]))
    now = task.fixed_unserved + off_route, task.fixed_distance + int(s.routes["distance"].sum())
    if best.distance is not None and (best.unserved or 0, best.distance) <= now:
        return best
    return best._replace(unserved=now[0], distance=now[1])
