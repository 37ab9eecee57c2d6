"""When a route whose driver has its numbers may be numbered from 1 again."""

from data.day.numbers import StopNumbers
from dispatch.day.model.route import StoredRoute

_EARLY_LOADING_S = 3600


def renewed(numbering: StopNumbers, route: StoredRoute, now: int) -> StopNumbers:
    """Return the numbers for a driver who is told the route anew.

    They start again only if the stops are in another order, and the work is so far off that no crate is
    likely to be in its place yet.
    """
    far_off = not now or now + _EARLY_LOADING_S < route.row.begin_s
    if route.stops and not route.left and far_off and numbering.is_scrambled(route.stops):
        return StopNumbers.by_position(route.stops)
    return numbering.extended(route.stops)
