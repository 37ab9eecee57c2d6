"""OR-Tools routing with guided local search, at the mean of the vehicles' rates for distance and time."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from ortools.constraint_solver import pywrapcp, routing_enums_pb2

from solver.budget import Budget, Progress
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.model.amounts import padded
from solver.model.costs import Prices
from solver.model.problem import HORIZON, NO_LIMIT, UNREACHABLE, Problem, Rates, Route

MODELS: frozenset[Feature] = frozenset({"collections", "dimensions"})

_REPORT_EVERY_S = 0.05
_SECONDS_FOR_AN_ITERATION = 2e-5  # of CPU time, so that a busy computer searches no less
_LEAST_S = 0.02
_LEAST_PENALTY, _LARGEST_PENALTY = 864_000, 2**46  # for leaving an order out


def propose(subproblem: Subproblem, prices: Prices, budget: Budget) -> list[Route]:
    problem = subproblem.problem
    count = len(problem.deliveries)
    # After the deliveries come the depots, and last a place that is next to everything, to end an open route.
    depots = [count + own.depot for own in problem.vehicles]
    anywhere = count + len(problem.sources)
    ends = [depot if own.returns else anywhere for depot, own in zip(depots, problem.vehicles, strict=True)]
    nodes = pywrapcp.RoutingIndexManager(anywhere + 1, len(problem.vehicles), depots, ends)
    model = pywrapcp.RoutingModel(nodes)
    places = np.array([order.place for order in problem.deliveries] + [s.place for s in problem.sources])
    distance, drive = (
        np.pad(legs, (0, 1)).astype(np.int64)
        for legs in subproblem.shared_travel.legs(places[:, None], places[None, :])
    )
    stay = [order.service for order in problem.deliveries]
    stay += [*(source.handling for source in problem.sources), 0]
    duration = np.where(drive < UNREACHABLE, drive + np.array(stay)[:, None], 2 * HORIZON)
    np.fill_diagonal(duration, 0)
    rates = np.array([prices.rates(vehicle) for vehicle in problem.vehicles])
    mean = Rates(*rates.mean(axis=0))
    unit = mean.per_metre + mean.per_second / 10  # the money that counts as 1
    cost = (mean.cost(distance, duration, fixed=False) / unit).round().astype(np.int64)
    fixed = (rates[:, 0] / unit).round().astype(np.int64).tolist()
    for vehicle, price in enumerate(fixed):
        model.SetFixedCostOfVehicle(price, vehicle)
    budget.is_spent()
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(cost.tolist()))
    _add_loads(model, problem)
    budget.is_spent()
    _add_times(model, nodes, problem, model.RegisterTransitMatrix(duration.tolist()), prices)
    model.GetDimensionOrDie("time").SetSlackCostCoefficientForAllVehicles(round(mean.per_second / unit))
    dearest_leg = int(cost.max(initial=1, where=drive < UNREACHABLE))
    _add_choices(model, nodes, subproblem, 4 * dearest_leg + max(fixed) + _LEAST_PENALTY)
    for spare in set(range(count, anywhere + 1)) - {*depots, *ends}:
        model.AddDisjunction([nodes.NodeToIndex(spare)], 0)
        model.ActiveVar(nodes.NodeToIndex(spare)).SetValue(0)

    best: list[tuple[int, ...]] = [()] * len(problem.vehicles)
    progress, least = Progress("searching", 0.0), math.inf

    def note_solution() -> None:
        nonlocal best, progress, least
        if model.CostVar().Value() < least:
            least, best = model.CostVar().Value(), [_route(model, nodes, v) for v in range(len(best))]
            paths = ([depots[v], *route, ends[v]] for v, route in enumerate(best))
            length = sum(int(distance[path[:-1], path[1:]].sum()) for path in paths)
            unserved = subproblem.fixed_unserved + count - sum(map(len, best))
            progress = Progress("searching", 0.0, subproblem.fixed_distance + length, unserved)

    model.AddAtSolutionCallback(note_solution)
    _search(model, budget, lambda: budget.watch(progress._replace(fraction=budget.used())))
    return list(best)


def _route(model: Any, nodes: Any, vehicle: int) -> tuple[int, ...]:
    route, index = [], model.Start(vehicle)
    while not model.IsEnd(index := model.NextVar(index).Value()):
        route.append(nodes.IndexToNode(index))
    return tuple(route)


def _add_loads(model: Any, problem: Problem) -> None:
    size = problem.dimensions
    for dimension in range(size):
        limits = [padded(own.capacity, size, NO_LIMIT)[dimension] for own in problem.vehicles]
        if min(limits) < NO_LIMIT:
            loads = [padded(order.room, size)[dimension] for order in problem.deliveries]
            loads += [0] * (len(problem.sources) + 1)
            model.AddDimensionWithVehicleCapacity(
                model.RegisterUnaryTransitVector(loads), 0, limits, True, f"load {dimension}"
            )


def _add_times(model: Any, nodes: Any, problem: Problem, transit: int, prices: Prices) -> None:
    model.AddDimension(transit, HORIZON, HORIZON, False, "time")
    clock = model.GetDimensionOrDie("time")
    for node, order in enumerate(problem.deliveries):
        start = clock.CumulVar(nodes.NodeToIndex(node))
        start.SetRange(order.windows[0][0], order.windows[-1][1])
        for (_, closes), (opens, _) in zip(order.windows, order.windows[1:], strict=False):
            start.RemoveInterval(closes + 1, opens - 1)
    for vehicle, own in enumerate(problem.vehicles):
        for index in (model.Start(vehicle), model.End(vehicle)):
            clock.CumulVar(index).SetRange(own.shift_start, max(own.shift_start, own.shift_end))
        if own.max_work < HORIZON:
            clock.SetSpanUpperBoundForVehicle(own.max_work, vehicle)
    if prices.overwork:
        share = round(prices.fair_share)
        for vehicle in range(len(problem.vehicles)):
            bound = pywrapcp.BoundCost(share, max(1, round(prices.overwork * share / 4)))
            clock.SetSoftSpanUpperBoundForVehicle(bound, vehicle)


def _add_choices(model: Any, nodes: Any, subproblem: Subproblem, penalty: int) -> None:
    """Any delivery may be left out at a price, which rises steeply with its priority."""
    orders = subproblem.problem.deliveries
    levels = sorted({order.priority for order in orders})
    steps = min(len(orders) + 1, (_LARGEST_PENALTY / penalty) ** (1 / len(levels)))
    prizes = {level: round(penalty * steps**at) for at, level in enumerate(levels)}
    for node, order in enumerate(orders):
        index = nodes.NodeToIndex(node)
        price = prizes[order.priority] * order.orders
        model.AddDisjunction([index], price)
        if len(takers := subproblem.problem.takers(order)) < len(subproblem.vehicles):
            model.VehicleVar(index).SetValues([-1, *takers])


def _search(model: Any, budget: Budget, report: Callable[[], bool | None]) -> None:
    options = pywrapcp.DefaultRoutingSearchParameters()
    options.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PARALLEL_CHEAPEST_INSERTION
    options.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    if budget.iterations is None:
        options.time_limit.FromMilliseconds(round(max(_LEAST_S, budget.seconds_left) * 1000))
    spent_at = time.thread_time() + max(_LEAST_S, (budget.iterations or 0) * _SECONDS_FOR_AN_ITERATION)
    due, stopped = 0.0, False
    raised: list[BaseException] = []

    def should_stop() -> bool:
        nonlocal due, stopped
        if not stopped and time.perf_counter() >= due:
            due = time.perf_counter() + _REPORT_EVERY_S
            try:
                stopped = bool(report())
            except BaseException as error:  # it cannot pass through the C++ frames
                raised.append(error)
                stopped = True
        return stopped or (budget.iterations is not None and time.thread_time() >= spent_at)

    model.AddSearchMonitor(model.solver().CustomLimit(should_stop))
    model.SolveWithParameters(options)
    if raised:
        raise raised[0]
