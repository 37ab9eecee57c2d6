"""How far a vehicle has got. Each function takes a route and gives the next; only they set its progress."""

from collections.abc import Callable
from itertools import filterfalse, takewhile

from data.day.plans import LeftBy, ProgressRow, Setback, StopRow, StopState
from dispatch.day.model.breaks import (
    break_after,
    breaks_before_leaving,
    earliest_start,
    latest_start,
    still_due,
)
from dispatch.day.model.copying import replacing
from dispatch.day.model.loads import NO_CHANGE, LoadChange, change_between, left_of, less, loaded_like
from dispatch.day.model.route import Point, StoredRoute, numbered, point_of
from dispatch.day.model.units import seconds_up
from solver.model.amounts import Amount
from solver.model.problem import Break
from solver.model.traffic import Traffic

IDLE_S = 30 * 60
SHORT_TRIP_S = 60 * 60  # a break that is due within this time would interrupt almost any further trip

Metres = Callable[[Point, Point], int]
Leg = Callable[[Point, Point], tuple[int, int]]  # gives the metres and the seconds

_with_state = replacing(StopRow, "state")


def depart(route: StoredRoute, left_by: LeftBy, departure: int) -> StoredRoute:
    planned, route = breaks_before_leaving(route), _leaving_at(route, departure)
    taken = _in_state([stop for stop in planned if stop in route.stops], "done")
    return _with(route, ProgressRow(left_by, *route.start, departure), [*taken, *route.stops[len(taken) :]])


def depart_at(route: StoredRoute, departure: int) -> StoredRoute:
    """Change the departure of a route that has left, because a report shows that it was another."""
    route = _leaving_at(route, departure)
    return route if route.done else _free_at(route, departure)


def _leaving_at(route: StoredRoute, departure: int) -> StoredRoute:
    """Move the departure, and the start of work with it. An earlier one first cuts a wait at the depot."""
    row = route.row
    loading = departure - seconds_up(row.depot.load_min)
    begin = max(row.begin_s + departure - row.departure_s, min(row.begin_s, loading))
    missed = [stop for stop in breaks_before_leaving(route) if stop.departure_s > departure]
    stops = numbered(stop for stop in route.stops if stop not in missed) if missed else route.stops
    return StoredRoute(row._replace(begin_s=begin, departure_s=departure), stops)


def confirm_departure(route: StoredRoute) -> StoredRoute:
    return _with(route, route.progress._replace(left_by="dispatched"))


def call_back(route: StoredRoute, issues: int) -> StoredRoute:
    """It has not left after all, whatever the sheets issued so far imply."""
    steps = _in_state([stop for stop in route.stops if stop.kind != "break"], "ahead")
    return StoredRoute(route.row._replace(progress=None, void_issue=issues), steps)


def presume(route: StoredRoute, now: int) -> StoredRoute:
    """Pass the stops that were to be over by now and of which no report is expected.

    For a silent vehicle those are all its stops. One that reports is taken to make the loads and handovers
    that come before its next door, since nobody reports those.
    """
    if not route.left:
        return route
    on_plan = route.silent or not route.open_ids

    def is_over(stop: StopRow) -> bool:
        return stop.departure_s <= now if on_plan else not stop.delivery_id and stop.departure_s < now

    due = list(takewhile(is_over, route.ahead))
    if not (places := [stop for stop in due if stop.kind != "break"]):
        return route
    due = due[: due.index(places[-1]) + 1]
    progress = _from(route, point_of(due[-1]), due[-1].departure_s)
    state = _unreported_state(route) if not route.open_ids else "presumed"
    return _with(route, progress, _past(route, due, state))


def as_last_heard(route: StoredRoute) -> StoredRoute:
    """Return the route without the time by which an overdue report has put it off."""
    if not (heard := route.before_overdue):
        return route
    row = route.row._replace(
        progress=heard.row.progress,
        return_s=heard.row.return_s,
        violations=heard.row.violations,
        cost=heard.row.cost,
    )
    return StoredRoute(row, heard.stops)


