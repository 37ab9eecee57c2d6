"""The times of a stretch of route as four numbers, so that stretches can be joined without walking them.

A segment knows one window for each stop, so its figures are lower bounds on those of the schedule.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from solver.model.problem import HORIZON, Activity, Break, Delivery

NEVER = -HORIZON


class DurationSegment(NamedTuple):
    """Part of a route. Begun at `t`, no later than `latest_start`, it ends at `max(t + busy, earliest_end)`.

    The fields are numbers, or arrays with one for each gap.
    """

    busy: Any
    earliest_end: Any
    latest_start: Any
    late: Any = 0

    def then(self, other: "DurationSegment") -> "DurationSegment":
        """Of numbers. It runs for every stop of every route, so it calls nothing."""
        busy, end, start, late = self
        more, other_end, other_start, other_late = other
        late += other_late + (end - other_start if end > other_start else 0)
        end = end + more if end + more > other_end else other_end
        start = start if start < other_start - busy else other_start - busy
        return DurationSegment(busy + more, end, start, late)

    def at(self, indices: Any) -> "DurationSegment":
        """Some of an array of segments."""
        return DurationSegment(*(field[indices] if np.ndim(field) else field for field in self))

    @property
    def duration(self) -> Any:
        """The least, with the waiting that no later start avoids."""
        return np.maximum(self.busy, self.earliest_end - self.latest_start)


def joined(parts: Sequence[DurationSegment]) -> DurationSegment:
    """`then`, for arrays of segments."""
    busy, end, start, late = parts[0]
    for other in parts[1:]:
        late = late + other.late + np.maximum(end - other.latest_start, 0)
        end = np.maximum(end + other.busy, other.earliest_end)
        busy, start = busy + other.busy, np.minimum(start, other.latest_start - busy)
    return DurationSegment(busy, end, start, late)


def driving(seconds: Any, break_: Break | None = None) -> DurationSegment:
    """A leg, with the break taken on it if one is given."""
    if break_ is None:
        return DurationSegment(seconds, NEVER, HORIZON)
    return DurationSegment(seconds + break_.duration, break_.earliest_end, break_.latest_start)


def serving(activity: Activity | Delivery) -> DurationSegment:
    opens, closes = activity.windows[0][0], activity.windows[-1][1]
    return DurationSegment(activity.service, opens + activity.service, closes)


def best_of(one: DurationSegment, other: DurationSegment) -> DurationSegment:
    """The good points of two ways to drive one stretch, such as two places for the break."""
    if one.late or other.late:
        return one if one.late < other.late else other
    return DurationSegment(
        one.busy, min(one.earliest_end, other.earliest_end), max(one.latest_start, other.latest_start)
    )
