"""Time the real console in a pseudo-terminal, from a key to the text that it draws.

    python -m benchmarks.timing.console [--sizes 100 1000 10000] [--columns 200] [--rows 50]

It needs a system with pseudo-terminals, and prints a Markdown table in milliseconds.
"""

import argparse
import os
import pty
import re
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.days import make_day
from dispatch.catalog import call
from dispatch.desk import Desk

DATE = "2099-03-16"
REPEATS = 5
PATIENCE_S = 120
ESCAPE, DOWN, UP, HOME, END, RIGHT = "\x1b[27u", "\x1b[B", "\x1b[A", "\x1b[H", "\x1b[F", "\x1b[C"
_CODES = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
_PANES = {
    "2": " routes",
    "3": " unassigned ",
    "4": "depot",
    "5": "serve",
    "6": " vehicles",
    "7": "What",
    "1": "Search",
}

Timings = dict[str, list[float]]


class Terminal:
    def __init__(self, database: Path, columns: int, rows: int) -> None:
        self.line, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (rows, columns))
        program = [sys.executable, "-c", "from console.cli import main; main([])"]
        environment = os.environ | {
            "ROUTE_DB": str(database),
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
        }
        self.process = subprocess.Popen(program, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)

    def wait_for(self, pattern: str) -> float:
        """Seconds until it is drawn."""
        began, drawn = time.perf_counter(), b""
        while not re.search(pattern, _CODES.sub(b"", drawn).decode(errors="ignore")):
            if time.perf_counter() - began > PATIENCE_S:
                raise TimeoutError(f"The console never showed {pattern!r}.")
            if select.select([self.line], [], [], 1)[0]:
                drawn = drawn[-2000:] + os.read(self.line, 1 << 20)
        return time.perf_counter() - began

    def rest(self, seconds: float = 0.25) -> None:
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            if select.select([self.line], [], [], left)[0]:
                os.read(self.line, 1 << 20)

    def press(self, keys: str, pattern: str = "") -> float:
        self.rest()
        os.write(self.line, keys.encode())
        return self.wait_for(pattern)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        os.close(self.line)


def time_keys(terminal: Terminal, timings: Timings) -> None:
    for _ in range(REPEATS):
        timings["cursor down"].append(terminal.press(DOWN, "▌"))
        timings["to the end of the list"].append(terminal.press(END, "▌"))
        terminal.press(HOME)
        terminal.press("/")
        timings["a letter of a search"].append(terminal.press("j", r"[\d,]+ of [\d,]+"))
        terminal.press(ESCAPE)
        timings["open a form"].append(terminal.press("e", "Weight"))
        timings["close it"].append(terminal.press(ESCAPE, "Customer and"))
    for visit in ("first", "later", "later"):
        for key, pattern in _PANES.items():
            timings[f"another pane, {visit} visit"].append(terminal.press(key, pattern))
    terminal.press("4")
    for _ in range(REPEATS):
        timings["pan the map"].append(terminal.press(RIGHT, "└─*┘"))
        terminal.press(HOME)
    terminal.press("1")
    terminal.press(HOME)


def time_changes(terminal: Terminal, host: Desk, first_id: str, timings: Timings) -> None:
    for number in range(REPEATS):
        terminal.rest(1)
        call(
            host,
            "save_deliveries",
            {"deliveries": [{"id": first_id, "date": DATE, "notes": f"note {number}"}]},
        )
        timings["a host's change is shown"].append(terminal.wait_for(f"note {number}"))
        timings["own change is shown"].append(
            terminal.press("k", "pinned to" if number % 2 == 0 else "stop \\d+")
        )


def time_planning(terminal: Terminal, timings: Timings) -> None:
    terminal.press("p", "Search \\(seconds")
    terminal.press(f"{DOWN}{DOWN}300")
    terminal.press("\r", "Stop and keep")
    terminal.rest(5)
    for key in (DOWN, UP) * 2 * REPEATS:
        timings["cursor down, while planning"].append(terminal.press(key, "▌"))
    timings["stop and keep the best"].append(terminal.press("S", "✓ "))


def measured(size: int, columns: int, rows: int) -> Timings:
    timings: Timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Desk.open(Path(folder, "day.db"), sample=False) as desk:
        day = make_day(size, DATE)
        day.save(desk)
        call(desk, "plan_routes", {"date": DATE, "time_limit_s": 2})
        desk.actor, desk.dispatcher = "host", False
        for last in [False] * (REPEATS - 1) + [True]:
            terminal = Terminal(desk.path, columns, rows)
            try:
                timings["first screen"].append(terminal.wait_for(day.deliveries[0]["id"]))
                if last:
                    terminal.rest(3)
                    time_keys(terminal, timings)
                    time_changes(terminal, desk, day.deliveries[0]["id"], timings)
                    time_planning(terminal, timings)
            finally:
                terminal.close()
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000])
    parser.add_argument("--columns", type=int, default=200)
    parser.add_argument("--rows", type=int, default=50)
    asked = parser.parse_args()
    results = [measured(size, asked.columns, asked.rows) for size in asked.sizes]
    print(
        f"| Median (worst) ms at {asked.columns} × {asked.rows} |",
        *(f"{size:,} deliveries |" for size in asked.sizes),
    )
    print("| --- |" + " ---: |" * len(results))
    for name in results[0]:
        cells = (f"{statistics.median(r[name]) * 1000:,.0f} ({max(r[name]) * 1000:,.0f}) |" for r in results)
        print(f"| {name} |", *cells)


if __name__ == "__main__":
    main()
