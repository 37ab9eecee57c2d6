"""Puts the removed stops back one by one, in an order drawn at random."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.rebuild import refresh
from solver.search.evaluation.trips import reshapes_trips
from solver.search.operators.edits import attach
from solver.search.operators.patterns import member, wake
from solver.search.operators.positions import Position, blink, cheapest_position, note_ends, random_position
from solver.search.operators.shipments import cheapest_pair
from solver.search.operators.vehicles import refit_changed, resize
from solver.search.state.chance import below, happens, uniform
from solver.search.state.links import add_reload
from solver.search.state.records import INFINITE, NOWHERE, Activity, Search, State

_LEAST_DETOUR = 0.09  # expected of each stop still to come, in usual legs
_SECOND_LOOK = 0.3  # how often a stop that found no place is tried everywhere
_SECOND_LOOK_IF_SHRINKING = 0.05
_REFITTING_FIRST = 0.3  # how often the ruined routes may change vehicles before they are filled again
_AT_RANDOM = 1.0  # over the number of stops: how often a stop is placed so, where estimates can mislead
_BY_PRIORITY = 0.8  # how often higher prizes go first
_ABSENT_FIRST = 0.5  # the same while the fleet is shrinking, when prizes count absences

# The rules of order, as upper ends of their shares of the range from 0 to 1.
_RANDOM, _HEAVIEST, _FARTHEST, _NEAREST, _TIGHTEST, _EARLIEST = 0.2, 0.37, 0.55, 0.62, 0.86, 0.93


@inlined
def recreate(s: Search, threshold: float, thorough: bool) -> bool:
    """Returns False as soon as the change in cost is all but sure to pass the threshold."""
    state = s.states[0]
    _sort_removed(s)
    if state.sizes_differ and happens(state, _REFITTING_FIRST):
        refit_changed(s)
    note_ends(s)
    pending = 0  # the prizes still to be placed
    for turn in range(state.removed):
        pending += s.stops[s.removed[turn]].prize * (s.nodes[s.removed[turn]].route != state.dormant)
    for turn in range(state.removed):
        index = s.removed[turn]
        to_come = _LEAST_DETOUR * state.detour_price * state.spacing * (state.removed - turn - 1)
        slack = threshold - state.change - to_come + state.prize_price * (state.gain + pending)
        if slack < 0 or state.change >= INFINITE:
            return False
        if s.nodes[index].route == state.dormant:
            if not _put_cheapest_pattern(s, s.stops[index].choice, slack, thorough):
                return False
            continue
        place = _place_for(s, whole(index), slack, thorough)
        if place.before != NOWHERE:
            _put(s, index, place)
        pending -= s.stops[index].prize
    if state.sizes_differ:
        refit_changed(s)
    return True


@compiled
def _put_cheapest_pattern(s: Search, number: int, slack: float, thorough: bool) -> bool:
    """Price each visit of a choice on its day, and serve the pattern that costs least, if within `slack`."""
    choice, least, best, priced = s.choices[number], slack, NOWHERE, 0
    first = below(s.states[0], choice.patterns)
    for offset in range(choice.patterns):
        at = choice.first_pattern + (first + offset) % choice.patterns
        cost, rank = 0.0, 0
        while rank < choice.members and cost < least:
            offer, bit = s.offers[rank], 1 << rank
            if s.patterns[at] & bit & ~priced:
                offer.cost, offer.before, offer.dropoff_before, offer.new_trip = _place_for(
                    s, member(s, choice, rank), least, thorough
                )
                priced |= bit
            cost, rank = cost + (offer.cost if s.patterns[at] & bit else 0.0), rank + 1
        if cost < least:
            least, best = cost, at
    if best == NOWHERE:
        return False
    for rank in range(choice.members):
        index, offer = member(s, choice, rank), s.offers[rank]
        if s.patterns[best] >> rank & 1:
            wake(s, index)
            if offer.before != NOWHERE:
                _put(s, index, Position(offer.cost, offer.before, offer.dropoff_before, offer.new_trip))
    return True


@inlined
def _place_for(s: Search, index: int, slack: float, thorough: bool) -> Position:
    """The cheapest place found that costs less than `slack`, and less than leaving the order out."""
    state, everywhere = s.states[0], thorough
    absence = state.prize_price * s.stops[index].prize
    second_look = _SECOND_LOOK_IF_SHRINKING if state.shrinking else _SECOND_LOOK
    while True:
        place = _cheapest(s, index, min(slack, absence), everywhere)
        if place.before != NOWHERE or everywhere or slack < absence or not happens(state, second_look):
            return place
        everywhere = True


@inlined
def _cheapest(s: Search, index: int, bound: float, thorough: bool) -> Position:
    state = s.states[0]
    blink(s, thorough)
    if s.stops[index].partner:
        return cheapest_pair(s, index, bound, bool(thorough))
    if state.timetabled and not thorough and happens(state, _AT_RANDOM / (len(s.nodes) - state.first_stop)):
        return random_position(s, index)
    return cheapest_position(s, index, bound, thorough)


@inlined
def _put(s: Search, index: int, place: Position) -> None:
    before, route, last = place.before, s.nodes[place.before].route, whole(index)
    reshaped = s.states[0].needs_full_rebuild and (place.new_trip or reshapes_trips(s, index, before))
    if place.new_trip:
        reload = add_reload(s, before)
        if reload == NOWHERE:
            return
        if before != route or not s.vans[route].starts_at_depot:
            before = reload
    attach(s, index, before)
    if place.dropoff_before != NOWHERE:
        last = whole(s.stops[index].partner)
        attach(s, last, place.dropoff_before)
    refresh(s, route, before, s.nodes[last].next, reshaped)
    if s.states[0].sizes_differ and s.routes[route].overload:
        resize(s, route)


@inlined
def _sort_removed(s: Search) -> None:
    state = s.states[0]
    rule, by_priority = (
        uniform(state),
        happens(state, _ABSENT_FIRST if state.shrinking else _BY_PRIORITY * state.ranked),
    )
    for turn in range(state.removed):
        index = s.removed[turn]
        stop = s.stops[index]
        key, at = _key(state, stop, rule), turn
        while at and _goes_first(stop, key, s.stops[s.removed[at - 1]], s.keys[at - 1], by_priority):
            s.removed[at], s.keys[at] = s.removed[at - 1], s.keys[at - 1]
            at -= 1
        s.removed[at], s.keys[at] = index, key


@inlined
def _goes_first(stop: Activity, key: float, other: Activity, other_key: float, by_priority: bool) -> bool:
    return stop.prize > other.prize if by_priority and stop.prize != other.prize else key < other_key


@inlined
def _key(state: State, stop: Activity, rule: float) -> float:
    tie_break = uniform(state) * 1e-3
    if rule < _RANDOM:
        return tie_break
    if rule < _HEAVIEST:
        return tie_break - stop.size
    if rule < _NEAREST:
        return tie_break + (-stop.remoteness if rule < _FARTHEST else stop.remoteness)
    if rule < _TIGHTEST:
        return tie_break + stop.closes - stop.opens
    return tie_break + (stop.opens if rule < _EARLIEST else -stop.closes)
