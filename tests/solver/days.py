"""Random days with any mix of constraints."""

import random
from dataclasses import replace
from itertools import count

import numpy as np

from solver.model.problem import (
    ALWAYS,
    NO_LIMIT,
    UNREACHABLE,
    Activity,
    Break,
    Delivery,
    Problem,
    Rates,
    Source,
    Underway,
    Vehicle,
)
from solver.model.traffic import Traffic
from solver.model.travel import MatrixTravel, StraightTravel

HOUR = 3600
CONSTRAINTS = (
    *("weight", "units", "windows", "several_windows", "midnight", "shifts", "max_work", "open_routes"),
    *("priority", "skills", "depots", "pins", "doors", "breaks", "trips", "ready", "asymmetric", "no_road"),
    *("underway", "volumes", "returns", "pickups", "shipments", "rates", "homes", "speeds", "max_stops"),
    *("max_distance", "allowances", "margin", "traffic", "preferences", "buffers", "profiles"),
)
RULES = ("rides", "rests", "sequences", "deliveries_first", "crews", "early_starts", "depot_ends")


def random_day(seed, stops, vans, constraints, objective="distance"):
    rng = random.Random(seed)

    def sometimes(constraint, share=0.5):
        return constraint in constraints and rng.random() < share

    morning = (20 if "midnight" in constraints else 8) * HOUR
    depots = 2 if "depots" in constraints else 1
    sources = [Source(place, 600 * sometimes("trips") + 300 * sometimes("ready")) for place in range(depots)]
    vehicles = [_vehicle(rng, sometimes, morning, depots, stops / vans) for _ in range(vans)]
    if seed % 3 == 0:
        vehicles = [replace(van, reloading=400) if van.max_trips > 1 else van for van in vehicles]
    deliveries = [_delivery(rng, sometimes, morning, depots + index, depots, vans) for index in range(stops)]
    for index in range(1, stops):
        if sometimes("doors", 0.3):
            deliveries[index] = replace(
                deliveries[index], **dict.fromkeys(("place", "door"), deliveries[index - 1].place)
            )
    places = count(depots + stops)
    deliveries = [_with_more(rng, sometimes, order, morning, places, constraints) for order in deliveries]
    vehicles = [_equipped(rng, sometimes, van, stops / vans, places, constraints) for van in vehicles]
    for index, van in enumerate(vehicles):
        if sometimes("underway"):
            collected = sometimes("returns")
            so_far = (2000 * collected, collected), collected, 3000, 1
            underway = Underway(
                rng.randrange(depots + stops), van.shift_start + HOUR, van.shift_start, *so_far
            )
            vehicles[index] = replace(van, underway=underway, max_trips=1000)
            if index < stops:
                deliveries[index] = Delivery(depots + index, (1000, 1), 300, vehicle=index, aboard=True)
    travel = _travel(np.random.default_rng(seed), next(places), constraints)
    allowances = 1200 * sometimes("allowances", 0.8), 1800 * sometimes("allowances", 0.8)
    margin = 600 * sometimes("margin", 1)
    deliveries = [_with_wishes(rng, sometimes, order, vans) for order in deliveries]
    factors = [rng.choice((0.7, 1, 1, 1.3, 2.2)) for _ in range(48)] if "traffic" in constraints else [1]
    day = travel, sources, vehicles, deliveries, objective, *allowances, margin
    problem = Problem(*day, tolerance=0, traffic=Traffic(tuple(factors)))
    problem = _with_rules(rng, sometimes, problem)
    return _with_profiles(rng, problem) if "profiles" in constraints else problem


def _with_rules(rng, sometimes, day):
    def order_with(order):
        if sometimes("rides", 0.6):
            since = day.vehicles[order.vehicle].shift_start if order.aboard else None
            order = replace(
                order, max_ride=rng.randrange(1500, 2 * HOUR) + 2 * HOUR * order.aboard, riding_since=since
            )
        if sometimes("sequences", 0.3):
            order = replace(order, sequence=rng.choice(("first", "last")))
        return replace(order, crew=2) if sometimes("crews", 0.3) and not order.aboard else order

    def van_with(van):
        if sometimes("rests", 0.9):
            since = van.underway and van.underway.started
            rule = replace(van.break_ or Break(1800), after=rng.randrange(2 * HOUR, 4 * HOUR), since=since)
            van = replace(van, break_=rule)
        if van.underway and sometimes("sequences"):
            van = replace(van, underway=replace(van.underway, trip=rng.choice(("begun", "ended"))))
        return replace(
            van,
            crew=1 + sometimes("crews"),
            deliveries_first=sometimes("deliveries_first", 0.8),
            leaves_at_shift_start=sometimes("early_starts", 0.8),
            end_is_depot=van.end is not None and sometimes("depot_ends", 0.8),
        )

    return replace(
        day, deliveries=[*map(order_with, day.deliveries)], vehicles=[*map(van_with, day.vehicles)]
    )


def _with_profiles(rng, day):
    """With two more networks, which are shorter and slower on the whole, and vehicles outside the traffic."""
    every = np.arange(day.places.max() + 1)
    distance, drive = day.travel.legs(every[:, None], every)

    def network(length, pace):
        # A factor for each end makes the legs one-way, and keeps a detour from being a short cut.
        out, back = (np.array([rng.randrange(1500) for _ in every]) for _ in "ab")
        more = (out[:, None] + back) * (distance > 0)
        tables = np.ceil([distance * length + more, drive * pace + more / 8])
        return MatrixTravel(*np.where(drive < UNREACHABLE, tables, UNREACHABLE).astype(np.int32))

    vans = [replace(van, roads=rng.randrange(3), in_traffic=rng.random() < 0.5) for van in day.vehicles]
    return replace(day, vehicles=vans, other_roads=[network(0.9, 0.8), network(0.7, 1.5)])


