"""When a route whose driver has its numbers may be numbered from 1 again."""

from data.day.numbers import StopNumbers
from dispatch.day.model.route import StoredRoute


def renewed(numbering: StopNumbers, route: StoredRoute, now: int) -> StopNumbers:
    """Return the numbers for a driver who is told the route anew.

    They start again only if the stops are in another order and the loading has not begun, since no crate
    can then be in its place yet.
    """
    if route.stops and not route.left and now < route.row.begin_s and numbering.is_scrambled(route.stops):
        return StopNumbers.by_position(route.stops)
    return numbering.extended(route.stops)
