"""Bringing an account's search index up to date with its documents."""

from data.documents import passages
from data.documents.library import content_of
from data.documents.passages import PassageRow
from dispatch.core.desk import Desk
from dispatch.documents.passages import split
from dispatch.documents.terms import is_english, terms

_BATCH = 500  # passages that are worth a commit


def update_index(desk: Desk, account: str) -> None:
    """The slow part, splitting, happens outside the transaction."""
    filenames = passages.unindexed(desk.db, account)
    while filenames:
        batch, size = [], 0
        while filenames and size < _BATCH:
            desk.check_cancelled()
            filename = filenames.pop()
            content = content_of(desk.db, account, filename) or ""
            indexed = _indexed(filename, content)
            batch.append((filename, content, indexed))
            size += len(indexed)
        with desk.db.transaction():
            for document in batch:
                passages.put_passages(desk.db, account, *document)


def _indexed(filename: str, content: str) -> list[tuple[PassageRow, str]]:
    english = is_english(content)
    title = filename.rsplit(".", 1)[0]
    indexed = []
    for number, (start, end, section) in enumerate(split(content), 1):
        text = content[start:end]
        row = PassageRow(filename, number, is_english(text, otherwise=english), section, text)
        indexed.append((row, " ".join(terms(f"{title} {section} {text}"))))
    return indexed
