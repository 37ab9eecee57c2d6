"""One size of day on one past: its databases and files, and the timings that are taken on them."""

import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.days import Day
from benchmarks.phones import HOST, open_orders, photo
from benchmarks.timing.history import run_day, signature, usual_day
from benchmarks.wire import free_port
from data.reporting.reports import Pictures, ReportRow, add_report
from dispatch.core.catalog import call
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.records.links import find_link

HOUR = 11  # what the clock shows when a run begins
_CONFLICTS = 2


class Setting:
    def __init__(self, size: int, past: Path, folder: Path, *, year: bool) -> None:
        """`past` is a database with the year, or with nothing but a time zone in which it is morning."""
        self.size, self.past, self.folder, self.year = size, past, folder, year
        self.title = f"{size:,}" + " and a year" * year
        self.figures: dict[str, list[float]] = defaultdict(list)  # of the part that is running, by row
        with Desk.open(past) as desk:
            self.today = desk.today()

    def day(self, days_ahead: int = 0) -> Day:
        return usual_day(self.size, days_after(self.today, days_ahead))

    @cached_property
    def running(self) -> Path:
        """The past and today, whose drivers have reported until now. A few reports conflict."""
        database = Path(shutil.copy(self.past, self.folder / "running.db"))
        with Desk.open(database, result_chars=None) as desk:
            address = f"{HOST}:{free_port()}"
            call(desk, "update_settings", {"listen_on": address, "public_url": f"http://{address}"})
            run_day(desk, self.day(), f"{HOUR}:00")
            path, orders = max(open_orders(desk, self.today).items(), key=lambda route: len(route[1]))
            vehicle_id, now = find_link(desk, path.rpartition("/")[2]).vehicle_id, int(time.time())
            for order in orders[-_CONFLICTS:]:
                sent = ReportRow(self.today, vehicle_id, order, "delivered", now, order, signed_by="Ana Peña")
                held = sent._replace(driver=vehicle_id, state="conflict", cause=f"{order} was on no route.")
                add_report(desk.db, held, Pictures(signature(), photo()))
        return database

    @contextmanager
    def copy_of(self, database: Path) -> Iterator[Path]:
        """In a folder of its own."""
        with TemporaryDirectory(dir=self.folder) as folder:
            copy = Path(shutil.copy(database, Path(folder, "routedesk.db")))
            with copy.open("rb") as file:
                os.fsync(file.fileno())  # or the first commit would wait for all of it
            yield copy

    @contextmanager
    def timing(self, row: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.figures[row].append(1000 * (time.perf_counter() - start))


def require(kind: str, wanted: Iterable[str], timed: Iterable[str]) -> None:
    if missing := sorted(set(wanted).difference(timed)):
        raise AssertionError(f"These {kind} are not timed: {', '.join(missing)}.")
