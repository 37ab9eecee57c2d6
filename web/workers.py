"""The threads behind the pages: a few for requests, one for reports, and one for automatic messages."""

import logging
import math
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Concatenate, ParamSpec, TypeVar

import anyio

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.messaging.automatic import Rounds
from dispatch.reporting.applying import apply_waiting, forget_the_old
from dispatch.reporting.recording import Spool, take_in

P = ParamSpec("P")
R = TypeVar("R")

_APPLIED_IN_A_ROUND = 10  # then the spool is emptied again, so that the desk sees what is coming
_RETRY_S = 10
_TIDY_S = 3600
_LAST_ROUND_S = 5
_MESSAGES_S = 20

_log = logging.getLogger(__name__)


class Lane:
    """Requests of one kind, which wait only for each other."""

    def __init__(self, open_desk: Callable[[], Desk], width: int) -> None:
        self._desks = [open_desk() for _ in range(width)]
        self._limiter = anyio.CapacityLimiter(width)

    async def __call__(
        self, work: Callable[Concatenate[Desk, P], R], /, *args: P.args, **named: P.kwargs
    ) -> R:
        def with_a_desk() -> R:
            desk = self._desks.pop()
            try:
                return work(desk, *args, **named)
            finally:
                self._desks.append(desk)

        return await anyio.to_thread.run_sync(with_a_desk, limiter=self._limiter)

    def close(self) -> None:
        for desk in self._desks:
            desk.close()


class Applier:
    """It begins with whatever the server left when it last ended."""

    def __init__(self, desk: Desk, spool: Spool) -> None:
        self._desk, self._spool, self._woken, self._closing = desk, spool, Event(), False
        self._held_until = self._tidied_at = -math.inf
        self._thread = Thread(target=self._work, name="reports", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closing = True
        self.wake()
        self._thread.join(_LAST_ROUND_S)

    def _work(self) -> None:
        with self._desk:
            while True:
                self._woken.clear()
                closing = self._closing
                if self._round():
                    continue
                if closing:
                    return
                self._woken.wait(_RETRY_S)

    def _round(self) -> bool:
        """Whether more can be done at once."""
        now = time.monotonic()
        try:
            take_in(self._desk, self._spool)
            if now > self._tidied_at + _TIDY_S:
                self._tidied_at = now
                forget_the_old(self._desk)
            return now >= self._held_until and apply_waiting(self._desk, _APPLIED_IN_A_ROUND) > 0
        except DispatchError as error:
            _log.warning("Reports wait: %s", error.message.fact)
        except Exception:
            _log.exception("Reports wait.")
        self._held_until = time.monotonic() + _RETRY_S
        return False


class Messenger:
    """It has a desk of its own, so a gateway that hangs holds up nothing else."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._closing = desk, Event()
        self._thread = Thread(target=self._work, name="messages", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Give the message that is being handed over a moment to be confirmed."""
        self._closing.set()
        self._thread.join(_LAST_ROUND_S)

    def _work(self) -> None:
        rounds = Rounds(self._desk)
        with self._desk, rounds.on_duty():
            while not self._closing.wait(_MESSAGES_S):
                try:
                    rounds.run(self._closing.is_set)
                except DispatchError as error:
                    _log.warning("Messages wait: %s", error.message.fact)
                except Exception:
                    _log.exception("Messages wait.")
