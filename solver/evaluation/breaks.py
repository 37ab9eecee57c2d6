"""Where a route takes its breaks. One may be taken on any leg, also in the middle of a drive."""

from collections.abc import Iterator, Sequence
from operator import le
from typing import NamedTuple

from solver.evaluation.moments import Moment, Rest, Visit, meet, serve, serve_after, setting_out
from solver.model.problem import HORIZON, Break
from solver.model.traffic import NO_TRAFFIC, Traffic


def with_one_break(visits: Sequence[Visit], begin: int, due: Break | None, traffic: Traffic | None) -> Moment:
    """Return the earliest end of a route that needs only the break in its window, or no break at all."""
    working = setting_out(begin)
    after_break: Moment | None = None
    for visit in visits:
        if after_break:
            after_break = serve(after_break, visit, traffic)
        before, working = working, serve(working, visit, traffic)
        if not due or working.departure <= due.opens:  # a later leg is then as good a place for it
            continue
        if after_break is None or after_break.late > working.late or before.departure <= due.latest_start:
            fresh = _rest_at_once(before, visit, due, traffic)
            after_break = fresh if after_break is None or fresh[:4] < after_break[:4] else after_break
    return after_break if due and after_break and working.departure > due.latest_start else working


def _rest_at_once(before: Moment, visit: Visit, due: Break, traffic: Traffic | None) -> Moment:
    """Serve the visit after a break that begins on the way, as soon as its window is open."""
    late, free, _, _, waited, slack = before[:6]
    start, driven = max(free, due.opens), free + visit.drive
    end = max(driven, start) + due.duration
    if traffic:
        driven = traffic.arrival(free, visit.drive)
        end = traffic.arrival(free, visit.drive, (start, start + due.duration))
    rest = Rest(start, max(0, start - due.latest_start))
    on_arrival = (
        late + rest.late,
        end,
        driven < start and meet(visit.windows, driven)[0] < start,
        free < start < driven,
        waited + max(0, start - driven),
        min(slack, due.latest_start + rest.late - free + waited),
    )
    return serve_after(before, (rest,), on_arrival, visit)


class _Way(NamedTuple):
    """One way to place the breaks up to a visit."""

    moment: Moment
    tired_at: int  # when it has worked as long as it may without a break
    window_ends: int  # the latest start of the break in the window, or `HORIZON` once that is taken
    breaks: int

    @property
    def deadline(self) -> int:
        return min(self.tired_at, self.window_ends)

    @property
    def merits(self) -> tuple[int, ...]:
        """The lower each of these is, the better. The first ones count most."""
        moment = self.moment
        late = moment.late + max(0, moment.departure - self.deadline)
        return late, moment.departure, self.breaks, moment.pulled_over, -self.tired_at, -self.window_ends


class BreakPlanner(NamedTuple):
    """Places as many breaks as a route needs, and keeps them out of rides that have no time for one.

    An early break may use up a wait, and a late one may save a further break. So every way of placing them
    is followed from visit to visit, until another way is at least as good in every respect. A leg gets a
    break only if one is due, would use up a wait, or would fall into a ride on the next leg.
    """

    rule: Break
    traffic: Traffic | None

    def earliest_end(self, visits: Sequence[Visit], spare: Sequence[int], begin: int, rested: bool) -> Moment:
        """Return the best last moment. `spare` has the time that rides can spare on each visit's leg."""
        rule = self.rule
        tired_at = min(HORIZON, (begin if rule.since is None else rule.since) + rule.after)
        ways = [
            _Way(
                setting_out(begin),
                tired_at,
                rule.latest_start if rule.has_window and not rested else HORIZON,
                0,
            )
        ]
        penalties = [max(0, rule.duration - room) for room in spare]
        # No break is offered just before the first leg. The plan had no such choice after a stop, and
        # offering it to a vehicle that is under way would move its breaks at each report.
        drives = [0, *(visit.drive for visit in visits[2:])]
        following = [*zip(drives, penalties[1:], strict=True), (0, 0)]
        for visit, penalty, (next_drive, next_penalty) in zip(visits, penalties, following, strict=True):
            onward = [_Way(serve(way.moment, visit, self.traffic), *way[1:]) for way in ways]
            kept = [way for way in onward if way.moment.departure <= way.deadline]
            # After a break it hardly matters what came before, so only the best ways need to take one.
            for rank in {ways[rank].window_ends: rank for rank in reversed(range(len(ways)))}.values():
                way, served = ways[rank], onward[rank].moment
                is_due = served.departure + next_drive > way.deadline
                if is_due or served.waited > way.moment.waited or next_penalty > penalty:
                    kept += self._with_breaks(way, visit, penalty)
            ways = _unbeaten(kept) if len(kept) > 1 else kept
        return ways[0].moment

    def _with_breaks(self, way: _Way, visit: Visit, penalty: int) -> Iterator[_Way]:
        """Yield the way with a break on this leg, and with one that waits for the window if that is near."""
        yield (rested := self._rest(way, visit, 0, penalty))
        if rested.window_ends < HORIZON and rested.moment.departure > self.rule.opens:
            yield self._rest(way, visit, self.rule.opens, penalty)

    def _rest(self, way: _Way, visit: Visit, not_before: int, penalty: int) -> _Way:
        """Take a break as late on the leg as delays the visit no further, and more if the leg needs them."""
        rule, traffic, (before, tired_at, window_ends, breaks) = self.rule, self.traffic or NO_TRAFFIC, way
        late, free, _, pulled_over, waited, slack = before[:6]
        drive: float = visit.drive
        rests: tuple[Rest, ...] = ()
        while True:
            arrival, deadline = traffic.arrival(free, drive), min(tired_at, window_ends)
            wanted = max(not_before, meet(visit.windows, arrival + rule.duration)[0] - rule.duration)
            start = max(free, min(wanted, deadline))
            rests += (Rest(start, max(0, start - deadline)),)
            if start >= rule.opens:
                slack, window_ends = min(slack, max(start, window_ends) - free + waited), HORIZON
            late, waited = late + rests[-1].late + penalty, waited + max(0, start - arrival)
            pulled_over += free < start < arrival
            drive = max(0.0, drive - traffic.driven(free, start))
            free = start + rule.duration
            tired_at = min(HORIZON, free + rule.after)
            on_arrival = late, traffic.arrival(free, drive), False, pulled_over, waited, slack
            way = _Way(
                serve_after(before, rests, on_arrival, visit), tired_at, window_ends, breaks + len(rests)
            )
            if start >= not_before and (way.moment.departure <= way.deadline or way.moment.start <= free):
                return way


def _unbeaten(ways: list[_Way]) -> list[_Way]:
    """Return the ways that no other equals or beats in every respect, the best first."""
    kept: dict[tuple[int, ...], _Way] = {}
    for merits, _, at in sorted((way.merits, -way.moment.slack, at) for at, way in enumerate(ways)):
        if not any(all(map(le, other, merits)) for other in kept):
            kept[merits] = ways[at]
    return list(kept.values())
