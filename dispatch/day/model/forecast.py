"""A route's plan, set down as its vehicle leaves. ETAs are judged against it, and learning reads it."""

from collections.abc import Iterator

from data.day.forecasts import ForecastRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import StoredRoute
from dispatch.places.doors import door_at
from dispatch.places.profiles import traffic_for


def forecast_of(day: Day, route: StoredRoute) -> Iterator[ForecastRow]:
    """`route` is as it was stored, so the stored plan has the traffic with which it was timed."""
    row = route.row
    traffic = traffic_for(row.vehicle, day.stored_plan.traffic if day.stored_plan else ())
    stops = [stop for stop in route.stops if stop.kind != "break" or stop.departure_s > row.departure_s]
    left = row.departure_s
    yield ForecastRow(row.date, row.id, 0, "start", row.begin_s, left)
    for position, stop in enumerate(stops, 1):
        drive = round(max(0, stop.arrival_s - left) / traffic.mean(left, stop.arrival_s))
        opens = stop.eta_s if stop.eta_s > stop.arrival_s else 0
        forecast = ForecastRow(
            row.date, row.id, position, stop.kind, stop.eta_s, stop.departure_s, drive, opens
        )
        if stop.delivery_id:
            order = day.deliveries[stop.delivery_id].at(stop.kind)
            forecast = forecast._replace(
                opens_s=day.clock.window_at(order, stop.eta_s)[0],
                delivery_id=order.id,
                door=door_at(stop.lat, stop.lon),
                stated=order.service_min is not None,
            )
        left = stop.departure_s
        yield forecast
    yield ForecastRow(row.date, row.id, len(stops) + 1, "end", row.return_s, row.return_s)
