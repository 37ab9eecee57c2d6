"""The `routedesk` command."""

import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App

# Name, function and summary. A command's module is imported only when that command is asked for.
COMMANDS: list[tuple[str, str, str]] = [
    ("import", "console.commands.import_file:import_file", "Import orders, a fleet, zones or results."),
    ("export", "console.commands.export:export", "Write a day's plan and results to a file."),
    ("map", "console.commands.map_file:map_file", "Download or load a map, for roads and addresses."),
    ("plan", "console.commands.plan:plan", "Plan the routes of a date."),
    ("compare", "console.commands.compare:compare", "Compare plans for other fleets or objectives."),
    ("sheets", "console.commands.sheets:sheets", "Write or print a day's route sheets."),
    ("serve", "web.command:serve", "Serve the drivers' and customers' pages."),
    ("messages", "console.commands.messages:messages", "Send mail and SMS to customers and drivers."),
    ("docs", "console.commands.docs:docs", "Add, list, search and remove accounts' documents."),
    ("call", "console.commands.call:call", "Run any tool, with its arguments as JSON."),
    ("mcp-config", "console.commands.mcp_config:mcp_config", "Print the configuration for an LLM host."),
    ("mcp-bundle", "console.commands.mcp_config:mcp_bundle", "Write a bundle for Claude Desktop."),
    ("backup", "console.commands.backup:backup", "Copy the database, or put a copy back."),
    ("solve", "console.commands.solve:solve", "Solve a VRPLIB instance."),
]


def _version() -> str:
    from importlib.metadata import version

    return version("routedesk")


def _open_console() -> None:
    from console.app import run

    if sys.platform == "win32":  # where a compile that the console's server starts would end with it
        from dispatch.week.planning.tool import warm_up

        warm_up(load=False)
    run()


def command_line() -> App:
    app = App(
        name="routedesk",
        help="Plan and run a delivery day. Without a command, open the console.",
        usage="Usage: routedesk [COMMAND]",
        version=_version,
        help_format="plaintext",
        result_action="return_value",
    )
    app.default(_open_console)
    for position, (name, function, summary) in enumerate(COMMANDS):
        app.command(function, name=name, help=summary, sort_key=position)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: what the command returns, 1 after a refusal, 130 after Ctrl+C."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe gets UTF-8 whatever the system's code page
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        status = command_line()(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as after `| head`; what is still buffered must go somewhere
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        from dispatch.core.arguments import clean_text
        from dispatch.core.errors import DispatchError

        if not isinstance(error, DispatchError | OSError):
            raise
        print("routedesk:", "\n".join(map(clean_text, str(error).splitlines())), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
