"""How far real routes stray from figures that were fitted without them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dispatch.core.traffic import HOUR, HOURS_OF_A_PLAN
from dispatch.learning.estimates import Spread
from dispatch.learning.simulation import RANGE_HOLDS, Timetable, played
from dispatch.learning.spans import Spans
from solver.model.travel import Floats

BUFFER_COVERS = 0.8  # of the delays at that time of day

_LEAST_PAUSE_S = 300
_PAUSES_KEPT = 25
_STOPS_PLAYED = 2000
_SCALES, _HALVINGS = (0.5, 3.0), 5
_STOPS_FOR_A_BUFFER = 50


class Expected(NamedTuple):
    """Seconds for each span."""

    driving: Floats
    at_doors: Floats


def measured_spread(spans: Spans, expected: Expected, outliers: NDArray[np.bool_]) -> Spread:
    total, unusual = expected.driving + expected.at_doors, outliers | (spans.rests > 0)
    residual = spans.length - total
    first, usual = (spans.first > 0) & ~unusual, (spans.first == 0) & ~unusual
    drift = float(residual[usual].sum() / max(1, total[usual].sum()))
    residual -= drift * total

    def pairs(values: Floats) -> float:
        """The sum of the products of all two spans of a route."""
        return float(np.sum(np.bincount(spans.route, values * usual) ** 2) - np.sum(values[usual] ** 2))

    pace = max(0.0, pairs(residual) / max(1, pairs(total)))
    pieces = np.maximum(1, spans.sum_doors(np.ones(len(spans.doors))))
    squares, weights = np.column_stack(expected) ** 2 / pieces[:, None], usual / (total + 60) ** 2
    own = (residual**2 - pace * total**2) * weights
    noise = np.maximum(0, np.linalg.lstsq(squares * weights[:, None], own, rcond=None)[0])
    late_start = float(residual[first].mean()) if first.any() else 0.0
    beyond = ((residual - late_start) ** 2 - squares @ noise - pace * total**2)[first]
    drive, door = np.sqrt(noise)
    start = np.sqrt(max(0.0, beyond.mean())) if first.any() else 0.0
    spread = Spread(
        drift=drift, pace=pace**0.5, drive=drive, door=door, late_start_s=late_start, start_s=start
    )
    return _with_pauses(spread, spans, residual * unusual)


def _with_pauses(spread: Spread, spans: Spans, unexplained: Floats) -> Spread:
    """A route's outliers are summed, so that a late report or a break at another time cancels out."""
    lost = np.bincount(spans.route, unexplained)
    order = np.lexsort((-unexplained, spans.route))
    routes, firsts = np.unique(spans.route[order], return_index=True)
    middle = (spans.start + (spans.length - unexplained) / 2)[order[firsts]]
    held = [
        (round(at), round(by)) for at, by in zip(middle, lost[routes], strict=True) if by >= _LEAST_PAUSE_S
    ]
    return spread.model_copy(
        update={"pause_chance": len(held) / len(routes), "pauses": tuple(held[:_PAUSES_KEPT])}
    )


def calibrated(spread: Spread, table: Timetable, finished: Floats) -> Spread:
    """Widened or narrowed until its ranges hold their share of the latest stops."""
    count = next((at for at in np.flatnonzero(table.step == 0) if at >= _STOPS_PLAYED), None)
    table, finished = Timetable._make(column[:count] for column in table), finished[:count]
    known, (low, high) = ~np.isnan(finished), _SCALES
    for _ in range(_HALVINGS):
        scale = (low * high) ** 0.5
        earlier = np.mean(played(table, _scaled(spread, scale))[1][known] < finished[known, None], axis=1)
        holds = np.mean(np.abs(earlier - 0.5) <= RANGE_HOLDS / 2)
        low, high = (scale, high) if holds < RANGE_HOLDS else (low, scale)
    return _scaled(spread, (low * high) ** 0.5)


def _scaled(spread: Spread, scale: float) -> Spread:
    names = ("pace", "drive", "door", "start_s")
    return spread.model_copy(update={name: float(getattr(spread, name) * scale) for name in names})


def buffers(table: Timetable, errors: Floats) -> tuple[int, ...]:
    """For each hour, from the stops that were due nearest to it. Whole minutes."""
    due, errors = table.start[~np.isnan(errors)], errors[~np.isnan(errors)]
    count, found = min(len(due), max(_STOPS_FOR_A_BUFFER, len(due) // 4)), []
    for hour in range(HOURS_OF_A_PLAN):
        nearest = np.argpartition(np.abs(due - hour * HOUR), count - 1)[:count]
        found.append(max(0, round(float(np.quantile(errors[nearest], BUFFER_COVERS)) / 60) * 60))
    return tuple(found)
