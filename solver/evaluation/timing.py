"""The times of a fixed series of visits: when to set out, which window to meet, and where to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.model.problem import HORIZON, Break, Window


class Visit(NamedTuple):
    drive: int  # from the visit before
    windows: Sequence[Window]
    service: int
    same_door: bool = False  # as the visit before, so that it may start as soon as that one has


class Moment(NamedTuple):
    """The state on leaving a visit. Of two ways to get there, the one that sorts first is better."""

    late: int  # summed over the route so far, like `waited`
    departure: int
    idled: bool  # the vehicle stood waiting for its break while a door was open
    pulled_over: bool  # the break interrupts a drive
    waited: int
    slack: int  # how much later the route could have begun and still meet the same windows
    arrival: int
    start: int
    closes: int  # of the window that it aims at
    unhindered: int  # the arrival if nothing had made the vehicle wait
    service: int  # the longest at this door
    break_start: int | None  # of a break on the way here
    previous: "Moment | None"


class Timing(NamedTuple):
    begin: int
    moments: list[Moment]  # one for each visit


@dataclass(frozen=True, slots=True)
class Itinerary:
    """Visits from the loading of the first trip to the end of the route."""

    visits: Sequence[Visit]
    break_: Break | None
    margin: int = 0
    _known: dict[int, Timing] = field(default_factory=dict)

    def at(self, begin: int, *, rested: bool = False) -> Timing:
        """The earliest times from a given beginning. A break is tried on every leg."""
        working = Moment(0, begin, False, False, 0, HORIZON, begin, begin, HORIZON, begin, 0, None, None)
        due = None if rested else self.break_
        after_break: Moment | None = None
        for visit in self.visits:
            if after_break:
                after_break = _serve(after_break, visit)
            before, working = working, _serve(working, visit)
            if not due or working.departure <= due.opens:  # a later leg is then as good a place for it
                continue
            if after_break is None or after_break.late > working.late or before.departure <= due.latest_start:
                fresh = _rest_and_serve(before, visit, due)
                after_break = fresh if after_break is None or fresh[:4] < after_break[:4] else after_break
        last = after_break if due and after_break and working.departure > due.latest_start else working
        moments = []
        while last.previous:
            moments.append(last)
            last = last.previous
        return Timing(begin, moments[::-1])

    def best(self, earliest: int, max_work: int, *, shortest: bool) -> Timing:
        """Begin late enough not to wait at the first door; later only to shorten work or keep a rule."""

        def breach(timing: Timing) -> int:
            last = timing.moments[-1]
            return last.late + max(0, last.departure - timing.begin - max_work)

        def rank(timing: Timing) -> tuple[int, int, int, int, int]:
            work, squeezed = timing.moments[-1].departure - timing.begin, 0
            if self.margin:
                pairs = zip(timing.moments[:-1], usual.moments, strict=False)
                squeezed = max(
                    0, *(moment.start - self._safe_start(moment, first) for moment, first in pairs)
                )
            return breach(timing), squeezed, work * shortest, _first_wait(timing), timing.begin

        loading, first = self.visits[:2]
        lead = loading.service + first.drive
        usual = self._beginning(_meet(first.windows, earliest + lead)[0] - lead)
        if not breach(usual) and not (shortest and (usual.moments[-1].waited or self.break_)):
            return usual
        choices = [usual, *self._delays(earliest, max_work, shortest, usual)]
        if self.break_ and earliest < self.break_.earliest_end:
            choices += self._delays(self.break_.earliest_end, max_work, shortest, usual)
        return min(choices, key=rank)

    def _beginning(self, begin: int) -> Timing:
        if begin not in self._known:
            rested = self.break_ is not None and begin >= self.break_.earliest_end
            self._known[begin] = self.at(begin, rested=rested)
        return self._known[begin]

    def _safe_start(self, moment: Moment, usual: Moment) -> int:
        """The latest start that keeps the margin, or at least takes nothing from what there is of it."""
        return max(moment.closes - self.margin, usual.start)

    def _delays(self, begin: int, max_work: int, shortest: bool, usual: Timing) -> Iterator[Timing]:
        """Ever later beginnings, while there is waiting worth removing and nothing gets later than it was."""
        late = None
        while True:
            yield (timing := self._beginning(begin))
            last = timing.moments[-1]
            late = last.late if late is None else late
            needed = min(last.waited, last.departure - begin - max_work)
            wanted = max(last.waited if shortest else needed, _first_wait(timing))
            if last.late > late or wanted <= 0:
                return
            if self.margin:
                pairs = zip(timing.moments[:-1], usual.moments, strict=False)
                safe = min(self._safe_start(moment, first) - moment.unhindered for moment, first in pairs)
                wanted = min(wanted, max(safe, needed)) if max(safe, needed) > 0 else wanted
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


def _serve(before: Moment, visit: Visit) -> Moment:
    drive, windows, service, same_door = visit
    if same_door:
        start, closes = _meet(windows, before.start)
        arrival = before.arrival if start == before.start else min(start, before.departure)
        departure, unhindered = max(before.departure, start + service), before.unhindered
        service = max(service, before.service)
    else:
        arrival = before.departure + drive
        start, closes = _meet(windows, arrival)
        departure, unhindered = start + service, arrival - before.waited
    late, latest = (before.late + start - closes, start) if start > closes else (before.late, closes)
    waited, slack = departure - service - unhindered, min(before.slack, latest - unhindered)
    times = arrival, start, closes, unhindered, service
    return Moment(late, departure, before.idled, before.pulled_over, waited, slack, *times, None, before)


def _rest_and_serve(before: Moment, visit: Visit, due: Break) -> Moment:
    start, driven = max(before.departure, due.opens), before.departure + visit.drive
    end = max(driven, start) + due.duration
    rested = before._replace(
        late=before.late + max(0, start - due.latest_start),
        departure=end,
        idled=_meet(visit.windows, driven)[0] < start,
        pulled_over=before.departure < start < driven,
        waited=before.waited + max(0, start - driven),
        slack=min(before.slack, max(start, due.latest_start) - before.departure + before.waited),
    )
    return _serve(rested, Visit(0, visit.windows, visit.service))._replace(break_start=start, previous=before)
