"""The times of a route on a day where only windows matter. A change is passed on until it has no effect."""

from solver.search.compile.jit import inlined, whole
from solver.search.state.journal import edit_node
from solver.search.state.links import is_stop
from solver.search.state.records import Search


@inlined
def lateness_across(s: Search, before: int) -> int:
    """The lateness of a route is this, for any of its gaps, plus what each side has by itself."""
    gap = s.nodes[before]
    return max(gap.departure + gap.drive - s.nodes[gap.next].latest, 0) * s.states[0].timed


@inlined
def push_forward(s: Search, at: int) -> None:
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
def push_backward(s: Search, at: int) -> None:
    latest = s.nodes[s.nodes[at].next].latest
    while is_stop(s, at):
        stop = s.stops[at]
        latest = max(min(latest - s.nodes[at].drive - stop.service, stop.closes), stop.opens)
        if latest == s.nodes[at].latest:
            break
        node = edit_node(s, at)
        node.latest = latest
        at = node.prev


@inlined
def time_route(s: Search, index: int) -> None:
    """All of it afresh. Its nodes must be in the journal."""
    route, at, arrival = s.routes[index], whole(index), 0
    route.late = 0
    while True:
        node, stop = s.nodes[at], s.stops[at]
        route.late += max(arrival - stop.closes, 0)
        node.departure, node.latest = min(max(arrival, stop.opens), stop.closes) + stop.service, -1
        if at == route.end:
            break
        at, arrival = whole(node.next), node.departure + node.drive
    node.latest = stop.closes
    push_backward(s, node.prev)
