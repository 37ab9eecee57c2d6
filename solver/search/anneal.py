"""The loop of the search: ruin, recreate, accept."""

import math

from solver.search.chance import below, happens, uniform
from solver.search.costs import is_broken, plain_cost, reprice
from solver.search.jit import compiled, entry, inlined, whole
from solver.search.journal import keep, reject
from solver.search.penalties import adapt_prices
from solver.search.reconnect import reconnect
from solver.search.records import Search
from solver.search.recreate import recreate
from solver.search.ruin import ruin


@entry
def anneal(s: Search, iterations: int) -> int:
    """Returns how many iterations it made before another thread finished."""
    state = s.states[0]
    _take_stock(s)
    pause, saved = len(s.nodes) >> 7, -len(s.nodes)  # a large plan is not copied at each small gain
    iteration = 0
    while iteration < iterations and state.seeds and not (s.halt[0] and state.best_missing < 0):
        iteration += 1
        state.until_repricing -= 1
        if state.until_repricing < 0:
            state.until_repricing = whole(state.knob[30] * math.sqrt(state.seeds / 1000))
            adapt_prices(s)
        if iteration - saved >= pause and _save_if_best(s):
            saved = iteration
        seed = _next_seed(s)
        threshold = -state.temperature * math.log(uniform(state))
        if happens(state, state.knob[8]):
            reconnect(s, seed)
        if ruin(s, seed) and recreate(s, threshold, False) and _change(s) < threshold:
            _accept(s)
        else:
            reject(s)
    s.halt[0] = True
    _save_if_best(s)
    return iteration


@compiled
def _take_stock(s: Search) -> None:
    """Python may have changed prices and ownership since the last call."""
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
        state.missing += s.stops[index].worth * (route == state.unserved)
        if route != state.foreign:
            s.seeds[state.seeds] = index
            state.seeds += 1
            if route == state.unserved or is_broken(s.routes[route]):
                s.troubles[state.troubles] = index
                state.troubles += 1


@inlined
def _next_seed(s: Search) -> int:
    """Mostly a stop with a number near the last seed's, whose surroundings are still in the CPU's cache."""
    state = s.states[0]
    if state.troubles and happens(state, state.trouble_share):
        return s.troubles[below(state, state.troubles)]
    if happens(state, state.knob[19]):
        state.seed = below(state, state.seeds)
    return s.seeds[(state.seed + below(state, 32)) % state.seeds]


@inlined
def _change(s: Search) -> float:
    """Summed afresh, as a running sum loses small amounts beside a large penalty."""
    state = s.states[0]
    change = 0.0
    for entry in range(state.noted_routes):
        index = s.noted_routes[entry]
        change += s.routes[index].cost - s.kept_routes[index].cost
    return change - state.worth_price * state.gain


@inlined
def _accept(s: Search) -> None:
    state = s.states[0]
    for entry in range(state.noted_routes):
        new, old = s.routes[s.noted_routes[entry]], s.kept_routes[s.noted_routes[entry]]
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
