"""The files that a command has written."""

import asyncio
import os
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from console import wording
from console.dialogs.confirm import Confirm
from console.themes import ACCENT, WARN
from console.widgets.text import Line


def _has_desktop() -> bool:
    """Without one, a text browser would take over this terminal."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


async def open_file(path: Path) -> bool:
    return _has_desktop() and await asyncio.to_thread(webbrowser.open, path.as_uri())


class SavedFiles(Confirm):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("o", "open", "Open")]

    def __init__(self, summary: str, paths: Sequence[str], notes: Sequence[str]) -> None:
        lines: list[Line] = [summary, "", *((path, ACCENT) for path in paths)]
        if len(paths) == 1 and summary.endswith(paths[0]):
            lines[0] = summary.removesuffix(paths[0]).rstrip()
        super().__init__("Saved", [*lines, *((note, WARN) for note in wording.notes(notes))], "Copy the path")
        self.paths = [Path(path) for path in paths]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return bool(self.paths) and _has_desktop()
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        self.run_worker(self._open(self.paths[0].parent if self.paths[1:] else self.paths[0]))

    async def _open(self, path: Path) -> None:
        if await open_file(path):
            self.answer(None)
        else:
            self.complain("This computer has nothing to open it with.")
