"""Time every tool through MCP, and every command, on small and large days, with and without a history.

    python -m benchmarks.timing [--sizes 100 1000 10000] [--history empty year] [--no-commands]

Times are wall-clock milliseconds from request to answer: the median, where the day makes a call several
times. Each column has a fresh server, so the first use of a library is in its figures. `!` marks a missed
target. The year is 365 days of 1,000 deliveries. `map` and `solve` do not depend on the day, and have
benchmarks of their own.
"""

import argparse
import datetime
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.days import ACCOUNTS, Day, Record, make_day, mixed
from benchmarks.timing.history import write_history
from benchmarks.timing.tour import tour
from benchmarks.wire import Message, Wire, own_environment, request, tool_call, wired

ROUTEDESK = shutil.which("routedesk", path=Path(sys.executable).parent) or "routedesk"
OUTSIDE_THE_SEARCH = "plan_routes, less its time limit"
DEFAULT_PLAN = "plan_routes (default time limit)"
MIXED_PLAN = "plan_routes (default time limit, mixed orders)"
SHIPMENT = "evaluate_insertion (a shipment, mixed orders)"
MEMORY = "the server's peak memory, MB"
_AT_1000 = {
    "evaluate_insertion": 50,
    "evaluate_insertion (under way)": 50,
    "update_delivery_status": 30,
    "move_delivery": 30,
    "reassign_deliveries": 1000,
}
_AT_ANY_SIZE = {"initialize": 1000, "routedesk --help": 300, MEMORY: 1000}
TARGETS = {
    1000: _AT_1000 | {OUTSIDE_THE_SEARCH: 500, SHIPMENT: 100},
    10_000: {row: 10 * most for row, most in _AT_1000.items()}
    | {DEFAULT_PLAN: 45_000, MIXED_PLAN: 45_000, "import_table": 2000},
}


class Column:
    """The timings of one size of day on one history."""

    def __init__(self, size: int, history: str) -> None:
        self.size, self.history = size, history
        self.figures: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, row: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.figures[row].append(1000 * (time.perf_counter() - start))

    def ask(self, wire: Wire, row: str, message: Message) -> Record:
        wire.heard.clear()
        with self.timing(row):
            wire.send(message)
            answer = wire.answer(message["id"])
        if "error" in answer or answer["result"].get("isError"):
            raise SystemExit(f"{row} failed at {self.size} deliveries: {answer}")
        result: Record = answer["result"].get("structuredContent", answer["result"])
        return result

    def cell(self, row: str) -> str:
        if row not in self.figures:
            return ""
        figure = median(self.figures[row])
        target = (_AT_ANY_SIZE | TARGETS.get(self.size, {})).get(row, figure)
        return f"{figure:,.0f}{'!' * (figure > target)}"


def time_server(column: Column, day: Day, database: Path) -> None:
    def call(tool: str, variant: str = "", /, **arguments: Any) -> Record:
        return column.ask(wire, f"{tool} ({variant})" if variant else tool, tool_call(1, tool, **arguments))

    seconds = max(1, column.size / 1000)
    with wired(database=database) as wire:
        with column.timing("initialize"):
            wire.answer(0)
        column.ask(wire, "tools/list", request(1, "tools/list"))
        tour(call, day, "day.csv", time_limit_s=seconds)
        _time_resources(column, wire, day)
        # A day with no plan to start from, on a server that has loaded the solver.
        fresh = str(datetime.date.fromisoformat(day.date) + datetime.timedelta(1))
        call("save_deliveries", "all, new", deliveries=[order | {"date": fresh} for order in day.deliveries])
        planning = tool_call(1, "plan_routes", date=fresh, time_limit_s=seconds)
        if column.ask(wire, OUTSIDE_THE_SEARCH, planning)["engine"] == "search":
            column.figures[OUTSIDE_THE_SEARCH][0] -= 1000 * seconds
        else:  # another engine may end long before the limit, which would flatter the figure
            del column.figures[OUTSIDE_THE_SEARCH]
        if column.history == "empty":
            call("undo", "a plan")
            column.ask(wire, DEFAULT_PLAN, tool_call(1, "plan_routes", date=fresh))
            _time_mixed_orders(column, wire, day)
        if (status := Path(f"/proc/{wire.process.pid}/status")).exists():
            column.figures[MEMORY].append(int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024)
        wire.rest()


