"""The tables that describe the stops of a day."""

from typing import Any

import numpy as np

from solver.evaluation.sequence import is_outbound, turn_of
from solver.model.amounts import NO_LIMIT, padded
from solver.model.problem import HORIZON, Delivery, Pickup, Problem
from solver.search.state import records
from solver.search.state.layout import Layout
from solver.search.state.records import FIRST, LAST
from solver.search.state.tables import table

_PRIZE_BITS = 40  # priorities share this range, each outweighing up to 1,024 orders of the next
_LONGEST_BUFFER = 2**15 - 1
_TURNS = {None: 0, "fresh": 0, "first": FIRST, "begun": FIRST, "last": LAST, "ended": LAST}


def load_weights(problem: Problem) -> dict[int, float]:
    """For each dimension that can fill a vehicle, the weight that makes an average order count as 1."""
    size, vans = problem.dimensions, problem.vehicles
    needed = np.array([padded(order.room, size) for order in problem.deliveries]).sum(axis=0)
    riding = np.array([padded(van.underway.load if van.underway else (), size) for van in vans])
    free = (np.array([padded(van.capacity, size, NO_LIMIT) for van in vans]) - riding).min(axis=0)
    return {at: len(problem.deliveries) / max(needed[at], 1) for at in range(size) if needed[at] > free[at]}


def amounts_table(layout: Layout, dimensions: list[int]) -> Any:
    problem, orders = layout.problem, layout.orders
    amount, collect = (
        np.array([padded(getattr(order, name), problem.dimensions) for order in orders], np.int64)[
            :, dimensions
        ]
        for name in ("amount", "collect")
    )
    pickup = np.array([[isinstance(step, Pickup)] for step in layout.steps])
    amount *= np.array([[not order.collect_only] for order in orders])
    amounts = table(records.Amounts, (layout.size, len(dimensions)))
    own = amounts[layout.first_stop :]
    own["brought"] = amount * np.array([[order.from_source] for order in orders])
    own["aboard"] = amount * np.array([[order.aboard] for order in orders])
    own["collected"] = collect * ~pickup
    own["change"] = np.where(pickup, amount, collect - amount)
    return amounts


def activity_table(layout: Layout) -> tuple[Any, Any]:
    """With the table of windows."""
    stops = table(records.Activity, layout.size)
    _fill_terminals(layout, stops)
    own, orders = stops[layout.first_stop :], layout.orders
    pairs = zip(layout.steps, orders, strict=True)
    activities = [
        order.pickup if order.pickup and isinstance(step, Pickup) else order for step, order in pairs
    ]
    own["opens"] = [activity.windows[0][0] for activity in activities]
    own["closes"] = [activity.windows[-1][1] for activity in activities]
    own["service"] = [activity.service for activity in activities]
    own["grace"] = np.clip(HORIZON - own["closes"], 0, layout.problem.max_late)
    stops["closes"] += stops["grace"]
    if not layout.problem.tolerated_lateness:  # which is counted in their place
        own["buffer"] = [min(activity.buffer, _LONGEST_BUFFER) for activity in activities]
    own["from_depot"] = [order.from_source for order in orders]
    own["ready"] = [order.ready * order.from_source for order in orders]
    own["orders"] = [order.orders for order in orders]
    own["collects"] = [order.collects for order in orders]
    own["prize"] = _prizes(orders)
    for step, node in layout.node_of.items():
        if isinstance(step, Pickup):
            pickup, dropoff = stops[node], stops[layout.node_of[step.delivery]]
            pickup["partner"], pickup["collects"] = layout.node_of[step.delivery], False
            dropoff["partner"], dropoff["is_dropoff"], dropoff["prize"] = node, True, 0
    several = [activity.windows if len(activity.windows) > 1 else () for activity in activities]
    own["windows"] = [len(windows) for windows in several]
    own["first_window"] = np.cumsum(own["windows"]) - own["windows"]
    windows = table(records.TimeWindow, int(own["windows"].sum()))
    windows[:] = [window for group in several for window in group]
    with_several = own[own["windows"] > 0]
    windows["closes"][with_several["first_window"] + with_several["windows"] - 1] = with_several["closes"]
    return stops, windows


def preference_table(layout: Layout) -> Any:
    """A shipment's is that of its second stop."""
    preferences, route_of = table(records.Preference, layout.size), np.argsort(layout.vehicles)
    for index, order in enumerate(layout.problem.deliveries):
        if order.preferred is not None:
            own = preferences[layout.node_of[index]]
            own["route"], own["orders"] = route_of[order.preferred], order.orders
        if order.planned_day is not None:
            own = preferences[layout.node_of[index]]
            own["day"], own["day_orders"] = order.planned_day, order.orders
    return preferences


def rules_table(layout: Layout) -> Any:
    problem, rules = layout.problem, table(records.Rules, layout.size)
    rules["max_ride"] = HORIZON
    if not (problem.has_rides or problem.has_sequences):
        return rules
    for start, vehicle in enumerate(layout.vehicles):
        if underway := problem.vehicles[vehicle].underway:
            rules["turn"][start] = _TURNS[underway.trip]
    for own, step, order in zip(rules[layout.first_stop :], layout.steps, layout.orders, strict=True):
        own["turn"], own["outbound"] = _TURNS[turn_of(problem, step)], is_outbound(problem, step)
        own["aboard"] = order.aboard
        if isinstance(step, int) and order.max_ride < HORIZON and not order.collect_only:
            own["max_ride"] = order.max_ride + (order.riding_since or 0)
            own["is_riding"] = order.riding_since is not None
    return rules


def day_bits(layout: Layout) -> Any:
    """For each node, a bit for each day on which it may be served."""
    bits = {None: -1} | {
        days: sum(1 << day for day in days) for days in {order.days for order in layout.orders} if days
    }
    return np.array([-1] * layout.first_stop + [bits[order.days] for order in layout.orders], np.int64)


def _fill_terminals(layout: Layout, stops: Any) -> None:
    problem = layout.problem
    stops["closes"] = HORIZON
    for start, vehicle in enumerate(layout.vehicles):
        van, first, last = problem.vehicles[vehicle], stops[start], stops[layout.first_end + start]
        if van.underway:
            first["opens"] = first["closes"] = van.underway.time
            last["closes"] = van.shift_end
        else:
            handling = problem.sources[van.depot].handling * van.starts_at_depot
            first["opens"], first["service"] = van.shift_start, handling
            last["closes"] = max(van.shift_end, van.shift_start + handling)
        last["grace"] = max(0, min(problem.max_overtime, HORIZON - van.shift_end))


def _prizes(orders: list[Delivery]) -> list[int]:
    levels = sorted({(order.required, order.priority) for order in orders})
    prize = {level: round(2 ** (at * min(10, _PRIZE_BITS / len(levels)))) for at, level in enumerate(levels)}
    return [prize[order.required, order.priority] * order.orders for order in orders]
