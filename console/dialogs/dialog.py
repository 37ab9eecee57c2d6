"""What every dialog shares: a titled box, with its keys as buttons along the bottom."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar, TypeVar

from rich.cells import set_cell_size
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget

from console.keys import ALWAYS, key_links
from console.themes import BAD, FAINT
from console.widgets.card import Card
from console.widgets.links import Links
from console.widgets.text import content, segments

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Answers None when it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Close", group=ALWAYS)]

    def __init__(self, heading: str, verb: str = "", *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.heading = heading
        self.problem = Card(id="problem")
        self.problem.display = False
        self.buttons = Links(lambda: key_links(self, verb), gap=3, id="buttons")

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), self.problem, self.buttons, id="box")
        box.border_title = content((self.heading, "bold"))
        yield box

    def on_mount(self) -> None:
        self.bindings_updated_signal.subscribe(self, lambda _: self.buttons.refresh())

    @cached_property
    def _backdrop(self) -> list[Strip]:
        """The screen behind, as faint text. Tinting it, as Textual would, takes longer than all the rest."""
        behind = self.app.screen_stack[self.app.screen_stack.index(self) - 1]
        lines = [" " * behind.size.width] * behind.size.height
        for widget in _displayed(behind):
            place = behind.find_widget(widget)
            seen = place.visible_region
            for y, drawn in enumerate(widget.render_lines(seen.translate(-place.region.offset)), seen.y):
                lines[y] = set_cell_size(lines[y], seen.x) + drawn.text + _after(lines[y], seen.right)
        return [Strip(segments(self, (line, FAINT), self.rich_style)) for line in lines]

    def render_line(self, y: int) -> Strip:
        line = self._backdrop[y] if self in self.app.screen_stack and y < len(self._backdrop) else Strip([])
        width = self.app.size.width
        return line if line.cell_length == width else line.adjust_cell_length(width, self.rich_style)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def complain(self, message: str) -> None:
        """Show what went wrong, or with no message take it away."""
        self.problem.display = bool(message)
        self.problem.show((f"✗ {message}", BAD))

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a second key may arrive before the dialog is gone
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.answer(None)


def _displayed(parent: Widget) -> Iterator[Widget]:
    """In the order in which they cover one another."""
    for child in parent.displayed_children:
        if child.region.area:
            yield child
            yield from _displayed(child)


def _after(text: str, cells: int) -> str:
    return Segment(text).split_cells(cells)[1].text
