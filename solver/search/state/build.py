"""Makes the search for a day, and notes which constraints the day has, so that it pays for no others."""

from typing import Any

import numpy as np

from solver.model.amounts import NO_LIMIT
from solver.model.costs import Prices
from solver.model.problem import HORIZON
from solver.model.traffic import Traffic
from solver.search.state import records
from solver.search.state.activities import (
    activity_table,
    amounts_table,
    load_weights,
    preference_table,
    rules_table,
)
from solver.search.state.choices import choice_tables
from solver.search.state.geography import Geography, rough_points
from solver.search.state.layout import Layout
from solver.search.state.records import Search
from solver.search.state.tables import table, table_like
from solver.search.state.vehicles import (
    TYPE_BITS,
    allowed_table,
    first_rows,
    route_table,
    takers_table,
    type_bits,
    type_table,
    vehicle_table,
)

NEAREST = 64  # neighbours through which a ruin spreads
_ADJOINING = 40  # neighbours tried as the stop before, and as many as the stop after
_FRESH_GAPS = 7  # with these, they fill the screen three times
_WAYS = 8  # of placing the breaks that are followed at once, with one that is being tried


def build_search(layout: Layout, geography: Geography, prices: Prices) -> Search:
    """With no routes yet."""
    size, count, weights = layout.size, len(layout.steps), load_weights(layout.problem)
    stops, windows = activity_table(layout)
    amounts, vans = amounts_table(layout, [*weights]), vehicle_table(layout, geography, prices, weights)
    allowed, stops["kind"][layout.first_stop :] = allowed_table(layout, vans, amounts)
    stops["remoteness"][layout.first_stop :] = geography.remoteness
    stops["size"] = np.maximum(amounts["brought"], abs(amounts["change"])) @ np.array([*weights.values()])
    stops["bulk"] = amounts["brought"][:, :1] @ np.array([*weights.values()][:1])
    stops["type_bits"] = type_bits(allowed)[stops["kind"]]
    nodes, routes = _nodes(layout, geography), route_table(layout, vans)
    judged = layout.problem.has_rides or (vans["break_after"] < HORIZON).any()
    visits = count + layout.reloads + 3 if judged else 0
    search = Search(
        states=_state(layout, geography, prices, [*weights.values()]),
        nodes=nodes,
        routes=routes,
        timings=table(records.Timing, size),
        rooms=table(records.Room, amounts.shape),
        kept_nodes=table_like(nodes),
        kept_routes=table_like(routes),
        kept_timings=table(records.Timing, size),
        kept_rooms=table(records.Room, amounts.shape),
        noted_nodes=np.zeros(size + 1, np.uint32),
        noted_routes=np.zeros(len(routes) + 1, np.uint32),
        removed=np.zeros(count + 1, np.uint32),
        keys=np.zeros(count + 1),
        seeds=np.zeros(count, np.uint32),
        troubles=np.zeros(count, np.uint32),
        in_use=np.zeros(len(routes), np.uint32),
        fresh_gaps=table(records.FreshGap, _FRESH_GAPS + 1),
        gaps=table(records.Gaps, 1),
        visits=table(records.Visit, visits),
        visit_of=np.zeros(size, np.uint32),
        ways=table(records.Way, (visits + 1 if vans["break_duration"].any() else 0, _WAYS)),
        focus=np.ones(size, np.bool_),
        best_next=np.zeros(size, np.uint32),
        vehicle_types=type_table(layout),
        halt=table_like(np.zeros(1, np.bool_)),
        stops=stops,
        amounts=amounts,
        preferences=preference_table(layout),
        rules=rules_table(layout),
        hours=_hours(layout.traffics),
        vans=vans,
        windows=windows,
        allowed=allowed,
        takers=takers_table(allowed),
        points=geography.points,
        rough_points=rough_points(geography.points),
        distances=geography.distances,
        drives=geography.drives,
        first_rows=first_rows(layout, geography),
        nearest=table(records.Neighbour, (size, min(NEAREST, count - 1))),
        leaders=table(records.Neighbour, (size, min(_ADJOINING, count - 1))),
        followers=table(records.Neighbour, (size, min(_ADJOINING, count - 1))),
        **choice_tables(layout),
    )
    _note_constraints(search, geography)
    _note_screen(search, geography)
    return search


def _nodes(layout: Layout, geography: Geography) -> Any:
    problem, nodes = layout.problem, table(records.Node, layout.size)
    nodes["route"] = nodes["trip"] = nodes["prev"] = nodes["next"] = layout.unserved
    nodes["place"][layout.first_stop :] = geography.stop_places
    for start, vehicle in enumerate(layout.vehicles):
        van, end = problem.vehicles[vehicle], layout.first_end + start
        nodes["place"][start] = geography.terminals[problem.start_place(van)]
        nodes["place"][end] = geography.terminals[problem.end_place(van)]
        nodes["route"][[start, end]] = nodes["trip"][[start, end]] = start
    return nodes


