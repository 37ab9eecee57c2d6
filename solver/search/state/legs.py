"""Distance and driving time between two places, from a matrix or, on a large day, from coordinates."""

import math

from solver.model.travel import ROUND_UP, UNREACHABLE
from solver.search.compile.jit import inlined, whole
from solver.search.state.records import Search


@inlined
def distance(s: Search, origin: int, destination: int) -> int:
    if not s.states[0].straight:
        return whole(s.distances[origin, destination])
    a, b = s.points[origin], s.points[destination]
    x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
    return whole(math.sqrt(x * x + y * y + z * z) * b.scale + s.states[0].rounding)


@inlined
def usual_drive(s: Search, origin: int, destination: int, length: int) -> int:
    if not s.states[0].straight:
        return whole(s.drives[origin, destination])
    return whole(length * s.states[0].pace + ROUND_UP)


@inlined
def drive(s: Search, route: int, origin: int, destination: int, length: int) -> int:
    """At the speed of this route's vehicle."""
    usual = usual_drive(s, origin, destination, length)
    if not s.states[0].speeds_differ or usual >= UNREACHABLE:
        return usual
    return min(whole(usual / s.vans[route].speed_factor + ROUND_UP), UNREACHABLE)
