"""One line of things to click: the header, the tabs, the footer and a dialog's buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from console.widgets.text import Line, cells, segments


@dataclass(frozen=True)
class Link:
    text: Line
    action: str = ""
    """A Textual action, run on a click."""
    spare: int = 0
    """Where the line is too narrow, the links with the highest number go first."""
    right: bool = False


class Links(Widget):
    """Asks `links` what to show each time it is drawn."""

    ALLOW_SELECT = False

    def __init__(
        self,
        links: Callable[[], Sequence[Link]],
        *,
        gap: int = 2,
        acting_on: Widget | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self._links = links
        self._gap = gap
        self._acting_on = acting_on

    def placed(self) -> list[tuple[int, Link]]:
        """The links that fit, each with the column at which it starts."""
        shown = sorted(self._links(), key=lambda link: link.right)
        room = self.size.width + self._gap - sum(cells(link.text) + self._gap for link in shown)
        while room < 0 and any(link.spare for link in shown):
            dropped = max(reversed(shown), key=lambda link: link.spare)
            shown.remove(dropped)
            room += cells(dropped.text) + self._gap
        placed, x = [], 0
        for link in shown:
            placed.append((x + max(room, 0) * link.right, link))
            x += cells(link.text) + self._gap
        return placed

    def render_line(self, y: int) -> Strip:
        style, strip = self.rich_style, Strip([])
        for x, link in self.placed():
            strip = Strip([*strip.extend_cell_length(x, style), *segments(self, link.text, style)])
        return strip.adjust_cell_length(self.size.width, style)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        for x, link in self.placed():
            if at is not None and link.action and x <= at.x < x + cells(link.text):
                self.app.call_later(self.app.run_action, link.action, self._acting_on or self.screen)
