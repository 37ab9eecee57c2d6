"""The keys that open a route's page or an order's."""

from collections.abc import Iterable
from typing import NamedTuple

from data.store.connection import Database


class LinkRow(NamedTuple):
    """It has either a vehicle or a delivery."""

    key: str
    date: str
    vehicle_id: str | None
    delivery_id: str | None


_SELECT = f"SELECT {', '.join(LinkRow._fields)} FROM links"


def get_link(db: Database, key: str) -> LinkRow | None:
    row = db.execute(f"{_SELECT} WHERE key = ?", (key,)).fetchone()
    return LinkRow._make(row) if row else None


def links_on(db: Database, date: str) -> list[LinkRow]:
    return list(map(LinkRow._make, db.execute(f"{_SELECT} WHERE date = ?", (date,))))


def has_links(db: Database, date: str) -> bool:
    return db.execute(f"{_SELECT} WHERE date = ? LIMIT 1", (date,)).fetchone() is not None


def add_links(db: Database, links: Iterable[LinkRow]) -> None:
    """A route or an order that has a link keeps it."""
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", links)


def delete_links(db: Database, keys: Iterable[str]) -> None:
    db.executemany("DELETE FROM links WHERE key = ?", ((key,) for key in keys))


def delete_links_before(db: Database, date: str) -> None:
    db.execute("DELETE FROM links WHERE date < ?", (date,))


def linked_vehicles(db: Database, date: str) -> set[str]:
    query = "SELECT vehicle_id FROM links WHERE date = ? AND delivery_id IS NULL"
    return {row[0] for row in db.execute(query, (date,))}
