"""Open orders that wait on earlier dates."""

from data.records.deliveries import UNFINISHED
from data.store.connection import Database

_UNFINISHED = f"SELECT id FROM bookings INDEXED BY bookings_unfinished WHERE date = {{date}} AND {UNFINISHED}"
# A failed order is open until its date is closed. One that closing left there was written off.
_FAILED = """SELECT id FROM bookings INDEXED BY bookings_failed
    WHERE date = {date} AND status = 'failed' AND carried_to IS NULL"""


def dates_with_open_orders(db: Database, before: str) -> list[str]:
    """Return them, the latest first. A sample date that nobody has touched is not among them."""
    query = f"""SELECT date FROM revisions LEFT JOIN plans USING (date)
        WHERE date < ? AND (EXISTS ({_UNFINISHED}) OR (closed IS NOT TRUE AND EXISTS ({_FAILED})))
        ORDER BY date DESC"""
    return [date for (date,) in db.execute(query.format(date="revisions.date"), (before,))]


def open_ids_on(db: Database, date: str) -> list[str]:
    query = f"{_UNFINISHED} UNION ALL {_FAILED} AND date NOT IN (SELECT date FROM plans WHERE closed)"
    return [name for (name,) in db.execute(query.format(date=":date"), {"date": date})]
