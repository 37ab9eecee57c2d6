"""Judges routes with ride limits and repeated breaks, by two methods that the solver does not use.

`replay` checks the times that a schedule states. `least_work` solves a route as a system of inequalities.
"""

import math
from itertools import combinations_with_replacement, product

import numpy as np

from solver.model.problem import HORIZON, Load, Pickup


def rides(problem, van, route):
    """Yield the visits where each limited ride begins (None if it has) and ends, and its limit."""
    loaded_at = 0
    for visit, step in enumerate(route, 1):
        if isinstance(step, Load):
            loaded_at = visit
        elif isinstance(step, int) and (order := problem.deliveries[step]).max_ride < HORIZON:
            if order.riding_since is not None:
                yield None, visit, order.riding_since + order.max_ride
            elif not order.collect_only:
                yield route.index(Pickup(step)) + 1 if order.pickup else loaded_at, visit, order.max_ride


def replay(van, stops, limits, timed, drive_until):
    """Yield what is wrong with a schedule's times. `stops` are the checker's visits of its route."""
    breaks = [(stop.start, stop.departure) for stop in timed.stops if stop.step is None]
    starts = [stop.start for stop in timed.stops if stop.step is not None]
    starts = [timed.departure - stops[0][2], *starts, timed.end]
    now = previous = van.underway.time if van.underway else timed.begin
    ends = []
    for (drive, windows, service), start in zip(stops, starts, strict=True):
        left = drive or 0
        for rest, rested in (each for each in breaks if now <= each[0] and each[1] <= start):
            left, now = drive_until(now, left, rest)[1], rested
        if start < (previous if drive is None else drive_until(now, left, math.inf)[0] - 1e-3):
            yield "a stop starts before the vehicle is there"
        if not any(opens <= start <= closes for opens, closes in windows):
            yield "a stop is outside its windows"
        if any(rest < start + service and start < rested for rest, rested in breaks):
            yield "a break interrupts a stop"
        previous, now = start, max(now, start + service)
        ends.append(now)
    if any(starts[last] - (0 if first is None else ends[first]) > limit for first, last, limit in limits):
        yield "a ride is too long"
    if not van.underway and (
        timed.begin < van.shift_start or (van.leaves_at_shift_start and timed.begin > van.shift_start)
    ):
        yield "it begins at the wrong time"
    if timed.work > van.max_work:
        yield "it works too long"
    yield from _missed_breaks(van, timed, breaks) if van.break_ else ()


def _missed_breaks(van, timed, breaks):
    rule = van.break_
    since = [timed.begin if rule.since is None else rule.since, *(rested for _, rested in breaks)]
    until = [*(rest for rest, _ in breaks), timed.end]
    if any(last - first > rule.after for first, last in zip(since, until, strict=True)):
        yield "it works too long without a break"
    fits_outside = timed.end + rule.duration <= rule.closes or (
        not van.underway and timed.begin >= rule.opens + rule.duration
    )
    if not fits_outside and not any(rule.opens <= rest and rested <= rule.closes for rest, rested in breaks):
        yield "it has no break in the window"


def least_work(van, stops, limits):
    """Try every window and every place for the breaks. It takes no traffic, and no orders at one door."""
    rule, works = van.break_, []
    most = 0 if rule is None else 1 + (van.shift_end - van.shift_start) // (rule.after + rule.duration)
    for windows in product(*(windows for _, windows, _ in stops)):
        if _solved(van, stops, windows, limits, None, None) is None:
            continue
        for count in range(most + 1):
            for legs in combinations_with_replacement(range(len(stops)), count):
                cases = (
                    [*range(count), "before", *["after"] * (not van.underway)]
                    if rule and rule.has_window
                    else [None]
                )
                works += (_solved(van, stops, windows, limits, legs, case) for case in cases)
    return min((work for work in works if work is not None), default=None)


def _solved(van, stops, windows, limits, legs, in_window):
    """Return the least work that keeps all inequalities, if any does. With no `legs`, breaks are ignored.

    The unknowns are midnight, the beginning, the start of each visit and the start of each break.
    `in_window` says which break is in the window, or that the route is before or after that.
    """
    size, rule, end = 2 + len(stops) + len(legs or ()), van.break_, 1 + len(stops)
    longest = np.where(np.eye(size), 0, -np.inf)

    def at_least(first, second, seconds):
        longest[first, second] = max(longest[first, second], seconds)

    def between(unknown, earliest, latest):
        at_least(0, unknown, earliest)
        at_least(unknown, 0, -latest)

    begin = van.underway.time if van.underway else van.shift_start
    between(1, begin, begin if van.underway or van.leaves_at_shift_start else math.inf)
    worked = begin - van.underway.started if van.underway else 0
    at_least(end, 1, worked - van.max_work)
    for at, ((drive, _, _), window) in enumerate(zip(stops, windows, strict=True)):
        served = stops[at - 1][2] if at else 0
        own = [end + 1 + number for number, leg in enumerate(legs or ()) if leg == at]
        between(2 + at, *window)
        at_least(1 + at, 2 + at, served + drive + sum(rule.duration for _ in own))
        for rank, rest in enumerate(own):
            at_least(*((rest - 1, rest, rule.duration) if rank else (1 + at, rest, served)))
            at_least(rest, 2 + at, rule.duration)
    for first, last, limit in limits:
        at_least(2 + last, *((0, -limit) if first is None else (2 + first, -limit - stops[first][2])))
    if rule and legs is not None:
        since = (0, rule.since) if van.underway and rule.since is not None else (1, 0)
        for rest in (*range(end + 1, size), end):
            at_least(rest, since[0], -since[1] - rule.after)
            since = rest, rule.duration
        if in_window == "before":
            between(end, 0, rule.latest_start)
        elif in_window == "after":
            between(1, rule.earliest_end, math.inf)
        elif in_window is not None:
            between(end + 1 + in_window, rule.opens, rule.latest_start)
    for via in range(size):
        longest = np.maximum(longest, longest[:, [via]] + longest[[via]])
    return None if longest.diagonal().any() else int(longest[1, end]) + worked
