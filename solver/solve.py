"""Plans a day: an engine proposes, the schedule judges, and insertion adds whatever else fits."""

import math
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from solver.budget import Budget, Progress, Watch, default_seconds
from solver.engine_choice import STILL_COMPILING, engine_for, must_wait
from solver.engines.contract import Engine, EngineName, features_of
from solver.engines.subproblem import Subproblem
from solver.evaluation.loads import without
from solver.evaluation.rank import rank
from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.costs import Prices, prices_for
from solver.model.problem import Problem, Route
from solver.polish import serve_at_first_pass, take_smaller_vehicles
from solver.repair import insert_unassigned, missing, relocate, repair

_BALANCING_STAGES = (0.0, 0.3, 0.55, 1.0)  # the shortest plan first; each stage gives the next its fair share
_STRICT_SHARE = 0.6  # of the time, before any lateness is allowed
_ENGINES_SHARE, _ENGINES_LEAST_SHARE = 0.7, 0.2  # of a stage, when the engine leaves work to insertion
_COMPLETING_SHARE = 0.3
_INSERTING_S = 4e-3  # kept back for each order that the engine is not given
_FINISHING_S = 3e-5  # kept back for each order
_GRACE_S, _GRACE_SHARE = 0.12, 0.03  # repair and polish may always take this long, so a small day is complete
_AFTER_WAITING_S, _AFTER_WAITING_SHARE = 3.0, 0.2  # of the default time, left by a wait for the compile
_LEFT_OUT_S = 3e-4  # more for each order before a deadline, since a lesser engine leaves many to be explained
_HURRIED_SHARE = 0.1  # of the time, even if the deadline has passed
_HURRIED = "To answer in time, the search had {:.1f} s of its usual {:.1f}. Plan again for a better plan."
_CUT_SHORT = "Time ran out before each order that is left out was tried again. A longer limit may serve more."


@dataclass(frozen=True, slots=True)
class Solution:
    schedules: list[Schedule]
    unassigned: list[int]
    engine: EngineName
    extra_distance: int | None = None  # what `balanced` adds to the shortest plan found
    note: str | None = None  # for the user


def solve(
    problem: Problem,
    start: Sequence[Route] | None = None,
    *,
    engine: EngineName = "auto",
    seconds: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    watch: Watch | None = None,
    deadline: float = math.inf,
) -> Solution:
    """The result is never worse than the routes of `start` that are still feasible.

    The time starts once the engine is loaded and travel times are in. With `iterations` in its place, the
    same seed and threads give the same plan. With 0 of them no engine runs: `start` is only repaired and
    completed, within `seconds` if they are given, and with no more lateness than it has.

    A `deadline`, as `time.perf_counter` counts, shortens the time. The savings engine then plans during a
    first compile, and its plan is the answer unless the search is ready in time to improve on it.
    """
    count, watcher = len(problem.deliveries), _Watcher(watch)
    if iterations == 0:
        budget = Budget(math.inf if seconds is None else seconds, watch=watcher)
        solution = _repaired(problem, start, budget)
        unassigned = insert_unassigned(solution, budget)
        return Solution(
            solution.schedules, unassigned, engine, note=_CUT_SHORT if budget.ran_out and unassigned else None
        )

    if deadline < math.inf and must_wait(engine, count):
        interim, is_over = _while_compiling(problem, start, engine, watcher, deadline)
        if not is_over:
            return replace(interim, note=f"{STILL_COMPILING} {interim.note or ''}".strip())
        start = [timed.route for timed in interim.schedules]
    chosen = engine_for(engine, count, watcher)
    problem = problem.with_legs_fetched(lambda: watcher(Progress("searching", 0.0)))
    usual = default_seconds(count) if seconds is None else seconds
    left = deadline - time.perf_counter() - _LEFT_OUT_S * count * (chosen.name != "search")
    seconds = min(usual, max(left, _HURRIED_SHARE * usual))
    budget = Budget(seconds - _FINISHING_S * count, iterations, seed, threads or os.cpu_count() or 1, watcher)
    run = _Run(chosen, _repaired(problem, start, _finishing(budget.part(0.0, 0.2))))
    solution = run.with_allowances(budget) if problem.tolerated_lateness else run.in_stages(run.given, budget)
    unassigned = missing(solution)
    extra = max(0, _distance(solution) - run.shortest) if problem.objective == "balanced" else None
    hurried = _HURRIED.format(seconds, usual) * (chosen.name == "search" and seconds < usual / 2)
    note = " ".join(filter(None, (chosen.note, hurried, _CUT_SHORT * (run.cut_short and bool(unassigned)))))
    return Solution(solution.schedules, unassigned, chosen.name, extra, note or None)


