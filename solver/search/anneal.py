"""The loop of the search: change the plan, then accept or reject."""

import math

from solver.search.compile.jit import compiled, entry, inlined, whole
from solver.search.compile.reference import by_reference
from solver.search.evaluation.costs import is_broken, plain_cost, reprice
from solver.search.evaluation.penalties import adapt_prices
from solver.search.evaluation.sizes import blend_prices
from solver.search.operators.reconnect import reconnect
from solver.search.operators.recreate import recreate
from solver.search.operators.ruin import ruin
from solver.search.state.chance import below, happens, uniform
from solver.search.state.journal import keep, keep_all, list_trip, reject
from solver.search.state.records import INFINITE, Search

_RECONNECTING = 0.68  # the share of iterations
_RECONNECTING_IF_SHRINKING = 0.1
_REPRICING_EVERY = 24  # iterations, times the square root of the number of stops
_SEED_STRIDE = 104_729  # a prime above any number of stops, so that each stop gets its turn


@entry
def anneal(search: Search, iterations: int) -> int:
    """Returns how many iterations it made before it was halted."""
    s = by_reference(search)
    state = s.states[0]
    _take_stock(s)
    pause, saved = len(s.nodes) >> 7, -len(s.nodes)  # a large plan is not copied at each small gain
    iteration = 0
    while iteration < iterations and state.seeds and not s.halt[0]:
        iteration += 1
        if state.shrinking and not _count_absences(s):
            break
        state.until_repricing -= 1
        if state.until_repricing < 0:
            state.until_repricing = whole(_REPRICING_EVERY * math.sqrt(state.seeds))
            adapt_prices(s)
        if iteration - saved >= pause and _save_if_best(s):
            saved = iteration
        if _try_change(s, _next_seed(s), -state.temperature * math.log(uniform(state))):
            _accept(s)
        else:
            reject(s)
    _save_if_best(s)
    return iteration


@inlined
def _try_change(s: Search, seed: int, threshold: float) -> bool:
    """A reconnection that costs too much by itself gets a ruin and recreate to make up for it."""
    state = s.states[0]
    if happens(state, _RECONNECTING_IF_SHRINKING if state.shrinking else _RECONNECTING):
        reconnect(s, seed)
        if not state.noted_routes or _change(s) < threshold:
            return True
    return ruin(s, seed) and recreate(s, threshold, False) and _change(s) < threshold


@compiled
def _take_stock(s: Search) -> None:
    """Python may have changed the plan, the prices or what is foreign since the last call."""
    state = s.states[0]
    state.cost, state.tardy, state.broken, state.missing = 0.0, 0, 0, 0
    state.seeds = state.troubles = state.in_use = 0
    for index in range(state.unserved):
        trip = s.routes[index]
        trip.listed = False
        if index < state.vans:
            if state.sizes_differ:
                blend_prices(s, index)
            reprice(state, trip)
            state.cost, state.tardy = state.cost + plain_cost(state, trip), state.tardy + trip.tardy
            state.broken += is_broken(trip)
        if trip.stops or (
            s.vans[index].underway if index < state.vans else s.nodes[index].route < state.vans
        ):
            list_trip(s, index)
        s.kept_routes[index] = trip
    keep_all(s)
    for index in range(state.first_stop, len(s.nodes)):
        route = s.nodes[index].route
        state.missing += s.stops[index].prize * (route == state.unserved)
        if route != state.foreign:
            s.seeds[state.seeds] = index
            state.seeds += s.focus[index]
            if route == state.unserved or is_broken(s.routes[route]):
                s.troubles[state.troubles] = index
                state.troubles += 1


@inlined
def _next_seed(s: Search) -> int:
    state = s.states[0]
    if state.troubles and happens(state, state.trouble_share):
        return s.troubles[below(state, state.troubles)]
    state.seed = (state.seed + _SEED_STRIDE) % state.seeds
    return s.seeds[state.seed]


@inlined
def _change(s: Search) -> float:
    """Summed afresh, as a running sum loses small amounts beside a large penalty.

    While the fleet is shrinking, the number of routes must stay as it is.
    """
    state = s.states[0]
    change, opened = 0.0, 0
    for note in range(state.noted_routes):
        index = s.noted_routes[note]
        change += s.routes[index].cost - s.kept_routes[index].cost
        opened += whole(s.routes[index].stops > 0) - whole(s.kept_routes[index].stops > 0)
    return INFINITE if state.shrinking and opened else change - state.prize_price * state.gain


@inlined
def _accept(s: Search) -> None:
    state = s.states[0]
    for note in range(state.noted_routes):
        new, old = s.routes[s.noted_routes[note]], s.kept_routes[s.noted_routes[note]]
        state.cost += plain_cost(state, new) - plain_cost(state, old)
        state.tardy += new.tardy - old.tardy
        state.broken += whole(is_broken(new)) - whole(is_broken(old))
    state.missing -= state.gain
    if state.shrinking:
        _list_absent(s)
    keep(s)


@inlined
def _count_absences(s: Search) -> bool:
    """Raises the prize of each order that is left out. Returns whether there is one."""
    state = s.states[0]
    for note in range(state.troubles):
        stop = s.stops[s.troubles[note]]
        stop.prize += not stop.is_dropoff
        state.missing += not stop.is_dropoff
    return state.missing > 0


@inlined
def _list_absent(s: Search) -> None:
    state = s.states[0]
    count, state.troubles = state.troubles, 0
    for note in range(count):
        s.troubles[state.troubles] = s.troubles[note]
        state.troubles += not s.nodes[s.troubles[note]].noted
    for note in range(state.noted_nodes):
        index = s.noted_nodes[note]
        if index >= state.first_stop and s.nodes[index].route == state.unserved:
            s.troubles[state.troubles] = index
            state.troubles += 1


@inlined
def _save_if_best(s: Search) -> bool:
    state = s.states[0]
    best = state.best_missing, state.best_tardy, state.best_cost
    if state.broken or state.blending or (state.missing, state.tardy, state.cost * (1 + 1e-12)) >= best:
        return False
    state.best_missing, state.best_tardy, state.best_cost = state.missing, state.tardy, state.cost
    for index in range(len(s.nodes)):
        s.best_next[index] = s.nodes[index].next
    return True
