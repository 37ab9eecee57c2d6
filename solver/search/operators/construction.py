"""The first plan: the given routes, with every other stop inserted where it is cheapest."""

from typing import Any

from solver.search.compile.jit import compiled, entry
from solver.search.evaluation.rebuild import rebuild
from solver.search.operators.recreate import recreate
from solver.search.state.journal import edit_node, keep, reject
from solver.search.state.links import link
from solver.search.state.neighbours import find_neighbours
from solver.search.state.records import INFINITE, Search, Table


@entry
def begin(s: Search, empty: Table[int], order: Any, scores: Any) -> None:
    """`best_next` holds the given routes. A stop that no vehicle could serve alone is set aside for good."""
    state = s.states[0]
    find_neighbours(s, scores)
    for trial in (True, False):
        _relink(s, empty if trial else s.best_next)
        for index in order:
            if s.nodes[index].route != state.unserved:
                continue
            s.removed[0], state.removed = index, 1
            placed = recreate(s, INFINITE, True) and state.change < state.prize_price * state.gain
            if trial or not placed:
                reject(s)
            if trial and not placed:
                node = edit_node(s, index)
                node.route = node.trip = state.foreign
            keep(s)


@compiled
def _relink(s: Search, following: Table[int]) -> None:
    for route in range(s.states[0].vans):
        at = route
        while at != s.routes[route].end:
            link(s, at, following[at])
            at = following[at]
        rebuild(s, route)
        keep(s)
