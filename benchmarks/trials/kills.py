"""Kill a host's server, the console or the pages' server at random moments, while drivers report.

    python -m benchmarks.trials.kills [--kills 150] [--deliveries 300] [--seed 0]

The first two are killed during imports, plans and edits, and the third in a rush of reports. After each kill,
every acknowledged write must be there, none may be half done, the file must be sound, and the processes that
the victim started must end by themselves. In the end, each report that was taken must have been applied
once. It needs `ps`, so Linux or macOS.
"""

import argparse
import json
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.days import make_day
from benchmarks.phones import Pages, morning_zone, open_orders, served
from benchmarks.trials.audit import ask, faults_in
from benchmarks.trials.reporters import Reporters
from benchmarks.wire import SERVER, Wire, own_environment, tool_call, wired
from dispatch.core.catalog import call
from dispatch.core.desk import Desk

WRITERS = {"server": SERVER, "console": [sys.executable, "-m", "benchmarks.trials.scripted_console"]}
DATE = date.today() + timedelta(7)  # so that the clock plays no part
EDITED_AT_ONCE = 20
REPORT_EVERY_S = 0.2
CHILDREN_END_WITHIN_S = 90  # a first compile is allowed to finish


@dataclass
class Write:
    tool: str
    arguments: dict[str, Any]
    stored: Callable[[], float]  # how much of it is in the database, from 0 to 1


class Workload:
    def __init__(self, database: Path, size: int, seed: int) -> None:
        self.database, self.chance, self.numbers = database, random.Random(seed), count(1)
        self.day = make_day(size, DATE.isoformat())
        self.sheet = self.day.write_csv(database.with_name("orders.csv")).read_text(encoding="utf-8")
        with Desk.open(database, sample=False) as desk:
            self.day.save(desk)
            call(desk, "update_settings", {"timezone": morning_zone()})
            make_day(size, today := desk.today()).save(desk)
            call(desk, "plan_routes", {"date": today, "engine": "savings", "now": "00:00"})
            self.drivers = Reporters(database, open_orders(desk, today), REPORT_EVERY_S)
        self.acknowledged: list[Write] = []

    def next_write(self) -> Write:
        [make] = self.chance.choices((self._import, self._plan, self._edit), (2, 2, 3))
        return make(next(self.numbers))

    def _import(self, number: int) -> Write:
        day = (DATE + timedelta(number)).isoformat()
        arguments = {"kind": "deliveries", "content": self.sheet.replace(self.day.date, day)}
        rows = "SELECT count(*) FROM orders WHERE date = ?"
        return Write("import_table", arguments, lambda: self._one(rows, day) / len(self.day.deliveries))

    def _plan(self, number: int) -> Write:
        factor = 1 + number / 100_000  # marks this plan, and every later one has a higher mark
        arguments = {
            "date": self.day.date,
            "traffic_factor": factor,
            "engine": "savings",
            "time_limit_s": 0.2,
        }
        plans = "SELECT count(*) FROM plans WHERE traffic_factor >= ?"
        return Write("plan_routes", arguments, lambda: self._one(plans, factor))

    def _edit(self, number: int) -> Write:
        ids = [order["id"] for order in self.chance.sample(self.day.deliveries, EDITED_AT_ONCE)]
        mark = f"{number:08}"
        edits = [{"id": each, "phone": mark, "service_min": self.chance.randint(3, 6)} for each in ids]
        rows = """SELECT count(*) FROM orders WHERE date = ? AND id IN (SELECT value FROM json_each(?))
                  AND phone >= ? AND phone NOT LIKE '%-%'"""
        return Write(
            "save_deliveries",
            {"date": self.day.date, "deliveries": edits},
            lambda: self._one(rows, self.day.date, json.dumps(ids), mark) / EDITED_AT_ONCE,
        )

    def _one(self, query: str, *values: object) -> float:
        return ask(self.database, query, *values)[0][0]


