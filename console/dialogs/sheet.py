"""A route sheet on the screen. Looking at it does not count as issuing it."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from console.dialogs.dialog import Dialog
from console.themes import BAD, MUTED, STRONG, WARN
from console.widgets.card import Card
from console.widgets.table import Column, Table
from console.widgets.text import joined
from dispatch.sheets.line import SheetLine
from dispatch.sheets.model import Sheet


class SheetPreview(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "issue", "Save or print", priority=True)]

    def __init__(self, sheet: Sheet) -> None:
        super().__init__("Route sheet", classes="large")
        self.sheet = sheet
        columns: list[Column[SheetLine]] = [
            Column("#", lambda line: (line.label, MUTED), 3, right=True),
            Column("ETA", lambda line: line.eta, 5, fit=7),
            Column("Window", lambda line: line.window, 11, optional=True),
            Column(
                "Customer", lambda line: line.title if line.delivery_id else (line.title, WARN), 14, grow=2
            ),
            Column("Address", lambda line: line.address, 16, grow=3),
            Column("Phone", lambda line: line.phone, 8, fit=15, spare=1, optional=True),
            Column("Load", lambda line: ", ".join(sheet.load_at(line)), 8, fit=28, spare=2),
            Column(
                "Signed", lambda line: line.outcome or ("[    ]" if line.delivery_id else "", MUTED), 6, fit=9
            ),
        ]
        self.table = Table(columns)
        self.detail = Card(classes="detail")

    def body(self) -> Iterable[Widget]:
        sheet = self.sheet
        yield Card(
            joined([(sheet.title, STRONG), sheet.day, (f"revision {sheet.revision}", MUTED)]),
            joined([(f"{label} ", MUTED), value] for label, value in sheet.facts),
            *((notice, WARN) for notice in sheet.notices),
            classes="intro",
        )
        yield from (self.table, self.detail)

    def on_mount(self) -> None:
        self.table.show(self.sheet.lines)

    def on_table_highlighted(self) -> None:
        if line := self.table.current:
            said = [
                line.delivery_id,
                line.address,
                line.phone,
                ", ".join(self.sheet.load_at(line)),
                self.sheet.other_end(line),
                *(f"{label}: {text}" for label, text in line.details),
                line.notes,
            ]
            self.detail.show(joined([*((alert, BAD) for alert in line.alerts), *said]))

    def action_issue(self) -> None:
        self.answer(True)
