"""Points as single numbers, which the caches keep, and lines as arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Keys = NDArray[np.int64]  # a point each
Polyline = NDArray[np.float64]  # a row for each point: lat and lon, or x and y on a plane

_MICRODEGREES = 10**6
_OFFSETS = np.array([90, 180]) * _MICRODEGREES


def keys_of(points: ArrayLike) -> Keys:
    lat, lon = (np.rint(np.reshape(points, (-1, 2)) * _MICRODEGREES).astype(np.int64) + _OFFSETS).T
    keys: Keys = lat << 32 | lon
    return keys


def points_of(keys: Keys) -> Polyline:
    points: Polyline = (np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1) - _OFFSETS) / _MICRODEGREES
    return points


def decode_polyline(text: str) -> Polyline:
    """OSRM's `polyline6`: signed differences in groups of five bits, with a sixth where more follow."""
    groups = np.frombuffer(text.encode("ascii"), np.uint8).astype(np.int64) - 63
    ends = np.flatnonzero(groups < 32) + 1
    lengths = np.diff(ends, prepend=0)
    places = np.arange(groups.size) - np.repeat(ends - lengths, lengths)
    numbers = np.add.reduceat((groups & 31) << 5 * places, ends - lengths)
    points: Polyline = ((numbers >> 1) ^ -(numbers & 1)).reshape(-1, 2).cumsum(axis=0) / _MICRODEGREES
    return points


def simplify(lines: Sequence[Polyline], tolerance: float) -> list[Polyline]:
    """Without the points that move a line by less than `tolerance`. Each line has at least two."""
    import shapely

    if not lines:
        return []
    numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    shapes = shapely.linestrings(np.concatenate(lines), indices=numbers)
    simple = shapely.simplify(shapes, tolerance, preserve_topology=False)
    return np.split(shapely.get_coordinates(simple), shapely.get_num_coordinates(simple).cumsum()[:-1])
