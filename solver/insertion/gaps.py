"""The room in time and load between each two steps of a route.

Every figure errs on the hopeful side, so a gap that is ruled out here would also fail in the schedule.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.evaluation.schedule import Schedule, TimedStop
from solver.model.amounts import padded
from solver.model.problem import HORIZON, NO_LIMIT, UNREACHABLE, Break, Load, Problem, Vehicle

NO_DOOR = -1
ROUTE_END = -2
NEVER = -HORIZON


class DurationSegment(NamedTuple):
    """Part of a route. Begun at `t`, no later than `latest_start`, it ends at `max(t + busy, earliest_end)`.

    The fields are numbers, or arrays with one for each gap.
    """

    busy: Any
    earliest_end: Any
    latest_start: Any
    late: Any = 0

    def then(
        self, other: "DurationSegment", high: Callable[..., Any] = max, low: Callable[..., Any] = min
    ) -> "DurationSegment":
        return DurationSegment(
            self.busy + other.busy,
            high(self.earliest_end + other.busy, other.earliest_end),
            low(self.latest_start, other.latest_start - self.busy),
            self.late + other.late + high(0, self.earliest_end - other.latest_start),
        )


def driving(seconds: Any, rest: Break | None = None) -> DurationSegment:
    """A leg, with the break taken on it if one is given."""
    if rest is None:
        return DurationSegment(seconds, NEVER, HORIZON)
    return DurationSegment(seconds + rest.duration, rest.earliest_end, rest.latest_start)


_NUMBERS = (
    *("vehicle", "gap", "before", "after", "door_before", "door_after", "distance", "drive", "onward"),
    *("call_before", "call_after", "free_grams", "free_units", "trip_grams", "trip_units"),
    *("split_grams", "split_units", "max_work", "rest_duration", "rest_opens", "rest_closes"),
)
_SPANS = ("head", "tail", "rested_head", "rested_tail")  # `rested`: with the break taken in that part
GAP = np.dtype([(name, np.int64) for name in _NUMBERS] + [(name, np.int64, 4) for name in _SPANS])
Gaps = NDArray[np.void]
_IMPOSSIBLE = DurationSegment(0, NEVER, HORIZON, HORIZON)


def gaps_of(problem: Problem, vehicle: int, current: Schedule) -> Gaps:
    """One record for each position at which a step could be added. Limits already broken are stretched."""
    van = problem.vehicles[vehicle]
    stops = [stop for stop in current.stops if stop.step is not None]
    gaps = np.zeros(len(stops) + 1, GAP)
    gaps["vehicle"], gaps["gap"] = vehicle, np.arange(len(gaps))
    places = [problem.start_place(van), *map(problem.place, current.route), problem.sources[van.depot].place]
    gaps["before"], gaps["after"] = places[:-1], places[1:]
    gaps["onward"] = [1] * len(stops) + [van.returns]
    legs = problem.travel.legs(gaps["before"], gaps["after"])
    gaps["distance"], gaps["drive"] = (leg * (leg < UNREACHABLE) * gaps["onward"] for leg in legs)
    doors = [None if isinstance(step, Load) else problem.activity(step).door for step in current.route]
    numbers = [NO_DOOR if door is None else door for door in doors]
    gaps["door_before"], gaps["door_after"] = [NO_DOOR, *numbers], [*numbers, NO_DOOR]
    calls = [step.source if isinstance(step, Load) else -1 for step in current.route]
    gaps["call_before"] = [-1 if van.underway else van.depot, *calls]
    gaps["call_after"] = [*calls, ROUTE_END]
    for at, measure in enumerate(("grams", "units")):
        aboard = [padded(each, 2)[at] for each in [current.load, *(stop.load for stop in stops)]]
        _note_room(gaps, measure, van.depot, padded(van.capacity, 2, NO_LIMIT)[at], aboard)
    if van.underway:  # a call at the depot sheds the parcels that ride back
        gaps["free_grams"] += padded(van.underway.load, 2)[0]
        gaps["free_units"] += padded(van.underway.load, 2)[1]
    _note_times(gaps, problem, van, current, _visits(problem, stops))
    return gaps


def _note_room(gaps: Gaps, measure: str, depot: int, capacity: int, aboard: list[int]) -> None:
    """`free` is the room in the gap, `trip` the least since the depot, `split` that with a reload next."""
    capacity = max(capacity, *aboard)
    peaks = []
    peak = 3 * NO_LIMIT
    for call, load in zip(gaps["call_before"].tolist(), aboard, strict=True):
        peaks.append(peak := load if call == depot else max(peak, load))
    gaps[f"free_{measure}"] = capacity - np.array(aboard)
    gaps[f"trip_{measure}"] = capacity - np.array(peaks)
    gaps[f"split_{measure}"] = gaps[f"trip_{measure}"] + aboard


def _visits(problem: Problem, stops: Sequence[TimedStop]) -> list[DurationSegment]:
    visits = []
    door, longest = None, 0
    for stop in stops:
        if isinstance(stop.step, int):
            delivery = problem.deliveries[stop.step]
            if door is not None and door == delivery.door:
                visits.append(driving(max(0, delivery.service - longest)))
                longest = max(longest, delivery.service)
            else:
                opens, closes = delivery.windows[0][0], max(delivery.windows[-1][1], stop.start)
                visits.append(DurationSegment(delivery.service, opens + delivery.service, closes))
                door, longest = delivery.door, delivery.service
        else:
            visits.append(driving(stop.departure - stop.start))
            door = None
    return visits


def _note_times(
    gaps: Gaps, problem: Problem, van: Vehicle, current: Schedule, visits: list[DurationSegment]
) -> None:
    deadline, max_work = max(van.shift_end, current.end), max(van.max_work, current.work)
    if van.underway:
        origin = DurationSegment(0, van.underway.time, van.underway.time)
        deadline, max_work = min(deadline, van.underway.started + max_work), HORIZON
    else:
        loading = problem.sources[van.depot].handling if any(current.load) else 0
        origin = DurationSegment(loading, van.shift_start + loading, HORIZON)
    drives = gaps["drive"].tolist()
    heads, tails = [origin], [DurationSegment(0, NEVER, deadline)]
    for drive, visit in zip(drives, visits, strict=False):
        heads.append(heads[-1].then(driving(drive)).then(visit))
    for drive, visit in zip(reversed(drives), reversed(visits), strict=False):
        tails.append(visit.then(driving(drive)).then(tails[-1]))
    gaps["head"], gaps["tail"], gaps["max_work"] = heads, tails[::-1], max_work
    if van.break_ is None or any(violation.cause == "break" for violation in current.violations):
        return
    rest = van.break_
    gaps["rest_duration"], gaps["rest_opens"], gaps["rest_closes"] = rest.duration, rest.opens, rest.closes
    rested_heads, rested_tails = [_IMPOSSIBLE], [_IMPOSSIBLE]
    for drive, visit, head in zip(drives, visits, heads, strict=False):
        earlier, here = rested_heads[-1].then(driving(drive)), head.then(driving(drive, rest))
        rested_heads.append(_best_of(earlier.then(visit), here.then(visit)))
    for drive, visit, tail in zip(reversed(drives), reversed(visits), tails, strict=False):
        later, here = driving(drive).then(rested_tails[-1]), driving(drive, rest).then(tail)
        rested_tails.append(_best_of(visit.then(later), visit.then(here)))
    gaps["rested_head"], gaps["rested_tail"] = rested_heads, rested_tails[::-1]


def _best_of(one: DurationSegment, other: DurationSegment) -> DurationSegment:
    """The good points of both places for the break."""
    if one.late or other.late:
        return one if one.late < other.late else other
    return DurationSegment(
        one.busy, min(one.earliest_end, other.earliest_end), max(one.latest_start, other.latest_start)
    )
