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
    planning,
    records,
    remedies,
    routes,
    sheets,
    standing,
    street_map,
    what_ifs,
    zones,
)
from console.keys import ALWAYS, USED, bind, key_links, offer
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
from console.panes.week import WeekPane
from console.shell import Shell
from console.themes import KEY
from console.widgets.links import Link, Links
from console.widgets.text import Line, cells, cut

_SAID_S = 15
_AHEAD_S = 0.5
_RIGHT_BUTTON = 3
TABS: dict[str, type[Pane]] = {
    "1": DeliveriesPane,
    "2": RoutesPane,
    "3": UnassignedPane,
    "4": MapPane,
    "5": TimelinePane,
    "6": FleetPane,
    "7": ActivityPane,
    "8": FiguresPane,
    "9": DocumentsPane,
    "0": ServerPane,
}
_WEEK_KEY = "J"
_PANES: dict[str, type[Pane]] = {pane.TITLE: pane for pane in TABS.values()}
_PANES |= {WeekPane.TITLE: WeekPane, RoadPane.TITLE: RoadPane}

USED["road"] = lambda day: day.road or any(day.outbox)
USED["week"] = lambda day: day.plans_weeks
for _key, _pane in TABS.items():
    offer(_key, _pane.TITLE, _pane.CALLS)


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (30, "high")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *bind(
            planning.plan,
            records.new_delivery,
            importing.import_table,
            sheets.sheets,
            office.undo_last,
            show=True,
        ),
        *bind(days.go_to_date, days.previous_day, days.next_day, routes.dispatch_all, days.close),
        *bind(files.export, fleet.new_vehicle, fleet.new_depot, street_map.build_map, deliveries.locate_all),
        *bind(office.settings, office.switch_theme, office.clear_sample, office.backup),
        Binding(
            "P", "open('Road')", "Drivers' reports", show=False, tooltip=RoadPane.__doc__ or "", id="road"
        ),
        Binding(_WEEK_KEY, "open('Week')", "Week", show=False, tooltip=WeekPane.__doc__ or "", id="week"),
        *bind(standing.standing_orders, zones.zones, what_ifs.compare, learning.learning),
        *bind(remedies.day_remedies),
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
            Binding(key, f"open('{pane.TITLE}')", pane.TITLE, show=False, tooltip=pane.__doc__ or "")
            for key, pane in TABS.items()
        ],
        Binding("question_mark", "help", "Help", group=ALWAYS, tooltip="List the keys that work here."),
        Binding("ctrl+p,colon", "palette", "Find", group=ALWAYS, tooltip="Find any command or delivery."),
        Binding(
            "q", "app.quit", "Quit", show=False, tooltip="Leave the console. Every change is saved already."
        ),
    ]

    def __init__(self, console: Shell) -> None:
        super().__init__()
        self.console = console
        self.shown = DeliveriesPane.TITLE
        self.panes: dict[str, Pane] = {}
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
            lambda: header.tab_links(self._tabs(), self.shown, self.size.width >= WIDE), gap=1, id="tabs"
        )
        self.status = Links(self._status_links, id="status")
        self.footer = Links(lambda: key_links(self), id="footer")

    def _tabs(self) -> dict[str, type[Pane]]:
        """A business that plans only single days has no tab for the week."""
        has_week = self.console.day.plans_weeks or self.shown == WeekPane.TITLE
        return {_WEEK_KEY: WeekPane, **TABS} if has_week else TABS

    def _status_links(self) -> list[Link]:
        """Until the day is planned, the next step matters more than the end of the last change."""
        day = self.console.day
        step = Link("") if self.job.display else header.next_step(day, in_week=self.shown == WeekPane.TITLE)
        said = (
            self.said if day.plan.planned else cut(self.said, self.status.size.width - cells(step.text) - 2)
        )
        return [Link(said, "open('Activity')"), step]

    def compose(self) -> ComposeResult:
        yield from (self.top, self.glance, self.tabs, self.holder, self.job, self.status, self.footer)

    async def on_mount(self) -> None:
        self.bindings_updated_signal.subscribe(self, lambda _: self.footer.refresh())
        self._make_room()
        await self.action_open(self.shown)
        self.set_interval(1, self.tick)
        self.set_timer(_AHEAD_S, self._make_ahead)

    @property
    def pane(self) -> Pane:
        return self.panes[self.shown]

    def show(self) -> None:
        self._make_room()
        self.top.refresh()
        self.glance.refresh()
        self.tabs.refresh()
        self.status.refresh()
        if self.panes:
            self.pane.show()

    def _make_room(self) -> None:
        self.set_class(bool(self.console.day.board.used & {"details", "items"}), "detailed")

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

    async def _make(self, title: str) -> None:
        async with self._making:
            if title not in self.panes:
                pane = _PANES[title]()
                pane.display = False
                await self.holder.mount(pane)
                self.panes[title] = pane

    async def _make_ahead(self) -> None:
        """One pane of the day at a time, so that neither the first screen nor a first visit waits for it."""
        for kind in self._tabs().values():
            if kind.TITLE not in self.panes and issubclass(kind, DayPane):
                await self._make(kind.TITLE)
                self.set_timer(_AHEAD_S, self._make_ahead)
                return

    async def action_open(self, title: str) -> None:
        self.app.clear_notifications()
        with self.app.batch_update():
            await self._make(title)
            self.shown = title
            for pane in self.panes.values():
                pane.display = pane is self.pane
            self.pane.show()
            self.pane.enter()
            self.status.refresh()
            self.tabs.refresh()

    def action_go_to(self, date: str) -> None:
        self.console.go_to(date)

    async def action_only(self, kind: str) -> None:
        await self.action_open(DeliveriesPane.TITLE)
        await self.pane.run_action(f"filter({kind!r})")

    async def action_reveal(self, delivery_id: str, title: str = DeliveriesPane.TITLE) -> None:
        await self.action_open(title)
        if isinstance(self.pane, DayPane):
            self.pane.select(delivery_id)

    async def action_follow(self, title: str) -> None:
        """Open another pane with the cursor on the same delivery."""
        for delivery_id in self.pane.chosen_ids()[:1]:
            await self.action_reveal(delivery_id, title)

    async def action_point_out(self, title: str, key: str, meaning: str) -> None:
        await self.action_open(title)
        self.say(["Press ", (key, KEY), f": {meaning}"])

    def on_click(self, event: events.Click) -> None:
        if event.button == _RIGHT_BUTTON:
            self.action_help()

    def action_help(self) -> None:
        self.app.push_screen(Help(self, self.console.day, self.pane), self._press)

    def action_palette(self) -> None:
        self.app.push_screen(Palette(self, self.console.day, list(_PANES.values())), self._press)

    def _press(self, chosen: ActiveBinding | None) -> None:
        if chosen:
            self.app.call_later(self.app.run_action, chosen.binding.action, chosen.node)
