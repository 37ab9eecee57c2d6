"""Which orders planning must leave on their date, because somebody counts on it."""

from collections.abc import Iterable, Sequence

from data.day.plans import routes_on, stops_of
from data.day.sheets import issues_on
from data.records.orders import DeliveryRow
from data.reporting.links import order_links
from dispatch.core.desk import Desk


def _known_routes(desk: Desk, date: str) -> list[str]:
    """Return the ids of those whose driver has left, or has been given a sheet of that date."""
    issues, routes = issues_on(desk.db, date), routes_on(desk.db, date).values()
    return [route.id for route in routes if route.progress is not None or issues.get(route.vehicle_id)]


def has_begun(desk: Desk, date: str) -> bool:
    """Whether any driver knows a route of that date."""
    return bool(_known_routes(desk, date))


def fixed_on(desk: Desk, date: str, rows: Sequence[DeliveryRow]) -> set[str]:
    """Return the ids of those whose date a person chose or promised, or a driver or the customer was told."""
    if not rows:
        return set()
    locked = (route.id for route in routes_on(desk.db, date).values() if route.locked)
    routes = stops_of(desk.db, {*_known_routes(desk, date), *locked})
    held = {stop.delivery_id for stops in routes.values() for stop in stops}
    told = {
        link.order_key for link in order_links(desk.db, (row.order_key for row in rows)) if link.date == date
    }
    return {
        row.id
        for row in rows
        if row.date_fixed
        or row.promised
        or row.forced
        or row.earliest_date == row.latest_date == date
        or row.aboard_vehicle_id
        or row.attempts
        or row.id in held
        or row.order_key in told
    }


def flexible_on(desk: Desk, date: str, rows: Iterable[DeliveryRow]) -> set[str]:
    """Return the ids of those that planning may still give another date."""
    flexible = [row for row in rows if row.flexible and row.unfinished and not row.overdue]
    return {row.id for row in flexible} - fixed_on(desk, date, flexible)
