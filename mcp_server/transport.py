"""Standard input and output as the pair of streams that the SDK serves.

The SDK's own transport leaves malformed lines unanswered, reads lines of any length, and drops the calls in
flight when input ends, so that requests cannot be piped in.
"""

import os
import sys
import threading
from collections import Counter
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import anyio
from anyio import from_thread, lowlevel, to_thread
from mcp.server import InitializationOptions, Server
from mcp.shared.message import ServerMessageMetadata, SessionMessage
from mcp_types import JSONRPCError, JSONRPCMessage, JSONRPCRequest, JSONRPCResponse, RequestId
from mcp_types.version import is_version_at_least

from mcp_server.lines import Refusal, read_messages, revision_named

PARENT_CHECK_S = 0.25
GRACE_S = 1.5  # for cancelled jobs to tidy up; clients wait 2 s before they kill
_NO_NULL_ID_SINCE = "2025-11-25"  # JSON-RPC itself wants null where a request's id cannot be told


def claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep the wire private: from here on a stray print, ours or a child's, goes to standard error."""
    wire = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return wire


class Transport:
    """Serves one client until it stops reading, or its input has ended and every request is answered.

    With a `parent`, the end of input or of that process ends it at once, and cancels what is running.
    """

    def __init__(self, source: BinaryIO, sink: BinaryIO, *, parent: int | None = None) -> None:
        self._source, self._sink = source, sink
        self._parent = parent
        self._to_server, self._requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
        self._to_client, self._answers = anyio.create_memory_object_stream[SessionMessage]()
        self._unanswered: Counter[RequestId] = Counter()
        self._revision = ""
        self.input_ended = False
        # A limiter of its own, so that answers go out even while every worker thread runs a tool.
        self._writer = anyio.CapacityLimiter(1)

    async def serve(self, server: Server, options: InitializationOptions) -> None:
        # A daemon, because a blocked read cannot be interrupted and must not keep the process alive.
        threading.Thread(target=self._read, args=[lowlevel.current_token()], daemon=True).start()
        async with anyio.create_task_group() as tasks:
            if self._parent is not None:
                tasks.start_soon(self._watch_parent)
            tasks.start_soon(server.run, self._requests, self._to_client, options)
            await self._write_answers()
            self._close()
            tasks.cancel_scope.cancel()

    def _read(self, loop: lowlevel.EventLoopToken) -> None:
        with suppress(anyio.ClosedResourceError, anyio.BrokenResourceError, RuntimeError, CancelledError):
            try:
                for message in read_messages(self._source):
                    from_thread.run(self._receive, message, token=loop)
            finally:
                from_thread.run_sync(self._end_input, token=loop)

    async def _receive(self, message: JSONRPCMessage | Refusal) -> None:
        if isinstance(message, JSONRPCRequest):
            self._revision = revision_named(message) or self._revision
        if isinstance(message, Refusal):
            if message.request_id is not None:
                self._unanswered[message.request_id] += 1
            await self._to_client.send(SessionMessage(message.answer()))
        # A subscription is a request that stays open for as long as the client does.
        elif isinstance(message, JSONRPCRequest) and message.method != "subscriptions/listen":
            self._unanswered[message.id] += 1
            cancelled = ServerMessageMetadata(on_request_unanswered=partial(self._settle, message.id))
            await self._to_server.send(SessionMessage(message, cancelled))
        else:
            await self._to_server.send(SessionMessage(message))

    async def _write_answers(self) -> None:
        with self._answers, suppress(OSError):
            async for outgoing in self._answers:
                message = outgoing.message
                await to_thread.run_sync(self._write, message, limiter=self._writer)
                if isinstance(message, JSONRPCResponse | JSONRPCError) and message.id is not None:
                    await self._settle(message.id)

    def _write(self, message: JSONRPCMessage) -> None:
        unknown_id = isinstance(message, JSONRPCError) and message.id is None
        omitted = {"id"} if unknown_id and is_version_at_least(self._revision, _NO_NULL_ID_SINCE) else None
        self._sink.write(
            message.model_dump_json(by_alias=True, exclude_unset=True, exclude=omitted).encode() + b"\n"
        )
        self._sink.flush()

    async def _settle(self, request_id: RequestId) -> None:
        self._unanswered[request_id] -= 1
        if self._unanswered[request_id] <= 0:
            del self._unanswered[request_id]
        self._close_when_done()

    def _end_input(self) -> None:
        self.input_ended = True
        self._close_when_done()

    def _close_when_done(self) -> None:
        if self.input_ended and (self._parent is not None or not self._unanswered):
            self._close()

    async def _watch_parent(self) -> None:
        while os.getppid() == self._parent:
            await anyio.sleep(PARENT_CHECK_S)
        self._close()

    def _close(self) -> None:
        self._to_server.close()
        # A job inside one long library call cannot be cancelled. Its transaction is rolled back all the same.
        deadline = threading.Timer(GRACE_S, os._exit, [0])
        deadline.daemon = True
        deadline.start()
