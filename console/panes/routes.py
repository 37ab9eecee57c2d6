"""The routes, and the stops of one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from console import wording
from console.actions import moves, records, routes, sheets
from console.day import Day
from console.hand_ins import cash_cell, route_cash_cell
from console.keys import Call, bind
from console.panes.deliveries import DELIVERY_KEYS, ROUTE_KEYS
from console.panes.pane import DayPane, entitle, framed
from console.themes import BAD, GOOD, MUTED, WARN
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.core.wording import counted
from dispatch.day.views.chances import DOUBTFUL_BELOW
from dispatch.day.views.results import Route, Stop
from dispatch.records.models import Delivery

NOT_PLANNED = "No routes yet. Press p to plan the day."


def stop_key(stop: Stop) -> Hashable:
    """A shipment has two stops, and an order that is tried again has one for each attempt."""
    return (stop.delivery_id, stop.kind) if stop.delivery_id and stop.status != "failed" else stop.position


def _number(stop: Stop) -> str:
    """Return the number that the driver has for a stop. A break's is of no use to anyone."""
    return "" if stop.kind == "break" else str(stop.number or stop.position)


class RouteTable(Table[Route]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right", "choose", "Stops", tooltip="Go to the stops of this route."),
        *bind(routes.dispatch, routes.delay, show=True),
    ]


class StopTable(Table[Stop]):
    BINDINGS: ClassVar[list[BindingType]] = [*DELIVERY_KEYS, *bind(moves.earlier, moves.later)]

    def __init__(self, day: Callable[[], Day]) -> None:
        self._day = day
        super().__init__([], stop_key, markable=True)

    def show(self, rows: Sequence[Stop]) -> None:
        used, title = self._day().board.used, f"{self._day().settings.units_called.capitalize()} aboard"
        kg: Column[Stop] = Column("kg aboard", lambda s: wording.number(s.aboard_kg), 9, right=True, spare=3)
        units: Column[Stop] = Column(
            title,
            lambda stop: str(stop.aboard_units),
            len(title),
            right=True,
            spare=6 if "weight_kg" in used else 3,
        )
        self.set_columns(
            [
                Column("#", lambda stop: (_number(stop), MUTED), 3, right=True),
                Column("ETA", _time_of, 5, fit=7),
                Column("Likely", self._likely, 11, spare=2, optional=True),
                Column("Id", self._order, 6, fit=15),
                Column("Stop", self._name_of, 24, grow=2),
                Column("Window", self._window, 11, spare=1),
                Column("Collect", self._collect, 7, fit=16, spare=2, optional=True),
                Column("Cash", self._cash, 6, fit=12, right=True, spare=2, optional=True),
                Column("Rules", self._rules, 5, fit=24, spare=3, optional=True),
                Column("Details", self._details, 26, grow=1, spare=6, optional=True),
                Column("Wait", lambda stop: str(stop.wait_min or ""), 4, right=True, spare=4),
                Column("km", lambda stop: wording.number(stop.leg_km), 5, right=True, spare=5),
                kg if "weight_kg" in used else None,
                units if "collect" in used or "weight_kg" not in used else None,
                Column("Status", self._status, 13),
            ]
        )
        super().show(rows)

    def delivery(self, stop: Stop | None) -> Delivery | None:
        return self._day().deliveries.get(stop.delivery_id or "") if stop else None

    def _order(self, stop: Stop) -> Line:
        delivery = self.delivery(stop)
        return [delivery.id, ("*" if delivery.pinned_vehicle_id else "", WARN)] if delivery else ""

    def _likely(self, stop: Stop) -> Line:
        return (wording.between(stop.eta_from, stop.eta_to), MUTED) if stop.eta_from else ""

    def _name_of(self, stop: Stop) -> Line:
        if stop.kind == "load" and not any(each.delivery_id and each.trip == stop.trip for each in self.rows):
            return f"▲ Unload at {stop.depot_id}", WARN
        return wording.stop_name(self._day(), stop)

    def _window(self, stop: Stop) -> Line:
        delivery = self.delivery(stop)
        return wording.window_cell(delivery, pickup=wording.fetches(stop, delivery)) if delivery else ""

    def _collect(self, stop: Stop) -> Line:
        delivery = self.delivery(stop)
        if not delivery or wording.fetches(stop, delivery):
            return ""
        return wording.amounts(stop.collected or delivery.collect, self._day().settings.unit_name)

    def _cash(self, stop: Stop) -> Line:
        delivery = self.delivery(stop)
        applies = delivery and not wording.fetches(stop, delivery) and stop.status != "failed"
        return cash_cell(delivery) if delivery and applies else ""

    def _rules(self, stop: Stop) -> Line:
        return wording.rules(delivery) if (delivery := self.delivery(stop)) else ""

    def _details(self, stop: Stop) -> Line:
        return wording.details(delivery) if (delivery := self.delivery(stop)) else ""

    def _status(self, stop: Stop) -> Line:
        delivery = self.delivery(stop)
        if delivery and wording.is_past(stop) and not (delivery.carried_to and stop.status == "failed"):
            collected = stop.kind == "pickup" and stop.status == "delivered"
            return wording.STATUSES["collected" if collected else stop.status]
        if worst := next(iter(wording.breaches(stop.violations) or stop.violations), None):
            if worst.cause.startswith("late"):
                return wording.lateness(round(worst.amount), allowed=bool(worst.allowed))
            if worst.cause == "max_ride":
                return f"! ride +{worst.amount:g} min", BAD
            return f"! {worst.cause.replace('_', ' ')}", BAD
        if stop.on_time_chance is not None and stop.on_time_chance < DOUBTFUL_BELOW:
            return wording.doubt(stop.on_time_chance)
        if delivery:
            return wording.progress(self._day(), delivery)
        return ("✓ done", GOOD) if stop.status == "done" else ""


