"""Long calls: progress, cancelling, stopping early, and the end of the console's server."""

import json
import sys
from itertools import pairwise

import pytest

from benchmarks.wire import SERVER, tool_call, wired
from dispatch.day.views.read import read_plan
from dispatch.office.history import list_activity
from dispatch.office.hosts import hosts_seen
from dispatch.week.planning.tool import plan_routes
from tests.mcp_server.clients import DATE


def long_plan(engine="search"):
    """Longer than a test waits, so only a cancel or a stop can end it."""
    return tool_call("plan", "plan_routes", date=DATE, engine=engine, objective="distance", time_limit_s=300)


# Starts the server on its own standard streams, which therefore stay open when it is killed.
A_CONSOLE = "import subprocess, sys; subprocess.run(sys.argv[1:])"


def under_way(message):
    return message.get("method") == "notifications/progress" and message["params"]["progress"] > 0.001


def test_a_plan_reports_progress_lets_other_calls_by_and_stores_nothing_when_cancelled(desk):
    with wired() as wire:
        wire.send(long_plan())
        wire.until(under_way)
        wire.send(tool_call("beside", "list_vehicles"))
        assert wire.answer("beside")["result"]["structuredContent"]["total"] == 5
        wire.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "plan"}})
        wire.rest()
        assert wire.process.wait() == 0
    progress = [each["params"]["progress"] for each in wire.heard if "method" in each]
    assert all(0 <= earlier < later <= 1 for earlier, later in pairwise(progress))
    assert not any("{" in each["params"]["message"] for each in wire.heard if under_way(each))
    assert "plan" not in [each.get("id") for each in wire.heard]
    assert not read_plan(desk, DATE).planned
    assert list_activity(desk).total == 0


@pytest.mark.parametrize("engine", ["search", "ortools"])
def test_the_dispatcher_stops_a_plan_and_keeps_the_best_that_progress_showed(desk, engine):
    with wired("--dispatcher") as wire:
        wire.send(long_plan(engine))
        shown = wire.until(lambda message: under_way(message) and " km" in message["params"]["message"])
        wire.send(tool_call("stop", "stop_planning"))
        assert wire.answer("stop")["result"]["structuredContent"] == {"stopped": 1}
        assigned = wire.answer("plan")["result"]["structuredContent"]["totals"]["assigned"]
        wire.rest()
    totals = read_plan(desk, DATE).totals
    assert totals.assigned == assigned > 50
    best = json.loads(shown["params"]["message"])["values"]
    inserted = engine == "ortools"  # it leaves the sample's shipment to insertion
    assert totals.unassigned == best["unassigned"] - inserted
    assert 0.7 * best["km"] < totals.distance_km < best["km"] + (10 if inserted else 0.1)
    assert [event.actor for event in list_activity(desk).events] == ["console"]
    assert hosts_seen(desk) == []


@pytest.mark.parametrize(("flags", "kind"), [([], str), (["--dispatcher"], dict)])
def test_a_host_gets_messages_as_text_and_the_console_as_data(desk, flags, kind):
    plan_routes(desk, DATE, engine="savings")
    with wired(*flags) as wire:
        wire.send(tool_call(1, "get_plan", date=DATE, only="routes"))
        wire.send(tool_call(2, "remove_records", kind="vehicles", ids=["V1"]))
        notes, refused = wire.answer(1)["result"]["structuredContent"]["notes"], wire.answer(2)["result"]
    assert {type(note) for note in notes} == {kind}
    assert "call save_vehicles with" in refused["content"][0]["text"]
    assert ("structuredContent" in refused) == bool(flags)


@pytest.mark.parametrize("flags", [[], ["--dispatcher"]])
def test_only_the_dispatcher_reads_a_file_outside_the_inbox(tmp_path, flags):
    file = tmp_path / "depots.csv"
    file.write_text("id,lat,lon\nEAST,14.6,-90.5\n")
    with wired(*flags) as wire:
        wire.send(tool_call(1, "import_table", kind="depots", path=str(file)))
        result = wire.answer(1)["result"]
    assert ("only from the inbox" in result["content"][0]["text"]) == result["isError"] == (not flags)


def test_the_consoles_server_ends_with_its_input_and_stores_nothing(desk):
    with wired("--dispatcher") as wire:
        wire.send(long_plan())
        wire.until(under_way)
        wire.rest()
    assert not read_plan(desk, DATE).planned


@pytest.mark.skipif(sys.platform == "win32", reason="an orphan keeps its parent's id there")
def test_the_consoles_server_ends_when_the_console_is_killed():
    with wired("--dispatcher", command=[sys.executable, "-c", A_CONSOLE, *SERVER]) as wire:
        wire.answer(0)
        wire.process.kill()
        assert wire.process.stdout.read() == b""  # which returns only once the server has let go of the pipe
