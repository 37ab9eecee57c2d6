"""A date's plan as of now. Reading it needs no roads and no search."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any, cast

from data.day import forecasts, numbers, plans
from data.day.plans import PlanRow, ReasonRow, StopKind, StopRow
from data.office import events
from data.records.orders import DeliveryRow
from dispatch.core.clock import to_clock
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, unknown
from dispatch.core.wording import in_counting_order
from dispatch.day.messages import Say
from dispatch.day.model.advancing import Advanced, advance
from dispatch.day.model.numbering import renewed
from dispatch.day.model.route import StoredRoute, delivery_ids
from dispatch.day.model.units import kg, km, minutes
from dispatch.day.views import wording
from dispatch.day.views.chances import chances, doubts
from dispatch.day.views.hand_in import hand_in, has_an_exchange, left_aboard
from dispatch.day.views.outlook import overtaken, risks, unheard
from dispatch.day.views.overdue_orders import overdue_before, past_their_last_day
from dispatch.day.views.present import orders_by_id, present_of, read_routes, with_moves
from dispatch.day.views.results import (
    HandedIn,
    Plan,
    Route,
    RouteDetail,
    RouteState,
    Stop,
    Totals,
    Unassigned,
)
from dispatch.day.views.route_view import Chance, RouteView, Visit, visit_of
from dispatch.day.views.sheets import sheet_states
from dispatch.learning.plan_estimates import kept_estimates
from dispatch.learning.words import timed_with
from dispatch.places.profiles import profile_of
from solver.model.traffic import Traffic

_SETBACKS_LISTED = 5


class Reading:
    """A date's rows, or those of one vehicle's route, and the views of them."""

    def __init__(
        self, desk: Desk, date: str, vehicle_id: str | None = None, *, earlier: "Reading | None" = None
    ) -> None:
        """With an `earlier` reading of a whole date, only what has changed since is read and summed up."""
        with desk.read():
            self.date, self.stored, self.revision = date, plans.get_plan(desk.db, date), desk.revision(date)
            self.rows = plans.routes_on(desk.db, date, only=vehicle_id)
            """The routes as they are stored. `routes` has them as of now."""
            self._present = present = present_of(desk, date, self.stored)
            self.day_clock, self.clock, self._now = present.clock, present.clock.date, present.clock.live
            self._summaries: dict[str, Route] = {}
            self._views: dict[str, RouteView] = {}
            self.unchanged: dict[str, Advanced] = {}
            """The routes that are, with all their orders, as they were `earlier`."""
            self._stored_orders: dict[str, DeliveryRow] = {}
            if not vehicle_id:
                self._stored_orders = self._read_orders(desk, earlier)
            rows = [row for row in self.rows.values() if vehicle_id in (None, row.vehicle_id)]
            stale = read_routes(desk, (row for row in rows if row.vehicle_id not in self.unchanged))
            if vehicle_id and stale:
                aboard = plans.ids_aboard(desk.db, date, [vehicle_id])
                self._stored_orders = orders_by_id(desk, date, [*delivery_ids(stale[0].stops), *aboard])
            fresh = {route.vehicle_id: advance(route, self._stored_orders, present) for route in stale}
            self._advanced: dict[str, Advanced] = self.unchanged | fresh
            self.routes = {row.vehicle_id: self._advanced[row.vehicle_id].route for row in rows}
            self.deliveries = with_moves(self._stored_orders, self._advanced.values())
            self.numberings = numbers.numberings_on(desk.db, date, vehicle_id)
            self._numbers: dict[str, list[int | None]] = {}
            self.estimates = kept_estimates(desk, self.stored)
            self._forecasts = forecasts.forecasts_on(desk.db, date, vehicle_id) if self.estimates else []
            is_open = not vehicle_id and not present.plan.closed
            self._overdue_orders = overdue_before(desk, date) if is_open else []
            self._reasons = {} if vehicle_id else plans.reasons_on(desk.db, date)
            self._sheets = sheet_states(desk, date, (each.route.row for each in fresh.values()))
            self._sheets |= {each: summary.sheet for each, summary in self._summaries.items()}

    def _read_orders(self, desk: Desk, earlier: "Reading | None") -> dict[str, DeliveryRow]:
        """Return the date's stored orders, and keep the routes of an earlier reading that still hold."""
        same = attrgetter("date", "_present.clock", "_present.issues", "_present.plan.closed")
        comparable = earlier and same(self) == same(earlier)
        touched = comparable and earlier and events.touched_since(desk.db, self.date, earlier.revision)
        if not earlier or not touched:
            return orders_by_id(desk, self.date)
        changed = orders_by_id(desk, self.date, touched.delivery_ids)
        before = (earlier._stored_orders.get(name) for name in touched.delivery_ids)
        involved = plans.vehicles_serving(desk.db, self.date, touched.delivery_ids)
        involved.update(row.aboard_vehicle_id or "" for row in (*changed.values(), *before) if row)
        for vehicle_id, summary in earlier._summaries.items():
            row = earlier.rows[vehicle_id]
            if (
                vehicle_id not in involved
                and row.id not in touched.route_ids
                and row == self.rows.get(vehicle_id)
            ):
                self.unchanged[vehicle_id], self._summaries[vehicle_id] = (
                    earlier._advanced[vehicle_id],
                    summary,
                )
        every, gone = earlier._stored_orders | changed, touched.delivery_ids - changed.keys()
        return {name: every[name] for name in sorted(every) if name not in gone}

    @cached_property
    def chances(self) -> dict[tuple[str, int], Chance]:
        """By route and position. Only motor vehicles have any, since only they were learned from."""
        if not self.estimates or not self.stored or self.stored.closed:
            return {}
        clock, traffic = self.day_clock, Traffic(self.stored.traffic or (1.0,))
        driven = (route for route in self.routes.values() if profile_of(route.row.vehicle).has_motor)
        return chances(driven, self.deliveries, clock, self.estimates.spread, self._forecasts, traffic)

    @cached_property
    def _left_aboard(self) -> dict[str, list[DeliveryRow]]:
        return left_aboard(self.deliveries.values())

    def plan(self) -> Plan:
        """Its routes come without stops."""
        plan, stored = self.stored or PlanRow(self.date), self.stored
        routes = list(map(self._summary, sorted(self.routes, key=in_counting_order)))
        at_risk = risks(self.routes.values(), self.deliveries, self.clock)
        return Plan(
            date=self.date,
            revision=self.revision,
            planned=stored is not None,
            closed=plan.closed,
            now=None if self._now is None else self.clock.shown(self._now),
            objective=plan.objective,
            traffic_factor=plan.traffic_factor,
            max_late_min=plan.max_late_s // 60 or None,
            max_overtime_min=plan.max_overtime_s // 60 or None,
            engine=stored.engine if stored else None,
            distance_source=stored.distance_source if stored else None,
            totals=self._totals(plan, routes, len(at_risk)),
            routes=routes,
            unassigned=[
                _unassigned(row, self._reasons.get(row.id), planned=stored is not None)
                for row in sorted(self.deliveries.values(), key=lambda row: -row.priority)
                if row.status == "pending"
            ],
            at_risk=at_risk,
            doubtful=doubts(self.routes.values(), self.deliveries, self.chances, self.clock) or None,
            overdue=self._overdue_orders or None,
            timed_with=timed_with(self.estimates, plan.traffic),
            notes=[
                *overtaken(self._under_way()),
                *unheard(self._under_way(), self._now, self.clock),
                *past_their_last_day(self.deliveries.values()),
            ],
        )

    def detail(self, vehicle_id: str) -> RouteDetail:
        route = self.routes[vehicle_id]
        helped = dict.fromkeys(stop.source_id for stop in route.stops if stop.kind == "handover")
        others = (setback for each in helped if each in self.rows for setback in self.rows[each].setbacks)
        setbacks = [text for kind, text in others if kind == "breakdown"]
        setbacks += (text for _, text in route.row.setbacks)
        fields: dict[str, Any] = vars(self._summary(vehicle_id)) | {"stops": self.stops(vehicle_id)}
        return RouteDetail(
            **fields,
            revision=self.revision,
            distance_source=self.stored.distance_source if self.stored else "",
            total=len(route.stops),
            setbacks=[*setbacks[-_SETBACKS_LISTED:], *unheard(self._under_way(), self._now, self.clock)]
            or None,
        )

    def view(self, vehicle_id: str) -> RouteView:
        """Return a route with its visits. They are made when first asked for, so a large day stays quick."""
        if vehicle_id not in self._views:
            route = self.routes[vehicle_id]
            visits = [self.visit(stop, vehicle_id) for stop in route.stops]
            self._views[vehicle_id] = RouteView(
                route, self._summary(vehicle_id), visits, self.numberings.get(vehicle_id)
            )
        return self._views[vehicle_id]

    def visit(self, stop: StopRow, vehicle_id: str) -> Visit:
        order = self.deliveries[stop.delivery_id] if stop.delivery_id else None
        chance = self.chances.get((stop.route_id, stop.position)) if self.chances else None
        number = self.number(vehicle_id, stop.position)
        return visit_of(self.routes[vehicle_id], stop, order, self.day_clock, chance, number)

    def number(self, vehicle_id: str, position: int) -> int | None:
        """Return the number by which the driver knows the stop at that position."""
        if vehicle_id not in self.numberings:
            return position
        if vehicle_id not in self._numbers:
            self._numbers[vehicle_id] = self.numberings[vehicle_id].of(self.routes[vehicle_id].stops)
        return self._numbers[vehicle_id][position - 1]

    def number_for_paper(self) -> None:
        """Give the routes the numbers that new sheets would have. Call it before asking for any view."""
        for vehicle_id, route in self.routes.items():
            given = self.numberings.get(vehicle_id) or numbers.StopNumbers.by_position(route.stops)
            self.numberings[vehicle_id] = renewed(given, route, self.day_clock.now)

    def stops(self, vehicle_id: str, *, brief: bool = False) -> list[Stop]:
        return [_stop(visit, brief=brief) for visit in self.view(vehicle_id).visits]

    def _under_way(self) -> Iterable[StoredRoute]:
        return (route for route in self.routes.values() if self._state(route) == "underway")

    def _state(self, route: StoredRoute) -> RouteState:
        if route.stranded:
            return "broken_down"
        if not route.left:
            return "planned"
        return "underway" if route.open_ids else "finished"

    def _counts(self, stop: StopRow) -> bool:
        """Not so a shipment that the vehicle only collected, and then had to hand over."""
        return (
            not stop.attempt
            or self.deliveries[stop.delivery_id or ""].attempts[stop.attempt - 1].status != "collected"
        )

    def _summary(self, vehicle_id: str) -> Route:
        if vehicle_id in self._summaries:
            return self._summaries[vehicle_id]
        route = self.routes[vehicle_id]
        row, served = route.row, delivery_ids(filter(self._counts, route.stops))
        self._summaries[vehicle_id] = Route(
            route_id=row.id,
            date=row.date,
            vehicle_id=row.vehicle_id,
            driver=row.vehicle.driver,
            depot_id=row.depot.id,
            departure=self.clock.shown(row.departure_s),
            return_time=self.clock.shown(row.return_s),
            distance_km=km(row.distance_m),
            duration_min=minutes(route.work_s),
            cost=row.cost,
            deliveries=len(served),
            finished=len(served) - len(route.open_ids),
            peak_kg=kg(row.peak_g),
            peak_units=row.peak_units,
            peak_amounts=dict(row.peak_amounts) or None,
            start=None if row.vehicle.start_lat is None else list(route.start),
            end=None if row.vehicle.end_lat is None else list(route.end or ()),
            unknown_weights=sum(self.deliveries[each].weight_kg is None for each in served),
            state=self._state(route),
            locked=row.locked,
            sheet=self._sheets.get(row.vehicle_id, "not_issued"),
            violations=wording.violations(row.vehicle_id, route.violations),
            hand_in=self._hand_in(vehicle_id, served),
        )
        return self._summaries[vehicle_id]

    def _hand_in(self, vehicle_id: str, served: list[str]) -> HandedIn | None:
        undelivered = self._left_aboard[vehicle_id]
        if undelivered or any(map(has_an_exchange, map(self.deliveries.__getitem__, served))):
            return hand_in(self, vehicle_id, undelivered).as_result()
        return None

    def carried_by(self, date: str) -> list[DeliveryRow]:
        """Return its orders that have gone on to that date, or to an earlier one."""
        return [row for row in self.deliveries.values() if row.carried_to and row.carried_to <= date]

    def counts_of(self, orders: Iterable[DeliveryRow]) -> dict[str, Any]:
        """Return what these of its orders add to the counts in its totals."""
        served = {stop.delivery_id for route in self.routes.values() for stop in route.stops}
        rows = [row for row in orders if not row.called_off]
        statuses = Counter(row.status for row in rows)
        return {
            "deliveries": len(rows),
            "assigned": sum(row.id in served and row.status != "pending" for row in rows),
            "unassigned": statuses["pending"],
            "delivered": statuses["delivered"],
            "failed": statuses["failed"],
        }

    def _totals(self, plan: PlanRow, routes: list[Route], late: int) -> Totals:
        return Totals(
            **self.counts_of(self.deliveries.values()),
            at_risk=late,
            vehicles_used=len(routes),
            distance_km=km(sum(route.row.distance_m for route in self.routes.values())),
            duration_min=minutes(sum(route.work_s for route in self.routes.values())),
            cost=round(sum(route.cost for route in routes), 2),
            currency=self._present.settings.currency,
            default_rates=any(route.row.default_rates for route in self.routes.values()),
            unknown_weights=sum(route.unknown_weights for route in routes),
            extra_km=km(plan.extra_m) if plan.objective == "balanced" else None,
        )


