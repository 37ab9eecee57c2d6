"""Distance and driving time between two places, from a matrix or, on a large day, from coordinates.

Traffic takes the same steps of arithmetic as `Traffic` does, so that it rounds alike.
"""

import math

from solver.model.traffic import HOUR, ROUND_DOWN
from solver.model.travel import ROUND_UP, UNREACHABLE
from solver.search.compile.jit import compiled, inlined, whole
from solver.search.state.records import Hour, Search, VehicleData


@inlined
def distance(s: Search, route: int, origin: int, destination: int) -> int:
    """On the roads of this route's vehicle. For the route `unserved`, it is the least on any roads."""
    if s.states[0].one_matrix:
        return whole(s.distances[origin, destination])
    if not s.states[0].straight:
        return whole(s.distances[origin + s.first_rows[route], destination])
    a, b = s.points[origin], s.points[destination]
    x, y, z = a.x - b.x, a.y - b.y, a.z - b.z
    return whole(math.sqrt(x * x + y * y + z * z) * b.scale + s.states[0].rounding)


@inlined
def usual_drive(s: Search, route: int, origin: int, destination: int, length: int) -> int:
    if s.states[0].one_matrix:
        return whole(s.drives[origin, destination])
    if not s.states[0].straight:
        return whole(s.drives[origin + s.first_rows[route], destination])
    return whole(length * s.states[0].pace + ROUND_UP)


@inlined
def drive(s: Search, route: int, origin: int, destination: int, length: int) -> int:
    """At the speed of this route's vehicle."""
    usual = usual_drive(s, route, origin, destination, length)
    if not s.states[0].speeds_differ or usual >= UNREACHABLE:
        return usual
    return min(whole(usual / s.vans[route].speed_factor + ROUND_UP), UNREACHABLE)


@inlined
def slowed(s: Search, route: int, departure: int, usual: int) -> int:
    """A drive as the traffic makes it, if the day has any."""
    return in_traffic(s, s.vans[route].traffic, departure, usual) if s.states[0].traffic else whole(usual)


@compiled
def in_traffic(s: Search, traffic: int, departure: int, usual: int) -> int:
    if usual >= UNREACHABLE:
        return usual
    return arrival_at(s, traffic, covered_by(s, traffic, departure) + usual, departure) - departure


@inlined
def covered_by(s: Search, traffic: int, time: int) -> float:
    hour = _hour(s, time)
    own: Hour = s.hours[traffic, hour]
    return own.covered + (time - hour * HOUR) / own.factor


@inlined
def arrival_at(s: Search, traffic: int, covered: float, after: int) -> int:
    """When so much is covered, which is no sooner than `after`."""
    hour = _hour(s, after)
    while hour + 1 < s.hours.shape[1] and s.hours[traffic, hour + 1].covered <= covered:
        hour += 1
    return whole(_time_at(s, traffic, covered, hour) + ROUND_UP)


@inlined
def departure_at(s: Search, traffic: int, covered: float, before: int) -> int:
    """The last second when no more is covered, which is no later than `before`."""
    hour = _hour(s, before)
    while hour and s.hours[traffic, hour].covered > covered:
        hour -= 1
    return whole(_time_at(s, traffic, covered, hour) + ROUND_DOWN) if covered > -ROUND_DOWN else -1


@inlined
def latest_departure(s: Search, van: VehicleData, arrival: int, usual: int) -> int:
    """Return when to leave so as to arrive by then in traffic. It is negative if no time is early enough."""
    if arrival < 0:
        return -1
    return departure_at(s, van.traffic, covered_by(s, van.traffic, arrival) - usual, arrival)


@inlined
def _hour(s: Search, time: int) -> int:
    return min(max(time, 0) // HOUR, s.hours.shape[1] - 1)


@inlined
def _time_at(s: Search, traffic: int, covered: float, hour: int) -> float:
    own: Hour = s.hours[traffic, hour]
    return hour * HOUR + (covered - own.covered) * own.factor
