"""Limits on how long a parcel rides, and the later loading or pickup that keeps them.

Only waiting can be taken out of a ride. So a loading or a pickup is put off by as much of the waiting as
its rides must lose, and the route is timed again. That gives the earliest times that keep every limit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from solver.evaluation.moments import Moment, Visit
from solver.model.problem import HORIZON, Delivery, shared_windows

_FURTHER_TRIES = 4  # each ride needs at most one, unless traffic or a break changes as it is put off


class Ride(NamedTuple):
    origin: int | None  # the visit at which the parcel comes aboard, or None if that is past
    door: int  # the visit at which it is delivered
    limit: int  # seconds from the end of `origin` or, without one, from midnight

    def excess(self, moments: Sequence[Moment]) -> int:
        since = 0 if self.origin is None else moments[self.origin].departure
        return max(0, moments[self.door].start - since - self.limit)


def keeping_rides(
    visits: Sequence[Visit], rides: Sequence[Ride], timed: Callable[[Sequence[Visit]], list[Moment]]
) -> list[Moment]:
    """Return the moments that `timed` gives with the visits put off. What excess is left counts as late."""
    visits, moments = list(visits), timed(visits)
    for _ in range(len(rides) + _FURTHER_TRIES):
        if not (later := _later_starts(visits, rides, moments)):
            break
        for at, start in later.items():
            visits[at] = visits[at]._replace(windows=shared_windows(visits[at].windows, [(start, HORIZON)]))
        moments = timed(visits)
    late = moments[-1].late + sum(ride.excess(moments) for ride in rides)
    return [*moments[:-1], moments[-1]._replace(late=late)]


def _later_starts(visits: Sequence[Visit], rides: Sequence[Ride], moments: list[Moment]) -> dict[int, int]:
    starts: dict[int, int] = {}
    for ride in rides:
        if (at := ride.origin) is not None and (excess := ride.excess(moments)):
            waiting = moments[ride.door].waited - moments[at].waited
            start = min(moments[at].start + min(excess, waiting), visits[at].windows[-1][1])
            if start > starts.get(at, moments[at].start):
                starts[at] = start
    return starts


def spare_times(visits: Sequence[Visit], rides: Sequence[Ride], begin: int) -> list[int]:
    """Return, for the leg to each visit, how much longer it could take without making a ride too long."""
    spare = [HORIZON] * len(visits)
    starts, ends = [0], [visits[0].service]
    for drive, _, service, same_door in visits[1:]:
        starts.append(starts[-1] if same_door else ends[-1] + drive)
        ends.append(max(ends[-1], starts[-1] + service))
    for origin, door, limit in rides:
        first, since = (0, -begin) if origin is None else (origin + 1, ends[origin])
        left = max(0, limit - (starts[door] - since))
        spare[first : door + 1] = [each if each < left else left for each in spare[first : door + 1]]
    return spare


def narrowed(order: Delivery, handling: int) -> Delivery:
    """Return the order without the times at which its ride would surely be too long.

    `handling` is the longest that loading may take. Screens and engines use this to rule out places early.
    """
    if order.max_ride == HORIZON or order.riding_since is not None:
        return order
    opens = order.windows[0][0] - order.max_ride
    if not (pickup := order.pickup):
        return replace(order, ready=max(order.ready, opens - handling)) if order.from_source else order
    first = shared_windows(pickup.windows, [(opens - pickup.service, HORIZON)])
    second = shared_windows(order.windows, [(0, pickup.windows[-1][1] + pickup.service + order.max_ride)])
    return (
        replace(order, pickup=replace(pickup, windows=first), windows=second) if first and second else order
    )
