"""When a route in traffic sets out. A delay there does not move all its times alike, so it is traced back."""

from solver.model.traffic import HOUR, WORTH_SITTING_OUT
from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.clock import Clock, due_time, least_work_of, loading, window_after, work_of
from solver.search.evaluation.departures import break_saved, rank_of, times_from
from solver.search.evaluation.steps import usual_leg
from solver.search.state.legs import covered_by, departure_at, latest_departure
from solver.search.state.records import FAR, Prefix, Search, VehicleData


@compiled
def outcome_in_traffic(s: Search, index: int, working: Clock, rested: Clock) -> Clock:
    """From the route's earliest times without and with its break. It may begin after that, or a rush."""
    van, earliest = s.vans[index], whole(s.stops[index].opens)
    resting = van.one_break and working.time > van.break_latest_start
    best = _put_off(s, index, rested if resting else working, earliest, resting)
    if van.fixed_begin or working.late or not s.routes[index].stops:
        return best
    rested_end = best.time if resting else FAR
    if resting:
        later, squeezed = _setting_out(s, index, max(earliest, van.break_earliest_end))
        saved = break_saved(van, later, rested_end)
        if not later.late and rank_of(s, van, later, squeezed, saved) < rank_of(s, van, best, False, 0.0):
            best = later
    if van.prices.work > 0 or least_work_of(van, best) > van.max_work - s.states[0].max_overtime:
        return _after_a_rush(s, index, best, rested_end)
    return best


@inlined
def _after_a_rush(s: Search, index: int, best: Clock, rested_end: int) -> Clock:
    """Or as it is, if setting out when the traffic eases saves too little."""
    van, quickest = s.vans[index], _quickest_work(s, index)
    for hour in range((best.time - work_of(best)) // HOUR + 1, s.hours.shape[1]):
        begin, begun = hour * HOUR - s.routes[index].handling, best.time - work_of(best)
        if s.hours[van.traffic, hour].factor >= s.hours[van.traffic, hour - 1].factor or begin <= begun:
            continue
        too_long = work_of(best) > van.max_work - s.states[0].max_overtime
        to_beat = work_of(best) + break_saved(van, best, rested_end)
        if not too_long and quickest + WORTH_SITTING_OUT * (begin - begun) >= to_beat:
            break
        later, squeezed = _setting_out(s, index, begin)
        if later.late or later.tardy > best.tardy:
            break
        worth = WORTH_SITTING_OUT * (later.time - work_of(later) - begun)
        rank = rank_of(s, van, later, squeezed, worth + break_saved(van, later, rested_end))
        if rank < rank_of(s, van, best, False, break_saved(van, best, rested_end)):
            best = later
    return best


@inlined
def _quickest_work(s: Search, index: int) -> float:
    """In the lightest traffic, with no waiting and no break."""
    at, work = index, 0.0
    while at != s.routes[index].end:
        work += loading(s, at)[1] + s.states[0].lightest * usual_leg(s, at)
        at = s.nodes[at].next
    return work


@compiled
def _setting_out(s: Search, index: int, begin: int) -> tuple[Clock, bool]:
    """The outcome from this time on, unless it is late, and whether that takes from a margin."""
    outcome, resting, _ = times_from(s, index, begin)
    if outcome.late:
        return outcome, False
    careful = s.states[0].margin > 0 or s.states[0].buffer_price > 0
    squeezed = careful and _latest_begin(s, index, FAR, resting, True) < begin
    return _put_off(s, index, outcome, begin, resting), squeezed


@compiled
def _put_off(s: Search, index: int, outcome: Clock, earliest: int, resting: bool) -> Clock:
    """With the latest beginnings that end no later, where they matter."""
    van, longest = s.vans[index], outcome.time - earliest
    limit = van.max_work - s.states[0].max_overtime
    if van.fixed_begin or longest <= outcome.busy or (van.prices.work == 0 and longest <= limit):
        return outcome
    latest = safe = max(earliest, _latest_begin(s, index, outcome.time, resting, True))
    if outcome.time - safe > limit:
        latest = max(safe, _latest_begin(s, index, outcome.time, resting, False))
    return Clock(outcome.time, outcome.late, outcome.tardy, 0, latest, safe)


@compiled
def _latest_begin(s: Search, index: int, end: int, resting: bool, careful: bool) -> int:
    """That makes nothing late and, if `careful`, keeps margins and buffers. Negative if there is none.

    `latest` is for a vehicle that has no break to take any more, and `unrested` for one that has.
    """
    van, at = s.vans[index], whole(s.routes[index].end)
    latest, unrested = min(end, _latest_start(s, at, s.timings[at].working, False)), -1
    latest = end if resting else latest
    while True:
        usual = 0 if at == index else usual_leg(s, s.nodes[at].prev)
        if resting:
            earliest = s.stops[at].opens if at == index else s.nodes[s.nodes[at].prev].departure
            here = _departure_with_break(s, van, latest, usual)
            unrested = max(latest_departure(s, van, unrested, usual), here if here >= earliest else -1)
        latest = latest_departure(s, van, latest, usual)
        if at == index:
            return unrested if resting else latest
        at = whole(s.nodes[at].prev)
        timing, service = s.timings[at], loading(s, at)[1]
        if resting:
            unrested = min(unrested - service, _latest_start(s, at, timing.working, careful))
            latest = latest if latest >= timing.rested.time else -1
            latest = min(latest - service, _latest_start(s, at, timing.rested, careful))
        else:
            latest = max(latest, timing.working.time)
            latest = min(latest - service, _latest_start(s, at, timing.working, careful))


@inlined
def _latest_start(s: Search, at: int, prefix: Prefix, careful: bool) -> int:
    """In the window that the earliest start meets."""
    stop, start = s.stops[at], prefix.time - loading(s, at)[1]
    due = due_time(stop, window_after(s, stop, start)[1])
    return max(due - careful * max(s.states[0].margin, stop.buffer), start)


@inlined
def _departure_with_break(s: Search, van: VehicleData, arrival: int, usual: int) -> int:
    if arrival < van.break_earliest_end:
        return -1
    opens = whole(van.break_opens)
    departure = latest_departure(s, van, arrival, usual) - van.break_duration
    if departure >= opens:
        return min(departure, van.break_latest_start)
    stood = covered_by(s, van.traffic, van.break_earliest_end) - covered_by(s, van.traffic, opens)
    return departure_at(s, van.traffic, covered_by(s, van.traffic, arrival) - usual - stood, opens)
