"""How far a vehicle has got. Each function takes a route and gives the next; only they set its progress."""

from collections.abc import Callable, Collection
from itertools import takewhile
from operator import sub
from typing import NamedTuple

from data.day.plans import LeftBy, ProgressRow, Setback, StopRow, StopState
from dispatch.day.model.route import Point, StoredRoute, numbered, point_of
from solver.model.amounts import Amount, padded
from solver.model.problem import Break
from solver.model.traffic import Traffic

IDLE_S = 30 * 60

Metres = Callable[[Point, Point], int]


class LoadChange(NamedTuple):
    """What a stop hands over at the door, and what it takes aboard less what it leaves at a depot."""

    dropped: Amount = ()
    loaded: Amount = ()


_NO_CHANGE = LoadChange()


def depart(route: StoredRoute, left_by: LeftBy, departure: int, break_: Break | None) -> StoredRoute:
    stops, first = list(route.stops), route.stops[0]
    if first.kind == "break" and first.departure_s <= route.row.departure_s:
        stops[0] = first._replace(state="done")
    begin = route.row.begin_s + departure - route.row.departure_s
    rested = stops[0].state == "done" or (break_ is not None and begin >= break_.earliest_end)
    progress = ProgressRow(left_by, *route.start, departure, rested=rested)
    return StoredRoute(route.row._replace(begin_s=begin, departure_s=departure, progress=progress), stops)


def depart_earlier(route: StoredRoute, departure: int) -> StoredRoute:
    """A report shows that it was on the road before its departure."""
    row = route.row._replace(
        begin_s=route.row.begin_s + departure - route.row.departure_s, departure_s=departure
    )
    route = StoredRoute(row, route.stops)
    return route if route.done else _free_at(route, departure)


def confirm_departure(route: StoredRoute) -> StoredRoute:
    return _with(route, route.progress._replace(left_by="dispatched"))


def call_back(route: StoredRoute, issues: int) -> StoredRoute:
    """It has not left after all, whatever the sheets issued so far imply."""
    steps = _in_state([stop for stop in route.stops if stop.kind != "break"], "ahead")
    return StoredRoute(route.row._replace(progress=None, void_issue=issues), steps)


def presume(route: StoredRoute, now: int) -> StoredRoute:
    """A silent vehicle is on plan: it has passed the stops that were to be over by now.

    So has any vehicle that had only the unloading left, since nobody reports that.
    """
    on_plan = route.silent or (route.left and not route.open_ids)
    due = list(takewhile(lambda stop: stop.departure_s <= now, route.ahead)) if on_plan else []
    if not (places := [stop for stop in due if stop.kind != "break"]):
        return route
    due = due[: due.index(places[-1]) + 1]
    rested = route.progress.rested or len(due) > len(places)
    progress = ProgressRow(route.progress.left_by, *point_of(due[-1]), due[-1].departure_s, rested=rested)
    return _with(route, progress, _past(route, due))


def hear_from(route: StoredRoute) -> StoredRoute:
    """From its first report on, only what is reported counts as done."""
    progress = route.progress._replace(left_by="reported")
    if route.presumed:
        rested = progress.rested and all(stop.kind != "break" for stop in route.presumed)
        progress = ProgressRow("reported", *route.start, route.row.departure_s, rested=rested)
    return _with(route, progress, [*route.done, *_in_state(route.unreported, "ahead")])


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


def catch_up(route: StoredRoute, now: int, drive: int, traffic: Traffic) -> StoredRoute:
    """A vehicle that reports its stops, and is overdue with the next, gets there now at the earliest."""
    free = route.progress.from_s
    if route.silent or now <= free:
        return route
    if route.ahead and (first := route.ahead[0]).kind == "break" and first.eta_s <= now:
        free = max(free + first.departure_s - first.eta_s, traffic.departure(first.departure_s, drive))
        route = _after_break(route)
    at_the_door = any(
        stop.arrival_s == traffic.arrival(free, drive) and now <= stop.departure_s for stop in route.steps[:1]
    )
    return _free_at(route, free if at_the_door else max(free, traffic.departure(now, drive)))


