"""The best place for one delivery in each route. A large fleet is priced nearest first."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from data import plans
from data.deliveries import DeliveryRow
from dispatch.clock import to_clock
from dispatch.day import wording
from dispatch.day.numbers import point_of
from dispatch.day.remainder import Remainder, eta_of
from dispatch.day.results import Option
from dispatch.day.state import Day
from dispatch.day.wording import km, minutes
from solver.insertion import Insertion
from solver.problem import Load


class Priced(NamedTuple):
    barred: bool  # by a skill, a pin or a lock
    infeasible: bool
    excess: int
    cost: float
    rest: Remainder
    insertion: Insertion


def priced(day: Day, delivery: DeliveryRow, vehicle_ids: Sequence[str], wanted: int) -> list[Priced]:
    """Best first. At least `wanted` vehicles are priced, and every one that could beat the first."""
    least: dict[str, float] = {}
    if day.plan.objective == "distance" and len(vehicle_ids) > 2 * wanted:
        least = _least_detours(day, delivery, vehicle_ids)
    waiting = sorted(vehicle_ids, key=lambda vehicle_id: least.get(vehicle_id, 0))
    found: list[Priced] = []
    while waiting:
        count = max(wanted, len(found)) if least else len(waiting)
        found += _priced(Remainder(day, waiting[:count], [delivery]))
        found.sort(key=lambda each: each[:4])
        best = math.inf if found[0].barred or found[0].infeasible else found[0].cost
        waiting = [vehicle_id for vehicle_id in waiting[count:] if least[vehicle_id] < best]
    return found


def option(found: Priced, locked_in: str | None) -> Option:
    """`locked_in` is the vehicle whose locked route has the delivery now."""
    rest, insertion = found.rest, found.insertion
    run, old = rest.runs[insertion.vehicle], rest.fleet.schedules[insertion.vehicle]
    broken = wording.worsened(rest.marks(old), rest.marks(insertion.schedule))
    causes = {mark[0] for mark in broken}
    why_not = wording.sentence(wording.violations(run.row.vehicle_id, broken))
    if locked_in or run.row.locked:
        why_not = f"the route of {locked_in or run.row.vehicle_id} is locked"
    calls = [step for step in insertion.schedule.route if isinstance(step, Load)]
    new_calls = [rest.calls[call.source] for call in calls if calls.count(call) > old.route.count(call)]
    pickups = [f"{'depot' if kind == 'load' else 'stranded vehicle'} {name}" for kind, name in new_calls]
    return Option(
        route_id=run.row.id,
        vehicle_id=run.row.vehicle_id,
        idle=not run.exists,
        position=rest.position_of(insertion, rest.offered[0]),
        added_km=km(insertion.added_distance),
        added_min=minutes(insertion.added_work),
        eta=to_clock(eta_of(insertion, rest.offered[0])),
        feasible=not why_not,
        capacity_ok=not causes & {"overweight", "too_many_units"},
        window_ok="late" not in causes,
        pickup=pickups[0] if pickups else None,
        why_not=why_not or None,
    )


def _priced(rest: Remainder) -> Iterator[Priced]:
    fleet, delivery = rest.fleet, rest.offered[0]
    takers = set(fleet.takers(delivery))
    for insertion in fleet.options(delivery, range(len(rest.runs))):
        old, new = fleet.schedules[insertion.vehicle], insertion.schedule
        cost = fleet.prices.cost(new.distance, new.work) - fleet.prices.cost(old.distance, old.work)
        infeasible = not rest.feasible(insertion)
        excess = new.excess - old.excess if infeasible else 0
        yield Priced(insertion.vehicle not in takers, infeasible, excess, cost, rest, insertion)


def _least_detours(day: Day, delivery: DeliveryRow, vehicle_ids: Sequence[str]) -> dict[str, float]:
    """What the delivery adds to each stored route at the very least: times, loads and fetching only add."""
    ahead = plans.points_ahead(day.desk.db, day.date)
    paths = []
    for vehicle_id in vehicle_ids:
        row, depot = day.stored_rows.get(vehicle_id), day.depot_point(vehicle_id)
        origin = (row.from_lat, row.from_lon) if row and row.left_by else depot
        end = [depot] if day.vehicles[vehicle_id].returns_to_depot else []
        paths.append([origin, *ahead.get(vehicle_id, ()), *end])
    points = [point for path in paths for point in path]
    travel, places, door = (
        day.travel([*points, point_of(delivery)]),
        np.arange(len(points)),
        np.array(len(points)),
    )
    there, back = travel.legs(places, door)[0], travel.legs(door, places)[0]
    ends = np.array(list(accumulate(map(len, paths))))
    following = places + 1
    following[ends - 1] = ends - 1
    detours = there + back[following] - travel.legs(places, following)[0]
    open_ends = ends[[not day.vehicles[vehicle_id].returns_to_depot for vehicle_id in vehicle_ids]] - 1
    detours[open_ends] = there[open_ends]
    least = np.minimum.reduceat(detours, [0, *ends[:-1]]).tolist()
    return dict(zip(vehicle_ids, least, strict=True)) | dict.fromkeys(day.runs, -math.inf)
