"""The times of a fixed series of visits: when to set out, which window to meet, and where to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solver.model.problem import HORIZON, Break, Window


class Visit(NamedTuple):
    drive: int  # from the visit before
    windows: Sequence[Window]
    service: int


class Moment(NamedTuple):
    """The state on leaving a visit. Of two ways to get there, the one that sorts first is better."""

    late: int  # summed over the route so far, like `waited`
    departure: int
    pulled_over: bool  # the break interrupts a drive
    waited: int
    slack: int  # how much later the route could have begun and still meet the same windows
    arrival: int
    start: int
    rest_start: int | None  # of a break on the way here
    previous: "Moment | None"


class Timing(NamedTuple):
    begin: int
    moments: list[Moment]  # one for each visit


@dataclass(frozen=True, slots=True)
class Itinerary:
    """Visits from the loading of the first trip to the end of the route."""

    visits: Sequence[Visit]
    rest: Break | None

    def at(self, begin: int, *, rested: bool = False) -> Timing:
        """The earliest times from a given beginning. A break is tried on every leg."""
        origin = Moment(0, begin, False, 0, HORIZON, begin, begin, None, None)
        rest = None if rested else self.rest
        working: Moment = origin
        after_rest: Moment | None = None
        for visit in self.visits:
            if after_rest:
                after_rest = _serve(after_rest, visit, after_rest.departure + visit.drive)
            if rest and (after_rest is None or after_rest.late or working.departure <= rest.latest_start):
                fresh = _rest_and_serve(working, visit, rest)
                after_rest = fresh if after_rest is None or fresh[:3] < after_rest[:3] else after_rest
            working = _serve(working, visit, working.departure + visit.drive)
        last = after_rest if rest and after_rest and working.departure > rest.latest_start else working
        moments = []
        while last.previous:
            moments.append(last)
            last = last.previous
        return Timing(begin, moments[::-1])

    def best(self, earliest: int, max_work: int, *, shortest: bool) -> Timing:
        """Begin late enough not to wait at the first door; later only to shorten work or keep a rule."""

        def rank(timing: Timing) -> tuple[int, int, int, int]:
            last = timing.moments[-1]
            work = last.departure - timing.begin
            return last.late + max(0, work - max_work), work * shortest, _first_wait(timing), timing.begin

        loading, first = self.visits[:2]
        lead = loading.service + first.drive
        usual = self._beginning(_meet(first.windows, earliest + lead)[0] - lead)
        if rank(usual)[0] == 0 and not (shortest and (usual.moments[-1].waited or self.rest)):
            return usual
        choices = [usual, *self._delays(earliest, max_work, shortest)]
        if self.rest and earliest < self.rest.earliest_end:
            choices += self._delays(self.rest.earliest_end, max_work, shortest)
        return min(choices, key=rank)

    def _beginning(self, begin: int) -> Timing:
        return self.at(begin, rested=self.rest is not None and begin >= self.rest.earliest_end)

    def _delays(self, begin: int, max_work: int, shortest: bool) -> Iterator[Timing]:
        """Ever later beginnings, while there is waiting worth removing and nothing is late."""
        while True:
            yield (timing := self._beginning(begin))
            last = timing.moments[-1]
            excess = last.waited if shortest else min(last.waited, last.departure - begin - max_work)
            wanted = max(excess, _first_wait(timing))
            if last.late or wanted <= 0:
                return
            # With no slack left, one second more moves on to a later window or another leg for the break.
            begin += max(1, min(wanted, last.slack))


def _first_wait(timing: Timing) -> int:
    return timing.moments[1].waited


def _meet(windows: Sequence[Window], arrival: int) -> Window:
    """When service starts, and when the window that it aims at closes."""
    for opens, closes in windows:
        if arrival <= closes:
            return max(arrival, opens), closes
    return arrival, windows[-1][1]


def _serve(before: Moment, visit: Visit, arrival: int) -> Moment:
    start, closes = _meet(visit.windows, arrival)
    waited = before.waited + start - arrival
    slack = min(before.slack, closes - start + waited)
    late = before.late + max(0, start - closes)
    return Moment(
        late, start + visit.service, before.pulled_over, waited, slack, arrival, start, None, before
    )


def _rest_and_serve(before: Moment, visit: Visit, rest: Break) -> Moment:
    rest_start = max(before.departure, rest.opens)
    driven = before.departure + visit.drive
    resting = before._replace(
        late=before.late + max(0, rest_start - rest.latest_start),
        pulled_over=before.departure < rest_start < driven,
        waited=before.waited + max(0, rest_start - driven),
        slack=min(before.slack, rest.latest_start - before.departure + before.waited),
    )
    served = _serve(resting, visit, max(driven, rest_start) + rest.duration)
    return served._replace(rest_start=rest_start, previous=before)
