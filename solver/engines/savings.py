"""Clarke and Wright's savings, then 2-opt on each route. It needs no compiled code."""

from dataclasses import dataclass, replace

import numpy as np

from solver.budget import Budget
from solver.engines.contract import Feature
from solver.engines.subproblem import Subproblem
from solver.evaluation.loads import with_unloading
from solver.evaluation.schedule import Schedule, schedule
from solver.evaluation.segments import NEVER, DurationSegment, driving, serving
from solver.model.amounts import NO_LIMIT, Amount, fits, padded, total
from solver.model.costs import Prices
from solver.model.problem import HORIZON, UNREACHABLE, Problem, Route
from solver.model.travel import Ints, Travel, row_blocks

MODELS: frozenset[Feature] = frozenset({"collections", "dimensions", "ready", "max_stops", "max_distance"})

_NEIGHBOURS = 30

Legs = tuple[Ints, Ints]  # distances and durations, with a row for each source


@dataclass(frozen=True, slots=True)
class _Chain:
    deliveries: list[int]
    times: DurationSegment
    load: Amount  # never exceeded, whatever the order of what is brought and collected
    distance: int
    ready: int
    stops: int
    priority: int  # the highest
    vehicles: frozenset[int]  # one of each kind that may take every order of it

    def then(self, distance: int, drive: int, other: "_Chain") -> "_Chain":
        return _Chain(
            self.deliveries + other.deliveries,
            self.times.then(driving(drive)).then(other.times),
            total((self.load, other.load)),
            self.distance + distance + other.distance,
            max(self.ready, other.ready),
            self.stops + other.stops,
            max(self.priority, other.priority),
            self.vehicles & other.vehicles,
        )


def propose(subproblem: Subproblem, prices: Prices, budget: Budget) -> list[Route]:
    problem, travel = subproblem.problem, subproblem.shared_travel
    places = np.array([delivery.place for delivery in problem.deliveries])
    depots = np.array([source.place for source in problem.sources])[:, None]
    outward = travel.legs(depots, places[None, :])
    homeward = travel.legs(places[None, :], depots)
    idle = _by_kind(problem)
    # A wish to stop and keep the plan ends only the 2-opt, since until then there is no plan to keep.
    building = replace(budget, watch=lambda progress: budget.watch(progress) and False)
    pairs = _savings(problem, travel, places, outward[0], homeward[0], building.part(0.0, 0.6))
    chains = _joined(problem, _single_chains(problem, {*idle}), pairs, outward, homeward, building)
    schedules = {}
    for chain in sorted(chains, key=lambda chain: (-chain.priority, -len(chain.deliveries))):
        trip = outward[0][:, chain.deliveries[0]] + homeward[0][:, chain.deliveries[-1]]
        kinds = [kind for kind in chain.vehicles if idle[kind]]
        kinds.sort(key=lambda kind: _preference(problem, prices, kind, trip))
        kinds = [kind for kind in kinds if _suits(problem, chain, kind, outward, homeward)] or kinds[-1:]
        if found := _longest_valid(problem, chain.deliveries, kinds, building):
            schedules[idle[found[0]].pop(0)] = found[1]
    return [
        _two_opt(problem, vehicle, schedules[vehicle], prices, budget) if vehicle in schedules else ()
        for vehicle in range(len(problem.vehicles))
    ]


