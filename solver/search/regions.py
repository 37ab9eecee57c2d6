"""Threads search separate groups of routes, which are drawn anew for each round."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from solver.search.anneal import anneal
from solver.search.records import PRIVATE, Search, table_like
from solver.travel import Floats, Ints

_FEWEST_ROUTES = 3  # in a region
_FEWEST_STOPS = 40


class Regions:
    def __init__(
        self, search: Search, positions: Floats, threads: int, seed: int, *, repeatable: bool
    ) -> None:
        self._whole: Any = search
        self._positions, self._random = positions, np.random.default_rng(seed)
        self._pool = ThreadPoolExecutor(max(1, threads - 1))
        self._threads, self._repeatable = min(threads, len(positions) // _FEWEST_STOPS), repeatable
        self._parts: list[Any] = []

    def close(self) -> None:
        self._pool.shutdown()

    def anneal(self, iterations: int) -> tuple[int, int]:
        """Runs up to this many in each region. Returns the number of regions, and of iterations in all."""
        whole = self._whole
        count = min(self._threads, np.count_nonzero(whole.routes["stops"]) // _FEWEST_ROUTES)
        if count < 2:
            return 1, anneal(whole, iterations)
        while len(self._parts) < count:
            private = {name: table_like(getattr(whole, name)) for name in PRIVATE}
            # The first to finish stops the others, unless the run must not depend on their speed.
            self._parts.append(
                whole._replace(**private, **({"halt": whole.halt.copy()} if self._repeatable else {}))
            )
        owners = self._owners(count)
        seeds = self._random.integers(2**63, size=count)
        for part in (whole, *self._parts):
            part.halt[0] = False
        others = [self._pool.submit(self._run, n, owners, seeds[n], iterations) for n in range(1, count)]
        results = [self._run(0, owners, seeds[0], iterations), *(other.result() for other in others)]
        for part, (_, nodes, routes) in zip(self._parts, results, strict=False):
            _rows(whole.nodes)[nodes], _rows(whole.routes)[routes] = (
                _rows(part.nodes)[nodes],
                _rows(part.routes)[routes],
            )
        anneal(whole, 0)
        return count, sum(result[0] for result in results)

    def _run(self, number: int, owners: Ints, seed: int, iterations: int) -> tuple[int, Ints, Ints]:
        whole, part = self._whole, self._parts[number]
        for name in ("states", "nodes", "routes"):
            _rows(getattr(part, name))[:] = _rows(getattr(whole, name))
        state, own = part.states[0], owners == number
        state["random"], state["best_missing"] = seed, -1  # the best is kept only of the whole
        part.nodes["route"][~own] = part.nodes["trip"][~own] = state["foreign"]
        nodes = np.flatnonzero(own)
        return anneal(part, iterations), nodes, nodes[: np.searchsorted(nodes, state["unserved"])]

    def _owners(self, count: int) -> Ints:
        """The region of each node: slices across a random direction, with about as many stops in each."""
        whole = self._whole
        state, route = whole.states[0], whole.nodes["route"].astype(np.intp)
        first_stop, vans = int(state["first_stop"]), int(state["vans"])
        along = self._positions @ self._random.normal(size=self._positions.shape[1])
        stops = np.bincount(route[first_stop:], minlength=vans)[:vans]
        centres = np.bincount(route[first_stop:], along, vans)[:vans] / np.maximum(stops, 1)
        order = np.argsort(centres)
        of_route = self._random.integers(count, size=len(whole.routes))
        middles = np.cumsum(stops[order]) - stops[order] / 2
        of_route[order] = np.where(stops[order], middles * count // stops.sum(), of_route[order])
        of_route[state["foreign"]] = -1
        owners: Ints = of_route[route]
        loose = np.flatnonzero(route == state["unserved"])
        owners[loose] = self._random.integers(count, size=len(loose))
        return owners


def _rows(records: Any) -> Any:
    """As plain numbers, which numpy copies many times faster than records."""
    return records.view(np.uint64).reshape(len(records), -1)
