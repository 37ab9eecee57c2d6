"""A file picker: walk the folders, or type or paste a path."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from os.path import expanduser
from pathlib import Path
from typing import ClassVar

from rich.filesize import decimal
from textual.binding import Binding, BindingType
from textual.widget import Widget

from console.dialogs.dialog import Dialog
from console.themes import ACCENT, MUTED
from console.widgets.card import Card
from console.widgets.search import Search
from console.widgets.table import Column, Table, steer
from dispatch.places.folding import fold


@dataclass(frozen=True)
class Entry:
    name: str
    path: Path
    is_folder: bool

    def fact(self, size: bool) -> tuple[str, str]:
        try:
            stat = self.path.stat()
        except OSError:
            return "", MUTED
        if size:
            return "" if self.is_folder else decimal(stat.st_size), MUTED
        return f"{datetime.fromtimestamp(stat.st_mtime):%Y-%m-%d %H:%M}", MUTED


COLUMNS: list[Column[Entry]] = [
    Column("Name", lambda e: (e.name + "/", ACCENT) if e.is_folder else e.name, 20, grow=1),
    Column("Size", lambda e: e.fact(size=True), 9, right=True),
    Column(" Changed", lambda e: e.fact(size=False), 17, right=True),
]


class PickFile(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("ctrl+f", "take_folder", "This whole folder", priority=True),
        *steer(),
    ]

    def __init__(
        self, heading: str, folder: Path, suffixes: Collection[str], *, folders: bool = False
    ) -> None:
        super().__init__(heading, classes="tall")
        self.folder, self.suffixes, self.folders = folder, suffixes, folders
        self.where = Card(id="where")
        self.typed = Search("Type a name, or paste a path")
        self.table = Table(COLUMNS, lambda entry: entry.path, empty=f"No {', '.join(suffixes)} file matches.")
        self.table.can_focus = False

    def body(self) -> Iterable[Widget]:
        yield from (self.where, self.typed, self.table)

    def on_mount(self) -> None:
        self.list_folder()

    def on_input_changed(self) -> None:
        self.list_folder()

    def list_folder(self) -> None:
        typed = self.typed.value.strip().strip("'\"")  # a file dropped on a terminal comes in quotes
        target = self.folder / expanduser(typed)  # noqa: PTH111 - Path.expanduser raises on a half-typed name
        whole = not typed or typed.endswith(("/", "\\"))
        folder, part = (target, "") if whole else (target.parent, target.name)
        self.where.show((str(folder), MUTED))
        self.complain("")
        try:
            entries = self._entries(folder, part)
        except (OSError, ValueError) as error:
            self.complain(f"Cannot read {folder}: {getattr(error, 'strerror', error)}.")
            entries = []
        up = [] if part else [Entry("..", folder.resolve().parent, True)]
        self.table.show(up + entries)
        self.table.move_to(len(up))

    def _entries(self, folder: Path, part: str) -> list[Entry]:
        named = (Entry(p.name, p, p.is_dir()) for p in folder.iterdir() if fold(part) in fold(p.name))
        wanted = [
            entry
            for entry in named
            if entry.name == part
            or (
                not entry.name.startswith(".")
                and (entry.is_folder or entry.path.suffix.lower() in self.suffixes)
            )
        ]
        return sorted(wanted, key=lambda entry: (entry.name != part, entry.is_folder, entry.name.casefold()))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.folders or action != "take_folder"

    async def action_steer(self, action: str) -> None:
        await self.table.run_action(action)

    def on_table_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        entry = self.table.current
        if entry and entry.is_folder:
            self.folder = entry.path
            self.typed.clear()
            self.list_folder()
        elif entry:
            self.answer(entry.path)

    def action_take_folder(self) -> None:
        self.answer(self.folder)
