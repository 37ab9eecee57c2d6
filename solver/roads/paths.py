"""The streets that legs follow, fetched when a route is first drawn and never twice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from solver.roads.coordinates import Keys, Polyline, keys_of, points_of, simplify
from solver.roads.router import Point, Router
from solver.roads.shelf import UNREADABLE, Shelf

Paths = dict[tuple[int, int], Polyline]  # by the keys of their ends

MAX_BYTES = 2**24  # all of a source's files are held in memory
LEGS_AT_ONCE = 99  # a graph holds the interpreter's lock for a whole request
TOLERANCE = 2e-5  # degrees, which is about 2 m


class PathCache:
    """A path runs from door to door. One with no point between them has no road."""

    def __init__(self, router: Router, folder: Path, source: str) -> None:
        self._router = router
        self._shelf = Shelf(folder, source, MAX_BYTES)
        self._files: dict[Path, Paths] = {}
        self._unsaved: Paths = {}

    def known(self, courses: Sequence[Sequence[Point]]) -> list[list[Polyline | None]]:
        """For each series of points, the path of each leg, or None if it has not been fetched."""
        paths = self._read()
        return [[paths.get(leg) for leg in pairwise(keys_of(course).tolist())] for course in courses]

    def fetch(self, courses: Sequence[Sequence[Point]], pulse: Callable[[], None]) -> None:
        """What has come in is kept even if the router fails or `pulse` raises.

        Whole courses are asked for, one after the other as a single drive. That takes few requests, and
        each has a depot in it, which does for it what the anchor does for a table.
        """
        paths, drive, fetched = self._read(), [], []
        for keys in (keys_of(course).tolist() for course in courses):
            if any(start != end and (start, end) not in paths for start, end in pairwise(keys)):
                drive += keys
        points = np.array([key for key, _ in groupby(drive)], np.int64)
        try:
            for first in range(0, points.size - 1, LEGS_AT_ONCE):
                for path in self._ask(points[first : first + LEGS_AT_ONCE + 1], pulse):
                    if (path[0], path[-1]) not in paths:
                        fetched.append(path)
        finally:
            if fetched:
                self._keep(np.concatenate([[len(fetched)], list(map(len, fetched)), *fetched]))

    def _ask(self, points: Keys, pulse: Callable[[], None]) -> Iterator[Keys]:
        """One leg without a road spoils a whole drive, so such a drive is halved until that leg is alone."""
        pulse()
        if streets := self._router.drive(points_of(points).tolist(), pulse):
            simple = iter(simplify([each for each in streets if each is not None], TOLERANCE))
            for (start, end), each in zip(pairwise(points), streets, strict=True):
                between = () if each is None else keys_of(next(simple))
                yield np.array([start, *between, end])
        elif points.size == 2:
            yield points
        else:
            yield from self._ask(points[: points.size // 2 + 1], pulse)
            yield from self._ask(points[points.size // 2 :], pulse)

    def _keep(self, words: Keys) -> None:
        if not self._shelf.add(words):
            self._unsaved = self._unsaved | _unpack(words)

    def _read(self) -> Paths:
        """With what other processes have fetched."""
        files, paths = {}, dict(self._unsaved)
        for file in self._shelf.files():
            with suppress(*UNREADABLE):
                files[file] = self._files.get(file) or _unpack(np.load(file))
                paths |= files[file]
        self._files = files
        return paths


def _unpack(words: Keys) -> Paths:
    """A file has the number of paths, the length of each, and then all their points."""
    _, lengths, keys = np.split(words, [1, 1 + words[0]])
    ends, points = lengths.cumsum(), points_of(keys)
    legs = zip(keys[ends - lengths].tolist(), keys[ends - 1].tolist(), strict=True)
    spans = pairwise([0, *ends.tolist()])
    return {leg: points[first:last] for leg, (first, last) in zip(legs, spans, strict=True)}
