"""Changes that move many stops at once, which ruin and recreate would hardly find by itself."""

from solver.search.compile.jit import compiled, inlined
from solver.search.evaluation.rebuild import rebuild
from solver.search.evaluation.times import lateness_across
from solver.search.operators.edits import exchange_tails
from solver.search.operators.positions import idle_vehicle
from solver.search.operators.vehicles import exchange_with_any, refit_changed
from solver.search.state.chance import happens
from solver.search.state.legs import distance, drive, slowed
from solver.search.state.links import add_reload, any_taker, is_barred, is_stop, link
from solver.search.state.records import NOWHERE, Search

# Each kind of change takes this share of what the kinds before it leave. The rest exchange tails.
_OTHER_VEHICLE = 0.05
_TO_IDLE = 0.075
_RELOADING = 0.2
_REVERSING = 0.11
_JOINING_HEADS = 0.4
_PARTNERS = 15  # neighbours looked at
_OVERLOOKED = 0.15
_DEAREST = 2.3  # times the cost of the plan for each stop
_BARRED = 2.0  # likewise, for a tail that begins with a stop that its new vehicle may not take
_LATE_PRICE = 0.55  # against driving; low, as the ruin that follows can mend lateness


@compiled
def reconnect(s: Search, seed: int) -> None:
    """Makes one change next to the seed, or none if none looks promising."""
    state = s.states[0]
    if s.nodes[seed].route >= state.vans:
        return
    if len(s.vehicle_types) > 1 and happens(state, _OTHER_VEHICLE):
        exchange_with_any(s, seed)
        return
    if happens(state, _TO_IDLE):
        _split(s, seed)
    elif state.reloads and happens(state, _RELOADING):
        _add_reload(s, seed)
    elif happens(state, _REVERSING):
        _reverse(s, seed)
    elif not (state.timed or state.shipments) and happens(state, _JOINING_HEADS):
        _join_heads(s, seed)
    else:
        partner = _partner(s, seed)
        if partner != NOWHERE:
            exchange_tails(s, seed, partner)
    if state.sizes_differ:
        refit_changed(s)


@inlined
def _split(s: Search, seed: int) -> None:
    idle = idle_vehicle(s, any_taker(s, seed))
    if idle != NOWHERE and not s.states[0].shrinking:
        exchange_tails(s, seed, idle)


@inlined
def _partner(s: Search, seed: int) -> int:
    """The node of another route after which the tails are cheapest to exchange, loads aside."""
    state = s.states[0]
    best, partner = _DEAREST * state.scale, NOWHERE
    for rank in range(min(s.followers.shape[1], _PARTNERS)):
        node = s.nodes[s.followers[seed, rank].node]
        if node.route < state.vans and node.route != s.nodes[seed].route:
            cost = _linking_cost(s, seed, node.prev) + _linking_cost(s, node.prev, seed)
            if cost < best and not happens(state, _OVERLOOKED):
                best, partner = cost, node.prev
    return partner


@inlined
def _linking_cost(s: Search, before: int, other: int) -> float:
    """Of going on from `before` to what follows `other`."""
    state, gap, after = s.states[0], s.nodes[before], s.nodes[s.nodes[other].next]
    length = distance(s, gap.route, gap.place, after.place)
    arrival = gap.departure + slowed(
        s, gap.route, gap.departure, drive(s, gap.route, gap.place, after.place, length)
    )
    late = max(arrival - after.latest, 0) * state.timed
    late_price = min(s.routes[gap.route].late_price, _LATE_PRICE * state.late_unit)
    barred = _BARRED * state.scale * is_barred(s, s.nodes[other].next, gap.route)
    return state.detour_price * (length - gap.leg) + late_price * (late - lateness_across(s, before)) + barred


@inlined
def _end_of_reversal(s: Search, seed: int, same_trip: bool) -> int:
    """The near stop, of this trip or of another route, that is cheapest to link to by a reversal."""
    state, node = s.states[0], s.nodes[seed]
    best, last = _DEAREST * state.scale, NOWHERE
    for rank in range(min(s.followers.shape[1], _PARTNERS)):
        follower = s.followers[seed, rank]
        other = s.nodes[follower.node]
        fits = other.trip == node.trip if same_trip else node.route != other.route < state.vans
        if fits and follower.node != node.next and other.next != seed:
            onward = distance(s, node.route, s.nodes[node.next].place, s.nodes[other.next].place)
            cost = state.detour_price * (follower.distance + onward - node.leg - other.leg)
            if cost < best and not happens(state, _OVERLOOKED):
                best, last = cost, follower.node
    return last


@inlined
def _join_heads(s: Search, seed: int) -> None:
    """Exchanges tails with another route that is first turned round."""
    last = _end_of_reversal(s, seed, False)
    if last != NOWHERE:
        other = s.nodes[last].route
        _turn(s, other, s.nodes[s.routes[other].end].prev)
        exchange_tails(s, seed, s.nodes[last].prev)


@inlined
def _reverse(s: Search, one: int) -> None:
    """Turns round the stops between this one and a near one of its trip, with the later of the two."""
    at, other = one, _end_of_reversal(s, one, True)
    if other == NOWHERE:
        return
    while is_stop(s, at) and at != other:
        at = s.nodes[at].next
    before, last = (one, other) if at == other else (other, one)
    if not (s.states[0].shipments and _has_shipment(s, s.nodes[before].next, s.nodes[last].next)):
        _turn(s, before, last)
        rebuild(s, s.nodes[before].route)


@inlined
def _turn(s: Search, before: int, last: int) -> None:
    route, at, turned = s.nodes[before].route, s.nodes[before].next, s.nodes[last].next
    while turned != last:
        following = s.nodes[at].next
        link(s, route, at, turned)
        turned, at = at, following
    link(s, route, before, last)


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
