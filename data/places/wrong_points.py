"""The locations that a person has corrected, so that a list which still has them cannot bring them back."""

from collections.abc import Iterable
from typing import NamedTuple

from data.store.connection import Database


class WrongPoint(NamedTuple):
    customer: str  # empty if the order named none
    address: str
    lat: float
    lon: float


def wrong_points(db: Database) -> list[WrongPoint]:
    return list(map(WrongPoint._make, db.execute("SELECT customer, address, lat, lon FROM wrong_points")))


def put_wrong_points(db: Database, points: Iterable[WrongPoint]) -> None:
    db.executemany("INSERT INTO wrong_points VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", points)


def forget_wrong_points(db: Database, points: Iterable[WrongPoint]) -> None:
    db.executemany("DELETE FROM wrong_points WHERE (customer, address, lat, lon) = (?, ?, ?, ?)", points)
