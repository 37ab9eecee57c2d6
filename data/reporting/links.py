"""The keys that open a route's page or an order's."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, upsert


class LinkRow(NamedTuple):
    """A route's link has a vehicle, and the driver to whom it was given. An order's has its key."""

    key: str
    date: str
    vehicle_id: str | None = None
    driver: str | None = None
    order_key: str | None = None
    revoked: bool = False


_SELECT = f"SELECT {', '.join(LinkRow._fields)} FROM links"


def get_link(db: Database, key: str) -> LinkRow | None:
    return next(iter(_unrevoked(db, "key = ?", key)), None)


def route_links(db: Database, date: str) -> list[LinkRow]:
    return _unrevoked(db, "date = ? AND vehicle_id IS NOT NULL", date)


def order_links(db: Database, order_keys: Iterable[str]) -> list[LinkRow]:
    return _unrevoked(db, f"order_key IS NOT NULL AND order_key {IN_LIST}", json.dumps(list(order_keys)))


def has_links(db: Database, date: str) -> bool:
    return db.execute(f"{_SELECT} WHERE date = ? AND NOT revoked LIMIT 1", (date,)).fetchone() is not None


def all_links(db: sqlite3.Connection) -> list[LinkRow]:
    """Return every link, including those that were revoked."""
    return list(map(LinkRow._make, db.execute(_SELECT)))


def put_links(db: Database, links: Iterable[LinkRow]) -> None:
    db.executemany(upsert("links", LinkRow._fields, ("key",)), links)


def delete_links_before(db: Database, date: str) -> None:
    """Delete the links whose date is earlier, unless their order or its rest may still go on a later one.

    A revoked link stays for good, since any backup may hold it as it was before.
    """
    in_use = """EXISTS (SELECT 1 FROM bookings LEFT JOIN plans USING (date) WHERE order_key = links.order_key
        AND (date >= :date OR (status NOT IN ('delivered', 'cancelled', 'moved') AND closed IS NOT 1)))"""
    has_rest = """EXISTS (SELECT 1 FROM bookings b JOIN attempts a ON (a.date, a.delivery_id) = (b.date, b.id)
        WHERE order_key = links.order_key AND returned != '[]' AND b.date >= date(:date, '-1 year'))"""
    unused = f"NOT revoked AND NOT {in_use} AND NOT {has_rest}"
    db.execute(f"DELETE FROM links WHERE date < :date AND {unused}", {"date": date})


def _unrevoked(db: Database, condition: str, value: str) -> list[LinkRow]:
    return list(map(LinkRow._make, db.execute(f"{_SELECT} WHERE {condition} AND NOT revoked", (value,))))
