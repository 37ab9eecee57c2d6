"""Puts routes of another plan in the place of some of this one's."""

from solver.search.compile.jit import entry, inlined, whole
from solver.search.compile.reference import by_reference
from solver.search.evaluation.rebuild import rebuild
from solver.search.operators.edits import take_out
from solver.search.operators.patterns import follow_patterns
from solver.search.operators.positions import idle_vehicle
from solver.search.state.journal import edit_route, keep
from solver.search.state.links import add_reload, is_stop, link_after
from solver.search.state.records import INFINITE, NOWHERE, Search, Table


@entry
def graft(search: Search, emptied: Table[int], donor: Table[int], given: Table[int]) -> bool:
    """`donor` has the node after each node. Returns False if a route has become one that is not allowed."""
    s = by_reference(search)
    state = s.states[0]
    for at in range(len(emptied)):
        route = emptied[at]
        while s.nodes[route].next != s.routes[route].end:
            take_out(s, s.nodes[route].next)
        s.routes[route].stops = 0
    for at in range(len(given)):
        taker = _taker(s, given[at], emptied)
        if taker != NOWHERE:
            _copy_route(s, donor, given[at], taker)
    follow_patterns(s)
    for note in range(state.noted_routes):
        if s.noted_routes[note] < state.vans:
            rebuild(s, s.noted_routes[note])
    allowed = state.change < INFINITE
    keep(s)
    return allowed


@inlined
def _taker(s: Search, route: int, emptied: Table[int]) -> int:
    """An idle vehicle of that route's type, or else one of the emptied routes of its day."""
    taker = idle_vehicle(s, s.vans[route].trip_class // 2)
    for at in range(len(emptied)):
        if (
            taker == NOWHERE
            and not s.routes[emptied[at]].stops
            and s.vans[emptied[at]].day == s.vans[route].day
        ):
            taker = whole(emptied[at])
    return taker


@inlined
def _copy_route(s: Search, donor: Table[int], route: int, taker: int) -> None:
    at, end = donor[route], s.routes[taker].end
    edit_route(s, taker).stops = 1  # no longer idle; it is counted when it is rebuilt
    while at != s.routes[route].end:
        if not is_stop(s, at):
            add_reload(s, s.nodes[end].prev)
        else:
            if s.nodes[at].route < s.states[0].vans:
                take_out(s, at)
            link_after(s, s.nodes[end].prev, at)
        at = donor[at]
