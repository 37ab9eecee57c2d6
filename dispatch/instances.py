"""Benchmark instances in the VRPLIB format, as problems for the solver that plans days."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import vrplib

from dispatch.errors import DispatchError, some
from dispatch.limits import PLAN_DELIVERIES, check_count
from solver.engine_choice import LARGEST_FOR_ORTOOLS, EngineError, EngineName, engine_for
from solver.evaluation.schedule import Schedule
from solver.model.problem import HORIZON, NO_LIMIT, UNREACHABLE, Delivery, Problem, Source, Vehicle
from solver.model.travel import ROUND_UP, MatrixTravel, StraightTravel, Travel
from solver.solve import solve

Rounding = Literal["none", "round", "dimacs", "exact"]

_SCALES = {"none": (1, 0.5), "round": (1, 0.5), "dimacs": (10, 0.0), "exact": (1000, 0.5)}
_UNROUNDED = 1000, ROUND_UP  # thousandths, with travel rounded up so that no route is late unrounded


@dataclass(frozen=True, slots=True)
class Instance:
    problem: Problem
    scale: int  # of distances and times, from the file's to the solver's

    def solution_lines(self, schedules: Sequence[Schedule]) -> Iterator[str]:
        """A line for each vehicle, with places numbered from 0. A depot within a route is a reload."""
        for number, timed in enumerate(schedules, 1):
            yield " ".join([f"Route #{number}:", *(str(self.problem.place(step)) for step in timed.route)])
        yield f"Cost {sum(timed.distance for timed in schedules) / self.scale:.12g}"


def solve_file(
    path: Path, rounding: Rounding, engine: EngineName, **options: Any
) -> tuple[list[str], list[str], bool]:
    """The lines of the solution, remarks on it, and whether every client is served."""
    try:
        # Loads the engine before the file is read. Asked for a large day, it waits for a first compile.
        engine_for(engine, LARGEST_FOR_ORTOOLS, lambda progress: False)
        instance = read_instance(path, rounding)
        solution = solve(instance.problem, engine=engine, **options)
    except EngineError as error:
        raise DispatchError(str(error)) from error
    remarks = [solution.note] if solution.note else []
    if left := [str(instance.problem.place(delivery)) for delivery in sorted(solution.unassigned)]:
        remarks.append(f"Clients that are not served: {some(left)}.")
    return list(instance.solution_lines(solution.schedules)), remarks, not left


def read_instance(path: Path, rounding: Rounding) -> Instance:
    try:
        return _instance(vrplib.read_instance(path, compute_edge_weights=False), rounding)
    except OSError as error:
        raise DispatchError(f"Cannot read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise DispatchError(f"{path} is not a VRPLIB instance: it has no {error.args[0].upper()}.") from error
    except (ValueError, RuntimeError, IndexError, TypeError) as error:
        raise DispatchError(f"{path} is not a VRPLIB instance that can be solved: {error}") from error


def _instance(fields: dict[str, Any], rounding: Rounding) -> Instance:
    size = fields["dimension"]
    times = [fields.get(name, 0) for name in ("edge_weight", "time_window", "service_time", "release_time")]
    whole = "edge_weight" in fields and not any(np.any(np.mod(values, 1)) for values in times)
    scale, offset = _SCALES[rounding] if rounding != "none" or whole else _UNROUNDED

    def scaled(name: str, default: Any, shape: Any) -> Any:
        values = np.minimum(np.multiply(fields.get(name, default), scale) + offset + 1e-9, HORIZON)
        return np.broadcast_to(values.astype(np.int64), shape).tolist()

    depots = np.atleast_1d(fields.get("depot", 0)).tolist()
    windows = scaled("time_window", (0, HORIZON), (size, 2))
    service, ready = scaled("service_time", 0, size), scaled("release_time", 0, size)
    demand = np.broadcast_to(
        np.round(np.multiply(fields.get("demand", 0), 1000)).astype(np.int64), size
    ).tolist()
    clients = [place for place in range(size) if place not in depots]
    check_count(len(clients), PLAN_DELIVERIES, "deliveries in one plan")
    count = fields.get("vehicles") or _enough_vehicles(fields, sum(demand), len(clients))
    needs, skills = _skills(fields.get("vehicles_allowed_clients"), clients, count)
    deliveries = [
        Delivery(at, (demand[at],), service[at], (tuple(windows[at]),), skills=need, ready=ready[at])
        for at, need in zip(clients, needs, strict=True)
    ]
    homes = np.broadcast_to(fields.get("vehicles_depot", depots[0] + 1), count) - 1
    capacity = np.broadcast_to(np.minimum(np.multiply(fields.get("capacity", np.inf), 1000), NO_LIMIT), count)
    max_work = scaled("vehicles_max_duration", HORIZON, count)
    reloads = fields.get("vehicles_max_reloads", len(clients)) if "vehicles_reload_depot" in fields else 0
    trips = (np.broadcast_to(reloads, count) + 1).tolist()
    vehicles = [
        Vehicle(
            depots.index(home),
            (round(capacity[k]),),
            windows[home][0],
            windows[home][1],
            skills[k],
            None,
            max_work[k],
            trips[k],
        )
        for k, home in enumerate(homes.tolist())
    ]
    sources = [Source(place) for place in depots]
    return Instance(Problem(_travel(fields, scale, offset), sources, vehicles, deliveries), scale)


def _enough_vehicles(fields: dict[str, Any], demand: int, clients: int) -> int:
    """For a file that sets no limit. Without windows, two routes that are each half empty can be joined."""
    if "time_window" in fields or "vehicles_max_duration" in fields:
        return clients
    return min(clients, 2 + 2 * int(demand / (1000 * fields.get("capacity", np.inf))))


def _skills(
    allowed: Any, clients: list[int], count: int
) -> tuple[list[frozenset[str]], list[frozenset[str]]]:
    """What each client needs and each vehicle has: a skill for each set of vehicles that is allowed."""
    if allowed is None:
        return [frozenset()] * len(clients), [frozenset()] * count
    served = [set(np.atleast_1d(row).tolist()) for row in allowed]
    groups = [tuple(k for k in range(count) if place + 1 in served[k]) for place in clients]
    names = {group: str(number) for number, group in enumerate(dict.fromkeys(groups))}
    skills = [frozenset(name for group, name in names.items() if k in group) for k in range(count)]
    return [frozenset([names[group]]) for group in groups], skills


def _travel(fields: dict[str, Any], scale: int, offset: float) -> Travel:
    if "edge_weight" in fields:
        legs = np.minimum(fields["edge_weight"] * scale + offset, UNREACHABLE).astype(np.int32)
        np.fill_diagonal(legs, 0)
        return MatrixTravel(legs, legs)
    if fields["edge_weight_type"] != "EUC_2D":
        raise ValueError(f"EDGE_WEIGHT_TYPE is {fields['edge_weight_type']}, not EUC_2D or EXPLICIT.")
    x, y = fields["node_coord"].T.astype(np.float64)
    return StraightTravel(np.array([x, y, np.zeros_like(x)]), scale, offset)
