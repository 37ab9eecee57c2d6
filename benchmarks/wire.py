"""A server process, spoken to in bare JSON-RPC lines."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Message = dict[str, Any]

SERVER = (sys.executable, "-m", "mcp_server")
ROUTEDESK = (sys.executable, "-c", "from console.cli import main; raise SystemExit(main())")
PATIENCE_S = 60


def request(request_id: int | str, method: str, **params: Any) -> Message:
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def tool_call(request_id: int | str, tool: str, /, **arguments: Any) -> Message:
    return request(
        request_id, "tools/call", name=tool, arguments=arguments, _meta={"progressToken": request_id}
    )


def handshake(revision: str = "2025-06-18") -> list[Message]:
    client = {"name": "printf", "version": "1"}
    return [
        request(0, "initialize", protocolVersion=revision, capabilities={}, clientInfo=client),
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
    ]


def as_lines(messages: Iterable[Message | bytes]) -> bytes:
    return b"".join(
        (each if isinstance(each, bytes) else json.dumps(each).encode()) + b"\n" for each in messages
    )


def own_environment(database: Path) -> dict[str, str]:
    """For a process that uses this database, and no road server or search model."""
    return os.environ | {"ROUTE_DB": str(database), "OSRM_URL": "", "ROUTE_SEMANTIC": "off"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Wire:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.process, self._sink, self._source = process, process.stdin, process.stdout
        self.heard: list[Message] = []

    def send(self, *messages: Message | bytes) -> None:
        self._sink.write(as_lines(messages))
        self._sink.flush()

    def until(self, wanted: Callable[[Message], object]) -> Message:
        """The first such message, heard before or still to come."""
        found = next(filter(wanted, self.heard), None)
        with self._patience():
            while found is None:
                line = self._source.readline()
                assert line, f"The server ended, or was silent too long. Last heard: {self.heard[-3:]}"
                self.heard.append(json.loads(line))
                found = self.heard[-1] if wanted(self.heard[-1]) else None
        return found

    def answer(self, request_id: int | str) -> Message:
        return self.until(lambda message: message.get("id") == request_id)

    def rest(self) -> None:
        """End the input, and hear the server out."""
        self._sink.close()
        with self._patience():
            self.heard += map(json.loads, self._source)

    @contextmanager
    def _patience(self) -> Iterator[None]:
        deadline = threading.Timer(PATIENCE_S, self.process.kill)
        deadline.start()
        try:
            yield
        finally:
            deadline.cancel()


@contextmanager
def wired(
    *flags: str,
    command: Sequence[str] = SERVER,
    environment: dict[str, str] | None = None,
    revision: str | None = "2025-06-18",
) -> Iterator[Wire]:
    """With a `revision`, the handshake has been sent."""
    with subprocess.Popen(
        [*command, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    ) as server:
        try:
            wire = Wire(server)
            wire.send(*handshake(revision) if revision else ())
            yield wire
        finally:
            server.kill()
