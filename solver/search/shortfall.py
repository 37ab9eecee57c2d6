"""Serving the orders that the first plan leaves out.

Broken routes help to squeeze the last orders in. But where they cannot all fit, the prices of a breach climb
to an order's prize, and the search gives up any distance to pass an overload from route to route. So that is
allowed only for a while, and what it finds is kept only if it serves more.
"""

from functools import partial
from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.cooling import Cooling, forbid_breaches, measure
from solver.search.operators.construction import set_routes
from solver.search.rounds import Rounds
from solver.search.state.geography import Geography

_STRICT_SHARE, _LENIENT_SHARE = 0.1, 0.25  # of the time that is left, at most
_FEW, _LENIENT_SHARE_IF_FEW = 2, 0.6  # so few orders are likely to fit after all


def serve_more(s: Any, geography: Geography, rounds: Rounds, *, warm: bool) -> None:
    """From a valid plan to a valid one. It ends as soon as every order is served."""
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