def _time_mixed_orders(column: Column, wire: Wire, day: Day) -> None:
    other = mixed(make_day(column.size, str(datetime.date.fromisoformat(day.date) + datetime.timedelta(3))))
    for kind in ("vehicles", "deliveries"):
        column.ask(wire, f"save_{kind} (mixed)", tool_call(1, f"save_{kind}", **{kind: getattr(other, kind)}))
    column.ask(wire, MIXED_PLAN, tool_call(1, "plan_routes", date=other.date))
    for first, second in pairwise(other.deliveries[:8]):
        places = {
            "pickup_lat": first["lat"],
            "pickup_lon": first["lon"],
            "lat": second["lat"],
            "lon": second["lon"],
        }
        what_if = tool_call(1, "evaluate_insertion", date=other.date, new_delivery=places | {"weight_kg": 2})
        column.ask(wire, SHIPMENT, what_if)


def _time_resources(column: Column, wire: Wire, day: Day) -> None:
    column.ask(wire, "resources/list", request(1, "resources/list"))
    for name, uri in (("plan", f"data://plans/{day.date}"), ("overview", "data://metrics/overview")):
        column.ask(wire, f"resources/read ({name})", request(1, "resources/read", uri=uri))
    update = request(1, "prompts/get", name="draft_status_update", arguments={"account": ACCOUNTS[0]})
    column.ask(wire, "prompts/get (status update)", update)
    dates = {"ref": {"type": "ref/prompt", "name": "plan_day"}, "argument": {"name": "date", "value": "2"}}
    column.ask(wire, "completion/complete (date)", request(1, "completion/complete", **dates))


def time_commands(column: Column, day: Day, database: Path) -> None:
    folder, account = database.parent, str(ACCOUNTS[0])
    date = str(datetime.date.fromisoformat(day.date) + datetime.timedelta(2))
    table = make_day(column.size, date).write_csv(folder / "another day.csv")
    (folder / "notes.md").write_text("Deliveries go to the rear gate, before noon.")
    commands: dict[str, list[str | Path]] = {
        "--help": [],
        "import": [table],
        "plan --seconds 1": [date],
        "sheets --format pdf": [date, "--out", folder],
        "sheets --format csv": [date, "--out", folder],
        "export --format xlsx": [date, "--out", folder],
        "import (that workbook)": [folder / f"{date}-plan.xlsx"],
        "call list_vehicles": [],
        "docs add": [account, folder / "notes.md"],
        "docs search": [account, "gate"],
        "mcp-config": [],
        "backup": [folder / "copy.db"],
    }
    for command, arguments in commands.items():
        with column.timing(f"routedesk {command}"):
            words = [ROUTEDESK, *command.partition("(")[0].split(), *arguments]
            done = subprocess.run(words, env=own_environment(database), capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"routedesk {command} failed at {column.size} deliveries: {done.stderr}")


def compile_the_search(database: Path) -> None:
    command = [ROUTEDESK, "plan", "2026-08-30", "--engine", "search"]
    subprocess.run(command, env=own_environment(database), stdout=subprocess.DEVNULL, check=True)


def measured(size: int, history: str, year: Path, *, commands: bool) -> Column:
    column = Column(size, history)
    day = make_day(size, str(datetime.date.today() + datetime.timedelta(2)))
    with tempfile.TemporaryDirectory() as folder:
        database, inbox = Path(folder, "routedesk.db"), Path(folder, "inbox")
        inbox.mkdir()
        day.write_csv(inbox / "day.csv")
        if history == "year":
            shutil.copy(year, database)
        time_server(column, day, database)
        if commands:
            time_commands(column, day, database)
    return column


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--history", nargs="+", choices=["empty", "year"], default=["empty", "year"])
    parser.add_argument("--commands", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compile_the_search(Path(folder, "sample.db"))
        year = Path(folder, "year.db")
        if "year" in options.history:
            write_history(year)
        columns = [
            measured(size, history, year, commands=options.commands)
            for size in options.sizes
            for history in options.history
        ]
    rows = {row: None for column in columns for row in column.figures}
    print(f"| {'ms':40} |", *(f"{column.size:>7,} {column.history:5} |" for column in columns))
    print(f"| {'---':40} |", *[f"{'---:':>13} |"] * len(columns))
    for row in rows:
        print(f"| {row:40} |", *(f"{column.cell(row):>13} |" for column in columns))


if __name__ == "__main__":
    main()
