"""A cache's files, which every process on the database shares.

A file holds one array. It never changes and appears by a rename, so no lock is needed.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from os import stat_result
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_AGE_S = 7 * 24 * 3600  # a server's map may be renewed
MAX_FILES = 200  # small ones: a day's table must outlast the rows and columns of many what-ifs
SMALL_BYTES = 2**18
UNREADABLE = OSError, ValueError, EOFError  # a file that is damaged or gone is only a miss


@dataclass(frozen=True, slots=True)
class Shelf:
    """All sources share the folder and its limits. `source` begins the names of this one's files."""

    folder: Path
    source: str
    max_bytes: int

    def files(self) -> list[Path]:
        """Those that are not too old."""
        found = _with_status(self.folder.glob(f"{self.source}.*.npy"))
        return [path for status, path in found if not _too_old(status)]

    def add(self, array: NDArray[Any]) -> Path | None:
        """None on a full or read-only disk, which costs only speed."""
        path = self.folder / f"{self.source}.{uuid.uuid4().hex}.npy"
        partial = path.with_suffix(".part")
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with partial.open("wb") as file:
                np.save(file, array)
            partial.replace(path)
        except OSError:
            with suppress(OSError):
                partial.unlink()
            return None
        self._trim()
        return path

    def _trim(self) -> None:
        total = count = 0
        for status, path in sorted(_with_status(self.folder.glob("*")), key=lambda file: -file[0].st_mtime):
            small = status.st_size < SMALL_BYTES
            total, count = total + status.st_size, count + small
            if (small and count > MAX_FILES) or total > self.max_bytes or _too_old(status):
                with suppress(OSError):  # Windows keeps a file that is being read, until the next trim
                    path.unlink()


def _with_status(paths: Iterator[Path]) -> Iterator[tuple[stat_result, Path]]:
    for path in paths:
        with suppress(OSError):  # another process has just removed it
            yield path.stat(), path


def _too_old(status: stat_result) -> bool:
    return status.st_mtime < time.time() - MAX_AGE_S
