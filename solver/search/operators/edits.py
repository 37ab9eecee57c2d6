"""Putting a stop into a route, cutting a string out, and exchanging the tails of two routes.

After `attach` and `cut` the caller refreshes the route, once.
"""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.costs import switches
from solver.search.evaluation.loads import shift_load
from solver.search.evaluation.rebuild import rebuild
from solver.search.evaluation.times import lateness_across, push_backward, push_forward
from solver.search.state.journal import edit_route, note_fresh
from solver.search.state.links import is_stop, link, link_after, release
from solver.search.state.records import INFINITE, Search


@inlined
def attach(s: Search, index: int, before: int) -> None:
    state, gap, node, stop = s.states[0], s.nodes[before], s.nodes[index], s.stops[index]
    route, after = edit_route(s, gap.route), gap.next
    route.distance -= gap.leg
    route.late -= lateness_across(s, before)
    link_after(s, before, index)
    state.gain += stop.prize
    route.distance += gap.leg + node.leg
    route.stops += 1
    route.orders += stop.orders
    route.switches += switches(s, index, gap.route)
    shift_load(s, route, index, 1)
    if state.timed and not state.tracks_work:
        arrival = gap.departure + gap.drive
        node.departure = min(max(arrival, stop.opens), stop.closes) + stop.service
        route.late += max(arrival - stop.closes, 0) + lateness_across(s, index)
        node.latest = -1  # so that the change is passed on
        push_forward(s, after)
        push_backward(s, index)


@inlined
def cut(s: Search, first: int, length: int) -> int:
    """Removes up to `length` nodes from `first` on, and returns the node after them."""
    state, before = s.states[0], s.nodes[first].prev
    gap = s.nodes[before]
    route = edit_route(s, gap.route)
    route.distance -= gap.leg
    at, arrival = whole(first), gap.departure + gap.drive
    while length > 0 and at != route.end:
        node, stop = s.nodes[at], s.stops[at]
        release(s, at)
        if is_stop(s, at):
            s.removed[state.removed] = at
            state.removed += 1
            state.gain -= stop.prize
        route.distance -= node.leg
        route.stops -= 1
        route.orders -= stop.orders
        route.switches -= switches(s, at, gap.route)
        shift_load(s, route, at, -1)
        route.late -= max(arrival - stop.closes, 0) * state.timed
        at, arrival, length = whole(node.next), node.departure + node.drive, length - 1
    link(s, gap.route, before, at)
    note_fresh(s, before, at)
    route.distance += gap.leg
    if state.timed and not state.tracks_work:
        route.late += lateness_across(s, before) - max(arrival - s.nodes[at].latest, 0)
        push_forward(s, at)
        push_backward(s, before)
    return at


@inlined
def take_out(s: Search, index: int) -> None:
    """Only unlinks a node, so its route must then be rebuilt."""
    node = s.nodes[index]
    edit_route(s, node.route)
    link(s, node.route, node.prev, node.next)
    release(s, index)


@compiled
def cut_partners(s: Search, since: int) -> None:
    """Cuts the other stop of each shipment from this entry of `removed` on, and lists only its pickup."""
    state = s.states[0]
    for entry in range(since, state.removed):
        partner = s.stops[s.removed[entry]].partner
        if partner and s.nodes[partner].route < state.vans:
            cut(s, partner, 1)
    count, state.removed = state.removed, since
    for entry in range(since, count):
        s.removed[state.removed] = s.removed[entry]
        state.removed += not s.stops[s.removed[entry]].is_dropoff


@compiled
def exchange_tails(s: Search, one: int, other: int) -> None:
    """What follows `one` and what follows `other` change routes."""
    routes = whole(s.nodes[one].route), whole(s.nodes[other].route)
    ends = s.routes[routes[0]].end, s.routes[routes[1]].end
    firsts, lasts = (s.nodes[one].next, s.nodes[other].next), (s.nodes[ends[0]].prev, s.nodes[ends[1]].prev)
    for side, before in enumerate((whole(one), whole(other))):
        if firsts[1 - side] != ends[1 - side]:
            link(s, routes[side], before, firsts[1 - side])
            before = lasts[1 - side]
        link(s, routes[side], before, ends[side])
    for route in routes:
        rebuild(s, route)
    if s.states[0].shipments and s.states[0].change < INFINITE and (one, other) != routes:
        _cut_divided(s, whole(routes[0]))
        for route in routes:
            rebuild(s, route)


@compiled
def _cut_divided(s: Search, route: int) -> None:
    """Removes the shipments that have only one of their stops on this route."""
    at = whole(s.nodes[route].next)
    while at != s.routes[route].end:
        partner = s.stops[at].partner
        at = cut(s, at, 1) if partner and s.nodes[partner].route != route else whole(s.nodes[at].next)
    cut_partners(s, 0)
