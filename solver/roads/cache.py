"""Legs already fetched.

A file is one rectangle of legs. It is mapped rather than read, so a few legs of a large table cost only their
pages. It is mapped for one look-up at a time, since Windows cannot delete a mapped file.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solver.roads.coordinates import Keys
from solver.roads.router import Legs
from solver.roads.shelf import UNREADABLE, Shelf

MISSING = -1
MAX_BYTES = 2**30


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    origins: Keys  # sorted, like `destinations`
    destinations: Keys
    kept: Path | Legs

    @property
    def legs(self) -> Legs | None:
        """None if its file has been cleared away."""
        if not isinstance(self.kept, Path):
            return self.kept
        try:
            return _mapped(self.kept)[2]
        except UNREADABLE:
            return None


class LegCache:
    def __init__(self, folder: Path, source: str) -> None:
        self._shelf = Shelf(folder, source, MAX_BYTES)
        self._blocks: list[Block] = []

    def refresh(self) -> None:
        """Take in what other processes have fetched, and drop what is too old."""
        known = {block.kept: block for block in self._blocks if isinstance(block.kept, Path)}
        blocks = [block for block in self._blocks if not isinstance(block.kept, Path)]
        for path in self._shelf.files():
            with suppress(*UNREADABLE):
                blocks.append(known.get(path) or Block(*_keys(path), path))
        self._blocks = sorted(blocks, key=lambda block: -block.origins.size * block.destinations.size)

    def add(self, origins: Keys, destinations: Keys, legs: Legs) -> None:
        head = np.concatenate([[origins.size, destinations.size], origins, destinations], dtype=np.int64)
        path = self._shelf.add(np.concatenate([head.view(np.int32), legs.ravel()]))
        self._blocks = [*self._blocks, Block(origins, destinations, path or legs)]

    def table(self, origins: Keys, destinations: Keys) -> Legs:
        """Every leg from an origin to a destination, or `MISSING`."""
        legs = np.full((2, origins.size, destinations.size), MISSING, np.int32)
        for block in self._blocks:
            has_row, rows = _find(block.origins, origins)
            if not has_row.any():
                continue
            has_column, columns = _find(block.destinations, destinations)
            wanted = np.ix_(has_row, has_column)
            if (legs[0][wanted] == MISSING).any() and (known := block.legs) is not None:
                found = np.ix_(rows[has_row], columns[has_column])
                legs[0][wanted], legs[1][wanted] = known[0][found], known[1][found]
                if legs[0].min() != MISSING:
                    break
        return legs

    def pairs(self, origins: Keys, destinations: Keys) -> Legs:
        """The leg from each origin to its own destination, or `MISSING`."""
        legs = np.full((2, origins.size), MISSING, np.int32)
        for block in self._blocks:
            has_row, rows = _find(block.origins, origins)
            if not has_row.any():
                continue
            has_column, columns = _find(block.destinations, destinations)
            wanted = has_row & has_column & (legs[0] == MISSING)
            if wanted.any() and (known := block.legs) is not None:
                legs[:, wanted] = known[:, rows[wanted], columns[wanted]]
                if legs[0].min() != MISSING:
                    break
        return legs


def _find(known: Keys, wanted: Keys) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    positions = np.minimum(known.searchsorted(wanted), known.size - 1)
    return known[positions] == wanted, positions


def _keys(path: Path) -> tuple[Keys, Keys]:
    origins, destinations, _ = _mapped(path)
    return origins.copy(), destinations.copy()


def _mapped(path: Path) -> tuple[Keys, Keys, Legs]:
    words = np.asarray(np.load(path, mmap_mode="r"))
    height, width = words[:4].view(np.int64).tolist()
    head, legs = np.split(words, [2 * (2 + height + width)])
    _, origins, destinations = np.split(head.view(np.int64), [2, 2 + height])
    return origins, destinations, legs.reshape(2, height, width)
