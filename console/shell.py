"""The console without its screen: it holds the day that is shown, keeps it fresh, and runs the commands.

Commands and panes know only this much of the console.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import Any, Protocol, TypeVar, cast

from pydantic import BaseModel
from textual.app import App

from console import wording
from console.background.desk_thread import DeskThread
from console.background.page_server import PageServer
from console.background.server import Server
from console.bulk import Bulk, Done
from console.day import Day, read_day
from console.dialogs.confirm import Confirm
from console.dialogs.dialog import Dialog
from console.dialogs.files import PickFile
from console.dialogs.refusals import Refusals
from console.dialogs.saved import SavedFiles
from console.edits import before_and_after
from console.faults import explain
from console.keys import COMMANDS, Command
from console.themes import MUTED
from console.tracer import Tracer
from console.widgets.job import JobPanel
from console.widgets.text import Line, plain, printable
from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message, Next
from dispatch.day.views.results import Route, Stop
from dispatch.editing.listing import nearest_work_date
from dispatch.messaging.oversight import last_changes
from dispatch.records.models import Delivery, Depot, Vehicle

Answer = TypeVar("Answer")
Result = TypeVar("Result", bound=BaseModel)
Outcome = TypeVar("Outcome", bound=BaseModel | Done[BaseModel])
_WATCH_S = 0.05
_STOPPABLE = ("plan_routes", "locate_deliveries")


class Selection(Protocol):
    """What is marked, or else under the cursor."""

    def chosen_ids(self) -> list[str]:
        """Of deliveries."""

    def chosen_stops(self) -> list[Stop]: ...

    def chosen_vehicles(self) -> list[str]: ...

    def chosen_depot(self) -> Depot | None: ...

    def chosen_period(self) -> dict[str, str]:
        """As the tools take it: a `date`, and in the week's view an `until`."""

    def unmark(self) -> None: ...