def read_plan(desk: Desk, date: str, *, stops_up_to: int | None = None, brief: bool = False) -> Plan:
    """The whole plan. On a day of more than `stops_up_to` deliveries, the routes come without stops."""
    reading = Reading(desk, date)
    plan = reading.plan()
    if stops_up_to is None or len(reading.deliveries) <= stops_up_to:
        for route in plan.routes:
            route.stops = reading.stops(route.vehicle_id, brief=brief)
    return plan


def read_route(desk: Desk, route_id: str) -> RouteDetail:
    return route_reading(desk, route_id).detail(split_route_id(route_id)[1])


def route_reading(desk: Desk, route_id: str) -> Reading:
    date, vehicle_id = split_route_id(route_id)
    reading = Reading(desk, date, vehicle_id)
    if reading.stored is None:
        raise DispatchError(Say.NO_PLAN(route_id=route_id, date=date))
    if vehicle_id not in reading.routes:
        raise unknown("route", route_id, route_ids_on(desk, date), "route_id")
    return reading


def route_ids_on(desk: Desk, date: str) -> list[str]:
    return [row.id for row in plans.routes_on(desk.db, date).values()]


def split_route_id(route_id: str) -> tuple[str, str]:
    """Its date and its vehicle."""
    if not (match := re.fullmatch(r"(\d{4}-\d\d-\d\d)-(.+)", route_id)):
        message = Say.BAD_ROUTE_ID(route_id=route_id)
        raise DispatchError(message, {"route_id": message.fact})
    return match[1], match[2]


