"""A day of vans, trucks and bicycles with every rule, through the server, the command line and the console.

    python -m benchmarks.timing.rounds MAP.osm.pbf [--sizes 100 1000]

The stops are the map's own addresses. Figures are wall-clock milliseconds. The first plan builds the graphs
that the map lacks. It needs Linux.
"""

import argparse
import random
import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.addresses import addresses_in
from benchmarks.days import Day
from benchmarks.timing.console import Dispatcher
from benchmarks.timing.setting import Setting
from benchmarks.timing.table import table
from benchmarks.timing.terminal import opened
from benchmarks.timing.tools import Server
from benchmarks.wire import ROUTEDESK, own_environment, wired
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk

VEHICLES = (
    {"profile": "van", "capacity_units": 60, "max_trips": 3},
    {"profile": "truck", "capacity_units": 120, "crew": 2, "deliveries_first": True},
    {"profile": "bicycle", "capacity_units": 12, "max_trips": 6, "cost_per_km": 0.05},
)
ORDERS = {
    60: {},
    25: {"max_ride_min": 90},
    8: {"crew": 2},
    6: {"kind": "pickup"},
    1: {"sequence": "first"},
}


def make_round(size: int, date: str, osm_file: Path) -> Day:
    chance, points = random.Random(size), sorted({each.point for each in addresses_in(osm_file)})
    lat, lon = points[len(points) // 2]
    orders = [
        {"id": f"A{number}", "date": date, "lat": door[0], "lon": door[1]}
        | chance.choices(list(ORDERS.values()), list(ORDERS))[0]
        for number, door in enumerate(chance.sample(points, size))
    ]
    fleet = [{"id": f"V{n}", "break_min": 30} | VEHICLES[n % 3] for n in range(3 + size // 40)]
    return Day(date, [{"id": "D", "lat": lat, "lon": lon, "load_min": 10}], fleet, orders)


def time_server(setting: Setting, database: Path, day: Day) -> None:
    with wired(environment=own_environment(database)) as wire:
        wire.answer(0)
        call = Server(setting, wire)
        call("save_depots", depots=day.depots)
        call("save_vehicles", vehicles=day.vehicles)
        call("save_deliveries", deliveries=day.deliveries)
        print(call("plan_routes", "with two graphs to build", date=day.date)["summary"])
        print(call("plan_routes", "again, for 1 s", date=day.date, time_limit_s=1)["summary"])
        meal = {"lat": day.deliveries[0]["lat"] + 0.001, "lon": day.deliveries[0]["lon"], "max_ride_min": 45}
        call("evaluate_insertion", "with a ride limit", date=day.date, new_delivery=meal)
        call("get_plan", date=day.date)
        call("show_plan", date=day.date)


def time_command(setting: Setting, database: Path, row: str, *words: str) -> None:
    with setting.timing(row):
        subprocess.run([*ROUTEDESK, *words], env=own_environment(database), capture_output=True, check=True)


def time_console(setting: Setting, database: Path) -> None:
    with opened(own_environment(database), database.parent) as terminal:
        with setting.timing("console: first screen"):
            terminal.wait_for("Help")
        Dispatcher(setting, terminal).time("console: the routes are shown", "2", "routes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000])
    options, timings = parser.parse_args(), {}
    for size in sorted(options.sizes):
        with TemporaryDirectory() as folder:
            with Desk.open(database := Path(folder, "routedesk.db"), sample=False) as desk:
                day = make_round(size, days_after(desk.today(), 1), options.map)
            setting = Setting(size, database, Path(folder), year=False)
            time_command(setting, database, "routedesk map", "map", str(options.map))
            time_server(setting, database, day)
            time_command(setting, database, "routedesk plan (for 1 s)", "plan", day.date, "--seconds", "1")
            time_console(setting, database)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            setting.figures["the peak memory of any process, MB"].append(peak)
            timings[setting] = setting.figures
    print("\n".join(table("Rules and profiles", timings)))


if __name__ == "__main__":
    main()
