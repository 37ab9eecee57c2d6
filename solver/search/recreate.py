"""Puts the removed stops back one by one, in an order drawn at random."""

from solver.search.chance import below, happens, uniform
from solver.search.costs import overload
from solver.search.edits import insert
from solver.search.jit import inlined
from solver.search.links import link
from solver.search.places import NOWHERE, Place, cheapest_place, spare_reload
from solver.search.records import Search, State, Stop


@inlined
def recreate(s: Search, threshold: float, everywhere: bool) -> bool:
    """Returns False as soon as the change in cost is bound to pass the threshold."""
    state = s.states[0]
    _sort_removed(s)
    pending = 0  # the worth still to be placed
    for entry in range(state.removed):
        pending += s.stops[s.removed[entry]].worth
    for entry in range(state.removed):
        index = s.removed[entry]
        worth = s.stops[index].worth
        slack = threshold - state.change + state.worth_price * (state.gain + pending)
        slack -= state.knob[27] * state.knob[25] * (state.removed - entry - 1)
        if slack < 0:
            return False
        absence = state.worth_price * worth
        place = cheapest_place(s, index, min(slack, absence), everywhere)
        if place.before == NOWHERE and slack > absence and not everywhere:
            place = cheapest_place(s, index, absence, True) if happens(state, 0.3) else place
        if place.before != NOWHERE:
            _put(s, index, place)
        pending -= worth
    return True


@inlined
def _put(s: Search, index: int, place: Place) -> None:
    before = place.before
    if place.new_trip:
        reload = spare_reload(s)
        if reload == NOWHERE:
            return
        route = s.nodes[before].route
        s.nodes[reload].route = route
        link(s, reload, s.nodes[before].next)
        link(s, before, reload)
        if before != route or s.vans[route].underway:
            before = reload
    insert(s, index, before)


@inlined
def _sort_removed(s: Search) -> None:
    state = s.states[0]
    rule = below(state, 16)
    by_priority = state.ranked and happens(state, 0.8)
    for entry in range(state.removed):
        index = s.removed[entry]
        stop = s.stops[index]
        key = _key(state, stop, rule)
        at = entry
        while at and _goes_first(stop, key, s.stops[s.removed[at - 1]], s.keys[at - 1], by_priority):
            s.removed[at], s.keys[at] = s.removed[at - 1], s.keys[at - 1]
            at -= 1
        s.removed[at], s.keys[at] = index, key


@inlined
def _goes_first(stop: Stop, key: float, other: Stop, other_key: float, by_priority: bool) -> bool:
    return stop.worth > other.worth if by_priority and stop.worth != other.worth else key < other_key


@inlined
def _key(state: State, stop: Stop, rule: int) -> float:
    noise = uniform(state)
    if rule < 5 or (rule >= 11 and not state.timed):
        return noise
    if rule < 8:
        return noise * 1e-3 - overload(state, -stop.grams, -stop.units)
    if rule < 10:
        return noise - stop.remoteness
    if rule < 11:
        return noise + stop.remoteness
    if rule < 14:
        return noise + stop.closes - stop.opens
    return noise + stop.opens if rule < 15 else noise - stop.closes
