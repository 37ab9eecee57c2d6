"""Of plans that cost the same, the one that looks right to a driver."""

from collections.abc import Collection
from operator import lt

import numpy as np

from solver.budget import Budget
from solver.evaluation.schedule import schedule
from solver.insertion.solution import WorkingSolution
from solver.model.amounts import NO_LIMIT, fits, padded
from solver.model.problem import Load, Vehicle

_PASSING_M = 100  # a door is passed if calling there adds no more than this
_ROUNDING_SHARE = 5e-4  # of a route's cost: the most that all its moves together may add
_MOVES_TRIED = 3  # for each stop, the earliest passes
_LONGEST_ROUTE = 1000  # steps; the legs between all of them are needed


def serve_at_first_pass(solution: WorkingSolution, budget: Budget) -> None:
    """Where a route passes a door and comes back to it later, at no gain, the stop is moved forward."""
    for vehicle, own in enumerate(solution.problem.vehicles):
        if not own.locked and 1 < len(solution.schedules[vehicle].route) <= _LONGEST_ROUTE:
            tolerance = solution.problem.tolerance
            rounding = solution.prices.rates(own).cost(tolerance, tolerance, fixed=False)
            cost = solution.prices.cost(solution.schedules[vehicle])
            dearest = cost + max(rounding, _ROUNDING_SHARE * cost)
            position: int | None = 0
            while position is not None and not budget.is_spent():
                position = _move_forward(solution, vehicle, position, dearest, budget)


def _move_forward(
    solution: WorkingSolution, vehicle: int, after: int, dearest: float, budget: Budget
) -> int | None:
    """Moves the first visit past this position that can be moved, and returns where it ended."""
    problem, old = solution.problem, solution.schedules[vehicle]
    own, route = problem.vehicles[vehicle], old.route
    path = problem.path(own, route)
    legs = problem.legs(own, path[:, None], path[None, :])[0].astype(np.int64)
    legs[:, -1] *= problem.end_place(own) is not None
    driven = np.concatenate([[0], legs.diagonal(1).cumsum()])
    # A run of steps at one place moves as a whole. `first` and `last` index `path`.
    first = np.flatnonzero(np.diff(path[:-1], prepend=-1))[1:]
    last = np.append(first[1:], len(path) - 1)[: len(first)] - 1
    saving = driven[last + 1] - driven[first - 1] - legs[first - 1, last + 1]
    detour = legs[:-1, first].T + legs[last, 1:] - legs.diagonal(1)
    comes_back = driven[first, None] - driven[:-1] > legs[:-1, first].T + _PASSING_M
    passes = comes_back & (detour <= np.minimum(saving + problem.tolerance, _PASSING_M)[:, None])
    for run in np.flatnonzero(passes.any(axis=1) & (first > after + 1)):
        begin, stop = int(first[run]) - 1, int(last[run])
        if any(isinstance(step, Load) for step in route[begin:stop]):
            continue
        for gap in np.flatnonzero(passes[run])[:_MOVES_TRIED].tolist():
            if budget.is_spent():
                return None
            new = schedule(
                problem, vehicle, (*route[:gap], *route[begin:stop], *route[gap:begin], *route[stop:])
            )
            if new.no_worse_than(old) and solution.prices.cost(new) <= dearest:
                solution.replace(vehicle, new)
                return stop - 1
    return None


def take_smaller_vehicles(solution: WorkingSolution, movable: Collection[int], budget: Budget) -> None:
    """Gives each of these vehicles' routes to an idle one that costs less, or as much and is smaller."""
    problem, prices = solution.problem, solution.prices
    sizes = [padded(vehicle.capacity, problem.dimensions, NO_LIMIT) for vehicle in problem.vehicles]
    firsts: dict[Vehicle, int] = {}
    first_alike = [firsts.setdefault(vehicle, index) for index, vehicle in enumerate(problem.vehicles)]
    idle = {
        index
        for index, route in enumerate(solution.schedules)
        if not route.used and not problem.vehicles[index].locked
    }
    for vehicle in sorted(movable, key=lambda vehicle: (sizes[vehicle], vehicle)):
        own, old = problem.vehicles[vehicle], solution.schedules[vehicle]
        if not old.route or own.underway or old.violations or budget.is_spent():
            continue
        peak, best, least = old.peak, None, (round(prices.cost(old), 6), sizes[vehicle])
        for other in {first_alike[index]: index for index in sorted(idle, reverse=True)}.values():
            rival = problem.vehicles[other]
            promising = sizes[other] < sizes[vehicle] or any(map(lt, prices.rates(rival), prices.rates(own)))
            if promising and fits(peak, sizes[other]) and not budget.is_spent():
                new = schedule(problem, other, old.route)
                if new.no_worse_than(old) and (key := (round(prices.cost(new), 6), sizes[other])) < least:
                    best, least = (other, new), key
        if best:
            solution.replace(*best)
            solution.replace(vehicle, schedule(problem, vehicle, ()))
            idle ^= {vehicle, best[0]}
