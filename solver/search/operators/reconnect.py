"""Changes that move many stops at once, which ruin and recreate would hardly find by itself."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.rebuild import rebuild
from solver.search.evaluation.times import lateness_across
from solver.search.operators.edits import exchange_tails
from solver.search.operators.positions import idle_vehicle
from solver.search.operators.vehicles import exchange_with_any
from solver.search.state.chance import below, happens
from solver.search.state.legs import distance, drive
from solver.search.state.links import add_reload, is_stop, link
from solver.search.state.records import NOWHERE, Search

_TO_IDLE = 0.075  # the shares of the kinds of change; the rest exchange tails with a neighbour
_OTHER_VEHICLE = 0.05
_RELOADING = 0.2
_REVERSING = 0.15
_PARTNERS = 15  # neighbours looked at
_OVERLOOKED = 0.15
_DEAREST = 2.3  # times the cost of the plan for each stop
_LATE_PRICE = 0.55  # against driving; low, as the ruin that follows can mend lateness


@compiled
def reconnect(s: Search, seed: int) -> None:
    """Makes one change next to the seed, or none if none looks promising."""
    state, route = s.states[0], s.nodes[seed].route
    if route >= state.vans:
        return
    if len(s.vehicle_types) > 1 and happens(state, _OTHER_VEHICLE):
        exchange_with_any(s, seed)
    elif happens(state, _TO_IDLE):
        idle = idle_vehicle(s, below(state, len(s.vehicle_types)))
        if idle != NOWHERE and not state.shrinking:
            exchange_tails(s, seed, idle)
    elif state.reloads and happens(state, _RELOADING):
        _add_reload(s, seed)
    elif happens(state, _REVERSING):
        last = _end_of_reversal(s, seed)
        if last != NOWHERE:
            _reverse(s, seed, last)
    else:
        partner = _partner(s, seed)
        if partner != NOWHERE:
            exchange_tails(s, seed, partner)


@inlined
def _partner(s: Search, seed: int) -> int:
    """The node of another route after which the tails are cheapest to exchange, loads aside."""
    state = s.states[0]
    best, partner = _DEAREST * state.scale, NOWHERE
    for rank in range(min(s.followers.shape[1], _PARTNERS)):
        node = s.nodes[s.followers[seed, rank].node]
        if node.route < state.vans and node.route != s.nodes[seed].route:
            cost = _crossing_cost(s, seed, node.prev) + _crossing_cost(s, node.prev, seed)
            if cost < best and not happens(state, _OVERLOOKED):
                best, partner = cost, node.prev
    return partner


@inlined
def _crossing_cost(s: Search, before: int, other: int) -> float:
    """Of going on from `before` to what follows `other`."""
    state, gap, after = s.states[0], s.nodes[before], s.nodes[s.nodes[other].next]
    length = distance(s, gap.place, after.place)
    late = (
        max(gap.departure + drive(s, gap.route, gap.place, after.place, length) - after.latest, 0)
        * state.timed
    )
    late_price = min(s.routes[gap.route].late_price, _LATE_PRICE * state.late_unit)
    return state.detour_price * (length - gap.leg) + late_price * (late - lateness_across(s, before))


@inlined
def _end_of_reversal(s: Search, seed: int) -> int:
    """The near stop of the same trip that is cheapest to link to by turning round what lies between."""
    state, node = s.states[0], s.nodes[seed]
    best, last = _DEAREST * state.scale, NOWHERE
    for rank in range(min(s.followers.shape[1], _PARTNERS)):
        follower = s.followers[seed, rank]
        other = s.nodes[follower.node]
        if other.trip == node.trip and follower.node != node.next and other.next != seed:
            onward = distance(s, s.nodes[node.next].place, s.nodes[other.next].place)
            cost = state.detour_price * (follower.distance + onward - node.leg - other.leg)
            if cost < best and not happens(state, _OVERLOOKED):
                best, last = cost, follower.node
    return last


@inlined
def _reverse(s: Search, one: int, other: int) -> None:
    """Turns round the stops after the earlier of two stops, up to the later."""
    at = whole(one)
    while is_stop(s, at) and at != other:
        at = s.nodes[at].next
    before, last = (whole(one), whole(other)) if at == other else (whole(other), whole(one))
    route, at, turned = s.nodes[before].route, s.nodes[before].next, s.nodes[last].next
    if s.states[0].shipments and _has_shipment(s, at, turned):
        return
    while turned != last:
        following = s.nodes[at].next
        link(s, route, at, turned)
        turned, at = at, following
    link(s, route, before, last)
    rebuild(s, route)


@inlined
def _has_shipment(s: Search, at: int, until: int) -> bool:
    while at != until and not s.stops[at].partner:
        at = s.nodes[at].next
    return at != until


@inlined
def _add_reload(s: Search, before: int) -> None:
    route = s.nodes[before].route
    if s.routes[route].trips < s.vans[route].max_trips and add_reload(s, before) != NOWHERE:
        rebuild(s, route)
