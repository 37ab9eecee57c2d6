"""Every command, from the start of its process to its end."""

import subprocess
from pathlib import Path

from benchmarks.days import ACCOUNTS
from benchmarks.phones import open_orders, served
from benchmarks.timing import files
from benchmarks.timing.history import standing_orders, usual_day
from benchmarks.timing.setting import Setting, require
from benchmarks.wire import ROUTEDESK
from console.cli import COMMANDS
from console.commands.docs import docs
from dispatch.core.desk import Desk

Arguments = list[str | Path]


def time_commands(setting: Setting) -> None:
    with setting.copy_of(setting.running) as database:
        environment = files.without_a_desktop(database)
        with setting.timing("routedesk serve (until it answers)"), served(database):
            pass
        for command, arguments in _commands(setting, database).items():
            words = [*ROUTEDESK, *command.partition("(")[0].split(), *arguments]
            with setting.timing(f"routedesk {command}"):
                done = subprocess.run(words, env=environment, cwd=database.parent, capture_output=True)
            assert not done.returncode, f"routedesk {command}: {done.stderr.decode()}"
    timed = [row.split()[1:3] for row in setting.figures]
    every = [*(name for name, *_ in COMMANDS), *(f"docs {name}" for name in docs if name[0] != "-")]
    require("commands", every, (" ".join(words[:count]) for words in timed for count in (1, 2)))


def _commands(setting: Setting, database: Path) -> dict[str, Arguments]:
    """By the words that begin each, with any remark in brackets. They build on each other."""
    folder, day, account = database.parent, setting.day(1), ACCOUNTS[0]
    with Desk.open(database) as desk:
        routes = open_orders(desk, setting.today).values()
    results = [{"id": orders[0], "date": setting.today, "status": "delivered"} for orders in routes]
    standing = [order | {"units": 2} for order in standing_orders(setting.size)]
    columns = "id", "customer", "address", "lat", "lon", "units", "weekdays"
    return {
        "--help": [],
        "import": [day.write_csv(folder / "tomorrow.csv")],
        "import --kind standing_orders": [files.write_rows(folder / "standing.csv", standing, *columns)],
        "import --kind zones": [files.write_zones(folder / "zones.geojson")],
        "import --kind results (one a route)": [files.write_rows(folder / "done.csv", results, *results[0])],
        "plan (a second for each 2,000 orders)": [day.date, "--seconds", str(max(1, setting.size / 2000))],
        "compare (a date of standing orders)": [setting.day(2).date, "--without", day.vehicles[0]["id"]],
        "sheets --format pdf": [day.date, "--out", folder],
        "sheets --format csv": [day.date, "--out", folder],
        "export --format xlsx": [day.date, "--out", folder],
        "import (that workbook)": [folder / f"{day.date}-plan.xlsx"],
        "call list_vehicles": [],
        "messages setup": ["--mail-server", "127.0.0.1", "--mail-from", "office@vans.example"],
        "call update_settings": ['{"business_name": "Vans"}'],
        "messages send (its preview)": ["day", day.date],
        "messages list": [],
        "docs add": [account, files.write_notes(folder)],
        "docs list": [],
        "docs search": [account, "gate"],
        "docs index": [],
        "docs remove": [account, "notes.md"],
        "docs chroma": [files.write_chroma_store(folder / "chroma")],
        "mcp-config": [],
        "mcp-config vscode": [],
        "mcp-config cursor": [],
        "mcp-bundle": [folder / "routedesk.mcpb"],
        "solve --iterations 1000": [files.write_instance(folder / "day.vrp", day)],
        "backup": [folder / "copy.db"],
        "backup --restore": [folder / "copy.db"],
        "map (a small town)": [files.write_streets(folder / "streets.osm.pbf", usual_day(100, day.date))],
    }
