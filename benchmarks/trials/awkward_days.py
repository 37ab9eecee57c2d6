"""Plan days that are hard to finish on time, and check the time limit and cancelling.

    python -m benchmarks.trials.awkward_days [--sizes 100 500 1000 5000] [--limit 5] [--kinds ...]

`plan_routes` should end within its limit plus 10% plus 0.5 s. "Deaf" is the longest that it went without
looking for a cancel, which should be under 0.5 s; a second run is cancelled half-way, and must store nothing.
`!` marks a missed target, and the exit status is then 1.
"""

import argparse
import random
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from benchmarks.days import CENTRE, Day, Record, make_day, scratch_desk
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from solver.engine_choice import LARGEST_FOR_ORTOOLS, engine_for

DATE = "2031-03-17"
CANCEL_S = 0.5
_READY = ("07:00", "09:00", "10:00")


def too_many(day: Day, chance: random.Random) -> Day:
    return replace(day, vehicles=day.vehicles[: max(1, len(day.vehicles) // 4)])


def ready_times(day: Day, chance: random.Random) -> Day:
    vehicles = [vehicle | {"max_trips": 2} for vehicle in day.vehicles[: max(1, len(day.vehicles) // 2)]]
    orders = [order | {"ready_at": chance.choice(_READY)} for order in day.deliveries]
    return replace(day, vehicles=vehicles, deliveries=orders)


def priorities(day: Day, chance: random.Random) -> Day:
    levels = chance.sample(range(len(day.deliveries)), len(day.deliveries))
    orders = [order | {"priority": level} for order, level in zip(day.deliveries, levels, strict=True)]
    return replace(too_many(day, chance), deliveries=orders)


def long_routes(day: Day, chance: random.Random) -> Day:
    """Close orders of two minutes, with three priorities and ready times, and 250 for each van."""

    def order(number: int) -> Record:
        lat, lon = (degrees + chance.uniform(-0.005, 0.005) for degrees in CENTRE)
        details = {"service_min": 2, "priority": chance.randrange(3), "ready_at": chance.choice(_READY)}
        return {
            "id": f"A{number}",
            "date": DATE,
            "lat": lat,
            "lon": lon,
            "weight_kg": 1,
            "units": 0,
            **details,
        }

    count = len(day.deliveries)
    return replace(day, vehicles=day.vehicles[: max(1, count // 250)], deliveries=[*map(order, range(count))])


KINDS: dict[str, Callable[[Day, random.Random], Day]] = {
    kind.__name__: kind for kind in (too_many, ready_times, priorities, long_routes)
}


class CancelledError(Exception):
    pass


def cancel_delay(desk: Desk, arguments: Record, after: float) -> float:
    due = time.perf_counter() + after

    def check() -> None:
        if time.perf_counter() >= due:
            raise CancelledError

    try:
        call(replace(desk, check_cancelled=check), "plan_routes", arguments)
    except CancelledError:
        return time.perf_counter() - due
    raise SystemExit("A plan was stored although it was cancelled.")


def measure(desk: Desk, arguments: Record) -> tuple[float, float, float, int]:
    """Seconds in all, the longest deaf stretch, the delay of a cancel, and the orders left out."""
    looks = [time.perf_counter()]
    listening = replace(desk, check_cancelled=lambda: looks.append(time.perf_counter()))
    plan = call(listening, "plan_routes", arguments | {"dry_run": True}).model_dump()
    seconds = time.perf_counter() - looks[0]
    deaf = max(later - earlier for earlier, later in pairwise(looks))
    return (
        seconds,
        deaf,
        cancel_delay(desk, arguments, (looks[-1] - looks[0]) / 2),
        plan["totals"]["unassigned"],
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 500, 1000, 5000])
    parser.add_argument("--limit", type=float, default=5.0)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    options = parser.parse_args()
    engine_for(options.engine, LARGEST_FOR_ORTOOLS, lambda progress: False)  # a first compile is not timed
    arguments = {"date": DATE, "time_limit_s": options.limit, "engine": options.engine}
    targets, missed = (1.1 * options.limit + 0.5, CANCEL_S, CANCEL_S), False
    print("| Day | Orders | Left out | Seconds | Deaf, s | Cancel, s |\n" + "| --- " * 6 + "|")
    for size in options.sizes:
        for kind in options.kinds:
            with scratch_desk() as desk:
                KINDS[kind](make_day(size, DATE), random.Random(size)).save(desk)
                *figures, left_out = measure(desk, arguments)
            cells = [f"{each:.2f}{'!' * (each > most)}" for each, most in zip(figures, targets, strict=True)]
            missed |= "!" in "".join(cells)
            print(f"| {kind.replace('_', ' ')} | {size:,} | {left_out:,} | {' | '.join(cells)} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
