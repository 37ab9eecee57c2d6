"""Listing standing orders."""

from collections.abc import Collection

from data.standing import StandingRow, standing_orders
from dispatch.desk import Desk
from dispatch.places.folding import fold


def found_standing_orders(
    desk: Desk, since: str, query: str | None = None, ids: Collection[str] | None = None
) -> list[StandingRow]:
    """Those that have not ended before `since`, and have every word of the query."""
    words = fold(query or "").split()
    rows = (row for row in standing_orders(desk.db, ids).values() if (row.until or since) >= since)
    return [row for row in rows if not words or all(map(_text(row).__contains__, words))]


def _text(row: StandingRow) -> str:
    order = row.order
    texts = order.id, order.customer, order.address, order.account, order.phone, order.email, order.notes
    return fold(" ".join(filter(None, (*texts, *row.weekdays))))
