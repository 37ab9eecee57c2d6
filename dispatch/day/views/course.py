"""The places that a route passes through, which every drawing of it joins."""

from collections.abc import Iterable

from data.day.plans import RouteRow, StopRow
from dispatch.day.model.route import Point, end_of
from dispatch.day.views.results import Stop

Course = tuple[Point, ...]


def course_of(route: RouteRow, stops: Iterable[StopRow | Stop]) -> Course:
    """Its start, each stop but a break, and its end, if any. A stranded vehicle ends where it stands."""
    points = [(route.start_lat, route.start_lon)]
    points += [(s.lat, s.lon) for s in stops if s.kind != "break" and s.lat is not None and s.lon is not None]
    if route.progress and route.progress.stranded:
        return (*points, (route.progress.from_lat, route.progress.from_lon))
    end = end_of(route.vehicle, (route.depot.lat, route.depot.lon))
    return (*points, end) if end else tuple(points)
