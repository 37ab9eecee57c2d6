"""Lays a task out as the arrays of a search, and reads routes back from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from solver.budget import Watch
from solver.engines.subproblem import Subproblem
from solver.model.amounts import padded
from solver.model.costs import Prices
from solver.model.problem import HORIZON, NO_LIMIT, Load, Problem, Route
from solver.search.state import records
from solver.search.state.geography import Geography, geography_of
from solver.search.state.records import Search, table, table_like

NEAREST = 64  # neighbours through which a ruin spreads
_ADJOINING = 36  # neighbours tried as the stop before, and as many as the stop after
_PRIZE_BITS = 40  # priorities share this range, each outweighing up to 1,024 orders of the next


@dataclass(frozen=True, slots=True)
class Layout:
    """Which vehicle each route of the search is, and which delivery each stop."""

    problem: Problem
    vehicles: list[int]
    deliveries: list[int]
    reloads: int

    @property
    def unserved(self) -> int:
        return len(self.vehicles) + self.reloads

    @property
    def first_end(self) -> int:
        return self.unserved + 2

    @property
    def first_stop(self) -> int:
        return self.first_end + len(self.vehicles)

    @property
    def size(self) -> int:
        return self.first_stop + len(self.deliveries)

    def links(self, routes: Sequence[Route]) -> Any:
        """The node after each node."""
        following = np.zeros(self.size, np.uint32)
        node_of = {delivery: self.first_stop + at for at, delivery in enumerate(self.deliveries)}
        reloads = iter(range(len(self.vehicles), self.unserved))
        for start, vehicle in enumerate(self.vehicles):
            path = [node_of[step] if isinstance(step, int) else next(reloads) for step in routes[vehicle]]
            following[[start, *path]] = [*path, self.first_end + start]
        return following

    def routes(self, links: Any) -> list[Route]:
        following, first_stop = links.tolist(), self.first_stop
        routes: list[Route] = [()] * len(self.vehicles)
        for start, vehicle in enumerate(self.vehicles):
            reload, steps, at = Load(self.problem.vehicles[vehicle].depot), [], start
            while (at := following[at]) != self.first_end + start:
                steps.append(self.deliveries[at - first_stop] if at >= first_stop else reload)
            routes[vehicle] = tuple(steps)
        return routes


def search_for(task: Subproblem, prices: Prices, watch: Watch) -> tuple[Search, Layout, Geography]:
    problem = task.problem
    geography = geography_of(problem, watch)
    type_of = _vehicle_types(problem)
    vehicles = sorted(range(len(problem.vehicles)), key=type_of.__getitem__)
    further_trips = sum(van.max_trips - (not van.underway) for van in problem.vehicles)
    layout = Layout(problem, vehicles, geography.order, 2 * min(further_trips, len(problem.deliveries)))
    size, count = layout.size, len(problem.deliveries)
    stops, windows = _stops(task, layout, geography)
    nodes, routes = _empty_plan(layout, geography)
    vans = _vans(layout, geography)
    vans["trip_class"] = 1 + 2 * np.array(sorted(type_of))
    routes["trip_class"][: len(vans)] = vans["trip_class"] + vans["underway"]
    allowed, stops["kind"][layout.first_stop :] = _allowed(layout, type_of)
    search = Search(
        states=_state(layout, geography, prices, stops, vans),
        nodes=nodes,
        routes=routes,
        kept_nodes=table_like(nodes),
        kept_routes=table(records.RouteState, len(routes)),
        noted_nodes=np.zeros(size + 1, np.uint32),
        noted_routes=np.zeros(len(routes) + 1, np.uint32),
        removed=np.zeros(count + 1, np.uint32),
        keys=np.zeros(count + 1),
        seeds=np.zeros(count, np.uint32),
        troubles=np.zeros(count, np.uint32),
        best_next=layout.links(task.start),
        vehicle_types=_type_table(sorted(type_of)),
        halt=table_like(np.zeros(1, np.bool_)),
        stops=stops,
        vans=vans,
        windows=windows,
        allowed=allowed,
        points=geography.points,
        distances=geography.distances,
        drives=geography.drives,
        nearest=table(records.Neighbour, (size, min(NEAREST, count - 1))),
        leaders=table(records.Neighbour, (size, min(_ADJOINING, count - 1))),
        followers=table(records.Neighbour, (size, min(_ADJOINING, count - 1))),
    )
    return search, layout, geography


def _vehicle_types(problem: Problem) -> list[int]:
    """A number for each vehicle, equal for those that can stand in for each other."""
    pinned = {order.vehicle for order in problem.deliveries}
    keys = [(van, index if index in pinned else None) for index, van in enumerate(problem.vehicles)]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return [numbers[key] for key in keys]


def _type_table(type_of: list[int]) -> Any:
    sizes = np.array([len(list(group)) for _, group in groupby(type_of)])
    vehicle_types = table(records.VehicleType, len(sizes))
    vehicle_types["last"] = np.cumsum(sizes) - 1
    vehicle_types["first"] = vehicle_types["idle"] = np.cumsum(sizes) - sizes
    return vehicle_types


def _allowed(layout: Layout, type_of: list[int]) -> tuple[Any, list[int]]:
    """Class 0 takes nothing. Each type has one for trips from the depot and one for parcels aboard."""
    problem = layout.problem
    kinds: dict[object, int] = {}
    rows: list[Any] = []
    kind_of = []
    for delivery in layout.deliveries:
        order = problem.deliveries[delivery]
        if (key := order.kind) not in kinds:
            kinds[key] = len(rows)
            rows.append(np.zeros(3 + 2 * max(type_of), np.bool_))
            rows[-1][[1 + 2 * type_of[vehicle] + order.aboard for vehicle in problem.takers(order)]] = True
        kind_of.append(kinds[key])
    return np.array(rows), kind_of


def _stops(task: Subproblem, layout: Layout, geography: Geography) -> tuple[Any, Any]:
    problem = task.problem
    stops = table(records.Activity, layout.size)
    stops["closes"] = HORIZON
    for start, vehicle in enumerate(layout.vehicles):
        van, first, last = problem.vehicles[vehicle], stops[start], stops[layout.first_end + start]
        if van.underway:
            first["opens"] = first["closes"] = van.underway.time
        else:
            first["opens"], first["service"] = van.shift_start, problem.sources[van.depot].handling
        last["closes"] = (
            van.shift_end if van.underway else max(van.shift_end, van.shift_start + first["service"])
        )
    orders = [problem.deliveries[delivery] for delivery in layout.deliveries]
    own = stops[layout.first_stop :]
    own["opens"], own["closes"] = zip(*((o.windows[0][0], o.windows[-1][1]) for o in orders), strict=True)
    own["service"], own["grams"], own["units"] = zip(
        *((o.service, *padded(o.amount, 2)[:2]) for o in orders), strict=True
    )
    own["ready"] = [0 if order.aboard else order.ready for order in orders]
    levels = sorted({(order.required, order.priority) for order in orders})
    prize = {level: round(2 ** (at * min(10, _PRIZE_BITS / len(levels)))) for at, level in enumerate(levels)}
    own["prize"] = [
        prize[o.required, o.priority] * len(task.members[d])
        for d, o in zip(layout.deliveries, orders, strict=True)
    ]
    own["remoteness"] = geography.remoteness
    several = [order.windows if len(order.windows) > 1 else () for order in orders]
    own["windows"] = [len(windows) for windows in several]
    own["first_window"] = np.cumsum(own["windows"]) - own["windows"]
    windows = table(records.TimeWindow, int(own["windows"].sum()))
    windows[:] = [window for group in several for window in group]
    return stops, windows


def _vans(layout: Layout, geography: Geography) -> Any:
    problem = layout.problem
    vans = table(records.VehicleData, len(layout.vehicles))
    for record, vehicle in zip(vans, layout.vehicles, strict=True):
        van = problem.vehicles[vehicle]
        depot = problem.sources[van.depot]
        record["grams"], record["units"] = padded(van.capacity, 2, NO_LIMIT)[:2]
        record["max_work"] = van.max_work
        record["depot"], record["handling"] = geography.terminals[depot.place], depot.handling
        record["underway"], record["max_trips"] = bool(van.underway), van.max_trips + bool(van.underway)
        record["worked"] = van.underway.time - van.underway.started if van.underway else 0
        if van.break_:
            record["break_duration"] = van.break_.duration
            record["break_earliest_end"], record["break_latest_start"] = (
                van.break_.earliest_end,
                van.break_.latest_start,
            )
    return vans


def _empty_plan(layout: Layout, geography: Geography) -> tuple[Any, Any]:
    problem, vans = layout.problem, len(layout.vehicles)
    nodes, routes = table(records.Node, layout.size), table(records.RouteState, layout.first_end)
    nodes["route"] = nodes["trip"] = layout.unserved
    nodes["place"][layout.first_stop :] = np.arange(len(layout.deliveries))
    for start, vehicle in enumerate(layout.vehicles):
        van, end = problem.vehicles[vehicle], layout.first_end + start
        nodes["place"][start] = geography.terminals[problem.start_place(van)]
        nodes["place"][end] = geography.terminals[problem.sources[van.depot].place if van.returns else None]
        nodes["route"][[start, end]] = nodes["trip"][[start, end]] = start
    routes["end"][:vans] = layout.first_end + np.arange(vans)
    return nodes, routes


def _state(layout: Layout, geography: Geography, prices: Prices, stops: Any, vans: Any) -> Any:
    states = table(records.State, 1)
    state, own = states[0], stops[layout.first_stop :]
    state["vans"], state["first_stop"] = len(vans), layout.first_stop
    state["unserved"], state["foreign"] = layout.unserved, layout.unserved + 1
    state["straight"], state["rounding"], state["pace"] = (
        geography.straight,
        geography.rounding,
        geography.pace,
    )
    state["reloads"], state["ranked"] = layout.reloads > 0, len(set(own["prize"])) > 1
    state["shortest_work"] = prices.work > 0
    work_matters = prices.work or prices.overwork or (vans["max_work"] < HORIZON).any()
    state["needs_full_rebuild"] = any(
        (layout.reloads, work_matters, vans["break_duration"].any(), own["ready"].any(), own["windows"].any())
    )
    state["timed"] = (
        state["needs_full_rebuild"] or (stops["closes"] < HORIZON).any() or not geography.connected
    )
    for weight, measure in (("gram_weight", "grams"), ("unit_weight", "units")):
        state[weight] = (vans[measure] < NO_LIMIT).any() / max(own[measure].mean(), 1e-3)
    state["distance_price"], state["work_price"], state["overwork_price"], state["fair_share"] = prices[:4]
    state["best_missing"] = np.iinfo(np.int64).max
    return states
