"""Earlier routes timed again from their departure, to see how right other figures would have been."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dispatch.core.traffic import HOUR, HOURS_OF_A_PLAN, factors_on
from dispatch.learning.history import History
from dispatch.learning.simulation import Timetable, by_step
from dispatch.learning.spans import Spans
from solver.model.traffic import Traffic
from solver.model.travel import Floats

_DAY_S = HOURS_OF_A_PLAN * HOUR


class Timing(NamedTuple):
    """What a plan would be timed with."""

    traffic: Sequence[float]  # by slot, or empty
    usual_door_s: float
    doors_s: Floats  # by the doors of the spans


class Replay:
    """Its arrays have a row for each visit. A list of timings has one entry for each day."""

    def __init__(self, history: History, spans: Spans, stated: Mapping[str, float]) -> None:
        self._days, self._stated = history.days, stated
        door = {name: number for number, name in enumerate(spans.doors)}
        rows = [
            (
                *(route.day, step, route.departure, visit.drive, visit.opens, visit.door is not None),
                *(door.get(visit.door or "", -1), visit.fixed, visit.finished),
            )
            for route in history.routes
            for step, visit in enumerate(route.visits)
        ]
        day, step, self._departure, self._drive, self._opens, self._at_a_door, *rest = np.array(rows, float).T
        self.day, self._step, self._door = day.astype(int), step.astype(int), rest[0].astype(int)
        self._fixed, self.finished = rest[1:]

    def timetable(self, timings: Sequence[Timing]) -> Timetable:
        service = self._fixed.copy()
        for day, own in enumerate(timings):
            rows = np.flatnonzero((self.day == day) & np.isnan(service))
            service[rows] = np.append(own.doors_s, own.usual_door_s)[self._door[rows]]
        factors = [
            factors_on(*day, self._stated, own.traffic) or (1.0,) * HOURS_OF_A_PLAN
            for day, own in zip(self._days, timings, strict=True)
        ]
        # The days are laid end to end, so that one call times a step of every route.
        traffic, midnight = Traffic(tuple(chain.from_iterable(factors))), self.day * _DAY_S
        leaves, arrival = self._departure.copy(), np.empty(len(service))
        for step, rows in by_step(self._step):
            if step:
                leaves[rows] = np.maximum(arrival[rows - 1], self._opens[rows - 1]) + service[rows - 1]
            arrival[rows] = (
                traffic.arrivals(midnight[rows] + leaves[rows], self._drive[rows]) - midnight[rows]
            )
        unheard = np.ones(len(service)), np.zeros(len(service))
        return Timetable(self._step, leaves, arrival, self._opens, service, self._at_a_door, *unheard)

    def errors(self, table: Timetable) -> Floats:
        """How much later each stop was finished. Not a number where that is unknown."""
        return np.asarray(self.finished - table.start - table.service)
