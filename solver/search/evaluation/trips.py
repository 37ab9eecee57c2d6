"""A route's calls at its depot, and the trips that they divide it into."""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.costs import switches
from solver.search.state.journal import edit_node, edit_route
from solver.search.state.links import add_reload, is_reload, is_stop, link, release
from solver.search.state.records import NOWHERE, Search


@compiled
def tidy_calls(s: Search, index: int) -> bool:
    """Drops those without a purpose, and adds those that loading and unloading need, if it can."""
    van, end = s.vans[index], s.routes[index].end
    loaded, collected, laden = van.starts_at_depot, van.has_collected, van.is_laden
    at = s.nodes[index].next
    while at != end:
        node, stop = s.nodes[at], s.stops[at]
        if is_reload(s, at) and not _has_purpose(s, index, at, collected, laden):
            link(s, index, node.prev, node.next)
            release(s, at)
        elif is_reload(s, at) or (stop.from_depot and not loaded):
            if is_stop(s, at) and add_reload(s, node.prev) == NOWHERE:
                return False
            loaded, collected, laden = True, False, False
        collected |= stop.collects
        at = node.next
    return van.ends_at_depot or not collected or add_reload(s, s.nodes[end].prev) != NOWHERE


@inlined
def _has_purpose(s: Search, index: int, call: int, collected: bool, laden: bool) -> bool:
    van, at = s.vans[index], s.nodes[call].next
    if not is_stop(s, at):
        return collected and at == s.routes[index].end and not van.ends_at_depot
    if collected or laden:
        return True
    while is_stop(s, at) and not s.stops[at].from_depot:
        at = s.nodes[at].next
    return is_stop(s, at) and not (s.nodes[call].prev == index and van.starts_at_depot)


@inlined
def reshapes_trips(s: Search, index: int, before: int) -> bool:
    """Whether an order put in this gap could change a call at the depot, or the number of trips."""
    stop, gap = s.stops[index], s.nodes[before]
    trip = s.routes[gap.trip]
    loads_anew = stop.ready > trip.ready or (stop.from_depot and trip.handling < s.stops[gap.trip].service)
    unloads = stop.collects and not s.vans[gap.route].ends_at_depot
    return loads_anew or unloads or stop.partner > 0 or not is_stop(s, s.nodes[gap.trip].next)


@inlined
def survey_trips(s: Search, index: int) -> bool:
    """Labels the nodes and sums up the route. Returns whether skills, pins and trips allow it."""
    state, van, route = s.states[0], s.vans[index], edit_route(s, index)
    allowed, at, legs_differ = True, whole(index), state.speeds_differ or state.roads_differ
    stops = orders = trips = length = switched = 0
    while at != route.end:
        head, trip = at, edit_route(s, at)
        ready, loads = 0, not state.optional_loading
        if head != index:
            trip.trip_class, s.nodes[head].place = van.trip_class, van.depot
            length -= s.nodes[s.nodes[head].prev].leg
            link(s, index, s.nodes[head].prev, head)
            link(s, index, head, s.nodes[head].next)
            length += s.nodes[s.nodes[head].prev].leg
        while at == head or is_stop(s, at):
            node, stop = edit_node(s, at), s.stops[at]
            node.route, node.trip = index, head
            if legs_differ:
                link(s, index, at, node.next)
            ready, loads, length = max(ready, stop.ready), loads | stop.from_depot, length + node.leg
            switched += switches(s, at, index)
            allowed &= (at == head) | s.allowed[stop.kind, trip.trip_class]
            stops, orders, at = stops + (at != head), orders + stop.orders, whole(node.next)
        trip.ready, trip.handling = ready, s.stops[index].service * loads if head == index else van.handling
        trips += is_stop(s, s.nodes[head].next) and (head != index or van.starts_at_depot)
    edit_node(s, route.end)
    route.stops, route.orders, route.trips, route.distance = stops, orders, trips, length
    route.switches = switched
    return allowed and trips <= van.max_trips
