"""The rows of a chart's timeline, with their stops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

import numpy as np

from data.records.orders import DeliveryRow
from dispatch.core.clock import DAY, to_clock, to_seconds
from dispatch.core.wording import counted, vehicle_and_driver
from dispatch.day.model.clock import DayClock
from dispatch.day.model.route import delivery_ids
from dispatch.day.views.read import Reading
from dispatch.day.views.results import Plan
from dispatch.day.views.route_view import LATE_CAUSES, RouteView, Visit
from dispatch.day.views.wording import collecting, printed_windows
from dispatch.drawing.chart import ChartMark, Lane, Look, Span, Spot
from dispatch.places.plane import Plane

ALL_DAY = 0, 2 * DAY // 60  # what stands for an open end of a window

_OUTCOMES: dict[str, Look] = {"delivered": "done", "collected": "done", "failed": "failed"}
_MOST_WINDOWS = 12  # with a lane of their own
_OTHER_WINDOWS = "Other windows"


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


def route_lane(view: RouteView, plane: Plane, colour: int) -> Lane:
    route, marks = view.summary, list(map(_visit_mark, view.visits, spots_of(plane, view.visits)))
    state = {"broken_down": "broken down", "finished": "finished"}.get(route.state)
    detail = [counted(sum(bool(mark.order) for mark in marks), "stop"), f"{route.distance_km:,.0f} km", state]
    name = " · ".join(vehicle_and_driver(route.vehicle_id, route.driver))
    span = minute_of(route.departure), minute_of(route.return_time)
    return Lane(name, " · ".join(filter(None, detail)), [span], marks, colour)


def _visit_mark(visit: Visit, spot: Spot) -> ChartMark:
    order, place, late = visit.order, visit.place, visit.late
    times = visit.arrival_s // 60, visit.eta_s // 60, visit.departure_s // 60
    if visit.kind == "break":
        return ChartMark("break", None, "Break", number=visit.number, times=times)
    if not order or not place:
        title = f"{'Load at' if visit.kind == 'load' else 'Take over from'} {visit.source_id}"
        return ChartMark("load", spot, title, number=visit.number, times=times)
    look = _OUTCOMES.get(visit.status) or (("allowed" if late.allowed else "late") if late else "open")
    remarks = [visit.outcome]
    if look == "failed" and any(each.time_source != "assumed" for each in order.attempts[-1:]):
        remarks = [f"Failed at {to_clock(visit.departure_s)}"]
    for each in visit.violations:
        remarks.append(f"{each.amount:,.0f} min late" if each.cause in LATE_CAUSES else each.message)
    remark = ", ".join(filter(None, remarks))
    return ChartMark(look, spot, *_words(order, place, visit.kind), remark, visit.number, times)


def waiting_lanes(reading: Reading, plan: Plan, plane: Plane) -> list[Lane]:
    """The orders on no route: one lane beside a plan, and before it a lane for each of the usual windows."""
    routed = {each for route in reading.routes.values() for each in delivery_ids(route.stops)}
    reasons = {each.delivery_id: each.reason for each in plan.unassigned}
    orders = [row for row in reading.deliveries.values() if row.id in reasons or row.id not in routed]
    orders = [row for row in orders if not row.called_off]
    groups: dict[str, list[DeliveryRow]] = defaultdict(list)
    for order in orders:
        if order.id not in reasons:
            groups["On no route"].append(order)
        else:
            groups["Unassigned" if plan.planned else printed_windows(order) or "Any time"].append(order)
    for rare in sorted(groups, key=lambda name: -len(groups[name]))[_MOST_WINDOWS:]:
        groups[_OTHER_WINDOWS] += groups.pop(rare)
    lanes = [
        Lane(
            name,
            counted(len(group), "delivery"),
            sorted({span for order in group for span in _spans(order, reading)}),
            list(_order_marks(group, reasons if plan.planned else {}, plane)),
        )
        for name, group in groups.items()
    ]
    return sorted(lanes, key=lambda lane: (lane.name == _OTHER_WINDOWS, lane.spans))


def _order_marks(orders: list[DeliveryRow], reasons: Mapping[str, str], plane: Plane) -> Iterator[ChartMark]:
    """A shipment that is still to be collected has two, of which only its door calls for attention."""
    places = [
        (order, kind, order.at(kind))
        for order in orders
        for kind in (("pickup", "delivery") if order.awaits_pickup else (order.kind,))
    ]
    for (order, kind, place), spot in zip(places, spots_of(plane, (each[2] for each in places)), strict=True):
        look: Look = "unassigned" if order.id in reasons and place is order else "unplanned"
        remark = reasons.get(order.id, order.status.capitalize() if order.status in _OUTCOMES else "")
        texts = *_words(order, place, kind), remark
        yield ChartMark(_OUTCOMES.get(order.status, look), None if place.lat is None else spot, *texts)


def _spans(order: DeliveryRow, reading: Reading) -> list[Span]:
    windows = DayClock(reading.clock, reading.stored.night if reading.stored else ()).wall_windows(order)
    spans = [((opens or 0) // 60, closes // 60 if closes else ALL_DAY[1]) for opens, closes in windows]
    return spans or [ALL_DAY]


def _words(order: DeliveryRow, place: DeliveryRow, kind: str) -> tuple[str, str, str, str]:
    """Return a mark's title, order, address and window."""
    name = order.customer or order.id
    title = collecting(order, name) if kind == "pickup" else name
    return title, order.id, place.address or "", printed_windows(place)
