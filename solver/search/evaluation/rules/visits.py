"""A route as a list of visits, as it is or with up to two more, so that it can be timed without a change."""

from solver.model.problem import HORIZON
from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import Clock, serve
from solver.search.state.legs import distance, drive, in_traffic
from solver.search.state.links import is_stop
from solver.search.state.records import NOWHERE, Search, VehicleData, Visit

Addition = tuple[int, int]  # a node, and the node that it is to follow


@inlined
def new_call(s: Search) -> int:
    """Return the node that stands for a further call at the depot."""
    return whole(s.states[0].unserved)


@compiled
def list_visits(s: Search, route: int, first: Addition, second: Addition) -> tuple[int, bool]:
    """Fill `visits`. Return how many there are, and whether any ends a ride that has a limit."""
    state, van, end = s.states[0], s.vans[route], s.routes[route].end
    at = linked = whole(route)
    count = head = usual = 0
    place, has_rides = whole(s.nodes[route].place), False
    while True:
        visit, stop = s.visits[count], s.stops[at]
        visit.node, visit.drive, visit.ready, visit.limit = at, usual, 0, HORIZON
        visit.service, visit.break_excess = stop.service * (count > 0 or not state.optional_loading), 0
        if is_stop(s, at):
            if stop.from_depot:
                s.visits[head].ready = max(s.visits[head].ready, stop.ready)
                s.visits[head].service = van.handling if head else s.stops[route].service
            if state.rides:
                has_rides |= _note_ride(s, count, head)
        elif at == end:
            _sum_up(s, count + 1)
            return count + 1, has_rides
        elif count:
            head, visit.service = count, van.handling
        count += 1
        following = first[0] if at == first[1] else second[0] if at == second[1] else NOWHERE
        as_linked = following == NOWHERE and at == linked and not state.traffic
        if following == NOWHERE:
            following = linked = whole(s.nodes[linked].next)
        there = whole(van.depot if following == new_call(s) else s.nodes[following].place)
        if as_linked:
            usual = whole(s.nodes[at].drive)
        else:
            usual = drive(s, route, place, there, distance(s, route, place, there))
        at, place = following, there


@inlined
def _sum_up(s: Search, count: int) -> None:
    busy = 0
    for position in range(count):
        busy += s.visits[position].drive + s.visits[position].service
        s.visits[position].busy = min(busy, HORIZON)


@inlined
def _note_ride(s: Search, position: int, head: int) -> bool:
    """Note where the ride begins that ends at this visit, if it has a limit."""
    visit = s.visits[position]
    stop, rules = s.stops[visit.node], s.rules[visit.node]
    s.visit_of[visit.node] = position
    if rules.max_ride == HORIZON:
        return False
    origin = whole(s.visit_of[stop.partner]) if stop.partner else whole(head * stop.from_depot)
    if stop.partner and (origin >= position or s.visits[origin].node != stop.partner):
        return False  # an exchange of tails has divided the shipment, which is about to be taken off
    visit.origin, visit.limit = NOWHERE if rules.is_riding else origin, rules.max_ride
    return True


@inlined
def driving(s: Search, van: VehicleData, departure: int, usual: int) -> int:
    return in_traffic(s, van.traffic, departure, usual) if s.states[0].traffic else whole(usual)


@inlined
def serve_visit(s: Search, past: Clock, seconds: int, visit: Visit) -> Clock:
    """Return the clock on leaving a visit that is so many seconds away."""
    return serve(s, past, seconds, s.stops[visit.node], visit.not_before, visit.service)


@inlined
def note_departure(visit: Visit, time: int, busy: int) -> None:
    visit.departure, visit.idle = time, time - busy