def _longest_valid(
    problem: Problem, deliveries: list[int], kinds: list[int], budget: Budget
) -> tuple[int, Schedule] | None:
    """The first kind of vehicle that can drive the chain, which is cut short until one can."""
    while deliveries and kinds:
        for kind in kinds:
            timed = schedule(
                problem, kind, with_unloading(problem, problem.vehicles[kind], tuple(deliveries))
            )
            if not timed.violations:
                return kind, timed
        deliveries, kinds = deliveries[: len(deliveries) * (2 if budget.is_spent() else 3) // 4], kinds[:1]
    return None


def _by_kind(problem: Problem) -> dict[int, list[int]]:
    """The vehicles that can stand in for each other, under the first of them."""
    pinned = {order.vehicle for order in problem.deliveries}
    kinds: dict[object, list[int]] = {}
    for index, vehicle in enumerate(problem.vehicles):
        kinds.setdefault(index if index in pinned else vehicle, []).append(index)
    return {vehicles[0]: vehicles for vehicles in kinds.values()}


def _preference(problem: Problem, prices: Prices, index: int, trip: Ints) -> tuple[float, Amount, int]:
    vehicle = problem.vehicles[index]
    return (
        prices.rates(vehicle).cost(int(trip[vehicle.depot]), 0),
        padded(vehicle.capacity, problem.dimensions, NO_LIMIT),
        index,
    )


def _savings(
    problem: Problem, travel: Travel, places: Ints, outward: Ints, homeward: Ints, budget: Budget
) -> list[list[int]]:
    """Rows of (from, to, distance, drive) between near deliveries, the largest saving first."""
    bases = sorted({vehicle.depot for vehicle in problem.vehicles})
    out, home = (legs[bases].min(axis=0).astype(np.int64) for legs in (outward, homeward))
    count = min(_NEIGHBOURS, len(places) - 1)
    blocks = []
    for rows, distance, drive in row_blocks(travel, places, places):
        near = np.argpartition(distance, count, axis=1)[:, : count + 1]
        origin = np.broadcast_to(np.arange(len(places))[rows, None], near.shape)
        distance, drive = (np.take_along_axis(legs, near, axis=1) for legs in (distance, drive))
        pairs = np.array([origin, near, distance, drive, home[origin] + out[near] - distance])
        blocks.append(pairs[:, (origin != near) & (drive < UNREACHABLE)])
        if budget.is_spent():
            break
    table = np.concatenate(blocks, axis=1)
    pairs_by_saving: list[list[int]] = table[:4, np.argsort(-table[4], kind="stable")].T.tolist()
    return pairs_by_saving


def _suits(problem: Problem, chain: _Chain, index: int, outward: Legs, homeward: Legs) -> bool:
    """An estimate, which takes a break to be needed and to fit anywhere."""
    vehicle = problem.vehicles[index]
    if chain.stops > vehicle.max_stops or not fits(chain.load, vehicle.capacity):
        return False
    first, last = (vehicle.depot, chain.deliveries[0]), (vehicle.depot, chain.deliveries[-1])
    distance = int(outward[0][first]) + chain.distance + int(homeward[0][last]) * vehicle.returns
    if distance > vehicle.max_distance:
        return False
    lead = problem.sources[vehicle.depot].handling + int(outward[1][first])
    back = int(homeward[1][last]) * vehicle.returns
    back += vehicle.break_.duration if vehicle.break_ and chain.deliveries[1:] else 0
    day = DurationSegment(lead, max(vehicle.shift_start, chain.ready) + lead, HORIZON).then(chain.times)
    day = day.then(DurationSegment(back, NEVER, vehicle.shift_end - back))
    return not day.late and max(day.busy, day.earliest_end - day.latest_start) <= vehicle.max_work


def _joined(
    problem: Problem,
    starting: dict[int, _Chain],
    pairs: list[list[int]],
    outward: Legs,
    homeward: Legs,
    budget: Budget,
) -> list[_Chain]:
    ending = dict(starting)
    for origin, destination, distance, drive in pairs:
        head, tail = ending.get(origin), starting.get(destination)
        if head is None or tail is None or head is tail:
            continue
        if budget.is_spent():
            break
        chain = head.then(distance, drive, tail)
        if not chain.times.late and any(
            _suits(problem, chain, kind, outward, homeward) for kind in chain.vehicles
        ):
            del ending[origin], starting[destination]
            starting[chain.deliveries[0]] = ending[chain.deliveries[-1]] = chain
    return list(starting.values())


def _single_chains(problem: Problem, kinds: set[int]) -> dict[int, _Chain]:
    takers: dict[object, frozenset[int]] = {}
    chains = {}
    for index, order in enumerate(problem.deliveries):
        if (kind := order.kind) not in takers:
            takers[kind] = frozenset(kinds.intersection(problem.takers(order)))
        ready = order.ready * order.from_source
        chains[index] = _Chain(
            [index], serving(order), order.room, 0, ready, order.stops, order.priority, takers[kind]
        )
    return chains


def _two_opt(problem: Problem, vehicle: int, best: Schedule, prices: Prices, budget: Budget) -> Route:
    """Reverses a stretch for as long as one of the most promising shortens the route and keeps it valid."""
    own = problem.vehicles[vehicle]
    while not budget.is_spent():
        route = best.route
        path = np.array([problem.start_place(own), *map(problem.place, route), problem.start_place(own)])
        legs = problem.legs(own, path[:, None], path[None, :])[0].astype(np.int64)
        legs[:, -1] *= own.returns
        ahead, back = legs.diagonal(1), legs.diagonal(-1)
        # What it adds to drive up to each place backwards.
        turned = np.concatenate([[0], np.cumsum(back - ahead)])
        change = legs[:-1, :-1] + legs[1:, 1:] - ahead[:, None] - ahead + turned[:-1] - turned[1:, None]
        change = np.triu(change, 2)
        for flat in np.argsort(change, axis=None)[: min(len(route), np.count_nonzero(change < 0))]:
            if budget.is_spent():
                return route
            first, last = divmod(int(flat), len(change))
            trial = schedule(problem, vehicle, (*route[:first], *route[first:last][::-1], *route[last:]))
            if not trial.violations and prices.cost(trial) < prices.cost(best):
                best = trial
                break
        else:
            return route
    return best.route
