"""Notes what an iteration touches, so that keeping or rejecting it costs only that much."""

from solver.search.compile.jit import inlined
from solver.search.state.records import Node, RouteState, Search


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
def keep(s: Search) -> None:
    state = s.states[0]
    for entry in range(state.noted_nodes):
        index = s.noted_nodes[entry]
        s.nodes[index].noted = False
        s.kept_nodes[index] = s.nodes[index]
    for entry in range(state.noted_routes):
        index = s.noted_routes[entry]
        s.routes[index].noted = s.routes[index].ruined = False
        s.kept_routes[index] = s.routes[index]
    _clear(s)


@inlined
def reject(s: Search) -> None:
    state = s.states[0]
    for entry in range(state.noted_nodes):
        index = s.noted_nodes[entry]
        s.nodes[index] = s.kept_nodes[index]
    for entry in range(state.noted_routes):
        index = s.noted_routes[entry]
        s.routes[index] = s.kept_routes[index]
    _clear(s)


@inlined
def _clear(s: Search) -> None:
    state = s.states[0]
    state.noted_nodes = state.noted_routes = state.removed = 0
    state.change, state.gain = 0.0, 0