def answered(wire: Wire, tool: str, arguments: dict[str, Any]) -> bool:
    """False if the process died first."""
    try:
        wire.heard.clear()
        wire.send(tool_call(1, tool, **arguments))
        answer = wire.answer(1)
    except (BrokenPipeError, AssertionError, json.JSONDecodeError):  # no line, or half of one
        return False
    assert not answer["result"].get("isError"), answer
    return True


def living_processes() -> dict[int, int]:
    """The parent of each."""
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True, check=True)
    rows = map(str.split, table.stdout.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(pid: int, parents: dict[int, int]) -> set[int]:
    children = {child for child, parent in parents.items() if parent == pid}
    return children.union(*(descendants(child, parents) for child in children))


def kill_writer(work: Workload, victim: str, longest_s: float) -> tuple[str, list[str]]:
    """What the victim was doing, and the faults found."""
    children: set[int] = set()
    known = len(work.acknowledged)
    with wired(command=WRITERS[victim], environment=own_environment(work.database)) as wire:

        def kill() -> None:
            children.update(descendants(wire.process.pid, living_processes()))
            wire.process.kill()

        # Loading the tools and the solver is not the work at which the kill is aimed.
        assert answered(wire, "plan_routes", {"date": work.day.date, "engine": "savings", "dry_run": True})
        killer = threading.Timer(work.chance.uniform(0, longest_s), kill)
        killer.start()
        while answered(wire, (write := work.next_write()).tool, write.arguments):
            work.acknowledged.append(write)
        killer.join()
        assert wire.process.wait() == -signal.SIGKILL, f"the {victim} ended by itself"
        wire.process.stdin.raw.close()  # what is still buffered has nowhere to go

    deadline = time.monotonic() + CHILDREN_END_WITHIN_S
    while (children := children & living_processes().keys()) and time.monotonic() < deadline:
        time.sleep(0.05)
    faults = faults_in(work.database) + [f"process {pid} outlived the {victim}" for pid in children]
    faults += [
        f"an acknowledged {each.tool} is lost" for each in work.acknowledged[known:] if each.stored() < 1
    ]
    if (stored := write.stored()) not in (0, 1):
        faults.append(f"{stored:.0%} of a {write.tool} was stored")
    return f"{victim} killed in {write.tool}, {'stored' if stored else 'not stored'}", faults


def kill_pages(work: Workload, pages: Pages, longest_s: float) -> tuple[str, list[str]]:
    """Where it left its reports, and the faults found."""
    work.drivers.pause_s = 0
    time.sleep(REPORT_EVERY_S + work.chance.uniform(0, longest_s))
    pages.process.kill()
    work.drivers.pause_s = REPORT_EVERY_S
    assert pages.process.wait() == -signal.SIGKILL, "the pages' server ended by itself"
    spooled, waiting = work.drivers.unapplied()
    left = "reports in the spool" if spooled else "reports waiting" if waiting else "every report applied"
    return f"pages killed with {left}", faults_in(work.database)


def trial(work: Workload, kills: int, longest_s: float = 1.0) -> tuple[Counter[str], list[str]]:
    """In rounds of three kills, the last of which is that of the pages."""
    outcomes = []
    while len(outcomes) < kills:
        with served(work.database) as pages, work.drivers.reporting(pages):
            outcomes += [kill_writer(work, victim, longest_s) for victim in WRITERS]
            outcomes.append(kill_pages(work, pages, longest_s))
    faults = [f"kill {number}: {fault}" for number, (_, found) in enumerate(outcomes, 1) for fault in found]
    faults += [
        f"an acknowledged {each.tool} was lost later" for each in work.acknowledged if each.stored() < 1
    ]
    return Counter(moment for moment, _ in outcomes), faults + work.drivers.faults(undisturbed=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=150)
    parser.add_argument("--deliveries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Workload(Path(folder, "routedesk.db"), options.deliveries, options.seed)
        moments, faults = trial(work, options.kills)
    for moment, times in sorted(moments.items()):
        print(f"{times:4} × {moment}")
    kept = f"All {len(work.acknowledged):,} acknowledged writes are there, and none is half done."
    print(*faults or [kept, f"Each of {len(work.drivers.taken):,} reports was applied once."], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
