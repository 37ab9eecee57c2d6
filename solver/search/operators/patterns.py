"""Giving up the pattern that a choice follows, and taking the one that the routes show.

The stops outside the pattern that a plan follows are dormant. They earn no prize and are not missed.
"""

from solver.search.compile.jit import compiled, inlined, whole
from solver.search.evaluation.rebuild import refresh
from solver.search.operators.edits import cut, take_out
from solver.search.state.chance import happens
from solver.search.state.journal import edit_node
from solver.search.state.records import ChoiceData, Search


@inlined
def member(s: Search, choice: ChoiceData, rank: int) -> int:
    return whole(s.members[choice.first_member + rank])


@inlined
def may_reopen(s: Search, index: int) -> bool:
    """Whether no stop of this order's choice belongs to another thread."""
    choice, rank = s.choices[s.stops[index].choice], 0
    while rank < choice.members and s.nodes[member(s, choice, rank)].route != s.states[0].foreign:
        rank += 1
    return rank == choice.members


@inlined
def wake(s: Search, index: int) -> None:
    s.states[0].gain -= s.stops[index].prize
    _set_route(s, index, s.states[0].unserved)


@inlined
def _set_route(s: Search, index: int, route: int) -> None:
    for stop in (whole(index), whole(s.stops[index].partner or index)):
        node = edit_node(s, stop)
        node.route = node.trip = route


@compiled
def reopen_choices(s: Search, share: float) -> None:
    """Give up the patterns of this share of the removed orders, and of those that are dormant.

    All stops of such a choice become dormant, and one of them stands for it among the removed orders.
    """
    state, count = s.states[0], s.states[0].removed
    for entry in range(count):
        index = s.removed[entry]
        number = s.stops[index].choice
        wanted = s.nodes[index].route == state.dormant or (number > 0 and happens(state, share))
        if wanted and may_reopen(s, index):
            _give_up(s, s.choices[number], count)
    state.removed = 0
    for entry in range(count):
        index = s.removed[entry]
        s.removed[state.removed] = index
        state.removed += s.nodes[index].route != state.dormant or not _is_listed(s, s.stops[index].choice)


@inlined
def _is_listed(s: Search, number: int) -> bool:
    entry = 0
    while entry < s.states[0].removed and s.stops[s.removed[entry]].choice != number:
        entry += 1
    return entry < s.states[0].removed


@inlined
def _give_up(s: Search, choice: ChoiceData, removed: int) -> None:
    state = s.states[0]
    for rank in range(choice.members):
        index = member(s, choice, rank)
        route, before = whole(s.nodes[index].route), whole(s.nodes[index].prev)
        if route == state.dormant:
            continue
        if route < state.vans:
            after = cut(s, index, 1)
            if s.stops[index].partner:
                after = cut(s, s.stops[index].partner, 1)
            state.removed = removed
            refresh(s, route, before, after, True)
        state.gain += s.stops[index].prize
        _set_route(s, index, state.dormant)


@compiled
def follow_patterns(s: Search) -> None:
    """Give each choice the pattern of which the routes serve the most, and take its other stops off them.

    The routes must then be rebuilt.
    """
    state = s.states[0]
    for number in range(1, len(s.choices) * state.choices):
        choice = s.choices[number]
        followed = _most_served(s, choice)
        for rank in range(choice.members):
            index, wanted = member(s, choice, rank), followed >> rank & 1
            if s.nodes[index].route < state.vans and not wanted:
                take_out(s, index)
                if s.stops[index].partner:
                    take_out(s, s.stops[index].partner)
            if s.nodes[index].route >= state.vans:
                _set_route(s, index, state.unserved if wanted else state.dormant)


@inlined
def _most_served(s: Search, choice: ChoiceData) -> int:
    """Of equal patterns, it is the shortest and then the first, as in `pattern_followed`."""
    best, most = 0, (-1, 0)
    for at in range(choice.first_pattern, choice.first_pattern + choice.patterns):
        served = visits = 0
        for rank in range(choice.members):
            wanted = s.patterns[at] >> rank & 1
            served += wanted * (s.nodes[member(s, choice, rank)].route < s.states[0].vans)
            visits += wanted
        if (served, -visits) > most:
            best, most = s.patterns[at], (served, -visits)
    return best
