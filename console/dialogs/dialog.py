"""What every dialog shares: a titled box, with its keys as buttons along the bottom."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, TypeVar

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
        style = self.rich_style
        return [
            Strip(segments(self, (line.text, FAINT), style)) for line in behind._compositor.render_strips()
        ]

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
