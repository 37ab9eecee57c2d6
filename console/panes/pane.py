"""What the panes share."""

from collections.abc import Awaitable, Callable, Iterable
from typing import ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from console.day import Day
from console.keys import Call
from console.panes import cards
from console.shell import Shell
from console.themes import MUTED
from console.widgets.card import Card
from console.widgets.map import Map
from console.widgets.table import Table
from console.widgets.text import Line, content
from dispatch.day.views.results import Stop
from dispatch.records.models import Delivery, Depot

W = TypeVar("W", bound=Widget)
WIDE = 130
"""From this many columns on there is room for the map beside a table."""
_MAP_DELAY_S = 0.08
"""That map follows a moment later, so that a key is answered first."""


def framed(widget: W, title: Line = "", classes: str = "") -> W:
    widget.add_class("framed", *classes.split())
    entitle(widget, title)
    return widget


def entitle(widget: Widget, title: Line) -> None:
    if widget.border_title != content(title).markup:  # setting it redraws the whole widget
        widget.border_title = content(title)


class Pane(Widget):
    """Its docstring introduces its help."""

    TITLE: ClassVar[str]
    SHORT: ClassVar[str] = ""
    PARTS: ClassVar[tuple[type[Widget], ...]] = ()
    """The widgets in it that have keys of their own, for the palette to list."""
    CALLS: ClassVar[tuple[Call, ...]] = ()
    """The calls that a dispatcher makes by opening this pane."""

    @property
    def console(self) -> Shell:
        return cast("Shell", self.app)

    @property
    def day(self) -> Day:
        return self.console.day

    def enter(self) -> None:
        """Take the focus."""
        self.screen.set_focus(self.query(Table).first())

    def show(self) -> None:
        """Called when the pane comes into view, and when the data changes while it is in view."""

    def load(self, read: Callable[[], Awaitable[None]], part: str = "") -> None:
        """Fetch what the pane, or a part of it, shows. An earlier fetch of the same is dropped."""
        self.console.attempt(read, replacing=f"{self.TITLE} {part}")

    def tick(self) -> None:
        """Called each second while the pane is in view."""

    def chosen_ids(self) -> list[str]:
        return []

    def chosen_stops(self) -> list[Stop]:
        return []

    def chosen_vehicles(self) -> list[str]:
        return []

    def chosen_depot(self) -> Depot | None:
        return None

    def chosen_period(self) -> dict[str, str]:
        return {"date": self.console.date}

    def unmark(self) -> None:
        """Called when a command has dealt with what was chosen."""
        for table in self.query(Table):
            table.unmark()


class DayPane(Pane):
    """A pane with the selection described below it or, on a wide screen, beside it under a map."""

    HINT: ClassVar[str] = ""
    """In place of the description, while nothing is selected."""

    def __init__(self) -> None:
        super().__init__()
        self.map = Map()
        self._map_due = False
        self.brief = Card(classes="brief")
        self.card = framed(Card(classes="card"))

    def main(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.map.can_focus = False
        yield Vertical(*self.main(), self.brief, classes="main")
        yield Vertical(framed(self.map, "Map"), self.card, classes="side")

    @property
    def wide(self) -> bool:
        return self.app.size.width >= WIDE

    def current(self) -> tuple[str | None, Delivery | None]:
        """The vehicle and the delivery under the cursor."""
        raise NotImplementedError

    def select(self, delivery_id: str) -> None:
        """Put the cursor on that delivery, or on its vehicle."""
        raise NotImplementedError

    def chosen_ids(self) -> list[str]:
        return [delivery.id] if (delivery := self.current()[1]) else []

    def chosen_vehicles(self) -> list[str]:
        lines = self.day.board.deliveries
        vehicle_ids = [lines[each].vehicle_id for each in self.chosen_ids()] or [self.current()[0]]
        return list(dict.fromkeys(filter(None, vehicle_ids)))

    def describe(self) -> None:
        vehicle_id, delivery = self.current()
        lines: list[Line] = [(self.HINT, MUTED)]
        if delivery:
            lines = (cards.delivery_card if self.wide else cards.delivery_brief)(self.day, delivery)
        elif vehicle_id in self.day.vehicles:
            lines = (cards.vehicle_card if self.wide else cards.vehicle_brief)(
                self.day, self.day.vehicles[vehicle_id]
            )
        (self.card if self.wide else self.brief).show(*lines)
        if self.map.can_focus:
            self._draw_map()
        elif self.wide and not self._map_due:
            self._map_due = True
            self.set_timer(_MAP_DELAY_S, self._draw_map)

    def _draw_map(self) -> None:
        self._map_due = False
        vehicle_id, delivery = self.current()
        other_route = vehicle_id != self.map.vehicle_id
        scene, tracer = self.day.scene, self.console.tracer
        if tracer.is_due(scene):
            self.console.attempt(lambda: tracer.trace(scene, self._redraw_shown))
        self.map.show(tracer.with_streets(scene), vehicle_id, delivery.id if delivery else None)
        if other_route and not self.map.can_focus:
            self.map.close_in()

    def _redraw_shown(self) -> None:
        """Another pane may have been opened while the streets were looked for."""
        for pane in self.screen.query(DayPane):
            if pane.display:
                pane.describe()

    def on_table_highlighted(self) -> None:
        self.describe()

    def on_descendant_focus(self) -> None:
        self.describe()

    def on_resize(self) -> None:
        self.describe()

    def on_map_picked(self, event: Map.Picked) -> None:
        self.select(event.delivery_id)
