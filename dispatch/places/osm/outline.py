"""Whether a point is inside a boundary."""

from itertools import pairwise
from typing import Any

import numpy as np

from dispatch.places.coordinates import Point


def edges_of(area: Any) -> bytes:
    """Of an osmium area, as the address index keeps them."""
    rings = [ring for outer in area.outer_rings() for ring in (outer, *area.inner_rings(outer))]
    edges = [edge for ring in rings for edge in pairwise([(node.lat, node.lon) for node in ring])]
    return np.array(edges, np.float32).tobytes()


class Outline:
    def __init__(self, edges: bytes) -> None:
        self._edges = np.frombuffer(edges, np.float32).reshape(-1, 4)
        self._south, self._west = self._edges[:, :2].min(axis=0).tolist()
        self._north, self._east = self._edges[:, :2].max(axis=0).tolist()

    def holds(self, point: Point) -> bool:
        """A ray from the point crosses the outline an odd number of times."""
        (lat, lon), edges = point, self._edges
        if not (self._south <= lat <= self._north and self._west <= lon <= self._east):
            return False
        lat1, lon1, lat2, lon2 = edges[(edges[:, 0] > lat) != (edges[:, 2] > lat)].T.astype(float)
        return bool(np.count_nonzero(lon < lon1 + (lat - lat1) * (lon2 - lon1) / (lat2 - lat1)) % 2)
