"""Which node of the search is which vehicle or step of a day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from solver.evaluation.rides import narrowed
from solver.model.problem import Delivery, Load, Pickup, Problem, Route
from solver.model.traffic import Traffic


@dataclass(frozen=True)
class Layout:
    problem: Problem
    steps: list[int | Pickup]  # the one at each stop

    @cached_property
    def orders(self) -> list[Delivery]:
        """The one at each stop. Where lateness has no price of its own, rides narrow their windows."""
        problem, orders = self.problem, self.problem.deliveries
        if problem.has_rides and not (problem.tolerated_lateness or problem.has_buffers):
            orders = [narrowed(order, problem.longest_handling) for order in orders]
        return [orders[step.delivery if isinstance(step, Pickup) else step] for step in self.steps]

    @cached_property
    def traffics(self) -> list[Traffic]:
        return list(dict.fromkeys(map(self.problem.traffic_of, self.problem.vehicles)))

    @cached_property
    def named(self) -> set[int | None]:
        """The vehicles that an order is pinned to or prefers, for which no other can stand in."""
        return {each for order in self.problem.deliveries for each in (order.vehicle, order.preferred)}

    @cached_property
    def types(self) -> list[int]:
        """A number for each of the day's vehicles, equal for those that can stand in for each other."""
        keys = [
            (van, index if index in self.named else None) for index, van in enumerate(self.problem.vehicles)
        ]
        numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        return [numbers[key] for key in keys]

    @cached_property
    def vehicles(self) -> list[int]:
        """The one on each route."""
        return sorted(range(len(self.types)), key=self.types.__getitem__)

    @cached_property
    def reloads(self) -> int:
        """Twice as many as a plan can use, so that each of several threads finds one."""
        vans, orders = self.problem.vehicles, self.problem.deliveries
        collects = any(order.collects for order in orders)
        further_trips = sum(max(0, van.max_trips - van.starts_at_depot) for van in vans)
        last_calls = sum(not van.ends_at_depot and (collects or van.underway is not None) for van in vans)
        return 2 * (min(further_trips, len(orders) + len(vans)) + last_calls)

    @property
    def unserved(self) -> int:
        return len(self.vehicles) + self.reloads

    @property
    def first_end(self) -> int:
        return self.unserved + 3

    @property
    def first_stop(self) -> int:
        return self.first_end + len(self.vehicles)

    @property
    def size(self) -> int:
        return self.first_stop + len(self.steps)

    @cached_property
    def node_of(self) -> dict[int | Pickup, int]:
        return {step: node for node, step in enumerate(self.steps, self.first_stop)}

    def links(self, routes: Sequence[Route]) -> Any:
        """The node after each node."""
        following = np.zeros(self.size, np.uint32)
        reloads = iter(range(len(self.vehicles), self.unserved))
        for start, vehicle in enumerate(self.vehicles):
            path = [
                next(reloads) if isinstance(step, Load) else self.node_of[step] for step in routes[vehicle]
            ]
            following[[start, *path]] = [*path, self.first_end + start]
        return following

    def routes(self, links: Any) -> list[Route]:
        following, first_stop, first_end = links.tolist(), self.first_stop, self.first_end
        routes: list[Route] = [()] * len(self.vehicles)
        for start, vehicle in enumerate(self.vehicles):
            reload, steps, at = Load(self.problem.vehicles[vehicle].depot), [], start
            while (at := following[at]) != first_end + start:
                steps.append(self.steps[at - first_stop] if at >= first_stop else reload)
            routes[vehicle] = tuple(steps)
        return routes
