"""For each stop, the stops that lie nearest and those that could best come just before and just after."""

from typing import Any

from solver.search.compile.jit import entry, inlined, whole
from solver.search.compile.reference import by_reference
from solver.search.state.legs import distance, usual_drive
from solver.search.state.records import FAR, INFINITE, Activity, Search

_WAITING = 0.12  # against driving
_LATENESS = 1.25
_APART = INFINITE / 2


@entry
def find_neighbours(search: Search, stops: Any, days: Any, scores: Any) -> None:
    """Stops that share no bit of `days` only fill up a list. `scores` is room for the three lists."""
    s = by_reference(search)
    state = s.states[0]
    first, count = whole(state.first_stop), len(s.nodes) - whole(state.first_stop)
    for stop_number in stops:
        index = whole(stop_number)
        scores[:] = INFINITE
        stop, place = s.stops[index], s.nodes[index].place
        nearest, leaders, followers = s.nearest[index], s.leaders[index], s.followers[index]
        # Near numbers are near places. Taking them first lets most of the rest be dismissed at a glance.
        for step in range(1, count):
            other = index + ((step + 1) >> 1 if step & 1 else -(step >> 1))
            other += count * (whole(other < first) - whole(other >= first + count))
            if not days[index] & days[other]:
                _offer(nearest, scores[0], other, FAR, _APART)
                _offer(leaders, scores[1], other, FAR, _APART)
                _offer(followers, scores[2], other, FAR, _APART)
                continue
            there = s.nodes[other].place
            out = distance(s, state.unserved, place, there)
            back = out if state.straight else distance(s, state.unserved, there, place)
            _offer(nearest, scores[0], other, out, (out + back) / 2)
            if back < scores[1, len(leaders) - 1]:
                clash = _clash(s, s.stops[other], stop, usual_drive(s, state.unserved, there, place, back))
                _offer(leaders, scores[1], other, back, back + clash)
            if out < scores[2, len(followers) - 1]:
                clash = _clash(s, stop, s.stops[other], usual_drive(s, state.unserved, place, there, out))
                _offer(followers, scores[2], other, out, out + clash)


@inlined
def _clash(s: Search, first: Activity, second: Activity, driving: int) -> float:
    """As a distance: the waiting and the lateness that cannot be avoided between two stops."""
    state = s.states[0]
    wait = max(second.opens - first.closes - first.service - driving, 0)
    late = max(first.opens + first.service + driving - second.closes, 0)
    return float(_WAITING * wait + _LATENESS * late) / state.pace


@inlined
def _offer(chosen: Any, scores: Any, node: int, length: int, score: float) -> None:
    at = len(chosen) - 1
    if score >= scores[at]:
        return
    while at and score < scores[at - 1]:
        chosen[at], scores[at] = chosen[at - 1], scores[at - 1]
        at -= 1
    chosen[at].node, chosen[at].distance, scores[at] = node, length, score