def never_easing(day):
    """With traffic that only grows through the shifts, so that no vehicle gains by letting a rush pass."""
    if not day.traffic.matters:
        return day
    first = min(van.shift_start for van in day.vehicles) // HOUR
    factors = sorted(day.traffic.factors[:8])
    return replace(day, traffic=Traffic((*[factors[0]] * first, *factors)))


def _with_wishes(rng, sometimes, order, vans):
    if sometimes("preferences", 0.7):
        order = replace(order, preferred=rng.randrange(vans))
    if sometimes("buffers", 0.8):
        order = replace(order, buffer=rng.randrange(2400))
        order = replace(order, pickup=order.pickup and replace(order.pickup, buffer=600))
    return order


def _with_more(rng, sometimes, order, morning, places, constraints):
    """Further dimensions, something to collect, or a pickup."""
    if "volumes" in constraints:
        order = replace(order, amount=(*order.amount, rng.randrange(900), rng.randrange(3)))
    if sometimes("pickups", 0.3):
        return replace(order, amount=(), collect=order.amount, collect_only=True, ready=0)
    if sometimes("returns"):
        order = replace(order, collect=tuple(rng.randrange(2 * part + 1) for part in order.amount))
    if sometimes("shipments", 0.4):
        place, opens = next(places), max(morning, order.windows[0][0] - rng.randrange(3 * HOUR))
        windows = ((opens, opens + rng.randrange(HOUR, 4 * HOUR)),) if sometimes("windows") else ALWAYS
        return replace(order, pickup=Activity(place, rng.randrange(600), windows, place), ready=0)
    return order


def _equipped(rng, sometimes, van, share, places, constraints):
    changes = {}
    if "volumes" in constraints:
        changes["capacity"] = (*van.capacity, round(share * rng.randrange(300, 700)), round(share) + 1)
    elif {"returns", "pickups", "shipments"} & set(constraints) and van.capacity[0] == NO_LIMIT:
        changes["capacity"] = (15_000 + round(share * rng.randrange(3000, 8000)), van.capacity[1])
    if "rates" in constraints:
        changes["rates"] = Rates(
            rng.choice((0, 20, 60)), rng.uniform(2, 9) / 10_000, rng.choice((0, 25, 40)) / HOUR
        )
    changes |= {end: next(places) for end in ("start", "end") if sometimes("homes", 0.6)}
    if sometimes("speeds", 0.8):
        changes["speed_factor"] = rng.choice((0.5, 0.8, 1.3))
    if sometimes("max_stops", 0.8):
        changes["max_stops"] = rng.randrange(2, 4 + round(share))
    if sometimes("max_distance", 0.8):
        changes["max_distance"] = rng.randrange(15_000, 50_000)
    return replace(van, **changes)


def _vehicle(rng, sometimes, morning, depots, share):
    start = morning + sometimes("shifts") * rng.randrange(5 * HOUR)
    return Vehicle(
        depot=rng.randrange(depots),
        capacity=(
            round(share * rng.randrange(6000, 16000))
            if sometimes("weight", 0.9) or sometimes("trips", 1)
            else NO_LIMIT,
            round(share * rng.uniform(1.5, 4)) + 1 if sometimes("units", 0.9) else NO_LIMIT,
        ),
        shift_start=start,
        shift_end=start + (rng.randrange(2 * HOUR, 7 * HOUR) if sometimes("shifts") else 9 * HOUR),
        skills=frozenset(skill for skill in "ab" if sometimes("skills")),
        break_=Break(1800, morning + 2 * HOUR, morning + rng.randrange(3, 5) * HOUR)
        if sometimes("breaks", 0.8)
        else None,
        max_trips=rng.randrange(2, 4) if sometimes("trips", 0.8) else 1,
        returns=not sometimes("open_routes"),
        **({"max_work": rng.randrange(2 * HOUR, 5 * HOUR)} if sometimes("max_work", 0.8) else {}),
    )


def _delivery(rng, sometimes, morning, place, depots, vans):
    windows = {}
    if sometimes("windows", 0.8) or sometimes("midnight"):
        opens = morning + rng.randrange(8 * HOUR)
        windows = {"windows": ((opens, opens + rng.randrange(600, 3 * HOUR)),)}
    if sometimes("several_windows"):
        times = sorted(rng.sample(range(morning, morning + 9 * HOUR, 60), 2 * rng.randrange(2, 4)))
        windows = {"windows": tuple(zip(times[::2], times[1::2], strict=True))}
    return Delivery(
        place,
        amount=(rng.randrange(1000, 20000), rng.randrange(1, 5)),
        service=rng.randrange(120, 1200),
        priority=rng.randrange(3) * sometimes("priority", 1),
        skills=frozenset(skill for skill in "ab" if sometimes("skills", 0.2)),
        door=place,
        ready=morning + rng.randrange(4 * HOUR) if sometimes("ready") else 0,
        source=rng.randrange(depots) if sometimes("depots", 0.3) else None,
        vehicle=rng.randrange(vans) if sometimes("pins", 0.3) else None,
        **windows,
    )


def _travel(rng, places, constraints):
    straight = StraightTravel(rng.uniform(0, 15_000, (3, places)) * [[1], [1], [0]], pace=0.12)
    if not {"asymmetric", "no_road"} & set(constraints):
        return straight
    every = np.arange(places)
    tables = [
        (legs * rng.uniform(0.7, 1.6, legs.shape)).astype(np.int32)
        for legs in straight.legs(every[:, None], every)
    ]
    if "no_road" in constraints:
        cut = (rng.random((places, places)) < 0.1) & (every[:, None] != every)
        tables[0][cut] = tables[1][cut] = UNREACHABLE
    return MatrixTravel(*tables)
