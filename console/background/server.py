"""The background MCP server, which does the long jobs, and the console's client of it.

The client has a thread and an event loop of its own: importing the SDK and reading a large answer would
otherwise hold up the keyboard.
"""

import asyncio
import json
import os
import sys
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from dispatch.core.errors import DispatchError
from dispatch.core.messages import Message
from dispatch.core.validation import Refusal

if TYPE_CHECKING:
    from anyio.streams.memory import MemoryObjectReceiveStream
    from mcp import Client

Answer = TypeVar("Answer")
State = Literal["off", "starting", "running", "failed"]
Report = Callable[[float, Message], None]
_PULSE_S = 0.3


@dataclass
class _Link:
    """One life of the server."""

    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.new_event_loop)
    client: "Future[Client]" = field(default_factory=Future)
    leave: asyncio.Event = field(default_factory=asyncio.Event)
    ended: Future[None] = field(default_factory=Future)


class Server:
    def __init__(self, database: Path, clock: Callable[[], datetime]) -> None:
        self.database, self._clock = database, clock
        self.log = database.with_name(f"{database.name}.server.log")
        self.state: State = "off"
        self.since = clock()
        self._link: _Link | None = None

    def start(self) -> _Link:
        if self._link is None or self._link.ended.done():
            self._link = _Link()
            self._enter("starting")
            Thread(target=self._live, args=[self._link], name="server client", daemon=True).start()
        return self._link

    async def stop(self) -> None:
        """Returns when the server's process has ended."""
        if (link := self._link) and not link.ended.done():
            link.loop.call_soon_threadsafe(link.leave.set)
            await asyncio.shield(asyncio.wrap_future(link.ended))

    async def call(self, tool: str, arguments: Mapping[str, Any], report: Report | None = None) -> Any:
        """The tool's structured result. Starts the server if it is off; cancelling this cancels the job."""
        link, here = self.start(), asyncio.get_running_loop()

        async def progress(progress: float, total: float | None, message: str | None) -> None:
            if report and message:
                here.call_soon_threadsafe(report, progress / (total or 1), Message.of(json.loads(message)))

        client = await asyncio.shield(asyncio.wrap_future(link.client))
        result = await self._over_there(
            link, client.call_tool(tool, dict(arguments), progress_callback=progress)
        )
        if result.is_error:
            raise Refusal.model_validate(result.structured_content).error()
        return result.structured_content

    async def _over_there(self, link: _Link, request: Coroutine[Any, Any, Answer]) -> Answer:
        from mcp import MCPError

        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(request, link.loop))
        except MCPError as error:
            raise self._lost(error) from error

    def _live(self, link: _Link) -> None:
        with asyncio.Runner(loop_factory=lambda: link.loop) as runner:
            try:
                runner.run(self._serve(link))
                self._enter("off")
            except Exception as error:
                self._enter("failed")
                if not link.client.done():
                    link.client.set_exception(self._lost(error))
            finally:
                link.ended.set_result(None)

    async def _serve(self, link: _Link) -> None:
        from mcp import Client, StdioServerParameters, stdio_client

        launch = StdioServerParameters(
            command=sys.executable,
            args=["-P", "-m", "mcp_server", "--dispatcher"],
            env={**os.environ, "ROUTE_DB": str(self.database)},
        )
        with self.log.open("w", encoding="utf-8") as log:
            async with (
                stdio_client(launch, log) as streams,
                Client(nullcontext(streams), mode="legacy", validate_tool_results=False) as client,
            ):
                link.client.set_result(client)
                self._enter("running")
                # The client tells nobody that the server has gone, but its output then has no sender left.
                output = cast("MemoryObjectReceiveStream[object]", streams[0])
                leaving = asyncio.ensure_future(link.leave.wait())
                while not (await asyncio.wait([leaving], timeout=_PULSE_S))[0]:
                    if not output.statistics().open_send_streams:
                        raise ConnectionError("it closed its output")

    def _enter(self, state: State) -> None:
        self.state, self.since = state, self._clock()

    def _lost(self, error: Exception) -> DispatchError:
        return DispatchError(
            f"The background server ended ({error}). Its log is {self.log}. Try again to restart it."
        )
