"""Reported times that no vehicle could have kept, such as those of a route that is entered in the evening.

Such a visit is recorded at an assumed time, so it teaches nothing and counts in no figure. Its attempt keeps
the time that was claimed, by which the next report is judged.
"""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from data.day.plans import StopRow
from data.records.orders import AttemptRow
from dispatch.day.model.corrections import take_back_attempt
from dispatch.day.model.day import Day
from dispatch.day.model.reports import Report, move_departure, report_attempt
from dispatch.day.model.route import StoredRoute, point_of
from dispatch.day.planning.apply_solution import retime_as_last_heard
from dispatch.records.exchange import Exchange

BURST_GAP_S = 3 * 60  # reports that follow each other within this time are judged together
IN_TIME_S = 10 * 60  # a burst whose first report is no later than this began at that door
LONG_OVERDUE_S = 45 * 60  # one that begins so late is believed only at a usual pace
NEIGHBOURS_M = 200  # doors this near each other can be served from one parking place

_ROUNDING_S = 59  # times are whole minutes
_LONGEST_BURST = 12
_GOES_ON_S = 2 * 60  # a report that follows a false time so closely is part of the same burst


class _Pace(NamedTuple):
    share: float  # of a drive's planned time
    top_speed: int  # in metres a second, after a minute to reach the main road
    door_s: int


_QUICKEST, _USUAL = _Pace(0.6, 45, 45), _Pace(1.0, 20, 60)


class _Claim(NamedTuple):
    """A visit, with the time at which it was said to be over."""

    stop: StopRow
    at: int
    attempt: AttemptRow | None = None  # None: it is being reported now

    @property
    def doubted(self) -> bool:
        return self.attempt is not None and self.attempt.claimed_s is not None


def believable(day: Day, vehicle_id: str, stop: StopRow, report: Report) -> tuple[Report, list[str]]:
    """Return the report of this stop without any time that cannot be true.

    It may show that the visits just before were not made at their times either. Those are recorded anew, and
    their orders are returned too.
    """
    if report.time_source == "assumed" or report.finished_s is None:
        return report, []
    route = day.routes[vehicle_id]
    burst = [*reversed(list(islice(_claims_before(day, route, report.finished_s), _LONGEST_BURST)))]
    judge = _Judge(day, route, [*burst, _Claim(stop, report.finished_s)])
    if not (false := judge.false_claims()):
        return report if judge.allows_arrival(report.arrived_s) else report._replace(arrived_s=None), []
    earlier = [claim for claim in false if claim.attempt and not claim.doubted]
    _assume_instead(day, vehicle_id, earlier, judge.true_departure() if burst[0] in earlier else None)
    assumed = report._replace(time_source="assumed", arrived_s=None, claimed_s=report.finished_s)
    return assumed, [claim.stop.delivery_id or "" for claim in earlier]


def _claims_before(day: Day, route: StoredRoute, time: int) -> Iterator[_Claim]:
    """Yield the last visit before that time, and those that came in one burst with the two, latest first."""
    doors = (stop for stop in reversed(route.done) if stop.delivery_id and stop.attempt)
    for count, stop in enumerate(doors):
        attempt = day.deliveries[stop.delivery_id or ""].attempts[(stop.attempt or 0) - 1]
        at = attempt.claimed_s if attempt.time_source == "assumed" else attempt.finished_s
        if at is None or at > time or (count and time - at > BURST_GAP_S):
            return
        yield (claim := _Claim(stop, at, attempt))
        if claim.doubted or time - at > BURST_GAP_S:
            return
        time = at


