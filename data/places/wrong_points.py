"""The locations that a person has corrected, so that a list which still has them does not bring them back.

They are kept in the address book, under keys that begin with a mark which no address's key has.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from data.places.addresses import BookEntry, book_entries_starting, forget_book_entries, put_book_entries
from data.store.connection import Database

_MARK = "@"


class WrongPoint(NamedTuple):
    customer: str | None
    address: str
    lat: float
    lon: float

    @property
    def key(self) -> str:
        return _MARK + json.dumps(self)


def wrong_points(db: Database) -> list[WrongPoint]:
    entries = book_entries_starting(db, _MARK)
    return [WrongPoint._make(json.loads(entry.key.removeprefix(_MARK))) for entry in entries]


def put_wrong_points(db: Database, points: Iterable[WrongPoint]) -> None:
    put_book_entries(db, (BookEntry(each.key, each.address, each.lat, each.lon) for each in points))


def forget_wrong_points(db: Database, points: Iterable[WrongPoint]) -> None:
    forget_book_entries(db, (each.key for each in points))
