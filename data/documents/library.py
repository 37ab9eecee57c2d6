"""Accounts and their documents. Whatever reads a document names one account, compared exactly."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from data.records.deliveries import UNFINISHED
from data.store.connection import Database
from data.store.rows import IN_LIST, upsert


class DocumentRow(NamedTuple):
    account: str
    filename: str
    saved_at: str
    characters: int
    sample: bool


_COLUMNS = ", ".join(DocumentRow._fields)


def document_accounts(db: Database) -> list[str]:
    return _accounts_in(db, "documents")


def delivery_accounts(db: Database) -> list[str]:
    return _accounts_in(db, "orders")


def _accounts_in(db: Database, table: str) -> list[str]:
    """One step through the index for each name, however many rows bear it."""
    rows = db.execute(
        f"""WITH RECURSIVE names (name) AS (
                SELECT ''
                UNION ALL SELECT (SELECT min(account) FROM {table} WHERE account > name)
                FROM names WHERE name IS NOT NULL
            ) SELECT name FROM names WHERE name != ''"""
    )
    return [row[0] for row in rows]


def open_deliveries_by_account(db: Database) -> dict[str, int]:
    return dict(
        db.execute(
            f"""SELECT account, count(*) FROM bookings INDEXED BY bookings_unfinished
                CROSS JOIN orders USING (order_key)
                WHERE {UNFINISHED} AND account IS NOT NULL GROUP BY account"""
        )
    )


def documents_of(db: Database, account: str) -> list[DocumentRow]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM documents WHERE account = ? ORDER BY filename", (account,))
    return list(map(DocumentRow._make, rows))


def has_samples(db: Database, account: str) -> bool:
    """An account's documents are all samples, or none is, so the first tells."""
    row = db.execute("SELECT sample FROM documents WHERE account = ? LIMIT 1", (account,)).fetchone()
    return bool(row and row[0])


def content_of(db: Database, account: str, filename: str) -> str | None:
    query = "SELECT content FROM documents WHERE account = ? AND filename = ?"
    row = db.execute(query, (account, filename)).fetchone()
    return str(row[0]) if row else None


def put_document(db: Database, account: str, filename: str, saved_at: str, content: str) -> None:
    statement = upsert("documents", (*DocumentRow._fields, "content"), ("account", "filename"))
    db.execute(statement, (account, filename, saved_at, len(content), False, content))


def delete_documents(db: Database, account: str, filenames: Iterable[str]) -> None:
    statement = f"DELETE FROM documents WHERE account = ? AND filename {IN_LIST}"
    db.execute(statement, (account, json.dumps(list(filenames))))
