"""The rows of a chart's timeline, with their stops."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from data.deliveries import DeliveryRow
from dispatch.clock import DAY, to_seconds
from dispatch.day.model.clock import DayClock
from dispatch.day.model.route import delivery_ids
from dispatch.day.views.read import Reading
from dispatch.day.views.results import Plan, Route, Stop
from dispatch.day.views.wording import windows_of
from dispatch.drawing.chart import Lane, Look, Mark, Span, Spot
from dispatch.places.plane import Plane
from dispatch.wording import counted

_OUTCOMES: dict[str, Look] = {"delivered": "done", "collected": "done", "failed": "failed"}
_MOST_WINDOWS = 12  # with a lane of their own


class Located(Protocol):
    @property
    def lat(self) -> float | None: ...

    @property
    def lon(self) -> float | None: ...


def spots_of(plane: Plane, places: Iterable[Located]) -> list[Spot]:
    """One without a location gets the middle of the plane."""
    points = [(plane.lat, plane.lon) if each.lat is None else (each.lat, each.lon) for each in places]
    return [(x, y) for x, y in np.rint(plane.flat(np.array(points, float)) * 1000).astype(int).tolist()]


def minute_of(clock: str) -> int:
    return to_seconds(clock) // 60


def route_lane(reading: Reading, route: Route, plane: Plane, colour: int) -> Lane:
    stops = reading.stops(route.vehicle_id)
    marks = [
        _stop_mark(stop, reading.deliveries.get(stop.delivery_id or ""), spot)
        for stop, spot in zip(stops, spots_of(plane, stops), strict=True)
    ]
    state = {"broken_down": "broken down", "finished": "finished"}.get(route.state)
    detail = [counted(route.deliveries, "stop"), f"{route.distance_km:,.0f} km", state]
    name = " · ".join(filter(None, [route.vehicle_id, route.driver]))
    span = minute_of(route.departure), minute_of(route.return_time)
    return Lane(name, " · ".join(filter(None, detail)), [span], marks, colour)


def _stop_mark(stop: Stop, order: DeliveryRow | None, spot: Spot) -> Mark:
    times = minute_of(stop.arrival), minute_of(stop.eta), minute_of(stop.departure)
    if stop.kind == "break":
        return Mark("break", None, "Break", number=stop.position, times=times)
    if not order:
        title = f"Load at {stop.depot_id}" if stop.depot_id else f"Take over from {stop.from_vehicle_id}"
        return Mark("load", spot, title, number=stop.position, times=times)
    late = [each for each in stop.violations if each.cause in ("late", "late_pickup")]
    look = _OUTCOMES.get(stop.status) or (("allowed" if late[0].allowed else "late") if late else "open")
    outcome = {"done": "Collected" if stop.kind == "pickup" else "Delivered", "failed": "Failed"}.get(look)
    remarks = [
        outcome,
        *(f"{each.amount:,.0f} min late" if each in late else each.message for each in stop.violations),
    ]
    remark = ", ".join(filter(None, remarks))
    title, window = _title(order, pickup=stop.kind == "pickup"), _dashed(stop.window)
    return Mark(look, spot, title, order.id, stop.address or "", window, remark, stop.position, times)


def waiting_lanes(reading: Reading, plan: Plan, plane: Plane) -> list[Lane]:
    """The orders on no route: one lane beside a plan, and before it a lane for each of the usual windows."""
    routed = {each for route in reading.routes.values() for each in delivery_ids(route.stops)}
    reasons = {each.delivery_id: each.reason for each in plan.unassigned}
    orders = [row for row in reading.deliveries.values() if row.id in reasons or row.id not in routed]
    orders = [row for row in orders if row.status != "cancelled"]
    groups: dict[str, list[tuple[DeliveryRow, Mark]]] = defaultdict(list)
    for order, spot in zip(orders, spots_of(plane, orders), strict=True):
        look = _OUTCOMES.get(order.status, "unassigned" if plan.planned else "unplanned")
        window, title = _dashed(windows_of(order)), _title(order, pickup=order.kind == "pickup")
        remark = reasons.get(order.id, order.status.capitalize()) if look != "unplanned" else ""
        mark = Mark(
            look, None if order.lat is None else spot, title, order.id, order.address or "", window, remark
        )
        name = (
            (window or "Any time")
            if look == "unplanned"
            else "Unassigned"
            if order.id in reasons
            else "On no route"
        )
        groups[name].append((order, mark))
    for rare in sorted(groups, key=lambda name: -len(groups[name]))[_MOST_WINDOWS:]:
        groups["Other windows"] += groups.pop(rare)
    lanes = [
        Lane(
            name,
            counted(len(group), "delivery"),
            sorted({span for order, _ in group for span in _windows(order, reading)}),
            [mark for _, mark in group],
        )
        for name, group in groups.items()
    ]
    return sorted(lanes, key=lambda lane: (lane.name == "Other windows", lane.spans))


def _windows(order: DeliveryRow, reading: Reading) -> list[Span]:
    windows = DayClock(reading.clock, reading.stored.night if reading.stored else ()).wall_windows(order)
    return [((opens or 0) // 60, (closes or 2 * DAY) // 60) for opens, closes in windows or [(None, None)]]


def _title(order: DeliveryRow, *, pickup: bool) -> str:
    name = order.customer or order.id
    return f"Collect {'for' if order.kind == 'shipment' else 'from'} {name}" if pickup else name


def _dashed(window: str | None) -> str:
    return (window or "").replace("-", "–")
