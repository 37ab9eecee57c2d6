"""Plans a day: an engine proposes, the schedule judges, and insertion adds whatever else fits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from solver.budget import Budget, Progress, Watch, default_seconds
from solver.engine_choice import engine_for
from solver.engines.contract import Engine, EngineName
from solver.evaluation.loads import without
from solver.evaluation.rank import rank
from solver.evaluation.schedule import Schedule
from solver.insertion.solution import WorkingSolution
from solver.model.costs import Prices, prices_for
from solver.model.problem import Problem, Route
from solver.repair import insert_unassigned, missing, relocate, repair

_BALANCING_STAGES = (0.3, 0.55, 1.0)  # the shortest plan first; each stage gives the next its fair share
_ENGINES_SHARE = 0.7  # of the time, when some routes are left to `relocate`
_FINISHING_S = 2e-5  # for each delivery, kept back from the engine


@dataclass(frozen=True, slots=True)
class Solution:
    schedules: list[Schedule]
    unassigned: list[int]
    engine: EngineName
    extra_distance: int | None = None  # what `balanced` adds to the shortest plan found
    note: str | None = None  # on the engine, for the user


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
) -> Solution:
    """The result is never worse than what still holds of `start`.

    With `iterations` the search gives the same plan for the same seed and threads. With 0 of them no engine
    runs: `start` is only mended and completed.
    """
    count = len(problem.deliveries)
    stopped = False

    def watch_until_stopped(progress: Progress) -> bool:
        nonlocal stopped
        stopped = stopped or bool(watch and watch(progress))
        return stopped

    chosen = None if iterations == 0 else engine_for(engine, count, watch_until_stopped)
    seconds = (default_seconds(count) if seconds is None else seconds) - _FINISHING_S * count
    budget = Budget(seconds, iterations, seed, threads or os.cpu_count() or 1, watch_until_stopped)
    routes = start or [()] * len(problem.vehicles)
    tidy = [r if problem.vehicles[v].locked else without(problem, v, r) for v, r in enumerate(routes)]
    fleet = given = repair(problem, tidy)
    if chosen is None:
        unassigned = insert_unassigned(fleet)
        return Solution(fleet.schedules, unassigned, engine)

    stages = _BALANCING_STAGES if problem.objective == "balanced" else (1.0,)
    prices, shortest = prices_for(problem), 0
    for first, last in zip((0.0, *stages), stages, strict=False):
        if first:
            if stopped:
                break
            prices = prices_for(problem, fleet.schedules)
        candidates = [_improved(fleet, chosen, prices, budget.part(first, last)), fleet, given]
        fleet = min(candidates, key=lambda plan: rank(problem, prices, plan.schedules, missing(plan)))
        unassigned = insert_unassigned(fleet)
        shortest = shortest if first else _distance(fleet)
    extra = max(0, _distance(fleet) - shortest) if problem.objective == "balanced" else None
    return Solution(fleet.schedules, unassigned, chosen.name, extra, chosen.note)


def _distance(fleet: WorkingSolution) -> int:
    return sum(route.distance for route in fleet.schedules)


def _improved(fleet: WorkingSolution, engine: Engine, prices: Prices, budget: Budget) -> WorkingSolution:
    problem = fleet.problem
    free = [vehicle for vehicle, van in enumerate(problem.vehicles) if not van.locked]
    task = engine.subproblem(fleet)
    modelled = task.vehicles
    by_hand = sorted({*free} - {*modelled}, key=lambda vehicle: fleet.schedules[vehicle].excess, reverse=True)
    evening = "balance" not in engine.models and prices.overwork > 0
    routes, share = fleet.routes, 0.0
    if modelled and task.members:
        share = _ENGINES_SHARE if by_hand or evening else 1.0
        routes = task.in_day(engine.propose(task, prices, budget.part(0.0, share)), routes)
    better = repair(problem, routes, prices)
    if evening:
        by_hand += [vehicle for vehicle in modelled if better.schedules[vehicle].work > prices.fair_share]
    relocate(better, by_hand, budget.part(share, 1.0))
    if rank(problem, prices, [], missing(better)) > rank(problem, prices, [], missing(fleet)):
        insert_unassigned(better)
    return better
