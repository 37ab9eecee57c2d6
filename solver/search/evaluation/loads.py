"""What a vehicle holds along its route, and by how much that passes its capacity and its other limits."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.state.journal import edit_node
from solver.search.state.links import is_stop
from solver.search.state.records import RouteState, Search


@inlined
def reweigh(s: Search, trip: RouteState) -> float:
    """Like `weigh`, for a route of one trip whose free capacity `shift_load` has kept right."""
    state, total = s.states[0], 0.0
    trip.room = state.load_weights[0] * max(trip.spare[0], 0)
    for dimension in range(state.dimensions):
        total += state.load_weights[dimension] * max(-trip.spare[dimension], 0)
    return total


@inlined
def beyond_limits(s: Search, route: int, orders: int, distance: int) -> float:
    """In stops: one too many counts as 1, and so does a usual leg too far."""
    van = s.vans[route]
    return max(orders - van.max_orders, 0) + max(distance - van.max_distance, 0) / s.states[0].spacing


@inlined
def shift_load(s: Search, trip: RouteState, index: int, sign: int) -> None:
    """Puts a stop's parcel on a trip that is fullest at its start or, with a sign of -1, takes it off."""
    for dimension in range(s.states[0].dimensions):
        trip.spare[dimension] -= sign * s.amounts[index, dimension].brought


@inlined
def added_overload(s: Search, index: int, before: int, trip: RouteState) -> float:
    """If the stop came after `before`. What a shipment needs between its stops is not counted."""
    state, total = s.states[0], 0.0
    for dimension in range(state.dimensions):
        amounts, spare = s.amounts[index, dimension], trip.spare[dimension]
        lacking = amounts.brought - spare
        if state.loads_vary:
            room = s.rooms[before, dimension]
            lacking = max(amounts.brought + amounts.aboard - room.before, amounts.collected - room.after)
        total += state.load_weights[dimension] * max(lacking + min(spare, 0), 0)
    return total


@inlined
def carried_overload(s: Search, pickup: int, at: int) -> float:
    """What a shipment adds by being aboard on the leg from `at`."""
    state, total = s.states[0], 0.0
    for dimension in range(state.dimensions * state.loads_vary):
        lacking = s.amounts[pickup, dimension].change - max(s.rooms[at, dimension].here, 0)
        total += state.load_weights[dimension] * max(lacking, 0)
    return total


@inlined
def lone_overload(s: Search, index: int, route: int) -> float:
    """Of a trip with only this stop."""
    state, total = s.states[0], 0.0
    for dimension in range(state.dimensions):
        amounts = s.amounts[index, dimension]
        lacking = max(amounts.brought, amounts.collected) - s.vans[route].capacity[dimension]
        total += state.load_weights[dimension] * max(lacking, 0)
    return total


@compiled
def weigh(s: Search, route: int) -> float:
    """Works out each trip's free capacity and the route's `room`, and returns the overload of them all."""
    state, van, total = s.states[0], s.vans[route], 0.0
    s.routes[route].room = 0
    for dimension in range(state.dimensions):
        head, free = whole(route), van.capacity[dimension] - van.riding_back[dimension]
        if van.underway:
            free -= _aboard(s, route, dimension)
        while head != s.routes[route].end:
            trip = s.routes[head]
            following, trip.spare[dimension], shipped = (
                _profile(s, head, dimension, free) if state.loads_vary else _total(s, head, dimension, free)
            )
            excess = max(-trip.spare[dimension], 0)
            if excess and state.shipments and state.loads_vary:
                excess = _every_excess(s, head, dimension)
            total += state.load_weights[dimension] * excess
            if not dimension:
                room = (s.rooms[head, 0].here if state.loads_vary else trip.spare[0]) - min(trip.spare[0], 0)
                s.routes[route].room = max(s.routes[route].room, state.load_weights[0] * room)
            free += van.riding_back[dimension] * (head == route) - shipped
            head = following
    return total


@inlined
def _every_excess(s: Search, head: int, dimension: int) -> int:
    """Sum each rise of the load above the capacity. Were only the peak to count, more peaks would be free."""
    at, total, excess = head, 0, 0
    while at == head or is_stop(s, at):
        before, excess = excess, max(-s.rooms[at, dimension].here, 0)
        at, total = whole(s.nodes[at].next), total + max(excess - before, 0)
    return total


@inlined
def _aboard(s: Search, route: int, dimension: int) -> int:
    at, total = route, 0
    while at != s.routes[route].end:
        at, total = s.nodes[at].next, total + s.amounts[at, dimension].aboard
    return total


@inlined
def _total(s: Search, head: int, dimension: int, free: int) -> tuple[int, int, int]:
    """The node after the trip, its least free capacity, and the shipments that it adds to the load."""
    at = whole(s.nodes[head].next)
    while is_stop(s, at):
        free -= s.amounts[at, dimension].brought
        at = whole(s.nodes[at].next)
    return at, free, 0


@inlined
def _profile(s: Search, head: int, dimension: int, free: int) -> tuple[int, int, int]:
    """Like `_total`, and notes the room at each node: first as if the trip loaded nothing, then truly."""
    at, here, least, brought, collected = head, free, free, 0, 0
    while at == head or is_stop(s, at):
        amounts, room = s.amounts[at, dimension], s.rooms[at, dimension]
        here, brought, collected = (
            here - amounts.change,
            brought + amounts.brought,
            collected + amounts.collected,
        )
        least = min(least, here)
        room.here, room.before = here, least
        at = whole(edit_node(s, at).next)
    following, after = at, here - brought
    while at != head:
        at = whole(s.nodes[at].prev)
        room = s.rooms[at, dimension]
        room.here, room.before = room.here - brought, room.before - brought
        room.after = after = min(after, room.here)
    return following, after, free - here + brought - collected
