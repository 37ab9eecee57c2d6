"""MCP hosts: which have been here lately, and how to connect another."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from data.office.hosts import HostRow, note_host, recent_hosts
from dispatch.core.arguments import clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import store_errors

_NAME_CHARS = 100
# -P: a folder named `data` in the host's working folder must not take the place of our package.
_ARGUMENTS = ["-P", "-m", "mcp_server"]


@dataclass(frozen=True)
class HostContact:
    name: str
    version: str
    protocol: str
    calls: int = 0  # of tools


Visit = HostContact  # the name by which the console's tests import it


@dataclass(frozen=True, kw_only=True)
class Host(HostContact):
    last_seen: datetime


@dataclass(frozen=True)
class HostConfiguration:
    """Claude Code's is a shell command, and the others are JSON."""

    claude_desktop: str
    claude_code: str
    vscode: str
    cursor: str


def record_visit(desk: Desk, visit: HostContact) -> None:
    name, version = (clean_text(text)[:_NAME_CHARS] for text in (visit.name, visit.version))
    now = desk.now().replace(tzinfo=None).isoformat(timespec="seconds")
    with store_errors(), desk.db.transaction():
        note_host(desk.db, HostRow(name, version, visit.protocol, now, visit.calls))


def hosts_seen(desk: Desk) -> list[Host]:
    """Newest first."""
    with desk.read():
        return [
            Host(
                row.name,
                row.version,
                row.protocol,
                row.calls,
                last_seen=datetime.fromisoformat(row.last_seen),
            )
            for row in recent_hosts(desk.db)
        ]


def host_configuration(desk: Desk) -> HostConfiguration:
    server = server_launch(desk)
    variables = [word for name, value in server["env"].items() for word in ("--env", f"{name}={value}")]
    # --scope ends the list that --env takes, which would otherwise swallow the server's name.
    adding = ["claude", "mcp", "add", *variables, "--scope", "user", "routedesk"]
    return HostConfiguration(
        claude_desktop=_json({"mcpServers": {"routedesk": server}}),
        claude_code=quoted(*adding, "--", sys.executable, *_ARGUMENTS),
        vscode=_json({"servers": {"routedesk": {"type": "stdio", **server}}}),
        cursor=_json({"mcpServers": {"routedesk": {"type": "stdio", **server}}}),
    )


def server_launch(desk: Desk) -> dict[str, Any]:
    """A host has its own working folder and passes on almost no environment, so everything is spelt out."""
    environment = {"ROUTE_DB": str(desk.path)}
    for name in ("OSRM_URL", "ROUTE_SEMANTIC"):
        if value := os.environ.get(name):
            environment[name] = value
    for name in ("ROUTE_CACHE", "ROUTE_MODELS"):
        if folder := os.environ.get(name):
            environment[name] = str(Path(folder).absolute())
    return {"command": sys.executable, "args": _ARGUMENTS, "env": environment}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def quoted(*words: str) -> str:
    """For this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
