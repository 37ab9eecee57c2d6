"""The numbers by which a driver knows the stops, and marks the crates.

Until a route has a sheet or a link, a stop's number is its position. From then on it keeps its number,
wherever it moves and however often it is tried. A new stop gets a number that the route has never had.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from data.day.plans import StopRow, routes_on, stops_of
from data.store.connection import Database

_PARCEL = "parcel "
_FORMER = "former "  # an earlier turn of a call, which an undo may bring back


class StopNumbers(NamedTuple):
    """A door is known by its order. A load or handover is known by its parcels, or else by its turn."""

    numbers: Mapping[str, int]  # by such names, including those of stops that have since been taken off
    in_order: int  # the numbers up to this one were given in the order of the route

    @classmethod
    def by_position(cls, stops: Sequence[StopRow]) -> "StopNumbers":
        named = zip(stops, _names(stops), strict=True)
        return cls({name: stop.position for stop, names in named for name in names}, len(stops))

    def of(self, stops: Sequence[StopRow]) -> list[int | None]:
        """Return the number of each stop. One that has none gets the next, unless it is a break."""
        names, fresh = _names(stops), count(max(self.numbers.values(), default=0) + 1)
        found = {at: self.numbers.get(names[at][0]) for at, stop in enumerate(stops) if not stop.source_id}
        found |= self._of_calls({at: names[at] for at, stop in enumerate(stops) if stop.source_id})
        given: dict[str, int] = defaultdict(fresh.__next__)
        return [
            found.get(at) or (None if stop.kind == "break" else given[names[at][0]])
            for at, stop in enumerate(stops)
        ]

    def _of_calls(self, names: dict[int, list[str]]) -> dict[int, int]:
        """Calls go by turn until one is added or dropped. Then a number stays with most of its parcels."""
        if {turn for turn, *_ in names.values()} == set(filter(_is_call, self.numbers)):
            return {at: self.numbers[turn] for at, (turn, *_) in names.items()}
        shares = Counter(
            (at, self.numbers[name])
            for at, (_, *own) in names.items()
            for name in own
            if name in self.numbers
        )
        with_parcels = {number for name, number in self.numbers.items() if name.startswith(_PARCEL)}
        by_turn = [
            (at, self.numbers.get(turn) or self.numbers.get(_FORMER + turn, 0))
            for at, (turn, *_) in names.items()
        ]
        found: dict[int, int] = {}
        for at, number in [
            *(pair for pair, _ in shares.most_common()),
            *((at, number) for at, number in by_turn if number not in with_parcels or not names[at][1:]),
        ]:
            if number and at not in found and number not in found.values():
                found[at] = number
        return found

    def extended(self, stops: Sequence[StopRow]) -> "StopNumbers":
        """Return these numbers with those that `of` gives to the stops."""
        named = zip(_names(stops), self.of(stops), strict=True)
        given = {name: number for names, number in named if number for name in names}
        kept = {_FORMER + name if _is_call(name) else name: number for name, number in self.numbers.items()}
        highest = max([0, *self.numbers.values(), *given.values()])  # which may lose its other names
        return self._replace(numbers={**kept, **given, "highest": highest})

    def of_door(self, kind: str, delivery_id: str) -> int | None:
        return self.numbers.get(f"{kind} {delivery_id}")

    def is_scrambled(self, stops: Sequence[StopRow]) -> bool:
        """Tell whether the stops that were numbered together have changed their order, or are all gone."""
        doors = (self.of_door(stop.kind, stop.delivery_id) for stop in stops if stop.delivery_id)
        first = [number for number in doors if number and number <= self.in_order]
        return not first or first != sorted(first)


def are_the_same(stops: Sequence[StopRow], others: Sequence[StopRow]) -> bool:
    """Tell whether two routes have the same stops in the same order, whatever their times and states."""
    what_it_is = attrgetter("kind", "delivery_id", "source_id", "trip")
    return list(map(what_it_is, stops)) == list(map(what_it_is, others))


def _is_call(name: str) -> bool:
    return name.startswith(("load ", "handover "))


def _names(stops: Sequence[StopRow]) -> list[list[str]]:
    """Name each stop by its order or by its turn, and a load or handover also by each of its parcels."""
    names, turns = [], Counter[str]()
    calls: dict[int, list[str]] = {}  # by trip
    for stop in stops:
        subject = " ".join(filter(None, (stop.kind, stop.delivery_id or stop.source_id)))
        turns[subject] += 1
        names.append([subject if stop.delivery_id else f"{subject} {turns[subject]}"])
        if stop.source_id:
            calls[stop.trip] = names[-1]
        elif stop.kind == "delivery" and stop.trip in calls:
            source = calls[stop.trip][0].rpartition(" ")[0]
            calls[stop.trip].append(f"{_PARCEL}{stop.delivery_id} {turns[subject]} of {source}")
    return names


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
