"""What every tool is handed: the database, who is calling, the clock, and the way to write."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from data.office import events
from data.reporting import reports
from data.store.connection import Database
from data.store.database import connect
from dispatch.core.arguments import clean_text
from dispatch.core.errors import DispatchError, StaleRevisionError, UnpreparedError, store_errors
from dispatch.core.limits import RESULT_CHARS
from dispatch.core.settings import Settings, load_settings

R = TypeVar("R")

CONSOLE = "console"
COMMAND_LINE = "command line"

_EVENTS_NAMED = 8
_SUMMARY_CHARS = 300


@dataclass
class Write:
    """A write in progress. Its author sets the one-line `summary`."""

    summary: str = ""
    dry_run: bool = False
    undoes: int | None = None
    event_id: int | None = None  # once stored
    # By date, an expected revision that only drivers' reports have passed.
    before_reports: dict[str, int] = field(default_factory=dict)


class _DryRunOverError(Exception):
    pass


@dataclass
class Desk:
    """For one thread at a time. `dataclasses.replace` gives it another actor or other hooks."""

    db: Database
    actor: str = COMMAND_LINE
    dispatcher: bool = True  # False for a host, which is kept to its two folders
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)  # a naive one is on the desk's wall clock
    # Told a fraction and a text or `Message`. Returns True for "stop and keep the best"; raises to cancel.
    progress: Callable[[float, str], bool | None] = lambda fraction, message: False
    check_cancelled: Callable[[], object] = lambda: None  # raises; the last thing asked before a commit
    result_chars: int | None = RESULT_CHARS  # None: lists come whole
    answer_by: float = math.inf  # as `time.perf_counter` counts; a long tool does what it can until then
    graph_patience_s: float = math.inf  # for a road graph to be built, which then goes on without the call
    tool: str | None = None  # the outermost tool that is running
    _change: Write | None = None

    @classmethod
    def open(cls, path: Path | None = None, *, sample: bool = True, **options: Any) -> Self:
        """On `path`, else ROUTE_DB, else the default place. `options` are the fields above."""
        with store_errors():
            return cls(connect(path, sample=sample), **options)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self.db.path

    @property
    def name(self) -> str:
        """The actor as events record it."""
        return clean_text(self.actor)[:100]

    @property
    def host(self) -> str | None:
        """None for the dispatcher: the console and the command line are one person."""
        return None if self.dispatcher else self.name

    @property
    def dry_run(self) -> bool:
        """Whether the write in progress is one."""
        return self._change is not None and self._change.dry_run

    @property
    def settings(self) -> Settings:
        return load_settings(self.db)

    def now(self) -> datetime:
        """In the desk's time zone."""
        moment, zone = self.clock(), self.settings.zone
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def today(self) -> str:
        return self.now().date().isoformat()

    def data_version(self) -> int:
        """A number that differs after another desk has written."""
        return self.db.data_version()

    def revision(self, date: str) -> int:
        """Inside a write that has changed the date, the revision that the write will leave."""
        pending = self._change is not None and not self._change.dry_run and date in self.db.journal.dates
        return events.revision(self.db, date) + pending

    def touch(self, *dates: str) -> None:
        """Raise the revision of dates that a write affects without changing any row of theirs."""
        assert self._change is not None
        self.db.journal.dates.update(dates)

    def expect_revision(self, date: str, expected: int | None) -> None:
        """Refuse, with what has changed since, unless the date is at that revision.

        A driver's report counts only if the write goes on to change that route or order. Otherwise a busy
        day would leave no time to confirm anything.
        """
        current = events.revision(self.db, date)
        if expected is None or expected == current:
            return
        if expected + events.count_reports_since(self.db, date, expected) != current:
            self._refuse_stale(date, expected)
        if self._change is not None:
            self._change.before_reports[date] = expected

    def _refuse_stale(self, date: str, expected: int) -> None:
        current = events.revision(self.db, date)
        since = events.events_since_revision(self.db, date, expected, _EVENTS_NAMED)
        changes = [f"{event.at[11:16]} {event.actor}: {event.summary}" for event in reversed(since)]
        if since and current - expected > len(since):
            changes.insert(0, f"{current - expected - len(since)} earlier changes")
        raise StaleRevisionError(date, expected, current, changes, self.tool)

    def prepared(self, work: Callable[[], R]) -> R:
        """Do the work. If its write is rolled back for want of a road graph, build that and start again."""
        while not self.db.writing:
            try:
                return work()
            except UnpreparedError as error:
                error.prepare(self)
        return work()

    @contextmanager
    def read(self) -> Iterator[None]:
        """Reads inside see one state of the database. A tool that does not write has this already."""
        with store_errors(), self.db.snapshot():
            yield

    @contextmanager
    def write(
        self, date: str | None = None, *, dry_run: bool = False, expected_revision: int | None = None
    ) -> Iterator[Write]:
        """One transaction with one event, which `undo` can revert. A dry run is rolled back at the end.

        A write inside another joins it, and the outer summary is the one recorded.
        """
        if self._change is not None:
            assert self._change.dry_run or not dry_run, "a dry run cannot be part of a real write"
            yield Write(dry_run=self._change.dry_run)
            return
        self._change = change = Write(dry_run=dry_run)
        try:
            with store_errors(), suppress(_DryRunOverError), self.db.journalled():
                if date is not None:
                    self.expect_revision(date, expected_revision)
                elif expected_revision is not None:
                    raise DispatchError(
                        "expected_revision belongs to one date. Give that date, or leave it out."
                    )
                yield change
                for each_date, expected in change.before_reports.items():
                    if reports.changes_what_was_reported(self.db, each_date, expected):
                        self._refuse_stale(each_date, expected)
                if dry_run:
                    raise _DryRunOverError
                self._record(change)
                self.check_cancelled()
        finally:
            self._change = None

    def _record(self, change: Write) -> None:
        tool = self.tool or "edit"
        change.event_id = events.record_event(
            self.db,
            self.now().replace(tzinfo=None).isoformat(timespec="seconds"),
            self.name,
            not self.dispatcher,
            tool,
            clean_text(change.summary or tool)[:_SUMMARY_CHARS],
            change.undoes,
        )
