"""Who changed what."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from console import wording
from console.actions.office import undo_event
from console.keys import Call
from console.panes.pane import Pane, entitle, framed
from console.themes import MUTED
from console.widgets.card import Card
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.core.wording import counted
from dispatch.office.history import Activity, list_activity

_SHOWN = 500


class ActivityPane(Pane):
    """Every change, newest first: ● by a person, ◆ by an LLM host, ▸ by a driver. Enter undoes one."""

    TITLE = "Activity"
    CALLS = (Call("list_activity"), Call("undo", event_id=...))
    SHORT = "Log"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "undo", "Undo this", priority=True, tooltip="Revert the change under the cursor."),
        Binding(
            "v", "narrow", "This date or all", tooltip="Show only the changes to the date shown, or all."
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        columns: list[Column[Activity]] = [
            Column("When", self._when, 5, fit=11),
            Column("Who", wording.actor, 9, fit=22),
            Column("What", lambda e: (e.summary, f"strike {MUTED}") if e.undone else e.summary, 48, grow=1),
            Column("Tool", lambda event: (event.tool, MUTED), 28, spare=1),
            Column("", lambda event: ("undone" * event.undone, MUTED), 6, optional=True),
        ]
        self.table = framed(Table(columns, lambda e: e.event_id, empty="Nothing has been changed yet."))
        self.detail = Card(classes="note")
        self.whole = True

    def compose(self) -> ComposeResult:
        yield from (self.table, self.detail)

    def _when(self, event: Activity) -> Line:
        return (
            event.at[11:16] if event.at.startswith(self.console.today) else event.at[5:16].replace("T", " ")
        )

    def show(self) -> None:
        self.load(self._read)

    async def _read(self) -> None:
        activity = await self.console.reader(list_activity, None if self.whole else self.day.date, _SHOWN)
        following = self.table.cursor == 0
        self.table.show(activity.events)
        if following:
            self.table.move_to(0)
        latest = f"The latest {_SHOWN} of " * (activity.total > _SHOWN)
        entitle(
            self.table, latest + counted(activity.total, "change") + f" to {self.day.date}" * (not self.whole)
        )

    def on_table_highlighted(self) -> None:
        event = self.table.current
        self.detail.show(joined([event.summary, (", ".join(event.dates), MUTED)]) if event else "")

    def on_table_chosen(self) -> None:
        self.action_undo()

    def action_undo(self) -> None:
        if self.table.current:
            self.console.attempt(partial(undo_event, self.console, self.table.current))

    def action_narrow(self) -> None:
        self.whole = not self.whole
        self.show()