def take_back(route: StoredRoute, stops: list[StopRow], leg: Leg | None, traffic: Traffic) -> StoredRoute:
    """Put these, the last of the presumed stops, ahead again. The vehicle is on its way to the first.

    With `leg` it keeps any delay or detour that came before that stop.
    """
    passed, progress = route.passed[: len(route.passed) - len(stops)], route.progress
    if first := next((stop for stop in stops if stop.kind != "break"), None):
        place, free, detour = route.last_known_place, route.last_known_s, 0
        for stop in route.presumed_by_clock[: -len(stops)]:
            place, free = place if stop.kind == "break" else point_of(stop), stop.departure_s
        if leg:
            metres, drive = leg(place, point_of(first))
            free = max(free, min(traffic.departure(first.arrival_s, drive), stops[0].arrival_s))
            detour = max(0, first.distance_m - metres)
        progress = _from(route, place, free, detour)
    return _with(route, progress, [*passed, *_in_state(stops, "ahead"), *route.ahead])


def hear_from(route: StoredRoute) -> StoredRoute:
    """From its first report on, a stop at a door is passed only when it is reported."""
    return _with(route, route.progress._replace(left_by="reported"))


def overtake(route: StoredRoute, skipped: list[StopRow], reached: int) -> StoredRoute:
    """A later stop was `reached` without a report of these. If there was time for them, they are presumed.

    They keep their times, less what those were put off for want of news. Their legs count once reported.
    """
    if not skipped:
        return route
    early = max(0, skipped[-1].departure_s - reached)
    waits = any(stop.eta_s > stop.arrival_s for stop in skipped)
    if early > (0 if waits else route.progress.from_s - route.last_known_s):
        return route
    presumed = (_sooner(stop, early)._replace(state="presumed", distance_m=0) for stop in skipped)
    rest = (stop for stop in route.ahead if stop not in skipped)
    return StoredRoute(route.row, [*route.passed, *presumed, *rest])


def start_for(arrival: int, drive: int, traffic: Traffic) -> int:
    """Return when to set off so as to arrive at that time, and not a second sooner."""
    start = traffic.departure(arrival, drive)
    return start + (traffic.arrival(start, drive) < arrival)


def set_off_late(route: StoredRoute, time: int, rule: Break | None) -> StoredRoute:
    """Let an overdue vehicle leave for its next stop at this time. Breaks that fit before are presumed."""
    while due := still_due(route, rule):
        planned, earliest = _next_break(route), max(route.progress.from_s, earliest_start(due))
        was_due = time > latest_start(due) or (planned and planned.departure_s <= time)
        if planned is not route.ahead[0] and not (was_due and earliest + due.duration <= time):
            break
        start = _presumed_start(due, planned, earliest, time)
        taken = break_after(route.last_loads(route.passed), start, due)._replace(state="presumed")
        others = (stop for stop in route.ahead if stop is not planned)
        route = StoredRoute(route.row, numbered([*route.passed, taken, *others]))
    return _free_at(route, time)


def head_for(route: StoredRoute, now: int, drive: int, traffic: Traffic) -> StoredRoute:
    """Prepare a vehicle that reports for a change to its stops. The first of them is `drive` away.

    The breaks that it has begun are taken. It reaches that stop now at the earliest, unless it is serving it.
    """
    free = route.progress.from_s
    if route.silent or now <= free:
        return route
    while route.ahead and (first := route.ahead[0]).kind == "break" and first.eta_s <= now:
        free = max(free + first.departure_s - first.eta_s, traffic.departure(first.departure_s, drive))
        route = _after_break(route)
    at_the_door = any(
        stop.arrival_s == traffic.arrival(free, drive) and now <= stop.departure_s for stop in route.steps[:1]
    )
    return _free_at(route, free if at_the_door else max(free, start_for(now, drive, traffic)))


