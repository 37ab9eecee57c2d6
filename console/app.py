"""The console: it holds the day that is shown, keeps it fresh, and runs the commands."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel
from textual.app import App
from textual.filter import ANSIToTruecolor, LineFilter
from textual.screen import Screen

from console import wording
from console.day import Day, read_day
from console.desk_thread import DeskThread
from console.dialogs.confirm import Confirm
from console.dialogs.dialog import Dialog
from console.dialogs.files import PickFile
from console.faults import explain, logged_to
from console.keys import COMMANDS, Command
from console.panes.pane import Pane
from console.screen import MainScreen
from console.server import Server
from console.themes import ACCENT, DARK, LIGHT, MUTED, WARN
from console.widgets.text import Line, plain, printable
from dispatch.day.views.results import Route
from dispatch.desk import CONSOLE, Desk
from dispatch.errors import DispatchError
from dispatch.listing import nearest_work_date
from dispatch.records import Delivery, Vehicle

Answer = TypeVar("Answer")
Outcome = TypeVar("Outcome", bound=BaseModel)
_WATCH_S = 0.05
_STOPPABLE = ("plan_routes", "locate_deliveries")


class Console(App[None]):
    TITLE = "routedesk"
    CSS_PATH = "console.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours also finds deliveries

    def __init__(self, desk: Desk, *, serve: bool = True) -> None:
        """Without `serve`, the background server is started by the first long job."""
        super().__init__()
        self.desk, self.clock, self.serve = desk, desk.clock, serve
        self.call, self.reader = DeskThread(desk.path, desk.clock), DeskThread(desk.path, desk.clock)
        self.server = Server(desk.path)
        self.date = nearest_work_date(desk)
        """The date asked for; `day` follows as soon as it has been read."""
        self.folder = Path.cwd()
        self._seen = self._state()
        self.day = Day(desk, self.date)
        self._reading = asyncio.Lock()
        self._job: asyncio.Task[Any] | None = None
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

    def on_ready(self) -> None:
        self.set_interval(_WATCH_S, self._watch)
        self.attempt(lambda: self.reader(lambda _: self.day.texts))
        if self.serve:
            self.server.start()

    async def on_unmount(self) -> None:
        await self.server.stop()
        self.call.close()
        self.reader.close()

    def _fatal_error(self) -> None:
        self._exit_renderables.append(explain(self._exception or RuntimeError()))
        self._close_messages_no_wait()

    @property
    def today(self) -> str:
        return self.desk.today()

    def go_to(self, date: str) -> None:
        self.date = date
        self._watch()

    def _state(self) -> tuple[str, int, int]:
        """When this differs the day is read again: the minute counts because routes leave as time passes."""
        return self.date, self.desk.data_version(), self.clock().minute

    def _watch(self) -> None:
        if not self._reading.locked() and self._state() != self._seen:
            self.attempt(self.catch_up)

    async def catch_up(self) -> None:
        async with self._reading:
            if self._state() == self._seen:
                return
            self._seen, before = self._state(), self.day
            self.day = await self.reader(read_day, self.date)
        if self.day.settings.theme != before.settings.theme:
            self.theme = f"routedesk-{self.day.settings.theme}"
        latest = self.day.latest
        if latest and latest != before.latest and latest.actor != CONSOLE:
            self.main.say([(f"{latest.at[11:16]} ", MUTED), wording.actor(latest), f" {latest.summary}"])
        if self.day.date != before.date:  # the same ids there are other deliveries
            for pane in self.main.panes.values():
                pane.unmark()
        self.main.show()

    @property
    def pane(self) -> Pane:
        return self.main.pane

    def deliveries(self) -> list[Delivery]:
        return _needed(self.pane.chosen_deliveries(), "Put the cursor on a delivery first.")

    def delivery(self) -> Delivery:
        return _one(self.deliveries(), "delivery")

    def vehicles(self, needed: bool = True) -> list[Vehicle]:
        chosen = [self.day.vehicles[vehicle_id] for vehicle_id in self.pane.chosen_vehicles()]
        return (
            _needed(chosen, "Put the cursor on a vehicle, or on one of its deliveries, first.")
            if needed
            else chosen
        )

    def vehicle(self) -> Vehicle:
        return _one(self.vehicles(), "vehicle")

    def routes(self) -> list[Route]:
        chosen = [self.day.routes[vehicle.id] for vehicle in self.vehicles() if vehicle.id in self.day.routes]
        return _needed(chosen, f"That vehicle has no route on {self.day.date}.")

    async def action_command(self, name: str) -> None:
        await self.start(COMMANDS[name])

    async def start(self, command: Command) -> None:
        """Returns once the command has taken note of the selection, which the very next key may move."""
        begun = asyncio.Event()

        async def run() -> None:
            begun.set()
            await command.run(self)

        self.clear_notifications()
        self.attempt(run)
        await begun.wait()

    def attempt(self, work: Callable[[], Awaitable[object]], replacing: str = "") -> None:
        """Run it beside the screen, and show a failure as a message. It cancels earlier work of that name."""

        async def guarded() -> None:
            try:
                await work()
            except Exception as error:
                self.notify(printable(explain(error)), severity="error", timeout=12, markup=False)

        self.run_worker(
            cast("Callable[[], Any]", guarded), group=replacing or "default", exclusive=bool(replacing)
        )

    async def ask(self, dialog: Dialog[Answer]) -> Answer | None:
        self.clear_notifications()
        return await self.push_screen_wait(dialog)

    async def fill(self, form: Dialog[Outcome]) -> Outcome | None:
        if outcome := await self.ask(form):
            self.report(outcome)
        return outcome

    async def pick(self, picker: PickFile) -> Path | None:
        """The next picker opens where this one was left."""
        path = await self.ask(picker)
        self.folder = path.parent if path else self.folder
        return path

    async def show_files(self, summary: str, paths: Sequence[str], notes: Sequence[str] = ()) -> None:
        self.tell(summary)
        lines: list[Line] = [
            summary,
            "",
            *((path, ACCENT) for path in paths),
            *((note, WARN) for note in notes),
        ]
        if await self.ask(Confirm("Saved", lines, "Copy the path")):
            self.copy("\n".join(paths))

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.tell("Copied, if this terminal lets programs use the clipboard.")

    def tell(self, line: Line) -> None:
        self.main.say(wording.done(line))

    def report(self, outcome: BaseModel) -> None:
        """Say what a tool did, and raise what must not be missed."""
        summary, warnings = wording.outcome(outcome)
        self.tell(summary)
        self.clear_notifications()
        if warnings:
            text = "\n".join(map(plain, warnings))
            self.notify(text, severity="warning", timeout=6 + 2 * len(warnings), markup=False)
        self.pane.unmark()
        self._watch()

    async def job(
        self, heading: str, tool: str, arguments: Mapping[str, Any], kind: type[Outcome]
    ) -> Outcome | None:
        """Have the background server do it. None if it was cancelled."""
        self.refuse_if_busy()
        self.main.job.begin(heading, stoppable=tool in _STOPPABLE)
        self._job = job = asyncio.create_task(self.server.call(tool, arguments, self.main.job.advance))
        try:
            await asyncio.wait([job])
        finally:
            job.cancel()
            self._job = None
            self.main.job.end()
        if job.cancelled():
            self.main.say(f"{heading} was cancelled.")
            return None
        return await self.reader(lambda _: kind.model_validate(job.result()))

    def refuse_if_busy(self) -> None:
        if self._job:
            raise DispatchError(f"{self.main.job.heading} is not finished. Wait for it, or cancel it with X.")

    def action_cancel_job(self) -> None:
        if self._job:
            self._job.cancel()

    def action_stop_job(self) -> None:
        if self._job:
            self.attempt(lambda: self.server.call("stop_planning", {}))

    async def action_quit(self) -> None:
        if self._job:
            question = f"{self.main.job.heading} is not finished. Cancel it and quit?"
            self.push_screen(Confirm("Quit", [question], "Quit"), lambda yes: self.exit() if yes else None)
        else:
            self.exit()


def _needed(chosen: list[Answer], otherwise: str) -> list[Answer]:
    if not chosen:
        raise DispatchError(otherwise)
    return chosen


def _one(chosen: list[Answer], kind: str) -> Answer:
    if len(chosen) > 1:
        raise DispatchError(f"That works on one {kind} at a time. Press Ctrl+A to drop the marks.")
    return chosen[0]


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
        console.run()
    if console.return_code:
        raise SystemExit(console.return_code)
