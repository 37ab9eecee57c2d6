"""A file picker: walk the folders, or type or paste a path."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from os import stat_result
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
from console.widgets.table import Column, Table
from console.widgets.text import Line
from dispatch.places.folding import fold


@dataclass(frozen=True)
class FolderItem:
    name: str
    path: Path
    is_folder: bool

    def stat(self) -> stat_result | None:
        with suppress(OSError):
            return self.path.stat()
        return None


def _size(item: FolderItem) -> Line:
    return (decimal(stat.st_size), MUTED) if not item.is_folder and (stat := item.stat()) else ""


def _changed(item: FolderItem) -> Line:
    return (f"{datetime.fromtimestamp(stat.st_mtime):%Y-%m-%d %H:%M}", MUTED) if (stat := item.stat()) else ""


_COLUMNS: list[Column[FolderItem]] = [
    Column("Name", lambda item: (item.name + "/", ACCENT) if item.is_folder else item.name, 20, grow=1),
    Column("Size", _size, 9, right=True),
    Column("Changed", _changed, 17, right=True),
]


class PickFile(Dialog[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("ctrl+f", "take_folder", "This whole folder", priority=True),
    ]

    def __init__(
        self, heading: str, folder: Path, suffixes: Collection[str], *, folders: bool = False
    ) -> None:
        super().__init__(heading, classes="tall")
        self.folder, self.suffixes, self.folders = folder, suffixes, folders
        self.where = Card(id="where")
        self.table = Table(
            _COLUMNS, lambda entry: entry.path, empty=f"No {', '.join(suffixes)} file matches."
        )
        self.table.can_focus = False
        self.typed = Search("Type a name, or paste a path", self.table)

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
        up = [] if part else [FolderItem("..", folder.resolve().parent, True)]
        self.table.show(up + entries)
        self.table.move_to(len(up))

    def _entries(self, folder: Path, part: str) -> list[FolderItem]:
        named = (FolderItem(p.name, p, p.is_dir()) for p in folder.iterdir() if fold(part) in fold(p.name))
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
