"""Changes that move many stops at once, which ruin and recreate would hardly find by itself."""

from solver.search.chance import below, happens
from solver.search.edits import lateness_across
from solver.search.jit import compiled, inlined
from solver.search.legs import distance, drive
from solver.search.links import is_stop, link
from solver.search.places import NOWHERE, idle_vehicle, spare_reload
from solver.search.rebuild import rebuild
from solver.search.records import Search


@compiled
def reconnect(s: Search, seed: int) -> None:
    state = s.states[0]
    route = s.nodes[seed].route
    if route >= state.vans:
        return
    if happens(state, state.knob[9]):
        idle = idle_vehicle(s, below(state, len(s.models)))
        if idle != NOWHERE:
            _exchange_tails(s, route if len(s.models) > 1 and happens(state, 0.5) else seed, idle)
        return
    if state.reloads and happens(state, state.knob[17]):
        _add_reload(s, seed)
        return
    if happens(state, state.knob[31]):
        _reverse(s, seed)
        return
    best, partner = state.knob[10] * state.knob[21], NOWHERE
    for rank in range(s.followers.shape[1]):
        node = s.nodes[s.followers[seed, rank].node]
        if node.route < state.vans and node.route != route and happens(state, state.knob[11]):
            cost = _crossing_cost(s, seed, node.prev) + _crossing_cost(s, node.prev, seed)
            if cost < best:
                best, partner = cost, node.prev
    if partner != NOWHERE:
        _exchange_tails(s, seed, partner)


@inlined
def _reverse(s: Search, seed: int) -> None:
    """Turns round the stretch from after the seed to a near stop further along its trip."""
    state, node = s.states[0], s.nodes[seed]
    first, last, best = node.next, NOWHERE, state.knob[10] * state.knob[21]
    for rank in range(s.followers.shape[1]):
        follower = s.followers[seed, rank]
        other = s.nodes[follower.node]
        if other.trip == node.trip and follower.node != first and happens(state, state.knob[11]):
            onward = distance(s, s.nodes[first].place, s.nodes[other.next].place)
            cost = state.detour_price * (follower.distance + onward - node.leg - other.leg)
            if cost < best:
                best, last = cost, follower.node
    if last == NOWHERE:
        return
    at = first
    while is_stop(s, at) and at != last:
        at = s.nodes[at].next
    if at != last:
        seed, first, last = last, s.nodes[last].next, seed
    before, at = s.nodes[last].next, first
    while before != last:
        following = s.nodes[at].next
        link(s, at, before)
        before, at = at, following
    link(s, seed, last)
    rebuild(s, node.route)


@inlined
def _crossing_cost(s: Search, before: int, other: int) -> float:
    """Of going on from `before` to what follows `other`."""
    gap, after = s.nodes[before], s.nodes[s.nodes[other].next]
    length = distance(s, gap.place, after.place)
    late = max(gap.departure + drive(s, gap.place, after.place, length) - after.latest, 0) * s.states[0].timed
    late_price = min(s.routes[gap.route].late_price, s.states[0].knob[18] * s.states[0].late_unit)
    return s.states[0].detour_price * (length - gap.leg) + late_price * (late - lateness_across(s, before))


@inlined
def _exchange_tails(s: Search, one: int, other: int) -> None:
    """What follows `one` and what follows `other` change routes."""
    routes = s.nodes[one].route, s.nodes[other].route
    ends = s.routes[routes[0]].end, s.routes[routes[1]].end
    firsts, lasts = (s.nodes[one].next, s.nodes[other].next), (s.nodes[ends[0]].prev, s.nodes[ends[1]].prev)
    _attach(s, one, firsts[1], lasts[1], ends[0])
    _attach(s, other, firsts[0], lasts[0], ends[1])
    rebuild(s, routes[0])
    rebuild(s, routes[1])


@inlined
def _attach(s: Search, before: int, first: int, last: int, end: int) -> None:
    if first > s.states[0].foreign and not is_stop(s, first):
        link(s, before, end)
    else:
        link(s, before, first)
        link(s, last, end)


@inlined
def _add_reload(s: Search, before: int) -> None:
    route, reload = s.nodes[before].route, spare_reload(s)
    if reload == NOWHERE or s.routes[route].trips >= s.vans[route].max_trips:
        return
    link(s, reload, s.nodes[before].next)
    link(s, before, reload)
    rebuild(s, route)
