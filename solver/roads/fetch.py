"""Asking a web service politely, in a way that a time limit or a cancel can end at any moment.

A blocking client times each read, so it waits for ever on an answer that trickles in. Hence coroutines.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from ssl import SSLContext
from typing import Any, TypeVar

import httpx2
from filelock import FileLock

PULSE_S = 0.1
GAP_S = 1.0  # between requests, as the operators of public servers ask

Result = TypeVar("Result")


def run_with_pulse(job: Coroutine[Any, Any, Result], pulse: Callable[[], object]) -> Result:
    """Run the job on a thread of its own while this one calls `pulse`. If that raises, the job is ended."""
    abandoned = threading.Event()

    async def until_abandoned() -> Result:
        task = asyncio.create_task(job)
        while not task.done() and not abandoned.is_set():
            await asyncio.wait([task], timeout=PULSE_S)
        task.cancel()
        return await task

    pool = ThreadPoolExecutor(1)
    try:
        outcome = pool.submit(asyncio.run, until_abandoned())
        while not wait([outcome], PULSE_S).done:
            pulse()
        return outcome.result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False)


def new_client() -> httpx2.AsyncClient:
    """It names the program. It has no time limit: use `asyncio.timeout`."""
    agent, certificates = _identity()
    return httpx2.AsyncClient(headers={"User-Agent": agent}, verify=certificates, timeout=None)


@cache
def _identity() -> tuple[str, SSLContext]:
    return f"routedesk/{version('routedesk')} (delivery planning)", httpx2.create_ssl_context()


@asynccontextmanager
async def take_turn(stamp: Path) -> AsyncIterator[None]:
    """One request a second, from all the processes that share the file `stamp`."""
    stamp.parent.mkdir(mode=0o700, exist_ok=True)
    while wait_s := _claim_turn(stamp):
        await asyncio.sleep(wait_s)
    try:
        yield
    finally:
        stamp.touch()


def _claim_turn(stamp: Path) -> float:
    """How long to wait before trying again, or 0 if the turn is ours."""
    with FileLock(stamp.with_suffix(".lock"), timeout=GAP_S):
        with suppress(FileNotFoundError):
            if abs(since := time.time() - stamp.stat().st_mtime) < GAP_S:  # the clock may have been set back
                return GAP_S - since
        stamp.touch()
        return 0


def retry_after_s(response: httpx2.Response) -> float | None:
    """How long the server asks to be left alone. It gives seconds or a date."""
    told = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(told)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(told).timestamp() - time.time()
    return None
