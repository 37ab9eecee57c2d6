"""Listening for phones."""

import os
import socket
import sys
from threading import Thread
from typing import BinaryIO

import uvicorn
from starlette.types import ASGIApp

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.settings import Settings
from web.app import pages

_CONNECTIONS = 2_000
_LAST_REQUESTS_S = 3


def run(host: str | None = None, port: int | None = None, *, until_input_ends: bool = False) -> None:
    with Desk.open() as desk:
        database, settings = desk.path, desk.settings
    host, port = address_of(settings, host, port)
    with listener(host.strip("[]"), port) as listening:
        address = f"{host}:{listening.getsockname()[1]}"
        print(f"Serving the pages on http://{address}", flush=True)
        if not settings.public_url and address != settings.listen_on:
            print(
                f"Links name {settings.listen_on}. Set public_url to the address that phones use.", flush=True
            )
        server = server_of(pages(lambda: Desk.open(database, result_chars=None)))
        if until_input_ends:
            Thread(target=_stop_at_end_of_input, args=[server, _take_input()], daemon=True).start()
        sys.setswitchinterval(0.001)  # a request's thread gets its turn sooner while reports are applied
        server.run([listening])


def address_of(settings: Settings, host: str | None, port: int | None) -> tuple[str, int]:
    """Fill in what is not given from the setting `listen_on`."""
    usual_host, _, usual_port = settings.listen_on.rpartition(":")
    return host or usual_host, int(usual_port) if port is None else port


def listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise DispatchError(f"The pages cannot be served on {host}:{port}: {cause}.") from None


def server_of(app: ASGIApp) -> uvicorn.Server:
    """It keeps no log of requests, since each path is a key."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            limit_concurrency=_CONNECTIONS,
            timeout_graceful_shutdown=_LAST_REQUESTS_S,
        )
    )


def _take_input() -> BinaryIO:
    """On Windows, a library that is being loaded asks about descriptor 0, and waits behind a read of it."""
    taken = os.fdopen(os.dup(0), "rb", buffering=0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return taken


def _stop_at_end_of_input(server: uvicorn.Server, source: BinaryIO) -> None:
    with source:
        source.read()
    server.should_exit = True
