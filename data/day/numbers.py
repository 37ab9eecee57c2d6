"""The numbers by which a driver knows the stops, and marks the crates.

Until a route has a sheet or a link, a stop's number is its position. From then on it keeps its number,
wherever it moves and however often it is tried. A new stop gets a number that the route has never had.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from data.day.plans import StopRow, routes_on, stops_of
from data.store.connection import Database


class StopNumbers(NamedTuple):
    numbers: Mapping[str, int]  # by subject, including the stops that have since been taken off
    in_order: int  # the numbers up to this one were given in the order of the route

    @classmethod
    def by_position(cls, stops: Sequence[StopRow]) -> "StopNumbers":
        pairs = zip(_subjects(stops), stops, strict=True)
        return cls({subject: stop.position for subject, stop in pairs}, len(stops))

    def extended(self, stops: Sequence[StopRow]) -> "StopNumbers":
        """Give the stops that have no number the next ones. A new break gets none."""
        known = self.numbers
        new = dict.fromkeys(each for each in _subjects(stops) if each not in known and not _is_break(each))
        first = max(known.values(), default=0) + 1
        return self._replace(numbers={**known, **{each: n for n, each in enumerate(new, first)}})

    def of(self, stops: Sequence[StopRow]) -> list[int | None]:
        return list(map(self.extended(stops).numbers.get, _subjects(stops)))

    def of_door(self, kind: str, delivery_id: str) -> int | None:
        return self.numbers.get(f"{kind} {delivery_id}")

    def is_scrambled(self, stops: Sequence[StopRow]) -> bool:
        """Tell whether the stops that were numbered together have changed their order, or are all gone."""
        doors = self.of([stop for stop in stops if stop.delivery_id])
        first = [number for number in doors if number and number <= self.in_order]
        return not first or first != sorted(first)


def _subjects(stops: Sequence[StopRow]) -> list[str]:
    """Name each stop by its order, or else as the first, second or later one of its kind and source."""
    subjects, seen = [], Counter[str]()
    for stop in stops:
        subject = " ".join(filter(None, (stop.kind, stop.delivery_id or stop.source_id)))
        if not stop.delivery_id:
            seen[subject] += 1
            subject += f" {seen[subject]}"
        subjects.append(subject)
    return subjects


def _is_break(subject: str) -> bool:
    return subject.startswith("break ")


def numberings_on(db: Database, date: str, vehicle_id: str | None = None) -> dict[str, StopNumbers]:
    """Return, by vehicle, the numbers that drivers have been given on that date."""
    query = "SELECT vehicle_id, numbers, in_order FROM stop_numbers WHERE date = ?"
    rows = db.execute(f"{query} AND vehicle_id = coalesce(?, vehicle_id)", (date, vehicle_id))
    return {name: StopNumbers(json.loads(numbers), in_order) for name, numbers, in_order in rows}


def put_numbering(db: Database, date: str, vehicle_id: str, numbering: StopNumbers) -> None:
    values = date, vehicle_id, json.dumps(numbering.numbers), numbering.in_order
    db.execute("INSERT OR REPLACE INTO stop_numbers VALUES (?, ?, ?, ?)", values)


def fix_numbers(db: Database, date: str, vehicle_ids: Iterable[str]) -> None:
    """Make the present numbers of these routes last, unless they do already."""
    wanted = set(vehicle_ids) - numberings_on(db, date).keys()
    routes = [row for row in routes_on(db, date).values() if row.vehicle_id in wanted]
    stops = stops_of(db, (row.id for row in routes))
    for row in routes:
        put_numbering(db, date, row.vehicle_id, StopNumbers.by_position(stops[row.id]))
