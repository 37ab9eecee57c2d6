"""Several plans cool side by side, and now and then the worst gives way to a copy of the best.

Once a run has many iterations for each stop, more of them gain less than a choice among plans does. That
comes much later on a large day, where the luck of its many parts evens out.
"""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.state.records import Search
from solver.search.state.tables import copy_plan, fork

_EFFORT = 400  # the iterations for each stop that a plan should get, on a day of up to `_SMALL_DAY` stops
_SMALL_DAY = 250
_MOST_PLANS = 12
_FIRST_CHOICE = 0.25  # of the run; before it, costs differ only by chance
_CHOICES_FOR_A_PLAN = 3


def plans_for(iterations: float, stops: int, threads: int) -> int:
    """How many plans a run of this length should have: one, or the same number for each thread."""
    plans = min(_MOST_PLANS, int(iterations / (_EFFORT * stops * max(1, stops / _SMALL_DAY) ** 2)))
    return max(1, plans - plans % min(threads, _MOST_PLANS))


class Population:
    def __init__(self, search: Search, plans: int, threads: int, random: np.random.Generator) -> None:
        self.searches: list[Any] = [search, *(fork(search) for _ in range(plans - 1))]
        for each in self.searches:
            each.states[0]["random"] = random.integers(2**63)
        self._shares = [self.searches[thread::threads] for thread in range(min(threads, plans))]
        self._costs = np.zeros(plans)  # summed over the rounds since the last choice
        self._step = (1 - _FIRST_CHOICE) / (_CHOICES_FOR_A_PLAN * plans)
        self._next_choice = _FIRST_CHOICE

    def anneal(self, iterations: int, pool: Executor) -> int:
        each = max(1, iterations // len(self.searches))

        def run(searches: list[Any]) -> int:
            return sum(anneal(search, each) for search in searches)

        others = [pool.submit(run, share) for share in self._shares[1:]]
        return run(self._shares[0]) + sum(other.result() for other in others)

    def choose(self, used: float) -> None:
        if used >= self._next_choice - self._step:
            self._costs += [_cost(search) for search in self.searches]
        if used >= self._next_choice:
            best, worst = self.searches[self._costs.argmin()], self.searches[self._costs.argmax()]
            copy_plan(worst, best)
            self._costs[:], self._next_choice = 0, used + self._step

    def leader(self) -> Any:
        return min(self.searches, key=_cost)

    def best_links(self) -> Any:
        """Of the best valid plan that any has seen."""
        best = ["best_missing", "best_tardy", "best_cost"]
        return min(self.searches, key=lambda search: search.states[best][0].item()).best_next


def _cost(search: Any) -> float:
    state = search.states[0]
    return float(search.routes["cost"].sum() + state["prize_price"] * state["missing"])