def come_home(route: StoredRoute, now: int, rule: Break | None) -> StoredRoute:
    """A vehicle that finished its stops some time ago is free once it is at its route's end.

    Its driver rests there. A break that is not over yet goes on only if one would soon be due anyway.
    """
    row = route.row
    if not route.left or route.steps or now <= route.progress.from_s:
        return route
    while route.ahead:
        route = _after_break(route)
    progress = route.progress._replace(from_s=max(now, row.return_s))
    if (due := still_due(route, rule)) and (start := max(row.return_s, earliest_start(due))) < now:
        free = max(now, start + due.duration)
        if free == now or latest_start(due) <= now + SHORT_TRIP_S:
            progress = progress._replace(from_s=free, rested_s=free)
            if route.stops:  # a route that has lost all its stops lists no break either
                rest = break_after(route.stops[-1], start, due)
                route = _after_break(StoredRoute(row, [*route.stops, rest]))
    if end := route.end:
        metres = row.distance_m - sum(stop.distance_m for stop in route.stops)
        progress = progress._replace(from_lat=end[0], from_lon=end[1], from_m=metres)
    return _with(route, progress)


def is_idle(route: StoredRoute, now: int) -> bool:
    """Whether a vehicle that is presumed on plan has no need yet to set off for its next stop."""
    if not route.presumed or not route.steps:
        return False
    first = route.steps[0]
    return first.eta_s - max(now - route.progress.from_s, 0) - first.arrival_s >= IDLE_S


def wait_at_next(route: StoredRoute, now: int, arrival: int) -> StoredRoute | None:
    """A vehicle that faces a long wait at its next stop is free from there, once it has arrived."""
    first, free = route.steps[0], max(now, arrival)
    while (break_ := route.ahead[0]).kind == "break" and break_.eta_s < free:
        if now < break_.eta_s:  # on the way there, which is not to be planned anew
            return None
        arrival = max(arrival, break_.eta_s) + break_.departure_s - break_.eta_s
        free, route = max(free, arrival), _after_break(route)
    if first.eta_s - free < IDLE_S:
        return None
    return _with(route, _from(route, point_of(first), free, first.distance_m))


def turn_round(route: StoredRoute, now: int) -> StoredRoute:
    """The drive that it had begun was in vain."""
    return _free_at(route, max(route.progress.from_s, now))


def delay(route: StoredRoute, seconds: int) -> StoredRoute:
    return _free_at(route, route.progress.from_s + seconds)


def note_setback(route: StoredRoute, setback: Setback) -> StoredRoute:
    return StoredRoute(route.row._replace(setbacks=(*route.row.setbacks, setback)), route.stops)


def drop_stops(
    route: StoredRoute, is_dropped: Callable[[StopRow], bool], now: int, leg: Leg, traffic: Traffic
) -> StoredRoute:
    """Remove some open stops. A driver who was heading for one turns round, unless driving on is quicker."""
    shown, route = route, as_last_heard(route)
    if route.left and route.steps and is_dropped(route.steps[0]):
        route = turn_round(route, min(now, _start_to_keep_time(shown, is_dropped, leg, traffic)))
    if driven := sum(stop.distance_m for stop in route.presumed if is_dropped(stop)):
        route = _with(route, route.progress._replace(from_m=route.progress.from_m + driven))
    return StoredRoute(route.row, [*route.done, *filterfalse(is_dropped, route.unreported)])


def _start_to_keep_time(
    route: StoredRoute, is_dropped: Callable[[StopRow], bool], leg: Leg, traffic: Traffic
) -> int:
    """Return the start from which a direct drive reaches the next stop that is kept, or the end, on time."""
    kept = next(filterfalse(is_dropped, route.steps), None)
    place, arrival = (point_of(kept), kept.arrival_s) if kept else (route.end, route.row.return_s)
    on_the_way = takewhile(lambda stop: stop is not kept, route.ahead)
    resting = sum(stop.departure_s - stop.eta_s for stop in on_the_way if stop.kind == "break")
    return traffic.departure(arrival - resting, leg(route.origin, place)[1]) if place else arrival


