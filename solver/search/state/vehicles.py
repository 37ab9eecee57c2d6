"""The tables that describe the vehicles of a day, and which stops each may take.

Trips have classes. Class 0 takes nothing. Each type of vehicle then has one for a trip that begins at its
depot, and one for a first trip that begins elsewhere.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from solver.model.amounts import MAX_DIMENSIONS, NO_LIMIT, Amount, padded
from solver.model.costs import Prices
from solver.model.problem import HORIZON, Rates, Vehicle
from solver.search.state import records
from solver.search.state.geography import Geography
from solver.search.state.layout import Layout
from solver.search.state.records import FAR, NOWHERE
from solver.search.state.tables import table

TYPE_BITS = 32


def vehicle_table(layout: Layout, geography: Geography, prices: Prices, weights: dict[int, float]) -> Any:
    problem = layout.problem

    def vector(amount: Amount, fill: int = 0) -> Amount:
        return padded(tuple(padded(amount, MAX_DIMENSIONS, fill)[at] for at in weights), MAX_DIMENSIONS)

    vans = table(records.VehicleData, len(layout.vehicles))
    for record, vehicle in zip(vans, layout.vehicles, strict=True):
        van = problem.vehicles[vehicle]
        depot = problem.sources[van.depot]
        record["capacity"] = vector(van.capacity, NO_LIMIT)
        record["max_work"], record["max_trips"] = van.max_work + problem.max_overtime, min(van.max_trips, FAR)
        record["max_orders"], record["max_distance"] = van.max_stops, van.max_distance
        record["speed_factor"], record["trip_class"] = van.speed_factor, 1 + 2 * layout.types[vehicle]
        record["starts_at_depot"], record["ends_at_depot"] = van.starts_at_depot, van.ends_at_depot
        record["depot"] = geography.terminals[depot.place]
        record["handling"] = problem.handling(van, van.depot)
        record["prices"], record["day"] = prices.rates(van), van.day
        record["traffic"] = layout.traffics.index(problem.traffic_of(van))
        record["fixed_begin"], record["deliveries_first"] = van.has_fixed_begin, van.deliveries_first
        if done := van.underway:
            record["underway"], record["worked"] = True, done.time - done.started
            record["prices"]["fixed"] = 0  # it is spent already
            record["riding_back"] = vector(done.load)
            record["has_collected"], record["is_laden"] = done.collected, any(done.load)
            record["max_orders"] -= done.stops
            record["max_distance"] -= done.distance
        _note_break(record, van)
    _note_sizes(layout, vans, np.array([*weights.values()]))
    return vans


def _note_break(record: Any, van: Vehicle) -> None:
    record["break_after"] = HORIZON
    if not (rule := van.break_):
        return
    is_due = rule.has_window and (van.underway is not None or van.shift_start < rule.earliest_end)
    record["one_break"] = is_due and rule.after == HORIZON
    record["break_duration"] = rule.duration if is_due or rule.after < HORIZON else 0
    record["break_opens"], record["break_earliest_end"] = rule.opens, rule.earliest_end
    record["break_latest_start"], record["break_after"] = rule.latest_start if is_due else FAR, rule.after
    if van.underway:
        record["rested_at"] = van.underway.time if rule.since is None else rule.since


def _note_sizes(layout: Layout, vans: Any, weights: Any) -> None:
    """Orders the types that differ only in size and prices, where one can hold all that the other can."""
    vans["smaller"], vans["larger"], vans["size_step"] = NOWHERE, NOWHERE, 1
    vans["family"] = vans["trip_class"]
    types, capacities = type_table(layout), vans["capacity"][:, : len(weights)]
    last: dict[Vehicle, tuple[int, slice]] = {}
    for number in np.argsort(capacities[types["first"]] @ weights, kind="stable"):
        own = slice(first := types["first"][number], types["last"][number] + 1)
        van = layout.problem.vehicles[layout.vehicles[first]]
        if van.underway or layout.vehicles[first] in layout.named:
            continue
        family = replace(van, capacity=(), rates=Rates())
        if family in last:
            smaller, theirs = last[family]
            step = (capacities[first] - capacities[theirs.start]) * weights
            if step.min(initial=0) < 0 or not step.any():
                continue
            vans["family"][own] = vans["family"][theirs.start]
            vans["smaller"][own], vans["larger"][theirs], vans["size_step"][own] = (
                smaller,
                number,
                step[step > 0].min(),
            )
            for name in vans["prices"].dtype.names:
                vans["price_step"][name][own] = max(
                    0, vans["prices"][name][first] - vans["prices"][name][theirs.start]
                )
        last[family] = number, own


def type_table(layout: Layout) -> Any:
    sizes = np.bincount(layout.types)
    types = table(records.VehicleType, len(sizes))
    types["last"] = np.cumsum(sizes) - 1
    types["first"] = types["idle"] = np.cumsum(sizes) - sizes
    return types


def route_table(layout: Layout, vans: Any) -> Any:
    routes = table(records.RouteState, layout.first_end)
    own = routes[: len(vans)]
    own["end"] = layout.first_end + np.arange(len(vans))
    own["type_bit"] = 1 << (vans["trip_class"] // 2 % TYPE_BITS)
    own["trip_class"] = vans["trip_class"] + ~vans["starts_at_depot"]
    for name in vans["prices"].dtype.names:
        own[f"{name}_price"] = vans["prices"][name]
    return routes


def first_rows(layout: Layout, geography: Geography) -> Any:
    """Return where the roads of each route begin in the tables of legs. Without a vehicle, that is row 0."""
    rows = np.zeros(layout.first_end, np.uint32)
    for route, vehicle in enumerate(layout.vehicles):
        rows[route] = geography.first_rows[layout.problem.vehicles[vehicle].roads]
    return rows


def allowed_table(layout: Layout, vans: Any, amounts: Any) -> tuple[Any, list[int]]:
    """Whether each kind of stop may be on each class of trip, and the kind of each stop."""
    problem, types, own = layout.problem, np.array(layout.types), amounts[layout.first_stop :]
    sizes, size_of = np.unique(vans["capacity"][type_table(layout)["first"]], axis=0, return_inverse=True)
    needed = np.maximum(np.maximum(own["brought"], own["collected"]), own["change"])
    fitting = (needed[:, None] <= sizes[:, : needed.shape[1]]).all(axis=2)
    kinds: dict[object, int] = {}
    rows: list[Any] = []
    kind_of = []
    for order, fits in zip(layout.orders, fitting, strict=True):
        if (key := (order.kind, order.from_source, fits.tobytes())) not in kinds:
            kinds[key] = len(rows)
            rows.append(np.zeros(3 + 2 * types.max(), np.bool_))
            takers = types[problem.takers(order)]
            classes = 1 + 2 * takers[fits[size_of[takers]]]
            rows[-1][classes], rows[-1][classes + 1] = True, not order.from_source
        kind_of.append(kinds[key])
    return np.array(rows), kind_of


def takers_table(allowed: Any) -> Any:
    """For each kind of stop, how many types of vehicle may take it, and then their numbers."""
    from_depot = allowed[:, 1::2]
    counts = np.maximum(from_depot.sum(axis=1), 1)  # so that there is always one to draw
    return np.column_stack([counts, np.argsort(~from_depot, axis=1, kind="stable")]).astype(np.uint32)


def type_bits(allowed: Any) -> Any:
    """For each kind of stop, the bits of the types of vehicle that may take it."""
    from_depot = allowed[:, 1::2]
    return np.bitwise_or.reduce(from_depot << np.arange(from_depot.shape[1]) % TYPE_BITS, axis=1)
