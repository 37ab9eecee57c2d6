"""Threads search separate groups of one plan's routes, which are drawn anew for each round."""

from concurrent.futures import Executor
from typing import Any

import numpy as np

from solver.model.travel import Floats, Ints
from solver.search.anneal import anneal
from solver.search.cooling import routes_in_use
from solver.search.state.records import Search
from solver.search.state.tables import BY_NODE, copy_plan, copy_rows, fork, table_like

_FEWEST_ROUTES = 3  # in a region
_FEWEST_STOPS = 40
_MOST_REGIONS = 4  # or one for each `_LARGE_REGION` stops; thinner slices lose more than their threads gain
_LARGE_REGION = 1000


class Regions:
    def __init__(self, search: Search, positions: Floats, threads: int, *, repeatable: bool) -> None:
        self._whole: Any = search
        self._positions = positions
        stops = len(positions)
        threads = min(threads, stops // _FEWEST_STOPS, max(_MOST_REGIONS, stops // _LARGE_REGION))
        # The first thread to finish halts the others, unless the run must not depend on their speed.
        halts = (
            [table_like(search.halt) for _ in range(threads)]
            if repeatable
            else [table_like(search.halt)] * threads
        )
        self._parts = [fork(search)._replace(halt=halt) for halt in halts if threads > 1]

    def anneal(self, iterations: int, pool: Executor, random: np.random.Generator) -> int:
        """Runs up to this many in all, and returns how many."""
        whole = self._whole
        count = min(len(self._parts), routes_in_use(whole) // _FEWEST_ROUTES)
        if count < 2:
            return anneal(whole, iterations)
        owners, seeds = self._owners(count, random), random.integers(2**63, size=count)
        for part in self._parts:
            part.halt[0] = False
        jobs = [(self._parts[n], owners == n, seeds[n], iterations // count) for n in range(count)]
        others = [pool.submit(self._run, *job) for job in jobs[1:]]
        done = self._run(*jobs[0]) + sum(other.result() for other in others)
        for part, own, *_ in jobs:
            nodes = np.flatnonzero(own)
            for name in BY_NODE:
                copy_rows(getattr(whole, name), getattr(part, name), nodes)
            copy_rows(whole.routes, part.routes, nodes[nodes < whole.states[0]["unserved"]])
        anneal(whole, 0)  # takes stock, and keeps the plan if it is the best
        return done

    def _run(self, part: Any, own: Any, seed: int, iterations: int) -> int:
        state, repricing = part.states[0], part.states[0]["until_repricing"]
        copy_rows(part.states, self._whole.states)
        copy_plan(part, self._whole)
        state["random"], state["until_repricing"] = seed, repricing
        state["best_missing"] = -1  # no plan beats this, so none is copied
        part.nodes["route"][~own] = part.nodes["trip"][~own] = state["foreign"]
        done = anneal(part, iterations)
        part.halt[0] = True
        return done

    def _owners(self, count: int, random: np.random.Generator) -> Ints:
        """The region of each node: slices across a random direction, with about as many stops in each."""
        whole = self._whole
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
        dropoffs = np.flatnonzero(whole.stops["is_dropoff"])
        owners[dropoffs] = owners[whole.stops["partner"][dropoffs]]
        return owners
