"""How the temperature and the tolerance for broken routes fall over a run. Their scale is the plan's own."""

from typing import Any

import numpy as np

from solver.model.costs import Prices
from solver.model.problem import HORIZON, UNREACHABLE
from solver.search.anneal import anneal
from solver.search.state.geography import Geography
from solver.search.state.records import FORBIDDEN

_HOTTEST = 3.0  # times `scale`, for routes of `_USUAL_STOPS`; longer routes need more
_USUAL_STOPS = 18
_WARM = 0.3  # of that, from a plan that is already good
_COLDEST = 0.024
_WITHOUT_WINDOWS = 0.35  # of both, as fewer barriers lie between good plans
_LOCAL = 0.4  # the weight in `scale` of the legs between stops, against the whole length for each stop
_LONG_LEG = 1.8
_PRIZE = 20  # an order is worth this many of the dearest routes
_FIRST_PRICE = 8
_RISE = 1.5
_FIRST_BROKEN, _LAST_BROKEN = 0.12, 0.009  # the share of routes that prices aim to keep broken
_MENDING_FROM = 0.93  # of the run
_MENDING_RISE = 1.1  # for the sound routes too, or an overload would only move from route to route
_SETTLING_ROUNDS = 120


def forbid_breaches(s: Any, geography: Geography, prices: Prices) -> None:
    """Prices under which every plan is valid and serves what it can."""
    state = s.states[0]
    farthest = int(geography.remoteness.max(initial=1, where=geography.remoteness < UNREACHABLE))
    longest = int(s.stops["opens"].max()) + int(s.stops["service"].sum()) + 2 * farthest * geography.pace
    state["prize_price"] = _PRIZE * (
        prices.distance * farthest + prices.work * longest + prices.overwork_cost(longest)
    )
    state["detour_price"] = prices.distance + prices.work * geography.pace
    state["late_unit"] = state["detour_price"] / geography.pace
    state["rise"] = state["fall"] = 1.0
    s.routes["late_price"] = s.routes["load_price"] = state["reach"] = FORBIDDEN


def routes_in_use(s: Any) -> int:
    return int(np.count_nonzero(s.routes["stops"]))


def measure(s: Any) -> None:
    state = s.states[0]
    nodes = s.nodes[state["first_stop"] :]
    served = nodes["route"] < state["vans"]
    inner = nodes["leg"][served & (nodes["next"] >= state["first_stop"])]
    for_a_stop = max(1.0, s.routes["distance"].sum() / max(1, served.sum()))
    state["spacing"] = max(1.0, inner.mean()) if len(inner) else for_a_stop
    state["reach"] = _LONG_LEG * state["spacing"]
    state["scale"] = state["detour_price"] * for_a_stop ** (1 - _LOCAL) * state["spacing"] ** _LOCAL
    state["route_stops"] = max(1, int(served.sum())) / max(1, routes_in_use(s))
    state["temperature"] = 4 * _COLDEST * state["scale"]


class Cooling:
    """From its making on, routes may be late or overloaded at a price."""

    def __init__(self, s: Any, *, warm: bool) -> None:
        state = s.states[0]
        self._hottest = _HOTTEST * (state["route_stops"] / _USUAL_STOPS) ** 0.5 * (_WARM if warm else 1)
        stops = s.stops[state["first_stop"] :]
        windowed = float(np.mean(stops["closes"] - stops["opens"] < HORIZON / 2))
        self._scale = state["scale"] * min(1.0, _WITHOUT_WINDOWS + 3 * windowed)
        s.routes["late_price"] = _FIRST_PRICE * state["late_unit"]
        s.routes["load_price"] = _FIRST_PRICE * state["scale"]

    def set(self, s: Any, used: float) -> None:
        state = s.states[0]
        state["temperature"] = self._scale * self._hottest * (_COLDEST / self._hottest) ** used
        broken = _FIRST_BROKEN * (_LAST_BROKEN / _FIRST_BROKEN) ** used if used < _MENDING_FROM else 0.0
        state["rise"], state["fall"] = _RISE, _RISE ** (-broken / (1 - broken)) if broken else _MENDING_RISE
        state["trouble_share"] = 0.03 if broken else 0.3


def settle(s: Any) -> None:
    """Works on the broken routes, at ever higher prices, until none is left."""
    state = s.states[0]
    state["rise"], state["fall"], state["trouble_share"] = 3.0, 1.5, 0.9
    state["temperature"] = min(state["temperature"], _COLDEST * state["scale"])
    anneal(s, 0)
    for _ in range(_SETTLING_ROUNDS):
        if not state["broken"]:
            break
        state["until_repricing"] = 0
        anneal(s, 40 * int(state["broken"]) + 80)
