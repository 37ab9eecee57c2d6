"""What imports remember: corrected column mappings, and each delivery as its sheet had it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from data.connection import Database
from data.rows import upsert


def column_mapping(db: Database, kind: str, header: str) -> dict[str, str | None]:
    row = db.execute(
        "SELECT mapping FROM column_mappings WHERE kind = ? AND header = ?", (kind, header)
    ).fetchone()
    return dict(json.loads(row[0])) if row else {}


def put_column_mapping(db: Database, kind: str, header: str, mapping: Mapping[str, str | None]) -> None:
    statement = upsert("column_mappings", ("kind", "header", "mapping"), ("kind", "header"))
    db.execute(statement, (kind, header, json.dumps(mapping, sort_keys=True)))


def imported_rows(db: Database, date: str) -> dict[str, dict[str, Any]]:
    rows = db.execute("SELECT delivery_id, fields FROM imported_rows WHERE date = ?", (date,))
    return {delivery_id: json.loads(fields) for delivery_id, fields in rows}


def put_imported_rows(db: Database, rows: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
    """Each is a date, an id and fields."""
    statement = upsert("imported_rows", ("date", "delivery_id", "fields"), ("date", "delivery_id"))
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    db.executemany(statement, ((date, delivery_id, encode(fields)) for date, delivery_id, fields in rows))
