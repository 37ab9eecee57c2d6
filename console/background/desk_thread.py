"""A desk with a thread of its own, so that neither a busy database nor a long read holds up the screen."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from dispatch.core.desk import CONSOLE, Desk

P = ParamSpec("P")
R = TypeVar("R")

_GRAPH_PATIENCE_S = 5  # these calls show no progress, and a form cannot be closed during one


class DeskThread:
    def __init__(self, database: Path, clock: Callable[[], datetime]) -> None:
        self._desk = Desk.open(
            database, actor=CONSOLE, clock=clock, result_chars=None, graph_patience_s=_GRAPH_PATIENCE_S
        )
        self._thread = ThreadPoolExecutor(1, "desk")

    async def __call__(
        self, work: Callable[Concatenate[Desk, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        return await asyncio.wrap_future(self._thread.submit(work, self._desk, *args, **kwargs))

    def close(self) -> None:
        """Waits for a write that has begun."""
        self._thread.shutdown(cancel_futures=True)
        self._desk.close()
