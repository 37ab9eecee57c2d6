"""Routes played many times over with the spread that real ones have shown."""

from collections.abc import Iterator
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from dispatch.learning.estimates import Spread
from solver.model.travel import Floats, Ints

PLAYS = 250
RANGE_HOLDS = 0.8

_STREAMS = 256  # of random numbers; a longer route uses them again


class Timetable(NamedTuple):
    """Planned times, with a row for each stop, route after route."""

    step: Ints  # from 0 in each route
    leaves: Floats  # the place before
    arrival: Floats
    opens: Floats
    service: Floats
    at_a_door: Floats  # 1, or 0 for a stop whose time is fixed
    from_depot: Floats  # 1 if the vehicle has yet to be heard from on the road
    in_doubt: Floats  # seconds before its arrival that half the plays are spared

    @property
    def start(self) -> Floats:
        return np.maximum(self.arrival, self.opens)


def by_step(step: Ints) -> Iterator[tuple[int, Ints]]:
    """The rows of all first stops, then those of all second stops, and so on."""
    order = np.argsort(step, kind="stable")
    return enumerate(np.split(order, np.cumsum(np.bincount(step))[:-1]))


def played(table: Timetable, spread: Spread) -> tuple[Floats, Floats]:
    """When each stop's service starts and ends, with a column for each play. It repeats exactly."""
    normal, (pause_at, pause_s) = _normal(), _pauses(spread)
    pace = (1 + spread.drift) * _around_one(spread.pace, normal[0])
    late_start = spread.late_start_s + spread.start_s * normal[1]
    starts, ends = np.empty((2, len(table.step), PLAYS))
    planned_end = table.start + table.service
    for step, rows in by_step(table.step):
        leaves, arrival, opens, service, door, from_depot, in_doubt = (
            column[rows, None] for column in table[1:]
        )
        delay = ends[rows - 1] - planned_end[rows - 1, None] if step else from_depot * late_start
        delay = delay - in_doubt * (normal[-1] < 0)
        paused = (leaves < pause_at) & (pause_at <= planned_end[rows, None])
        drive_noise, door_noise = normal[2 + 2 * step % _STREAMS :][:2]
        longer = (arrival - leaves) * (pace * _around_one(spread.drive, drive_noise) - 1)
        starts[rows] = np.maximum(arrival + delay + longer + paused * pause_s, opens)
        ends[rows] = starts[rows] + service * (1 + door * (pace * _around_one(spread.door, door_noise) - 1))
    return starts, ends


def ranges(starts: Floats) -> tuple[Floats, Floats]:
    """The middle four fifths of each row. Where many plays wait for the window, they begin with those."""
    ordered, outside = np.sort(starts, axis=1), round(PLAYS * (1 - RANGE_HOLDS) / 2)
    low = np.where(ordered[:, outside] == ordered[:, 0], 0, outside)
    rows = np.arange(len(ordered))
    return ordered[rows, low], ordered[rows, low + PLAYS - 2 * outside - 1]


def _around_one(deviation: float, normal: Floats) -> Floats:
    sigma = np.sqrt(np.log1p(deviation**2))
    return np.asarray(np.exp(sigma * normal - sigma**2 / 2))


def _pauses(spread: Spread) -> tuple[Floats, Floats]:
    count = round(spread.pause_chance * PLAYS) if spread.pauses else 0
    pauses = np.zeros((PLAYS, 2))
    pauses[:count] = np.resize(spread.pauses, (count, 2))
    return pauses[:, 0], pauses[:, 1]


@cache
def _normal() -> Floats:
    """Each row has the same evenly spread values in an order of its own."""
    values = [NormalDist().inv_cdf((play + 0.5) / PLAYS) for play in range(PLAYS)]
    return np.random.default_rng(0).permuted(np.tile(values, (_STREAMS + 3, 1)), axis=1)
