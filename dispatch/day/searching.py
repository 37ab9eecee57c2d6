"""Running the solver on a day or a period: its progress, its time, and the routes that drivers know."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.messages import Say
from dispatch.day.model.route import StoredRoute
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.stability import keep_announced_routes
from solver.budget import Budget, Progress, Watch
from solver.engine_choice import EngineError, engine_for, must_wait
from solver.model.problem import Route
from solver.period import OneDay, Period
from solver.solve import Solution, solve

_COMPILING = "Compiling the search, once"
_COMPILING_SHARE = 0.5  # of the progress shown
_COMPLETING_SHARE = 0.2  # of the time limit, at most, to complete the routes that drivers have already
AFTERWARDS_SHARE = 0.03  # for insertion after the search
_LEAST_S = 0.1  # added to either, so that a small day is complete


def search(
    desk: Desk,
    days: Sequence[OpenProblem],
    period: Period | OneDay,
    seconds: float,
    start: Sequence[list[Route]],
    **options: Any,
) -> tuple[list[list[Route]], Solution]:
    """Return the routes of each day. `start` has their routes, or what stands in for those they lack."""
    problem, watch = period.problem, _watcher(desk, days)
    if not problem.deliveries:
        return [day.routes for day in days], Solution([], [], options["engine"])
    desk.progress(0.0, "Searching")
    known = (_is_announced(route, day.day.issues) for day in days for route in day.stored)
    announced = {vehicle for vehicle, is_known in enumerate(known) if is_known}
    try:
        if not announced:
            solution = solve(problem, period.joined(start), seconds=seconds, watch=watch, **options)
            return period.by_day([timed.route for timed in solution.schedules]), solution
        problem = problem.with_legs_fetched(desk.check_cancelled)
        budget, present = budget_beside(desk, _COMPLETING_SHARE * seconds), period.joined(start)
        current = solve(problem, present, seconds=budget.seconds, iterations=0, watch=budget.watch)
        seconds -= time.perf_counter() - budget.started
        completed = [timed.route for timed in current.schedules]
        solution = solve(problem, completed, seconds=seconds, watch=watch, **options)
    except EngineError as error:
        raise DispatchError(Say.NO_ENGINE(cause=str(error))) from error
    budget = budget_beside(desk, AFTERWARDS_SHARE * seconds)
    earlier = {each.day.stored_plan.objective for each in days if each.day.stored_plan}
    was_balanced = {problem.objective, *earlier} == {"balanced"}
    routes = keep_announced_routes(
        problem, current.schedules, solution.schedules, announced, budget, was_balanced=was_balanced
    )
    return period.by_day(routes), solution


def _is_announced(route: StoredRoute, issues: Mapping[str, int]) -> bool:
    """Whether its driver has left, or has a sheet that still counts."""
    return route.left or bool(route.stops and issues.get(route.vehicle_id, 0) > route.row.void_issue)


def _watcher(desk: Desk, days: Sequence[OpenProblem]) -> Watch:
    """Show the search's progress, with the distance and the unassigned orders outside its problem."""
    barred = sum(
        len({row.id for row in each.day.waiting()}.difference(each.index, each.day.can_wait)) for each in days
    )
    driven = sum(stop.distance_m for day in days for route in day.stored for stop in route.passed)
    waited = 0.0  # the part of the progress that went on compiling

    def watch(progress: Progress) -> bool | None:
        nonlocal waited
        desk.check_cancelled()
        if progress.phase == "compiling":
            waited = progress.fraction * _COMPILING_SHARE
            return desk.progress(waited, _COMPILING)
        text: str = "Searching"
        if progress.distance is not None:
            unserved = barred + (progress.unserved or 0)
            text = Say.SEARCHING(km=(driven + progress.distance) / 1000, unassigned=unserved)
        return desk.progress(waited + (1 - waited) * progress.fraction, text)

    return watch


def await_search(desk: Desk, until: float) -> None:
    """For a job in which no other engine can stand in while the search is compiled."""

    def watch(_: Progress) -> None:
        desk.progress(0.0, _COMPILING)
        desk.check_cancelled()

    try:
        if engine_for("search", 0, watch, until).name != "search":
            raise DispatchError(
                "The search is still being compiled, which happens once. Ask again in a minute."
            )
    except EngineError as error:
        raise DispatchError(Say.NO_ENGINE(cause=str(error))) from error


def await_compile(desk: Desk) -> None:
    """For a caller who would rather wait than have a longer plan from another engine."""
    if must_wait("search", 0):
        with suppress(DispatchError):  # if it cannot be loaded, another engine plans and says so
            await_search(desk, math.inf)


def budget_beside(desk: Desk, seconds: float) -> Budget:
    return cancellable(desk, _LEAST_S + seconds)


def cancellable(desk: Desk, seconds: float) -> Budget:
    """For work beside the search, which shows no progress but can be cancelled."""

    def watch(_: Progress) -> None:
        desk.check_cancelled()

    return Budget(seconds, watch=watch)