def _stop(visit: Visit, *, brief: bool) -> Stop:
    """Return a visit as tools list it. A `brief` one lacks its trip, its place and its leg."""
    order, place, chance = visit.order, None if brief else visit.place, visit.chance
    handed = visit.handed_over
    return Stop(
        position=visit.position,
        number=None if visit.number == visit.position else visit.number,
        kind=cast(StopKind, visit.kind),
        delivery_id=order.id if order else None,
        customer=order.customer if order else None,
        phone=order.phone if order else None,
        depot_id=visit.source_id if visit.kind == "load" else None,
        from_vehicle_id=visit.source_id if visit.kind == "handover" else None,
        arrival=to_clock(visit.arrival_s),
        eta=to_clock(visit.eta_s),
        eta_from=to_clock(chance.earliest_s) if chance else None,
        eta_to=to_clock(chance.latest_s) if chance else None,
        on_time_chance=chance.on_time if chance else None,
        departure=to_clock(visit.departure_s),
        wait_min=visit.wait_min,
        cumulative_kg=kg(visit.cumulative_g),
        cumulative_units=visit.cumulative_units,
        aboard_kg=kg(visit.aboard_g),
        aboard_units=visit.aboard_units,
        status=visit.status,
        note=visit.note,
        cash=order.cash if order and order.cash and not visit.at_sender else None,
        cash_received=handed.cash_received if handed else None,
        collected=dict(handed.collected) if handed and handed.collected else None,
        returned=dict(handed.returned) if handed and handed.returned else None,
        violations=visit.violations,
        trip=None if brief else visit.trip,
        address=place.address if place else None,
        window=wording.windows_of(place) if place else None,
        lat=None if brief else visit.lat,
        lon=None if brief else visit.lon,
        leg_km=None if brief else km(visit.leg_m),
    )


def _unassigned(delivery: DeliveryRow, found: ReasonRow | None, *, planned: bool) -> Unassigned:
    code, reason = (
        "not_planned",
        wording.not_planned(delivery) if planned else "The day has not been planned.",
    )
    if not delivery.located:
        code, reason = "no_location", wording.no_location(delivery)
    elif found:
        code, reason = (
            found.reason_code,
            wording.when_last_tried(found.reason) if found.stale else found.reason,
        )
    if delivery.carried_to:
        reason = f"{reason if found else 'It was not delivered.'} It was carried to {delivery.carried_to}."
    return Unassigned.of(delivery, code, reason)