class Shell(App[None]):
    def __init__(self, desk: Desk, *, serve: bool = True) -> None:
        """Without `serve`, the background server is started by the first long job."""
        super().__init__()
        self.desk, self.serve = desk, serve
        self.call, self.reader = DeskThread(desk.path, desk.clock), DeskThread(desk.path, desk.clock)
        self.server = Server(desk.path, desk.clock)
        self.pages = PageServer(desk.path)
        self.tracer = Tracer(desk.path)
        self.date = nearest_work_date(desk)
        """The date asked for; `day` follows as soon as it has been read."""
        self.folder = Path.cwd()
        self._seen = self._state()
        self.day = Day(desk, self.date)
        self._reading = asyncio.Lock()
        self.job_panel = JobPanel()
        self._job: asyncio.Task[Any] | None = None
        self.sending: Event | None = None
        """While messages are being sent by hand, setting this stops the rest."""

    @property
    def selection(self) -> Selection:
        raise NotImplementedError

    def say(self, line: Line) -> None:
        """Put it on the status line."""
        raise NotImplementedError

    def show(self, before: Day) -> None:
        """Called when `day` has been read again."""
        raise NotImplementedError

    async def reveal(self, delivery_id: str) -> None:
        """Put the cursor on this delivery, in the list of the day's deliveries."""
        raise NotImplementedError

    def on_ready(self) -> None:
        self.set_interval(_WATCH_S, self._watch)
        self.attempt(lambda: self.reader(lambda _: self.day.texts))
        if self.serve:
            self.server.start()

    async def on_unmount(self) -> None:
        if self.sending:
            self.sending.set()
        await asyncio.gather(self.server.stop(), self.pages.stop())
        self.call.close()
        self.reader.close()

    @property
    def today(self) -> str:
        return self.desk.today()

    def go_to(self, date: str) -> None:
        self.date = date
        self._watch()

    async def open_date(self, date: str) -> None:
        """Go to the date, and return once `day` is that date."""
        self.date = date
        await self.catch_up()

    def _state(self) -> tuple[str, int, datetime, list[int]]:
        """The day is read again when this changes. It has the minute, since a day is shown as of now."""
        minute = self.desk.clock().replace(second=0, microsecond=0)
        return self.date, self.desk.data_version(), minute, last_changes(self.desk.path)

    def _watch(self) -> None:
        if not self._reading.locked() and self._state() != self._seen:
            self.attempt(self.catch_up)

    async def catch_up(self) -> None:
        async with self._reading:
            if self._state() == self._seen:
                return
            self._seen, before = self._state(), self.day
            self.day = await self.reader(read_day, self.date, before)
        latest = self.day.latest
        if latest and latest != before.latest and latest.actor != CONSOLE:
            self.say([(f"{latest.at[11:16]} ", MUTED), wording.actor(latest), f" {latest.summary}"])
        for alarm in wording.alarms(before.road, self.day.road) if before.date == self.day.date else ():
            self.notify(printable(alarm), severity="warning", timeout=20, markup=False)
        self.show(before)

    def delivery_ids(self, *, awaited_too: bool = False) -> Bulk:
        """Return the chosen ids. Standing orders that planning has yet to add are refused, unless wanted."""
        ids = _needed(self.selection.chosen_ids(), "Put the cursor on a delivery first.")
        awaited = () if awaited_too else (each for each in ids if each in self.day.board.awaited)
        return Bulk(ids, {each: _not_planned_yet(each) for each in awaited})

    def delivery(self, *, awaited_too: bool = False) -> Delivery:
        bulk = self.delivery_ids(awaited_too=awaited_too)
        _one(bulk.ids, "delivery")
        return self.day.deliveries[bulk.rest()[0]]

    def vehicle_ids(self) -> Bulk:
        advice = "Put the cursor on a vehicle, or on one of its deliveries, first."
        return Bulk(_needed(self.selection.chosen_vehicles(), advice))

    def vehicle(self) -> Vehicle:
        return self.day.vehicles[_one(self.vehicle_ids().ids, "vehicle")]

    def routed_vehicle_ids(self) -> Bulk:
        ids, day = self.vehicle_ids().ids, self.day
        return Bulk(
            ids, {each: f"{each} has no route on {day.date}." for each in ids if each not in day.routes}
        )

    def route(self) -> Route:
        return self.day.routes[_one(self.routed_vehicle_ids().rest(), "route")]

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
                if isinstance(error, DispatchError) and len(set(error.refused.values())) > 1:
                    self.push_screen(Refusals(error.refused, ["Nothing was changed."]))
                else:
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
        if await self.ask(SavedFiles(summary, paths, notes)):
            self.copy("\n".join(paths))

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.tell("Copied, if this terminal lets programs use the clipboard.")

    def tell(self, line: Line) -> None:
        self.say(wording.done(line))

    def report(self, outcome: BaseModel | Done[BaseModel]) -> None:
        """Say what a tool did, and raise what must not be missed."""
        result, _, refused = outcome if isinstance(outcome, Done) else Done(outcome, [], {})
        summary, warnings = wording.outcome(result)
        self.tell(summary)
        self.clear_notifications()
        if edits := before_and_after(result):
            self.notify(printable("\n".join(edits)), timeout=5 + len(edits), markup=False)
        if refused:
            self.push_screen(Refusals(refused, [wording.done(summary), *warnings]))
        elif warnings:
            text = "\n".join(map(plain, warnings))
            self.notify(text, severity="warning", timeout=6 + 2 * len(warnings), markup=False)
        self.selection.unmark()
        self._watch()

    async def job(
        self, heading: str, tool: str, arguments: Mapping[str, Any], kind: type[Result]
    ) -> Result | None:
        """Have the background server do it. None if it was cancelled."""
        self.refuse_if_busy()
        self.job_panel.begin(heading, stoppable=tool in _STOPPABLE)
        self._job = job = asyncio.create_task(self.server.call(tool, arguments, self.job_panel.advance))
        try:
            await asyncio.wait([job])
        finally:
            job.cancel()
            self._job = None
            self.job_panel.end()
        if job.cancelled():
            self.say(f"{heading} was cancelled.")
            return None
        return await self.reader(lambda _: kind.model_validate(job.result()))

    def refuse_if_busy(self) -> None:
        if self._job:
            raise DispatchError(
                f"{self.job_panel.heading} is not finished. Wait for it, or cancel it with X."
            )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._job is not None or action not in ("cancel_job", "stop_job")

    def action_cancel_job(self) -> None:
        if self._job:
            self._job.cancel()

    def action_stop_job(self) -> None:
        if self._job:
            self.attempt(lambda: self.server.call("stop_planning", {}))

    async def action_quit(self) -> None:
        if self._job:
            question = f"{self.job_panel.heading} is not finished. Cancel it and quit?"
        elif self.sending:
            question = "Messages are still being sent. Leave the rest unsent and quit?"
        elif self.pages.state == "running":
            question = "The drivers' and customers' pages end with the console. Quit?"
        else:
            self.exit()
            return
        self.push_screen(Confirm("Quit", [question], "Quit"), lambda yes: self.exit() if yes else None)


def _not_planned_yet(standing_id: str) -> Message:
    fact = f"{standing_id} is a standing order that is not planned for this date yet."
    return Message(fact, Next("add it", "plan_routes"))


def _needed(chosen: list[Answer], otherwise: str) -> list[Answer]:
    if not chosen:
        raise DispatchError(otherwise)
    return chosen


def _one(chosen: Sequence[Answer], kind: str) -> Answer:
    if len(chosen) > 1:
        raise DispatchError(f"That works on one {kind} at a time. Press Ctrl+A to drop the marks.")
    return chosen[0]