def take_breaks(route: StoredRoute, rule: Break | None, next_stop: StopRow, by: int) -> StoredRoute:
    """Nobody reports a break. Each counts as taken if it was due by this stop and there was time for it."""
    while due := still_due(route, rule):
        planned, earliest = _next_break(route), max(route.last_known_s, earliest_start(due))
        was_due = by > latest_start(due) or (planned and planned.position < next_stop.position)
        if not was_due or earliest + due.duration > by:
            break
        start = _presumed_start(due, planned, earliest, by)
        rest = planned or break_after(route.last_loads(route.done), start, due)
        taken = rest._replace(arrival_s=start, eta_s=start, departure_s=start + due.duration)
        route = StoredRoute(route.row, _done_at(route, len(route.done), rest, taken, NO_CHANGE))
    return route


def complete_stop(
    route: StoredRoute, planned: StopRow, stop: StopRow, change: LoadChange, metres: Metres
) -> StoredRoute:
    """`stop` joins the done ones in the order of time, since a report may come after those of later stops."""

    def later(other: StopRow) -> bool:
        own_call = other.kind in ("load", "handover") and other.trip <= stop.trip
        return bool(stop.delivery_id) and other.departure_s > stop.departure_s and not own_call

    place = len(route.done) - len(list(takewhile(later, reversed(route.done))))
    stops, progress = _done_at(route, place, planned, stop, change), route.progress
    visits = [at for at, each in enumerate(stops[: len(route.done) + 1]) if each.kind != "break"]
    if route.stranded:  # somebody took the parcel from there
        stops[place] = stops[place]._replace(distance_m=0)
        route = StoredRoute(route.row._replace(return_s=max(route.row.return_s, stop.departure_s)), stops)
    elif following := [at for at in visits if at > place][:1]:
        previous = [point_of(stops[at]) for at in visits if at < place] or [route.start]
        legs = {
            place: (previous[-1], point_of(stop)),
            following[0]: (point_of(stop), point_of(stops[following[0]])),
        }
        for at, leg in legs.items():
            stops[at] = stops[at]._replace(distance_m=metres(*leg))
    else:
        stops[place] = stops[place]._replace(
            distance_m=progress.from_m + metres(route.origin, point_of(stop))
        )
        free = max(each.departure_s for each in stops[place : len(route.done) + 1])
        progress = _from(route, point_of(stop), free)._replace(left_by="reported")
    return _with(route, progress, stops)


def correct_collected(route: StoredRoute, stop: StopRow, collected: Amount, *, aboard: bool) -> StoredRoute:
    """Record what was really taken on at a done stop. It rides to the next load, or on if still `aboard`."""
    at = route.done.index(stop)
    before = route.last_loads(route.done[:at])
    kept = left_of(before.aboard, change_between(before, stop).dropped)
    change = LoadChange(loaded=less(collected, less(stop.aboard, kept)))
    riding = takewhile(lambda each: aboard or each.kind != "load", route.done[at:])
    corrected = [loaded_like(each, each, change) for each in riding]
    return StoredRoute(route.row, [*route.stops[:at], *corrected, *route.stops[at + len(corrected) :]])


def strand(route: StoredRoute, stopped: int) -> StoredRoute:
    """It stays where it was last known to be, and keeps only the stops that are done."""
    route = _with(route, route.progress._replace(stranded=True, from_s=stopped), route.done)
    row = route.row._replace(locked=False, violations=(), return_s=stopped, distance_m=route.passed_m)
    return StoredRoute(row, route.stops)


def locate(route: StoredRoute, point: Point, metres: Metres) -> StoredRoute:
    """Where a stranded vehicle really is."""
    further = metres(route.origin, point)
    moved = route.progress._replace(
        from_lat=point[0], from_lon=point[1], from_m=route.progress.from_m + further
    )
    return StoredRoute(
        route.row._replace(progress=moved, distance_m=route.row.distance_m + further), route.stops
    )


