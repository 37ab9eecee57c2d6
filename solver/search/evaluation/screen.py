"""The least that a stop could cost in each of many gaps, all at once, so that few need be priced in full."""

import math

from solver.search.compile.gather import gather
from solver.search.compile.jit import inlined, unsigned, whole
from solver.search.compile.lanes import LANES, Lanes, lanes_of, where
from solver.search.state.records import Search

_STRAIGHT, _DISTANCES, _DRIVES, _OWN_ROADS = range(4)  # what is read for a leg; each adds to the one before


@inlined
def list_gaps(s: Search, index: int, rank: int) -> int:
    """The fresh ones first, then those beside neighbours from this rank on. Returns the next rank."""
    state = s.states[0]
    # The constants give each kind of travel a loop of its own.
    if state.straight:
        return _list_gaps(s, index, rank, _STRAIGHT)
    if state.roads_differ:
        return _list_gaps(s, index, rank, _OWN_ROADS)
    if state.drives_differ:
        return _list_gaps(s, index, rank, _DRIVES)
    return _list_gaps(s, index, rank, _DISTANCES)


@inlined
def _list_gaps(s: Search, index: int, rank: int, travel: int) -> int:
    state, place = s.states[0], s.nodes[unsigned(index)].place
    fresh = 0 if rank else whole(state.fresh_gaps)
    pairs = min(LANES // 2, fresh + s.leaders.shape[1] - rank)
    for pair in range(fresh):
        _note(s, 2 * pair, s.fresh_gaps[pair].before, place, travel)
        _note(s, 2 * pair + 1, s.nodes[s.fresh_gaps[pair].after].prev, place, travel)
    for pair in range(fresh, pairs):
        at = unsigned(index), unsigned(rank)
        _note(s, 2 * pair, s.leaders[at].node, place, travel)
        _note(s, 2 * pair + 1, s.nodes[s.followers[at].node].prev, place, travel)
        rank += 1
    for lane in range(2 * pairs, LANES):
        s.gaps[0].route[lane] = state.unserved  # which takes no stop
    return rank


@inlined
def _note(s: Search, lane: int, before: int, place: int, travel: int) -> None:
    gaps, gap, at, here = s.gaps[0], s.nodes[unsigned(before)], unsigned(lane), unsigned(place)
    origin, destination = gap.place, s.nodes[gap.next].place
    gaps.before[at], gaps.route[at], gaps.latest[at] = before, gap.route, s.nodes[gap.next].latest
    if travel == _STRAIGHT:
        gaps.origin[at], gaps.destination[at] = origin, destination
        return
    first_row = unsigned(s.first_rows[gap.route] if travel == _OWN_ROADS else 0)
    inward, onward = (first_row + origin, here), (first_row + here, destination)
    gaps.inward[at], gaps.onward[at] = s.distances[inward], s.distances[onward]
    if travel >= _DRIVES:
        gaps.there[at], gaps.back[at] = s.drives[inward], s.drives[onward]


@inlined
def least_costs(s: Search, index: int) -> Lanes:
    """In the listed gaps: for the detour, one dimension of the load, windows and work. The rest only adds."""
    state, stop, gaps = s.states[0], s.stops[index], s.gaps[0]
    inward, onward, there, back = _legs(s, s.nodes[index].place)
    gap, route = gather(s.nodes, gaps.before), gather(s.routes, gaps.route)
    detour = inward + onward - gap.leg
    cost = route.distance_price * detour if state.prices_differ else state.distance_price * detour
    cost = cost + route.load_price * max(stop.bulk - route.room, 0)
    if state.timed:
        arrival, further = gap.departure + there * state.quickest, stop.service + back * state.quickest
        before, latest = gap.departure + gap.drive, lanes_of(gaps.latest)
        after = min(max(arrival, stop.opens), stop.closes) + further
        late = max(arrival - stop.closes, 0) + max(after - latest, 0) - max(before - latest, 0)
        cost = cost + route.late_price * late
        if state.prices_differ:
            longer = arrival + further - before
            cost = cost + route.work_price * max(longer - route.waiting, min(longer, 0))
    return where(route.type_bit & stop.type_bits == 0, math.inf, cost)


@inlined
def _legs(s: Search, place: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The distances to the stop and on from it, and the usual drives."""
    state, gaps = s.states[0], s.gaps[0]
    if state.straight:
        inward, onward = _straight(s, place, gaps.origin), _straight(s, place, gaps.destination)
        return inward, onward, inward * state.pace, onward * state.pace
    inward, onward = lanes_of(gaps.inward) * 1.0, lanes_of(gaps.onward) * 1.0
    if state.drives_differ:
        return inward, onward, lanes_of(gaps.there) * 1.0, lanes_of(gaps.back) * 1.0
    return inward, onward, inward, onward


@inlined
def _straight(s: Search, place: int, others: Lanes) -> Lanes:
    a, b = s.rough_points[place], gather(s.rough_points, others)
    x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
    return math.trunc(math.sqrt(x * x + y * y + z * z) * b.scale + s.states[0].rounding)
