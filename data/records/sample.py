"""The rows marked as sample data."""

from data.store.connection import Database


def sample_dates(db: Database) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT date FROM bookings WHERE sample ORDER BY date")]


def sample_delivery_ids(db: Database, date: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM bookings WHERE date = ? AND sample", (date,))]


def has_real_orders(db: Database, date: str) -> bool:
    query = "SELECT 1 FROM bookings WHERE date = ? AND NOT sample LIMIT 1"
    return db.execute(query, (date,)).fetchone() is not None


def delete_sample_documents(db: Database) -> int:
    return db.execute("DELETE FROM documents WHERE sample").rowcount
