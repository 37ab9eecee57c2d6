"""`routedesk-mcp`, also `python -m mcp_server`."""

import argparse
import gc
import os
import sys


def main() -> int:
    parent = os.getppid()
    parser = argparse.ArgumentParser(
        prog="routedesk-mcp",
        description="Serve routedesk's tools to an MCP host, on standard input and output. "
        "The database is ROUTE_DB. `routedesk mcp-config` prints a host's configuration.",
    )
    parser.add_argument(
        "--dispatcher", action="store_true", help="for the console only: lifts the limits that hosts have"
    )
    dispatcher = parser.parse_args().dispatcher
    if os.isatty(0):
        print(
            "Waiting for an MCP host. To connect one, see `routedesk mcp-config`. Ctrl+C ends.",
            file=sys.stderr,
        )
    try:
        gc.disable()  # collecting among the SDK's many new classes frees nothing, and delays the first answer
        from mcp_server.server import serve_stdio

        gc.freeze()
        gc.set_threshold(50_000)  # a large day is many small records, and few of them are in cycles
        gc.enable()
        serve_stdio(console=parent if dispatcher else None)
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
