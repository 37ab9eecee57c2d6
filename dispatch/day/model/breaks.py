"""Which break is still due on a route, and when. It follows from the breaks that the vehicle has passed."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from data.day.plans import StopRow
from data.records.fleet import VehicleRow
from dispatch.day.model.route import StoredRoute
from solver.model.problem import HORIZON, Break

USUAL_WORK_MIN = 360  # the most before a break whose window has no end


def most_work_s(vehicle: VehicleRow) -> int:
    """Return the longest that its driver may work without a break, or `HORIZON` if there is no limit."""
    if vehicle.break_after_min is not None:
        return int(vehicle.break_after_min * 60)
    return USUAL_WORK_MIN * 60 if vehicle.break_end is None else HORIZON


def still_due(route: StoredRoute, rule: Break | None) -> Break | None:
    """Return what the vehicle's rule still asks of the route."""
    if not rule or not route.left:
        return rule
    ends = [stop.departure_s for stop in route.passed if stop.kind == "break"]
    if route.progress.rested_s is not None:
        ends.append(route.progress.rested_s)
    return after_breaks(rule, ends) if ends else rule.once_taken(route.row.begin_s)


def after_breaks(due: Break | None, ends: Sequence[int]) -> Break | None:
    """Return what is due after breaks that end at these times. Without a limit on work, any one is enough."""
    if not due or not ends:
        return due
    return due.once_taken(max(ends)) if due.after < HORIZON else None


def latest_start(due: Break) -> int:
    """Return the time by which the next break of a vehicle that has left must begin."""
    return min(due.latest_start, (due.since or 0) + due.after)


def earliest_start(due: Break) -> int:
    """Return the time from which that break may begin. The window counts unless a break is due before it."""
    return max(due.since or 0, due.opens if latest_start(due) == due.latest_start else 0)


def leading_breaks(stops: Iterable[StopRow]) -> list[StopRow]:
    return list(takewhile(lambda stop: stop.kind == "break", stops))


def breaks_before_leaving(route: StoredRoute) -> list[StopRow]:
    return [stop for stop in leading_breaks(route.stops) if stop.departure_s <= route.row.departure_s]


def break_after(stop: StopRow, start: int, break_: Break) -> StopRow:
    """Return a break that is taken with the loads of that stop."""
    return StopRow(
        *(stop.date, stop.route_id, stop.position + 1, "break", None, None, None, None),
        *(start, start, start + break_.duration, 0),
        *(stop.cumulative, stop.aboard),
        trip=max(1, stop.trip),
    )
