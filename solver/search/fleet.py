"""Doing with fewer vehicles, on a day when they cost far more than their routes.

The shortest route is emptied, and the search tries to serve its orders on the others. An order's prize grows
for as long as it is left out, so the hard ones get in and leave the easy ones to be placed.
"""

from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.operators.construction import set_routes
from solver.search.rounds import Rounds

_DOMINANT = 2.0  # the fixed costs against all the others
_SHARE = 0.7  # of the budget, at most
_HEAT = 1.0  # times `scale`, like `_PRIZE`
_PRIZE = 0.3  # what an order gains by one iteration of absence
_TROUBLE_SHARE = 0.65  # of the iterations begin at an order that is left out


def shrink_fleet(s: Any, rounds: Rounds) -> None:
    """From a valid plan to the cheapest that was found on the way to ever fewer vehicles."""
    state = s.states[0]
    fixed = s.routes["fixed_price"][s.routes["stops"] > 0].sum()
    if state["missing"] or state["tardy_price"] or fixed <= _DOMINANT * (state["cost"] - fixed):
        return
    prizes, prize_price = s.stops["prize"].copy(), state["prize_price"]
    state["temperature"], state["trouble_share"] = _HEAT * state["scale"], _TROUBLE_SHARE
    state["shrinking"], state["prize_price"] = True, _PRIZE * state["scale"]
    while not state["missing"]:
        s.stops["prize"] = prizes > 0
        if not _empty_a_route(s):
            break
        while state["missing"] and rounds.used < _SHARE:
            rounds.note(anneal(s, rounds.size))
            rounds.report()
    state["shrinking"], state["prize_price"] = False, prize_price
    s.stops["prize"] = prizes
    set_routes(s, s.best_next)
    anneal(s, 0)


def _empty_a_route(s: Any) -> bool:
    stops = s.routes["stops"]
    candidates = np.flatnonzero((stops > 0) & (s.routes["fixed_price"] > 0))
    if not len(candidates) or np.count_nonzero(stops) < 2:
        return False
    route = candidates[stops[candidates].argmin()]
    links = s.nodes["next"].copy()
    links[route] = s.routes["end"][route]
    set_routes(s, links)
    anneal(s, 0)
    return True
