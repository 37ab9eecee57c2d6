import json
import os
import shlex
import subprocess

from benchmarks.wire import as_lines, handshake, tool_call
from console.cli import main
from data.hosts import HOSTS_KEPT
from dispatch.history import list_activity
from dispatch.hosts import Visit, hosts_seen, record_visit


def test_visits_add_up_by_name_newest_first_and_are_no_events(desk, clock):
    record_visit(desk, Visit("One", "1", "2025-06-18", calls=2))
    clock.set("2026-08-29 08:00")
    record_visit(desk, Visit("Two\x1b[31m", "1", "2026-07-28"))
    clock.set("2026-08-29 09:00")
    record_visit(desk, Visit("One", "2", "2025-11-25", calls=3))
    assert [(host.name, host.version, host.calls, host.last_seen.hour) for host in hosts_seen(desk)] == [
        ("One", "2", 5, 9),
        ("Two", "1", 0, 8),
    ]
    assert list_activity(desk).total == 0


def test_only_the_latest_hosts_are_kept(desk, clock):
    for minute in range(HOSTS_KEPT + 5):
        clock.set(f"2026-08-29 08:{minute:02}")
        record_visit(desk, Visit(f"Host {minute}", "1", "2025-06-18"))
    assert [host.last_seen.minute for host in hosts_seen(desk)] == list(range(HOSTS_KEPT + 4, 4, -1))


def test_the_printed_configuration_starts_the_server_from_any_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTE_DB", "Peña's desk/a.db")
    main(["mcp-config", "claude-desktop"])
    server = json.loads(capsys.readouterr().out)["mcpServers"]["routedesk"]
    assert server["env"] == {"ROUTE_DB": str(tmp_path / "Peña's desk" / "a.db")}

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

    main(["mcp-config", "claude-code"])
    words = shlex.split(capsys.readouterr().out)
    assert words[words.index("--") + 1 :] == [server["command"], *server["args"]]
    assert f"ROUTE_DB={server['env']['ROUTE_DB']}" in words
