"""Runs the search: a first plan, more orders or fewer vehicles, then annealing and crossing."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, get_args

import numpy as np

from solver.budget import Budget
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.model.costs import Prices
from solver.model.problem import Route
from solver.search.cooling import Cooling, forbid_breaches
from solver.search.first_plan import make_first_plan, serve_more
from solver.search.fleet import shrink_fleet
from solver.search.parallel.crossover import Crossover
from solver.search.parallel.population import cool_plans, plans_for
from solver.search.parallel.regions import Regions, regions_for
from solver.search.parallel.team import Team
from solver.search.rounds import Rounds
from solver.search.state.build import build_search
from solver.search.state.geography import Geography, geography_of
from solver.search.state.layout import Layout

MODELS: frozenset[Feature] = frozenset(get_args(Feature)) - {"handovers", "broken_routes"}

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
    stops = int(np.count_nonzero(search.nodes["route"][layout.first_stop :] != search.states[0]["dormant"]))
    warm = sum(map(len, task.start)) > _MOSTLY_PLANNED * stops
    serve_more(search, geography, rounds, warm=warm)
    shrink_fleet(search, rounds)
    with ThreadPoolExecutor(budget.threads) as pool:
        return layout.routes(_improve(search, geography, warm, rounds, pool, random))


def _improve(
    search: Any, geography: Geography, warm: bool, rounds: Rounds, pool: Executor, random: np.random.Generator
) -> Any:
    """For the rest of the budget. Returns the links of the best valid plan."""
    threads, repeatable = rounds.budget.threads, rounds.budget.iterations is not None
    iterations = rounds.iterations_left
    count = plans_for(iterations, len(geography.steps), threads)
    cooling = Cooling(search, iterations / count, warm=warm, strict=search.states[0]["missing"] > 0)
    if count == 1:
        team = Team(search, regions_for(len(geography.steps), threads), pool, repeatable=repeatable)
        cooling.run([search], Regions(search, geography.positions, team, random).anneal, rounds, 1.0)
        return search.best_next
    team = Team(search, min(threads, count), pool, repeatable=repeatable)
    plans = cool_plans(search, count, team, cooling, rounds, random)
    return Crossover(plans, team, cooling, rounds).best_plan(random).links
