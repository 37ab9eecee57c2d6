from itertools import pairwise

import numpy as np
import pytest

from dispatch.places.osm.boundaries import Outline


def square(south, west, size):
    north, east = south + size, west + size
    return [(south, west), (south, east), (north, east), (north, west), (south, west)]


TOWN, HOLE, ISLAND_IN_THE_HOLE = square(0, 20, 10), square(2, 22, 6), square(4, 24, 2)
EXCLAVE, TOUCHING_THE_EXCLAVE = square(20, 40, 2), square(20, 40, -2)


@pytest.mark.parametrize(
    ("point", "inside"),
    [
        pytest.param((1, 21), True, id="in the town"),
        pytest.param((10, 25), True, id="on its border"),
        pytest.param((3, 23), False, id="in its hole"),
        pytest.param((5, 25), True, id="on an island in the hole"),
        pytest.param((21, 41), True, id="in an exclave"),
        pytest.param((19, 39), True, id="in a part that begins at the exclave's corner"),
        pytest.param((19, 41), False, id="between the parts"),
        pytest.param((21, 1), False, id="far away"),
    ],
)
def test_a_boundary_may_have_holes_and_several_parts(point, inside):
    rings = TOWN, HOLE, ISLAND_IN_THE_HOLE, EXCLAVE, TOUCHING_THE_EXCLAVE
    edges = np.array([edge for ring in rings for edge in pairwise(ring)], np.float32)
    assert Outline(edges.tobytes()).holds(point) == inside