class StopsPane(DayPane):
    """Routes in one table, and the stops of the one under the cursor in another."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "escape,left", "to_routes", "Routes", show=False, tooltip="Go back from the stops to the routes."
        ),
        *ROUTE_KEYS,
        *bind(sheets.preview_sheet),
    ]

    def __init__(self, routes: Table[Route]) -> None:
        super().__init__()
        self.routes = framed(routes, classes="routes")
        self.stops = framed(StopTable(lambda: self.day), classes="stops")
        self._listed: Route | None = None

    def main(self) -> Iterable[Widget]:
        yield from (self.routes, self.stops)

    def show(self) -> None:
        self.routes.show(list(self.day.routes.values()))
        self.routes.styles.height = len(self.day.routes) + 3 if self.day.routes else "1fr"
        self.set_class(not self.day.routes, "empty")
        entitle(self.routes, counted(len(self.day.routes), "route"))
        if self.stops.has_focus and not self.day.routes:
            self.routes.focus()
        self._list_stops()

    def _list_stops(self) -> None:
        route, before = self.routes.current, self._listed
        if route is not before:
            self._listed = route
            self.stops.show(self.day.board.stops(route.vehicle_id) if route else [])
        if route and (before is None or before.route_id != route.route_id):
            ahead = (i for i, s in enumerate(self.stops.rows) if not wording.is_past(s))
            self.stops.move_to(next(ahead, 0))
        if route:
            start, end = wording.HOME if route.start else route.depot_id, f"{wording.HOME} " * bool(route.end)
            times = f"leaves {start} {route.departure}, ends {end}{route.return_time}"
            entitle(
                self.stops, joined([wording.vehicle_tag(self.day, route.vehicle_id), route.driver, times])
            )

    def describe(self) -> None:
        self._list_stops()
        super().describe()

    def current(self) -> tuple[str | None, Delivery | None]:
        route = self.routes.current
        stop = self.stops.current if self.screen.focused is self.stops else None
        return route.vehicle_id if route else None, self.stops.delivery(stop)

    def chosen_stops(self) -> list[Stop]:
        self._list_stops()
        return self.stops.chosen if self.screen.focused is self.stops else []

    def chosen_ids(self) -> list[str]:
        return list(dict.fromkeys(stop.delivery_id for stop in self.chosen_stops() if stop.delivery_id))

    def chosen_vehicles(self) -> list[str]:
        chosen = [self.routes.current] if self.screen.focused is self.stops else self.routes.chosen
        return [route.vehicle_id for route in chosen if route]

    def select(self, delivery_id: str) -> None:
        if vehicle_id := self.day.deliveries[delivery_id].vehicle_id:
            self.routes.find(vehicle_id)
            self._list_stops()
            own = [place for place, stop in enumerate(self.stops.rows) if stop.delivery_id == delivery_id]
            self.stops.move_to(next((i for i in own if not wording.is_past(self.stops.rows[i])), own[-1]))
            self.stops.focus()

    async def on_table_chosen(self, event: Table.Chosen) -> None:
        if event.table is self.routes:
            self.stops.focus()
        else:
            await self.console.start(records.edit_delivery)

    def action_to_routes(self) -> None:
        self.routes.focus()


class RoutesPane(StopsPane):
    """Each vehicle's route, stop by stop. Small letters act on a stop, capitals on the route."""

    TITLE = "Routes"
    CALLS = (Call("get_plan"), Call("get_route_detail"))
    PARTS = (StopsPane, RouteTable, StopTable)

    def __init__(self) -> None:
        columns: list[Column[Route]] = [
            Column("Van", lambda r: wording.vehicle_tag(self.day, r.vehicle_id), 4, fit=12),
            Column("Driver", lambda r: r.driver or "", 8, grow=1),
            Column(
                "Profile", lambda r: wording.profile_tag(self.day, r.vehicle_id), 7, spare=1, optional=True
            ),
            Column("Done", lambda r: f"{r.finished}/{r.deliveries}", 5, fit=7, right=True, order=_open_stops),
            Column("km", lambda r: f"{r.distance_km:,.1f}", 6, right=True, order=lambda r: r.distance_km),
            Column(
                "Cost",
                lambda r: f"{r.cost:,.0f}" if self.day.has_rates else "",
                5,
                fit=9,
                right=True,
                optional=True,
                order=lambda r: r.cost,
                heading=lambda: wording.cost_title(self.day.plan.totals),
            ),
            Column(
                "Cash", lambda r: route_cash_cell(r.hand_in), 8, fit=22, right=True, spare=1, optional=True
            ),
            Column("Out", lambda r: wording.between(r.departure, r.return_time), 11, fit=15),
            Column(
                "Time", lambda r: wording.hours(r.duration_min), 5, spare=2, order=lambda r: r.duration_min
            ),
            Column("Load", self._load, 11, spare=1, order=self._load_share),
            Column("State", wording.route_state, 10),
            Column("Lock", lambda r: "locked" if r.locked else "", 6, optional=True, spare=1),
            Column("Sheet", lambda r: wording.SHEETS[r.sheet], 9, optional=True),
        ]
        super().__init__(
            RouteTable(columns, lambda r: r.vehicle_id, empty=NOT_PLANNED, markable=True, sortable=True)
        )

    def _load_share(self, route: Route) -> float:
        return wording.load_share(self.day.vehicles[route.vehicle_id], route) or 0

    def _load(self, route: Route) -> Line:
        share = wording.load_share(self.day.vehicles[route.vehicle_id], route)
        return wording.gauge(share, self.day.tones[route.vehicle_id])


def _open_stops(route: Route) -> int:
    return route.deliveries - route.finished


def _time_of(stop: Stop) -> str:
    """A finished visit is listed at the time that was reported for it, which is when it ended."""
    return stop.departure if stop.delivery_id and wording.is_past(stop) else stop.eta
