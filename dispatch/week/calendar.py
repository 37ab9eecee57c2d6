"""The working days, and so the date to which a closing carries what is left."""

from collections.abc import Collection
from itertools import count, islice

from data.day.rounds import has_own_orders, is_mostly_standing
from data.records.standing import count_due
from dispatch.core.clock import days_after
from dispatch.core.dates import date_is_closed, first_open_date
from dispatch.core.desk import Desk
from dispatch.core.weekdays import code_on, read_weekdays, weekday_of

RECENT_DAYS = 28
_USUAL_WEEK = "Mon-Fri"
_REPEATS = 2  # dates that were worked like the one a week before, which show that the week repeats


def next_working_day(desk: Desk, date: str) -> str:
    """Return the first working day after `date` that is neither closed nor over.

    A date more than four weeks back is taken to be replayed, as the sample day is, and the days after it
    count although they are over. A date with orders of its own, or standing orders, is always a working day.
    """
    weekdays = _working_weekdays(desk, date)
    first = days_after(date, 1)
    if date >= days_after(desk.today(), -RECENT_DAYS):
        first = max(first, first_open_date(desk))
    dates = (days_after(first, days) for days in count())
    week = list(islice((each for each in dates if not date_is_closed(desk, each)), 7))
    for later in week:
        worked = weekday_of(later) in weekdays
        if worked or has_own_orders(desk.db, later) or count_due(desk.db, later, code_on(later)):
            return later
    return week[0]


def is_day_off(desk: Desk, date: str) -> bool:
    """Whether the `working_days` setting leaves out this date's weekday."""
    said = desk.settings.working_days
    return bool(said) and weekday_of(date) not in read_weekdays(said or "")


def _working_weekdays(desk: Desk, date: str) -> Collection[int]:
    """Return those of the setting, or else of recent weeks. Until a week repeats, add Monday to Friday."""
    if said := desk.settings.working_days:
        return read_weekdays(said)
    worked = [ago for ago in range(RECENT_DAYS) if has_own_orders(desk.db, days_after(date, -ago))]
    seen = {(weekday_of(date) - ago) % 7 for ago in worked}
    repeats = sum(ago + 7 in worked for ago in worked) >= _REPEATS
    return seen if repeats or is_mostly_standing(desk.db, date) else {*seen, *read_weekdays(_USUAL_WEEK)}
