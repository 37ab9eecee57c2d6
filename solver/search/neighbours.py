"""For each stop, the stops that lie nearest and those that could best come just before and just after."""

from typing import Any

from solver.search.jit import compiled, inlined, whole
from solver.search.legs import distance, drive
from solver.search.records import INFINITE, Search, Stop


@compiled
def find_neighbours(s: Search, scores: Any) -> None:
    """`scores` is room for three lists of the longest length."""
    state = s.states[0]
    first, count = whole(state.first_stop), len(s.nodes) - whole(state.first_stop)
    for index in range(first, first + count):
        scores[:] = INFINITE
        stop, place = s.stops[index], s.nodes[index].place
        nearest, leaders, followers = s.nearest[index], s.leaders[index], s.followers[index]
        # Near numbers are near places. Taking them first lets most of the rest be dismissed at a glance.
        for step in range(1, count):
            other = first + (index - first + (step + 1) // 2 * (1 if step & 1 else -1)) % count
            there = s.nodes[other].place
            out = distance(s, place, there)
            back = out if state.straight else distance(s, there, place)
            if min(out, back) >= max(
                scores[0, len(nearest) - 1], scores[1, len(leaders) - 1], scores[2, len(leaders) - 1]
            ):
                continue
            ahead = out + _clash(s, stop, s.stops[other], drive(s, place, there, out))
            behind = back + _clash(s, s.stops[other], stop, drive(s, there, place, back))
            near = (out + back) / 2
            _offer(
                nearest, scores[0], other, out, near + state.knob[14] * max(min(ahead, behind) - near, 0.0)
            )
            _offer(leaders, scores[1], other, back, behind)
            _offer(followers, scores[2], other, out, ahead)


@inlined
def _clash(s: Search, first: Stop, second: Stop, driving: int) -> float:
    """As a distance: the waiting and the lateness that cannot be avoided between two stops."""
    state = s.states[0]
    wait = max(second.opens - first.closes - first.service - driving, 0)
    late = max(first.opens + first.service + driving - second.closes, 0)
    return (state.knob[12] * wait + state.knob[13] * late) / state.pace


@inlined
def _offer(chosen: Any, scores: Any, node: int, length: int, score: float) -> None:
    at = len(chosen) - 1
    if score >= scores[at]:
        return
    while at and score < scores[at - 1]:
        chosen[at], scores[at] = chosen[at - 1], scores[at - 1]
        at -= 1
    chosen[at].node, chosen[at].distance, scores[at] = node, length, score
