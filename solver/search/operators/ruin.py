"""Cuts strings of stops out of the routes that pass near a seed."""

from solver.search.compile.jit import inlined, whole
from solver.search.evaluation.rebuild import refresh
from solver.search.operators.edits import cut, cut_partners
from solver.search.operators.patterns import may_reopen, reopen_choices
from solver.search.state.chance import below, happens, uniform
from solver.search.state.journal import edit_node, edit_route
from solver.search.state.links import is_barred, order_of
from solver.search.state.records import INFINITE, Search

_REMOVED = 7.8  # stops, were it not for `_MORE_STRINGS`
_MORE_STRINGS = 0.6
_SHORT_STRING = 6  # the longest string grows from this with the length of a usual route
_STOPS_FOR_ONE_MORE = 8
_LONGEST_STRING = 12
_SPLIT = 0.45  # the share of strings that keep a piece
_KEPT_ENDS = 0.1  # the chance that the kept piece ends at each next stop
_PASSED_OVER = 0.8  # of the routes whose vehicle may not take the seed
_UNSERVED_TRIED = 3
_REOPENED = 0.6  # of the removed stops that belong to a choice; the others return to their own day


@inlined
def ruin(s: Search, seed: int) -> bool:
    """Also takes up unserved stops nearby. Returns False if a route has become one that is not allowed.

    A dormant seed thus makes room on a day that its customer does not have yet.
    """
    state = s.states[0]
    longest = min(_SHORT_STRING + state.route_stops / _STOPS_FOR_ONE_MORE, _LONGEST_STRING)
    longest = min(longest, max(state.route_stops, 1.0))
    strings = whole(uniform(state) * (4 * _REMOVED / (1 + longest) - 1) + 1 + _MORE_STRINGS)
    unserved = _UNSERVED_TRIED
    if s.nodes[seed].route == state.dormant and may_reopen(s, order_of(s, seed)):
        s.removed[state.removed] = order_of(s, seed)
        state.removed += 1
    for rank in range(-1, s.nearest.shape[1]):
        if not strings or state.change >= INFINITE:
            break
        index = seed if rank < 0 else s.nearest[seed, rank].node
        node = s.nodes[index]
        if node.route < state.vans and not s.routes[node.route].ruined:
            if not (is_barred(s, seed, node.route) and happens(state, _PASSED_OVER)):
                _cut_string(s, index, whole(longest))
                strings -= 1
        elif (
            node.route == state.unserved and unserved and not node.noted and (rank < 0 or happens(state, 0.5))
        ):
            edit_node(s, index)
            edit_node(s, s.stops[index].partner or index)
            s.removed[state.removed] = order_of(s, index)
            state.removed += 1
            unserved -= 1
    if state.choices:
        reopen_choices(s, _REOPENED)
    return state.change < INFINITE


@inlined
def _cut_string(s: Search, index: int, longest: int) -> None:
    """A string through this stop, sometimes with a piece kept in its middle."""
    state, number = s.states[0], s.nodes[index].route
    route = edit_route(s, number)
    route.ruined = True
    length = 1 + below(state, min(route.stops, longest))
    kept = 0
    if 1 < length < route.stops and happens(state, _SPLIT):
        kept = 1
        while length + kept < route.stops and not happens(state, _KEPT_ENDS):
            kept += 1
    first = last = index
    behind = below(state, length + kept)
    for step in range(length + kept - 1):
        if s.nodes[first].prev != number and (step < behind or s.nodes[last].next == route.end):
            first = s.nodes[first].prev
        elif s.nodes[last].next != route.end:
            last = s.nodes[last].next
    _cut_around(s, first, 1 + below(state, length - 1) if kept else length, kept, length)


@inlined
def _cut_around(s: Search, first: int, head: int, kept: int, length: int) -> None:
    """Cuts `head` nodes, keeps the next ones, and cuts the rest of the length."""
    state, number, since = s.states[0], s.nodes[first].route, s.states[0].removed
    before, after, end = s.nodes[first].prev, whole(first), s.routes[number].end
    for skipped, part in ((0, head), (kept, length - head)):
        for _ in range(skipped):
            after = after if after == end else whole(s.nodes[after].next)
        if part and after != end:
            after = cut(s, after, part)
    if state.shipments:
        cut_partners(s, whole(since))
        before, after = number, whole(end)
    refresh(s, number, before, after, True)
