"""The date to which a closing carries what is left."""

from collections.abc import Collection
from itertools import count, islice

from data.day.rounds import has_own_orders
from data.records.orders import DeliveryRow
from data.records.standing import count_due
from dispatch.core.clock import days_after
from dispatch.core.dates import date_is_closed
from dispatch.core.desk import Desk
from dispatch.core.weekdays import code_on, read_weekdays, weekday_of

RECENT_DAYS = 28
_USUAL_WEEK = "Mon-Sat"
_REPEATS = 2  # dates that were worked like the one a week before, which show that the week repeats


def next_working_day(desk: Desk, date: str, orders: Collection[DeliveryRow]) -> str:
    """`orders` are those of `date`. An open date that has orders of its own is always a working day."""
    weekdays = _working_weekdays(desk, date, orders)
    dates = (days_after(date, days) for days in count(1))
    week = list(islice((each for each in dates if not date_is_closed(desk, each)), 7))
    for later in week:
        worked = weekday_of(later) in weekdays
        if worked or has_own_orders(desk.db, later) or count_due(desk.db, later, code_on(later)):
            return later
    return week[0]


def _working_weekdays(desk: Desk, date: str, orders: Collection[DeliveryRow]) -> Collection[int]:
    """As the setting says. Else those of recent weeks, once they or the standing orders show the week."""
    if said := desk.settings.working_days:
        return read_weekdays(said)
    worked = [ago for ago in range(RECENT_DAYS) if has_own_orders(desk.db, days_after(date, -ago))]
    repeats = sum(ago + 7 in worked for ago in worked) >= _REPEATS
    by_standing_orders = 2 * sum(bool(row.standing_id) for row in orders) > len(orders)
    seen = {(weekday_of(date) - ago) % 7 for ago in worked}
    return seen if repeats or by_standing_orders else {*seen, *read_weekdays(_USUAL_WEEK)}
