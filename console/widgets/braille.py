"""Lines drawn in braille dots, two across and four down in each cell."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

_BLANK = 0x2800
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])

Points = NDArray[np.float64]
"""One row for each point: x and y in dots, from the top left."""


class Canvas:
    """A grid of characters with a tone each. What is drawn later covers what was there."""

    def __init__(self, width: int, height: int) -> None:
        self.dots = np.array([width * 2, height * 4])
        self._codes = np.full((height, width), _BLANK)
        self._tones = np.zeros((height, width), dtype=int)

    def lines(self, starts: Points, ends: Points, tones: NDArray[np.int_]) -> None:
        starts, ends, seen = self._clip(starts, ends)
        lengths = np.ceil(np.abs(ends - starts).max(axis=1)).astype(int) + 1
        line = np.repeat(np.arange(len(lengths)), lengths)
        step = np.arange(len(line)) - (np.cumsum(lengths) - lengths)[line]
        along = step / np.maximum(lengths - 1, 1)[line]
        points = starts[line] + (ends - starts)[line] * along[:, None]
        x, y = np.clip(points.astype(int), 0, self.dots - 1).T
        self._codes[y // 4, x // 2] = _BLANK
        np.bitwise_or.at(self._codes, (y // 4, x // 2), _DOT_BITS[y % 4, x % 2])
        self._tones[y // 4, x // 2] = tones[seen][line]

    def _clip(self, starts: Points, ends: Points) -> tuple[Points, Points, NDArray[np.bool_]]:
        """The part of each line that is on the canvas, so that zooming in draws no more dots than before."""
        run = np.where(ends == starts, 1e-9, ends - starts)
        near, far = -starts / run, (self.dots - starts) / run
        enter = np.minimum(near, far).max(axis=1).clip(min=0)
        leave = np.maximum(near, far).min(axis=1).clip(max=1)
        seen = enter <= leave
        return (starts + run * enter[:, None])[seen], (starts + run * leave[:, None])[seen], seen

    def marks(self, points: Points, mark: str, tones: NDArray[np.int_] | int) -> None:
        seen = ((points >= 0) & (points < self.dots)).all(axis=1)
        x, y = points[seen].astype(int).T
        self._codes[y // 4, x // 2] = ord(mark)
        self._tones[y // 4, x // 2] = np.broadcast_to(tones, seen.shape)[seen]

    def write(self, start: Points, text: str, tone: int) -> None:
        for place, character in enumerate(text):
            narrow = character if cell_len(character) == 1 else "·"  # a cell holds one character
            self.marks((start + np.array([2 * place, 0]))[None], narrow, tone)

    def label(self, point: Points, text: str, tone: int) -> None:
        """Write beside a point, where it covers the fewest marks and labels."""
        if not ((point >= 0) & (point < self.dots)).all():
            return
        x, y, (height, width) = int(point[0]) // 2, int(point[1]) // 4, self._codes.shape
        spots = [(left, y + down) for down in (0, -1, 1) for left in (x + 2, x - len(text) - 1)]

        def covered(spot: tuple[int, int]) -> int:
            left, top = spot
            under = self._codes[top, max(left - 1, 0) : left + len(text) + 1]
            return int(((under < _BLANK) | (under > _BLANK + 0xFF)).sum())

        fitting = [(left, top) for left, top in spots if 0 <= left <= width - len(text) and 0 <= top < height]
        if fitting:
            self.write(np.array(min(fitting, key=covered)) * [2, 4], text, tone)

    def rows(self, tones: Sequence[str]) -> list[list[tuple[str, str]]]:
        """Each row as runs of text in one tone."""
        rows = []
        for codes, numbers in zip(self._codes.tolist(), self._tones, strict=True):
            text = "".join(map(chr, codes)).replace(chr(_BLANK), " ")
            cuts = [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(text)]
            rows.append([(text[a:b], tones[numbers[a]]) for a, b in pairwise(cuts)])
        return rows
