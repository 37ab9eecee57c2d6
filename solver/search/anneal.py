"""The loop of the search: change the plan, then accept or reject."""

import math

from solver.search.compile.jit import compiled, entry, inlined, whole
from solver.search.evaluation.costs import is_broken, plain_cost, reprice
from solver.search.evaluation.penalties import adapt_prices
from solver.search.operators.reconnect import reconnect
from solver.search.operators.recreate import recreate
from solver.search.operators.ruin import ruin
from solver.search.state.chance import below, happens, uniform
from solver.search.state.journal import keep, reject
from solver.search.state.records import Search

_RECONNECTING = 0.55  # the share of iterations
_REPRICING_EVERY = 24  # iterations, times the square root of the number of stops
_SEED_STRIDE = 104_729  # a prime above any number of stops, so that each stop gets its turn


@entry
def anneal(s: Search, iterations: int) -> int:
    """Returns how many iterations it made before it was halted."""
    state = s.states[0]
    _take_stock(s)
    pause, saved = len(s.nodes) >> 7, -len(s.nodes)  # a large plan is not copied at each small gain
    iteration = 0
    while iteration < iterations and state.seeds and not s.halt[0]:
        iteration += 1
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
    if happens(state, _RECONNECTING):
        reconnect(s, seed)
        if not state.noted_routes or _change(s) < threshold:
            return True
    return ruin(s, seed) and recreate(s, threshold, False) and _change(s) < threshold


@compiled
def _take_stock(s: Search) -> None:
    """Python may have changed the plan, the prices or what is foreign since the last call."""
    state = s.states[0]
    state.cost, state.broken, state.missing, state.seeds, state.troubles = 0.0, 0, 0, 0, 0
    for index in range(len(s.routes)):
        if index < state.vans:
            reprice(state, s.routes[index])
            state.cost += plain_cost(state, s.routes[index])
            state.broken += is_broken(s.routes[index])
        s.kept_routes[index] = s.routes[index]
    state.change = 0.0
    for index in range(len(s.nodes)):
        s.kept_nodes[index] = s.nodes[index]
    for index in range(state.first_stop, len(s.nodes)):
        route = s.nodes[index].route
        state.missing += s.stops[index].prize * (route == state.unserved)
        if route != state.foreign:
            s.seeds[state.seeds] = index
            state.seeds += 1
            if route == state.unserved or is_broken(s.routes[route]):
                s.troubles[state.troubles] = index
                state.troubles += 1
    state.seed = below(state, state.seeds)


@inlined
def _next_seed(s: Search) -> int:
    state = s.states[0]
    if state.troubles and happens(state, state.trouble_share):
        return s.troubles[below(state, state.troubles)]
    state.seed = (state.seed + _SEED_STRIDE) % state.seeds
    return s.seeds[state.seed]


@inlined
def _change(s: Search) -> float:
    """Summed afresh, as a running sum loses small amounts beside a large penalty."""
    state = s.states[0]
    change = 0.0
    for note in range(state.noted_routes):
        index = s.noted_routes[note]
        change += s.routes[index].cost - s.kept_routes[index].cost
    return change - state.prize_price * state.gain


@inlined
def _accept(s: Search) -> None:
    state = s.states[0]
    for note in range(state.noted_routes):
        new, old = s.routes[s.noted_routes[note]], s.kept_routes[s.noted_routes[note]]
        state.cost += plain_cost(state, new) - plain_cost(state, old)
        state.broken += whole(is_broken(new)) - whole(is_broken(old))
    state.missing -= state.gain
    keep(s)


@inlined
def _save_if_best(s: Search) -> bool:
    state = s.states[0]
    if state.broken or (state.missing, state.cost + 1e-4) >= (state.best_missing, state.best_cost):
        return False
    state.best_missing, state.best_cost = state.missing, state.cost
    for index in range(len(s.nodes)):
        s.best_next[index] = s.nodes[index].next
    return True
