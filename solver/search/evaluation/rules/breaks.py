"""Places as many breaks as the listed visits need, as `solver/evaluation/breaks.py` does.

A break is as good on a later leg unless it uses up a wait, must be taken now, or would next fall into a ride.
So only those legs begin a new way of placing the breaks.
"""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import Clock, recall, store, window_after
from solver.search.evaluation.rules.visits import driving, note_departure, serve_visit
from solver.search.state.legs import arrival_at, covered_by
from solver.search.state.records import FAR, NOWHERE, Search, VehicleData, Visit, Way

_MOST_ON_A_LEG = 50  # breaks; only a leg that has no road could ask for more


@compiled
def time_with_breaks(s: Search, route: int, count: int, first: Clock) -> Clock:
    """Return the best outcome from this clock on, and note in each visit when it is left."""
    van, start = s.vans[route], s.ways[0, 0]
    store(start.clock, first)
    start.tired_at = min((van.rested_at if van.underway else first.time) + van.break_after, FAR)
    start.window_ends = van.break_latest_start if van.underway or first.time < van.break_earliest_end else FAR
    ways = 1
    for position in range(count):
        ways = _pass_visit(s, van, position, ways, count)
    best = 0
    for rank in range(1, ways):
        best = rank if _merits(s.ways[count, rank]) < _merits(s.ways[count, best]) else best
    outcome = recall(s.ways[count, best].clock)
    for row in range(count * s.states[0].rides, 0, -1):
        way = s.ways[row, best]
        note_departure(s.visits[row - 1], way.clock.time, way.clock.busy)
        best = whole(way.parent)
    return outcome


@inlined
def _pass_visit(s: Search, van: VehicleData, position: int, ways: int, count: int) -> int:
    """Fill the next row of `ways`, and return how many it has. Only the best ways need to take a break."""
    visit, kept, latest_end = s.visits[position], 0, s.stops[s.visits[count - 1].node].closes
    before_a_ride = position + 1 < count and s.visits[position + 1].break_excess > visit.break_excess
    for rank in range(ways):
        way = s.ways[position, rank]
        past = recall(way.clock)
        clock = serve_visit(s, past, driving(s, van, past.time, visit.drive), visit)
        in_time = clock.time <= _deadline(way)
        if in_time:
            kept = _keep(s, position + 1, kept, clock, way.tired_at, way.window_ends, rank)
        is_handy = before_a_ride or clock.time - clock.busy > past.time - past.busy
        if (not in_time or (is_handy and _deadline(way) < latest_end)) and _is_best(s, position, ways, way):
            kept = _rest(s, van, position, rank, kept, 0)
            if way.window_ends < FAR and past.time < van.break_opens < clock.time:
                kept = _rest(s, van, position, rank, kept, whole(van.break_opens))
    return kept


@inlined
def _is_best(s: Search, row: int, ways: int, way: Way) -> bool:
    """Compare it with those that have also taken the break in the window, or also have not."""
    for rank in range(ways):
        other = s.ways[row, rank]
        if other.window_ends == way.window_ends and _merits(other) < _merits(way):
            return False
    return True


@compiled
def _rest(s: Search, van: VehicleData, position: int, rank: int, kept: int, not_before: int) -> int:
    """Take a break as late on the leg as delays the visit no further, and more if the leg needs them."""
    way, visit, duration = s.ways[position, rank], s.visits[position], van.break_duration
    free, late, tardy, busy, latest_begin, safe_begin = recall(way.clock)
    tired_at, window_ends = whole(way.tired_at), whole(way.window_ends)
    arrival = min(free + driving(s, van, free, visit.drive), FAR)
    for _ in range(_MOST_ON_A_LEG):
        deadline = min(tired_at, window_ends)
        start = max(free, min(max(not_before, _opening(s, visit, arrival + duration) - duration), deadline))
        late += max(start - deadline, 0) + visit.break_excess
        if start >= van.break_opens and window_ends < FAR:
            latest = max(start, window_ends) - busy
            latest_begin, safe_begin, window_ends = min(latest_begin, latest), min(safe_begin, latest), FAR
        busy += min(start, arrival) - free + duration
        free, arrival = start + duration, _arrival_after(s, van, start, arrival)
        tired_at = min(free + van.break_after, FAR)
        clock = serve_visit(
            s, Clock(free, late, tardy, busy, latest_begin, safe_begin), arrival - free, visit
        )
        is_done = clock.time <= min(tired_at, window_ends) or clock.time - visit.service <= free
        if is_done and start >= not_before:
            break
    return _keep(s, position + 1, kept, clock, tired_at, window_ends, rank)


@inlined
def _opening(s: Search, visit: Visit, arrival: int) -> int:
    """Return when the visit can start at the earliest."""
    arrival = max(arrival, visit.not_before)
    return max(arrival, window_after(s, s.stops[visit.node], arrival)[0])


@inlined
def _arrival_after(s: Search, van: VehicleData, start: int, arrival: int) -> int:
    """Return when a leg ends if a break that starts then interrupts it, or follows it."""
    end = start + van.break_duration
    if arrival <= start or arrival == FAR or not s.states[0].traffic:
        return max(arrival, start) + van.break_duration
    left = covered_by(s, van.traffic, arrival) - covered_by(s, van.traffic, start)
    return arrival_at(s, van.traffic, covered_by(s, van.traffic, end) + left, end)


@inlined
def _deadline(way: Way) -> int:
    return min(way.tired_at, way.window_ends)


@inlined
def _merits(way: Way) -> tuple[int, int, int, int]:
    return whole(way.clock.late), whole(way.clock.time), whole(way.clock.busy), -whole(way.clock.latest_begin)


@inlined
def _keep(s: Search, row: int, count: int, clock: Clock, tired_at: int, window_ends: int, parent: int) -> int:
    """Add a way to its row unless another is as good, drop those that it beats, and return their number."""
    new = s.ways[row, count]
    store(new.clock, clock)
    new.tired_at, new.window_ends, new.parent = tired_at, window_ends, parent
    if not count:
        return 1
    kept, worst = 0, NOWHERE
    for rank in range(count):
        if _is_as_good(s.ways[row, rank], new):
            return count
    for rank in range(count + 1):
        if rank == count or not _is_as_good(new, s.ways[row, rank]):
            if kept != rank:
                s.ways[row, kept] = s.ways[row, rank]
            worst = kept if not kept or _merits(s.ways[row, kept]) > _merits(s.ways[row, worst]) else worst
            kept += 1
    if kept < s.ways.shape[1]:
        return kept
    s.ways[row, worst] = s.ways[row, kept - 1]
    return kept - 1


@inlined
def _is_as_good(one: Way, other: Way) -> bool:
    return (
        one.clock.late <= other.clock.late
        and one.clock.time <= other.clock.time
        and one.clock.busy <= other.clock.busy
        and one.tired_at >= other.tired_at
        and one.window_ends >= other.window_ends
    )