class _Judge(NamedTuple):
    day: Day
    route: StoredRoute
    claims: list[_Claim]  # in order; the last is new

    def false_claims(self) -> list[_Claim]:
        """Return those that came too quickly. If the first was overdue, its driver was catching up on all."""
        if len(self.claims) < 2:
            return []
        *_, previous, last = self.claims
        gap, overdue = last.at - previous.at, self._overdue_s(self.claims[0])
        catching_up = overdue >= LONG_OVERDUE_S and gap <= BURST_GAP_S
        if previous.doubted and (catching_up or gap <= _GOES_ON_S):
            return [last]
        pace = _USUAL if catching_up else _QUICKEST
        least = 0.0
        for place, (before, after) in reversed(list(enumerate(pairwise(self.claims), 1))):
            least += self._least_s(before, after, pace)
            if last.at - before.at + _ROUNDING_S < least:
                return self.claims if overdue > IN_TIME_S else self.claims[place:]
        return []

    def allows_arrival(self, arrived: int | None) -> bool:
        """An arrival says nothing if it came in the minute of the outcome, or of leaving a distant door."""
        *earlier, last = self.claims
        if arrived is None or (arrived == last.at and self._service_s(last) >= 2 * 60):
            return False
        return not earlier or arrived - earlier[-1].at + _ROUNDING_S >= self._least_s(
            earlier[-1], last, _QUICKEST._replace(door_s=0)
        )

    def true_departure(self) -> int:
        """Return the planned one, if the vehicle was said to leave in the same burst as its first visit."""
        first, departure = self.claims[0], self.route.row.departure_s
        if first.at - departure > BURST_GAP_S or any(stop.delivery_id for stop in self._before(first)):
            return departure
        return min(departure, self.day.records.planned_departure(self.route.vehicle_id) or departure)

    def _overdue_s(self, claim: _Claim) -> int:
        """Return how much later it is than would have been expected after the stop before."""
        free, place, resting = self.true_departure(), self.route.start, 0
        for stop in self._before(claim):
            if stop.kind == "break":
                resting += stop.departure_s - stop.eta_s
            else:
                free, place, resting = stop.departure_s, point_of(stop), 0
        drive = self.day.leg(self.route.vehicle_id, place, point_of(claim.stop))[1]
        arrival, order = free + resting + drive, self.day.deliveries[claim.stop.delivery_id or ""]
        opened = [
            opens for opens, _ in self.day.clock.stop_windows(order, claim.stop.kind) if opens <= claim.at
        ]
        return claim.at - max([arrival, *opened]) - self._service_s(claim)

    def _least_s(self, before: _Claim, after: _Claim, pace: _Pace) -> float:
        """Return the shortest time from the end of one visit to the end of the next."""
        metres, drive = self.day.leg(self.route.vehicle_id, point_of(before.stop), point_of(after.stop))
        if metres <= NEIGHBOURS_M:
            return 0
        at_the_door = min(pace.door_s, self._service_s(after) / 2)
        return min(drive * pace.share, 60 + metres / pace.top_speed) + at_the_door

    def _service_s(self, claim: _Claim) -> int:
        return self.day.service_s(self.day.deliveries[claim.stop.delivery_id or ""].at(claim.stop.kind))

    def _before(self, claim: _Claim) -> list[StopRow]:
        return self.route.done[: self.route.done.index(claim.stop)]


def _assume_instead(day: Day, vehicle_id: str, claims: list[_Claim], departure: int | None) -> None:
    """Take back these last visits, and record them again at the times that the plan gives them.

    If anything rests on one of them by now, such as a second try, they only stop counting.
    """
    if not claims:
        return
    if not _can_take_back(day, day.routes[vehicle_id], claims):
        for stop, at, attempt in claims:
            assert attempt
            row = day.deliveries[stop.delivery_id or ""]
            assumed = attempt._replace(time_source="assumed", arrived_s=None, late_s=None, claimed_s=at)
            attempts = tuple(assumed if each is attempt else each for each in row.attempts)
            day.put_delivery(row._replace(attempts=attempts))
        return
    for claim in reversed(claims):
        take_back_attempt(day, day.deliveries[claim.stop.delivery_id or ""])
    day.hear_from(vehicle_id)
    if departure is not None and departure != day.routes[vehicle_id].row.departure_s:
        move_departure(day, vehicle_id, departure)
    retime_as_last_heard(day, vehicle_id)
    for stop, at, attempt in claims:
        assert attempt
        exchange = Exchange(attempt.cash_received, attempt.collected, attempt.returned)
        report = Report(attempt.status, "assumed", at, note=attempt.note, reporter=attempt.reporter)
        report_attempt(day, stop.delivery_id or "", report._replace(exchange=exchange, claimed_s=at))


def _can_take_back(day: Day, route: StoredRoute, claims: list[_Claim]) -> bool:
    def stands_alone(claim: _Claim) -> bool:
        row = day.deliveries[claim.stop.delivery_id or ""]
        if row.attempts[-1] is not claim.attempt or row.carried_to or row.awaits_pickup:
            return False
        return row.outcome is not None or (
            row.attempts[-1].status == "collected" and day.serving.get(row.id) == route.vehicle_id
        )

    last = next(stop for stop in reversed(route.done) if stop.kind != "break")
    drives = day.vehicles[route.vehicle_id].active and not route.stranded
    return drives and last == claims[-1].stop and all(map(stands_alone, claims))