def _hours(traffics: list[Traffic]) -> Any:
    rows = [traffic.factors for traffic in traffics]
    hours = table(records.Hour, (len(rows), max(map(len, rows))))
    for own, factors in zip(hours, rows, strict=True):
        traffic = Traffic(factors + factors[-1:] * (len(own) - len(factors)))
        own["factor"], own["covered"] = traffic.factors, traffic.covered
    return hours


def _state(layout: Layout, geography: Geography, prices: Prices, weights: list[float]) -> Any:
    states = table(records.State, 1)
    state = states[0]
    state["vans"], state["first_stop"] = len(layout.vehicles), layout.first_stop
    state["unserved"], state["dormant"], state["foreign"] = range(layout.unserved, layout.first_end)
    state["several_days"] = layout.problem.days > 1
    state["dimensions"], state["load_weights"][: len(weights)] = len(weights), weights
    state["straight"], state["rounding"] = geography.straight, geography.rounding
    state["pace"], state["margin"] = geography.pace, layout.problem.margin
    state["max_overtime"] = layout.problem.max_overtime
    state["overwork_price"], state["fair_share"] = prices.overwork, prices.fair_share
    state["switch_price"], state["buffer_price"] = prices.switch, prices.buffer
    state["traffic"], state["lightest"] = layout.problem.has_traffic, layout.problem.lightest_traffic.lightest
    state["rides"], state["sequenced"] = layout.problem.has_rides, layout.problem.has_sequences
    state["roads_differ"] = len(geography.first_rows) > 1
    state["one_matrix"] = not (state["straight"] or state["roads_differ"])
    state["best_missing"] = np.iinfo(np.int64).max
    return states


def _note_constraints(s: Any, geography: Geography) -> None:
    state, vans = s.states[0], s.vans
    own, routes = s.stops[state["first_stop"] :], s.routes[: len(vans)]
    state["distance_price"] = routes["distance_price"].min()
    state["switch_price"] *= s.preferences["orders"].any() or s.preferences["day_orders"].any()
    state["buffer_price"] *= own["buffer"].any()
    state["speeds_differ"] = (vans["speed_factor"] != 1).any()
    state["restricted"] = len(set(own["type_bits"])) > 1
    state["sizes_differ"] = (vans["larger"] != records.NOWHERE).any()
    state["shipments"] = own["partner"].any()
    state["loads_vary"] = (s.amounts["change"] + s.amounts["brought"]).any()
    state["limited"] = min(vans["max_orders"].min(), vans["max_distance"].min()) < NO_LIMIT / 2
    state["reloads"] = state["unserved"] > len(vans)
    state["ranked"] = len(set(own["prize"][~own["is_dropoff"]])) > 1
    if not own["from_depot"].any():
        s.stops["service"][: len(vans)] = 0
    state["optional_loading"] = s.stops["service"][: len(vans)].any() and not own["from_depot"].all()
    state["needs_full_rebuild"] = state["reloads"] or own["ready"].any() or state["optional_loading"]
    work_matters = routes["work_price"].any() or state["overwork_price"] or vans["max_work"].min() < HORIZON
    state["timetabled"], state["judged"] = vans["one_break"].any() or own["windows"].any(), len(s.visits) > 0
    timetabled = state["timetabled"] or state["judged"] or s.stops["grace"].any()
    timetabled = timetabled or state["traffic"] or own["buffer"].any()
    state["tracks_work"] = state["needs_full_rebuild"] or work_matters or timetabled or state["sequenced"]
    state["timed"] = state["tracks_work"] or (s.stops["closes"] < HORIZON).any() or not geography.connected


def _note_screen(s: Any, geography: Geography) -> None:
    state, vans, routes = s.states[0], s.vans, s.routes[: len(s.vans)]
    state["quickest"] = state["lightest"] / vans["speed_factor"].max()
    state["prices_differ"] = routes["work_price"].any() or np.ptp(routes["distance_price"]) > 0
    state["drives_differ"] = state["timed"] and geography.drives is not geography.distances
    unseen = (
        "tracks_work",
        "loads_vary",
        "limited",
        "switch_price",
        "sizes_differ",
        "speeds_differ",
    )
    state["screen_is_exact"] = (
        not any(state[name] for name in unseen)
        and state["dimensions"] <= 1
        and len(s.vehicle_types) <= TYPE_BITS
        and vans["starts_at_depot"].all()
        and not routes["fixed_price"].any()
    )
