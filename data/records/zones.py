"""Zones: the areas to which vehicles can be kept."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST, frozen, upsert

Ring = tuple[tuple[float, float], ...]  # lat and lon
Polygon = tuple[Ring, ...]  # its outline, and then its holes


class ZoneRow(NamedTuple):
    """A place is in it if it is in one of its polygons or has one of its postcodes."""

    id: str
    polygons: tuple[Polygon, ...] = ()
    postcodes: tuple[str, ...] = ()


def all_zones(db: Database) -> dict[str, ZoneRow]:
    return {
        row[0]: _zone(*row) for row in db.execute("SELECT id, polygons, postcodes FROM zones ORDER BY id")
    }


@lru_cache(maxsize=1024)
def _zone(zone_id: str, polygons: str, postcodes: str) -> ZoneRow:
    return ZoneRow(zone_id, frozen(json.loads(polygons)), frozen(json.loads(postcodes)))


def put_zones(db: Database, rows: Iterable[ZoneRow]) -> None:
    encoded = ((row.id, json.dumps(row.polygons), json.dumps(row.postcodes)) for row in rows)
    db.executemany(upsert("zones", ZoneRow._fields, ("id",)), encoded)


def delete_zones(db: Database, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM zones WHERE id {IN_LIST}", (json.dumps(list(ids)),))
