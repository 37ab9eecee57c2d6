"""The links between nodes."""

from solver.search.compile.jit import inlined
from solver.search.state.journal import edit_node
from solver.search.state.legs import distance, drive
from solver.search.state.records import Search


@inlined
def link(s: Search, before: int, after: int) -> None:
    first, second = edit_node(s, before), edit_node(s, after)
    first.next, second.prev = after, before
    first.leg = length = distance(s, first.place, second.place)
    first.drive = drive(s, first.place, second.place, length)


@inlined
def release(s: Search, index: int) -> None:
    node = edit_node(s, index)
    node.route = node.trip = s.states[0].unserved


@inlined
def is_stop(s: Search, index: int) -> bool:
    return index >= s.states[0].first_stop


@inlined
def is_reload(s: Search, index: int) -> bool:
    return s.states[0].vans <= index < s.states[0].unserved


@inlined
def link_after(s: Search, before: int, index: int) -> None:
    link(s, index, s.nodes[before].next)
    link(s, before, index)
