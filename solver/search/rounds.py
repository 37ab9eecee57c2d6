"""The clock of a run. Compiled code runs in short rounds, and between them the watcher is asked."""

import time
from typing import Any

import numpy as np

from solver.budget import Budget, Progress
from solver.engines.subproblem import Subproblem

_ROUND_S = 0.004  # up to 2,000 stops, and longer in proportion beyond
_FIRST_SIZE = 20
_REPORT_EVERY_S = 0.05


class Rounds:
    """Sizes each round to take a few milliseconds or, in a repeatable run, a fixed number of iterations."""

    def __init__(self, task: Subproblem, budget: Budget, stops: int) -> None:
        self._task, self.budget = task, budget
        self.done, self._rate = 0, 0.0
        self.size = _FIRST_SIZE if budget.iterations is None else min(max(budget.iterations // 100, 20), 4000)
        self._seconds = min(_ROUND_S * max(1, stops / 2000), budget.seconds / 100)
        self._started, self._report_at = time.perf_counter(), 0.0
        self._ends = budget.started + budget.seconds if budget.iterations is None else np.inf
        self._shown, self.stopped = Progress("searching", 0.0), False

    @property
    def used(self) -> float:
        """The share of the budget, which is all of it once the watcher has said stop."""
        return 1.0 if self.stopped else self.budget.used(self.done)

    @property
    def iterations_left(self) -> float:
        """On all threads together, to judge by the quickest round so far."""
        budget = self.budget
        return (1 - self.used) * (budget.iterations or budget.seconds * budget.threads * self._rate)

    def note(self, iterations: int) -> None:
        self.done += iterations or self.size
        now = time.perf_counter()
        if self.budget.iterations is None:
            rate = iterations / (now - self._started)
            self.size, self._rate = (
                max(4, min(2 * self.size, int(rate * self._seconds))),
                max(self._rate, rate),
            )
        self._started = now

    def is_within(self, grace_s: float) -> bool:
        """For work that is worth going a little past the limit, or past a stop."""
        self.report()
        return time.perf_counter() < self._ends + grace_s

    def report(self, s: Any = None) -> None:
        """Now and then tells the watcher of this plan, unless one reported earlier was better."""
        if (now := time.perf_counter()) < self._report_at or self.stopped:
            return
        self._report_at = now + _REPORT_EVERY_S
        if s is not None:
            self._shown = self._better(s)
        if self.budget.watch(self._shown._replace(fraction=self.used)):
            self.stopped, self._ends = True, min(self._ends, now)

    def _better(self, s: Any) -> Progress:
        state, best = s.states[0], self._shown
        off_route = np.isin(s.nodes["route"], (state["unserved"], state["foreign"])) & (s.stops["prize"] > 0)
        unserved = self._task.fixed_unserved + int(s.stops["orders"][off_route].sum())
        distance = self._task.fixed_distance + int(s.routes["distance"].sum())
        if best.distance is not None and (best.unserved or 0, best.distance) <= (unserved, distance):
            return best
        return best._replace(unserved=unserved, distance=distance)
