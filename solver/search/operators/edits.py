"""Putting a stop into a route and cutting a string out. On a plain day only what changes is recomputed."""

from solver.search.compile.jit import inlined
from solver.search.evaluation.costs import overload, reprice
from solver.search.evaluation.rebuild import rebuild
from solver.search.state.journal import edit_node, edit_route
from solver.search.state.links import is_stop, link, link_after, release
from solver.search.state.records import RouteState, Search


@inlined
def insert(s: Search, index: int, before: int) -> None:
    state, gap, stop = s.states[0], s.nodes[before], s.stops[index]
    route, after = edit_route(s, gap.route), gap.next
    route.distance -= gap.leg
    route.late -= lateness_across(s, before)
    link_after(s, before, index)
    state.gain += stop.prize
    if state.needs_full_rebuild:
        rebuild(s, gap.route)
        return
    node = s.nodes[index]
    node.route = node.trip = gap.route
    route.distance += gap.leg + node.leg
    route.stops += 1
    route.spare_grams -= stop.grams
    route.spare_units -= stop.units
    if state.timed:
        arrival = gap.departure + gap.drive
        node.departure = min(max(arrival, stop.opens), stop.closes) + stop.service
        route.late += max(arrival - stop.closes, 0) + lateness_across(s, index)
        node.latest = -1  # so that the change is passed on
        _push_forward(s, after)
        _push_backward(s, index)
    _settle(s, route)


@inlined
def cut(s: Search, first: int, length: int) -> int:
    """Removes up to `length` nodes from `first` on, and returns the node after them."""
    state, before = s.states[0], s.nodes[first].prev
    gap = s.nodes[before]
    route = edit_route(s, gap.route)
    route.distance -= gap.leg
    at, arrival = first, gap.departure + gap.drive
    while length > 0 and at != route.end:
        node, stop = s.nodes[at], s.stops[at]
        release(s, at)
        if is_stop(s, at):
            s.removed[state.removed] = at
            state.removed += 1
            state.gain -= stop.prize
        route.distance -= node.leg
        route.stops -= 1
        route.spare_grams += stop.grams
        route.spare_units += stop.units
        route.late -= max(arrival - stop.closes, 0) * state.timed
        at, arrival, length = node.next, node.departure + node.drive, length - 1
    link(s, before, at)
    if state.needs_full_rebuild:
        rebuild(s, gap.route)
        return at
    route.distance += gap.leg
    if state.timed:
        route.late += lateness_across(s, before) - max(arrival - s.nodes[at].latest, 0)
        _push_forward(s, at)
        _push_backward(s, before)
    _settle(s, route)
    return at


@inlined
def lateness_across(s: Search, before: int) -> int:
    """The lateness of a route is this, for any of its gaps, plus what each side has by itself."""
    gap = s.nodes[before]
    return max(gap.departure + gap.drive - s.nodes[gap.next].latest, 0) * s.states[0].timed


@inlined
def _settle(s: Search, route: RouteState) -> None:
    route.overload = overload(s.states[0], route.spare_grams, route.spare_units)
    reprice(s.states[0], route)


@inlined
def _push_forward(s: Search, at: int) -> None:
    before = s.nodes[s.nodes[at].prev]
    arrival = before.departure + before.drive
    while is_stop(s, at):
        stop = s.stops[at]
        departure = min(max(arrival, stop.opens), stop.closes) + stop.service
        if departure == s.nodes[at].departure:
            break
        node = edit_node(s, at)
        node.departure = departure
        at, arrival = node.next, departure + node.drive


@inlined
def _push_backward(s: Search, at: int) -> None:
    latest = s.nodes[s.nodes[at].next].latest
    while is_stop(s, at):
        stop = s.stops[at]
        latest = max(min(latest - s.nodes[at].drive - stop.service, stop.closes), stop.opens)
        if latest == s.nodes[at].latest:
            break
        node = edit_node(s, at)
        node.latest = latest
        at = node.prev
