"""Brings a route's loads, times and cost up to date, doing only what the day's constraints need."""

from solver.search.compile.jit import compiled, inlined
from solver.search.evaluation.costs import reprice
from solver.search.evaluation.durations import retime, time_ends
from solver.search.evaluation.loads import beyond_limits, reweigh, weigh
from solver.search.evaluation.rules.sequence import count_out_of_turn
from solver.search.evaluation.sizes import blend_prices
from solver.search.evaluation.times import time_route
from solver.search.evaluation.trips import survey_trips, tidy_calls
from solver.search.state.records import INFINITE, Search


@compiled
def rebuild(s: Search, index: int) -> None:
    """From its links alone."""
    state, route = s.states[0], s.routes[index]
    allowed = not state.reloads or tidy_calls(s, index)
    allowed &= survey_trips(s, index)
    if state.tracks_work:
        time_ends(s, index)
        retime(s, index, index, route.end)
    elif state.timed:
        time_route(s, index)
    _settle(s, index, weigh(s, index))
    if not allowed:  # at this cost the iteration is dropped
        route.cost = state.change = INFINITE


@inlined
def refresh(s: Search, index: int, before: int, after: int, reshaped: bool) -> None:
    """After stops were attached or cut between these two nodes, which may have `reshaped` its trips."""
    state = s.states[0]
    if state.needs_full_rebuild and reshaped:
        rebuild(s, index)
        return
    if state.tracks_work:
        retime(s, index, before, after)
    _settle(s, index, weigh(s, index) if state.loads_vary or state.reloads else reweigh(s, s.routes[index]))


@inlined
def _settle(s: Search, index: int, overloaded: float) -> None:
    state, route = s.states[0], s.routes[index]
    route.overload = overloaded
    if state.limited:
        route.overload += beyond_limits(s, index, route.orders, route.distance)
    if state.sequenced:
        route.overload += count_out_of_turn(s, index)
    if state.sizes_differ:
        blend_prices(s, index)
    reprice(state, route)
