import json
import os
import shlex
import subprocess
import sys
from importlib.metadata import version
from zipfile import ZipFile

import anyio
import pytest
from mcp import Client, StdioServerParameters

from benchmarks.wire import as_lines, handshake, tool_call
from console.cli import main
from dispatch.editing.listing import list_deliveries
from dispatch.office.hosts import host_configuration, quoted


@pytest.fixture
def printed(capsys):
    def configuration_of(host):
        assert main(["mcp-config", host]) == 0
        return capsys.readouterr().out

    return configuration_of


def test_the_printed_configuration_starts_the_server_from_any_folder(tmp_path, monkeypatch, printed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTE_DB", "Peña's desk/a.db")
    server = json.loads(printed("claude-desktop"))["mcpServers"]["routedesk"]
    assert server["env"]["ROUTE_DB"] == str(tmp_path / "Peña's desk" / "a.db")

    elsewhere = tmp_path / "project"
    (elsewhere / "data").mkdir(parents=True)
    (elsewhere / "data" / "__init__.py").write_text("raise SystemExit('the wrong package')")
    done = subprocess.run(
        [server["command"], *server["args"]],
        input=as_lines([*handshake(), tool_call(1, "list_vehicles")]),
        env=os.environ | server["env"],
        cwd=elsewhere,
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout.splitlines()[-1])["result"]["structuredContent"]["total"] == 5


def test_each_host_gets_the_same_server_in_its_own_form(tmp_path, monkeypatch, printed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTE_MODELS", "my models")
    server = json.loads(printed("claude-desktop"))["mcpServers"]["routedesk"]
    assert server["env"]["ROUTE_MODELS"] == str(tmp_path / "my models")
    assert json.loads(printed("vscode")) == {"servers": {"routedesk": {"type": "stdio"} | server}}
    assert json.loads(printed("cursor")) == {"mcpServers": {"routedesk": {"type": "stdio"} | server}}
    line = printed("claude-code")
    assert line.endswith(quoted("--", server["command"], *server["args"]) + "\n")
    assert all(quoted("--env", f"{name}={value}") in line for name, value in server["env"].items())


def test_a_command_is_quoted_for_the_systems_shell(monkeypatch):
    words = ["--answer", r"C:\Peña's desk"]
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shlex.split(quoted(*words)) == words
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted(*words) == '--answer "C:\\Peña\'s desk"'


def test_the_bundle_starts_a_server_on_the_consoles_database(desk, tmp_path):
    assert main(["mcp-bundle", str(tmp_path)]) == 0
    assert (tmp_path / "routedesk.mcpb").stat().st_mode & 0o077 == 0
    with ZipFile(tmp_path / "routedesk.mcpb") as bundle:
        bundle.extractall(folder := tmp_path / "unpacked")
    manifest = json.loads((folder / "manifest.json").read_bytes())
    server = manifest["server"]["mcp_config"]
    assert manifest["version"] == version("routedesk")
    assert server == json.loads(host_configuration(desk).claude_desktop)["mcpServers"]["routedesk"]

    async def save(order, **launch):
        async with Client(StdioServerParameters(cwd=folder, **launch)) as host:
            await host.call_tool("save_deliveries", {"date": "2030-01-01", "deliveries": [{"id": order}]})

    anyio.run(lambda: save("A", **server))
    anyio.run(lambda: save("B", command=server["command"], args=[manifest["server"]["entry_point"]]))
    assert [each.id for each in list_deliveries(desk, "2030-01-01").deliveries] == ["A", "B"]


def test_a_bundle_replaces_no_other_kind_of_file(tmp_path):
    (orders := tmp_path / "orders.csv").write_text("id\n1")
    assert main(["mcp-bundle", str(orders)]) == 0
    assert orders.read_text() == "id\n1"
    assert (tmp_path / "orders.csv.mcpb").is_file()
