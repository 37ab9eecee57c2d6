"""Two ways to talk to a real server process: the SDK's client, and a pipe."""

import json
import os
import subprocess
from contextlib import contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from benchmarks.wire import PATIENCE_S, SERVER, as_lines

DATE = "2026-08-30"


class Host:
    """The SDK's client, whose methods wait for their answers here."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __getattr__(self, method):
        return lambda *values, **named: self.portal.call(
            partial(getattr(self.client, method), *values, **named)
        )

    def call(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    def read(self, uri):
        return self.read_resource(uri).contents[0].text


@contextmanager
def connected(database, **options):
    launch = StdioServerParameters(
        command=SERVER[0], args=list(SERVER[1:]), env={**os.environ, "ROUTE_DB": str(database)}
    )
    name = Implementation(name="Test Host", version="1.2")
    with start_blocking_portal() as portal:
        client = Client(launch, client_info=name, read_timeout_seconds=PATIENCE_S, cache=None, **options)
        with portal.wrap_async_context_manager(client):
            yield Host(portal, client)


def piped(messages, command=SERVER):
    """All that the server prints for these messages, when its input ends right behind them."""
    done = subprocess.run(
        command, input=as_lines(messages), stdout=subprocess.PIPE, timeout=PATIENCE_S, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def by_id(messages):
    return {message.get("id"): message for message in messages if "method" not in message}
