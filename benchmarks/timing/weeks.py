"""A week of flexible orders through the server, the command line and the console.

    python -m benchmarks.timing.weeks [--sizes 200 5000] [--fleet 1.0]

Figures are wall-clock milliseconds, with the default time limit. Three orders in four have a range of dates.
A fleet below 1 leaves orders over, some of which may wait for the week after. It needs Linux.
"""

import argparse
import json
import random
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.days import Day, make_day
from benchmarks.timing.console import Dispatcher
from benchmarks.timing.setting import Setting
from benchmarks.timing.table import MEMORY, table
from benchmarks.timing.terminal import opened
from benchmarks.wire import ROUTEDESK, own_environment, tool_call, wired
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.weekdays import week_around

DAYS = 5


def make_week(size: int, monday: str, fleet: float) -> Day:
    """Return a day's orders spread over the week, with a fifth of that day's vehicles and one more."""
    day, chance = make_day(size, monday), random.Random(size)

    def spread(order: dict[str, object]) -> dict[str, object]:
        length = chance.choices((1, 2, 3, 5, 10), (25, 20, 25, 25, 5))[0]
        first = days_after(monday, chance.randrange(max(DAYS - length + 1, 1)))
        dates = {"earliest_date": first, "latest_date": days_after(first, length - 1)}
        return order | {"date": first} | (dates if length > 1 else {})

    vehicles = day.vehicles[: round(fleet * len(day.vehicles) / DAYS) + 1]
    return Day(monday, day.depots, vehicles, [*map(spread, day.deliveries)])


def time_server(setting: Setting, database: Path, week: Day) -> None:
    period = {"date": week.date, "until": days_after(week.date, 6)}
    with wired(environment=own_environment(database)) as wire:

        def call(row: str, **arguments: object) -> dict:
            with setting.timing(row):
                wire.send(tool_call(row, row.split()[0], **arguments))
                result = wire.answer(row)["result"]
            assert not result.get("isError"), json.dumps(result)[:500]
            return result["structuredContent"]

        call("save_depots", depots=week.depots)
        call("save_vehicles", vehicles=week.vehicles)
        call("save_deliveries", deliveries=week.deliveries)
        print(call("plan_routes", **period)["summary"])
        print(call("plan_routes (again, for 1 s)", **period, time_limit_s=1)["summary"])
        call("get_plan", **period)
        call("export_day", **period)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{wire.process.pid}/status").read_text())
        setting.figures[MEMORY].append(int(peak[1]) / 1024)


def time_command(setting: Setting, database: Path, week: Day) -> None:
    words = [*ROUTEDESK, "plan", week.date, "--until", "sun", "--seconds", "1", "--dry-run"]
    with setting.timing("routedesk plan --until (again, for 1 s)"):
        subprocess.run(words, env=own_environment(database), stdout=subprocess.DEVNULL, check=True)


def time_console(setting: Setting, database: Path) -> None:
    with opened(own_environment(database), database.parent) as terminal:
        terminal.wait_for("Help")
        user = Dispatcher(setting, terminal)
        user.time("console: the week is shown", "J", "Week of")
        user.time("console: the next day's orders", "down", "Tue \\d{4}")
        user.press("tab")
        user.time("console: an order's price on each day", ">", "both days together")
        user.press("escape")
        user.time("console: the next week", "}", "Week of")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 5000])
    parser.add_argument("--fleet", type=float, default=1.0)
    options, timings = parser.parse_args(), {}
    for size in options.sizes:
        with TemporaryDirectory() as folder:
            with Desk.open(database := Path(folder, "routedesk.db"), sample=False) as desk:
                week = make_week(size, week_around(days_after(desk.today(), 7))[0], options.fleet)
            setting = Setting(size, database, Path(folder), year=False)
            time_server(setting, database, week)
            time_command(setting, database, week)
            time_console(setting, database)
            timings[setting] = setting.figures
    print("\n".join(table("A week", timings)))


if __name__ == "__main__":
    main()
