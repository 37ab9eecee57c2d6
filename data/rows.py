"""SQL that follows from a row type: a named tuple whose fields are a table's columns."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes `json.dumps(values)`, of any length


def upsert(table: str, columns: Sequence[str], key: Sequence[str]) -> str:
    updates = ", ".join(f"{column} = excluded.{column}" for column in columns if column not in key)
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {updates}"
    )


@lru_cache(maxsize=4096)
def to_json(values: tuple[Any, ...]) -> str:
    return json.dumps(values, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=4096)
def from_json(text: str) -> tuple[Any, ...]:
    return tuple(map(frozen, json.loads(text)))


def frozen(value: Any) -> Any:
    return tuple(map(frozen, value)) if isinstance(value, list) else value
