"""Time the everyday tools beside another version, at 1,000 orders and with a year of history.

    python -m benchmarks.timing.beside CHECKOUT [--rounds 5]

The other checkout writes the databases, and this one upgrades its copies. Each call then goes to a server of
each version in turn, through MCP, so that both meet the same machine. A figure is the median of all rounds.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.days import Record
from benchmarks.timing import files
from benchmarks.timing.history import BRIEFLY, usual_day
from benchmarks.timing.tour import tour
from benchmarks.wire import Wire, tool_call, wired
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk

SIZE = 1000
_TOLERATED, _NOISE_MS = 1.1, 1.0
_SEARCH_IS_LOADED_S = 5  # a server loads it soon after its start, and would slow whichever call came then
_SERVER = (sys.executable, "-P", "-m", "mcp_server")
_WRITE_DATABASES = f"""
import pathlib, sys
from benchmarks.timing.__main__ import settings_for
folder = pathlib.Path(sys.argv[1])
for setting in settings_for([{SIZE}], [{SIZE}], folder):
    setting.running.rename(folder / ("a year.db" if setting.year else "no history.db"))
"""

Timings = dict[str, tuple[list[float], list[float]]]  # by row, the other version's and this one's


class Pair:
    """Makes each call on both servers, which take turns to go first."""

    def __init__(self, wires: list[Wire], timings: Timings, first: int) -> None:
        self.wires, self.timings, self.first = wires, timings, first
        self._last: dict[int, Record] = {}

    def __call__(self, tool: str, variant: str = "", /, **arguments: Any) -> Record:
        row, results = f"{tool} ({variant})" if variant else tool, {}
        for side in (self.first, 1 - self.first):
            wire, start = self.wires[side], time.perf_counter()
            wire.heard.clear()
            wire.send(tool_call(1, tool, **arguments | self._own_place(side, tool)))
            results[side] = wire.answer(1)["result"]
            self.timings[row][side].append(1000 * (time.perf_counter() - start))
            assert not results[side].get("isError"), f"{row}: {results[side]}"
        self.first, self._last = 1 - self.first, results
        return results[1]["structuredContent"]

    def _own_place(self, side: int, tool: str) -> Record:
        """The two versions' plans differ, so each commits an order where it has itself priced it."""
        if tool != "commit_insertion":
            return {}
        best = self._last[side]["structuredContent"]["options"][0]
        return {"route_id": best["route_id"], "position": best["position"]}


def running_day(call: Pair, date: str) -> None:
    """What a dispatcher does all day, on a date whose drivers have reported until now."""
    listed = call("list_deliveries", "ids", date=date, status="in_transit", fields=["id"], limit=10)
    place = {name: usual_day(SIZE, date).deliveries[0][name] for name in ("lat", "lon")}
    for number, order in enumerate(each["id"] for each in listed["deliveries"][:5]):
        route_id = call("get_plan", "today", date=date)["routes"][number]["route_id"]
        call("get_route_detail", "today", route_id=route_id)
        call("list_deliveries", "today", date=date)
        call("evaluate_insertion", "today", date=date, new_delivery=place)
        call("save_deliveries", "today, a phone", date=date, deliveries=[{"id": order, "phone": "555"}])
        call("update_delivery_status", "today", date=date, delivery_id=order, status="delivered")
        call("list_reports", "today", date=date)
    call("list_deliveries", "a month, search", date=days_after(date, -30), until=date, query="peña")
    call("close_day", "today, dry run", date=date, leftovers="done", dry_run=True)


def one_round(checkouts: list[Path], databases: list[Path], timings: Timings, number: int) -> None:
    with Desk.open(databases[1]) as desk:
        today = desk.today()
    day = usual_day(SIZE, days_after(today, 2))
    with ExitStack() as stack:
        wires = []
        for checkout, database in zip(checkouts, databases, strict=True):
            home = Path(stack.enter_context(TemporaryDirectory(dir=database.parent)))
            copy = Path(shutil.copy(database, home / "routedesk.db"))
            (home / "inbox").mkdir()
            day.write_csv(home / "inbox" / "day.csv")
            environment = files.without_a_desktop(copy) | {"PYTHONPATH": str(checkout)}
            wires.append(stack.enter_context(wired(command=_SERVER, environment=environment)))
            wires[-1].answer(0)
            _warm_up(wires[-1], today, number)
        subprocess.run(["sync"], check=True)
        time.sleep(_SEARCH_IS_LOADED_S)
        call = Pair(wires, timings, number % 2)
        tour(call, day, "day.csv", **BRIEFLY)
        running_day(call, today)


def _warm_up(wire: Wire, today: str, number: int) -> None:
    """List the tools, as a host does first.

    Each round then makes more reads than the last, so that garbage is not always collected in the same tool.
    """
    wire.send({"jsonrpc": "2.0", "id": 2, "method": "tools/list"})
    wire.answer(2)
    for _ in range(3 * number):
        wire.heard.clear()
        wire.send(tool_call(1, "get_plan", date=today))
        wire.answer(1)


def report(title: str, timings: Timings) -> int:
    """Print the rows, the worst first, and return how many are slower than is tolerated."""
    medians = {row: (median(other), median(own)) for row, (other, own) in timings.items()}
    print(f"\n| {title} | other, ms | this, ms | ratio |\n| --- | ---: | ---: | ---: |")
    slower = 0
    for row, (other, own) in sorted(medians.items(), key=lambda item: item[1][0] / item[1][1]):
        slower += (missed := own > max(_TOLERATED * other, other + _NOISE_MS))
        print(f"| {row} | {other:,.1f} | {own:,.1f} | {own / other:.2f}{'!' if missed else ''} |")
    return slower


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    checkouts, slower = [options.checkout.resolve(), Path(__file__).parents[2]], 0
    with TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", _WRITE_DATABASES, folder], cwd=checkouts[0], check=True)
        for title in ("no history", "a year"):
            theirs = Path(folder, f"{title}.db")
            ours, start = Path(shutil.copy(theirs, Path(folder, "upgraded.db"))), time.perf_counter()
            Desk.open(ours).close()
            print(f"\nOpening the database with {title} took {time.perf_counter() - start:.1f} s.")
            timings: Timings = defaultdict(lambda: ([], []))
            for number in range(options.rounds):
                one_round(checkouts, [theirs, ours], timings, number)
            slower += report(title, timings)
    return bool(slower)


if __name__ == "__main__":
    sys.exit(main())
