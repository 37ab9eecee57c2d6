"""What a customer is told about an order, on their page and in messages.

It holds no text that anyone typed but the order's id. `customer_words.py` puts it into sentences.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from typing import Literal, NamedTuple

from data.day import forecasts, plans
from data.day.forecasts import ForecastRow
from data.day.plans import StopRow
from data.records.deliveries import bookings_of, deliveries_on
from data.records.orders import AttemptRow, DeliveryRow
from dispatch.core.clock import to_seconds
from dispatch.core.dates import clock_of, is_over
from dispatch.core.desk import Desk
from dispatch.day.model.progress import as_last_heard
from dispatch.day.model.route import StoredRoute, route_id_of
from dispatch.day.views.read import Reading
from dispatch.records.fixed_dates import flexible_on
from dispatch.records.links import Link
from dispatch.records.rests import carried_remainder, is_partly_taken
from dispatch.reporting.arrival_ranges import arrival_range

DELAYED_FROM_S = 20 * 60  # by how much an ETA must have slipped before the customer hears of a delay
_GRACE_S = 5 * 60  # or by how much it must have slipped past the window

Stage = Literal[
    "booked",  # it has no time yet
    "planned",  # it has a range, but is not yet aboard a vehicle that is under way
    "awaiting_pickup",  # a vehicle is under way, and has yet to fetch this shipment from its sender
    "on_its_way",  # for a collection, the vehicle is
    "unconfirmed",  # its date is over, and nobody has said what became of it
    "missed",  # its date is over, it was on no route, and it has no new date yet
    "delivered",  # or collected
    "failed",
    "moved",  # to `next_date`, without a visit
    "cancelled",
]
Delay = Literal["late", "no_news", "breakdown"]  # `no_news`: the driver's next report is long overdue
NextStep = Literal["same_day", "new_date", "undecided"]  # what follows a visit that failed


class Visited(NamedTuple):
    date: str
    time: str | None  # None if it is only assumed


class CustomerView(NamedTuple):
    """Times are `HH:MM` on the wall clock, or `HH:MM+1` after the date's midnight."""

    delivery_id: str
    date: str
    stage: Stage
    collection: bool = False  # the driver fetches something, and brings nothing
    open_dates: tuple[str, str] | None = None  # the first and the last, while planning may choose the date
    between: tuple[str, str] | None = None
    overdue: bool = False  # that range is over
    stops_before: int | None = None  # from when it is on its way until the vehicle is taken to have passed
    delay: Delay | None = None
    visited: Visited | None = None  # when it was delivered, or else when a visit last failed
    next_step: NextStep | None = None  # set whenever the order has failed
    next_date: str | None = None  # of a next step `new_date`, of a moved order, or of the rest of one
    partly: bool = False  # it was delivered, but the customer did not take all of it


def customer_view(desk: Desk, link: Link) -> CustomerView | None:
    """Return the view of a link's order, reading only the route that it is on."""
    with desk.read():
        if not (orders := deliveries_on(desk.db, link.date, [link.delivery_id or ""])):
            return None
        order = orders[0]
        serving = plans.vehicles_serving(desk.db, order.date, [order.id]) if order.unfinished else ()
        readings = [Reading(desk, order.date, vehicle_id) for vehicle_id in serving]
        return _Telling(desk, order.date, orders, readings, flexible_on(desk, order.date, orders)).view(order)


def customer_views(desk: Desk, reading: Reading) -> dict[str, CustomerView]:
    """Return the view of every order of a date, by id, as it is once a message has fixed that date."""
    with desk.read():
        view = viewer_of(desk, reading)
        return {name: view(order) for name, order in reading.deliveries.items()}


def viewer_of(desk: Desk, reading: Reading) -> Callable[[DeliveryRow], CustomerView]:
    """Return a function that gives those views one by one, for a caller that needs only some."""
    return _Telling(desk, reading.date, list(reading.deliveries.values()), [reading], flexible=()).view


