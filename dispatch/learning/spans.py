"""History as a regression: the time between two believable moments is the sum of its drives and doors."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dispatch.core.clock import DAY
from dispatch.core.traffic import HOUR, slot_of
from dispatch.learning.history import History, PastRoute, Visit
from solver.model.travel import Floats, Ints

SLOTS = 48
FAILED = "failed"  # stands for the door of every failed attempt, which says nothing of a delivery there

_FASTEST, _SLOWEST = 0.7, 2.5  # of a plain time, to tell whether a vehicle waited for a window
_MOST_STOPS = 8
_POINTS_ON_A_LEG = (1 / 6, 1 / 2, 5 / 6)  # at which its hour is looked up


class Spans(NamedTuple):
    """Each array has a row for each span, but for the two that begin with `visit`."""

    route: Ints
    day: Ints
    start: Floats
    length: Floats  # less its breaks and loads
    first: Floats  # 1 if it begins with the departure
    rests: Floats  # 1 if it has a break or a load, which may have been at another time
    drives: Floats  # the plain seconds in each slot
    stated: Floats  # the seconds that its orders state
    unstated: Floats  # how many of its doors have no time stated
    visit_span: Ints
    visit_door: Ints  # a place in `doors`
    doors: list[str]

    def sum_doors(self, by_door: Floats) -> Floats:
        return np.bincount(self.visit_span, by_door[self.visit_door], len(self.length)).astype(float)

    def sum_spans(self, by_span: Floats) -> Floats:
        return np.bincount(self.visit_door, by_span[self.visit_span], len(self.doors)).astype(float)


@dataclass(slots=True)
class _Span:
    start: int
    first: bool = False
    usable: bool = True
    end: int = 0
    plain: float = 0  # so far
    legs: list[tuple[float, float]] = field(default_factory=list)  # the plain time before each, and its own
    stops: list[Visit] = field(default_factory=list)


def spans_of(history: History, service_s: float) -> Spans:
    found = [(at, span) for at, route in enumerate(history.routes) for span in _spans(route, service_s)]
    doors: dict[str, int] = {}
    rows, legs, visits = [], [], []
    for number, (route, span) in enumerate(found):
        rest = stated = unstated = 0
        for stop in span.stops:
            if stop.door is None:
                rest += stop.fixed or 0
                continue
            stated, unstated = stated + (stop.fixed or 0), unstated + (stop.fixed is None)
            key = FAILED if stop.failed else stop.door if stop.fixed is None else f"stated {stop.door}"
            visits.append((number, doors.setdefault(key, len(doors))))
        length = span.end - span.start
        rests = any(stop.door is None for stop in span.stops)
        rows.append((route, span.start, length - rest, span.first, rests, stated, unstated))
        stretch = min(max(length / (span.plain or 1), _FASTEST), _SLOWEST)
        legs += [(number, span.start + before * stretch, drive, stretch) for before, drive in span.legs]
    routes, start, lengths, first, resting, stateds, unstateds = np.reshape(rows, (-1, 7)).astype(float).T
    days = np.array([route.day for route in history.routes], int)[routes.astype(int)]
    drives = _by_slot(history, days, np.reshape(legs, (-1, 4)))
    visit_span, visit_door = np.reshape(visits, (-1, 2)).astype(int).T
    return Spans(
        *(routes.astype(int), days, start, lengths, first, resting, drives, stateds, unstateds),
        *(visit_span, visit_door, list(doors)),
    )


def _spans(route: PastRoute, service_s: float) -> list[_Span]:
    spans = [span := _Span(route.departure, first=True)]
    for visit in route.visits:
        span.legs.append((span.plain, visit.drive))
        span.plain += visit.drive
        span.usable = span.usable and visit.made and visit.opens <= span.start + _FASTEST * span.plain
        waited = visit.opens > span.start + _SLOWEST * span.plain and visit.opens < (visit.finished or 0)
        if visit.arrived is not None:
            span.end = visit.arrived
            early = (visit.finished or 0) < visit.opens
            spans.append(span := _Span(visit.arrived if early else max(visit.arrived, visit.opens)))
        elif waited:
            spans.append(span := _Span(visit.opens))
        span.stops.append(visit)
        span.plain += service_s if visit.fixed is None else visit.fixed
        if visit.finished is not None:
            span.end = visit.finished
            spans.append(span := _Span(visit.finished))
    return [
        span
        for span in spans
        if span.usable and span.end and span.start <= span.end
        if span.plain and len(span.stops) <= _MOST_STOPS
        if not any(span.start < time < span.end for time in route.elsewhere)
    ]


def _by_slot(history: History, days: Ints, legs: Floats) -> Floats:
    """`legs` has a row for each: its span, when it began, its plain time, and how much longer it took."""
    slots = np.zeros((len(history.days), SLOTS), int)
    for at, (date, clock) in enumerate(history.days):
        weekday = datetime.date.fromisoformat(date).weekday()
        walls = (divmod(clock.wall(hour * HOUR), DAY) for hour in range(SLOTS))
        slots[at] = [slot_of((weekday + later) % 7, seconds // HOUR) for later, seconds in walls]
    span, began, drive, stretch = legs.T
    drives = np.zeros((len(days), SLOTS))
    for share in _POINTS_ON_A_LEG:
        hour = np.clip((began + share * drive * stretch) // HOUR, 0, SLOTS - 1).astype(int)
        np.add.at(
            drives, (span.astype(int), slots[days[span.astype(int)], hour]), drive / len(_POINTS_ON_A_LEG)
        )
    return drives
