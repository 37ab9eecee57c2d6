"""Stops that are out of turn within their trip. Each counts as one stop's worth of overload."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.state.links import is_stop
from solver.search.state.records import FIRST, LAST, Search


@compiled
def out_of_turn(s: Search, route: int, before: int, after: int) -> int:
    """Count the rules that these two nodes would break as neighbours on this route."""
    one, other = s.rules[before], s.rules[after]
    if not is_stop(s, after):
        return 0
    if not is_stop(s, before):
        return whole(not other.aboard and (one.turn == LAST or (one.turn == FIRST and other.turn == FIRST)))
    broken = whole(s.vans[route].deliveries_first and other.outbound and not one.outbound)
    carried = s.stops[before].partner > 0 and not s.stops[before].is_dropoff and s.stops[after].is_dropoff
    if one.turn == other.turn and (carried or s.nodes[before].place == s.nodes[after].place):
        return broken
    return broken + whole(one.turn == LAST) + whole(other.turn == FIRST)


@inlined
def added_out_of_turn(s: Search, route: int, before: int, index: int, after: int) -> int:
    """Count the further rules that are broken if this stop comes between two nodes."""
    with_stop = out_of_turn(s, route, before, index) + out_of_turn(s, route, index, after)
    return max(with_stop - out_of_turn(s, route, before, after), 0)


@compiled
def count_out_of_turn(s: Search, route: int) -> int:
    at, count, strict = whole(route), 0, s.vans[route].deliveries_first
    while at != s.routes[route].end:
        after = whole(s.nodes[at].next)
        if strict or s.rules[at].turn or s.rules[after].turn:
            count += out_of_turn(s, route, at, after)
        at = after
    return count
