"""The links between nodes."""

from solver.search.compile.jit import inlined, whole
from solver.search.state.chance import below
from solver.search.state.journal import edit_node
from solver.search.state.legs import distance, drive
from solver.search.state.records import NOWHERE, Search


@inlined
def link(s: Search, route: int, before: int, after: int) -> None:
    """A vehicle that has not left and has no stops drives nowhere."""
    first, second = edit_node(s, before), edit_node(s, after)
    first.next, second.prev = after, before
    first.leg = length = distance(s, route, first.place, second.place)
    first.drive = drive(s, route, first.place, second.place, length)
    if before == route and after == s.routes[route].end and not s.vans[route].underway:
        first.leg = first.drive = 0


@inlined
def link_after(s: Search, before: int, index: int) -> None:
    gap, node = s.nodes[before], edit_node(s, index)
    node.route, node.trip = gap.route, gap.trip
    link(s, gap.route, index, gap.next)
    link(s, gap.route, before, index)


@inlined
def add_reload(s: Search, before: int) -> int:
    """Returns its node, or `NOWHERE` if none is free. The route must then be rebuilt."""
    state = s.states[0]
    count = whole(state.unserved) - whole(state.vans)
    first = below(state, count)
    for offset in range(count):
        index = whole(state.vans) + (first + offset) % count
        if s.nodes[index].route == state.unserved:
            link_after(s, before, index)
            return index
    return NOWHERE


@inlined
def release(s: Search, index: int) -> None:
    node = edit_node(s, index)
    node.route = node.trip = s.states[0].unserved


@inlined
def is_stop(s: Search, index: int) -> bool:
    return index >= s.states[0].first_stop


@inlined
def is_reload(s: Search, index: int) -> bool:
    return s.states[0].vans <= index < s.states[0].unserved


@inlined
def is_barred(s: Search, index: int, route: int) -> bool:
    """Whether this is a stop that the route's vehicle surely may not take."""
    return (
        s.states[0].restricted
        and is_stop(s, index)
        and not s.stops[index].type_bits & s.routes[route].type_bit
    )


@inlined
def count_takers(s: Search, index: int) -> int:
    """Count the types of vehicle that may take this stop."""
    return whole(s.takers[s.stops[index].kind, 0])


@inlined
def taker(s: Search, index: int, rank: int) -> int:
    return whole(s.takers[s.stops[index].kind, 1 + rank])


@inlined
def any_taker(s: Search, index: int) -> int:
    return taker(s, index, below(s.states[0], count_takers(s, index)))


@inlined
def order_of(s: Search, index: int) -> int:
    stop = s.stops[index]
    return whole(stop.partner) if stop.is_dropoff else whole(index)
