"""The map in use, the address book, and a geocoding server's answers."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, upsert


class MapRow(NamedTuple):
    folder: str
    name: str
    roads: bool
    addresses: int
    south: float
    west: float
    north: float
    east: float


class BookEntry(NamedTuple):
    key: str
    address: str
    lat: float
    lon: float


def current_map(db: Database) -> MapRow | None:
    row = db.execute(f"SELECT {', '.join(MapRow._fields)} FROM maps").fetchone()
    return MapRow._make(row) if row else None


def set_map(db: Database, row: MapRow | None) -> None:
    db.execute("DELETE FROM maps")
    if row:
        db.execute(upsert("maps", MapRow._fields, ("folder",)), row)


def book_entries(db: Database, keys: Iterable[str]) -> dict[str, BookEntry]:
    query = f"SELECT key, address, lat, lon FROM address_book WHERE key {IN_LIST}"
    return {row[0]: BookEntry._make(row) for row in db.execute(query, (json.dumps(list(keys)),))}


def book_entries_starting(db: Database, prefix: str) -> list[BookEntry]:
    query = "SELECT key, address, lat, lon FROM address_book WHERE key >= ? AND key < ? || char(1114111)"
    return list(map(BookEntry._make, db.execute(query, (prefix, prefix))))


def book_keys_holding(db: Database, text: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT key FROM address_book WHERE instr(key, ?)", (text,))]


def put_book_entries(db: Database, entries: Iterable[BookEntry]) -> None:
    db.executemany(upsert("address_book", BookEntry._fields, ("key",)), entries)


def forget_book_entries(db: Database, keys: Iterable[str]) -> None:
    db.executemany("DELETE FROM address_book WHERE key = ?", ((key,) for key in keys))


def geocoder_answer(db: Database, server: str, key: str) -> str | None:
    row = db.execute(
        "SELECT answer FROM geocoder_answers WHERE server = ? AND key = ?", (server, key)
    ).fetchone()
    return row[0] if row else None


def put_geocoder_answer(db: Database, server: str, key: str, answer: str) -> None:
    with db.transaction():
        db.execute("REPLACE INTO geocoder_answers VALUES (?, ?, ?)", (server, key, answer))
