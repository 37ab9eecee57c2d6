"""Drivers report from their pages while a day is planned and the server is killed.

    python -m benchmarks.trials.drivers [--drivers 200] [--every 10] [--seconds 120] [--kills 3]

Each driver does as the page does: sends a report until it is taken, and then fetches the page. One report in
ten has a photo, and one in five is sent twice. Meanwhile another process plans a day of 1,000 orders, again
and again. Every report that was taken must have been applied exactly once. With --console, the real console
is open on the day, and the time from a report to its showing there is measured too.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from statistics import quantiles

from benchmarks import phones
from benchmarks.days import STOPS_PER_VEHICLE, make_day, scratch_desk
from benchmarks.trials.audit import faults_in
from benchmarks.wire import ROUTEDESK, free_port, own_environment
from data.records.deliveries import deliveries_on
from dispatch.core.catalog import call
from dispatch.core.clock import days_after
from dispatch.core.desk import CONSOLE, Desk
from dispatch.reporting.oversight import list_reports

PLANNED_MEANWHILE = 1_000


class Trial:
    def __init__(self, desk: Desk, drivers: int) -> None:
        self.port = free_port()
        settings = {"listen_on": f"{phones.HOST}:{self.port}", "timezone": phones.morning_zone()}
        call(desk, "update_settings", settings)
        self.desk, self.date = desk, desk.today()
        day = make_day(drivers * STOPS_PER_VEHICLE, self.date)
        for vehicle in day.vehicles:
            vehicle["max_stops"] = STOPS_PER_VEHICLE  # so that every driver has a route
        day.save(desk)
        call(desk, "plan_routes", {"date": self.date, "engine": "savings", "now": "00:00"})
        tomorrow = make_day(PLANNED_MEANWHILE, days_after(self.date, 1)).deliveries
        call(desk, "save_deliveries", {"deliveries": tomorrow})
        self.routes = phones.open_orders(desk, self.date)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.sent_at: dict[str, float] = {}  # by order, when the report that was taken set out
        self.retries = self.plans = self.page_bytes = self.packed_bytes = 0
        self.down: list[tuple[float, float]] = []

    async def start(self) -> None:
        self.server = await self._start(
            sys.executable, "-m", "web", stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        while not await self._request(phones.fetch("/page.css")):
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
        while time.monotonic() < until:
            planner = await self._start(
                *ROUTEDESK, "plan", days_after(self.date, 1), stdout=subprocess.DEVNULL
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
            fields = {"id": order, "kind": "delivered", "delivery_id": order}
            if chance.random() < 0.2:  # a failure may be repeated, so a double would show as an attempt
                fields["kind"] = "failed"
            with_photo = chance.random() < 0.1
            for _ in range(1 + (chance.random() < 0.2)):
                while not await self._report(path, fields, with_photo):
                    self.retries += 1
                    await asyncio.sleep(chance.uniform(0, every))
            if page := await self._request(phones.fetch(path), "page"):
                self.packed_bytes = max(self.packed_bytes, len(page.body))
                self.page_bytes = max(self.page_bytes, len(page.text.encode()))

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

    async def _report(self, path: str, fields: dict[str, str], with_photo: bool) -> bool:
        message, began = phones.report(path, fields, with_photo=with_photo), time.monotonic()
        answer = await self._request(message, "with a photo" if with_photo else "report")
        assert not answer or answer.status == phones.TAKEN, answer
        if answer:
            self.sent_at.setdefault(fields["delivery_id"], began)
        return bool(answer)

    async def _request(self, message: bytes, kind: str = "") -> phones.Answer | None:
        began = time.monotonic()
        try:
            reader, writer = await asyncio.open_connection(phones.HOST, self.port)
            writer.write(message)
            received = await reader.read()
            writer.close()
        except OSError:
            return None
        if received and kind:
            self.seconds[kind].append(time.monotonic() - began)
        return phones.answer_in(received)

    async def _start(self, *command: str, **streams: int) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(*command, env=own_environment(self.desk.path), **streams)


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
    with scratch_desk(result_chars=None) as desk:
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
