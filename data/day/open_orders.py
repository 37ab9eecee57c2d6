"""Open orders that wait on earlier dates."""

from data.records.deliveries import UNFINISHED
from data.store.connection import Database

# A failed order is open until its date is closed. One that closing left there was written off.
_OPEN_IDS = f"""
    SELECT id FROM bookings INDEXED BY bookings_unfinished WHERE date = {{date}} AND {UNFINISHED}
    UNION ALL SELECT id FROM bookings INDEXED BY bookings_failed
    WHERE date = {{date}} AND status = 'failed' AND carried_to IS NULL
        AND NOT EXISTS (SELECT 1 FROM plans WHERE date = {{date}} AND closed)"""


def dates_with_open_orders(db: Database, before: str) -> list[str]:
    """Return them, the latest first. A sample date that nobody has touched is not among them."""
    open_ids = _OPEN_IDS.format(date="revisions.date")
    query = f"SELECT date FROM revisions WHERE date < ? AND EXISTS ({open_ids}) ORDER BY date DESC"
    return [date for (date,) in db.execute(query, (before,))]


def open_ids_on(db: Database, date: str) -> list[str]:
    return [name for (name,) in db.execute(_OPEN_IDS.format(date=":date"), {"date": date})]
