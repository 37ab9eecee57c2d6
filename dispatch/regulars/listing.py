"""Listing standing orders."""

from collections.abc import Collection

from data.deliveries import count_deliveries, unfinished_dates
from data.standing import StandingRow, standing_orders
from dispatch.desk import Desk
from dispatch.errors import some
from dispatch.messages import Message
from dispatch.places.folding import fold
from dispatch.regulars.copies import count_awaited
from dispatch.regulars.messages import Say
from dispatch.wording import counted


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


def what_is_lacking(desk: Desk, date: str) -> Message | None:
    """A note on a date that has yet to get its standing orders, or has no orders at all."""
    if awaited := count_awaited(desk, date):
        return Say.AWAITED(orders=counted(awaited, "standing order"))
    if count_deliveries(desk.db, date):
        return None
    dates = unfinished_dates(desk.db)
    return Message(
        "This date has no deliveries." + f" Unfinished ones are on {some(dates[::-1])}." * bool(dates)
    )
