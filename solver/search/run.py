"""Runs the search: a first plan, fewer vehicles where that pays, then annealing until the budget is used."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, get_args

import numpy as np

from solver.budget import Budget
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.model.costs import Prices
from solver.model.problem import Route
from solver.search.cooling import Cooling, forbid_breaches, settle
from solver.search.first_plan import make_first_plan
from solver.search.fleet import shrink_fleet
from solver.search.parallel.population import Population, plans_for
from solver.search.parallel.regions import Regions
from solver.search.rounds import Rounds
from solver.search.state.build import build_search
from solver.search.state.geography import Geography, geography_of
from solver.search.state.layout import Layout

MODELS: frozenset[Feature] = frozenset(get_args(Feature)) - {"handovers", "broken_routes"}

_USUAL_RATE = 400_000  # iterations a second, only to choose the number of plans
_MOSTLY_PLANNED = 0.9


def propose(task: Subproblem, prices: Prices, budget: Budget) -> list[Route]:
    geography = geography_of(task.problem, budget.watch)
    layout = Layout(task.problem, geography.steps)
    search: Any = build_search(layout, geography, prices)
    random, rounds = np.random.default_rng(budget.seed), Rounds(task, budget, len(layout.steps))
    search.states[0]["random"] = random.integers(2**63)
    forbid_breaches(search, geography)
    if not make_first_plan(search, layout, layout.links(task.start), rounds, random):
        return task.start
    shrink_fleet(search, rounds)
    cooling = Cooling(search, warm=sum(map(len, task.start)) > _MOSTLY_PLANNED * len(layout.steps))
    return layout.routes(_cool(search, cooling, geography, rounds, random))


def _cool(
    search: Any, cooling: Cooling, geography: Geography, rounds: Rounds, random: np.random.Generator
) -> Any:
    """For the rest of the budget. Returns the links of the best valid plan."""
    budget, first = rounds.budget, rounds.used
    expected = (1 - first) * (budget.iterations or budget.seconds * budget.threads * _USUAL_RATE)
    plans = plans_for(expected, len(geography.steps), budget.threads)
    population = Population(search, plans, budget.threads, random)
    regions = Regions(search, geography.positions, budget.threads, repeatable=budget.iterations is not None)
    with ThreadPoolExecutor(budget.threads) as pool:
        while (used := rounds.used) < 1:
            cooled = (used - first) / (1 - first)
            for each in population.searches:
                cooling.set(each, cooled)
            if plans == 1:
                rounds.note(regions.anneal(rounds.size, pool, random))
            else:
                rounds.note(population.anneal(rounds.size, pool))
                population.choose(cooled)
            rounds.report(population.leader())
    settle(population.leader(), rounds)
    return population.best_links()
