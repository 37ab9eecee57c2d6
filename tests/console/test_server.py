"""The background server as the console runs it."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from benchmarks.download_server import serving_extracts
from dispatch.day.views.read import read_plan
from dispatch.documents.library import filenames_of
from dispatch.office.hosts import Visit, record_visit
from dispatch.office.preferences import update_settings
from dispatch.week.planning.tool import plan_routes
from tests.console.user import DATE, at_the_console
from tests.tiny_map import write_tiny_map

pytestmark = pytest.mark.anyio
needs_proc = pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="finds processes through /proc")


def servers_of(pid):
    children = []
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # its thread has just ended
            children += map(int, file.read_text().split())
    return [child for child in children if b"mcp_server" in Path(f"/proc/{child}/cmdline").read_bytes()]


def runs(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@needs_proc
async def test_it_is_started_stopped_found_dead_and_ends_with_the_console(desk):
    others = set(servers_of(os.getpid()))
    record_visit(desk, Visit("Some Host", "1.2", "2025-06-18", calls=3))
    async with at_the_console(desk, serve=True) as user:
        await user.press("0", "● running", "◆ Some Host")
        await user.press("c", "Copied")
        assert str(desk.path) in user.app.clipboard
        (first,) = set(servers_of(os.getpid())) - others
        os.kill(first, 9)
        await user.sees("✗ failed")
        await user.press("s", "● running")
        await user.press("s", "○ off")
        assert set(servers_of(os.getpid())) == others

        await user.press("p", "Search (seconds)")
        await user.fill(time_limit_s="600")
        await user.press("enter", "● running", "X Cancel")
        await user.press("s", "Planning is not finished")
        await user.press("X", "Planning was cancelled")
        await user.press("p", "Search (seconds)")
        await user.fill(time_limit_s="600")
        await user.press("enter", "X Cancel")
        await user.press("q", "Cancel it and quit?")
        await user.pilot.press("enter")
    assert set(servers_of(os.getpid())) == others
    assert not read_plan(desk, DATE).planned


@needs_proc
def test_it_does_not_outlive_a_killed_console(desk):
    program = "from console.app import *; Console(Desk.open()).run(headless=True)"
    deadline = time.monotonic() + 60
    with subprocess.Popen([sys.executable, "-c", program]) as console:
        try:
            while not (servers := servers_of(console.pid)) and time.monotonic() < deadline:
                time.sleep(0.1)
        finally:
            console.kill()
    assert servers
    while runs(servers[0]) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not runs(servers[0])


async def test_its_jobs_export_add_documents_print_and_load_a_map(planned, tmp_path, monkeypatch):
    for name, script in {"lpstat": "echo office", "lp": f'echo "$@" > "{tmp_path}/job"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / "terms.md").write_text("Deliver before noon.")
    async with at_the_console(planned) as user:
        await user.press("x", "geojson")
        await user.press("enter", "Copy the path")
        await user.press("enter")
        assert "D001" in Path(user.app.clipboard).read_text(encoding="utf-8")

        await user.press("9 plus", "Add documents")
        await user.type(str(tmp_path / "terms.md"), "20 bytes")
        await user.press("enter", "Add terms.md to")
        await user.fill(account="newco")
        await user.press("enter", "Deliver before noon.")
        assert filenames_of(planned, "newco") == ["terms.md"]

        if os.name == "posix":
            await user.press("w", "Send to")
            await user.press("down p r", "printer")
            await user.press("enter")
            await user.until((tmp_path / "job").exists)
            await user.no_longer_sees("Printing")

        pytest.importorskip("osmium")
        await user.press("O", "Load only the addresses")
        await user.press("down enter", "paste a path")
        await user.type(str(write_tiny_map(tmp_path / "tiny.osm.pbf")))
        await user.press("enter", "✓ ", "tiny")

        with serving_extracts() as mirror:
            mirror.add("europe/valley", "Valley", (46, 8, 48, 10), (tmp_path / "tiny.osm.pbf").read_bytes())
            update_settings(planned, map_index_url=mirror.url)
            await user.press("O", "Download a map")
            await user.press("down down enter", "Country or state")
            await user.type("valey")
            await user.press("enter", "Valley (europe/valley), 0.1 MB")
            assert mirror.sent == []
            await user.press("enter", "The map is valley.osm.pbf")


async def test_the_cost_chart_shows_the_km_that_planning_reports(desk):
    reports = []
    desk.progress = lambda *report: reports.append(report)
    planned = plan_routes(desk, DATE, engine="ortools", time_limit_s=1)
    async with at_the_console(desk) as user:
        job = user.app.main.job
        job.begin("Planning", stoppable=True)
        await user.sees("Stop and keep")
        for report in reports:
            job.advance(*report)
        assert job.chart.display
        assert job.costs[-1][1] == pytest.approx(planned.totals.distance_km, rel=0.2)
