"""Whether ETAs come true in simulated towns: 20 days are played, and the plans of the next 5 are judged.

    python -m benchmarks.etas [tuning | held-out | TOWN ...] [--repeats 1] [--keep FOLDER]

Each judged day is planned three ways: with learning, without it, and informed of the town's true traffic and
doors. Each plan is driven 40 times, in other weather and with other luck; the office hears of one more drive.
A repeat is the same town with other customers.
`--keep` stores each town's first 20 days in that folder, and uses them again if they are there.
"""

import argparse
import random
import shutil
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.etas.drivers import Record, Trip, minute_of
from benchmarks.etas.office import Office, working_day
from benchmarks.etas.scores import HEADING, Score, row
from benchmarks.etas.towns import TOWNS, Town

PLAYED, JUDGED, DRIVES = 20, 5, 40
ITERATIONS_PLAYED, ITERATIONS_JUDGED = 1000, 10_000
MIDDAY = "11:00"


def play(town: Town, database: Path) -> None:
    office = Office(town, database)
    for date in map(working_day, range(PLAYED)):
        plan = office.plan(date, iterations=ITERATIONS_PLAYED)
        office.hear(office.send_out(plan, random.Random(f"{town.name} {date} driven"))[1])
    office.desk.close()


def judge(town: Town, past: Path, folder: Path) -> dict[str, Score]:
    offices = {
        "learned": Office(town, Path(shutil.copy(past, folder / "learned.db"))),
        "plain": Office(town, folder / "plain.db", learning=False),
        "informed": Office(town, folder / "informed.db", learning=False, informed=True),
    }
    scores = {name: Score() for name in (*offices, "midday")}
    for date in map(working_day, range(PLAYED, PLAYED + JUDGED)):
        for name, office in offices.items():
            plan = office.plan(date, iterations=ITERATIONS_JUDGED)
            for number in range(DRIVES):
                scores[name].add_day(plan, office.drive(plan, random.Random(f"{town.name} {date} {number}")))
            if name == "learned":
                trips, heard = office.send_out(plan, random.Random(f"{town.name} {date} driven"))
                office.hear(heard, until=MIDDAY)
                _judge_the_rest(office.call("get_plan", date=date), trips, scores["midday"])
                office.hear(heard, after=MIDDAY)
    for office in offices.values():
        office.desk.close()
    return scores


def _judge_the_rest(plan: Record, trips: list[Trip], score: Score) -> None:
    stops = {stop["delivery_id"]: stop for route in plan["routes"] for stop in route["stops"]}
    for call in (call for trip in trips for call in trip.calls if call.started > minute_of(MIDDAY)):
        score.add_stop(stops[call.stop["delivery_id"]], call)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("towns", nargs="*", default=["tuning", "held-out"])
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    groups: dict[str, dict[str, Score]] = defaultdict(lambda: defaultdict(Score))
    print(HEADING)
    for town in TOWNS:
        if not {town.name, group := "held-out" if town.held_out else "tuning"} & {*arguments.towns}:
            continue
        scores: dict[str, Score] = defaultdict(Score)
        for twin in (replace(town, name=town.name + "+" * repeat) for repeat in range(arguments.repeats)):
            with tempfile.TemporaryDirectory() as folder:
                if not (past := (arguments.keep or Path(folder)) / f"{twin.name}-past.db").exists():
                    play(twin, past)
                for name, score in judge(twin, past, Path(folder)).items():
                    scores[name] += score
        print(row(f"{town.name} ({group})", scores), flush=True)
        for name, score in scores.items():
            groups[group + ", nothing to learn" * (not town.has_lessons)][name] += score
    for group, scores in groups.items():
        print(row(f"all {group}", scores))
    for group, scores in groups.items():
        print(f"\nChances, {group}:", *scores["learned"].bands(DRIVES), sep="\n  ")


if __name__ == "__main__":
    main()
