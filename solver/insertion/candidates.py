"""Every way to add one delivery to some gaps, priced and screened for all gaps at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from solver.insertion.gaps import NEVER, ROUTE_END, DurationSegment, Gaps, driving
from solver.model.amounts import padded
from solver.model.problem import HORIZON, NO_LIMIT, UNREACHABLE, Delivery, Problem
from solver.model.travel import Ints

NO_CALL = -1
RELOAD_AFTER = -2


class Placements(NamedTuple):
    """Arrays with an entry for each placement. `late` and `overload` are lower bounds."""

    vehicle: Ints
    gap: Ints
    call: Ints  # the gap in which the parcel is fetched, or NO_CALL, or RELOAD_AFTER
    distance: Ints
    busy: Ints
    late: Ints
    overload: Ints
    doors: Ints  # -1 if it joins a visit, 1 if it splits one


class _Stop(NamedTuple):
    place: Any
    span: DurationSegment


@dataclass(frozen=True, slots=True)
class InsertionFilter:
    """Finds placements for one delivery. The arrays have an entry for each vehicle."""

    problem: Problem
    delivery: Delivery
    source: Ints  # where the vehicle would take the parcel from
    own_depot: Any  # whether that is its depot
    may_reload: Any
    en_route: Any  # whether it would fetch the parcel on the way, and so might do it some stops ahead
    feasible_only: bool

    def placements(self, gaps: Gaps) -> Placements:
        kinds = list(self._kinds(gaps))
        return Placements(*map(np.concatenate, zip(*kinds, strict=True))) if kinds[1:] else kinds[0]

    def _kinds(self, gaps: Gaps) -> Iterator[Placements]:
        vehicle = gaps["vehicle"]
        if self.delivery.aboard:
            yield self._priced(self._with_room(gaps, None, "free"), "free", NO_CALL)
            return
        at_depot, source = self.own_depot[vehicle], self.source[vehicle]
        loaded = at_depot & (gaps["trip_grams"] > -NO_LIMIT)
        yield self._priced(self._with_room(gaps, loaded, "trip"), "trip", NO_CALL)
        if not at_depot.all():
            calls = np.where(gaps["call_before"] == source, vehicle, -1)
            called = ~at_depot & (np.maximum.accumulate(calls) == vehicle)
            yield self._priced(self._with_room(gaps, called, "free"), "free", NO_CALL)
        if self.may_reload.any():
            reloads = loaded & self.may_reload[vehicle]
            more_follows = (gaps["call_after"] != source) & (gaps["call_after"] != ROUTE_END)
            yield self._priced(self._with_room(gaps, reloads & more_follows, "split"), "split", RELOAD_AFTER)
        if self.may_reload.any() or self.en_route.any():
            fetches = (self.may_reload | self.en_route)[vehicle] & (gaps["call_before"] != source)
            roomy = self._with_room(gaps, fetches, "free")
            yield self._priced(roomy, "free", roomy["gap"])
            if len(ahead := roomy[self.en_route[roomy["vehicle"]]]):
                yield self._fetched_ahead(ahead)

    def _with_room(self, gaps: Gaps, wanted: Any, room: str) -> Gaps:
        if self.feasible_only:
            fits = self._overload(gaps, room) == 0
            wanted = fits if wanted is None else wanted & fits
        return gaps if wanted is None else gaps.compress(wanted)

    def _overload(self, gaps: Gaps, room: str) -> Any:
        grams, units = (
            padded(self.delivery.amount, 2)[0] - gaps[f"{room}_grams"],
            padded(self.delivery.amount, 2)[1] - gaps[f"{room}_units"],
        )
        return np.maximum(grams, 0) + np.maximum(units, 0)

    def _priced(self, gaps: Gaps, room: str, call: Any) -> Placements:
        if not len(gaps):
            return Placements(*[gaps["gap"]] * len(Placements._fields))
        delivery = self.delivery
        opens, closes = (
            max(delivery.windows[0][0], delivery.ready * (not delivery.aboard)),
            delivery.windows[-1][1],
        )
        stops = [
            _Stop(
                np.array(delivery.place), DurationSegment(delivery.service, opens + delivery.service, closes)
            )
        ]
        follows, leads = gaps["door_before"] == delivery.door, gaps["door_after"] == delivery.door
        joins = follows | leads
        if not isinstance(call, int):
            stops, joins = [self._call(gaps, delivery.ready), *stops], leads
        elif call == RELOAD_AFTER:
            stops, joins = [*stops, self._call(gaps, 0)], follows
        distance, busy, late = self._through(gaps, stops)
        splits = (gaps["door_before"] == gaps["door_after"]) & (gaps["door_before"] >= 0)
        calls, overload = np.broadcast_to(call, len(gaps)), self._overload(gaps, room)
        doors = np.where(joins, -1, splits)
        return Placements(gaps["vehicle"], gaps["gap"], calls, distance, busy, late * ~joins, overload, doors)

    def _fetched_ahead(self, gaps: Gaps) -> Placements:
        """For each gap, the parcel is fetched in the cheapest earlier gap that has the time."""
        detour, delay, late = self._through(gaps, [self._call(gaps, self.delivery.ready)])
        chosen, fetches = [], []
        best = -1
        vehicles, detours = (
            gaps["vehicle"].tolist(),
            np.where(late + self._overload(gaps, "free"), UNREACHABLE, detour).tolist(),
        )
        for index, vehicle in enumerate(vehicles):
            if best >= 0 and vehicles[best] == vehicle:
                chosen.append(index)
                fetches.append(best)
            if detours[index] < UNREACHABLE and (
                best < 0 or vehicles[best] != vehicle or detours[index] <= detours[best]
            ):
                best = index
        later = gaps[chosen]
        head = later["head"]
        head[:, 0] += delay[fetches]
        head[:, 1] = np.maximum(head[:, 1], gaps["head"][fetches, 1] + head[:, 0] - gaps["head"][fetches, 0])
        found = self._priced(later, "free", NO_CALL)
        distance, busy = found.distance + detour[fetches], found.busy + delay[fetches]
        return found._replace(call=gaps["gap"][fetches], distance=distance, busy=busy)

    def _call(self, gaps: Gaps, ready: int) -> _Stop:
        sources = np.array([(source.place, source.handling) for source in self.problem.sources])
        place, handling = sources[self.source[gaps["vehicle"]]].T
        return _Stop(place, DurationSegment(handling, ready + handling if ready else NEVER, HORIZON))

    def _through(self, gaps: Gaps, stops: list[_Stop]) -> tuple[Ints, Ints, Ints]:
        """The added distance and busy time, and the least lateness, with these stops in each gap."""
        places = [gaps["before"], *(stop.place for stop in stops), gaps["after"]]
        legs = [self.problem.travel.legs(*pair) for pair in pairwise(places)]
        legs[-1] = legs[-1][0] * gaps["onward"], legs[-1][1] * gaps["onward"]
        parts = [DurationSegment(*gaps["head"].T), driving(legs[0][1])]
        for stop, (_, drive) in zip(stops, legs[1:], strict=True):
            parts += [stop.span, driving(drive)]
        parts.append(DurationSegment(*gaps["tail"].T))
        whole = _joined(parts)
        late = _lateness(gaps, whole)
        resting = np.flatnonzero((gaps["rest_duration"] > 0) & ((late == 0) | (not self.feasible_only)))
        if len(resting):
            fewer = [
                DurationSegment(*(f[resting] if np.ndim(f) else f for f in part)) for part in (whole, *parts)
            ]
            late[resting] = _lateness_with_break(gaps[resting], fewer[0], fewer[1:])
        distance = sum(leg[0].astype(np.int64) for leg in legs) - gaps["distance"]
        return distance, whole.busy - parts[0].busy - parts[-1].busy - gaps["drive"], late


def _joined(parts: list[DurationSegment]) -> DurationSegment:
    return reduce(lambda first, second: first.then(second, np.maximum, np.minimum), parts)


def _lateness(gaps: Gaps, whole: DurationSegment) -> Any:
    work = np.maximum(whole.busy, whole.earliest_end - whole.latest_start)
    return whole.late + np.maximum(work - gaps["max_work"], 0)


def _lateness_with_break(gaps: Gaps, whole: DurationSegment, parts: list[DurationSegment]) -> Any:
    """The least over the places for the break, and over ending before it or beginning after it."""
    duration = gaps["rest_duration"]
    earliest_end, latest_start = gaps["rest_opens"] + duration, gaps["rest_closes"] - duration
    choices = [
        [whole, DurationSegment(0, NEVER, latest_start)],
        [DurationSegment(0, earliest_end, HORIZON), whole],
        [DurationSegment(*gaps["rested_head"].T), *parts[1:]],
        [*parts[:-1], DurationSegment(*gaps["rested_tail"].T)],
    ]
    for leg in range(1, len(parts), 2):
        rested = DurationSegment(parts[leg].busy + duration, earliest_end, latest_start)
        choices.append([*parts[:leg], rested, *parts[leg + 1 :]])
    return np.min([_lateness(gaps, _joined(choice)) for choice in choices], axis=0)
