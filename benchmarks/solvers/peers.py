"""Runs a peer once: `python -m benchmarks.solvers.peers SOLVER FILE ROUNDING SECONDS SEED [--priced]`.

Like `routedesk solve`, it starts the clock once the file is read and prints a VRPLIB solution.
"""

import sys
import time
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.solvers import prices
from solver.model.problem import HORIZON
from solver.vrplib import read_instance


def pyvrp(path, rounding, seconds, seed, priced):
    """Its search does not depend on the time limit, so `Best` lines give its cost at earlier times too."""
    import pyvrp

    data = pyvrp.read(path, rounding)
    if priced:
        rates = {"unit_distance_cost": prices.DISTANCE, "unit_duration_cost": prices.WORK}
        kinds = data.vehicle_types()
        kinds = [
            kind.replace(fixed_cost=prices.fixed_cost(kind.tw_late - kind.tw_early), **rates)
            for kind in kinds
        ]
        data = data.replace(vehicle_types=kinds)
    started, best = time.perf_counter(), np.iinfo(np.int64).max

    def stop(cost):
        nonlocal best
        elapsed = time.perf_counter() - started
        if cost < best:
            best = cost
            print("Best", elapsed, cost)
        return elapsed >= seconds

    solution = pyvrp.solve(data, stop, seed=seed, collect_stats=False).best
    firsts = np.cumsum([0, *(kind.num_available for kind in data.vehicle_types())]).tolist()
    routes = {}
    for route in solution.routes():
        kind = route.vehicle_type()
        routes[firsts[kind]] = [_location(data, visit) for visit in route.schedule()[1:-1]]
        firsts[kind] += 1
    return routes


def _location(data, visit):
    if visit.is_shipment():
        shipment = data.shipment(visit.idx)
        return (shipment.pickup if visit.is_pickup() else shipment.delivery).location
    return (data.client if visit.is_client() else data.depot)(visit.idx).location


def vroom(path, rounding, seconds, seed, priced):
    """Exploration level 1, the highest that gets through its heuristics in seconds at 1,000 stops."""
    import vroom

    problem = read_instance(path, rounding).problem
    places = np.arange(len(problem.deliveries) + len(problem.sources))
    matrix = problem.travel.legs(places[:, None], places)[0].astype(np.uint32)
    started, model, skills = time.perf_counter(), vroom.Input(), {}

    def numbered(names):
        return {skills.setdefault(name, len(skills)) for name in sorted(names)}

    model.set_durations_matrix("car", matrix)
    for number, van in enumerate(problem.vehicles):
        depot, shift = problem.start_place(van), vroom.TimeWindow(van.shift_start, van.shift_end)
        capacity = list(van.capacity)
        model.add_vehicle(
            vroom.Vehicle(
                number, depot, depot, capacity=capacity, time_window=shift, skills=numbered(van.skills)
            )
        )
    for order in problem.deliveries:
        windows = [vroom.TimeWindow(*window) for window in order.windows if window[1] < HORIZON]
        needs = {"delivery": list(order.amount), "time_windows": windows, "skills": numbered(order.skills)}
        model.add_job(vroom.Job(order.place, order.place, default_service=order.service, **needs))
    left = timedelta(seconds=max(0.01, seconds - (time.perf_counter() - started)))
    steps = model.solve(exploration_level=1, nb_threads=1, timeout=left).routes
    return {van: rows["id"].tolist() for van, rows in steps[steps["type"] == "job"].groupby("vehicle_id")}


if __name__ == "__main__":
    name, file, rounding, seconds, seed, *flags = sys.argv[1:]
    found = {"pyvrp": pyvrp, "vroom": vroom}[name](
        Path(file), rounding, float(seconds), int(seed), "--priced" in flags
    )
    for vehicle, route in sorted(found.items()):
        print(f"Route #{vehicle + 1}:", *route)
