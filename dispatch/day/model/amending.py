"""Changing a route's finished stops after a report turns out to be wrong."""

from itertools import pairwise, takewhile

from data.day.plans import ProgressRow, StopRow
from data.records.orders import AttemptRow
from dispatch.day.model.breaks import breaks_before_leaving
from dispatch.day.model.loads import LoadChange, change_between, loaded_like
from dispatch.day.model.progress import Metres
from dispatch.day.model.route import Point, StoredRoute, numbered, point_of
from solver.model.amounts import Amount

_Effect = tuple[StopRow, LoadChange]  # a finished stop, and what it did to the loads


def replace_stop(
    route: StoredRoute, wrong: StopRow, right: StopRow, change: LoadChange, metres: Metres
) -> StoredRoute:
    """Put `right` in the place of a finished stop, or where its time belongs on the same trip."""
    effects, place = _effects(route), route.done.index(wrong)
    del effects[place]
    if right.departure_s != wrong.departure_s:
        place = _place_by_time([stop for stop, _ in effects], place, right)
    effects.insert(place, (right, change))
    return _with_done(route, _with_loads(route, effects), metres)


def remove_stop(route: StoredRoute, wrong: StopRow, gained: Amount, metres: Metres) -> StoredRoute:
    """Remove a finished stop that was never made.

    `gained` is what the vehicle turns out to hold more, or less, and so kept at any later call at a depot.
    """
    effects, place = _effects(route), route.done.index(wrong)
    effects[place:] = [
        (loaded_like(stop, stop, LoadChange(loaded=gained)), change) for stop, change in effects[place + 1 :]
    ]
    return _with_done(route, _with_loads(route, effects), metres)


def reopen_stop(
    route: StoredRoute, wrong: StopRow, attempt: AttemptRow, metres: Metres
) -> tuple[StoredRoute, list[StopRow]]:
    """Put the last finished stop back in its place, and take back all that only its report had shown.

    The stops that it overtook, the calls that it needed and its breaks are ahead again. Return the calls too.
    """
    others_done = [stop for stop in route.done if stop.kind != "break" and stop is not wrong]
    standing = [stop for stop in others_done if stop.delivery_id or not attempt.made_calls]
    count = standing[-1].position if standing else len(breaks_before_leaving(route))
    done, undone = route.done[:count], route.done[count:]
    overtaken = [stop for stop in route.overtaken if standing and stop.departure_s <= standing[-1].eta_s]
    calls = [stop for stop in undone if stop.source_id]
    others = [*(stop for stop in route.overtaken if stop not in overtaken), *route.steps]
    steps = _in_place(wrong, calls, others, attempt.doors_skipped)

    progress = route.progress
    # With no other news the vehicle is silent again, unless the clock would then presume the denied pickup.
    if not standing and not route.row.setbacks and wrong.kind != "pickup":
        progress = progress._replace(left_by="dispatched")
    ahead = [stop._replace(state="ahead", attempt=None) for stop in steps]
    reopened = StoredRoute(route.row._replace(progress=progress), [*route.done, *overtaken, *ahead])
    return _with_done(reopened, done, metres), calls


def _in_place(door: StopRow, calls: list[StopRow], others: list[StopRow], doors_before: int) -> list[StopRow]:
    """Put a door after so many others, but a pickup before its delivery, and each call before its trip."""
    before = list(takewhile(lambda stop: stop.delivery_id != door.delivery_id, others))
    places = [0, *(place for place, stop in enumerate(before, 1) if stop.delivery_id)]
    place = places[min(doors_before, len(places) - 1)]
    steps = [*others[:place], door, *others[place:]]
    for call in calls:
        first = next(at for at, stop in enumerate(steps) if stop is door or stop.trip >= call.trip)
        steps.insert(first, call)
    return steps


def _effects(route: StoredRoute) -> list[_Effect]:
    pairs = pairwise([route.last_loads([]), *route.done])
    return [(stop, change_between(before, stop)) for before, stop in pairs]


def _with_loads(route: StoredRoute, effects: list[_Effect]) -> list[StopRow]:
    """Add up the loads again. What is aboard after a call at the depot stays as it was."""
    stops: list[StopRow] = []
    for stop, change in effects:
        loaded = loaded_like(stop, route.last_loads(stops), change)
        stops.append(loaded._replace(aboard=stop.aboard) if stop.kind == "load" else loaded)
    return stops


def _place_by_time(others: list[StopRow], place: int, stop: StopRow) -> int:
    """Return the stop's place among the others. It passes no call, and no other stop of its own order."""

    def can_pass(other: StopRow) -> bool:
        return not other.source_id and other.delivery_id != stop.delivery_id

    while place and can_pass(other := others[place - 1]) and other.departure_s > stop.departure_s:
        place -= 1
    while others[place:] and can_pass(other := others[place]) and other.departure_s < stop.departure_s:
        place += 1
    return place


def _with_done(route: StoredRoute, done: list[StopRow], metres: Metres) -> StoredRoute:
    """Return the route with these finished stops, and the legs and progress that follow from them."""
    driven = {
        (origin, point_of(stop), stop.attempt): stop.distance_m for origin, stop in _legs(route, route.done)
    }
    for origin, stop in _legs(route, done):
        known = driven.get((origin, point_of(stop), stop.attempt))
        distance = metres(origin, point_of(stop)) if known is None else known
        done[done.index(stop)] = stop._replace(distance_m=distance)
    amended = StoredRoute(route.row, numbered([*done, *route.unreported]))
    progress = _progress(route, amended, metres)
    amended = StoredRoute(route.row._replace(progress=progress), amended.stops)
    if route.stranded:  # no timing will bring its totals in step
        end = max(route.row.return_s, amended.last_known_s)
        return StoredRoute(amended.row._replace(distance_m=amended.passed_m, return_s=end), amended.stops)
    return amended


def _legs(route: StoredRoute, done: list[StopRow]) -> list[tuple[Point, StopRow]]:
    """Return each stop that has a place, with the place that the vehicle came from."""
    stops = [stop for stop in done if stop.kind != "break"]
    return list(zip([route.start, *map(point_of, stops)], stops, strict=False))


def _progress(old: StoredRoute, new: StoredRoute, metres: Metres) -> ProgressRow:
    """The vehicle goes on from its last finished stop, unless something has happened to it since."""
    progress, place = old.progress, new.last_known_place
    if (place, new.last_known_s) == (old.last_known_place, old.last_known_s):
        return progress
    if old.stranded or old.origin != old.last_known_place:
        return progress._replace(
            from_s=max(progress.from_s, new.last_known_s), from_m=metres(place, old.origin)
        )
    held_up = progress.from_s > max([old.last_known_s, *(stop.departure_s for stop in old.done)])
    free = max(progress.from_s, new.last_known_s) if held_up else new.last_known_s
    return progress._replace(from_lat=place[0], from_lon=place[1], from_s=free, from_m=0)
