"""What it does to the ETAs and the on-time rate if one driver in three reports times that are not true.

    python -m benchmarks.etas.false_times [TOWN ...]

Each town is played for 15 days with each habit. The next 3 days' plans are each driven 40 times.
Errors are in minutes.
"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.etas.office import Office, working_day
from benchmarks.etas.scores import Score
from benchmarks.etas.towns import TOWNS, Town

PLAYED, JUDGED, DRIVES, ITERATIONS = 15, 3, 40, 1000
HABITS = {
    "its usual ones": {},
    "in the evening": {"evenings": 1 / 3},
    "both taps at once": {"double_taps": 1 / 3},
}


def measure(town: Town, database: Path) -> str:
    office, past, later = Office(town, database), Score(), Score()
    windows = 0
    for date in map(working_day, range(PLAYED)):
        plan = office.plan(date, iterations=ITERATIONS)
        trips, heard = office.send_out(plan, random.Random(f"{town.name} {date} driven"))
        office.hear(heard)
        past.add_day(plan, trips)
        windows += sum(bool(call.customer.window) for trip in trips for call in trip.calls)
    period = f"{working_day(0)}..{working_day(PLAYED - 1)}"
    rate, error = (
        office.call("query_data", metric=name, time_range=period) for name in ("on_time_rate", "eta_error")
    )
    assumed = office.desk.db.execute("SELECT avg(time_source = 'assumed') FROM attempts").fetchone()[0]
    for date in map(working_day, range(PLAYED, PLAYED + JUDGED)):
        plan = office.plan(date, iterations=ITERATIONS)
        for number in range(DRIVES):
            later.add_day(plan, office.drive(plan, random.Random(f"{town.name} {date} {number}")))
    office.desk.close()
    on_time = f"{rate['value']:.1f}% / {1 - past.late / windows:.1%}"
    return f"{assumed:.1%} | {on_time} | {error['value']:.1f} / {past.error:.1f} | {later.error:.1f}"


def main() -> None:
    print("| Town | Reports | Assumed | On time: shown / true | ETA error: shown / true | Later ETA error |")
    print("| --- " * 6 + "|")
    for town in (town for town in TOWNS if town.name in (sys.argv[1:] or ("morning", "mild"))):
        for name, habit in HABITS.items():
            with tempfile.TemporaryDirectory() as folder:
                figures = measure(
                    replace(town, habits=town.habits._replace(**habit)), Path(folder, "town.db")
                )
            print(f"| {town.name} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