def _while_compiling(
    problem: Problem, start: Sequence[Route] | None, engine: EngineName, watch: Watch, deadline: float
) -> tuple[Solution, bool]:
    """The savings engine's plan, and whether the compile is over while there is time to improve on it."""
    count = len(problem.deliveries)
    wait_until = deadline - _AFTER_WAITING_S - _AFTER_WAITING_SHARE * default_seconds(count)

    def until_ready(progress: Progress) -> bool:
        ready = time.perf_counter() < wait_until and not must_wait("search", count)
        return watch(Progress("compiling", progress.fraction)) or ready

    seconds = max(deadline - time.perf_counter(), default_seconds(count))
    interim = solve(problem, start, engine="savings", seconds=seconds, watch=until_ready, deadline=deadline)
    if time.perf_counter() >= wait_until:
        return interim, False
    engine_for(engine, count, watch, wait_until)
    return interim, not must_wait(engine, count)


class _Watcher:
    """Remembers a wish to stop, and keeps the progress shown from going back or losing its figures."""

    def __init__(self, watch: Watch | None) -> None:
        self._watch, self._shown, self._stopped = watch, Progress("searching", 0.0), False

    def __call__(self, progress: Progress) -> bool:
        if progress.phase == "searching":
            figures = self._shown if progress.distance is None else progress
            progress = self._shown = figures._replace(fraction=max(progress.fraction, self._shown.fraction))
        self._stopped |= bool(self._watch and self._watch(progress))
        return self._stopped


