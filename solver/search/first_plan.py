"""A valid plan to begin with. High priorities and far stops are placed first."""

from collections.abc import Callable
from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.cooling import measure
from solver.search.operators.construction import insert_orders, set_routes
from solver.search.rounds import Rounds
from solver.search.state.build import NEAREST
from solver.search.state.layout import Layout
from solver.search.state.neighbours import find_neighbours

_BATCH = 32  # stops between two looks at the clock
_GRACE_S = 0.25  # past the limit, since a first plan is worth far more than none
_INSISTING = 0.1  # of an order's prize: the price of another vehicle, while the first plan is made
_DESCENT = 3  # iterations for each stop, before the plan is measured
_DESCENT_SHARE = 0.3  # of the time, at most


def make_first_plan(s: Any, layout: Layout, start: Any, rounds: Rounds, random: np.random.Generator) -> bool:
    """From the links of the given routes. Returns False if there was no time to begin."""
    stops, scores = np.arange(layout.first_stop, layout.size), np.zeros((3, NEAREST))
    far = s.stops["remoteness"][stops] * random.uniform(0.5, 1, len(stops))
    orders = stops[np.lexsort((-far, -s.stops["prize"][stops]))]
    orders = orders[~s.stops["is_dropoff"][orders]]
    if not _in_batches(lambda batch: find_neighbours(s, batch, scores), stops, rounds):
        return False
    set_routes(s, layout.links([()] * len(layout.vehicles)))
    _in_batches(lambda batch: insert_orders(s, batch, True), orders, rounds)
    state, switch_price = s.states[0], s.states[0]["switch_price"]
    state["switch_price"] = _INSISTING * state["prize_price"] if switch_price else 0
    set_routes(s, start)
    anneal(s, 0)
    _in_batches(lambda batch: insert_orders(s, batch, False), orders, rounds)
    state["switch_price"] = switch_price
    measure(s)
    _descend(s, _DESCENT * len(stops), rounds)
    measure(s)
    return True


def _in_batches(work: Callable[[Any], None], stops: Any, rounds: Rounds) -> bool:
    for first in range(0, len(stops), _BATCH):
        if first and not rounds.is_within(_GRACE_S):
            return False
        work(stops[first : first + _BATCH].astype(np.uint32))
    return True


def _descend(s: Any, iterations: int, rounds: Rounds) -> None:
    """A repeatable run does not count these iterations."""
    anneal(s, 0)
    while rounds.done < iterations and not rounds.stopped:
        if rounds.budget.iterations is None and rounds.used > _DESCENT_SHARE:
            break
        rounds.note(anneal(s, min(rounds.size, iterations - rounds.done)))
        rounds.report()
    rounds.done = 0
