"""What a route costs under each objective."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from solver.model.problem import Problem, Rates, Vehicle

TIE_BREAK = 1e-3  # of two plans that take as long, the shorter wins
EVEN_WITHIN = 0.05  # this far over the mean, a further second of work costs as much as a second's driving
SWITCH_SHARE = 0.6  # of the driving for a usual order: the price of missing its preferred vehicle or day
BUFFER_SHARE = 0.4  # of a second's driving: the price of each second taken from a buffer
_LONG_DAY_M, _LONG_DAY_S = 1_000_000, 86_400
_USUAL_SPEED = 10  # metres a second, only to compare a rate for time with one for distance


class Totals(Protocol):
    """The figures of a timed route that have a price."""

    @property
    def distance(self) -> int: ...
    @property
    def driving(self) -> int: ...
    @property
    def work(self) -> int: ...
    @property
    def cost(self) -> float: ...
    @property
    def used(self) -> bool: ...
    @property
    def switches(self) -> int: ...
    @property
    def buffer_used(self) -> int: ...


class Prices(NamedTuple):
    """The weights that an objective gives to the parts of a route's cost."""

    distance: float = 1.0
    work: float = 0.0
    overwork: float = 0.0  # of the square of the work past `fair_share`
    fair_share: float = 0.0
    money: float = 0.0  # of what the vehicle's own rates come to
    vehicle: float = 0.0  # of using a vehicle at all
    switch: float = 0.0  # of each order that misses its preferred vehicle, or its planned day
    buffer: float = 0.0  # of each second taken from a buffer

    def rates(self, vehicle: Vehicle) -> Rates:
        """Those of distance, work and use, as the rates of one vehicle."""
        fixed, per_metre, per_second = (self.money * rate for rate in vehicle.rates)
        return Rates(fixed + self.vehicle, per_metre + self.distance, per_second + self.work)

    def overwork_cost(self, work: Any) -> Any:
        """Of one route, or of an array of routes."""
        return self.overwork * np.maximum(work - self.fair_share, 0.0) ** 2 if self.overwork else 0.0

    def cost(self, route: Totals) -> float:
        linear = self.distance * route.distance + self.work * route.work + self.money * route.cost
        wishes = self.switch * route.switches + self.buffer * route.buffer_used
        return float(linear + wishes + self.vehicle * route.used + self.overwork_cost(route.work))


def prices_for(problem: Problem, schedules: Sequence[Totals] = ()) -> Prices:
    """`balanced` takes its fair share from the plan so far, and without one prices distance alone."""
    prices = _objective_prices(problem, schedules)
    if not problem.vehicles or not (problem.has_preferences or problem.has_buffers):
        return prices
    mean = Rates(*np.mean([prices.rates(vehicle) for vehicle in problem.vehicles], axis=0))
    distance, drive = problem.radius
    outward = float(mean.cost(distance, drive, fixed=False))
    switch = SWITCH_SHARE * outward * _radii_for_an_order(problem)
    return prices._replace(switch=switch, buffer=BUFFER_SHARE * outward / drive)


def _radii_for_an_order(problem: Problem) -> float:
    """The way on from a neighbour, if orders are spread over a disc, and a share of the way out and home."""
    count = len(problem.deliveries) - len(problem.dormant(()))
    routes = len({order.preferred for order in problem.deliveries} - {None})
    return 2 / math.sqrt(count / problem.days) + 2 * routes / count


def _objective_prices(problem: Problem, schedules: Sequence[Totals]) -> Prices:
    if problem.objective in ("cost", "vehicles"):
        return _money_prices(problem)
    if problem.objective == "time":
        return Prices(distance=TIE_BREAK, work=1.0)
    work = sum(route.work for route in schedules)
    if problem.objective == "distance" or not work:
        return Prices()
    share = work / len(schedules)
    speed = max(1, sum(route.distance for route in schedules)) / max(1, sum(r.driving for r in schedules))
    return Prices(overwork=speed / (2 * EVEN_WITHIN * share), fair_share=share)


def _money_prices(problem: Problem) -> Prices:
    """Where distance is free it still breaks ties. `vehicles` adds more for each than a long day costs."""
    rates = [vehicle.rates for vehicle in problem.vehicles] or [Rates()]
    fixed, per_metre, per_second = map(max, zip(*rates, strict=True))
    distance = 0.0
    if not all(rate.per_metre for rate in rates):
        distance = TIE_BREAK * (per_metre + per_second / _USUAL_SPEED or fixed / _LONG_DAY_M) or 1.0
    long_day = Rates(fixed, per_metre + distance, per_second).cost(_LONG_DAY_M, _LONG_DAY_S)
    return Prices(distance, money=1.0, vehicle=long_day if problem.objective == "vehicles" else 0.0)