class _Telling:
    """What the views of some orders of one date rest on."""

    def __init__(
        self,
        desk: Desk,
        date: str,
        orders: list[DeliveryRow],
        readings: Iterable[Reading],
        flexible: Container[str],
    ) -> None:
        self._desk, self._is_over = desk, is_over(desk, date)
        self._flexible = flexible
        self._bookings = bookings_of(desk.db, (order.order_key for order in orders if order.attempt > 1))
        routes = plans.routes_on(desk.db, date).values()
        self._stranded = {row.id for row in routes if row.progress and row.progress.stranded}
        self._forecasts: dict[str | None, list[ForecastRow]] = defaultdict(list)
        for row in forecasts.forecasts_for(desk.db, date, (order.id for order in orders if order.unfinished)):
            self._forecasts[row.delivery_id].append(row)
        self._open_stops = {
            stop.delivery_id: (reading, route, stop)
            for reading in readings
            for route in reading.routes.values()
            for stop in route.unreported
        }

    def view(self, order: DeliveryRow) -> CustomerView:
        view = CustomerView(order.id, order.date, "booked", order.kind == "pickup")
        if order.status == "cancelled":
            return view._replace(stage="cancelled")
        if order.status == "delivered":
            return self._delivered(view, order)
        view = self._after_failure(view, order)
        if not order.unfinished:
            failed = any(attempt.status == "failed" for attempt in order.attempts)
            return view._replace(stage="failed" if failed else "moved", next_date=order.carried_to)
        if self._is_over:
            stage: Stage = "missed" if order.status == "pending" else "unconfirmed"
            return view._replace(stage=stage, visited=None, next_step=None, next_date=None)
        if order.id in self._flexible:
            first = max(order.earliest_date or order.date, self._desk.today())
            return view._replace(open_dates=(min(first, order.date), order.latest_date or order.date))
        if order.id in self._open_stops:
            return self._on_route(view, *self._open_stops[order.id])
        return view._replace(delay="breakdown" if self._broke_down(order) else None)

    def _delivered(self, view: CustomerView, order: DeliveryRow) -> CustomerView:
        view = view._replace(stage="delivered", visited=self._visited(order, order.outcome))
        if not is_partly_taken(order):
            return view
        rest = carried_remainder(self._desk, order)
        return view._replace(partly=True, next_date=rest.date if rest and rest.unfinished else None)

    def _after_failure(self, view: CustomerView, order: DeliveryRow) -> CustomerView:
        """Add the last visit that failed, on this date or an earlier one, and what follows from it."""
        earlier = (each for each in self._bookings.get(order.order_key, ()) if each.date < order.date)
        failures = [
            (booking, attempt)
            for booking in (*earlier, order)
            for attempt in booking.attempts
            if attempt.status == "failed"
        ]
        if not failures:
            return view
        booking, attempt = failures[-1]
        came = attempt.vehicle_id is not None  # else it was given up, as after a breakdown
        view = view._replace(visited=self._visited(booking, attempt) if came else None, next_step="undecided")
        if order.carried_to or booking is not order:
            return view._replace(next_step="new_date", next_date=order.carried_to or order.date)
        return view._replace(next_step="same_day") if order.id in self._open_stops else view

    def _visited(self, booking: DeliveryRow, attempt: AttemptRow | None) -> Visited:
        if not attempt or attempt.finished_s is None or attempt.time_source == "assumed":
            return Visited(booking.date, None)
        clock = clock_of(self._desk, booking.date, plans.get_plan(self._desk.db, booking.date))
        return Visited(booking.date, clock.shown(attempt.finished_s))

    def _on_route(
        self, view: CustomerView, reading: Reading, route: StoredRoute, stop: StopRow
    ) -> CustomerView:
        order, clock = reading.deliveries[view.delivery_id], reading.day_clock
        delay = None if view.next_step == "same_day" else self._delay(reading, route, stop, order)
        visit = reading.visit(stop, route.vehicle_id)
        if delay == "no_news":  # its ETA is a guess, around which a learned range would be too narrow
            visit = visit._replace(chance=None)
        between = arrival_range(visit, order, clock, route.row.departure_s, delayed=bool(delay))
        stage = _stage(route, stop, order, clock.live)
        return view._replace(
            stage=stage,
            between=between,
            overdue=to_seconds(between[1]) < clock.date.wall(clock.now),
            stops_before=None if stage == "planned" else _stops_before(route, stop, clock.now),
            delay=delay,
        )

    def _delay(self, reading: Reading, route: StoredRoute, stop: StopRow, order: DeliveryRow) -> Delay | None:
        """Compare the ETA with the one that the order had when a vehicle first left with it on its route.

        A late start counts as well, unless a wait on the way makes up for it.
        """
        if route_id_of(order.date, order.aboard_vehicle_id or "") in self._stranded:
            return "breakdown"
        last_heard = as_last_heard(route).stop_of(order.id).eta_s if route.before_overdue else stop.eta_s
        planned = (row.eta_s for row in self._forecasts[order.id] if row.kind == stop.kind)
        waits = any(each.eta_s > each.arrival_s for each in route.stops[len(route.done) : stop.position])
        first_eta = min(planned, default=last_heard) - (0 if waits else route.row.late_start_s)
        opens, closes = reading.day_clock.window_at(order, first_eta)
        expected = max(first_eta, opens, order.not_before_s or 0)  # the customer may have asked for later
        if stop.eta_s - expected < DELAYED_FROM_S and not expected <= closes <= stop.eta_s - _GRACE_S:
            return None
        if self._broke_down(order):
            return "breakdown"
        return "no_news" if stop.eta_s - last_heard >= DELAYED_FROM_S else "late"

    def _broke_down(self, order: DeliveryRow) -> bool:
        """Tell whether the order is in a stranded vehicle, or was on its route."""
        holder = route_id_of(order.date, order.aboard_vehicle_id or "")
        return not self._stranded.isdisjoint([holder, *(row.route_id for row in self._forecasts[order.id])])


def _stage(route: StoredRoute, stop: StopRow, order: DeliveryRow, now: int | None) -> Stage:
    if not route.left or now is None or (route.silent and now < route.row.departure_s):
        return "planned"
    before = [each for each in route.ahead if each.position < stop.position]
    if any(each.delivery_id == order.id for each in before):
        return "awaiting_pickup"
    if order.kind == "pickup":
        return "planned" if any(each.kind == "load" for each in before) else "on_its_way"
    return "on_its_way" if order.aboard_vehicle_id == route.vehicle_id else "planned"


def _stops_before(route: StoredRoute, own: StopRow, now: int) -> int | None:
    """Count the other doors that come first. There is no count once the vehicle is taken to be past."""
    on_plan_until = now if route.silent else 0
    if own.departure_s <= on_plan_until or (own.state != "ahead" and not route.silent):
        return None
    doors = {
        (stop.lat, stop.lon, stop.eta_s)
        for stop in route.awaited
        if stop.delivery_id and stop.position < own.position and stop.departure_s > on_plan_until
    }
    return len(doors - {(own.lat, own.lon, own.eta_s)})
