"""Benchmark instances in the VRPLIB format, as problems for the solver that plans days."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import vrplib

from solver.evaluation.schedule import Schedule
from solver.model.amounts import MAX_DIMENSIONS, NO_LIMIT, Amount
from solver.model.problem import HORIZON, Activity, Delivery, Problem, Rates, Source, Vehicle
from solver.model.travel import ROUND_UP, UNREACHABLE, MatrixTravel, StraightTravel, Travel

Rounding = Literal["none", "round", "dimacs", "exact"]

_SCALES = {"none": (1, 0.5), "round": (1, 0.5), "dimacs": (10, 0.0), "exact": (1000, 0.5)}
_UNROUNDED = 1000, ROUND_UP  # thousandths, with travel rounded up so that no route is late unrounded
_LOAD_SCALE = 1000
_KNOWN = {
    "name", "comment", "type", "dimension", "depot", "node_coord", "node_coord_type", "display_data",
    "display_data_type", "edge_weight", "edge_weight_type", "edge_weight_format", "demand", "linehaul",
    "backhaul", "pickup_and_delivery", "service_time", "time_window", "release_time", "capacity", "vehicles",
    "vehicles_depot", "vehicles_max_duration", "vehicles_max_distance", "vehicles_allowed_clients",
    "vehicles_reload_depot", "vehicles_max_reloads", "vehicles_fixed_cost", "vehicles_unit_distance_cost",
}  # fmt: skip
# These types mean a constraint that no field states.
_REFUSED_TYPES = {"VRPB": "all deliveries before any backhaul", "OVRP": "routes that do not return"}


class InstanceError(Exception):
    """The file cannot be solved. The text says why."""


@dataclass(frozen=True, slots=True)
class Instance:
    problem: Problem
    scale: int  # of distances, times and costs, from the file's to the solver's

    def solution_lines(self, schedules: Sequence[Schedule]) -> Iterator[str]:
        """A line for each vehicle, with places numbered from 0. A depot within a route is a reload."""
        for number, timed in enumerate(schedules, 1):
            yield " ".join([f"Route #{number}:", *(str(self.problem.place(step)) for step in timed.route)])
        yield f"Cost {sum(timed.cost for timed in schedules) / self.scale:.12g}"


def read_instance(path: Path, rounding: Rounding) -> Instance:
    try:
        return _Reader(vrplib.read_instance(path, compute_edge_weights=False), rounding).instance()
    except OSError as error:
        raise InstanceError(f"Cannot read {path}: {error.strerror}.") from error
    except KeyError as error:
        raise InstanceError(f"{path} is not a VRPLIB instance: it has no {error.args[0].upper()}.") from error
    except (ValueError, RuntimeError, IndexError, TypeError) as error:
        raise InstanceError(f"{path} is not a VRPLIB instance that can be solved: {error}") from error


class _Reader:
    def __init__(self, fields: dict[str, Any], rounding: Rounding) -> None:
        self.size = fields["dimension"]
        if unknown := sorted(name.upper() for name in fields.keys() - _KNOWN):
            raise ValueError(f"the solver does not know {', '.join(unknown)}.")
        if meaning := _REFUSED_TYPES.get(fields.get("type", "")):
            raise ValueError(f"TYPE {fields['type']} means {meaning}, which the solver does not read.")
        self.fields = fields = {"demand": fields.get("linehaul", 0)} | fields
        self.partners = None
        if (table := fields.get("pickup_and_delivery")) is not None:
            fields.update(demand=abs(table[:, 0]), time_window=table[:, 1:3], service_time=table[:, 3])
            self.partners = (table[:, 4:6].astype(int) - 1).tolist()
        times = [
            fields.get(name, 0) for name in ("edge_weight", "time_window", "service_time", "release_time")
        ]
        whole = "edge_weight" in fields and not any(np.any(np.mod(values, 1)) for values in times)
        self.scale, self.offset = _SCALES[rounding] if rounding != "none" or whole else _UNROUNDED
        self.depots = np.atleast_1d(fields.get("depot", 0)).tolist()
        self.clients = [place for place in range(self.size) if place not in self.depots]
        self.windows = self._scaled("time_window", (0, HORIZON), (self.size, 2))

    def instance(self) -> Instance:
        fields = self.fields
        count = fields.get("vehicles") or self._enough_vehicles()
        needs, skills = _skills(fields.get("vehicles_allowed_clients"), self.clients, count)
        priced = "vehicles_fixed_cost" in fields or "vehicles_unit_distance_cost" in fields
        problem = Problem(
            _travel(fields, self.scale, self.offset),
            [Source(place) for place in self.depots],
            list(self._vehicles(skills)),
            list(self._deliveries(dict(zip(self.clients, needs, strict=True)))),
            "cost" if priced else "distance",
            tolerance=0,
        )
        if problem.dimensions > MAX_DIMENSIONS:
            raise ValueError(f"a load has {problem.dimensions} dimensions, and the most is {MAX_DIMENSIONS}.")
        return Instance(problem, self.scale)

    def _values(self, name: str, default: Any, shape: Any) -> Any:
        values = np.asarray(self.fields.get(name, default), np.float64)
        if (values < 0).any():
            raise ValueError(f"{name.upper()} has a negative number.")
        if values.ndim and name in self.fields and len(values) != (rows := np.atleast_1d(shape)[0]):
            raise ValueError(f"{name.upper()} has {len(values)} rows, and needs {rows}.")
        return np.broadcast_to(values, shape)

    def _scaled(self, name: str, default: Any, shape: Any, most: int = HORIZON) -> Any:
        values = self._values(name, default, shape) * self.scale + self.offset + 1e-9
        return np.minimum(values, most).astype(np.int64).tolist()

    def _amounts(self, name: str, default: float, rows: int) -> list[Amount]:
        shape = rows, *np.shape(self.fields.get(name, 0))[1:]
        values = self._values(name, default, shape).reshape(rows, -1)
        return list(map(tuple, np.minimum(values * _LOAD_SCALE, NO_LIMIT).round().astype(np.int64).tolist()))

    def _deliveries(self, needs: dict[int, frozenset[str]]) -> Iterator[Delivery]:
        service, ready = (self._scaled(name, 0, self.size) for name in ("service_time", "release_time"))
        demand, backhaul = (self._amounts(name, 0, self.size) for name in ("demand", "backhaul"))
        for place, skills in needs.items():
            pickup = None
            if self.partners:
                origin, destination = self.partners[place]
                partner = max(origin, destination)
                if partner not in needs or self.partners[partner][origin >= 0] != place:
                    raise ValueError(f"node {place + 1} of PICKUP_AND_DELIVERY has no partner that names it.")
                if origin < 0:
                    continue
                pickup = Activity(origin, service[origin], (tuple(self.windows[origin]),))
            yield Delivery(
                place,
                demand[pickup.place if pickup else place],
                service[place],
                (tuple(self.windows[place]),),
                skills=skills | needs[pickup.place] if pickup else skills,
                ready=ready[place],
                collect=backhaul[place] if any(backhaul[place]) else (),
                pickup=pickup,
            )

    def _vehicles(self, skills: list[frozenset[str]]) -> Iterator[Vehicle]:
        count, may_reload = len(skills), "vehicles_reload_depot" in self.fields
        homes = self._values("vehicles_depot", self.depots[0] + 1, count).astype(int) - 1
        capacities = self._amounts("capacity", np.inf, count)
        max_work = self._scaled("vehicles_max_duration", HORIZON, count)
        max_distance = self._scaled("vehicles_max_distance", NO_LIMIT, count, NO_LIMIT)
        reloads = self._values("vehicles_max_reloads", len(self.clients), count) * may_reload
        fixed = self._values("vehicles_fixed_cost", 0, count) * self.scale
        per_metre = self._values("vehicles_unit_distance_cost", 1, count)
        for index, home in enumerate(homes.tolist()):
            opens, closes = self.windows[home]
            yield Vehicle(
                *(self.depots.index(home), capacities[index], opens, closes, skills[index]),
                max_work=max_work[index],
                max_trips=int(reloads[index]) + 1,
                rates=Rates(float(fixed[index]), float(per_metre[index])),
                max_distance=max_distance[index],
            )

    def _enough_vehicles(self) -> int:
        """For a file that sets no limit. With only loads, two routes that are half empty can be joined."""
        fields, clients = self.fields, len(self.clients)
        if fields.keys() & {"time_window", "vehicles_max_duration", "vehicles_max_distance"}:
            return clients
        carried = np.sum(fields["demand"] + fields.get("backhaul", 0))
        return min(clients, 2 + 2 * int(carried / max(np.min(fields.get("capacity", np.inf)), 1e-9)))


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
