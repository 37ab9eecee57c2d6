"""Cooling several plans from one start, so that they can be crossed.

Once a run has many iterations for each stop, more of them gain less than the best parts of several plans do.
"""

from typing import Any

import numpy as np

from solver.search.cooling import Cooling
from solver.search.parallel.plans import Plan
from solver.search.parallel.team import Team
from solver.search.rounds import Rounds
from solver.search.state.tables import copy_plan, copy_rows

_EFFORT = 1300  # the iterations for each stop that a plan should get, on a day of 1,000 stops
_GROWTH = 0.3  # of that with the number of stops, as an exponent
_LEAST = 8000  # further iterations for a plan, which the prices need to find their level
_MOST_PLANS = 12
_MOST_THRIFT = 2.0  # plans differ in it, as only the end shows whether fewer vehicles pay
_CROSSING = 0.1  # the share of the time that is left for it, times the root of the number of plans


def plans_for(iterations: float, stops: int, threads: int) -> int:
    """How many plans a run of this length should have: one, or the same number for each thread."""
    plans = min(_MOST_PLANS, int(iterations / (_EFFORT * stops * (stops / 1000) ** _GROWTH + _LEAST)))
    return max(1, plans - plans % min(threads, _MOST_PLANS))


def cool_plans(
    start: Any, count: int, team: Team, cooling: Cooling, rounds: Rounds, random: np.random.Generator
) -> list[Plan]:
    """As many at a time as there are threads. If the run is stopped there are fewer."""
    plans: list[Plan] = []
    last = 1 - (1 - rounds.used) * _CROSSING * count**0.5
    thrifts = iter(np.linspace(_MOST_THRIFT, 0, count))
    for turns_left in range(count // len(team.searches), 0, -1):
        for search in team.searches:
            copy_rows(search.states, start.states)
            copy_plan(search, start)
            search.best_next[:], search.states["random"] = start.best_next, random.integers(2**63)
            search.states["thrift"] = next(thrifts)
        cooling.run(team.searches, team.anneal, rounds, rounds.used + (last - rounds.used) / turns_left)
        plans += map(Plan.best_of, team.searches)
        if rounds.used >= 1:
            break
    return plans
