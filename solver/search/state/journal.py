"""Notes what an iteration touches, so that keeping or rejecting it costs only that much."""

from typing import Any

from solver.search.compile.jit import inlined
from solver.search.state.records import Node, RouteState, Search, Table, Timing


@inlined
def edit_node(s: Search, index: int) -> Node:
    state, node = s.states[0], s.nodes[index]
    s.noted_nodes[state.noted_nodes] = index
    state.noted_nodes += not node.noted
    node.noted = True
    return node


@inlined
def edit_route(s: Search, index: int) -> RouteState:
    state, route = s.states[0], s.routes[index]
    s.noted_routes[state.noted_routes] = index
    state.noted_routes += not route.noted
    route.noted = True
    return route


@inlined
def note_fresh(s: Search, before: int, after: int) -> None:
    """Only the first few are kept."""
    state = s.states[0]
    s.fresh_gaps[state.fresh_gaps].before, s.fresh_gaps[state.fresh_gaps].after = before, after
    state.fresh_gaps += state.fresh_gaps < len(s.fresh_gaps) - 1


@inlined
def keep(s: Search) -> None:
    state = s.states[0]
    for entry in range(state.noted_nodes):
        index = s.noted_nodes[entry]
        s.nodes[index].noted = False
        s.kept_nodes[index] = s.nodes[index]
    _copy_details(s, s.kept_timings, s.timings, s.kept_rooms, s.rooms)
    for entry in range(state.noted_routes):
        index = s.noted_routes[entry]
        s.routes[index].noted = s.routes[index].ruined = False
        list_trip(s, index)
        s.kept_routes[index] = s.routes[index]
    _clear(s)


@inlined
def reject(s: Search) -> None:
    state = s.states[0]
    for entry in range(state.noted_nodes):
        index = s.noted_nodes[entry]
        s.nodes[index] = s.kept_nodes[index]
    _copy_details(s, s.timings, s.kept_timings, s.rooms, s.kept_rooms)
    for entry in range(state.noted_routes):
        index = s.noted_routes[entry]
        s.routes[index] = s.kept_routes[index]
    _clear(s)


@inlined
def keep_all(s: Search) -> None:
    for index in range(len(s.nodes)):
        edit_node(s, index)
    keep(s)


@inlined
def list_trip(s: Search, index: int) -> None:
    state, trip = s.states[0], s.routes[index]
    if not trip.listed:
        s.in_use[state.in_use], trip.listed = index, True
        state.in_use += 1


@inlined
def _copy_details(
    s: Search, timings: Table[Timing], of_timings: Table[Timing], rooms: Any, of_rooms: Any
) -> None:
    """Of the noted nodes, and only on a day that keeps them."""
    state = s.states[0]
    if state.tracks_work:
        for entry in range(state.noted_nodes):
            timings[s.noted_nodes[entry]] = of_timings[s.noted_nodes[entry]]
    if state.loads_vary:
        for dimension in range(state.dimensions):
            for entry in range(state.noted_nodes):
                rooms[s.noted_nodes[entry], dimension] = of_rooms[s.noted_nodes[entry], dimension]


@inlined
def _clear(s: Search) -> None:
    state = s.states[0]
    state.noted_nodes = state.noted_routes = state.removed = state.fresh_gaps = 0
    state.change, state.gain = 0.0, 0
