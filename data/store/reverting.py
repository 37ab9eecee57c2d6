"""Putting back the rows that a journal describes."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from data.store.connection import Database
from data.store.journal import Changes, Row, Table

RowKey = tuple[str, Any]  # a table and the primary key of one of its rows


class ChangedSinceError(Exception):
    """Later work rests on the rows. `rows` are those known to be involved."""

    def __init__(self, rows: set[RowKey]) -> None:
        self.rows = rows


class _Link(NamedTuple):
    """A foreign key, which in this schema always refers to a primary key."""

    child: str
    columns: list[str]
    parent: str


def keys_of(db: Database, changes: Changes) -> set[RowKey]:
    tables = db.journal.tables
    return {
        (name, tables[name].key_of(old or new or ())) for name, rows in changes.items() for old, new in rows
    }


def records_in(db: Database, changes: Changes, table: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """One table's rows before and after, by column name. A row that is absent is empty."""
    columns = db.journal.tables[table].columns
    for before, after in changes.get(table, ()):
        yield dict(zip(columns, before or (), strict=False)), dict(zip(columns, after or (), strict=False))


def revert(db: Database, changes: Changes, *, latest: bool) -> None:
    """In a journalled transaction of its own. `latest` says that no later change is still in effect."""
    tables = db.journal.tables
    if differing := {key for name, rows in changes.items() for key in _differing(db, tables[name], rows)}:
        raise ChangedSinceError(differing)
    db.execute("PRAGMA defer_foreign_keys = ON")
    try:
        _write_back(db, changes)
    except sqlite3.IntegrityError:
        raise ChangedSinceError(set()) from None
    if cascaded := keys_of(db, db.journal.changes()) - keys_of(db, changes):
        raise ChangedSinceError(cascaded)
    if not latest and any(_dangles(db, link, changes) for link in _links(db)):
        raise ChangedSinceError(set())


def _differing(db: Database, table: Table, rows: list[tuple[Row | None, Row | None]]) -> Iterator[RowKey]:
    query = f"SELECT {_names(table)} FROM {table.name} WHERE {_matching(table.key)}"
    for before, after in rows:
        row = before or after or ()
        if db.execute(query, _key(table, row)).fetchone() != after:
            yield table.name, table.key_of(row)


def _write_back(db: Database, changes: Changes) -> None:
    """Deleting a row cascades, so one that others may refer to is updated in place.

    Every other changed row is deleted and then inserted, so that no unique index is broken half way.
    """
    parents = {link.parent for link in _links(db)}
    tables = [db.journal.tables[name] for name in sorted(changes, key=parents.__contains__)]
    for table in tables:
        if table.name in parents:
            assignments = ", ".join(f'"{name}" = ?' for name in table.columns if name not in table.key)
            updates = [
                (*_rest(table, old), *_key(table, old)) for old, new in changes[table.name] if old and new
            ]
            if updates:
                db.executemany(f"UPDATE {table.name} SET {assignments} WHERE {_matching(table.key)}", updates)
    for table in tables:
        in_place = table.name in parents
        db.executemany(
            f"DELETE FROM {table.name} WHERE {_matching(table.key)}",
            (_key(table, new) for old, new in changes[table.name] if new and not (old and in_place)),
        )
    for table in reversed(tables):
        in_place = table.name in parents
        db.executemany(
            f"INSERT INTO {table.name} ({_names(table)}) VALUES ({', '.join('?' * len(table.columns))})",
            (old for old, new in changes[table.name] if old and not (new and in_place)),
        )


def _links(db: Database) -> list[_Link]:
    columns = defaultdict(list)
    for child, number, parent, column in db.execute(
        """SELECT name, id, "table", "from" FROM sqlite_master, pragma_foreign_key_list(name)
           WHERE type = 'table' ORDER BY seq"""
    ):
        columns[child, number, parent].append(column)
    links = (_Link(child, names, parent) for (child, _, parent), names in columns.items())
    return [link for link in links if link.parent in db.journal.tables]


def _dangles(db: Database, link: _Link, changes: Changes) -> bool:
    """Asked of the rows put back or removed. SQLite's own check would read the whole history."""
    parent = db.journal.tables[link.parent]
    keys = {_key(parent, new) for old, new in changes.get(link.parent, ()) if new and not old}
    if link.child in changes:
        restored = (old for old, _ in records_in(db, changes, link.child) if old)
        keys.update(tuple(row[name] for name in link.columns) for row in restored)
    query = f"""SELECT NOT EXISTS (SELECT 1 FROM {link.parent} WHERE {_matching(parent.key)})
                AND EXISTS (SELECT 1 FROM {link.child} WHERE {_matching(link.columns)})"""
    return any(db.execute(query, key * 2).fetchone()[0] for key in keys if None not in key)


def _names(table: Table) -> str:
    return ", ".join(f'"{name}"' for name in table.columns)


def _matching(columns: Sequence[str]) -> str:
    return " AND ".join(f'"{name}" = ?' for name in columns)


def _key(table: Table, row: Row) -> Row:
    key = table.key_of(row)
    return key if isinstance(key, tuple) else (key,)


def _rest(table: Table, row: Row) -> list[Any]:
    return [value for name, value in zip(table.columns, row, strict=True) if name not in table.key]
