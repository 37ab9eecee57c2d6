"""SQL that follows from a row type: a named tuple whose fields are a table's columns."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

Amounts = tuple[tuple[str, float], ...]  # by dimension, in the order of their names

IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes `json.dumps(values)`, of any length


def upsert(table: str, columns: Sequence[str], key: Sequence[str]) -> str:
    updates = ", ".join(f"{column} = excluded.{column}" for column in columns if column not in key)
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {updates}"
    )


def recoded(row: Sequence[Any], columns: Iterable[int], recode: Callable[[Any], Any]) -> list[Any]:
    """With `to_json` or `from_json` applied to those columns."""
    values = list(row)
    for column in columns:
        values[column] = recode(values[column])
    return values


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
