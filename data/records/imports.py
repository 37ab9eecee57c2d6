"""What imports remember: corrected column mappings, and each delivery as its sheet had it."""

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
    date: str
    delivery_id: str
    fields: Mapping[str, Any]
    sheet: str  # the same for the rows that last came together
    given_id: str  # the sheet's own, which another order of that date may have held


def imported_rows(db: Database, date: str) -> dict[str, ImportedRow]:
    """By delivery id. Version one kept neither `_sheet` nor `_id`, and renamed by adding "-new"."""
    rows = {}
    for name, text in db.execute("SELECT delivery_id, fields FROM imported_rows WHERE date = ?", (date,)):
        fields = json.loads(text)
        sheet, given_id = fields.pop("_sheet", date), fields.pop("_id", name.removesuffix("-new"))
        rows[name] = ImportedRow(date, name, fields, sheet, given_id)
    return rows


def put_imported_rows(db: Database, rows: Iterable[ImportedRow]) -> None:
    statement = upsert("imported_rows", ("date", "delivery_id", "fields"), ("date", "delivery_id"))
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    db.executemany(
        statement,
        (
            (row.date, row.delivery_id, encode({**row.fields, "_sheet": row.sheet, "_id": row.given_id}))
            for row in rows
        ),
    )
