"""A valid plan to begin with, which serves as many orders as it can."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.cooling import Cooling, forbid_breaches, measure
from solver.search.operators.construction import insert_orders, set_routes
from solver.search.rounds import Rounds
from solver.search.state.activities import day_bits
from solver.search.state.build import NEAREST
from solver.search.state.choices import note_choices
from solver.search.state.geography import Geography
from solver.search.state.layout import Layout
from solver.search.state.neighbours import find_neighbours

_BATCH = 32  # stops between two looks at the clock
_GRACE_S = 0.25  # past the limit, since a first plan is worth far more than none
_INSISTING = 0.1  # of an order's prize: the price of another vehicle, while the first plan is made
_DESCENT = 3  # iterations for each stop, before the plan is measured
_DESCENT_SHARE = 0.3  # of the time, at most
_STRICT_SHARE, _LENIENT_SHARE = 0.1, 0.25  # of the time that is left, at most
_FEW, _LENIENT_SHARE_IF_FEW = 2, 0.6  # so few orders are likely to fit after all


def make_first_plan(s: Any, layout: Layout, start: Any, rounds: Rounds, random: np.random.Generator) -> bool:
    """Add the orders to the routes linked in `start`, high priorities and far stops first.

    Returns False if there was no time to begin.
    """
    stops, scores = np.arange(layout.first_stop, layout.size), np.zeros((3, NEAREST))
    far = s.stops["remoteness"][stops] * random.uniform(0.5, 1, len(stops))
    orders = stops[np.lexsort((-far, -s.stops["prize"][stops]))]
    orders = orders[~s.stops["is_dropoff"][orders]]
    days = day_bits(layout)
    if not _in_batches(lambda batch: find_neighbours(s, batch, days, scores), stops, rounds):
        return False
    set_routes(s, layout.links([()] * len(layout.vehicles)))
    _in_batches(lambda batch: insert_orders(s, batch, True), orders, rounds)
    note_choices(s, layout)
    state, switch_price = s.states[0], s.states[0]["switch_price"]
    state["switch_price"] = _INSISTING * state["prize_price"] if switch_price else 0
    s.best_next[:] = start  # the answer, if the search finds fault with it and has no time to mend that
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


def serve_more(s: Any, geography: Geography, rounds: Rounds, *, warm: bool) -> None:
    """Try to serve the orders that the first plan leaves out, and stop as soon as all are served.

    Broken routes help to squeeze the last orders in. But where they cannot all fit, the price of a breach
    climbs to an order's prize, and the search gives up any distance to pass an overload from route to route.
    So broken routes are allowed only for a while, and the result is kept only if it serves more.
    """
    state = s.states[0]
    for strict in (True, False):
        if not state["missing"]:
            return
        links, missing = s.nodes["next"].copy(), state["missing"]
        share = _STRICT_SHARE if strict else _lenient_share(s)
        end = rounds.used + share * (1 - rounds.used)
        cooling = Cooling(s, share * rounds.iterations_left, warm=warm, strict=strict)
        cooling.run([s], partial(anneal, s), rounds, end, until=lambda: not state["best_missing"])
        forbid_breaches(s, geography)
        set_routes(s, s.best_next if strict or state["best_missing"] < missing else links)
        measure(s)
        anneal(s, 0)


def _lenient_share(s: Any) -> float:
    left_out = np.count_nonzero(s.stops["prize"][s.nodes["route"] == s.states[0]["unserved"]])
    return _LENIENT_SHARE_IF_FEW if left_out <= _FEW else _LENIENT_SHARE
