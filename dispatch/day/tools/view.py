"""`get_route_detail`, and the advice that comes with a list of unassigned orders."""

import math
from collections.abc import Sequence
from contextlib import suppress

from dispatch.core.arguments import Count, Positive
from dispatch.core.desk import Desk
from dispatch.core.paging import fitting, next_offset
from dispatch.core.tools import tool
from dispatch.day.model.day import Day
from dispatch.day.remedies.verify import advise
from dispatch.day.searching import cancellable
from dispatch.day.tools.arguments import RouteId
from dispatch.day.views.read import read_route
from dispatch.day.views.results import RouteDetail, Unassigned
from dispatch.places.travel import RoadsDownError

MOST_ADVISED = 10
ADVICE_BUDGET = 3000  # deliveries advised, times the day's size
_LONG_ROUTE, _LONG_ROUTES_S = 40, 0.25  # with more stops than that, advice that was not asked for is timed


@tool("Get a route")
def get_route_detail(
    desk: Desk, route_id: RouteId, limit: Positive | None = None, offset: Count = 0
) -> RouteDetail:
    """One route, stop by stop, with customers, phones, ETAs and loads, and its delays and breakdowns."""
    return paged_route(desk, route_id, limit, offset)


def paged_route(
    desk: Desk, route_id: str, limit: int | None = None, offset: int = 0, share: float = 0.85
) -> RouteDetail:
    route = read_route(desk, route_id)
    route.stops = fitting(desk, (route.stops or [])[offset:], limit, share=share)
    route.next_offset = next_offset(offset, len(route.stops), route.total)
    return route


def add_remedies(
    desk: Desk, day: Day, listed: list[Unassigned], vehicle_ids: Sequence[str], most: int | None = None
) -> None:
    """To the first few, whose reasons are also found afresh. A read does not fail for want of roads."""
    long_routes = any(len(route.steps) > _LONG_ROUTE for route in day.routes.values())
    seconds = _LONG_ROUTES_S if long_routes and not most else math.inf
    most = most or max(1, min(MOST_ADVISED, ADVICE_BUDGET // (len(day.deliveries) or 1)))
    with suppress(RoadsDownError):
        rows = day.find(each.delivery_id for each in listed[:most])
        advice = advise(day, rows, vehicle_ids, cancellable(desk, seconds))
        listed[: len(advice)] = advice
