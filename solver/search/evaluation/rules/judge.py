"""Times a whole route whose rides or breaks the estimates cannot see, and chooses when it begins."""

from solver.model.problem import HORIZON
from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import (
    Clock,
    figures_of,
    least_work_of,
    note_outcome,
    window_after,
    work_of,
)
from solver.search.evaluation.costs import work_cost
from solver.search.evaluation.departures import rank_of
from solver.search.evaluation.rules.rides import note_break_excess, time_visits
from solver.search.evaluation.rules.visits import Addition, driving, list_visits
from solver.search.state.legs import latest_departure
from solver.search.state.records import NOWHERE, Search, VehicleData


@inlined
def needs_judging(s: Search, route: int, index: int) -> bool:
    """Tell whether the estimates could miss a rule of this route, once it has this stop."""
    return s.states[0].judged and (
        s.routes[route].has_rides or s.rules[index].max_ride < HORIZON or s.vans[route].break_after < HORIZON
    )


@compiled
def rejudge(s: Search, index: int) -> None:
    """Correct the figures that the route has been given without these rules."""
    route, van = s.routes[index], s.vans[index]
    count, route.has_rides = list_visits(s, index, (NOWHERE, NOWHERE), (NOWHERE, NOWHERE))
    if route.has_rides or van.break_after < HORIZON:
        outcome, begin = _best_outcome(s, index, count, route.has_rides)
        note_outcome(s, index, outcome, begin)
        route.rest_time = max(outcome.busy - s.timings[route.end].working.busy, 0)


@compiled
def judged_cost(s: Search, index: int, first: Addition, second: Addition) -> float:
    """Return what these additions would cost the route in lateness and in working time."""
    state, route = s.states[0], s.routes[index]
    count, has_rides = list_visits(s, index, first, second)
    outcome, begin = _best_outcome(s, index, count, has_rides)
    late, tardy, work = figures_of(s, index, outcome, begin)
    cost = route.late_price * (late - route.late)
    cost += (state.tardy_price + state.buffer_price) * (tardy - route.tardy - route.buffer_used)
    return cost + work_cost(state, route, work) - work_cost(state, route, route.work)


@compiled
def _best_outcome(s: Search, index: int, count: int, has_rides: bool) -> tuple[Clock, int]:
    """Begin just in time for the first visit, or later if that saves waiting or keeps a rule."""
    state, van = s.states[0], s.vans[index]
    begin, rests = _just_in_time(s, index), van.break_duration > 0
    if rests and has_rides:
        note_break_excess(s, index, count, begin)
    usual, begin = time_visits(s, index, count, begin, rests)
    best = _confirmed(s, usual, begin)
    broken = best.late > 0 or least_work_of(van, best) > van.max_work - state.max_overtime
    if van.fixed_begin or not (rests or state.traffic) or not (broken or van.prices.work > 0):
        return best, begin
    busy = whole(s.visits[count - 1].busy)
    if not (broken or state.traffic) and work_of(best) <= busy + van.break_duration * (
        busy // van.break_after
    ):
        return best, begin
    plain = time_visits(s, index, count, begin, False)[0] if rests else usual
    latest = plain.latest_begin if broken else plain.safe_begin
    chosen, lowest = begin, rank_of(s, van, best, False, 0.0)
    may_skip = rests and (broken or work_of(best) > plain.busy + van.break_duration)
    for other in (min(latest, plain.time - plain.busy), van.break_earliest_end * may_skip):
        if begin < other <= latest and not plain.late:
            later, begun = time_visits(s, index, count, other, rests)
            later = _confirmed(s, later, begun)
            rank = rank_of(s, van, later, False, _break_saved(van, usual, later, begun))
            if rank < lowest:
                best, chosen, lowest = later, begun, rank
    return best, chosen


@inlined
def _just_in_time(s: Search, index: int) -> int:
    """Return the first beginning that does not wait at the first of the listed visits."""
    van, loading, first = s.vans[index], s.visits[0], s.visits[1]
    begin = whole(s.stops[index].opens)
    if van.fixed_begin:
        return begin
    begin = max(begin, loading.ready)
    arrival = begin + loading.service + driving(s, van, begin + loading.service, first.drive)
    opens = max(window_after(s, s.stops[first.node], arrival)[0], first.ready)
    if opens <= arrival:
        return begin
    departure = latest_departure(s, van, opens, first.drive) if s.states[0].traffic else opens - first.drive
    return departure - loading.service


@inlined
def _confirmed(s: Search, outcome: Clock, begin: int) -> Clock:
    """In traffic a later beginning does not move all times alike, so only the one that was timed counts."""
    return Clock(*outcome[:4], begin, begin) if s.states[0].traffic else outcome


@inlined
def _break_saved(van: VehicleData, usual: Clock, later: Clock, begin: int) -> float:
    """A break counts as worked if a route saves it only by being put off until after its window opens."""
    is_put_off = begin >= van.break_earliest_end and later.time > usual.time
    return float(van.break_duration * (is_put_off and usual.busy - later.busy > van.break_duration // 2))
