"""When a regular takes another of its choices of days, no week may gain or lose a visit by that."""

from collections import defaultdict
from collections.abc import Collection

from data.day.plans import get_plan
from data.records.deliveries import deliveries_on
from data.records.standing import StandingRow, dates_begun, given_on
from data.records.weekdays import week_number
from dispatch.core.dates import date_is_closed, first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.weekdays import shown_weekdays, week_around
from dispatch.records.fixed_dates import fixed_on
from dispatch.records.occurrences import is_occurrence
from dispatch.week.calendar import RECENT_DAYS
from dispatch.week.messages import Say
from dispatch.week.occurrences import Standing, is_untouched


def loose_on(desk: Desk, date: str, regulars: Standing) -> dict[str, str]:
    """Return, by regular, the id of its visit on that date if nobody has edited it or counts on it."""
    visits = {
        row.standing_id: row
        for row in deliveries_on(desk.db, date)
        if row.standing_id and row.standing_id in regulars and is_occurrence(row)
    }
    fixed = fixed_on(desk, date, list(visits.values()))
    return {
        name: row.id
        for name, row in visits.items()
        if row.id not in fixed and is_untouched(row, regulars[name].order_on(date))
    }


def with_kept_weeks(
    desk: Desk, old: Standing, new: Standing, notes: list[Message], planned: Collection[str] = ()
) -> dict[str, StandingRow]:
    """Return the new rows, with their old weekdays in the weeks that cannot change any more.

    The weeks of the dates that have just been `planned` are known to suit the new weekdays.
    """
    changed = {
        name: old[name]
        for name, row in new.items()
        if row.day_choices and name in old and old[name].weekdays != row.weekdays
    }
    rows, named = dict(new), []
    recent = week_number(desk.today()) - RECENT_DAYS // 7
    for name, mondays in (_settled_weeks(desk, changed, new) if changed else {}).items():
        kept = {week: days for week, days in old[name].kept_weeks if week >= recent}
        for monday in sorted(mondays.difference(week_around(date)[0] for date in planned)):
            kept.setdefault(week_number(monday), old[name].weekdays)
            named.append(f"{name} ({shown_weekdays(kept[week_number(monday)])} in the week of {monday})")
        differing = (pair for pair in sorted(kept.items()) if pair[1] != new[name].weekdays)
        rows[name] = new[name]._replace(kept_weeks=tuple(differing))
    if named:
        notes.append(Say.WEEKS_KEPT(ids=some(named, 5)))
    return rows


def _settled_weeks(desk: Desk, old: Standing, new: Standing) -> dict[str, set[str]]:
    """Return each regular's weeks in which a visit is settled, or a new day is over, by their Mondays."""
    today, weeks = first_open_date(desk), defaultdict(set)
    this_week = week_around(today)
    for date in {*this_week, *dates_begun(desk.db, today)}:
        if given := old.keys() & given_on(desk.db, date):
            for name in given.difference(loose_on(desk, date, old) if date >= today else ()):
                weeks[name].add(week_around(date)[0])
    over = [date for date in this_week if date < today or date_is_closed(desk, date)]
    over += [today] if get_plan(desk.db, today) else []  # its vans may be out
    for name, row in old.items():
        if sum(map(new[name].is_due, over)) > sum(map(row.is_due, over)):
            weeks[name].add(this_week[0])
    return weeks
