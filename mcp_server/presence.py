"""Tells the console which host this server works for, and when it last called."""

from contextlib import suppress
from dataclasses import replace

import anyio
from mcp.server import CallNext, HandlerResult, ServerRequestContext

from dispatch.core.errors import DispatchError
from dispatch.office.hosts import HostContact, record_visit
from mcp_server.workers import Workers, host_name

RECORD_EVERY_S = 2


class Presence:
    """Middleware. It writes in the background and seldom, so that reading tools never wait for the disk."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._unrecorded: HostContact | None = None
        self._news = anyio.Event()

    async def __call__(self, ctx: ServerRequestContext, call_next: CallNext) -> HandlerResult:
        if ctx.method != "ping" and (introduction := ctx.session.client_params):
            visit = self._unrecorded or HostContact(
                host_name(ctx), introduction.client_info.version, ctx.protocol_version
            )
            self._unrecorded = replace(visit, calls=visit.calls + (ctx.method == "tools/call"))
            self._news.set()
        return await call_next(ctx)

    async def keep_recording(self) -> None:
        try:
            while True:
                await self._news.wait()
                self._news = anyio.Event()
                await self._record()
                await anyio.sleep(RECORD_EVERY_S)
        finally:
            await self._record()

    async def _record(self) -> None:
        visit, self._unrecorded = self._unrecorded, None
        if visit:
            # The host's own calls tell it what is wrong with the database.
            with anyio.CancelScope(shield=True), suppress(DispatchError):
                await self._workers.aside(lambda desk: record_visit(desk, visit))
