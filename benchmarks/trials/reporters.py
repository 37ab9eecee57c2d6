"""Drivers who report without end from a thread of their own, and the check that each report counts once."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import NamedTuple

from benchmarks import phones
from benchmarks.phones import TAKEN, Pages, report, served
from benchmarks.trials.audit import ask
from benchmarks.wire import PATIENCE_S

_TOO_OFTEN = 429
_STORED = """SELECT client_id, kind, delivery_id, state, event_id, id IN (SELECT report_id FROM proofs)
    FROM reports"""


class Report(NamedTuple):
    path: str
    id: str
    kind: str
    delivery_id: str
    with_photo: bool


class Reporters:
    """An order fails and is tried again, over and over, so a report that counted twice would show.

    As on a phone, a report is sent until it is taken. One in five is sent again later, as if its answer
    had been lost.
    """

    def __init__(self, database: Path, routes: dict[str, list[str]], pause_s: float) -> None:
        self.database, self.pause_s = database, pause_s
        self.taken: list[Report] = []
        self._stops = [(path, order) for path, orders in routes.items() for order in orders]
        self._chance, self._failed = random.Random(0), set[str]()
        self._due = self._next()

    @contextmanager
    def reporting(self, pages: Pages) -> Iterator[None]:
        """Until the end of the block, or of the server."""
        over = Event()

        def drive() -> None:
            while not over.wait(self.pause_s) and self._send(pages):
                pass

        with ThreadPoolExecutor(1) as thread:
            driving = thread.submit(drive)
            try:
                yield
            finally:
                over.set()
                driving.result()

    def unapplied(self) -> tuple[int, int]:
        """The reports in the spool, and those that wait in the database."""
        [(spooled,)] = ask(
            self.database.with_name(f"{self.database.name}.spool"), "SELECT count(*) FROM spool"
        )
        [(waiting,)] = ask(self.database, "SELECT count(*) FROM reports WHERE state = 'waiting'")
        return spooled, waiting

    def faults(self, *, undisturbed: bool) -> list[str]:
        """Once a server has applied what was left. If nobody else changed the day, none may conflict."""
        with served(self.database) as pages:
            assert self._send(pages)  # the last one, which may have been stored without an answer
            deadline = time.monotonic() + PATIENCE_S
            while any(self.unapplied()) and time.monotonic() < deadline:
                time.sleep(0.05)
        stored = ask(self.database, _STORED)
        sent = Counter((each.id, each.with_photo) for each in self.taken)
        kept = Counter((client_id, bool(pictured)) for client_id, *_, pictured in stored)
        faults = [f"report {name} or its photo is lost" for name, _ in sent - kept]
        faults += [f"report {name} is stored, but was not taken so" for name, _ in kept - sent]
        faults += [
            f"report {name} is {state}, and changed nothing"
            for name, _, _, state, event_id, _ in stored
            if state == "waiting" or (undisturbed and not event_id)
        ]
        failures = Counter(
            order for _, kind, order, _, event_id, _ in stored if event_id and kind == "failed"
        )
        attempts = Counter(order for (order,) in ask(self.database, "SELECT delivery_id FROM attempts"))
        faults += [
            f"{order} was reported failed {failures[order]} times, and has {attempts[order]} attempts"
            for order in failures | attempts
            if failures[order] != attempts[order]
        ]
        return faults + ["no report was applied"] * (not failures)

    def _send(self, pages: Pages) -> bool:
        """Whether the server answered."""
        if (
            self.taken
            and self._chance.random() < 0.2
            and not self._post(pages, self._chance.choice(self.taken))
        ):
            return False
        if (status := self._post(pages, self._due)) == TAKEN:
            self.taken.append(self._due)
            self._due = self._next()
        return bool(status)

    def _post(self, pages: Pages, sent: Report) -> int | None:
        fields = {"id": sent.id, "kind": sent.kind, "delivery_id": sent.delivery_id}
        answer = phones.ask(pages.port, report(sent.path, fields, with_photo=sent.with_photo))
        assert not answer or answer.status in (TAKEN, _TOO_OFTEN), answer
        return answer and answer.status

    def _next(self) -> Report:
        path, order = self._chance.choice(self._stops)
        kind = "retry" if order in self._failed else "failed"
        self._failed ^= {order}
        return Report(
            path, str(len(self.taken)), kind, order, kind == "failed" and self._chance.random() < 0.1
        )
