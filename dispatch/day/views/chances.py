"""When each open stop will probably be served, and its chance of being on time."""

from collections.abc import Iterable, Mapping

import numpy as np

from data.day.forecasts import ForecastRow
from data.records.orders import DeliveryRow
from dispatch.core.clock import DateClock
from dispatch.day.model.clock import DayClock
from dispatch.day.model.route import StoredRoute, violations_at
from dispatch.day.views.results import Doubt
from dispatch.day.views.route_view import Chance, lateness
from dispatch.learning.estimates import Spread
from dispatch.learning.simulation import Timetable, played, ranges
from solver.model.traffic import Traffic

DOUBTFUL_BELOW = 0.8

_Planned = dict[tuple[str, str, str | None], ForecastRow]  # by route, kind and delivery


def chances(
    routes: Iterable[StoredRoute],
    deliveries: Mapping[str, DeliveryRow],
    clock: DayClock,
    spread: Spread,
    forecasts: Iterable[ForecastRow],
    traffic: Traffic,
) -> dict[tuple[str, int], Chance]:
    """By route and position. Each route is played on from its last report, so its ranges narrow with each."""
    rows, keys, closings = [], [], []
    planned: _Planned = {(row.route_id, row.kind, row.delivery_id): row for row in forecasts if row.door}
    for route in routes:
        in_doubt = _way_back(route, planned, traffic)
        heard = any(stop.delivery_id for stop in route.done)
        step, before = -1, None
        left = route.done[-1].departure_s if route.done else route.row.departure_s
        held_up = route.left and not (route.silent and route.presumed) and route.progress.from_s > left
        left = route.progress.from_s if held_up else left
        not_before = clock.now if held_up or not route.left else 0  # any other may be at a door by now
        for stop in route.awaited:
            order = deliveries[stop.delivery_id].at(stop.kind) if stop.delivery_id else None
            opens, closes = clock.window_at(order, stop.eta_s) if order else (0, 0)
            if not (
                before and order and stop.eta_s == before.eta_s and stop.departure_s == before.departure_s
            ):
                opens = stop.eta_s if stop.eta_s > stop.arrival_s else min(opens, stop.eta_s)
                service, step = stop.departure_s - stop.eta_s, step + 1
                arrival = max(left, stop.arrival_s) if stop.eta_s > left else stop.arrival_s
                times = min(left, arrival), arrival, opens, service
                rows.append((step, *times, bool(order), not heard, in_doubt.get(stop.position, 0)))
            if order:
                keys.append((route.row.id, stop.position))
                closings.append((len(rows) - 1, closes if order.windows else -1, stop.eta_s, not_before))
            left, before = stop.departure_s, stop
    if not keys:
        return {}
    steps, *columns = np.array(rows, float).T
    visit, closing, eta, floor = np.array(closings).T
    starts = played(Timetable(steps.astype(int), *columns), spread)[0][visit]
    earliest, latest = ranges(starts)
    earliest = np.minimum(np.maximum(earliest, floor), eta)
    on_time = np.mean(starts < closing[:, None] + 60, axis=1)  # lateness counts in whole minutes
    wall = clock.date.wall
    return {
        key: Chance(wall(int(low)), wall(int(high)), round(chance, 2) if closes >= 0 else None)
        for key, low, high, chance, closes in zip(
            keys, earliest, np.maximum(latest, eta), on_time.tolist(), closing, strict=True
        )
    }


def _way_back(route: StoredRoute, planned: _Planned, traffic: Traffic) -> dict[int, int]:
    """The seconds that going back to skipped stops takes, by the position of the first stop after them."""
    last = next((stop for stop in reversed(route.done) if stop.delivery_id), None)
    if not last or not (reached := planned.get((last.route_id, last.kind, last.delivery_id))):
        return {}
    for skipped, stop in enumerate(route.steps):
        if not (row := planned.get((stop.route_id, stop.kind, stop.delivery_id))):
            break
        if row.position > reached.position:
            direct = traffic.arrival(last.departure_s, row.drive_s)
            rests = sum(
                each.departure_s - each.eta_s
                for each in route.stops[last.position : stop.position]
                if each.kind == "break"
            )
            return {stop.position: max(0, stop.arrival_s - direct - rests)} if skipped else {}
    return {}


def doubts(
    routes: Iterable[StoredRoute],
    deliveries: Mapping[str, DeliveryRow],
    known: Mapping[tuple[str, int], Chance],
    clock: DateClock,
) -> list[Doubt]:
    """Those that are expected late are at risk instead."""
    found = [
        Doubt(
            delivery_id=stop.delivery_id,
            route_id=stop.route_id,
            eta=clock.shown(stop.eta_s),
            on_time_chance=chance,
            customer=deliveries[stop.delivery_id].customer,
            phone=deliveries[stop.delivery_id].phone,
        )
        for route in (routes if known else ())
        for stop in route.awaited
        if stop.delivery_id and not (stop.violations and lateness(violations_at(stop)))
        if (own := known.get((stop.route_id, stop.position)))
        if (chance := own.on_time) is not None and chance < DOUBTFUL_BELOW
    ]
    return sorted(found, key=lambda doubt: doubt.on_time_chance)
