"""How the temperature and the tolerance for broken routes fall over a run. Their scale is the plan's own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from solver.model.problem import HORIZON
from solver.search.anneal import anneal
from solver.search.rounds import Rounds
from solver.search.state.geography import Geography
from solver.search.state.records import FORBIDDEN

_HOTTEST = 3.0  # times `scale`, for routes of `_USUAL_STOPS`; longer routes need more
_WARM = 0.3  # of that, from a plan that is already good
_USUAL_STOPS = 18
_FEW_STOPS = 9  # shorter routes need no less heat
_COLDEST = 0.024
_WITHOUT_WINDOWS = 0.35  # of both, as fewer barriers lie between good plans
_WITH_WORK = 1.7  # of both, if working time is paid, as loading, waiting and breaks add barriers
_LOCAL = 0.4  # the weight in `scale` of the legs between stops, against the whole length for each stop
_LONG_LEG = 1.8
_PRIZE = 20  # an order is worth this many of the dearest routes
_FIRST_PRICE = 8
_RISE = 34  # of a broken route's prices. A long run has time for a gentle one, which does less damage
_GENTLEST_RISE, _STEEPEST_RISE = 1.15, 1.8
_TROUBLE_SHARE = 0.15  # of the iterations begin on a broken route or at an unserved stop
_BROKEN = 0.75  # times the root of the number of routes: how many the prices aim to keep broken at first
_MOST_BROKEN = 0.25  # as a share of the routes
# Times the first heat and the broken routes, in a period. Orders change days through chains of full routes.
_ACROSS_DAYS = 3
_LAST_BROKEN, _FEWEST_BROKEN = 0.1, 0.45  # at the end: as a share of those at first, and as a number
_MENDING_FROM = 0.93  # of the run
_TYPICAL_UNTIL = 0.8
# While mending, prices rise on sound routes too, or an overload would only move from route to route.
_MENDING = 1.5, 1.1, 0.3
_AMPLE_FLEET = 1.5  # vehicles for each one in use; with fewer there is little choice of size
_SMOOTHING_UNTIL, _SMOOTHING_FADE = 0.5, 0.35  # of the jumps in cost from vehicle to vehicle
_MOST_BLENDING = 0.85
_SURCHARGE = 4  # times the fixed price of a vehicle, on a day with second trips
_FELT_PRICE = 80  # times `scale`: a fixed price that needs no surcharge
_SETTLING_ROUNDS = 120
_SETTLING_S = 0.2
_FIRST_TARDY, _LAST_TARDY = 5, 1000  # the price of allowed lateness, against driving


def forbid_breaches(s: Any, geography: Geography) -> None:
    """Prices under which every plan is valid and serves what it can."""
    state, routes = s.states[0], s.routes[: len(s.vans)]
    _price_driving(s, routes)
    state["spacing"], grace = geography.extent / 10, int(s.stops["grace"].max())
    if grace:
        state["tardy_price"] = _LAST_TARDY * state["late_unit"] + routes["fixed_price"].max() / 60
    driving = (
        2 * geography.extent * geography.slowest_pace * s.hours["factor"].max() / s.vans["speed_factor"].min()
    )
    longest = int(s.stops["opens"].max()) + int(s.stops["service"].sum()) + driving
    dearest = (
        routes["fixed_price"] + routes["distance_price"] * geography.extent + routes["work_price"] * longest
    )
    breaches = state["overwork_price"] * longest**2 + state["tardy_price"] * grace
    switches = 2 if state["several_days"] else 1  # of the vehicle, and of the day
    wishes = state["switch_price"] * switches + state["buffer_price"] * s.stops["buffer"].sum()
    state["prize_price"] = _PRIZE * (dearest.max() + breaches + wishes)
    state["rise"] = state["fall"] = 1.0
    state["reach"] = FORBIDDEN
    _set_prices(s, FORBIDDEN, FORBIDDEN)


def _price_driving(s: Any, routes: Any) -> None:
    state = s.states[0]
    state["detour_price"] = np.mean(routes["distance_price"] + routes["work_price"] * state["pace"])
    state["late_unit"] = state["detour_price"] / state["pace"]


def _set_prices(s: Any, late: float, load: float) -> None:
    s.routes["late_price"] = s.states["late_price"] = late
    s.routes["load_price"] = s.states["load_price"] = load


def routes_in_use(s: Any) -> int:
    return int(np.count_nonzero(s.routes["stops"]))


def measure(s: Any) -> None:
    state = s.states[0]
    nodes = s.nodes[state["first_stop"] :]
    served = nodes["route"] < state["vans"]
    if served.any():
        _price_driving(s, s.routes[s.routes["stops"] > 0])
    inner = nodes["leg"][served & (nodes["next"] >= state["first_stop"])]
    for_a_stop = max(1.0, s.routes["distance"].sum() / max(1, served.sum()))
    state["spacing"] = max(1.0, inner.mean()) if len(inner) else for_a_stop
    state["reach"] = _LONG_LEG * state["spacing"]
    state["scale"] = state["detour_price"] * for_a_stop ** (1 - _LOCAL) * state["spacing"] ** _LOCAL
    state["route_stops"] = max(1, int(served.sum())) / max(1, routes_in_use(s))
    state["temperature"] = 4 * _COLDEST * state["scale"]


class Cooling:
    """From its making on, routes may be late or overloaded at a price, unless it is `strict`."""

    def __init__(self, s: Any, iterations: float, *, warm: bool, strict: bool = False) -> None:
        """For plans that get about so many iterations each."""
        state = s.states[0]
        stops, route_stops = s.stops[state["first_stop"] :], max(state["route_stops"], _FEW_STOPS)
        freedom = _ACROSS_DAYS if state["several_days"] else 1
        self._hottest = _HOTTEST * (route_stops / _USUAL_STOPS) ** 0.5 * (_WARM if warm else 1) * freedom
        windowed = float(np.mean(stops["closes"] - stops["opens"] < HORIZON / 2))
        self._scale = state["scale"] * min(1.0, _WITHOUT_WINDOWS + 3 * windowed)
        self._scale *= _WITH_WORK if s.routes["work_price"].any() else 1
        haste = (len(stops) ** 0.5 / max(iterations, 1)) ** 0.5
        self._rise = 1.0 if strict else min(max(1 + _RISE * haste, _GENTLEST_RISE), _STEEPEST_RISE)
        routes = max(1, routes_in_use(s))
        self._broken = min(_BROKEN / routes**0.5, _MOST_BROKEN) * freedom
        self._last_broken = min(max(_LAST_BROKEN, _FEWEST_BROKEN / routes / self._broken), 0.5)
        self._blends = state["sizes_differ"] and len(s.vans) > _AMPLE_FLEET * routes
        self._relieves = s.routes["fixed_price"].any()
        lacking = max(_FELT_PRICE * state["scale"] / max(s.routes["fixed_price"].max(), 1) - 1, 0)
        self._surcharge, state["thrift"] = min(_SURCHARGE, lacking) * (s.vans["max_trips"].max() > 1), 1
        self._tardy_price = state["tardy_price"]
        first_prices = _FIRST_PRICE * state["late_unit"], _FIRST_PRICE * state["scale"]
        self._prices = (FORBIDDEN, FORBIDDEN) if strict else first_prices
        self.reset_prices(s)

    def run(
        self,
        searches: list[Any],
        work: Callable[[int], int],
        rounds: Rounds,
        end: float,
        until: Callable[[], bool] = lambda: False,
    ) -> None:
        """Up to this share of the budget. `work` makes up to so many iterations, and counts them."""
        first, state = rounds.used, searches[0].states[0]
        while (used := rounds.used) < end and not until():
            cooled = (used - first) / (end - first)
            for search in searches:
                self.set(search, cooled)
            rounds.note(work(rounds.size))
            rounds.report(searches[0])
            if cooled < _TYPICAL_UNTIL:
                self._prices = state["late_price"], state["load_price"]
        for search in searches:
            settle(search, rounds)

    def reset_prices(self, s: Any) -> None:
        """To those that were typical before mending drove them up."""
        _set_prices(s, *self._prices)

    def set(self, s: Any, cooled: float) -> None:
        state = s.states[0]
        state["temperature"] = self._scale * self._hottest * (_COLDEST / self._hottest) ** cooled
        state["tardy_price"] = self._tardy_price * (_FIRST_TARDY / _LAST_TARDY) ** (1 - cooled)
        smoothing = max(_SMOOTHING_UNTIL - cooled, 0) / _SMOOTHING_FADE
        state["blending"] = self._blends * min(smoothing, _MOST_BLENDING)
        state["relief"] = self._relieves * min(smoothing, 1)
        state["surcharge"] = self._surcharge * state["thrift"] * state["relief"]
        broken = self._broken * self._last_broken**cooled
        usual = self._rise, self._rise ** (-broken / (1 - broken)), _TROUBLE_SHARE
        state["rise"], state["fall"], state["trouble_share"] = usual if cooled < _MENDING_FROM else _MENDING


def settle(s: Any, rounds: Rounds) -> None:
    """Works on the broken routes, at ever higher prices, until none is left."""
    state = s.states[0]
    state["rise"], state["fall"], state["trouble_share"] = 3.0, 1.5, 0.9
    state["blending"] = state["relief"] = state["surcharge"] = 0
    state["temperature"] = min(state["temperature"], _COLDEST * state["scale"])
    anneal(s, 0)
    for _ in range(_SETTLING_ROUNDS):
        if not state["broken"] or not rounds.is_within(_SETTLING_S):
            break
        state["until_repricing"] = 0
        anneal(s, min(40 * int(state["broken"]) + 80, max(200, 4 * rounds.size)))
