"""The visits of a route, and the time at which a vehicle leaves each."""

from collections.abc import Sequence
from typing import NamedTuple

from solver.model.problem import HORIZON, Window
from solver.model.traffic import Traffic

_new = tuple.__new__


class Visit(NamedTuple):
    drive: int  # from the visit before, without traffic
    windows: Sequence[Window]
    service: int
    same_door: bool = False  # as the visit before, so that it may start as soon as that one has


class Rest(NamedTuple):
    """A break as it is taken."""

    start: int
    late: int  # seconds after it had to start


class Moment(NamedTuple):
    """The state on leaving a visit. Of two ways to get there, the one that sorts first is better."""

    late: int  # summed over the route so far, like `waited`
    departure: int
    idled: bool  # the vehicle stood waiting for its break while a door was open
    pulled_over: int  # how many breaks interrupt a drive
    waited: int
    slack: int  # how much later the route could have begun and still meet the same windows
    arrival: int
    start: int
    closes: int  # of the window that it aims at
    unhindered: int  # the arrival if nothing had made the vehicle wait
    service: int  # the longest at this door
    rests: tuple[Rest, ...]  # on the way here
    previous: "Moment | None"


def setting_out(begin: int) -> Moment:
    """Return the moment before the first visit."""
    return Moment(0, begin, False, False, 0, HORIZON, begin, begin, HORIZON, begin, 0, (), None)


def moments_until(last: Moment) -> list[Moment]:
    """Return the moment of each visit that leads to this one."""
    moments = []
    while last.previous:
        moments.append(last)
        last = last.previous
    return moments[::-1]


def meet(windows: Sequence[Window], arrival: int) -> Window:
    """Return when service starts, and when the window that it aims at closes."""
    for opens, closes in windows:
        if arrival <= closes:
            return (opens if arrival < opens else arrival), closes
    return arrival, windows[-1][1]


def serve(before: Moment, visit: Visit, traffic: Traffic | None = None) -> Moment:
    """This runs for every stop of every schedule, so it makes its tuple in the quickest way."""
    drive, windows, service, same_door = visit
    late, free, idled, pulled_over, waited, slack = before[:6]
    if same_door:
        start, closes = meet(windows, before.start)
        arrival = before.arrival if start == before.start else min(start, free)
        departure, unhindered = max(free, start + service), before.unhindered
        service = max(service, before.service)
    else:
        arrival = traffic.arrival(free, drive) if traffic else free + drive
        start, closes = meet(windows, arrival)
        departure, unhindered = start + service, arrival - waited
    late, latest = (late + start - closes, start) if start > closes else (late, closes)
    waited, slack = departure - service - unhindered, min(slack, latest - unhindered)
    rank = late, departure, idled, pulled_over, waited, slack
    return _new(Moment, (*rank, arrival, start, closes, unhindered, service, (), before))


def serve_after(before: Moment, rests: tuple[Rest, ...], on_arrival: tuple[int, ...], visit: Visit) -> Moment:
    """Serve a visit after a leg with breaks. `on_arrival` has the first six fields of a moment at its end."""
    served = serve(
        _new(Moment, on_arrival + before[6:]), _new(Visit, (0, visit.windows, visit.service, False))
    )
    return _new(Moment, (*served[:-2], rests, before))
