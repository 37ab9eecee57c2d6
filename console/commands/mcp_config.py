"""`routedesk mcp-config`."""

import sys
from typing import Literal


def mcp_config(host: Literal["claude-desktop", "claude-code"] | None = None, /) -> None:
    """Print the configuration that connects an LLM host to this database.

    Parameters
    ----------
    host
        Print only this host's, with nothing around it.
    """
    from dispatch.desk import Desk
    from dispatch.hosts import host_configuration

    with Desk.open() as desk:
        configuration = host_configuration(desk)
    if host is None:
        _explain("Claude Desktop and most other hosts: add this to claude_desktop_config.json, then restart.")
        print(configuration.claude_desktop, flush=True)
        _explain("\nClaude Code: run this.")
        print(configuration.claude_code)
    else:
        print(configuration.claude_code if host == "claude-code" else configuration.claude_desktop)


def _explain(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
