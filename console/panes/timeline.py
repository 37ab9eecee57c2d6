"""One bar for each vehicle, along the hours of the day."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from console import wording
from console.panes.routes import NOT_PLANNED, RouteTable, StopsPane
from console.themes import BAD, FAINT, MUTED, PLAIN, STRONG, WARN
from console.widgets.card import Card
from console.widgets.table import Column
from console.widgets.text import Line, legend
from dispatch.core.clock import to_seconds
from dispatch.day.views.results import Route
from dispatch.day.views.route_view import Visit

HOUR = 3600
SHIFT, DRIVING, WAITING, SERVICE, PICKUP, DONE, BREAK, LOADING, ALLOWED, LATE, NOW = "┄─·■↑□≈▲+!┃"
_MARKS = [
    (DRIVING, "drive", PLAIN),
    (SERVICE, "serve", PLAIN),
    (PICKUP, "pick up", PLAIN),
    (DONE, "done", PLAIN),
    (WAITING, "wait", PLAIN),
    (BREAK, "break", PLAIN),
    (LOADING, "load", WARN),
    (ALLOWED, "allowed late", WARN),
    (LATE, "late", BAD),
    (NOW, "now", STRONG),
    (SHIFT, "shift", MUTED),
]
_TONES = {LATE: f"bold {BAD}", ALLOWED: f"bold {WARN}", LOADING: WARN, BREAK: PLAIN}
_COVERING = (DONE, SERVICE, PICKUP, LOADING, BREAK, ALLOWED, LATE)  # a later one covers an earlier one


class TimelinePane(StopsPane):
    """What each vehicle does when: driving, serving, waiting, resting, and running late."""

    TITLE = "Timeline"
    SHORT = "Time"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "plus,equals_sign", "zoom(2)", "Zoom in", tooltip="Show fewer hours, around the selected stop."
        ),
        Binding("minus", "zoom(0.5)", "Out", tooltip="Show more hours."),
    ]

    def __init__(self) -> None:
        self.bars: Column[Route] = Column("", self._bar, 20, grow=1, heading=self._axis)
        columns: list[Column[Route]] = [
            Column("Van", lambda route: wording.vehicle_tag(self.day, route.vehicle_id), 4, fit=12),
            self.bars,
        ]
        super().__init__(
            RouteTable(columns, lambda route: route.vehicle_id, empty=NOT_PLANNED, markable=True)
        )
        self.legend = Card(classes="legend")
        self.zoom = 1.0
        self.whole = self.seen = (0.0, 1.0)
        """The first and the last second of the day, and of the part in view."""
        self._drawn: dict[tuple[str, int], Line] = {}

    def compose(self) -> ComposeResult:
        yield from (self.routes, self.legend, Horizontal(*super().compose()))

    def main(self) -> Iterable[Widget]:
        yield self.stops

    def show(self) -> None:
        routes = self.day.plan.routes
        first = min((to_seconds(route.departure) for route in routes), default=0)
        last = max((to_seconds(route.return_time) for route in routes), default=0)
        self.whole = first // HOUR * HOUR, (last // HOUR + 1) * HOUR
        unused = {
            PICKUP: self.day.board.kinds.keys() <= {"delivery"},
            ALLOWED: not self.day.allowed_late,
            BREAK: not any(vehicle.break_min for vehicle in self.day.vehicles.values()),
        }
        self.legend.show(legend(each for each in _MARKS if not unused.get(each[0])))
        super().show()
        self._frame(anew=True)

    def describe(self) -> None:
        super().describe()
        self._frame()

    def action_zoom(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1), 16)
        self._frame(anew=True)

    def _frame(self, anew: bool = False) -> None:
        """Keep the selected stop in view."""
        first, last = self.whole
        at = to_seconds(self.stops.current.eta) if self.stops.current else first
        if anew or not self.seen[0] <= at < self.seen[1]:
            span = (last - first) / self.zoom
            start = min(max(at - span / 2, first), last - span)
            self.seen = start, start + span
            self._drawn.clear()
            self.routes.refresh()

    def _cell(self, seconds: float, width: int) -> int:
        return round((seconds - self.seen[0]) / (self.seen[1] - self.seen[0]) * width)

    def _axis(self) -> str:
        width = self.routes.width_of(self.bars)
        steps = (minutes * 60 for minutes in (10, 15, 30, 60, 120, 180, 360))
        step = next((s for s in steps if self._cell(self.seen[0] + s, width) >= 8), 12 * HOUR)
        axis = ""
        for tick in range(int(-(-self.seen[0] // step)) * step, int(self.seen[1]), step):
            if (cell := self._cell(tick, width)) + 6 <= width:
                axis = axis.ljust(cell) + f"╷{tick // HOUR % 24:02}:{tick // 60 % 60:02}"
        return axis

    def _bar(self, route: Route) -> Line:
        width = self.routes.width_of(self.bars)
        if (route.route_id, width) not in self._drawn:
            cells = [(" ", PLAIN)] * width
            for start, end, glyph, tone in self._spells(route):
                left = self._cell(start, width)
                right = max(self._cell(end, width), left + (glyph not in (WAITING, SHIFT)))
                left, right = min(max(left, 0), width), min(max(right, 0), width)
                cells[left:right] = [(glyph, tone)] * (right - left)
            runs = groupby(cells, key=lambda cell: cell[1])
            self._drawn[route.route_id, width] = [("".join(g for g, _ in run), tone) for tone, run in runs]
        return self._drawn[route.route_id, width]

    def _spells(self, route: Route) -> Iterator[tuple[int, int, str, str]]:
        """From, to, glyph and tone. A later one covers an earlier one."""
        vehicle, tone = self.day.vehicles[route.vehicle_id], self.day.tones[route.vehicle_id]
        yield to_seconds(vehicle.shift_start), to_seconds(vehicle.shift_end), SHIFT, FAINT
        yield to_seconds(route.departure), to_seconds(route.return_time), DRIVING, tone
        stops = [(visit, _glyph(visit)) for visit in self.day.board.visits(route.vehicle_id)]
        for stop, glyph in sorted(stops, key=lambda pair: _COVERING.index(pair[1])):
            yield stop.arrival_s, stop.eta_s, WAITING, tone
            yield stop.eta_s, stop.departure_s, glyph, _TONES.get(glyph, tone)
        if self.day.plan.now:
            yield to_seconds(self.day.plan.now), 0, NOW, STRONG


def _glyph(visit: Visit) -> str:
    if not visit.order:
        return BREAK if visit.kind == "break" else LOADING
    if visit.done:
        return DONE
    if visit.late:
        return ALLOWED if visit.late.allowed else LATE
    return PICKUP if visit.kind == "pickup" else SERVICE
