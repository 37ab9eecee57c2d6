import io
import json
import os
import re
import subprocess
import sys
from datetime import date, timedelta
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import pytest

from console.cli import COMMANDS, main
from data.records.deliveries import put_deliveries
from data.records.fleet import VehicleRow, put_vehicles
from data.records.orders import DeliveryRow
from dispatch.day.views.read import read_plan
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.listing import list_deliveries
from solver.search.loader import Loader
from tests.contents import contents

DATE = "2026-08-30"
DOCS = Path(__file__).parents[2] / "docs"


def in_a_process(*arguments, before="", **options):
    script = f"import sys; from console.cli import main; {before}\nsys.exit(main())"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, **options)


def test_the_version_is_the_packages(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.strip() == version("routedesk")


def test_help_loads_nothing_heavy_and_creates_no_database(database):
    done = in_a_process("--help", before="import atexit; atexit.register(lambda: print(*sys.modules))")
    words = set(done.stdout.decode().split())
    assert words >= {name for name, _, _ in COMMANDS}
    assert not words & {"pydantic", "numpy", "textual", "mcp"}
    assert not database.exists()


@pytest.mark.parametrize("name", [name for name, _, _ in COMMANDS])
def test_every_command_has_help_and_is_documented(name, capsys):
    assert main([name, "--help"]) == 0
    printed, page = capsys.readouterr().out, (DOCS / "commands.md").read_text(encoding="utf-8")
    assert f"routedesk {name}" in printed
    assert f"`routedesk {name}" in page
    for spellings in re.findall(r"^│ (--[a-z-]+(?: --[a-z-]+)?)", printed, re.MULTILINE):
        assert any(f"`{option}" in page for option in spellings.split()), spellings


def test_call_takes_json_from_an_argument_or_a_pipe(capsys, monkeypatch):
    order = {"deliveries": [{"id": "ñ", "date": DATE}]}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(order).encode("utf-16"))))
    assert main(["call", "save_deliveries", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["added"] == 1
    main(["call", "list_activity", '{"limit": 1}'])
    assert json.loads(capsys.readouterr().out)["events"][0]["actor"] == "command line"
    main(["call"])
    assert "\nsave_deliveries " in capsys.readouterr().out


def test_a_pipe_gets_utf8_whatever_the_systems_encoding():
    done = in_a_process("call", "list_vehicles", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "Luis Peña" in done.stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["call", "list_vehicle"], "Did you mean 'list_vehicles'"),
        (["call", "\x1b[2Jx"], "no tool 'x'"),
        (["call", "list_deliveries", "{date: 1}"], "not JSON"),
        (["call", "list_deliveries", "[" * 100_000], "not JSON"),
        (["plan", "2026-02-30"], "calendar"),
        (["backup"], "nothing to back up"),
        (["backup", "--restore", "missing.db"], "no file"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_is_a_message_and_a_status(arguments, cause, capsys):
    assert main(arguments) == 1
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


def test_plan_prints_routes_and_reasons_and_stores_unless_dry(desk, capsys):
    main(["plan", DATE, "--engine", "savings", "--dry-run"])
    last = capsys.readouterr().out.splitlines()[-1]
    assert all(words in last for words in ("Would plan", "at default rates", "not stored"))
    assert desk.revision(DATE) == 0
    main(["plan", DATE, "--engine", "savings"])
    printed = capsys.readouterr().out
    assert list_deliveries(desk, DATE).deliveries[0].route_id in printed
    for reason in ("D057 (too_heavy)", "D058 (outside_shift)", "D059 (missing_skill)", "D060 (no_location)"):
        assert reason in printed
    assert printed.count("Unassigned ") == 4


def test_plan_waits_for_the_search_to_be_compiled_however_small_the_day(desk, capsys, monkeypatch):
    looks = iter([True] * 3)
    monkeypatch.setattr(Loader, "is_compiling", lambda self: next(looks, False))
    main(["plan", DATE, "--seconds", "0.1"])
    assert "(search, " in capsys.readouterr().out


def test_plan_takes_another_engine_if_the_search_then_cannot_be_loaded(desk, capsys, monkeypatch):
    looks = iter([True] * 3)
    monkeypatch.setattr(Loader, "is_compiling", lambda self: next(looks, False))
    monkeypatch.setattr(Loader, "start_loading", Mock(side_effect=ImportError("numba is broken")))
    assert main(["plan", DATE, "--seconds", "0.1"]) == 0
    assert "(ortools, " in capsys.readouterr().out


def test_plan_tells_a_lone_orders_remedy_and_how_many_keep_their_driver(desk, capsys):
    door = {"customer": "Inn", "weight_kg": 5, "lat": 14.6, "lon": -90.5}
    for days in (1, 2):
        orders = [{"id": "A", **door}, {"id": "B", "lat": 14.7, "lon": -90.5, "weight_kg": 90_000}]
        save_deliveries(desk, orders, day := str(date.today() + timedelta(days)))
        main(["plan", day, "--seconds", "0.1"])
    printed = capsys.readouterr().out
    assert printed.count("  Remedy: ") == 2
    assert printed.count("With their usual driver: 1 of 1") == 1


def test_plan_takes_a_named_date_an_objective_and_allowances(desk, capsys):
    save_deliveries(desk, [{"id": "A", "lat": 14.6, "lon": -90.5}], day := str(date.today() + timedelta(1)))
    main(["plan", "tomorrow", "--objective", "vehicles", "--max-late-min", "5", "--max-overtime-min", "9"])
    plan = read_plan(desk, day)
    assert (plan.objective, plan.max_late_min, plan.max_overtime_min) == ("vehicles", 5, 9)
    assert f"cost {plan.totals.cost:,.2f}" in capsys.readouterr().out


def test_a_list_of_regulars_taken_for_one_day_is_told_the_option(desk, tmp_path, capsys):
    rows = ["Customer,Lat,Lon,Delivery days", 'A,14.6,-90.5,"Mon,Wed"', "B,14.61,-90.5,Mon-Sat"]
    (file := tmp_path / "regulars.csv").write_text("\n".join(rows))
    main(["import", str(file), "--date", "tomorrow", "--dry-run"])
    assert "--kind standing_orders" in capsys.readouterr().out


def test_backup_and_restore(desk, tmp_path):
    before = contents(desk)
    assert main(["backup", str(tmp_path / "monday.db")]) == main(["call", "clear_sample_data"]) == 0
    assert main(["backup", "--restore", str(tmp_path / "monday.db")]) == 0
    assert contents(desk) == before


@pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
@pytest.mark.parametrize("arguments", [["backup"], ["call", "save_deliveries", "-"]])
def test_a_disk_that_takes_no_more_is_a_message_and_harms_nothing(desk, arguments):
    before = contents(desk)
    orders = json.dumps({"date": DATE, "deliveries": [{"notes": "x" * 2000}] * 500})
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    done = in_a_process(*arguments, before=limit, input=orders, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("routedesk: The file")
    assert "disk is full" in done.stderr
    assert contents(desk) == before
    assert not list(desk.path.parent.glob("backups/*"))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory, and needs sparse files")
@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["import", "huge.csv"], "50 MB"),
        (["docs", "add", "acme", "huge.txt"], "10 MB"),
        (["plan", "2030-01-01"], "15,000 deliveries"),
        (["plan", DATE], "1,000 vehicles"),
    ],
)
def test_each_limit_refuses_within_a_cap_on_memory_and_time(desk, tmp_path, arguments, limit):
    for name in ("huge.csv", "huge.txt"):
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, 8 * 2**30)
    with desk.db.transaction():
        put_deliveries(desk.db, (DeliveryRow("2030-01-01", str(n), None, 14.6, -90.5) for n in range(15_001)))
        put_vehicles(desk.db, (VehicleRow(str(n), "SUR", sample=True) for n in range(996)))
    caps = "from resource import *; setrlimit(RLIMIT_DATA, (2**29,) * 2); setrlimit(RLIMIT_CPU, (10, 10))"
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread would reserve memory
    done = in_a_process(*arguments, before=caps, cwd=tmp_path, env=environment, text=True)
    assert done.returncode == 1
    assert f"limit is {limit}" in done.stdout + done.stderr
