"""What it takes to drive through one or two more stops in each of some gaps, and how late that must be."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from solver.evaluation.segments import NEVER, DurationSegment, driving, joined
from solver.insertion.gaps import Gaps, segment, with_break
from solver.model.problem import HORIZON, Problem
from solver.model.travel import Ints


class NewStop(NamedTuple):
    place: Any  # one for all gaps, or an array
    times: DurationSegment


class Detours(NamedTuple):
    """Arrays with an entry for each gap."""

    gaps: Gaps
    distance: Ints  # added
    head: DurationSegment
    rested_head: DurationSegment
    between: list[DurationSegment]  # legs and new stops in turn, from the head to the tail

    def at(self, indices: Ints) -> "Detours":
        heads = self.head.at(indices), self.rested_head.at(indices)
        between = [part.at(indices) for part in self.between]
        return Detours(self.gaps.take(indices), self.distance[indices], *heads, between)

    def loaded(self, ready: Any, *, with_parcel: bool = False) -> "Detours":
        """With the trip's loading not before these times, and perhaps made only for the new parcel."""
        trip, head, rested = segment(self.gaps, "trip"), self.head, self.rested_head
        loading = self.gaps["first_loading"]
        end, more = ready + trip.busy - loading * (not with_parcel), loading * with_parcel
        late = np.maximum(ready - trip.latest_start - loading * (not with_parcel), 0)
        head = DurationSegment(
            head.busy + more,
            np.maximum(head.earliest_end, end),
            head.latest_start - more,
            np.maximum(head.late, late),
        )
        end += with_break(ready, self.gaps["break_duration"], self.gaps["break_opens"]) - ready
        rested = DurationSegment(rested.busy + more, np.maximum(rested.earliest_end, end), *rested[2:])
        return self._replace(head=head, rested_head=rested)

    def after(self, earlier: "Detours") -> "Detours":
        """These, each with a detour in an earlier gap of its route, which is known to be in time."""
        onward = joined([earlier.head, *earlier.between])
        direct = earlier.head.busy + earlier.gaps["drive"]
        delay, end = onward.busy - direct, onward.earliest_end + self.head.busy - direct
        hurried = self.head.latest_start < earlier.head.latest_start  # by a stop between the two gaps
        latest = np.minimum(onward.latest_start, self.head.latest_start - delay * hurried)
        head, rested = (
            DurationSegment(each.busy + delay, np.maximum(each.earliest_end, end), start, each.late)
            for each, start in ((self.head, latest), (self.rested_head, self.rested_head.latest_start))
        )
        return self._replace(distance=self.distance + earlier.distance, head=head, rested_head=rested)

    def judged(self, tolerated: int | None) -> tuple[Ints, Ints]:
        """The least added work and the least lateness. Beyond `tolerated`, a break's share is left out."""
        whole = joined([self.head, *self.between, segment(self.gaps, "tail")])
        late = _lateness(self.gaps, whole)
        resting = self.gaps["break_duration"] > 0
        if len(unsure := np.flatnonzero(resting if tolerated is None else resting & (late <= tolerated))):
            late[unsure] = self.at(unsure)._lateness_with_break(whole.at(unsure))
        return whole.duration - self.gaps["duration"], late

    @property
    def rest_excess(self) -> Any:
        """The least by which repeated breaks would make the route too long."""
        if not (rest := self.gaps["rest"]).any():
            return 0
        busy = sum(part.busy for part in (self.head, *self.between, segment(self.gaps, "tail")))
        breaks = (busy - 1) // np.maximum(self.gaps["break_after"], 1)
        return (busy + breaks * rest - self.gaps["longest"]) * (rest > 0)

    @property
    def ride_excess(self) -> Any:
        """The least by which a ride that passes the gap would become too long, if no call is added."""
        return sum(part.busy for part in self.between) - self.gaps["drive"] - self.gaps["ride_room"]

    def _lateness_with_break(self, whole: DurationSegment) -> Any:
        """The least over the places for the break, and over ending before it or beginning after it."""
        gaps, duration = self.gaps, self.gaps["break_duration"]
        earliest_end, latest_start = gaps["break_opens"] + duration, gaps["break_closes"] - duration
        parts = [self.head, *self.between, segment(gaps, "tail")]
        choices = [
            [whole, DurationSegment(0, NEVER, latest_start)],
            [DurationSegment(0, earliest_end, HORIZON), whole],
            [self.rested_head, *parts[1:]],
            [*parts[:-1], segment(gaps, "rested_tail")],
        ]
        for leg in range(1, len(parts), 2):
            rested = DurationSegment(parts[leg].busy + duration, earliest_end, latest_start)
            choices.append([*parts[:leg], rested, *parts[leg + 1 :]])
        return np.min([_lateness(gaps, joined(choice)) for choice in choices], axis=0)


def detours(problem: Problem, gaps: Gaps, stops: list[NewStop]) -> Detours:
    places = [gaps["before"], *(stop.place for stop in stops), gaps["after"]]
    movers = problem.movers.at(gaps["vehicle"])
    legs = [problem.legs(movers, *pair) for pair in pairwise(places)]
    legs[-1] = legs[-1][0] * gaps["onward"], legs[-1][1] * gaps["onward"]
    drives = [driving(problem.lightest_traffic.quickest(drive)) for _, drive in legs]
    between = drives[:1] + [
        part for pair in zip(stops, drives[1:], strict=True) for part in (pair[0].times, pair[1])
    ]
    distance = sum(leg[0].astype(np.int64) for leg in legs) - gaps["distance"]
    return Detours(gaps, distance, segment(gaps, "head"), segment(gaps, "rested_head"), between)


def _lateness(gaps: Gaps, whole: DurationSegment) -> Any:
    return whole.late + np.maximum(whole.duration - gaps["max_work"], 0)