def come_home(route: StoredRoute, now: int, break_: Break | None) -> StoredRoute:
    """A vehicle that finished its stops some time ago is free once it is at its route's end."""
    row = route.row
    if not route.left or route.steps or now <= route.progress.from_s:
        return route
    free = max(now, row.return_s)
    had_time = break_ is not None and max(row.return_s, break_.opens) + break_.duration <= free
    progress = route.progress._replace(
        from_s=free, rested=route.progress.rested or bool(route.ahead) or had_time
    )
    if end := route.end:
        metres = row.distance_m - sum(stop.distance_m for stop in route.stops)
        progress = progress._replace(from_lat=end[0], from_lon=end[1], from_m=metres)
    return _with(route, progress, _past(route, route.ahead))


def is_idle(route: StoredRoute, now: int) -> bool:
    """Whether a vehicle that is presumed on plan has no need yet to set off for its next stop."""
    if not route.presumed or not route.steps:
        return False
    first = route.steps[0]
    return first.eta_s - max(now - route.progress.from_s, 0) - first.arrival_s >= IDLE_S


def wait_at_next(route: StoredRoute, now: int, arrival: int) -> StoredRoute | None:
    """A vehicle that faces a long wait at its next stop is free from there, once it has arrived."""
    first, free = route.steps[0], max(now, arrival)
    if (break_ := route.ahead[0]).kind == "break" and break_.eta_s < free:
        if now < break_.eta_s:  # on the way there, which is not to be planned anew
            return None
        free, route = max(free, first.arrival_s), _after_break(route)
    if first.eta_s - free < IDLE_S:
        return None
    there = ProgressRow("reported", *point_of(first), free, first.distance_m, route.progress.rested)
    return _with(route, there)


def turn_round(route: StoredRoute, now: int) -> StoredRoute:
    """The drive that it had begun was in vain."""
    return _free_at(route, max(route.progress.from_s, now))


def delay(route: StoredRoute, seconds: int) -> StoredRoute:
    return _free_at(route, route.progress.from_s + seconds)


def note_setback(route: StoredRoute, setback: Setback) -> StoredRoute:
    return StoredRoute(route.row._replace(setbacks=(*route.row.setbacks, setback)), route.stops)


def drop_stops(route: StoredRoute, delivery_ids: Collection[str], now: int) -> StoredRoute:
    """Without their open stops. A driver who was heading for one of them turns round."""
    if route.left and route.steps and route.heading_for.issubset(delivery_ids):
        route = turn_round(route, now)
    if driven := sum(stop.distance_m for stop in route.presumed if stop.delivery_id in delivery_ids):
        route = _with(route, route.progress._replace(from_m=route.progress.from_m + driven))
    kept = [stop for stop in route.unreported if stop.delivery_id not in delivery_ids]
    return StoredRoute(route.row, [*route.done, *kept])


def take_break(route: StoredRoute, break_: Break | None, next_stop: StopRow, by: int) -> StoredRoute:
    """Nobody reports a break. It counts as taken if it was due by this stop and there was time for it."""
    if break_ is None or route.progress.rested:
        return route
    planned = next((stop for stop in route.ahead if stop.kind == "break"), None)
    due = by > break_.latest_start or (planned and planned.position < next_stop.position)
    earliest = max(route.last_known_s, break_.opens)
    if not due or earliest + break_.duration > by:
        return route
    route = _with(route, route.progress._replace(rested=True))
    if planned is None:
        return route
    start = max(earliest, min(planned.eta_s, by - break_.duration))
    taken = planned._replace(arrival_s=start, eta_s=start, departure_s=start + break_.duration, state="done")
    return StoredRoute(route.row, _done_at(route, len(route.done), planned, taken, _NO_CHANGE))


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
        progress = ProgressRow("reported", *point_of(stop), free, rested=progress.rested)
    return _with(route, progress, stops)


