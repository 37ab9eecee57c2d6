"""The help and the command palette: every key that works where the focus is. Choosing one runs it."""

from collections.abc import Sequence
from typing import Any

from textual.binding import ActiveBinding, Binding
from textual.screen import Screen

from console.day import Day
from console.dialogs.choose import Choose
from console.keys import USED, distinct
from console.panes.pane import Pane
from console.themes import KEY, MUTED
from console.widgets.table import Column
from console.widgets.text import Line, joined, plain
from dispatch.day.views.board import DeliveryLine
from dispatch.places.folding import fold

_MOST_DELIVERIES = 20


class Keys(Choose[ActiveBinding]):
    """Until something is typed, it lists only what the day has a use for, and names the rest in one line."""

    def __init__(self, screen: Screen[Any], day: Day, heading: str, intro: list[Line]) -> None:
        def key(active: ActiveBinding) -> Line:
            return screen.app.get_key_display(active.binding) if active.binding.key else "", KEY

        def used(active: ActiveBinding) -> object:
            return USED.get(active.binding.id or "", lambda day: True)(day)

        columns: list[Column[ActiveBinding]] = [
            Column("Key", key, 7),
            Column("Command", lambda active: active.binding.description, 17),
            Column("", lambda active: (active.binding.tooltip, MUTED), 30, grow=1),
        ]
        every = distinct([active for active in screen.active_bindings.values() if active.binding.tooltip])
        rows = [active for active in every if used(active)]
        self.others = [active for active in every if not used(active)]
        if names := ", ".join(active.binding.description.lower() for active in self.others):
            intro = [*intro, (f"Type to find more: {names}.", MUTED)]
        super().__init__(
            heading, columns, rows, intro=intro, detail=lambda a: [a.binding.tooltip], classes="large"
        )

    def matching(self, typed: str) -> list[ActiveBinding]:
        return self.ranked([*self.rows, *self.others], typed) if typed.strip() else list(self.rows)


class Help(Keys):
    def __init__(self, screen: Screen[Any], day: Day, pane: Pane) -> None:
        super().__init__(screen, day, f"Help: {pane.TITLE}", [pane.__doc__ or ""])


class Palette(Keys):
    PROMPT = "Type a command, or a delivery's id, name or address"

    def __init__(self, screen: Screen[Any], day: Day, panes: Sequence[type[Pane]]) -> None:
        super().__init__(screen, day, "Find", [])
        self.main, self.day = screen, day
        listed = {active.binding.tooltip for active in (*self.rows, *self.others)}
        for pane in panes:
            for binding in (each for part in (pane, *pane.PARTS) for each in part.BINDINGS):
                if isinstance(binding, Binding) and binding.tooltip and binding.tooltip not in listed:
                    listed.add(binding.tooltip)
                    self.others.append(self._pointer(pane, binding))

    def _pointer(self, pane: type[Pane], binding: Binding) -> ActiveBinding:
        """Another pane's command is not run, as it would act on a row that the user has not seen."""
        key = self.main.app.get_key_display(binding.with_key(binding.key.split(",")[0]))
        action = f"point_out({pane.TITLE!r}, {key!r}, {binding.tooltip!r})"
        pointer = Binding("", action, binding.description, tooltip=f"In {pane.TITLE}: {binding.tooltip}")
        return ActiveBinding(self.main, pointer, True)

    def matching(self, typed: str) -> list[ActiveBinding]:
        """Commands come before deliveries, but after one whose id was typed."""
        found = self.day.search(typed)[:_MOST_DELIVERIES] if typed.strip() else []
        named = sum(fold(line.id) == fold(typed) for line in found)
        deliveries = list(map(self._finder, found))
        return [*deliveries[:named], *super().matching(typed), *deliveries[named:]]

    def _finder(self, line: DeliveryLine) -> ActiveBinding:
        about = plain(joined([line.customer, line.address, line.vehicle_id]))
        return ActiveBinding(self.main, Binding("", f"reveal({line.id!r})", line.id, tooltip=about), True)