def drive_on(route: StoredRoute, now: int) -> StoredRoute:
    return turn_round(_with(route, route.progress._replace(stranded=False)), now)


def go_home(route: StoredRoute) -> StoredRoute:
    """Send the vehicle home from its last finished stop, leaving out the rest."""
    progress = route.progress._replace(from_s=route.last_known_s)
    if any(stop.source_id for stop in route.presumed):
        progress = _from(route, route.last_known_place, progress.from_s)
    return _with(route, progress._replace(rested_s=progress.from_s), route.done)


def _with(route: StoredRoute, progress: ProgressRow, stops: list[StopRow] | None = None) -> StoredRoute:
    return StoredRoute(route.row._replace(progress=progress), route.stops if stops is None else stops)


def _from(route: StoredRoute, place: Point, time: int, metres: int = 0) -> ProgressRow:
    """Return the progress of a vehicle whose stops ahead start from that place, at that time."""
    return ProgressRow(route.progress.left_by, *place, time, metres, route.progress.rested_s)


def _next_break(route: StoredRoute) -> StopRow | None:
    return next((stop for stop in route.ahead if stop.kind == "break"), None)


def _presumed_start(due: Break, planned: StopRow | None, earliest: int, by: int) -> int:
    """Return when a break began that nobody reported: as near as may be to when it was planned, or due."""
    return max(earliest, min(planned.eta_s if planned else by, latest_start(due), by - due.duration))


def _free_at(route: StoredRoute, time: int) -> StoredRoute:
    return _with(route, route.progress._replace(from_s=time))


def _in_state(stops: list[StopRow], state: StopState) -> list[StopRow]:
    return [_with_state(stop, state) for stop in stops]


def _sooner(stop: StopRow, seconds: int) -> StopRow:
    less_late = (
        each._replace(amount=each.amount - seconds) if each.cause in ("late", "max_ride") else each
        for each in stop.violations
    )
    return stop._replace(
        arrival_s=stop.arrival_s - seconds,
        eta_s=stop.eta_s - seconds,
        departure_s=stop.departure_s - seconds,
        violations=tuple(each for each in less_late if each.amount > 0),
    )


def _unreported_state(route: StoredRoute) -> StopState:
    """A passed stop that no report will confirm is done, unless it follows one that is presumed."""
    return "presumed" if route.silent or route.presumed_by_clock else "done"


def _past(route: StoredRoute, first: list[StopRow], state: StopState) -> list[StopRow]:
    """Return the stops once the vehicle is past these first ones ahead."""
    passed, rest = _in_state(first, state), route.ahead[len(first) :]
    if state == "presumed":
        return [*route.passed, *passed, *rest]
    return [*route.done, *passed, *route.presumed, *rest]


def _after_break(route: StoredRoute) -> StoredRoute:
    """Pass the first stop ahead, which is a break."""
    taken = loaded_like(route.ahead[0], route.last_loads(route.done))
    return StoredRoute(route.row, _past(route, [taken], _unreported_state(route)))


def _done_at(
    route: StoredRoute, place: int, planned: StopRow, stop: StopRow, change: LoadChange
) -> list[StopRow]:
    """The stops with `stop` done at that place, and what it changed carried into the loads after it."""
    before, after = route.done[:place], route.done[place:]
    free = before[-1].departure_s if before else route.row.departure_s
    start = min(max(stop.eta_s, free), stop.departure_s)
    arrival = min(max(stop.arrival_s, free), start)
    stop = stop._replace(state="done", violations=(), arrival_s=arrival, eta_s=start)
    done = [
        *before,
        loaded_like(stop, route.last_loads(before), change),
        *(loaded_like(each, each, change) for each in after),
    ]
    return [*numbered(done), *(each for each in route.unreported if each is not planned)]
