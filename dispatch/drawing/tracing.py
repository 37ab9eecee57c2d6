"""The line of a route: along the streets where the desk has roads, and otherwise from stop to stop.

The console, the sheets, `show_plan` and GeoJSON all draw what `trace` gives.
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.day.views.route_view import Course
from dispatch.places.networks import STRAIGHT_LINES, network_for
from dispatch.places.plane import Points
from dispatch.places.profiles import Profile
from dispatch.places.travel import distance_source, roads_of
from solver.roads.router import Point, RoadError

CREDIT = "© OpenStreetMap contributors"
_DRAWING_S = 10  # of a host's patience, kept for what is made of the lines


class Trace(NamedTuple):
    """A route's legs, each as lat and lon from door to door."""

    legs: list[Points]
    streets: bool = False  # some leg follows them
    gaps: bool = False  # some leg is straight although the desk has roads

    @property
    def line(self) -> Points:
        return np.concatenate(
            [*(leg[:-1] for leg in self.legs), self.legs[-1][-1:]] if self.legs else [_NOWHERE]
        )


class Tracing(NamedTuple):
    traces: list[Trace]
    failure: str | None = None  # why streets are missing that another try may get

    @property
    def notes(self) -> list[str]:
        if not any(trace.gaps for trace in self.traces):
            return []
        cause = self.failure or "Some stops are off the roads, or no road joins them."
        return [f"Straight lines stand in for some streets. {cause}"]


_NOWHERE = np.zeros((0, 2))


def straight(course: Course) -> Trace:
    return Trace([np.array(leg) for leg in pairwise(course.points)])


def trace(desk: Desk, courses: Sequence[Course]) -> Tracing:
    """It never fails for want of roads. It may wait for a server, so call it outside any write."""
    if not courses or distance_source(desk) == "straight_line":
        return Tracing(list(map(straight, courses)))
    traces, failure = dict[Course, Trace](), None
    for profile in dict.fromkeys(course.profile for course in courses):
        own = [course for course in courses if course.profile == profile]
        known, cause = _paths(desk, profile, [course.points for course in own])
        traces.update(zip(own, map(_trace, own, known), strict=True))
        failure = failure or cause
    return Tracing([traces[course] for course in courses], failure)


def _paths(
    desk: Desk, profile: Profile, courses: Sequence[Sequence[Point]]
) -> tuple[Sequence[Sequence[Points | None]], str | None]:
    """Return the streets of each leg, as far as they can be had, and why any are missing."""
    paths, failure = None, None

    def pulse() -> None:
        desk.check_cancelled()
        if time.perf_counter() > desk.answer_by - _DRAWING_S:
            raise RoadError("There was no time to fetch them all; ask again for the rest")

    try:
        if (network := network_for(desk, profile)) == STRAIGHT_LINES:
            raise RoadError(f"Neither a map nor a server has roads for the profile {profile.name}")
        paths = roads_of(desk, network).paths
        paths.fetch(courses, pulse)
    except RoadError as error:
        failure = f"{error}."
    except DispatchError as error:
        failure = error.message.fact
    return paths.known(courses) if paths else [[None] * (len(course) - 1) for course in courses], failure


def _trace(course: Course, paths: Sequence[Points | None]) -> Trace:
    legs, streets, gaps = [], False, False
    for (start, end), path in zip(pairwise(course.points), paths, strict=True):
        if path is not None and len(path) > 2:
            legs.append(path)
            streets = True
        else:
            legs.append(np.array([start, end]))
            gaps |= abs(start[0] - end[0]) + abs(start[1] - end[1]) > 2e-6  # more than the caches round away
    return Trace(legs, streets, gaps)
