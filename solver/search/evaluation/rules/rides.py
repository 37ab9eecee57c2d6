"""Puts off loadings and pickups until the rides are short enough, as `solver/evaluation/rides.py` does."""

from solver.model.problem import HORIZON
from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import Clock, first_clock
from solver.search.evaluation.rules.breaks import time_with_breaks
from solver.search.evaluation.rules.visits import driving, note_departure, serve_visit
from solver.search.state.records import NOWHERE, Search, VehicleData

_MOST_TRIES = 8


@compiled
def time_visits(s: Search, route: int, count: int, begin: int, with_breaks: bool) -> tuple[Clock, int]:
    """Return the outcome, in which rides that stay too long count as late, and when work then begins."""
    van = s.vans[route]
    for position in range(count):
        s.visits[position].not_before = s.visits[position].ready
    for _ in range(_MOST_TRIES):
        begin = begin if van.fixed_begin else max(begin, s.visits[0].not_before)
        clock = first_clock(van, begin)
        clock = (
            time_with_breaks(s, route, count, clock) if with_breaks else _time_plainly(s, van, count, clock)
        )
        excess, is_put_off = _put_off(s, count) if s.states[0].rides else (0, False)
        if not is_put_off:
            break
    return Clock(clock.time, clock.late + excess, *clock[2:]), begin


@inlined
def _time_plainly(s: Search, van: VehicleData, count: int, clock: Clock) -> Clock:
    for position in range(count):
        visit = s.visits[position]
        clock = serve_visit(s, clock, driving(s, van, clock.time, visit.drive), visit)
        note_departure(visit, clock.time, clock.busy)
    return clock


@inlined
def _put_off(s: Search, count: int) -> tuple[int, bool]:
    """Return by how much the rides are too long, and whether any of them now begins later."""
    total, is_put_off = 0, False
    for position in range(count):
        door = s.visits[position]
        if door.limit == HORIZON:
            continue
        since = 0 if door.origin == NOWHERE else whole(s.visits[door.origin].departure)
        excess = door.departure - door.service - since - door.limit
        total += max(excess, 0)
        if excess > 0 and door.origin != NOWHERE:
            origin = s.visits[door.origin]
            stop, start = s.stops[origin.node], origin.departure - origin.service
            later = min(start + min(excess, door.idle - origin.idle), stop.closes - stop.grace)
            if later > max(start, origin.not_before):
                origin.not_before, is_put_off = later, True
    return total, is_put_off


@compiled
def note_break_excess(s: Search, route: int, count: int, begin: int) -> None:
    """Note for each leg by how much a break on it would make a ride too long."""
    for position in range(count):
        door = s.visits[position]
        if door.limit < HORIZON:
            since = -begin if door.origin == NOWHERE else whole(s.visits[door.origin].busy)
            excess = s.vans[route].break_duration - max(door.limit - (door.busy - door.service - since), 0)
            for leg in range(door.origin + 1, (position + 1) * (excess > 0)):
                s.visits[leg].break_excess = max(s.visits[leg].break_excess, excess)
