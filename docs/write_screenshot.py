"""Write docs/console.svg: the real console on the sample day, in the middle of the morning."""

import asyncio
import re
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from console.app import Console
from dispatch.core.catalog import call
from dispatch.core.desk import CONSOLE, Desk
from dispatch.day.views.board import Board
from dispatch.day.views.read import read_plan

DATE, NOW = "2026-08-30", "10:20"
SIZE = 164, 40


def run_the_morning(desk: Desk) -> None:
    def at(time: str) -> Desk:
        return replace(desk, clock=lambda: datetime.fromisoformat(f"{DATE} {time}"))

    call(at("06:30"), "plan_routes", {"date": DATE, "engine": "search"})
    call(at("06:30"), "dispatch_routes", {"date": DATE})
    shipments = {line.id for line in Board(desk, DATE).deliveries.values() if line.awaits_pickup}
    stops = (stop for route in read_plan(desk, DATE).routes for stop in route.stops or [])
    for stop in sorted(stops, key=lambda stop: stop.departure):
        if stop.delivery_id and stop.departure < NOW:
            status = "in_transit" if stop.kind == "pickup" and stop.delivery_id in shipments else "delivered"
            report = {"delivery_id": stop.delivery_id, "date": DATE, "status": status}
            call(at(stop.departure), "update_delivery_status", report)


async def photograph(desk: Desk) -> str:
    console = Console(desk)
    async with console.run_test(size=SIZE) as pilot:
        busiest = max(console.day.routes.values(), key=lambda route: route.finished)
        await pilot.press("5", *["down"] * list(console.day.routes.values()).index(busiest), "enter")
        while console.server.state in ("off", "starting"):
            await pilot.pause(0.1)
        await pilot.pause(1.2)
        return console.export_screenshot(title="routedesk", simplify=True)


def main() -> None:
    now = datetime.fromisoformat(f"{DATE} {NOW}")
    with (
        tempfile.TemporaryDirectory() as folder,
        Desk.open(Path(folder, "day.db"), actor=CONSOLE, clock=lambda: now, result_chars=None) as desk,
    ):
        run_the_morning(desk)
        picture = asyncio.run(photograph(desk))
    # So that it fetches no font, and so that viewers other than browsers keep its spaces.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = picture.replace("<text ", '<text xml:space="preserve" ')
    Path(__file__).with_name("console.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
