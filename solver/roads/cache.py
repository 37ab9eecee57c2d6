"""Legs already fetched, kept as files that every process on the database shares.

A file is one rectangle of legs. It never changes and appears by a rename, so no lock is needed, and it is
mapped rather than read, so a few legs of a large table cost only their pages.
"""

import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solver.roads.router import Legs

Keys = NDArray[np.int64]  # a point each

MISSING = -1
MAX_AGE_S = 7 * 24 * 3600  # a server's map may be renewed
MAX_FILES = 200  # small ones: a day's table must outlast the rows and columns of many what-ifs
SMALL_BYTES = 2**18
MAX_BYTES = 2**30


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    origins: Keys  # sorted, like `destinations`
    destinations: Keys
    kept: Path | Legs
    made: float

    @property
    def legs(self) -> Legs | None:
        """None if its file has been cleared away."""
        if not isinstance(self.kept, Path):
            return self.kept
        try:
            return _mapped(self.kept)[2]
        except (OSError, ValueError):
            return None


class LegCache:
    def __init__(self, folder: Path, source: str) -> None:
        """All sources share the folder and its limits. `source` begins the names of this one's files."""
        self._folder, self._source = folder, source
        self._blocks: dict[str, Block] = {}

    def refresh(self) -> None:
        """Take in what other processes have fetched, and drop what is too old."""
        known = self._blocks
        blocks = {name: block for name, block in known.items() if not isinstance(block.kept, Path)}
        for path in self._folder.glob(f"{self._source}.*.npy"):
            with suppress(OSError, ValueError, EOFError):  # a damaged file is only a miss
                blocks[path.name] = known.get(path.name) or Block(*_keys(path), path, path.stat().st_mtime)
        oldest = time.time() - MAX_AGE_S
        largest_first = sorted(
            blocks.items(), key=lambda item: -item[1].origins.size * item[1].destinations.size
        )
        self._blocks = {name: block for name, block in largest_first if block.made > oldest}

    def add(self, origins: Keys, destinations: Keys, legs: Legs) -> None:
        path = self._folder / f"{self._source}.{uuid.uuid4().hex}.npy"
        partial = path.with_suffix(".part")
        kept: Path | Legs = path
        head = np.concatenate([[origins.size, destinations.size], origins, destinations], dtype=np.int64)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with partial.open("wb") as file:
                np.save(file, np.concatenate([head.view(np.int32), legs.ravel()]))
            partial.replace(path)
        except OSError:  # a full or read-only disk costs only speed
            kept = legs
            with suppress(OSError):
                partial.unlink()
        self._blocks = {**self._blocks, path.name: Block(origins, destinations, kept, time.time())}
        self._trim()

    def _trim(self) -> None:
        with suppress(OSError):
            files = [(path.stat(), path) for path in self._folder.iterdir()]
            files.sort(key=lambda file: -file[0].st_mtime)
            total = count = 0
            for stat, path in files:
                small = stat.st_size < SMALL_BYTES
                total, count = total + stat.st_size, count + small
                if (
                    (small and count > MAX_FILES)
                    or total > MAX_BYTES
                    or stat.st_mtime < time.time() - MAX_AGE_S
                ):
                    path.unlink()

    def table(self, origins: Keys, destinations: Keys) -> Legs:
        """Every leg from an origin to a destination, or `MISSING`."""
        legs = np.full((2, origins.size, destinations.size), MISSING, np.int32)
        for block in self._blocks.values():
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
        for block in self._blocks.values():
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


@lru_cache(maxsize=64)  # each holds a file open
def _mapped(path: Path) -> tuple[Keys, Keys, Legs]:
    words = np.asarray(np.load(path, mmap_mode="r"))
    height, width = words[:4].view(np.int64).tolist()
    head, legs = np.split(words, [2 * (2 + height + width)])
    _, origins, destinations = np.split(head.view(np.int64), [2, 2 + height])
    return origins, destinations, legs.reshape(2, height, width)
