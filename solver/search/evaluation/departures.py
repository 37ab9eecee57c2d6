"""Setting out later: to meet a later window, to take the break on an earlier leg, or to need none."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import (
    Clock,
    due_time,
    least_work_of,
    loading,
    window_after,
    work_of,
)
from solver.search.evaluation.steps import step, usual_leg
from solver.search.state.records import FAR, Search, VehicleData


@inlined
def with_best_departure(s: Search, index: int, earliest: Clock, resting: bool) -> Clock:
    """From the route's earliest times, without traffic."""
    van, latest = s.vans[index], whole(s.nodes[index].latest)
    if van.one_break and latest < van.break_earliest_end and resting:
        latest = whole(s.timings[index].rested_latest)
    matters = van.prices.work > 0 or least_work_of(van, earliest) > van.max_work - s.states[0].max_overtime
    begin = _next_begin(van, earliest, resting)
    if begin > latest or van.fixed_begin or earliest.late or not matters:
        return earliest
    return _try_departures(s, index, earliest, begin, latest, earliest.time if resting else FAR)


@inlined
def _next_begin(van: VehicleData, outcome: Clock, resting: bool) -> int:
    """The first one that could make for less work."""
    waits = outcome.time - outcome.latest_begin > outcome.busy
    return min(outcome.latest_begin + 1 if waits else FAR, van.break_earliest_end if resting else FAR)


@compiled
def _try_departures(s: Search, index: int, best: Clock, begin: int, latest: int, rested_end: int) -> Clock:
    van, lowest = s.vans[index], rank_of(s, s.vans[index], best, False, 0.0)
    while begin <= latest:
        outcome, resting, squeezed = times_from(s, index, begin)
        if outcome.late or outcome.tardy > best.tardy:
            begin = van.break_earliest_end if begin < van.break_earliest_end else FAR
            continue
        rank = rank_of(s, van, outcome, squeezed, break_saved(van, outcome, rested_end))
        if rank < lowest:
            best, lowest = outcome, rank
        begin = max(_next_begin(van, outcome, resting), begin + 1)
    return best


@compiled
def times_from(s: Search, index: int, begin: int) -> tuple[Clock, bool, bool]:
    """The route's times, whether they include the break, and whether they take from a stop's margin."""
    state, van, at, usual = s.states[0], s.vans[index], whole(index), 0
    due = van.one_break and begin < van.break_earliest_end
    working, rested = Clock(begin, 0, 0, 0, FAR, FAR), Clock(begin, FAR, 0, 0, FAR, FAR)
    squeezed = False
    while True:
        working, rested = step(s, van, at, usual, (working, rested), due, state.traffic)
        if working.late:
            return working, False, False
        if at == s.routes[index].end:
            break
        stop, start = s.stops[at], working.time - loading(s, at)[1]
        safe = due_time(stop, window_after(s, stop, start)[1]) - max(state.margin, stop.buffer)
        squeezed |= start > safe and working.time > s.nodes[at].departure
        at, usual = whole(s.nodes[at].next), usual_leg(s, at) if state.traffic else whole(s.nodes[at].drive)
    resting = due and working.time > van.break_latest_start
    return rested if resting else working, resting, squeezed


@inlined
def break_saved(van: VehicleData, outcome: Clock, rested_end: int) -> float:
    """The break counts as worked if a route saves it only by ending later than it would with it."""
    is_put_off = outcome.time > rested_end and outcome.time - work_of(outcome) >= van.break_earliest_end
    return float(van.break_duration * is_put_off)


@inlined
def rank_of(
    s: Search, van: VehicleData, outcome: Clock, squeezed: bool, surcharge: float
) -> tuple[int, int, int, float]:
    state, least = s.states[0], least_work_of(van, outcome)
    tardy = (0 if state.buffer_price else outcome.tardy) + max(least + state.max_overtime - van.max_work, 0)
    return outcome.late + max(least - van.max_work, 0), tardy, whole(squeezed), work_of(outcome) + surcharge
