"""A map's streets, houses, towns and landmarks, in a file of their own that is written once.

A file from version 1 has no landmarks, and its houses end at `lon`.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from data.store.errors import StoreError

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE houses (street_key, number_key, street, number, city, postcode, lat, lon, about, interpolated);
CREATE TABLE landmarks (key, name, address, city, postcode, lat, lon);
CREATE TABLE streets (key, name, lat, lon);
CREATE TABLE towns (key, name, kind, lat, lon, outline);
"""
_INDEXES = """
CREATE INDEX houses_by_address ON houses (street_key, number_key);
CREATE INDEX streets_by_key ON streets (key);
CREATE INDEX landmarks_by_key ON landmarks (key);
CREATE INDEX towns_by_key ON towns (key);
CREATE INDEX towns_by_lat ON towns (lat) WHERE kind = 'settlement';
CREATE TABLE street_keys AS SELECT key FROM streets UNION SELECT street_key FROM houses;
INSERT INTO towns SELECT postcode, postcode, 'postcode', avg(lat), avg(lon), NULL
    FROM houses WHERE postcode IS NOT NULL GROUP BY postcode;
"""


class House(NamedTuple):
    street_key: str
    number_key: str
    street: str
    number: str
    city: str | None
    postcode: str | None
    lat: float
    lon: float
    about: str | None = None  # its name, or else the kind of building
    interpolated: bool = False

    @property
    def point(self) -> tuple[float, float]:
        return self.lat, self.lon


class Landmark(NamedTuple):
    """A shop, firm, school or other building with a name."""

    key: str
    name: str
    address: str | None
    city: str | None
    postcode: str | None
    lat: float
    lon: float

    @property
    def point(self) -> tuple[float, float]:
        return self.lat, self.lon


class Street(NamedTuple):
    """One piece of a named road."""

    key: str
    name: str
    lat: float
    lon: float


class Town(NamedTuple):
    key: str
    name: str
    kind: str  # area (with an outline), settlement, quarter, postcode, city (as houses name it), region
    lat: float
    lon: float
    outline: bytes | None = None  # its edges, as float32 lat, lon, lat, lon

    @property
    def point(self) -> tuple[float, float]:
        return self.lat, self.lon


Entry = House | Landmark | Street | Town
_INSERTS = {
    kind: f"INSERT INTO {table} VALUES ({', '.join('?' * len(kind._fields))})"
    for kind, table in ((House, "houses"), (Landmark, "landmarks"), (Street, "streets"), (Town, "towns"))
}


def write_gazetteer(
    path: Path, entries: Iterable[Entry]
) -> tuple[int, tuple[float, float, float, float] | None]:
    """The number of addresses, and the south, west, north and east ends of the houses and streets."""
    with _explained(path), closing(sqlite3.connect(path)) as db:
        db.executescript(_SCHEMA)
        for entry in entries:
            db.execute(_INSERTS[type(entry)], entry)
        db.executescript(_INDEXES)
        bounds = db.execute(
            "SELECT min(lat), min(lon), max(lat), max(lon) "
            "FROM (SELECT lat, lon FROM houses UNION ALL SELECT lat, lon FROM streets)"
        ).fetchone()
        count = db.execute("SELECT count(*) FROM (SELECT DISTINCT lat, lon FROM houses)").fetchone()[0]
        return count, None if bounds[0] is None else bounds


class Gazetteer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("PRAGMA temp_store = MEMORY")
        if not db.execute("PRAGMA table_info(landmarks)").fetchone():
            db.execute(f"CREATE TEMP TABLE landmarks ({', '.join(Landmark._fields)})")

    def street_keys(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT key FROM street_keys")]

    def town_keys(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT DISTINCT key FROM towns")]

    def houses(self, street_key: str, number_key: str | None = None) -> list[House]:
        if number_key is None:
            rows = self._db.execute("SELECT * FROM houses WHERE street_key = ?", (street_key,))
        else:
            query = "SELECT * FROM houses WHERE street_key = ? AND number_key = ?"
            rows = self._db.execute(query, (street_key, number_key))
        return [House(*row) for row in rows]

    def landmark_keys(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT DISTINCT key FROM landmarks")]

    def landmarks(self, key: str) -> list[Landmark]:
        return list(map(Landmark._make, self._db.execute("SELECT * FROM landmarks WHERE key = ?", (key,))))

    def streets(self, key: str) -> list[Street]:
        return list(map(Street._make, self._db.execute("SELECT * FROM streets WHERE key = ?", (key,))))

    def towns(self, key: str) -> list[Town]:
        return list(map(Town._make, self._db.execute("SELECT * FROM towns WHERE key = ?", (key,))))

    def nearest_settlements(self, lat: float, lon: float, lon_scale: float) -> list[Town]:
        rows = self._db.execute(
            """SELECT * FROM towns WHERE kind = 'settlement' AND lat BETWEEN :lat - 0.2 AND :lat + 0.2
               ORDER BY (lat - :lat) * (lat - :lat) + (lon - :lon) * (lon - :lon) * :scale * :scale, rowid
               LIMIT 50""",
            {"lat": lat, "lon": lon, "scale": lon_scale},
        )
        return list(map(Town._make, rows))


@contextmanager
def open_gazetteer(path: Path) -> Iterator[Gazetteer]:
    with _explained(path), closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        yield Gazetteer(db)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"The address index {path} cannot be used: {error}. Build the map again.") from error
