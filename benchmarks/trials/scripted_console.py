"""The real console without a terminal, as a victim for `kills`. It takes tool calls as a server would.

Edits go to the console's own desk and long jobs to its background server, as they do from the keyboard.
"""

import asyncio
import json
import sys

from textual.pilot import Pilot

from console.app import Console
from dispatch.core.catalog import call, catalog
from dispatch.core.desk import CONSOLE, Desk

LONG_JOBS = ("import_table", "plan_routes")


async def obey(pilot: Pilot[None]) -> None:
    app = pilot.app
    assert isinstance(app, Console)
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        if request["method"] == "tools/call":
            tool, arguments = request["params"]["name"], request["params"]["arguments"]
            if tool in LONG_JOBS:
                await app.job(tool, tool, arguments, catalog()[tool].result)
            else:
                await app.call(call, tool, arguments)
            print(json.dumps({"id": request["id"], "result": {}}), file=sys.__stdout__, flush=True)
    app.exit()


if __name__ == "__main__":
    with Desk.open(actor=CONSOLE, result_chars=None) as desk:
        Console(desk).run(headless=True, auto_pilot=obey)
