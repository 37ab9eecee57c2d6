"""Doing with fewer vehicles, on a day when they cost far more than their routes.

The shortest route is emptied, and the search tries to serve its orders on the others. An order's prize grows
for as long as it is left out, so the hard ones get in and leave the easy ones to be placed. The days of
a period take turns at this, until each has failed once.
"""

from collections import deque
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
    days = deque(dict.fromkeys(s.vans["day"][_by_length(s)]))
    while days and rounds.used < _SHARE:
        s.stops["prize"] = prizes > 0
        until, day = rounds.used + (_SHARE - rounds.used) / len(days), days.popleft()
        if _do_without_a_route(s, day, rounds, until):
            days.append(day)
    state["shrinking"], state["prize_price"] = False, prize_price
    s.stops["prize"] = prizes
    set_routes(s, s.best_next)
    anneal(s, 0)


def _by_length(s: Any) -> Any:
    """Return the routes whose fixed price could be saved, from the one with the fewest stops."""
    stops = s.routes["stops"]
    routes = np.flatnonzero((stops > 0) & (s.routes["fixed_price"] > 0))
    return routes[np.argsort(stops[routes], kind="stable")]


def _do_without_a_route(s: Any, day: int, rounds: Rounds, until: float) -> bool:
    """Empty the day's shortest route. It is put back unless all is served by this share of the budget."""
    routes, before = _by_length(s), s.nodes["next"].copy()
    routes = routes[s.vans["day"][routes] == day]
    if not len(routes) or np.count_nonzero(s.routes["stops"]) < 2:
        return False
    links = before.copy()
    links[routes[0]] = s.routes["end"][routes[0]]
    set_routes(s, links)
    anneal(s, 0)
    while s.states[0]["missing"] and rounds.used < until:
        rounds.note(anneal(s, rounds.size))
        rounds.report()
    if s.states[0]["missing"]:
        set_routes(s, before)
        return False
    return True
