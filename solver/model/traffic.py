"""Driving times that depend on the hour."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from solver.model.travel import ROUND_UP, Floats, Ints, at_speed

HOUR = 3600
ROUND_DOWN = 1 - ROUND_UP
WORTH_SITTING_OUT = 0.2  # the share of a delay that it must save in work, for a vehicle to let a rush pass

Pause = tuple[int, int]  # from when to when the vehicle stands


@dataclass(frozen=True)
class Traffic:
    """A factor on driving times for each hour from the day's midnight. The last holds from then on.

    A vehicle changes its speed as the hour turns, so leaving later never means arriving earlier.
    A `drive` is the seconds that a leg takes at factor 1, as `Problem.legs` gives them.
    """

    factors: tuple[float, ...] = (1.0,)

    def __post_init__(self) -> None:
        if not self.factors or not all(0 < factor < math.inf for factor in self.factors):
            raise ValueError("Traffic needs a factor above 0 for each hour.")

    @cached_property
    def matters(self) -> bool:
        return any(factor != 1 for factor in self.factors)

    @cached_property
    def lightest(self) -> float:
        return min(self.factors)

    @cached_property
    def covered(self) -> list[float]:
        """The drive that fits between midnight and the start of each hour."""
        return list(accumulate((HOUR / factor for factor in self.factors[:-1]), initial=0.0))

    @cached_property
    def easings(self) -> list[int]:
        """The times at which the factor falls."""
        hours = range(1, len(self.factors))
        return [hour * HOUR for hour in hours if self.factors[hour] < self.factors[hour - 1]]

    def arrival(self, departure: int, drive: float, pause: Pause | None = None) -> int:
        """When a leg ends. A pause must not begin before the departure."""
        reached = self._covered_by(departure) + drive
        if pause:
            reached = self._covered_by(pause[1]) + max(0, reached - self._covered_by(pause[0]))
        return math.floor(self._time_at(reached) + ROUND_UP)

    def arrivals(self, departures: Floats, drives: Floats) -> Floats:
        """Return when each of many legs ends, without rounding to seconds."""
        factors, covered = self._arrays
        first = np.clip(departures // HOUR, 0, len(factors) - 1).astype(int)
        reached = covered[first] + (departures - first * HOUR) / factors[first] + drives
        last = np.searchsorted(covered[1:], reached, side="right")
        return np.asarray(last * HOUR + (reached - covered[last]) * factors[last])

    def departure(self, arrival: int, drive: int, pause: Pause | None = None) -> int:
        """The latest start of a leg that is to end by this time. A pause must lie within the leg."""
        stood = self._covered_by(pause[1]) - self._covered_by(pause[0]) if pause else 0
        return math.floor(self._time_at(self._covered_by(arrival) - drive - stood) + ROUND_DOWN)

    def quickest(self, drives: Ints) -> Ints:
        """Return the least that these drives take at any hour."""
        return at_speed(drives, 1 / self.lightest)

    def driven(self, start: int, end: int) -> float:
        """Return the drive that fits between these times."""
        return self._covered_by(end) - self._covered_by(start)

    def mean(self, start: int, end: int) -> float:
        """The one factor that lets a vehicle drive as far between these times."""
        end = max(end, start + 1)
        return (end - start) / self.driven(start, end)

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.factors), np.array(self.covered)

    def _covered_by(self, time: int) -> float:
        hour = min(max(time // HOUR, 0), len(self.factors) - 1)
        return self.covered[hour] + (time - hour * HOUR) / self.factors[hour]

    def _time_at(self, covered: float) -> float:
        hour = bisect_right(self.covered, covered, 1) - 1
        return hour * HOUR + (covered - self.covered[hour]) * self.factors[hour]


NO_TRAFFIC = Traffic()
