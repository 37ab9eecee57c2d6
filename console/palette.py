"""The help and the command palette: every key that works where the focus is. Choosing one runs it."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from textual.binding import ActiveBinding, Binding
from textual.screen import Screen

from console.day import Day
from console.dialogs.choose import Choose
from console.keys import distinct
from console.panes.pane import Pane
from console.themes import KEY, MUTED
from console.widgets.table import Column
from console.widgets.text import Line, joined, plain
from dispatch.places.folding import fold

_MOST_DELIVERIES = 20


class Keys(Choose[ActiveBinding]):
    def __init__(self, screen: Screen[Any], heading: str, intro: list[Line]) -> None:
        def key(active: ActiveBinding) -> Line:
            return screen.app.get_key_display(active.binding) if active.binding.key else "", KEY

        columns: list[Column[ActiveBinding]] = [
            Column("Key", key, 7),
            Column("Command", lambda active: active.binding.description, 17),
            Column("", lambda active: (active.binding.tooltip, MUTED), 30, grow=1),
        ]
        rows = distinct([active for active in screen.active_bindings.values() if active.binding.tooltip])
        super().__init__(
            heading, columns, rows, intro=intro, detail=lambda a: [a.binding.tooltip], classes="large"
        )

    def matching(self, typed: str) -> list[ActiveBinding]:
        """Those that have the words in their name come before those that have them in their help."""
        wanted = fold(typed)
        return sorted(super().matching(typed), key=lambda a: fold(a.binding.description).find(wanted) % 100)


class Help(Keys):
    def __init__(self, screen: Screen[Any], pane: Pane) -> None:
        super().__init__(screen, f"Help: {pane.TITLE}", [pane.__doc__ or ""])


class Palette(Keys):
    PROMPT = "Type a command, or a delivery's id, name or address"

    def __init__(self, screen: Screen[Any], day: Day, panes: Sequence[type[Pane]]) -> None:
        super().__init__(screen, "Find", [])
        self.main, self.day = screen, day
        listed = {active.binding.tooltip for active in self.rows}
        elsewhere = []
        for place, pane in enumerate(panes):
            for binding in (each for part in (pane, *pane.PARTS) for each in part.BINDINGS):
                if isinstance(binding, Binding) and binding.tooltip and binding.tooltip not in listed:
                    listed.add(binding.tooltip)
                    elsewhere.append(self._pointer(place, pane, binding))
        self.rows = [*self.rows, *elsewhere]

    def _pointer(self, place: int, pane: type[Pane], binding: Binding) -> ActiveBinding:
        """Another pane's command is not run, as it would act on a row that the user has not seen."""
        key = self.main.app.get_key_display(binding.with_key(binding.key.split(",")[0]))
        action = f"point_out({place}, {key!r}, {binding.tooltip!r})"
        pointer = Binding("", action, binding.description, tooltip=f"In {pane.TITLE}: {binding.tooltip}")
        return ActiveBinding(self.main, pointer, True)

    def matching(self, typed: str) -> list[ActiveBinding]:
        found = self.day.search(typed) if typed.strip() else []
        deliveries = [
            Binding(
                "",
                f"reveal({d.id!r})",
                d.id,
                tooltip=plain(joined([d.customer, d.address, d.vehicle_id])),
            )
            for d in islice(found, _MOST_DELIVERIES)
        ]
        return super().matching(typed) + [ActiveBinding(self.main, binding, True) for binding in deliveries]
