"""The main screen: the header, one pane at a time, and the footer."""

import asyncio
from time import monotonic
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Container
from textual.screen import Screen

from console import header
from console.actions import (
    days,
    deliveries,
    files,
    fleet,
    importing,
    learning,
    office,
    records,
    remedies,
    routes,
    sheets,
    standing,
    what_ifs,
    zones,
)
from console.keys import ALWAYS, bind, key_links, offer
from console.palette import Help, Palette
from console.panes.activity import ActivityPane
from console.panes.deliveries import DeliveriesPane
from console.panes.documents import DocumentsPane
from console.panes.figures import FiguresPane
from console.panes.fleet import FleetPane
from console.panes.map import MapPane
from console.panes.pane import WIDE, DayPane, Pane
from console.panes.road import RoadPane
from console.panes.routes import RoutesPane
from console.panes.server import ServerPane
from console.panes.timeline import TimelinePane
from console.panes.unassigned import UnassignedPane
from console.shell import Shell
from console.themes import KEY
from console.widgets.links import Link, Links
from console.widgets.text import Line

_SAID_S = 15
_AHEAD_S = 0.5
_RIGHT_BUTTON = 3
PANES: list[type[Pane]] = [
    DeliveriesPane,
    RoutesPane,
    UnassignedPane,
    MapPane,
    TimelinePane,
    FleetPane,
    ActivityPane,
    FiguresPane,
    DocumentsPane,
    ServerPane,
]
_ROAD = len(PANES)  # the place of a pane without a tab


def _digit(place: int) -> str:
    return str((place + 1) % 10)


for _place, _pane in enumerate(PANES):
    offer(_digit(_place), _pane.TITLE, _pane.CALLS)


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (30, "high")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *bind(
            days.plan,
            records.new_delivery,
            importing.import_table,
            sheets.sheets,
            office.undo_last,
            show=True,
        ),
        *bind(
            days.go_to_date, days.previous_day, days.next_day, routes.dispatch_all, days.close, files.export
        ),
        *bind(standing.standing_orders),
        *bind(fleet.new_vehicle, fleet.new_depot, files.build_map, office.settings, office.switch_theme),
        *bind(what_ifs.compare, zones.zones),
        *bind(remedies.day_remedies, deliveries.locate_all, office.clear_sample, office.backup),
        *bind(learning.learning),
        Binding(
            "S",
            "app.stop_job",
            "Stop and keep",
            show=False,
            tooltip="End the search now and keep its best plan.",
        ),
        Binding(
            "X",
            "app.cancel_job",
            "Cancel the job",
            show=False,
            tooltip="End the running job and store nothing.",
        ),
        *[
            Binding(_digit(place), f"open({place})", pane.TITLE, show=False, tooltip=pane.__doc__ or "")
            for place, pane in enumerate(PANES)
        ],
        Binding("P", "road", RoadPane.TITLE, show=False, tooltip=RoadPane.__doc__ or ""),
        Binding("question_mark", "help", "Help", group=ALWAYS, tooltip="List the keys that work here."),
        Binding("ctrl+p,colon", "palette", "Find", group=ALWAYS, tooltip="Find any command or delivery."),
        Binding(
            "q", "app.quit", "Quit", show=False, tooltip="Leave the console. Every change is saved already."
        ),
    ]

    def __init__(self, console: Shell) -> None:
        super().__init__()
        self.console = console
        self.place = 0
        self.panes: dict[int, Pane] = {}
        self._making = asyncio.Lock()
        self.holder = Container(id="panes")
        self.job = console.job_panel
        self.said: Line = ""
        self._said_at = 0.0
        self.top = Links(
            lambda: header.title_links(
                console.day, console.desk.now(), console.server.state, console.pages.state
            ),
            id="title",
        )
        self.glance = Links(lambda: header.glance_links(console.day), id="glance")
        self.tabs = Links(
            lambda: header.tab_links(PANES, self.place, self.size.width >= WIDE), gap=1, id="tabs"
        )
        self.status = Links(
            lambda: [Link(self.said, "open(6)"), *[header.next_step(console.day)] * (not self.job.display)],
            id="status",
        )
        self.footer = Links(lambda: key_links(self), id="footer")

    def compose(self) -> ComposeResult:
        yield from (self.top, self.glance, self.tabs, self.holder, self.job, self.status, self.footer)

    async def on_mount(self) -> None:
        self.bindings_updated_signal.subscribe(self, lambda _: self.footer.refresh())
        self.set_interval(1, self.tick)
        self._make_room()
        await self.action_open(0)
        self.set_timer(_AHEAD_S, self._make_ahead)

    @property
    def pane(self) -> Pane:
        return self.panes[self.place]

    def show(self) -> None:
        self._make_room()
        self.top.refresh()
        self.glance.refresh()
        self.status.refresh()
        if self.panes:
            self.pane.show()

    def _make_room(self) -> None:
        self.set_class("details" in self.console.day.board.used, "detailed")

    def tick(self) -> None:
        self.top.refresh()
        self.job.line.refresh()
        self.status.refresh()
        self.pane.tick()
        if self.said and monotonic() > self._said_at + _SAID_S:
            self.say("")

    def say(self, line: Line) -> None:
        self.said, self._said_at = line, monotonic()
        self.status.refresh()

    async def _make(self, place: int) -> None:
        async with self._making:
            if place not in self.panes:
                pane = RoadPane() if place == _ROAD else PANES[place]()
                pane.display = False
                await self.holder.mount(pane)
                self.panes[place] = pane

    async def _make_ahead(self) -> None:
        """One pane of the day at a time, so that neither the first screen nor a first visit waits for it."""
        for place, kind in enumerate(PANES):
            if place not in self.panes and issubclass(kind, DayPane):
                await self._make(place)
                self.set_timer(_AHEAD_S, self._make_ahead)
                return

    async def action_open(self, place: int) -> None:
        self.app.clear_notifications()
        with self.app.batch_update():
            await self._make(place)
            self.place = place
            for pane in self.panes.values():
                pane.display = pane is self.pane
            self.pane.show()
            self.pane.enter()
            self.tabs.refresh()

    async def action_road(self) -> None:
        await self.action_open(_ROAD)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "road" or self.console.uses_pages

    async def action_only(self, kind: str) -> None:
        await self.action_open(0)
        await self.pane.run_action(f"filter({kind!r})")

    async def action_reveal(self, delivery_id: str, place: int = 0) -> None:
        await self.action_open(place)
        if isinstance(self.pane, DayPane):
            self.pane.select(delivery_id)

    async def action_follow(self, place: int) -> None:
        """Open another pane with the cursor on the same delivery."""
        for delivery in self.pane.chosen_deliveries()[:1]:
            await self.action_reveal(delivery.id, place)

    async def action_point_out(self, place: int, key: str, meaning: str) -> None:
        await self.action_open(place)
        self.say(["Press ", (key, KEY), f": {meaning}"])

    def on_click(self, event: events.Click) -> None:
        if event.button == _RIGHT_BUTTON:
            self.action_help()

    def action_help(self) -> None:
        self.app.push_screen(Help(self, self.pane), self._press)

    def action_palette(self) -> None:
        self.app.push_screen(Palette(self, self.console.day, PANES), self._press)

    def _press(self, chosen: ActiveBinding | None) -> None:
        if chosen:
            self.app.call_later(self.app.run_action, chosen.binding.action, chosen.node)