class _Run:
    def __init__(self, engine: Engine, given: WorkingSolution) -> None:
        self.engine, self.given = engine, given
        self.unplanned = [vehicle for vehicle, route in enumerate(given.routes) if not route]
        self.shortest, self.has_run, self.cut_short = 0, False, False

    def with_allowances(self, budget: Budget) -> WorkingSolution:
        """First a plan with no lateness or overtime; then, if that leaves orders out, one with some."""
        problem = self.given.problem
        strict = replace(problem, max_late=0, max_overtime=0)
        first = budget.part(0.0, _STRICT_SHARE)
        solution = self.in_stages(
            repair(strict, self.given.routes, None, _finishing(first.part(0.0, 0.2))), first
        )
        rest, prices = budget.part(_STRICT_SHARE, 1.0), solution.prices
        complete = not missing(solution)
        if complete:
            solution = self._improve(solution, prices, rest)
        solution = _best(prices, self.given, WorkingSolution(problem, solution.routes, prices))
        return solution if complete else self._improve(solution, prices, rest)

    def in_stages(self, solution: WorkingSolution, budget: Budget) -> WorkingSolution:
        problem, start = solution.problem, solution
        for first, last in pairwise(_BALANCING_STAGES if problem.objective == "balanced" else (0.0, 1.0)):
            prices = prices_for(problem, solution.schedules if first else ())
            solution = self._improve(
                _best(prices, solution, start) if first else solution, prices, budget.part(first, last)
            )
            self.shortest = self.shortest if first else _distance(solution)
        return solution

    def _improve(self, old: WorkingSolution, prices: Prices, budget: Budget) -> WorkingSolution:
        """The better of this plan and the engine's, each with every order that fits."""
        problem, engine, allowing = old.problem, self.engine, old.problem.tolerated_lateness > 0
        knows_drivers, knows_buffers = "preferences" in engine.models, "buffers" in engine.models
        if problem.has_preferences and not knows_drivers:
            # The plan to beat is then the one that insertion completes.
            insert_unassigned(old, _finishing(budget.part(0.0, _COMPLETING_SHARE)), allowing=allowing)
        subproblem, routes = engine.subproblem(old), old.routes
        free = {vehicle for vehicle, own in enumerate(problem.vehicles) if not own.locked}
        by_insertion = sorted(
            free - {*subproblem.vehicles}, key=lambda each: old.schedules[each].excess, reverse=True
        )
        must_balance = prices.overwork > 0 and "balance" not in engine.models
        runs = (not allowing or "allowances" in engine.models) and not (budget.is_spent() and self.has_run)
        if runs and subproblem.vehicles and subproblem.members:
            self.has_run = True
            partial = by_insertion or must_balance or not features_of(problem) <= engine.models
            share = _share(subproblem, budget) if partial else 1.0
            routes = subproblem.in_day(engine.propose(subproblem, prices, budget.part(0.0, share)), routes)
        finishing = _finishing(budget)
        new = repair(problem, routes, prices, finishing)
        relocate(new, [each for each in by_insertion if new.schedules[each].violations], finishing)
        insert_unassigned(new, finishing, allowing=allowing)
        self.cut_short = finishing.ran_out
        for vehicle in subproblem.vehicles:
            timed = new.schedules[vehicle]
            patched = timed.route != routes[vehicle] and not budget.iterations
            overlooked = (timed.switches and not knows_drivers) or (timed.buffer_used and not knows_buffers)
            overworked = must_balance and timed.work > prices.fair_share
            if patched or overlooked or overworked or timed.penalties:
                by_insertion.append(vehicle)
        if by_insertion:
            relocate(new, by_insertion, finishing)
            insert_unassigned(new, finishing, allowing=allowing)
        self._polish(new, _finishing(budget))
        if _best(prices, old, new) is new:
            return new
        insert_unassigned(old, finishing, allowing=allowing)
        return old

    def _polish(self, solution: WorkingSolution, budget: Budget) -> None:
        before = solution.routes
        take_smaller_vehicles(solution, self.unplanned, budget)
        if solution.problem.tolerance:
            serve_at_first_pass(solution, budget)
        if solution.routes != before:
            insert_unassigned(solution, budget, allowing=solution.problem.tolerated_lateness > 0)


def _repaired(problem: Problem, start: Sequence[Route] | None, budget: Budget) -> WorkingSolution:
    pairs = enumerate(zip(problem.vehicles, start or [()] * len(problem.vehicles), strict=True))
    routes = [route if own.locked else without(problem, vehicle, route) for vehicle, (own, route) in pairs]
    return repair(problem, routes, None, budget)


def _share(subproblem: Subproblem, budget: Budget) -> float:
    inserting = _INSERTING_S * subproblem.fixed_unserved / max(budget.seconds, 1e-9)
    return _ENGINES_SHARE if budget.iterations else max(_ENGINES_LEAST_SHARE, _ENGINES_SHARE - inserting)


def _finishing(budget: Budget) -> Budget:
    """What is left of the budget, and some grace even if that is nothing or the search was stopped."""
    started = time.perf_counter()

    def watch(progress: Progress) -> bool:
        stopped = budget.watch(progress._replace(fraction=budget.used()))
        return bool(stopped) and time.perf_counter() > started + _GRACE_S

    seconds = max(budget.seconds_left, _GRACE_S + _GRACE_SHARE * max(budget.seconds, 0))
    return Budget(math.inf if budget.iterations else seconds, watch=watch)


def _best(prices: Prices, *solutions: WorkingSolution) -> WorkingSolution:
    """The first of those that are as good."""
    return min(solutions, key=lambda each: rank(each.problem, prices, each.schedules, missing(each)))


def _distance(solution: WorkingSolution) -> int:
    return sum(route.distance for route in solution.schedules)
