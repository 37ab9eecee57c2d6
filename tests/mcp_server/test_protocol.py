import json
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks.wire import handshake, request, tool_call
from dispatch.core.limits import MESSAGE_BYTES
from dispatch.office.hosts import hosts_seen
from tests.mcp_server.clients import DATE, by_id, piped

# The real server, with one more tool that misbehaves.
WITH_A_FAULTY_TOOL = """
import os, sys
from dispatch.core import arguments, catalog, desk, tools
from mcp_server.__main__ import main

@tools.tool("Faulty")
def faulty(desk: desk.Desk) -> arguments.Result:
    print("a stray line", flush=True)
    os.write(1, b"a library's stray line")
    raise KeyError("a secret")

catalog.MODULES.append("__main__")
sys.exit(main())
"""


def test_a_piped_script_gets_every_answer_and_each_call_sees_those_before_it():
    command = [shutil.which("routedesk-mcp", path=Path(sys.executable).parent)]
    script = [
        *handshake("2025-06-18"),
        request(1, "tools/list"),
        tool_call(2, "plan_routes", date=DATE),
        tool_call(3, "get_plan", date=DATE),
    ]
    answers = by_id(piped(script, command))
    assert answers[0]["result"]["protocolVersion"] == "2025-06-18"
    assert "plan_routes" in [tool["name"] for tool in answers[1]["result"]["tools"]]
    planned, stored = (answers[number]["result"]["structuredContent"] for number in (2, 3))
    assert planned["totals"]["assigned"] > 50
    assert stored["totals"] == planned["totals"]
    assert json.loads(answers[2]["result"]["content"][0]["text"]) == planned


@pytest.fixture(scope="module")
def answers():
    script = [
        request("early", "tools/list"),
        *handshake("2025-11-25"),
        b"{not json",
        {"jsonrpc": "2.0", "id": "no method"},
        request("unknown method", "tools/dance"),
        request("no name", "tools/call"),
        tool_call("unknown tool", "plan_route", date=DATE),
        tool_call("dispatcher's tool", "stop_planning"),
        request("no prompt", "prompts/get", name="plan_days"),
        request("no resource", "resources/read", uri="delivery://acme/missing.md"),
        request("no subscription", "resources/subscribe", uri="file:///notes.txt"),
        request("bad cursor", "resources/list", cursor="x"),
        tool_call("too large", "save_document", content="x" * MESSAGE_BYTES),
        tool_call("fault", "faulty"),
        tool_call("misspelt", "plan_routes", date=DATE, vehicle_id=["V1"]),
        tool_call("flag", "list_deliveries", date=DATE, limit=True),
        tool_call("impossible", "list_deliveries", date="2026-02-30"),
        {"jsonrpc": "2.0", "method": "notifications/unknown"},
        request("ping", "ping"),
    ]
    return by_id(piped(script, [sys.executable, "-c", WITH_A_FAULTY_TOOL]))


@pytest.mark.parametrize(
    ("request_id", "code", "words"),
    [
        (None, -32700, "Parse error"),
        ("no method", -32600, "method"),
        ("too large", -32600, "16 MB"),
        ("unknown method", -32601, "not found"),
        ("early", -32602, "initialization"),
        ("no name", -32602, "Invalid"),
        ("unknown tool", -32602, "Did you mean 'plan_routes'"),
        ("dispatcher's tool", -32602, "no tool"),
        ("no prompt", -32602, "Did you mean 'plan_day'"),
        ("bad cursor", -32602, "cursor"),
        ("fault", -32603, "faulty met a fault"),
        ("no resource", -32002, "missing.md"),
        ("no subscription", -32002, "data://plans/{date}"),
    ],
)
def test_protocol_errors_have_their_codes(answers, request_id, code, words):
    error = answers[request_id]["error"]
    assert error["code"] == code
    assert words in error["message"]
    assert "secret" not in error["message"]


@pytest.mark.parametrize(
    ("request_id", "words"),
    [
        ("misspelt", "Did you mean 'vehicle_ids'"),
        ("flag", "limit: should be a number"),
        ("impossible", "calendar"),
    ],
)
def test_a_tools_refusal_is_a_result_that_names_the_cause(answers, request_id, words):
    result = answers[request_id]["result"]
    assert result["isError"]
    assert words in result["content"][0]["text"]


def test_the_server_goes_on_after_all_that(answers):
    assert answers[0]["result"]["protocolVersion"] == "2025-11-25"
    assert answers["ping"]["result"] == {}


def test_an_unknown_id_is_null_only_on_the_revision_that_follows_json_rpc(answers):
    assert "id" not in answers[None]
    assert by_id(piped([*handshake("2025-06-18"), b"{not json"]))[None]["id"] is None


def test_a_database_that_cannot_be_opened_is_named_to_the_host_and_left_alone(database):
    database.parent.mkdir()
    database.write_text("a shopping list " * 100)
    answers = by_id(piped([*handshake(), tool_call(1, "list_vehicles"), request(2, "resources/list")]))
    assert "is not a routedesk database" in answers[1]["result"]["content"][0]["text"]
    assert "is not a routedesk database" in answers[2]["error"]["message"]
    assert database.read_text() == "a shopping list " * 100


def test_a_host_is_remembered_with_its_calls(desk):
    piped([*handshake(), tool_call(1, "list_vehicles"), request(2, "ping"), tool_call(3, "list_vehicles")])
    (host,) = hosts_seen(desk)
    assert (host.name, host.version, host.protocol, host.calls) == ("printf", "1", "2025-06-18", 2)
