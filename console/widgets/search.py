"""A box to type in, above a list."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from console.widgets.table import Table

_MOVES = {"up": "step(-1)", "down": "step(1)", "pageup": "page(-1)", "pagedown": "page(1)"}


class Search(Input):
    """The arrow keys move the list's cursor, while the box keeps the focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"steer('{action}')", show=False) for key, action in _MOVES.items()
    ]

    def __init__(self, prompt: str, table: Table[Any], value: str = "") -> None:
        super().__init__(value, placeholder=prompt, compact=True)
        self._table = table
        self.cursor_blink = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter is left to whatever holds the box."""
        return action != "submit"

    async def action_steer(self, action: str) -> None:
        await self._table.run_action(action)
