"""Threads search separate groups of one plan's routes, which are drawn anew for each round."""

from statistics import geometric_mean
from typing import Any

import numpy as np

from solver.model.travel import Floats, Ints
from solver.search.anneal import anneal
from solver.search.cooling import routes_in_use
from solver.search.parallel.team import Team, anneal_until_one_is_done
from solver.search.state.records import Search
from solver.search.state.tables import BY_NODE, copy_plan, copy_rows

_FEWEST_ROUTES = 3  # in a region
_FEWEST_STOPS = 40
_MOST_REGIONS = 4  # or one for each `_LARGE_REGION` stops; thinner slices lose more than their threads gain
_LARGE_REGION = 1000


def regions_for(stops: int, threads: int) -> int:
    return max(1, min(threads, stops // _FEWEST_STOPS, max(_MOST_REGIONS, stops // _LARGE_REGION)))


class Regions:
    def __init__(self, search: Search, positions: Floats, team: Team, random: np.random.Generator) -> None:
        self._whole: Any = search
        self._positions, self._team, self._random = positions, team, random

    def anneal(self, iterations: int) -> int:
        """Runs up to this many in all, and returns how many."""
        whole, parts = self._whole, self._team.searches
        count = min(len(parts), routes_in_use(whole) // _FEWEST_ROUTES)
        if count < 2:
            return anneal(whole, iterations)
        owners, seeds = self._owners(count), self._random.integers(2**63, size=count).tolist()
        regions = [owners == number for number in range(count)]
        done = sum(self._team.map(self._run, regions, seeds, [max(1, iterations // count)] * count))
        for part, own in zip(parts, regions, strict=False):
            nodes = np.flatnonzero(own)
            for name in BY_NODE:
                copy_rows(getattr(whole, name), getattr(part, name), nodes)
            copy_rows(whole.routes, part.routes, nodes[nodes < whole.states[0]["unserved"]])
        for name in ("late_price", "load_price"):  # which idle vehicles inherit
            whole.states[name] = geometric_mean(part.states[0][name] for part in parts[:count])
        anneal(whole, 0)  # takes stock, and keeps the plan if it is the best
        return done

    def _run(self, part: Any, own: Any, seed: int, iterations: int) -> int:
        state, repricing = part.states[0], part.states[0]["until_repricing"]
        copy_rows(part.states, self._whole.states)
        copy_plan(part, self._whole)
        state["random"], state["until_repricing"], state["seed"] = seed, repricing, seed >> 32
        state["best_missing"] = -1  # no plan beats this, so none is copied
        part.nodes["route"][~own] = part.nodes["trip"][~own] = state["foreign"]
        return anneal_until_one_is_done(part, iterations)

    def _owners(self, count: int) -> Ints:
        """The region of each node: slices across a random direction, with about as many stops in each."""
        whole, random = self._whole, self._random
        state, route = whole.states[0], whole.nodes["route"].astype(np.intp)
        first_stop, vans = int(state["first_stop"]), int(state["vans"])
        along = (self._positions * random.normal(size=self._positions.shape[1])).sum(axis=1)
        stops = np.bincount(route[first_stop:], minlength=vans)[:vans]
        order = np.argsort(np.bincount(route[first_stop:], along, vans)[:vans] / np.maximum(stops, 1))
        of_route = random.integers(count, size=len(whole.routes))
        middles = np.cumsum(stops[order]) - stops[order] / 2
        of_route[order] = np.where(stops[order], middles * count // stops.sum(), of_route[order])
        of_route[state["foreign"]] = -1
        owners: Ints = of_route[route]
        loose = np.flatnonzero(route == state["unserved"])
        owners[loose] = random.integers(count, size=len(loose))
        if state["choices"]:
            _gather_choices(whole, owners, count, random)
        dropoffs = np.flatnonzero(whole.stops["is_dropoff"])
        owners[dropoffs] = owners[whole.stops["partner"][dropoffs]]
        return owners


def _gather_choices(s: Any, owners: Ints, count: int, random: np.random.Generator) -> None:
    """Give a choice's stops that are on no route to a region that has one of its others.

    Only a region that has all the stops of a choice may change its pattern.
    """
    members = np.flatnonzero(s.stops["choice"])
    numbers, served = s.stops["choice"][members], s.nodes["route"][members] < s.states[0]["vans"]
    of_choice = random.integers(count, size=len(s.choices))
    of_choice[numbers[served]] = owners[members[served]]
    owners[members[~served]] = of_choice[numbers[~served]]
