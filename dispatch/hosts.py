"""MCP hosts: which have been here lately, and how to connect another."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime

from data.hosts import HostRow, note_host, recent_hosts
from dispatch.desk import Desk
from dispatch.errors import store_errors
from dispatch.fields import clean_text

_NAME_CHARS = 100


@dataclass(frozen=True)
class Visit:
    name: str
    version: str
    protocol: str
    calls: int = 0  # of tools


@dataclass(frozen=True, kw_only=True)
class Host(Visit):
    last_seen: datetime


@dataclass(frozen=True)
class HostConfiguration:
    claude_desktop: str  # JSON
    claude_code: str  # a shell command


def record_visit(desk: Desk, visit: Visit) -> None:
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
    """A host has its own working folder and passes on almost no environment, so everything is spelt out."""
    environment = {"ROUTE_DB": str(desk.path)}
    if road_server := os.environ.get("OSRM_URL"):
        environment["OSRM_URL"] = road_server
    # -P: a folder named `data` in the host's working folder must not take the place of our package.
    arguments = ["-P", "-m", "mcp_server"]
    server = {"command": sys.executable, "args": arguments, "env": environment}
    variables = [word for name, value in environment.items() for word in ("--env", f"{name}={value}")]
    # --scope ends the list that --env takes, which would otherwise swallow the server's name.
    command = ["claude", "mcp", "add", *variables, "--scope", "user", "routedesk", "--", sys.executable]
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return HostConfiguration(
        claude_desktop=json.dumps({"mcpServers": {"routedesk": server}}, indent=2, ensure_ascii=False),
        claude_code=quoted([*command, *arguments]),
    )
