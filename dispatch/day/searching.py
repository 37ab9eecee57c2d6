"""Running the solver on a day: its progress, its share of the time, and the routes that drivers know."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.messages import Say
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.stability import keep_announced_routes
from solver.budget import Budget, Progress
from solver.engine_choice import EngineError, engine_for, must_wait
from solver.model.problem import Route
from solver.model.travel import fetched
from solver.solve import Solution, solve

_COMPILING = "Compiling the search, once"
_COMPILING_SHARE = 0.5  # of the progress shown
_COMPLETING_SHARE = 0.2  # of the time limit, at most, to complete the routes that drivers have already
AFTERWARDS_SHARE = 0.03  # for insertion after the search
_LEAST_S = 0.1  # added to either, so that a small day is complete


def search(
    desk: Desk, remaining: OpenProblem, seconds: float, start: list[Route] | None = None, **options: Any
) -> tuple[list[Route], Solution]:
    """`start` stands in for the routes of a day that has none yet."""
    day, problem = remaining.day, remaining.problem
    if not problem.deliveries:
        return remaining.routes, Solution([], [], options["engine"])
    barred = len(day.waiting()) - len(remaining.offered)
    driven = sum(stop.distance_m for route in remaining.stored for stop in route.passed)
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

    desk.progress(0.0, "Searching")
    announced = {
        vehicle
        for vehicle, route in enumerate(remaining.stored)
        if route.left or (route.stops and day.issues.get(route.vehicle_id, 0) > route.row.void_issue)
    }
    try:
        if not announced:
            solution = solve(problem, start or remaining.routes, seconds=seconds, watch=watch, **options)
            return [timed.route for timed in solution.schedules], solution
        problem = replace(problem, travel=fetched(problem.travel, problem.places, desk.check_cancelled))
        budget = budget_beside(desk, _COMPLETING_SHARE * seconds)
        current = solve(problem, remaining.routes, seconds=budget.seconds, iterations=0, watch=budget.watch)
        seconds -= time.perf_counter() - budget.started
        start = [timed.route for timed in current.schedules]
        solution = solve(problem, start, seconds=seconds, watch=watch, **options)
    except EngineError as error:
        raise DispatchError(Say.NO_ENGINE(cause=str(error))) from error
    budget = budget_beside(desk, AFTERWARDS_SHARE * seconds)
    return keep_announced_routes(problem, current.schedules, solution.schedules, announced, budget), solution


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
