"""Every way to add one order to some gaps, priced and screened for all gaps at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from solver.evaluation.segments import NEVER, DurationSegment, joined, serving
from solver.insertion.detours import Detours, NewStop, detours
from solver.insertion.gaps import ROUTE_END, Gaps
from solver.model.amounts import Amount
from solver.model.problem import HORIZON, Activity, Delivery, Problem
from solver.model.travel import Ints

NO_CALL = -1
RELOAD_AFTER = -2
_MOST_PAIRS = 20_000  # beyond about this many, only a route's cheapest gaps are tried for the earlier step
_FEWEST_EARLIER = 4


class Placements(NamedTuple):
    """Arrays with an entry for each placement. All but `distance` and `doors` are lower bounds."""

    vehicle: Ints
    gap: Ints
    call: Ints  # the gap in which the parcel is fetched or picked up, or NO_CALL, or RELOAD_AFTER
    distance: Ints  # added, like `work`
    work: Ints
    late: Ints
    overload: Ints  # the most thousandths of the order, in any dimension, that find no room
    doors: Ints  # -1 if it joins a visit, 1 if it splits one
    ride: Ints  # by which a ride would be too long
    rest: Ints  # by which repeated breaks would make the route too long

    def at(self, indices: Any) -> "Placements":
        return Placements(*(column[indices] for column in self))


@dataclass(frozen=True, slots=True)
class InsertionFilter:
    """Finds placements for one order. The arrays have an entry for each vehicle."""

    problem: Problem
    order: Delivery
    source: Ints  # where the vehicle would take the parcel from
    own_depot: Any  # whether that is its depot
    may_reload: Any
    starts_at_depot: Any
    tolerated: int | None  # the lateness of interest; None for all placements, the overloaded too

    def placements(self, gaps: Gaps) -> Placements:
        if not (kinds := list(filter(None, self._kinds(gaps)))):
            return Placements(*[gaps["gap"][:0]] * len(Placements._fields))
        return Placements(*map(np.concatenate, zip(*kinds, strict=True))) if kinds[1:] else kinds[0]

    def _kinds(self, gaps: Gaps) -> Iterator[Placements | None]:
        order, vehicle = self.order, gaps["vehicle"]
        if order.pickup:
            yield from self._fetched(gaps, True, gaps["free"], gaps["room_after"], ahead=True)
            return
        at_depot, source, back = self.own_depot[vehicle], self.source[vehicle], gaps["riding_back"]
        if not order.from_source:
            yield self._plain(gaps, True, gaps["free"])
        else:
            yield self._plain(gaps, at_depot & (gaps["loaded"] > 0), gaps["room_before"], from_depot=True)
            if not at_depot.all():
                calls = np.where(gaps["call_before"] == source, vehicle, -1)
                yield self._plain(gaps, ~at_depot & (np.maximum.accumulate(calls) == vehicle), gaps["free"])
        if order.aboard:
            return
        # Where a placement must be found, a vehicle that has not loaded does so even without a trip left.
        reloads = at_depot & (self.may_reload[vehicle] | ((self.tolerated is None) & (gaps["loaded"] == 0)))
        if reloads.any():
            more_follows = (gaps["call_after"] != source) & (gaps["call_after"] != ROUTE_END)
            yield self._before_reload(
                gaps, reloads & more_follows & ((gaps["loaded"] > 0) | order.collect_only)
            )
        if (fetches := (reloads | ~at_depot) & (gaps["call_before"] != source)).any():
            ahead = order.from_source and ~(at_depot & self.starts_at_depot[vehicle])
            yield from self._fetched(gaps, fetches, gaps["free"] + back, gaps["room_after"] + back, ahead)

    def _plain(self, gaps: Gaps, wanted: Any, room: Ints, *, from_depot: bool = False) -> Placements | None:
        """The order alone in a gap."""
        gaps, overload = self._with_room(gaps, wanted, room, gaps["room_after"])
        if not len(gaps):
            return None
        ready = np.maximum(_trip_ready(gaps), self.order.ready) if from_depot else _trip_ready(gaps)
        found = self._through(gaps, self._visit(gaps, self.order)).loaded(ready, with_parcel=from_depot)
        return self._priced(found, NO_CALL, overload, self._ride_excess(found, from_depot=from_depot))

    def _before_reload(self, gaps: Gaps, wanted: Any) -> Placements | None:
        """The order, and then a reload that takes on the rest of the trip's parcels."""
        rest_of_trip = gaps["to_deliver"]
        gaps, overload = self._with_room(
            gaps, wanted, gaps["room_before"] + rest_of_trip, gaps["free"] + rest_of_trip
        )
        if not len(gaps):
            return None
        order, stops = self.order, (self._visit(gaps, self.order), self._call(gaps, gaps["ready_after"]))
        ready = np.maximum(gaps["ready_before"], order.ready * order.from_source)
        return self._priced(self._through(gaps, *stops).loaded(ready), RELOAD_AFTER, overload)

    def _fetched(
        self, gaps: Gaps, wanted: Any, room: Ints, after: Ints, ahead: Any
    ) -> Iterator[Placements | None]:
        """A pickup or a call at the source just before the order and, where `ahead`, in an earlier gap."""
        order = self.order
        carrying, collecting = _overload(order.amount, room), _overload(order.collect, after)
        kept = self._kept(wanted, carrying)
        gaps, carrying, ahead = gaps.compress(kept), carrying[kept], np.broadcast_to(ahead, len(kept))[kept]
        if not len(gaps):
            return
        door, overload = self._visit(gaps, order), np.maximum(carrying, collecting[kept])
        ready = _trip_ready(gaps)
        if order.pickup:
            first = self._visit(gaps, order.pickup)
        else:
            at_depot = self.own_depot[gaps["vehicle"]]  # there the call also takes on the rest of the trip
            first = self._call(
                gaps, np.where(at_depot, gaps["ready_after"], NEVER), order.ready * order.from_source
            )
            ready = np.where(at_depot, gaps["ready_before"], ready)
        both = self._through(gaps, first, door).loaded(ready)
        excess = self._ride_excess(both) if order.pickup else 0
        yield self._priced(both, gaps["gap"], overload, excess)
        if np.any(ahead):
            later = self._through(gaps, door)
            later = later.loaded(ready) if order.pickup else later
            yield self._apart(
                self._through(gaps, first).loaded(ready), later, ahead & (carrying == 0), overload
            )

    def _apart(self, earlier: Detours, later: Detours, roomy: Any, overload: Ints) -> Placements | None:
        """Pairs of gaps of one route with room all the way between them."""
        gaps, tolerated = earlier.gaps, self.tolerated or 0
        follows = (np.diff(gaps["gap"]) == 1) & (np.diff(gaps["vehicle"]) == 0) & roomy[1:]
        stretch = np.concatenate([[0], np.cumsum(~follows)])
        in_time = (
            joined([earlier.head, *earlier.between]).earliest_end <= self.order.windows[-1][1] + tolerated
        )
        usable = (earlier.judged(tolerated)[1] <= tolerated) & in_time & roomy
        starts = np.flatnonzero(usable)
        starts = starts[np.lexsort((earlier.distance[starts], stretch[starts]))]
        place = np.arange(len(starts)) - np.searchsorted(stretch[starts], stretch[starts])
        starts = starts[place < max(_FEWEST_EARLIER, _MOST_PAIRS // len(gaps))]
        counts = np.searchsorted(stretch, stretch[starts], side="right") - starts - 1
        first = starts.repeat(counts)
        second = first + 1 + np.arange(len(first)) - (counts.cumsum() - counts).repeat(counts)
        if self.tolerated is not None:
            possible = (later.judged(tolerated)[1] <= tolerated)[second]
            first, second = first[possible], second[possible]
        if not len(first):
            return None
        earlier, later, excess = earlier.at(first), later.at(second), 0
        if self.problem.has_rides and self.order.pickup:
            riding = earlier.between[-1].busy - earlier.gaps["drive"] + later.head.busy - earlier.head.busy
            excess = np.maximum(self._ride_excess(later, riding=riding), earlier.ride_excess)
        return self._priced(later.after(earlier), gaps["gap"][first], overload[second], excess)

    def _ride_excess(self, found: Detours, *, from_depot: bool = False, riding: Any = None) -> Any:
        """Return the least by which each placement would make a ride too long.

        That covers the rides that pass the gap. It covers the order's own if that begins at the depot, or if
        `riding` says how long it has lasted on reaching the gap.
        """
        if not self.problem.has_rides:
            return 0
        gaps, order = found.gaps, self.order
        if from_depot:
            riding = gaps["trip"][:, 0] - self.problem.longest_handling
        if riding is None or order.riding_since is not None:
            return found.ride_excess
        own = riding + found.between[0].busy - order.max_ride
        return np.maximum(found.ride_excess, own * (gaps["door_before"] != order.door))

    def _with_room(self, gaps: Gaps, wanted: Any, before: Ints, after: Ints) -> tuple[Gaps, Ints]:
        """The wanted gaps, given the room for what the order brings and for what it collects."""
        overload = np.maximum(_overload(self.order.amount, before), _overload(self.order.collect, after))
        kept = self._kept(wanted, overload)
        return (gaps, overload) if kept.all() else (gaps.compress(kept), overload[kept])

    def _kept(self, wanted: Any, overload: Ints) -> Any:
        return wanted & ((overload == 0) | (self.tolerated is None))

    def _visit(self, gaps: Gaps, activity: Activity | Delivery) -> NewStop:
        """Beside an order of its own door it may take no time, and may start before that one ends."""
        times = serving(activity)
        follows, leads = gaps["door_before"] == activity.door, gaps["door_after"] == activity.door
        if (joins := follows | leads).any():
            saved = activity.service * joins
            latest = np.where(follows, HORIZON, times.latest_start)
            times = DurationSegment(times.busy - saved, times.earliest_end - saved, latest)
        return NewStop(np.array(activity.place), times)

    def _call(self, gaps: Gaps, others_ready: Ints, ready: int = 0) -> NewStop:
        sources = np.array([(source.place, source.handling) for source in self.problem.sources])
        place, handling = sources[self.source[gaps["vehicle"]]].T
        handling = handling + (self.problem.reloadings * self.own_depot)[gaps["vehicle"]]
        return NewStop(place, DurationSegment(handling, np.maximum(others_ready, ready) + handling, HORIZON))

    def _through(self, gaps: Gaps, *stops: NewStop) -> Detours:
        return detours(self.problem, gaps, list(stops))

    def _priced(self, found: Detours, call: Any, overload: Ints, ride: Any = 0) -> Placements:
        gaps, distance, (work, late) = found.gaps, found.distance, found.judged(self.tolerated)
        if self.order.collects:
            distance, work = distance + gaps["unloading_distance"], work + gaps["unloading_busy"]
        joins = (gaps["door_before"] == self.order.door) | (gaps["door_after"] == self.order.door)
        splits = (gaps["door_before"] == gaps["door_after"]) & (gaps["door_before"] >= 0)
        calls, doors = np.broadcast_to(call, len(gaps)), np.where(joins, -1, splits)
        excess = (np.maximum(each, np.zeros_like(late)) for each in (ride, found.rest_excess))
        return Placements(gaps["vehicle"], gaps["gap"], calls, distance, work, late, overload, doors, *excess)


def _overload(amount: Amount, room: Ints) -> Ints:
    overload = np.zeros(len(room), np.int64)
    for dimension, needed in enumerate(amount):
        if needed and (lacking := needed - room[:, dimension]).max(initial=0) > 0:
            overload = np.maximum(overload, np.ceil(lacking.clip(0) * (1000 / needed)).astype(np.int64))
    return overload


def _trip_ready(gaps: Gaps) -> Ints:
    ready: Ints = np.maximum(gaps["ready_before"], gaps["ready_after"])
    return ready
