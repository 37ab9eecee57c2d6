"""The search index: passages, their terms and their vectors. Every query is held to one account."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from data.store.connection import Database
from data.store.rows import IN_LIST


class PassageRow(NamedTuple):
    filename: str
    number: int
    english: bool
    section: str
    text: str


def unindexed(db: Database, account: str) -> list[str]:
    query = "SELECT filename FROM unindexed_documents WHERE account = ?"
    return [row[0] for row in db.execute(query, (account,))]


def put_passages(
    db: Database, account: str, filename: str, content: str, passages: Iterable[tuple[PassageRow, str]]
) -> None:
    """Each with its terms. Nothing is stored if the document was indexed or changed meanwhile."""
    due = db.execute(
        """DELETE FROM unindexed_documents WHERE account = :account AND filename = :filename AND :content =
           (SELECT content FROM documents WHERE account = :account AND filename = :filename)""",
        {"account": account, "filename": filename, "content": content},
    )
    if due.rowcount:
        insert = f"INSERT INTO passages (account, {', '.join(PassageRow._fields)}) VALUES (?, ?, ?, ?, ?, ?)"
        indexed = [(db.execute(insert, (account, *row)).lastrowid, terms) for row, terms in passages]
        db.executemany("INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)", indexed)


def matches(db: Database, account: str, terms: Sequence[str], limit: int) -> dict[int, float]:
    """The BM25 scores of the best passages that have any of the terms, best first."""
    if not terms:
        return {}
    rows = db.execute(
        """SELECT id, -bm25(passage_terms) AS score
           FROM passage_terms CROSS JOIN passages INDEXED BY passages_by_account ON id = passage_terms.rowid
           WHERE passage_terms MATCH ? AND account = ? ORDER BY score DESC LIMIT ?""",
        (" OR ".join(map(_quoted, terms)), account, limit),
    )
    return dict(rows)


def count_passages(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM passages").fetchone()[0])


def is_common(db: Database, term: str, passages: int) -> bool:
    """Whether more than so many passages have the term."""
    query = "SELECT 1 FROM passage_terms WHERE passage_terms MATCH ? LIMIT 1 OFFSET ?"
    return db.execute(query, (_quoted(term), passages)).fetchone() is not None


def _quoted(term: str) -> str:
    return '"{}"'.format(term.replace('"', '""'))


def passages_by_id(db: Database, account: str, ids: Iterable[int]) -> dict[int, PassageRow]:
    rows = db.execute(
        f"SELECT id, {', '.join(PassageRow._fields)} FROM passages WHERE account = ? AND id {IN_LIST}",
        (account, json.dumps(list(ids))),
    )
    return {row[0]: PassageRow._make(row[1:]) for row in rows}


def without_vector(db: Database, account: str) -> list[int]:
    """English passages, in order. Vectors are stored in that order, so they are those after the last."""
    rows = db.execute(
        """SELECT id FROM passages WHERE account = :account AND english
           AND id > (SELECT coalesce(max(passage_id), 0) FROM passage_vectors WHERE account = :account)
           ORDER BY id""",
        {"account": account},
    )
    return [row[0] for row in rows]


def put_vectors(db: Database, account: str, ids: Sequence[int], vectors: Iterable[bytes]) -> None:
    db.executemany(
        "REPLACE INTO passage_vectors SELECT account, id, ? FROM passages WHERE id = ? AND account = ?",
        ((vector, passage, account) for passage, vector in zip(ids, vectors, strict=True)),
    )


def vectors_of(db: Database, account: str) -> dict[int, bytes]:
    return dict(db.execute("SELECT passage_id, vector FROM passage_vectors WHERE account = ?", (account,)))
