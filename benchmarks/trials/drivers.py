"""Drivers report from their pages while a day is planned and the server is killed.

    python -m benchmarks.trials.drivers [--drivers 200] [--every 10] [--seconds 120] [--kills 3] [--console]

Each driver does as the page does: sends a report until it is taken, and then fetches the page. One report in
ten has a photo, and one in five is sent twice. Meanwhile another process plans a day of 1,000 orders, again
and again. Every report that was taken must have been applied exactly once. With --console, the real console
is open on the day, and the time from a report to its showing there is measured too.
"""

import argparse
import asyncio
import gzip
import io
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlsplit

from PIL import Image

from benchmarks.days import STOPS_PER_VEHICLE, make_day
from benchmarks.trials.audit import faults_in
from data.deliveries import deliveries_on
from dispatch.catalog import call
from dispatch.clock import days_after
from dispatch.day.views.read import read_plan
from dispatch.desk import CONSOLE, Desk
from dispatch.road.oversight import list_reports
from dispatch.road.sharing import get_links

PLANNED_MEANWHILE = 1_000
_BOUNDARY = b"----drivers"


class Trial:
    def __init__(self, desk: Desk, drivers: int) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        zone = f"Etc/GMT{(datetime.now(UTC).hour - 9 + 12) % 24 - 12:+}"  # where it is now about nine
        call(desk, "update_settings", {"listen_on": f"127.0.0.1:{self.port}", "timezone": zone})
        self.desk, self.date = desk, desk.today()
        day = make_day(drivers * STOPS_PER_VEHICLE, self.date)
        for vehicle in day.vehicles:
            vehicle["max_stops"] = STOPS_PER_VEHICLE  # so that every driver has a route
        day.save(desk)
        call(desk, "plan_routes", {"date": self.date, "engine": "savings", "now": "00:00"})
        tomorrow = make_day(PLANNED_MEANWHILE, days_after(self.date, 1)).deliveries
        call(desk, "save_deliveries", {"deliveries": tomorrow})
        paths = {each.route_id: urlsplit(each.url).path for each in get_links(desk, self.date).routes}
        self.routes = {
            paths[route.route_id]: [stop.delivery_id for stop in route.stops or () if stop.delivery_id]
            for route in read_plan(desk, self.date).routes
        }
        self.photo = _photo()
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.sent_at: dict[str, float] = {}  # by order, when the report that was taken set out
        self.retries = self.plans = self.page_bytes = self.packed_bytes = 0
        self.down: list[tuple[float, float]] = []

    async def start(self) -> None:
        self.server = await self._python("-m", "web", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        while not await self._request(b"GET", "/page.css"):
            await asyncio.sleep(0.05)

    async def kill(self, kills: int, seconds: float) -> None:
        for _ in range(kills):
            await asyncio.sleep(seconds / (kills + 1) * random.uniform(0.7, 1))
            killed = time.monotonic()
            self.server.kill()
            await self.server.wait()
            await self.start()
            self.down.append((killed, time.monotonic()))

    async def plan(self, until: float) -> None:
        script = "import sys; from console.cli import main; sys.exit(main())"
        while time.monotonic() < until:
            planner = await self._python(
                "-c", script, "plan", days_after(self.date, 1), stdout=subprocess.DEVNULL
            )
            assert await planner.wait() == 0
            self.plans += 1

    async def drive(self, path: str, every: float, until: float) -> None:
        chance = random.Random(path)
        due = time.monotonic() + chance.uniform(0, every)
        for order in self.routes[path]:
            if due > until:
                return
            await asyncio.sleep(due - time.monotonic())
            due += every
            fields = {"id": order.encode(), "kind": b"delivered", "delivery_id": order.encode()}
            if chance.random() < 0.2:  # a failure may be repeated, so a double would show as an attempt
                fields["kind"] = b"failed"
            photo = self.photo if chance.random() < 0.1 else None
            for _ in range(1 + (chance.random() < 0.2)):
                while not await self._report(path, fields, photo):
                    self.retries += 1
                    await asyncio.sleep(chance.uniform(0, every))
            if page := await self._request(b"GET", path, kind="page"):
                self.packed_bytes = max(self.packed_bytes, len(page[1]))
                self.page_bytes = max(self.page_bytes, len(gzip.decompress(page[1])))

    async def watch(self) -> None:
        from console.app import Console

        with Desk.open(self.desk.path, actor=CONSOLE, result_chars=None) as desk:
            console, shown = Console(desk, serve=False), set()
            async with console.run_test():
                console.go_to(self.date)
                while True:
                    await asyncio.sleep(0.02)
                    for report in console.day.road.reports if console.day.road else ():
                        if report.delivery_id in self.sent_at and report.delivery_id not in shown:
                            shown.add(report.delivery_id)
                            self.seconds["in the console"].append(
                                time.monotonic() - self.sent_at[report.delivery_id]
                            )

    def faults(self) -> list[str]:
        stored = Counter(
            each.delivery_id
            for each in list_reports(self.desk, self.date, 10**6).reports
            if each.state == "applied"
        )
        attempts = Counter({row.id: len(row.attempts) for row in deliveries_on(self.desk.db, self.date)})
        return [
            f"{order}: taken {order in self.sent_at}, applied {stored[order]}, attempts {attempts[order]}"
            for order in attempts
            if not stored[order] == attempts[order] == (order in self.sent_at)
        ] + faults_in(self.desk.path)

    async def _report(self, path: str, fields: dict[str, bytes], photo: bytes | None) -> bool:
        parts = [b'name="%s"\r\n\r\n%s' % (name.encode(), value) for name, value in fields.items()]
        parts += [b'name="photo"; filename="photo"\r\n\r\n' + photo] if photo else []
        body = b"".join(
            b"--%s\r\nContent-Disposition: form-data; %s\r\n" % (_BOUNDARY, part) for part in parts
        )
        began = time.monotonic()
        answer = await self._request(
            b"POST", path, body + b"--%s--\r\n" % _BOUNDARY, "with a photo" if photo else "report"
        )
        assert not answer or answer[0] == 204, answer
        if answer:
            self.sent_at.setdefault(fields["delivery_id"].decode(), began)
        return bool(answer)

    async def _request(
        self, method: bytes, path: str, body: bytes = b"", kind: str = ""
    ) -> tuple[int, bytes] | None:
        """By hand, since a client library would use more of the machine than the server does."""
        head = (
            b"%s %s HTTP/1.0\r\nAccept: text/plain\r\nAccept-Encoding: gzip\r\nContent-Length: %d\r\n"
            b"Content-Type: multipart/form-data; boundary=%s\r\n\r\n"
        ) % (method, path.encode(), len(body), _BOUNDARY)
        began = time.monotonic()
        try:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            writer.write(head + body)
            answer = await reader.read()
            writer.close()
        except OSError:
            return None
        if answer and kind:
            self.seconds[kind].append(time.monotonic() - began)
        head, _, body = answer.partition(b"\r\n\r\n")
        return (int(head.split()[1]), body) if body or b" 204 " in head else None

    async def _python(self, *arguments: str, **streams: int) -> asyncio.subprocess.Process:
        environment = os.environ | {"ROUTE_DB": str(self.desk.path)}
        return await asyncio.create_subprocess_exec(sys.executable, *arguments, env=environment, **streams)


def _photo() -> bytes:
    """As a phone sends it, made smaller already."""
    file = io.BytesIO()
    Image.effect_noise((320, 240), 60).resize((1280, 960)).convert("RGB").save(file, "JPEG", quality=85)
    return file.getvalue()


async def run(trial: Trial, options: argparse.Namespace) -> None:
    await trial.start()
    watching = asyncio.create_task(trial.watch()) if options.console else None
    try:
        await asyncio.sleep(5 * options.console)
        until = time.monotonic() + options.seconds
        planning = asyncio.create_task(trial.plan(until))
        drivers = (trial.drive(path, options.every, until) for path in trial.routes)
        await asyncio.gather(trial.kill(options.kills, options.seconds), *drivers)
        ended = time.monotonic()
        while any(each.state == "waiting" for each in list_reports(trial.desk, trial.date, 1).reports):
            await asyncio.sleep(0.1)
        print(f"The last report was applied {time.monotonic() - ended:.1f} s after the drivers had finished.")
        await planning
    finally:
        if watching:
            watching.cancel()
        await trial.server.communicate(b"")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"drivers": 200, "every": 10, "seconds": 120, "kills": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--console", action="store_true")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Desk.open(Path(folder, "routedesk.db"), sample=False, result_chars=None) as desk,
    ):
        trial = Trial(desk, options.drivers)
        asyncio.run(run(trial, options))
        faults = trial.faults()
    print(f"{len(trial.routes)} drivers, {len(trial.sent_at)} reports, {trial.plans} plans meanwhile")
    print(f"{trial.retries} sendings failed; down for {[round(up - down, 1) for down, up in trial.down]} s")
    print(f"The largest page has {trial.page_bytes:,} bytes, and {trial.packed_bytes:,} as sent.")
    for kind, seconds in sorted(trial.seconds.items()):
        cuts = quantiles(seconds, n=100, method="inclusive")
        median, slow, most = (f"{each * 1000:.0f} ms" for each in (cuts[49], cuts[94], max(seconds)))
        print(f"{kind:>15}: {len(seconds):5} times, median {median}, 95% {slow}, most {most}")
    print(*faults[:20] or ["Nothing was lost or doubled."], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
