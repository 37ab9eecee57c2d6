"""A long job's progress. It sits above the footer, and the rest of the console stays in use."""

from time import monotonic

from textual.app import ComposeResult
from textual.containers import Vertical

from console.themes import ACCENT, GOOD, KEY, MUTED, STRONG
from console.widgets.card import Card
from console.widgets.chart import falling
from console.widgets.links import Link, Links
from console.widgets.text import Line, bar
from dispatch.core.messages import Message


class JobPanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.display = self.stoppable = False
        self.heading = self.message = ""
        self.fraction = self.began = 0.0
        self.costs: list[tuple[float, float]] = []
        """The best plan's km, by the fraction of the job at which it was reported."""
        self.line = Links(self._links)
        self.chart = Card(classes="costs")

    def compose(self) -> ComposeResult:
        yield from (self.line, self.chart)

    def begin(self, heading: str, *, stoppable: bool) -> None:
        self.stoppable = stoppable
        self.heading, self.began, self.costs = heading, monotonic(), []
        self.display, self.chart.display = True, False
        self.advance(0, "Starting")

    def advance(self, fraction: float, text: str) -> None:
        news = Message.of(text)
        self.fraction, self.message = fraction, news.fact
        if news.code == "searching" and (km := news.values.get("km")) is not None:
            self.costs.append((fraction, km))
            self.chart.display = True
            self.chart.show(*falling(self.costs, self.size.width - 1, self.chart.size.height, GOOD, "km"))
        self.line.refresh()

    def end(self) -> None:
        self.display, self.costs = False, []

    def _links(self) -> list[Link]:
        elapsed: Line = f"{monotonic() - self.began:.0f} s", MUTED
        stop = Link([("S", KEY), " Stop and keep"], "app.stop_job", right=True)
        return [
            Link((self.heading, STRONG), spare=2),
            Link(bar(self.fraction, max(self.size.width // 8, 8), ACCENT), spare=1),
            Link(elapsed, spare=3),
            Link(self.message[: max(self.size.width - 28, 10)]),
            *[stop] * self.stoppable,
            Link([("X", KEY), " Cancel"], "app.cancel_job", right=True),
        ]
