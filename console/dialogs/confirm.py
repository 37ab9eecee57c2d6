"""Something to read, and perhaps to agree to."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from console.dialogs.dialog import Dialog
from console.widgets.card import Card
from console.widgets.text import Line


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "agree('enter')", " "),
        Binding("y", "agree('y')", " "),
    ]

    def __init__(self, heading: str, lines: Sequence[Line], verb: str = "OK", *, risky: bool = False) -> None:
        """What is `risky` takes another key than Enter, so that it is not agreed to out of habit."""
        super().__init__(heading, verb)
        self.lines = lines
        self.key = "y" if risky else "enter"

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(Card(*self.lines), classes="body")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "agree" or parameters == (self.key,)

    def action_agree(self, key: str) -> None:
        self.answer(True)
