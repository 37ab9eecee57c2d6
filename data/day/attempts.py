"""Deleting the attempts that were reported by mistake."""

from data.store.connection import Database


def delete_attempts_after(db: Database, date: str, delivery_id: str, kept: int) -> None:
    """Delete all but the order's first `kept` attempts on that date."""
    query = "DELETE FROM attempts WHERE date = ? AND delivery_id = ? AND number > ?"
    db.execute(query, (date, delivery_id, kept))
