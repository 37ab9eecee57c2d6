"""What importing a file would do: its columns, its rows as they were read, and the rows that were refused."""

from collections.abc import Iterable
from textwrap import shorten
from typing import Any, ClassVar, Literal, NamedTuple

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from console import wording
from console.dialogs.dialog import Dialog
from console.keys import worded
from console.themes import ACCENT, BAD, GOOD, MUTED, STRONG, WARN
from console.widgets.card import Card
from console.widgets.links import Link, Links
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.importing.report import ColumnPreview, Imported, Preview, RowPreview
from dispatch.importing.rows.rejects import Rejected

_INTRO_CHARS = 280  # of notes: five lines on the smallest screen
_KEPT = {"details": "text for the driver", "office_details": "text for the office"}


class Shown(NamedTuple):
    """The wish to show a column's text to the driver, or to stop showing it."""

    column: ColumnPreview


Wish = Literal["import", "options", "save_rejected"] | ColumnPreview | Shown
"""What to do next; a column is one to map anew."""


def read_as(field: str) -> str:
    return _KEPT.get(field) or wording.field(field).replace(".", ": ")


def _reading(column: ColumnPreview) -> tuple[str, str]:
    if not column.field:
        return "– not used", WARN
    unit = f" ({column.unit})" if column.unit else ""
    return f"→ {read_as(column.field)}{unit}", MUTED if column.field == "office_details" else GOOD


_COLUMNS: list[Column[ColumnPreview]] = [
    Column("In the file", lambda column: column.header, 12, fit=24),
    Column("For example", lambda column: (column.sample or "", MUTED), 14, grow=1),
    Column("Read as", _reading, 24),
]
_REJECTED: list[Column[Rejected]] = [
    Column("Line", lambda fault: str(fault.line), 5, right=True),
    Column("Column", lambda fault: fault.column or "", 7, fit=16),
    Column("Value", lambda fault: fault.value or "", 7, fit=18),
    Column("Cause", lambda fault: (worded(fault.cause), BAD), 20, grow=1),
]


def _row_columns(preview: Preview) -> list[Column[RowPreview]]:
    def column(spare: int, name: str) -> Column[RowPreview]:
        title = wording.field(name)
        return Column(title, lambda row: row.values.get(name, ""), len(title), fit=24, spare=spare)

    names = dict.fromkeys(name for row in preview.rows for name in row.values)
    line: Column[RowPreview] = Column("Line", lambda row: (str(row.line), MUTED), 5, right=True)
    return [line, *(column(place, name) for place, name in enumerate(names))]


class Review(Dialog[Wish]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "wish('import')", "Import", priority=True),
        Binding("m,space", "map", "Map column"),
        Binding("d", "show", "Driver sees"),
        Binding("tab,right", "turn(1)", "View", priority=True),
        Binding("shift+tab,left", "turn(-1)", show=False, priority=True),
        Binding("o", "wish('options')", "Options"),
        Binding("s", "wish('save_rejected')", "Save bad rows"),
    ]

    def __init__(self, heading: str, trial: Imported, header: str = "") -> None:
        """The cursor starts on the column with that `header`."""
        super().__init__(heading, classes="large")
        assert trial.preview
        self.trial, self.preview, self.header = trial, trial.preview, header
        self.columns = Table(_COLUMNS, lambda column: column.header)
        self.rejected = Table(_REJECTED, empty="✓ No row was refused.")
        rows = Table(_row_columns(self.preview), empty="No row could be read.")
        self.views: list[tuple[str, Table[Any], list[Any]]] = [
            ("Columns", self.columns, self.preview.columns),
            ("First rows", rows, self.preview.rows),
            (f"Bad rows ({trial.rejected_count:,})", self.rejected, trial.rejected),
        ]
        self.notes = wording.notes(trial.notes)
        self.all_notes = VerticalScroll(Card(*(f"• {note}" for note in self.notes)), classes="body")
        self.pages: list[tuple[str, Widget]] = [(name, table) for name, table, _ in self.views]
        self.pages += [(f"Notes ({len(self.notes)})", self.all_notes)] * bool(self.notes)
        self.view = 0
        self.tabs = Links(self._tabs, gap=1)
        self.detail = Card(classes="detail")

    def body(self) -> Iterable[Widget]:
        trial, source = self.trial, self.trial.source
        read = [source.format.replace("text", ""), source.sheet and f"sheet {source.sheet}", source.encoding]
        read += [source.separator and f"separator {source.separator!r}", ", ".join(trial.dates[:3])]
        lines: list[Line] = [(trial.summary, STRONG), joined((part, MUTED) for part in read if part)]
        if notes := " ".join(self.notes):
            brief = shorten(notes, _INTRO_CHARS, placeholder=" … (the rest is under Notes)")
            lines.append([("If you import: ", MUTED), brief])
        yield Card(*lines, classes="intro")
        yield self.tabs
        yield from (page for _, page in self.pages)
        yield self.detail

    def on_mount(self) -> None:
        for _, table, rows in self.views:
            table.show(rows)
        self.columns.find(self.header)
        self.action_view(len(self.views) - 1 if self.trial.rejected and not self.preview.rows else 0)

    def _tabs(self) -> list[Link]:
        return [
            Link((f" {name} ", f"bold reverse {ACCENT}" if place == self.view else MUTED), f"view({place})")
            for place, (name, _) in enumerate(self.pages)
        ]

    def action_turn(self, step: int) -> None:
        self.action_view((self.view + step) % len(self.pages))

    def action_view(self, view: int) -> None:
        self.view = view
        for place, (_, page) in enumerate(self.pages):
            page.display = place == view
        self.set_focus(self.pages[view][1])
        self.tabs.refresh()
        self.on_table_highlighted()

    def on_table_highlighted(self) -> None:
        page = self.pages[self.view][1]
        row = page.current if isinstance(page, Table) else None
        if isinstance(row, RowPreview):
            self.detail.show(
                joined([(f"{wording.field(name)} ", MUTED), value] for name, value in row.values.items())
            )
        else:
            self.detail.show(worded(row.cause) if isinstance(row, Rejected) else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if parameters == ("save_rejected",):
            return self.trial.rejected_count > 0
        return action not in ("map", "show") or self.view == 0

    def on_table_chosen(self, event: Table.Chosen) -> None:
        if event.table is self.columns:
            self.action_map()

    def action_map(self) -> None:
        self.answer(self.columns.current)

    def action_show(self) -> None:
        if (column := self.columns.current) and column.field in (*_KEPT, "product", None):
            self.answer(Shown(column))
        else:
            self.complain("That column is planned with. Press m to read it as text instead.")

    def action_wish(self, wish: Wish) -> None:
        self.answer(wish)
