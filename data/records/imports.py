"""What imports remember: corrected column mappings, and each order as its sheet had it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from data.store.connection import Database
from data.store.rows import upsert


def column_mapping(db: Database, kind: str, header: str) -> dict[str, str | None]:
    row = db.execute(
        "SELECT mapping FROM column_mappings WHERE kind = ? AND header = ?", (kind, header)
    ).fetchone()
    return dict(json.loads(row[0])) if row else {}


def put_column_mapping(db: Database, kind: str, header: str, mapping: Mapping[str, str | None]) -> None:
    statement = upsert("column_mappings", ("kind", "header", "mapping"), ("kind", "header"))
    db.execute(statement, (kind, header, json.dumps(mapping, sort_keys=True)))


class ImportedRow(NamedTuple):
    date: str  # that of the sheet's row. The order may have moved since
    order_key: str
    fields: Mapping[str, Any]
    sheet: str  # the same for the rows that last came together
    given_id: str  # the sheet's own, which another order of that date may have held


def imported_rows(db: Database, date: str) -> dict[str, ImportedRow]:
    """Return the rows that were imported for a date, by the key of their order."""
    query = "SELECT order_key, fields, sheet, given_id FROM imported_rows WHERE date = ?"
    return {
        key: ImportedRow(date, key, json.loads(fields), sheet, given_id)
        for key, fields, sheet, given_id in db.execute(query, (date,))
    }


def put_imported_rows(db: Database, rows: Iterable[ImportedRow]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    db.executemany(
        upsert("imported_rows", ImportedRow._fields, ("date", "order_key")),
        ((date, key, encode(fields), sheet, given_id) for date, key, fields, sheet, given_id in rows),
    )


def forget_imported_row(db: Database, date: str, order_key: str) -> None:
    db.execute("DELETE FROM imported_rows WHERE date = ? AND order_key = ?", (date, order_key))
