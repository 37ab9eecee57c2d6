"""`routedesk mcp-config` and `routedesk mcp-bundle`."""

import sys
from pathlib import Path
from typing import Literal

Host = Literal["claude-desktop", "claude-code", "vscode", "cursor"]

_STEPS: dict[Host, str] = {
    "claude-desktop": "Claude Desktop: install the file that `routedesk mcp-bundle` writes. Or, as for most "
    "other hosts, add this to its configuration (claude_desktop_config.json) and restart it.",
    "claude-code": "Claude Code: run this.",
    "vscode": 'VS Code: run "MCP: Open User Configuration", and add this.',
    "cursor": "Cursor: add this to .cursor/mcp.json in your home folder.",
}


def mcp_config(host: Host | None = None, /) -> None:
    """Print the configuration that connects an LLM host to this database.

    Parameters
    ----------
    host
        Print only this host's, with nothing around it.
    """
    from dispatch.core.desk import Desk
    from dispatch.office.hosts import host_configuration

    with Desk.open() as desk:
        configuration = host_configuration(desk)
    for each in [host] if host else _STEPS:
        if not host:
            print(f"\n{_STEPS[each]}", file=sys.stderr, flush=True)
        print(getattr(configuration, each.replace("-", "_")), flush=True)


def mcp_bundle(file: Path = Path("routedesk.mcpb"), /) -> None:
    """Write a bundle that adds routedesk, with this database, to Claude Desktop on this computer.

    Parameters
    ----------
    file
        The file to write, or a folder for it.
    """
    from dispatch.core.desk import Desk
    from dispatch.office.bundle import write_bundle

    file = file.expanduser().absolute()
    if file.is_dir():
        file /= "routedesk.mcpb"
    elif file.suffix != ".mcpb":
        file = file.with_name(f"{file.name}.mcpb")
    with Desk.open() as desk:
        written = write_bundle(desk, file)
    print(f"Wrote {written}. Open it with Claude Desktop, or drop it on Settings > Extensions there.")
