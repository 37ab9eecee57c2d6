"""The console: the shell with its main screen and themes."""

import gc
import io
import sys
from functools import cached_property
from pathlib import Path

from textual.filter import ANSIToTruecolor, LineFilter
from textual.screen import Screen

from console.day import Day
from console.faults import logged_to, stopped
from console.panes.pane import Pane
from console.screen import MainScreen
from console.shell import Shell
from console.themes import DARK, LIGHT
from console.widgets.text import Line
from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.errors import DispatchError


class Console(Shell):
    TITLE = "routedesk"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours also finds deliveries

    def __init__(self, desk: Desk, *, serve: bool = True) -> None:
        super().__init__(desk, serve=serve)
        self.animation_level = "none"
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = f"routedesk-{self.day.settings.theme}"

    @cached_property
    def main(self) -> MainScreen:
        return MainScreen(self)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_line_filters(self) -> list[LineFilter]:
        """The themes use no ANSI colours, so no line needs them translated."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    @property
    def selection(self) -> Pane:
        return self.main.pane

    def say(self, line: Line) -> None:
        self.main.say(line)

    async def reveal(self, delivery_id: str) -> None:
        await self.main.action_reveal(delivery_id)

    def show(self, before: Day) -> None:
        if self.day.settings.theme != before.settings.theme:
            self.theme = f"routedesk-{self.day.settings.theme}"
        if self.day.date != before.date:  # the same ids there are other deliveries
            for pane in self.main.panes.values():
                pane.unmark()
        self.main.show()


def run(database: Path | None = None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DispatchError("The console needs a terminal. `routedesk --help` lists what works without one.")
    # The threads that read the day hand the interpreter back to the screen sooner.
    sys.setswitchinterval(0.001)
    with (
        Desk.open(database, actor=CONSOLE, result_chars=None) as desk,
        logged_to(desk.path.parent / "console.log"),
    ):
        # Looking for cycles among the libraries' classes and a large day's rows would stall the keyboard.
        gc.set_threshold(30_000, 20)
        console = Console(desk)
        gc.freeze()
        console.error_console.file = traceback = io.StringIO()
        console.run()
        if console.return_code:
            raise stopped(traceback.getvalue())