def correct_collected(route: StoredRoute, stop: StopRow, collected: Amount, *, aboard: bool) -> StoredRoute:
    """With what was really taken on at a done stop, in the loads until it was unloaded, or is `aboard`."""
    at = route.done.index(stop)
    before = _last_loads(route, route.done[:at], stop)
    kept_g = max(0, before.aboard_g - (stop.cumulative_g - before.cumulative_g))
    kept_units = max(0, before.aboard_units - (stop.cumulative_units - before.cumulative_units))
    recorded = stop.aboard_g - kept_g, stop.aboard_units - kept_units
    change = LoadChange(loaded=tuple(map(sub, padded(collected, 2), recorded)))
    riding = takewhile(lambda each: aboard or each.kind != "load", route.done[at:])
    corrected = [_loaded_like(each, each, change) for each in riding]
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
    """From its last finished stop, leaving out the rest."""
    return _with(route, route.progress._replace(from_s=route.last_known_s, rested=True), route.done)


def _with(route: StoredRoute, progress: ProgressRow, stops: list[StopRow] | None = None) -> StoredRoute:
    return StoredRoute(route.row._replace(progress=progress), route.stops if stops is None else stops)


def _free_at(route: StoredRoute, time: int) -> StoredRoute:
    return _with(route, route.progress._replace(from_s=time))


def _in_state(stops: list[StopRow], state: StopState) -> list[StopRow]:
    return [stop._replace(state=state) for stop in stops]


def _sooner(stop: StopRow, seconds: int) -> StopRow:
    less_late = (
        (cause, amount - seconds if cause == "late" else amount, *rest)
        for cause, amount, *rest in stop.violations
    )
    return stop._replace(
        arrival_s=stop.arrival_s - seconds,
        eta_s=stop.eta_s - seconds,
        departure_s=stop.departure_s - seconds,
        violations=tuple(each for each in less_late if each[1] > 0),
    )


def _past(route: StoredRoute, first: list[StopRow]) -> list[StopRow]:
    """The stops once the vehicle is past these first ones ahead, which nobody reports."""
    rest = route.ahead[len(first) :]
    if route.silent:
        return [*route.passed, *_in_state(first, "presumed"), *rest]
    return [*route.done, *_in_state(first, "done"), *route.presumed, *rest]


def _after_break(route: StoredRoute) -> StoredRoute:
    """Of one whose first stop ahead is its break."""
    taken = _loaded_like(route.ahead[0], _last_loads(route, route.done, route.ahead[0]))
    return _with(route, route.progress._replace(rested=True), _past(route, [taken]))


def _last_loads(route: StoredRoute, passed: list[StopRow], stop: StopRow) -> StopRow:
    """A stop with the loads on leaving the last of these, or else the start."""
    if passed:
        return passed[-1]
    row = route.row
    return stop._replace(
        cumulative_g=0, cumulative_units=0, aboard_g=row.start_g, aboard_units=row.start_units
    )


def _loaded_like(stop: StopRow, loads: StopRow, change: LoadChange = _NO_CHANGE) -> StopRow:
    dropped, loaded = (padded(amount, 2) for amount in change)
    return stop._replace(
        cumulative_g=loads.cumulative_g + dropped[0],
        cumulative_units=loads.cumulative_units + dropped[1],
        aboard_g=max(0, loads.aboard_g + loaded[0] - dropped[0]),
        aboard_units=max(0, loads.aboard_units + loaded[1] - dropped[1]),
    )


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
        _loaded_like(stop, _last_loads(route, before, stop), change),
        *(_loaded_like(each, each, change) for each in after),
    ]
    return [*numbered(done), *(each for each in route.unreported if each is not planned)]
