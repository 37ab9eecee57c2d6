"""Clarke and Wright's savings, then 2-opt on each route. It needs no compiled code."""

from dataclasses import dataclass

import numpy as np

from solver.budget import Budget, Progress
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.evaluation.schedule import Schedule, schedule
from solver.insertion.gaps import NEVER, DurationSegment, driving
from solver.model.amounts import NO_LIMIT, Amount, fits, padded, total
from solver.model.costs import Prices
from solver.model.problem import UNREACHABLE, Problem, Route
from solver.model.travel import Ints, row_blocks

MODELS: frozenset[Feature] = frozenset({"collections", "dimensions"})

_NEIGHBOURS = 30


@dataclass(slots=True)
class _Chain:
    deliveries: list[int]
    span: DurationSegment
    load: Amount
    vehicles: frozenset[int]  # those that may take every delivery of it


def propose(task: Subproblem, prices: Prices, budget: Budget) -> list[Route]:
    problem = task.problem
    places = np.array([delivery.place for delivery in problem.deliveries])
    depots = np.array([source.place for source in problem.sources])[:, None]
    outward, homeward = (
        problem.travel.legs(depots, places[None, :]),
        problem.travel.legs(places[None, :], depots),
    )
    chains = _joined(problem, _savings(problem, places, outward[0], homeward[0]), outward[1], homeward[1])
    routes: list[Route] = [()] * len(problem.vehicles)
    for done, chain in enumerate(sorted(chains, key=lambda chain: -len(chain.deliveries))):
        budget.watch(Progress("searching", done / len(chains)))
        first, last = chain.deliveries[0], chain.deliveries[-1]
        trip = outward[0][:, first] + homeward[0][:, last]
        idle = [vehicle for vehicle in chain.vehicles if not routes[vehicle]]
        for vehicle in sorted(
            idle,
            key=lambda v: (
                trip[problem.vehicles[v].depot],
                padded(problem.vehicles[v].capacity, 1, NO_LIMIT),
                v,
            ),
        ):
            if not (timed := schedule(problem, vehicle, tuple(chain.deliveries))).violations:
                routes[vehicle] = _two_opt(problem, vehicle, timed, prices)
                break
    return routes


def _savings(problem: Problem, places: Ints, outward: Ints, homeward: Ints) -> list[list[int]]:
    """Rows of (from, to, drive) between near deliveries, the largest saving first."""
    bases = sorted({van.depot for van in problem.vehicles})
    out, home = (legs[bases].min(axis=0).astype(np.int64) for legs in (outward, homeward))
    count = min(_NEIGHBOURS, len(places) - 1)
    blocks = []
    for rows, distance, drive in row_blocks(problem.travel, places, places):
        near = np.argpartition(distance, count, axis=1)[:, : count + 1]
        origin = np.broadcast_to(np.arange(len(places))[rows, None], near.shape)
        distance, drive = (np.take_along_axis(legs, near, axis=1) for legs in (distance, drive))
        pairs = np.array([origin, near, drive, home[origin] + out[near] - distance])
        blocks.append(pairs[:, (origin != near) & (drive < UNREACHABLE)])
    table = np.concatenate(blocks, axis=1)
    pairs_by_saving: list[list[int]] = table[:3, np.argsort(-table[3], kind="stable")].T.tolist()
    return pairs_by_saving


def _joined(problem: Problem, pairs: list[list[int]], outward: Ints, homeward: Ints) -> list[_Chain]:
    def suits(chain: _Chain, vehicle: int) -> bool:
        van = problem.vehicles[vehicle]
        if not fits(chain.load, van.capacity):
            return False
        lead = problem.sources[van.depot].handling + int(outward[van.depot, chain.deliveries[0]])
        back = int(homeward[van.depot, chain.deliveries[-1]]) * van.returns + (
            van.break_.duration if van.break_ else 0
        )
        day = driving(lead)._replace(earliest_end=van.shift_start + lead).then(chain.span)
        day = day.then(DurationSegment(back, NEVER, van.shift_end - back))
        return not day.late and max(day.busy, day.earliest_end - day.latest_start) <= van.max_work

    starting = _single_chains(problem)
    ending = dict(starting)
    for origin, destination, drive in pairs:
        head, tail = ending.get(origin), starting.get(destination)
        if head is None or tail is None or head is tail:
            continue
        span = head.span.then(driving(drive)).then(tail.span)
        load = total((head.load, tail.load))
        chain = _Chain(head.deliveries + tail.deliveries, span, load, head.vehicles & tail.vehicles)
        if not span.late and any(suits(chain, vehicle) for vehicle in chain.vehicles):
            del ending[origin], starting[destination]
            starting[chain.deliveries[0]] = ending[chain.deliveries[-1]] = chain
    return list(starting.values())


def _single_chains(problem: Problem) -> dict[int, _Chain]:
    takers: dict[object, frozenset[int]] = {}
    chains = {}
    for index, order in enumerate(problem.deliveries):
        if (kind := order.kind) not in takers:
            takers[kind] = frozenset(problem.takers(order))
        span = DurationSegment(order.service, order.windows[0][0] + order.service, order.windows[-1][1])
        chains[index] = _Chain([index], span, order.room, takers[kind])
    return chains


def _two_opt(problem: Problem, vehicle: int, best: Schedule, prices: Prices) -> Route:
    """Reverses a stretch for as long as one of the most promising shortens the route and keeps it valid."""
    van = problem.vehicles[vehicle]
    while True:
        route = best.route
        path = np.array([problem.start_place(van), *map(problem.place, route), problem.start_place(van)])
        legs = problem.travel.legs(path[:, None], path[None, :])[0].astype(np.int64)
        legs[:, -1] *= van.returns
        ahead, back = legs.diagonal(1), legs.diagonal(-1)
        turned = np.concatenate(
            [[0], np.cumsum(back - ahead)]
        )  # what driving up to each place backwards adds
        change = legs[:-1, :-1] + legs[1:, 1:] - ahead[:, None] - ahead + turned[:-1] - turned[1:, None]
        change = np.triu(change, 2)
        for flat in np.argsort(change, axis=None)[: min(len(route), np.count_nonzero(change < 0))]:
            first, last = divmod(int(flat), len(change))
            trial = schedule(problem, vehicle, (*route[:first], *route[first:last][::-1], *route[last:]))
            if not trial.violations and prices.cost(trial) < prices.cost(best):
                best = trial
                break
        else:
            return route
