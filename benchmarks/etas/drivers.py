"""A driver follows a route through a town, and tells the office what the town's habits let through."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks.etas.towns import Customer, Place, Town, around_one

DEPOT: Place = (-2.0, -1.0)

Record = dict[str, Any]


class Call(NamedTuple):
    stop: Record  # as the plan had it
    customer: Customer
    arrived: float
    started: float
    finished: float

    @property
    def late(self) -> bool:
        return self.customer.window is not None and int(self.started) > self.customer.window[1]


class Trip(NamedTuple):
    calls: list[Call]
    km: float
    minutes: float


def minute_of(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:5])


def clock_of(minute: float) -> str:
    return f"{int(minute) // 60:02}:{int(minute) % 60:02}"


def drive(
    town: Town, route: Record, customers: dict[str, Customer], weather: float, chance: random.Random
) -> Trip:
    """Stops are served in the plan's order, and none before its window opens."""
    habits, briskness = town.habits, around_one(chance, town.day_noise)
    due = minute_of(route["departure"])
    now = due + chance.random() + habits.late_start_min * chance.expovariate(1)
    pause_at = chance.uniform(10 * 60, 13 * 60) if chance.random() < habits.pauses else None
    here, km, calls = DEPOT, 0.0, []
    for stop in [*route["stops"], None]:
        if stop and stop["kind"] == "break":
            now += minute_of(stop["departure"]) - minute_of(stop["eta"])
            continue
        if pause_at and now >= pause_at:
            now, pause_at = now + chance.uniform(15, 30), None
        customer = customers[stop["delivery_id"]] if stop else None
        there = customer.place if customer else DEPOT
        road = town.empty_road_min(here, there) * weather * around_one(chance, town.leg_noise)
        for _ in range(4):
            now += road / 4 * town.traffic(now + road / 8)
        here, km = there, km + town.road_km(here, there)
        if stop and customer:
            arrived, started = now, max(now, customer.window[0] if customer.window else 0)
            now = started + customer.minutes * briskness * around_one(chance, town.door_noise)
            calls.append(Call(stop, customer, arrived, started, now))
    return Trip(calls, km, now - due)


def _delivered(call: Call) -> Record:
    return {"delivery_id": call.stop["delivery_id"], "status": "delivered"}


def reports(town: Town, calls: list[Call], chance: random.Random) -> Iterator[Record]:
    """A report without `at` has no time of its own."""
    habits = town.habits
    silent, batches, arrivals = (
        chance.random() < share for share in (habits.silent, habits.batches, habits.arrivals)
    )
    if habits.evenings and chance.random() < habits.evenings:
        for number, call in enumerate(calls):
            at = clock_of(19 * 60 + 1.5 * number)
            yield _delivered(call) | {"at": at} | ({"arrived_at": at} if arrivals else {})
        return
    if habits.double_taps and chance.random() < habits.double_taps:
        for call in calls:
            yield _delivered(call) | dict.fromkeys(("at", "arrived_at"), clock_of(call.finished))
        return
    waiting = list(calls)
    while waiting:
        count = chance.randint(1, 5) if batches else 1
        batch, waiting = waiting[:count], waiting[count:]
        for call in batch:
            report = _delivered(call)
            if silent:
                yield report
            elif chance.random() < habits.forgets:
                if chance.random() < 0.5:
                    yield report | {"at": clock_of(call.finished + chance.uniform(20, 180))}
            elif arrivals and not batches:
                yield report | {"at": clock_of(call.finished), "arrived_at": clock_of(call.arrived)}
            else:
                yield report | {"at": clock_of(batch[-1].finished + chance.expovariate(3))}
