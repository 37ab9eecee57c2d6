"""The times of a fixed series of visits: when to set out, which window to meet, and where to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from solver.evaluation.breaks import BreakPlanner, with_one_break
from solver.evaluation.moments import Moment, Visit, meet, moments_until
from solver.evaluation.rides import Ride, keeping_rides, spare_times
from solver.model.problem import HORIZON, Break
from solver.model.traffic import WORTH_SITTING_OUT, Traffic

_MOST_DELAYS = 64  # tried for one beginning, as each may gain no more than a second


class Timing(NamedTuple):
    begin: int
    moments: list[Moment]  # one for each visit

    @property
    def end(self) -> int:
        return self.moments[-1].departure

    @property
    def breaks(self) -> int:
        return sum(len(moment.rests) for moment in self.moments)

    def breach(self, max_work: int) -> int:
        """Return the seconds by which it is late, its rides are too long, and it works too long."""
        return self.moments[-1].late + max(0, self.end - self.begin - max_work)


class _Rank(NamedTuple):
    """Of two beginnings, the one that sorts first is better."""

    breach: int
    late_at_doors: int  # so that no stop is made late to shorten a ride that is too long anyway
    squeezed: int  # the most that is taken from a margin
    work: int  # if it is paid
    first_wait: int
    begin: int


@dataclass(frozen=True, slots=True)
class Itinerary:
    """Visits from the loading of the first trip to the end of the route."""

    visits: Sequence[Visit]
    break_: Break | None
    margins: Sequence[int] = ()  # for each visit but the last, if any has one
    traffic: Traffic | None = None
    rides: Sequence[Ride] = ()
    _known: dict[int, Timing] = field(default_factory=dict, init=False)

    def at(self, begin: int, *, rested: bool = False) -> Timing:
        """Return the earliest times from this beginning. If `rested`, the break in the window is not due."""
        rule, traffic = self.break_, self.traffic

        def timed(visits: Sequence[Visit]) -> list[Moment]:
            if rule and (rule.after < HORIZON or (self.rides and not rested)):
                spare = spare_times(visits, self.rides, begin)
                return moments_until(BreakPlanner(rule, traffic).earliest_end(visits, spare, begin, rested))
            return moments_until(with_one_break(visits, begin, None if rested else rule, traffic))

        return Timing(
            begin, keeping_rides(self.visits, self.rides, timed) if self.rides else timed(self.visits)
        )

    def from_shift_start(self, begin: int) -> Timing:
        """Return the earliest times of a route whose work begins then."""
        return self.at(begin, rested=self.break_ is not None and begin >= self.break_.earliest_end)

    def best(self, earliest: int, max_work: int, *, shortest: bool) -> Timing:
        """Begin late enough not to wait at the first door; later only to shorten work or keep a rule."""
        usual = self._beginning(self._just_in_time(earliest))
        could_gain = shortest and (usual.moments[-1].waited or self.break_ or self.traffic)
        if not usual.breach(max_work) and not could_gain:
            return usual
        begins = [earliest]
        if self.break_ and earliest < self.break_.earliest_end:
            begins.append(self.break_.earliest_end)
        if self.break_ and (self.break_.after < HORIZON or self.rides):
            unbroken = replace(self, break_=None).best(earliest, max_work, shortest=True)
            if unbroken.breach(max_work):  # no beginning can mend it then, and trying each takes long
                return usual
            begins.append(unbroken.begin)  # a break may hide the wait that makes it necessary

        def rank(timing: Timing) -> _Rank:
            return self._rank(timing, usual, earliest, max_work, shortest)

        delayed = (timing for begin in begins for timing in self._delays(begin, max_work, shortest, usual))
        best = min([usual, *delayed], key=rank)
        for easing in self.traffic.easings if self.traffic else ():
            if (begin := easing - self.visits[0].service) <= best.begin:
                continue
            if self._beginning(begin).moments[-1].late > best.moments[-1].late:
                break
            later = min(self._delays(begin, max_work, shortest, usual), key=rank)
            *faults, work = rank(later)[:4]
            if (*faults, work + WORTH_SITTING_OUT * (later.begin - best.begin)) < rank(best)[:4]:
                best = later
        return best

    def _rank(self, timing: Timing, usual: Timing, earliest: int, max_work: int, shortest: bool) -> _Rank:
        """Saving a break is no reason to put the whole route off until after it, so it counts as worked."""
        work, squeezed = timing.end - timing.begin, 0
        if self.break_ and timing.begin >= self.break_.earliest_end and timing.breaks < usual.breaks:
            work += self.break_.duration * (timing.end > self._beginning(earliest).end)
        if self.margins:
            pairs = zip(timing.moments, self._safe_starts(timing, usual), strict=False)
            squeezed = max(0, *(moment.start - safe for moment, safe in pairs))
        at_doors = timing.moments[-2].late if self.rides else 0
        return _Rank(
            timing.breach(max_work), at_doors, squeezed, work * shortest, _first_wait(timing), timing.begin
        )

    def driving(self, timing: Timing) -> int:
        if not self.traffic:
            return sum(visit.drive for visit in self.visits)
        total, departure = 0, timing.begin
        for visit, moment in zip(self.visits, timing.moments, strict=True):
            arrival = self.traffic.arrival(departure, visit.drive)
            if self.break_ and moment.rests and moment.rests[0].start < arrival:
                arrival = moment.arrival - self.break_.duration * len(moment.rests)
            total, departure = total + arrival - departure, moment.departure
        return total

    def _just_in_time(self, earliest: int) -> int:
        """The first beginning that does not wait at the first door."""
        loading, (drive, windows, *_) = self.visits[0].service, self.visits[1]
        if not self.traffic:
            return meet(windows, earliest + loading + drive)[0] - loading - drive
        start = meet(windows, arrival := self.traffic.arrival(earliest + loading, drive))[0]
        return earliest if start == arrival else self.traffic.departure(start, drive) - loading

    def _beginning(self, begin: int) -> Timing:
        """Return the times from this beginning, or from a later one if the rides need a later loading."""
        if begin not in self._known:
            timing = self.from_shift_start(begin)
            loading = timing.moments[0].start if self.rides else begin
            self._known[begin] = self._beginning(loading) if loading > begin else timing
        return self._known[begin]

    def _safe_starts(self, timing: Timing, usual: Timing) -> list[int]:
        """The latest that keep each margin, or at least take nothing from what there is of it."""
        visits = zip(timing.moments, usual.moments, self.margins, strict=False)
        return [max(moment.closes - margin, first.start) for moment, first, margin in visits]

    def _delays(self, begin: int, max_work: int, shortest: bool, usual: Timing) -> Iterator[Timing]:
        """Ever later beginnings, while there is waiting worth removing and nothing gets later than it was."""
        timing = self._beginning(begin)
        for _ in range(_MOST_DELAYS):
            before, timing = timing, self._beginning(begin)
            yield timing
            begin, last = timing.begin, timing.moments[-1]
            spare, first_wait, slack = self._leeway(timing)
            needed = min(spare, last.departure - begin - max_work)
            wanted = max(spare if shortest else needed, first_wait)
            # Only the last moment counts rides, and a shorter ride must not hide a later stop.
            if wanted <= 0 or any(timing.moments[at].late > before.moments[at].late for at in (-2, -1)):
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
            if (due := self.break_) and moment.rests:
                departure = traffic.departure(start, visit.drive) - due.duration * len(moment.rests)
                if departure < due.opens <= moment.rests[0].start:
                    departure = traffic.departure(start, visit.drive, (due.opens, due.earliest_end))
                if in_time:
                    departure = min(departure, max(moment.rests[0].start, due.latest_start))
            elif visit.same_door:
                at_door = start
            else:
                departure = traffic.departure(start, visit.drive)
        return departure - timing.begin


def _first_wait(timing: Timing) -> int:
    return timing.moments[1].waited
