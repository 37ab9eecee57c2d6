"""The rows that a command left out, each with its reason."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from console.dialogs.choose import Choose
from console.keys import worded
from console.widgets.table import Column
from console.widgets.text import Line
from dispatch.core.messages import Message


class Refusals(Choose[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "cancel", "OK")]

    def __init__(self, refused: Mapping[str, str], intro: Sequence[Line]) -> None:
        columns: list[Column[str]] = [
            Column("Id", str, 4, fit=14),
            Column("Why not", lambda each: Message.of(refused[each]).fact, 30, grow=1),
        ]
        super().__init__(
            f"Not done for {len(refused):,}",
            columns,
            list(refused),
            intro=intro,
            detail=lambda each: [worded(refused[each])],
        )
