"""Finished plans, and the parts in which two of them differ."""

from typing import Any, NamedTuple, Self

import numpy as np

from solver.model.travel import Ints
from solver.search.operators.construction import set_routes

_LARGEST_PART = 0.7  # of the routes that differ
_SKEW = 2  # an exponent that makes small parts more common


class Plan(NamedTuple):
    rank: tuple[int, int, float]  # the lower the better
    links: Any  # the node after each node
    routes: Ints  # those in use
    costs: Any  # of each of them
    numbers: Ints  # for each stop, the place of its route in `routes`; past their end if it is on none

    @classmethod
    def best_of(cls, s: Any) -> Self:
        """The best valid plan that this search has seen, to which it goes back."""
        set_routes(s, s.best_next)
        routes = np.flatnonzero(s.routes["stops"])
        numbers = np.searchsorted(routes, s.nodes["route"][s.states[0]["first_stop"] :])
        return cls(
            best_rank(s), s.best_next.copy(), routes.astype(np.uint32), s.routes["cost"][routes], numbers
        )


def best_rank(s: Any) -> tuple[int, int, float]:
    state = s.states[0]
    return int(state["best_missing"]), int(state["best_tardy"]), float(state["best_cost"])


class Part(NamedTuple):
    """Routes of two plans that serve nearly the same stops."""

    own: Ints
    other: Ints
    seam: Ints  # the stops that only one of the two sets serves


def whole_route(plan: Plan, random: np.random.Generator) -> Part:
    """With none to replace it."""
    chosen = np.arange(len(plan.routes)) == random.integers(max(1, len(plan.routes)))
    return Part(plan.routes[chosen], plan.routes[:0], np.flatnonzero(np.append(chosen, False)[plan.numbers]))


def differing_part(plan: Plan, donor: Plan, random: np.random.Generator) -> Part | None:
    """It grows from a random route, by those that overlap most with what the donor has there."""
    shape = len(plan.routes) + 1, len(donor.routes) + 1
    pairs = np.bincount(plan.numbers * shape[1] + donor.numbers, minlength=shape[0] * shape[1]).reshape(shape)
    own_stops, other_stops, shared = pairs.sum(axis=1)[:-1], pairs.sum(axis=0)[:-1], pairs[:-1, :-1] * 1.0
    if not shared.size:
        return None
    differing = np.flatnonzero(~np.isclose(plan.costs, donor.costs[shared.argmax(axis=1)], rtol=1e-9))
    if not len(differing):
        return None
    grown = [differing[random.integers(len(differing))]]
    covered = shared[grown[0]] / other_stops
    for _ in range(1 + int(random.random() ** _SKEW * _LARGEST_PART * len(differing))):
        pull = shared @ covered / own_stops
        pull[grown] = 0
        if not pull.any():
            break
        grown.append(pull.argmax())
        covered += shared[grown[-1]] / other_stops
    other = covered > 0.5
    own = shared @ other > own_stops / 2
    seam = np.append(own, False)[plan.numbers] != np.append(other, False)[donor.numbers]
    return Part(plan.routes[own], donor.routes[other], np.flatnonzero(seam))
