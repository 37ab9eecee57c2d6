"""SQL that follows from a row type: a named tuple whose fields are a table's columns."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

Amounts = tuple[tuple[str, float], ...]  # by dimension, in the order of their names

IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes `json.dumps(values)`, of any length


def upsert(table: str, columns: Sequence[str], key: Sequence[str], updated: Sequence[str] = ()) -> str:
    updates = ", ".join(f"{name} = excluded.{name}" for name in updated or columns if name not in key)
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {updates}"
    )


def put_columns(
    db: sqlite3.Connection,
    table: str,
    columns: Mapping[str, Sequence[Any]],
    key: Sequence[str],
    defaults: Mapping[str, Any],
) -> None:
    """Add or overwrite rows that are given column by column. A tuple is stored as JSON.

    Passing a value to SQLite is slow, and most columns of a wide table are at their defaults in every row.
    Those are left for the table to fill, so `defaults` must be the table's own.
    """
    given = {
        name: map(to_json, values) if defaults.get(name) == () else values
        for name, values in columns.items()
        if name not in defaults or values.count(defaults[name]) < len(values)
    }
    db.executemany(upsert(table, list(given), key, updated=list(columns)), zip(*given.values(), strict=True))


def recoded(row: Sequence[Any], columns: Iterable[int], recode: Callable[[Any], Any]) -> list[Any]:
    """With `to_json` or `from_json` applied to those columns."""
    values = list(row)
    for column in columns:
        values[column] = recode(values[column])
    return values


def recoded_rows(
    rows: Iterable[Sequence[Any]], recoders: Mapping[int, Callable[[Any], Any]]
) -> Iterator[tuple[Any, ...]]:
    """Apply a function to each of the numbered columns. For many rows this is faster than `recoded`."""
    columns = enumerate(zip(*rows, strict=True))
    return zip(*(map(recoders[at], each) if at in recoders else each for at, each in columns), strict=True)


def json_columns(row_type: Any) -> list[int]:
    """Those whose default is an empty tuple."""
    return [at for at, name in enumerate(row_type._fields) if row_type._field_defaults.get(name) == ()]


@lru_cache(maxsize=4096)
def to_json(values: tuple[Any, ...]) -> str:
    return json.dumps(values, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=4096)
def from_json(text: str) -> tuple[Any, ...]:
    return tuple(map(frozen, json.loads(text)))


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
