"""Which rows a write changed, in any table. Temporary triggers report them, so no query has to."""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

Row = tuple[Any, ...]
Changes = dict[str, list[tuple[Row | None, Row | None]]]  # by table, each row before and after

_FTS_SHADOWS = ("data", "idx", "content", "docsize", "config")


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    key: tuple[str, ...]

    @cached_property
    def key_of(self) -> "itemgetter[Any]":
        return itemgetter(*map(self.columns.index, self.key))

    @cached_property
    def date_column(self) -> int | None:
        return self.columns.index("date") if "date" in self.columns else None


class Journal:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._execute, self._create_function = db.execute, db.create_function
        self.tables: dict[str, Table] = {}
        self.dates: set[str] = set()
        self._rows: dict[str, dict[Any, list[Row | None]]] | None = None

    def install(self) -> None:
        """Create the triggers, once for a connection. A rollback would remove them."""
        if self.tables:
            return
        self._create_function("row_left", -1, self._left)
        self._create_function("row_came", -1, self._came)
        tables = list(self._undoable_tables())
        for table in tables:
            old, new = (", ".join(f'{row}."{name}"' for name in table.columns) for row in ("old", "new"))
            left, came = (
                f"SELECT row_left('{table.name}', {old});",
                f"SELECT row_came('{table.name}', {new});",
            )
            for verb, body in (
                ("INSERT", f"BEGIN {came} END"),
                ("DELETE", f"BEGIN {left} END"),
                ("UPDATE", f"WHEN ({old}) IS NOT ({new}) BEGIN {left} {came} END"),
            ):
                self._execute(
                    f"CREATE TEMP TRIGGER IF NOT EXISTS journal_{verb}_{table.name} "
                    f"AFTER {verb} ON main.{table.name} {body}"
                )
        self.tables = {table.name: table for table in tables}

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._rows = defaultdict(dict)
        try:
            yield
        finally:
            self._rows, self.dates = None, set()

    def changes(self) -> Changes:
        """The net effect so far: a row that is as it was at the start is left out."""
        changed = {
            table: [(before, after) for before, after in rows.values() if before != after]
            for table, rows in (self._rows or {}).items()
        }
        return {table: rows for table, rows in changed.items() if rows}

    def _left(self, table: str, *row: Any) -> None:
        self._note(table, row, row, None)

    def _came(self, table: str, *row: Any) -> None:
        self._note(table, row, None, row)

    def _note(self, name: str, row: Row, before: Row | None, after: Row | None) -> None:
        if self._rows is None:
            return
        table = self.tables[name]
        self._rows[name].setdefault(table.key_of(row), [before, None])[1] = after
        if table.date_column is not None and row[table.date_column]:
            self.dates.add(row[table.date_column])

    def _undoable_tables(self) -> Iterator[Table]:
        definitions = dict(
            self._execute(
                "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
            )
        )
        virtual = {name for name, sql in definitions.items() if sql.startswith("CREATE VIRTUAL")}
        derived = virtual | {f"{name}_{shadow}" for name in virtual for shadow in _FTS_SHADOWS}
        for name, sql in definitions.items():
            if name not in derived and "not undoable" not in sql:
                columns = self._execute("SELECT name, pk FROM pragma_table_info(?)", (name,)).fetchall()
                key = tuple(column for column, place in sorted(columns, key=itemgetter(1)) if place)
                assert key, f"{name} needs a primary key to be undoable"
                yield Table(name, tuple(column for column, _ in columns), key)


def pack(changes: Changes) -> bytes:
    text = json.dumps(
        changes, separators=(",", ":"), check_circular=False, default=lambda blob: {"hex": blob.hex()}
    )
    return zlib.compress(text.encode(), level=1)


def unpack(packed: bytes) -> Changes:
    def blob_or_table(value: dict[str, Any]) -> Any:
        return bytes.fromhex(value["hex"]) if "hex" in value else value

    tables = json.loads(zlib.decompress(packed), object_hook=blob_or_table)
    return {
        table: [(before and tuple(before), after and tuple(after)) for before, after in rows]
        for table, rows in tables.items()
    }
