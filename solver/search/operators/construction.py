"""The first plan: the given routes, with every other order inserted where it is cheapest."""

from typing import Any

from solver.search.compile.jit import entry
from solver.search.compile.reference import by_reference
from solver.search.evaluation.rebuild import rebuild
from solver.search.operators.patterns import follow_patterns, reopen_choices
from solver.search.operators.recreate import recreate
from solver.search.state.journal import edit_node, keep, reject
from solver.search.state.links import link, release
from solver.search.state.records import INFINITE, Search, Table


@entry
def set_routes(search: Search, following: Table[int]) -> None:
    """From the node after each node. Every stop that is not on them, nor set aside, is then unserved."""
    s = by_reference(search)
    state = s.states[0]
    for index in range(state.vans, len(s.nodes)):
        if s.nodes[index].route < state.vans and not state.foreign < index < state.first_stop:
            release(s, index)
    for route in range(state.vans):
        at = route
        while at != s.routes[route].end:
            link(s, route, at, following[at])
            s.nodes[at].route, at = route, following[at]
    follow_patterns(s)
    for route in range(state.vans):
        s.routes[route].cost = 0.0
        rebuild(s, route)
    keep(s)


@entry
def insert_orders(search: Search, orders: Any, trial: bool) -> None:
    """A trial changes no route, but sets an order that finds no place aside for good."""
    s = by_reference(search)
    state = s.states[0]
    for index in orders:
        if s.nodes[index].route != state.unserved:
            continue
        s.removed[0], state.removed = index, 1
        if state.choices:
            reopen_choices(s, 1.0)
        placed = recreate(s, INFINITE, True) and state.change < state.prize_price * state.gain
        if trial or not placed:
            reject(s)
        if trial and not placed:
            for stop in (index, s.stops[index].partner or index):
                node = edit_node(s, stop)
                node.route = node.trip = state.foreign
        keep(s)
