"""Requests run in threads, each on a desk of its own, with progress and cancelling."""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import anyio
from anyio import to_thread
from mcp.server import ServerRequestContext
from pydantic import BaseModel

from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.limits import ANSWER_S
from dispatch.core.messages import AS_DATA, Message

T = TypeVar("T")

PROGRESS_EVERY_S = 0.1
TURN_S = 0.5
_CONSOLE_WARMS_AFTER_S, _HOST_WARMS_AFTER_S = 0.3, 2.0
_LEAST_RISE = 1e-6  # the protocol wants every progress value above the one before


class CancelledJob(BaseException):
    """No `Exception`, so that nothing between a tool and here takes it for a failure."""


@dataclass(eq=False)
class Job:
    """What a running tool and the event loop tell each other."""

    as_data: bool  # whether progress goes out as a message's data, in JSON
    cancelled: bool = False
    stopped: bool = False
    news: tuple[float, str] | None = None
    reported: float = -_LEAST_RISE

    def check_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledJob

    def progress(self, fraction: float, message: str) -> bool:
        self.check_cancelled()
        self.news = fraction, message
        return self.stopped

    async def report(self, context: ServerRequestContext) -> None:
        news, self.news = self.news, None
        if news and self.reported < 1:
            self.reported = min(1, max(news[0], self.reported + _LEAST_RISE))
            text = json.dumps(Message.of(news[1]).as_data(), default=str) if self.as_data else str(news[1])
            await context.session.report_progress(self.reported, 1, text)


class Workers:
    """Requests take turns in the order in which they came, so each sees what those before it did.

    A slow one gives up its turn and goes on beside the rest, unless the requests are a piped script.
    """

    def __init__(self, *, dispatcher: bool, scripted: Callable[[], bool]) -> None:
        self.dispatcher = dispatcher
        self._scripted = scripted
        self._turn = anyio.Semaphore(1)
        self._jobs: set[Job] = set()
        self._idle: list[Desk] = []

    async def run(self, context: ServerRequestContext, work: Callable[[Desk], T]) -> T:
        job = Job(as_data=self.dispatcher)
        actor = CONSOLE if self.dispatcher else host_name(context)

        def as_the_caller(desk: Desk) -> T:
            due = math.inf if self.dispatcher else time.perf_counter() + ANSWER_S
            return work(
                replace(
                    desk,
                    actor=actor,
                    progress=job.progress,
                    check_cancelled=job.check_cancelled,
                    answer_by=due,
                )
            )

        self._jobs.add(job)
        try:
            await self._turn.acquire()
            outcome = await self._accompanied(job, context, as_the_caller)
        finally:
            self._jobs.remove(job)
        if isinstance(outcome, Exception):
            raise outcome
        await job.report(context)
        return outcome

    def json_of(self, result: BaseModel) -> str:
        """The console gets its messages as data, and a host gets them as text."""
        return result.model_dump_json(
            exclude_none=True, context=AS_DATA if self.dispatcher else None, fallback=str
        )

    async def aside(self, work: Callable[[Desk], T]) -> T:
        """The server's own work, which waits for no turn."""
        return await to_thread.run_sync(self._on_a_desk, work)

    async def warm_up(self) -> None:
        """Loading the search slows other work for a second, so a host's first requests go ahead of it."""
        await anyio.sleep(_CONSOLE_WARMS_AFTER_S if self.dispatcher else _HOST_WARMS_AFTER_S)
        async with self._turn:
            await to_thread.run_sync(_warm_up)

    def stop_jobs(self) -> int:
        """Ask each job to finish with the best that it has. Returns how many there are."""
        for job in self._jobs:
            job.stopped = True
        return len(self._jobs)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    async def _accompanied(
        self, job: Job, context: ServerRequestContext, work: Callable[[Desk], T]
    ) -> T | Exception:
        """A failure is returned, since the task group would wrap one that is raised."""
        outcome: T | Exception
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._accompany, job, context)
            try:
                outcome = await self.aside(work)
            except CancelledJob:
                await anyio.sleep_forever()  # which raises, as the request is cancelled
            except Exception as error:
                outcome = error
            tasks.cancel_scope.cancel()
        return outcome

    async def _accompany(self, job: Job, context: ServerRequestContext) -> None:
        """Passes on the job's progress and its turn, and tells its thread of a cancel."""
        turn_ends, has_turn = time.monotonic() + TURN_S, True
        try:
            while True:
                await anyio.sleep(PROGRESS_EVERY_S)
                if has_turn and time.monotonic() > turn_ends and not self._scripted():
                    has_turn = False
                    self._turn.release()
                await job.report(context)
        finally:
            job.cancelled = True
            if has_turn:
                self._turn.release()

    def _on_a_desk(self, work: Callable[[Desk], T]) -> T:
        try:
            desk = self._idle.pop()
        except IndexError:
            desk = Desk.open(dispatcher=self.dispatcher)
        try:
            return work(desk)
        finally:
            self._idle.append(desk)


def _warm_up() -> None:
    from dispatch.week.planning.tool import warm_up

    with suppress(ImportError, OSError):  # a plan meets the same fault, and tells its caller
        warm_up()


def host_name(context: ServerRequestContext) -> str:
    introduction = context.session.client_params
    return (introduction and introduction.client_info.name.strip()) or "unnamed host"
