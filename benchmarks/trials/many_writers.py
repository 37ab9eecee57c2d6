"""A console's desk, four hosts with a server each, and the pages' server write to one day at once.

    python -m benchmarks.trials.many_writers [--seconds 60] [--deliveries 200]

They add orders, move stops, plan again, and raise one shared counter by reading it and writing it back,
while half of the drivers report. No call may fail for a lock, no acknowledged write may be missing, no report
may be lost or doubled, and no delivery may be on two routes.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.days import Day, make_day
from benchmarks.phones import morning_zone, open_orders, served
from benchmarks.trials.audit import ask, faults_in
from benchmarks.trials.reporters import Reporters
from dispatch.core.catalog import call
from dispatch.core.desk import CONSOLE, Desk
from dispatch.core.errors import DispatchError
from tests.mcp_server.clients import Host, connected

COUNTER_DATE = "2999-03-16"
REPORT_EVERY_S = 0.1

Call = Callable[[str, dict[str, Any]], Any]


@dataclass
class Writer:
    name: str
    call: Call
    day: Day
    done: Counter[str] = field(default_factory=Counter)
    refused: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    slowest_edit_s: float = 0

    def work(self, seconds: float) -> None:
        chance, end = random.Random(self.name), time.monotonic() + seconds
        while (began := time.monotonic()) < end:
            [step] = chance.choices((self.count, self.add, self.move, self.plan), (8, 2, 8, 1))
            try:
                step(chance)
                self.done[step.__name__] += 1
            except DispatchError as error:
                self.refused.append(str(error))
            if step != self.plan:
                self.slowest_edit_s = max(self.slowest_edit_s, time.monotonic() - began)

    def count(self, chance: random.Random) -> None:
        seen = self.call("list_deliveries", {"date": COUNTER_DATE})
        raised = {"id": "counter", "date": COUNTER_DATE, "units": seen["deliveries"][0]["units"] + 1}
        self.call("save_deliveries", {"deliveries": [raised], "expected_revision": seen["revision"]})

    def add(self, chance: random.Random) -> None:
        order = chance.choice(self.day.deliveries) | {"id": f"{self.name}-{len(self.added)}"}
        self.call("save_deliveries", {"deliveries": [order]})
        self.added.append(order["id"])

    def move(self, chance: random.Random) -> None:
        order, vehicle = chance.choice(self.day.deliveries), chance.choice(self.day.vehicles)
        self.call(
            "move_delivery", {"date": self.day.date, "delivery_id": order["id"], "vehicle_id": vehicle["id"]}
        )

    def plan(self, chance: random.Random) -> None:
        self.call("plan_routes", {"date": self.day.date, "engine": "savings", "time_limit_s": 0.2})


def through_host(host: Host, tool: str, arguments: dict[str, Any]) -> Any:
    result = host.call_tool(tool, arguments)  # a fault of the server raises, and ends the trial
    if result.is_error:
        raise DispatchError(result.content[0].text)
    return result.structured_content


def trial(
    database: Path, seconds: float, size: int, hosts: int = 4
) -> tuple[list[Writer], Reporters, list[str]]:
    """The writers and the drivers with their tallies, and the faults found."""
    with ExitStack() as stack:
        desk = stack.enter_context(Desk.open(database, sample=False, actor=CONSOLE))
        call(desk, "update_settings", {"timezone": morning_zone()})
        (day := make_day(size, desk.today())).save(desk)
        call(desk, "save_deliveries", {"deliveries": [{"id": "counter", "units": 0}], "date": COUNTER_DATE})
        call(desk, "plan_routes", {"date": day.date, "engine": "savings", "now": "00:00"})
        drivers = Reporters(database, dict(list(open_orders(desk, day.date).items())[::2]), REPORT_EVERY_S)
        writers = [Writer(CONSOLE, lambda tool, arguments: call(desk, tool, arguments).model_dump(), day)]
        for number in range(1, hosts + 1):
            host = stack.enter_context(connected(database, validate_tool_results=False))
            host.call("list_vehicles")  # so that loading the tools is no part of the time
            writers.append(Writer(f"host{number}", partial(through_host, host), day))
        with served(database) as pages, drivers.reporting(pages), ThreadPoolExecutor(len(writers)) as pool:
            list(pool.map(lambda writer: writer.work(seconds), writers))

    faults = drivers.faults(undisturbed=False) + faults_in(database)
    faults += [
        text for writer in writers for text in writer.refused if "held by" in text or "database" in text
    ]
    [(counter,)] = ask(database, "SELECT units FROM orders WHERE date = ?", COUNTER_DATE)
    if counter != (raised := sum(writer.done["count"] for writer in writers)):
        faults.append(f"the counter was raised {raised} times and stands at {counter}")
    stored = {row[0] for row in ask(database, "SELECT id FROM orders WHERE date = ?", day.date)}
    faults += [f"{order} is missing" for writer in writers for order in writer.added if order not in stored]
    return writers, drivers, faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--deliveries", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        writers, drivers, faults = trial(Path(folder, "routedesk.db"), options.seconds, options.deliveries)
        states = ask(drivers.database, "SELECT count(*) || ' ' || state FROM reports GROUP BY state")
    print(f"pages: {len(drivers.taken)} reports taken; {', '.join(state for (state,) in states)}")
    for writer in writers:
        done = ", ".join(f"{count} {step}" for step, count in sorted(writer.done.items()))
        print(f"{writer.name}: {done}; {len(writer.refused)} refused; slowest {writer.slowest_edit_s:.2f} s")
    print(
        "\n".join(faults)
        or "No lock error, no lost update, no report lost or doubled, no delivery on two routes."
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
