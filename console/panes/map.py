"""The map at full size."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from console import wording
from console.panes.deliveries import DELIVERY_KEYS, ROUTE_KEYS
from console.panes.pane import DayPane, entitle, framed
from console.themes import BAD, PLAIN, STRONG, WARN
from console.widgets.map import Map
from console.widgets.scene import MARKS
from console.widgets.table import Column, Table
from console.widgets.text import legend
from dispatch.day.views.results import Route
from dispatch.records.models import Delivery

_MARKS = [("■", "depot", STRONG), ("⌂", "home", STRONG), ("•", "stop", PLAIN), ("↑", "pickup", PLAIN)]
_MARKS += [("✓", "done", PLAIN), ("✗", "failed", BAD), ("!", "late", BAD), ("+", "allowed late", WARN)]
_MARKS += [("?", "unassigned", WARN)]


class MapPane(DayPane):
    """Depots, routes and stops. Click a stop to select it; drag to pan, and turn the wheel to zoom."""

    TITLE = "Map"
    PARTS = (Map,)
    HINT = "Tab brings out a route; Space or a click selects a stop."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "route(1)", "Route", tooltip="Bring out the next route."),
        Binding(
            "shift+tab", "route(-1)", "Previous route", show=False, tooltip="Bring out the route before."
        ),
        Binding(
            "space,pagedown",
            "stop(1)",
            "Stop",
            tooltip="Select the next stop of the route, or without a route the next unassigned one.",
        ),
        Binding("pageup", "stop(-1)", "Previous stop", show=False, tooltip="Select the stop before."),
        Binding("escape", "clear", "All routes", show=False, tooltip="Select nothing."),
        *DELIVERY_KEYS,
        *ROUTE_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.delivery_id: str | None = None
        columns: list[Column[Route | None]] = [
            Column("Van", lambda r: wording.vehicle_tag(self.day, r.vehicle_id) if r else "All", 4, fit=12),
            Column("Driver", lambda r: (r and r.driver) or "", 10, grow=1),
            Column("Stops", lambda r: str(r.deliveries) if r else "", 5, right=True),
            Column("km", lambda r: f"{r.distance_km:,.1f}" if r else "", 7, right=True),
        ]
        self.routes = Table(columns, lambda route: route and route.vehicle_id)
        self.routes.can_focus = False

    def compose(self) -> ComposeResult:
        yield Vertical(framed(self.map), self.brief, classes="main")
        yield Vertical(framed(self.routes, "Routes"), self.card, classes="side")

    def enter(self) -> None:
        self.screen.set_focus(self.map)

    def show(self) -> None:
        scene = self.day.scene
        drawn = {"■", *"⌂" * len(scene.homes), *(MARKS[mark] for mark in set(scene.marks.tolist()))}
        entitle(self.map, legend(each for each in _MARKS if each[0] in drawn))
        self.routes.show([None, *self.day.routes.values()])
        if self.delivery_id and self.delivery_id in self.day.deliveries:
            self.select(self.delivery_id)

    def current(self) -> tuple[str | None, Delivery | None]:
        route, delivery = self.routes.current, self.day.deliveries.get(self.delivery_id or "")
        if route and delivery and delivery.vehicle_id != route.vehicle_id:
            delivery = None
        return route.vehicle_id if route else None, delivery

    def select(self, delivery_id: str) -> None:
        self.delivery_id = delivery_id
        self.routes.find(self.day.deliveries[delivery_id].vehicle_id)

    def action_route(self, step: int) -> None:
        self.delivery_id = None
        self.routes.move_to((self.routes.cursor + step) % len(self.routes.rows))

    def action_stop(self, step: int) -> None:
        if route := self.routes.current:
            visits = self.day.board.visits(route.vehicle_id)
            ids = list(dict.fromkeys(visit.delivery_id for visit in visits if visit.delivery_id))
        else:
            drawn = set(self.day.scene.ids)
            ids = [line.id for line in self.day.lines if line.id in drawn and not line.vehicle_id]
        if ids:
            at = ids.index(self.delivery_id) if self.delivery_id in ids else -(step > 0)
            self.delivery_id = ids[(at + step) % len(ids)]
            self.describe()

    def action_clear(self) -> None:
        self.delivery_id = None
        self.routes.move_to(0)
