"""Open orders of earlier dates that no plan will serve. Later plans name them until they are settled."""

from collections.abc import Iterable
from itertools import islice

from data.day.open_orders import dates_with_open_orders, open_ids_on
from data.day.plans import get_plan
from data.day.rounds import has_own_orders
from data.records.orders import DeliveryRow
from data.records.sample import has_real_orders
from data.records.standing import count_due
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.wording import counted
from dispatch.day.views.results import Overdue

DATES_LISTED = 7  # earlier ones come into view as these are settled
_IDS_LISTED = 10


def overdue_before(desk: Desk, date: str) -> list[Overdue]:
    """Return them by date, the latest first."""
    dates = (each for each in dates_with_open_orders(desk.db, date) if _is_passed_over(desk, each))
    found = ((each, open_ids_on(desk.db, each)) for each in islice(dates, DATES_LISTED))
    return [Overdue(date=each, deliveries=len(ids), delivery_ids=ids[:_IDS_LISTED]) for each, ids in found]


def overdue_note(overdue: list[Overdue]) -> Message:
    latest, *earlier = overdue
    ids = ", ".join(latest.delivery_ids[:5]) + (", …" if latest.deliveries > 5 else "")
    fact = f"Still open on {latest.date}, and in no plan: {counted(latest.deliveries, 'order')} ({ids})."
    if earlier:
        fact += f" There are more on {some((each.date for each in earlier), 3)}."
    step = Next("carry them or count them as done", "close_day", {"date": latest.date})
    return Message(fact, step, "overdue_orders", {"date": latest.date})


def past_their_last_day(orders: Iterable[DeliveryRow]) -> list[Message]:
    """Name the open orders that are booked on a date after their range."""
    late = [f"{row.id} (due by {row.latest_date})" for row in orders if row.latest_date and row.overdue]
    return [Message(f"Overdue: {some(late, 5)}.", code="past_their_last_day")] if late else []


def _is_passed_over(desk: Desk, date: str) -> bool:
    """Whether it is over or closed, or is unplanned and has no work but what was moved to it."""
    if not has_real_orders(desk.db, date):
        return False
    plan = get_plan(desk.db, date)
    if date < first_open_date(desk) or (plan and plan.closed):
        return True
    return not (plan or has_own_orders(desk.db, date) or count_due(desk.db, date))
