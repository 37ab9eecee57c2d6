"""What lies ahead of a day's routes: the stops at risk, and what rests on a lack of reports."""

from collections.abc import Iterable, Mapping

from data.records.orders import DeliveryRow
from dispatch.core.clock import DateClock
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.progress import as_last_heard
from dispatch.day.model.route import StoredRoute, delivery_ids
from dispatch.day.views.results import Risk
from dispatch.day.views.route_view import late_stops

LONG_OVERDUE_S = 45 * 60  # after this, a stop that is still unreported is worth a remark


def risks(
    routes: Iterable[StoredRoute], deliveries: Mapping[str, DeliveryRow], clock: DateClock
) -> list[Risk]:
    """Return the open stops that are expected late, the latest first."""
    found = [
        Risk(
            delivery_id=name,
            route_id=stop.route_id,
            eta=clock.shown(stop.eta_s),
            window_end=clock.shown(stop.eta_s - late.seconds),
            late_min=late.minutes,
            pickup=late.pickup or None,
            ride=late.ride or None,
            customer=deliveries[name].customer,
            phone=deliveries[name].phone,
            account=deliveries[name].account,
            driver=route.row.vehicle.driver,
        )
        for route in routes
        for name, stop, late in late_stops(route)
    ]
    return sorted(found, key=lambda risk: -risk.late_min)


def assumptions(day: Day) -> list[Message]:
    """What an answer took for granted about the routes that it looked at."""
    notes, routes = [], day.routes.values()
    on_paper = [route.vehicle_id for route in routes if route.left and route.progress.left_by == "sheet"]
    if newly := [each for each in on_paper if not day.stored_routes[each].left]:
        notes.append(Say.LEFT_BY_SHEET(vehicles=some(newly)))
    if presumed := [route.vehicle_id for route in routes if route.silent and route.presumed]:
        notes.append(Say.PRESUMED_ON_PLAN(vehicles=some(sorted(presumed))))
    without_news = [old for old in day.loaded_routes.values() if day.routes[old.vehicle_id].done == old.done]
    reporting = (
        old for old in without_news if old.left and not old.silent and day.routes[old.vehicle_id].steps
    )
    return notes + overtaken(routes) + unheard(reporting, day.clock.live, day.clock.date)


def overtaken(routes: Iterable[StoredRoute]) -> list[Message]:
    ids = delivery_ids(stop for route in routes for stop in route.overtaken)
    return [Say.OVERTAKEN(ids=some(ids))] if ids else []


def unheard(routes: Iterable[StoredRoute], now: int | None, clock: DateClock) -> list[Message]:
    """Name those of the routes, which have left, whose next report is long overdue."""
    late = [
        f"{route.vehicle_id} (next stop due {clock.shown(first.eta_s)})"
        for route in map(as_last_heard, routes)
        if (first := next((stop for stop in route.awaited if stop.delivery_id), None))
        if now and now - first.departure_s > LONG_OVERDUE_S
    ]
    return [Say.OVERDUE(vehicles=some(late))] if late else []
