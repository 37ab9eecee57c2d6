"""The times of a fixed series of visits: when to set out, which window to meet, and where to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from solver.model.problem import HORIZON, Break, Window
from solver.model.traffic import WORTH_SITTING_OUT, Traffic

_new = tuple.__new__


class Visit(NamedTuple):
    drive: int  # from the visit before, without traffic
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
    margins: Sequence[int] = ()  # for each visit but the last, if any has one
    traffic: Traffic | None = None
    _known: dict[int, Timing] = field(default_factory=dict)

    def at(self, begin: int, *, rested: bool = False) -> Timing:
        """The earliest times from a given beginning. A break is tried on every leg."""
        working = Moment(0, begin, False, False, 0, HORIZON, begin, begin, HORIZON, begin, 0, None, None)
        due, traffic = None if rested else self.break_, self.traffic
        after_break: Moment | None = None
        for visit in self.visits:
            if after_break:
                after_break = _serve(after_break, visit, traffic)
            before, working = working, _serve(working, visit, traffic)
            if not due or working.departure <= due.opens:  # a later leg is then as good a place for it
                continue
            if after_break is None or after_break.late > working.late or before.departure <= due.latest_start:
                fresh = _rest_and_serve(before, visit, due, traffic)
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
            if self.margins:
                pairs = zip(timing.moments, self._safe_starts(timing, usual), strict=False)
                squeezed = max(0, *(moment.start - safe for moment, safe in pairs))
            return breach(timing), squeezed, work * shortest, _first_wait(timing), timing.begin

        usual = self._beginning(self._just_in_time(earliest))
        if not breach(usual) and not (shortest and (usual.moments[-1].waited or self.break_ or self.traffic)):
            return usual
        choices = [usual, *self._delays(earliest, max_work, shortest, usual)]
        if self.break_ and earliest < self.break_.earliest_end:
            choices += self._delays(self.break_.earliest_end, max_work, shortest, usual)
        best = min(choices, key=rank)
        for easing in self.traffic.easings if self.traffic else ():
            if (begin := easing - self.visits[0].service) <= best.begin:
                continue
            if self._beginning(begin).moments[-1].late > best.moments[-1].late:
                break
            later = min(self._delays(begin, max_work, shortest, usual), key=rank)
            *faults, work = rank(later)[:3]
            if (*faults, work + WORTH_SITTING_OUT * (later.begin - best.begin)) < rank(best)[:3]:
                best = later
        return best

    def driving(self, timing: Timing) -> int:
        if not self.traffic:
            return sum(visit.drive for visit in self.visits)
        total, departure = 0, timing.begin
        for visit, moment in zip(self.visits, timing.moments, strict=True):
            arrival = self.traffic.arrival(departure, visit.drive)
            if self.break_ and moment.break_start is not None and moment.break_start < arrival:
                arrival = moment.arrival - self.break_.duration
            total, departure = total + arrival - departure, moment.departure
        return total

    def _just_in_time(self, earliest: int) -> int:
        """The first beginning that does not wait at the first door."""
        loading, (drive, windows, *_) = self.visits[0].service, self.visits[1]
        if not self.traffic:
            return _meet(windows, earliest + loading + drive)[0] - loading - drive
        start = _meet(windows, arrival := self.traffic.arrival(earliest + loading, drive))[0]
        return earliest if start == arrival else self.traffic.departure(start, drive) - loading

    def _beginning(self, begin: int) -> Timing:
        if begin not in self._known:
            rested = self.break_ is not None and begin >= self.break_.earliest_end
            self._known[begin] = self.at(begin, rested=rested)
        return self._known[begin]

    def _safe_starts(self, timing: Timing, usual: Timing) -> list[int]:
        """The latest that keep each margin, or at least take nothing from what there is of it."""
        visits = zip(timing.moments, usual.moments, self.margins, strict=False)
        return [max(moment.closes - margin, first.start) for moment, first, margin in visits]

    def _delays(self, begin: int, max_work: int, shortest: bool, usual: Timing) -> Iterator[Timing]:
        """Ever later beginnings, while there is waiting worth removing and nothing gets later than it was."""
        late = None
        while True:
            yield (timing := self._beginning(begin))
            last = timing.moments[-1]
            late = last.late if late is None else late
            spare, first_wait, slack = self._leeway(timing)
            needed = min(spare, last.departure - begin - max_work)
            wanted = max(spare if shortest else needed, first_wait)
            if last.late > late or wanted <= 0:
                return
            if self.margins:
                safe = self._delay_within(timing, self._safe_starts(timing, usual))
                wanted = min(wanted, max(safe, needed)) if max(safe, needed) > 0 else wanted
            # With no slack left, one second more moves on to a later window or another leg for the break.
            begin += max(1, min(wanted, slack))

    def _leeway(self, timing: Timing) -> tuple[int, int, int]:
        """How much later it could begin and end as early, start as early, or meet the same windows."""
        moments, last = timing.moments, timing.moments[-1]
        if not self.traffic:
            return last.waited, _first_wait(timing), last.slack
        return (
            self._delay_within(timing, [HORIZON] * (len(moments) - 1) + [last.start]) if last.waited else 0,
            self._delay_within(timing, [HORIZON, moments[1].start]) if _first_wait(timing) else 0,
            self._delay_within(timing, [max(each.closes, each.start) for each in moments], in_time=True),
        )

    def _delay_within(self, timing: Timing, starts: list[int], *, in_time: bool = False) -> int:
        """How much later it could begin and start its first visits by these times, and `in_time` rest."""
        if not (traffic := self.traffic):
            return min(start - each.unhindered for start, each in zip(starts, timing.moments, strict=False))
        departure = at_door = HORIZON
        for visit, moment, start in reversed([*zip(self.visits, timing.moments, starts, strict=False)]):
            start, at_door = min(start, at_door, departure - visit.service), HORIZON
            if (due := self.break_) and moment.break_start is not None:
                departure = traffic.departure(start, visit.drive) - due.duration
                if departure < due.opens:
                    departure = traffic.departure(start, visit.drive, (due.opens, due.earliest_end))
                if in_time:
                    departure = min(departure, max(moment.break_start, due.latest_start))
            elif visit.same_door:
                at_door = start
            else:
                departure = traffic.departure(start, visit.drive)
        return departure - timing.begin


def _first_wait(timing: Timing) -> int:
    return timing.moments[1].waited


def _meet(windows: Sequence[Window], arrival: int) -> Window:
    """When service starts, and when the window that it aims at closes."""
    for opens, closes in windows:
        if arrival <= closes:
            return (opens if arrival < opens else arrival), closes
    return arrival, windows[-1][1]


def _serve(before: Moment, visit: Visit, traffic: Traffic | None = None) -> Moment:
    """This runs for every stop of every schedule, so it makes its tuple in the quickest way."""
    drive, windows, service, same_door = visit
    late, free, idled, pulled_over, waited, slack = before[:6]
    if same_door:
        start, closes = _meet(windows, before.start)
        arrival = before.arrival if start == before.start else min(start, free)
        departure, unhindered = max(free, start + service), before.unhindered
        service = max(service, before.service)
    else:
        arrival = traffic.arrival(free, drive) if traffic else free + drive
        start, closes = _meet(windows, arrival)
        departure, unhindered = start + service, arrival - waited
    late, latest = (late + start - closes, start) if start > closes else (late, closes)
    waited, slack = departure - service - unhindered, min(slack, latest - unhindered)
    rank = late, departure, idled, pulled_over, waited, slack
    return _new(Moment, (*rank, arrival, start, closes, unhindered, service, None, before))


def _rest_and_serve(before: Moment, visit: Visit, due: Break, traffic: Traffic | None) -> Moment:
    drive, windows, service, _ = visit
    late, free, _, _, waited, slack = before[:6]
    start, driven = max(free, due.opens), free + drive
    end = max(driven, start) + due.duration
    if traffic:
        driven = traffic.arrival(free, drive)
        end = traffic.arrival(free, drive, (start, start + due.duration))
    latest_start = max(start, due.latest_start)
    rested = (
        late + latest_start - due.latest_start,
        end,
        driven < start and _meet(windows, driven)[0] < start,
        free < start < driven,
        waited + max(0, start - driven),
        min(slack, latest_start - free + waited),
    )
    served = _serve(_new(Moment, rested + before[6:]), _new(Visit, (0, windows, service, False)))
    return _new(Moment, (*served[:-2], start, before))
