"""Which dates are past, in progress or to come, and what time it is on one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC

from data.day import plans
from data.day.plans import PlanRow
from data.records.deliveries import unfinished_dates
from data.records.fleet import vehicles_on
from dispatch.core.clock import DAY, DateClock, date_clock, dates_from, days_after, midnight_of
from dispatch.core.desk import Desk
from dispatch.core.settings import Settings
from dispatch.core.validation import refusal
from dispatch.core.weekdays import read_weekdays, weekday_of

OVERRUN_S = 3 * 3600  # how long after it was due back a route without news still counts as out
_NOON = 12


def clock_of(desk: Desk, date: str, plan: PlanRow | None) -> DateClock:
    """A plan keeps the one by which it was timed."""
    return DateClock(*plan.clock_change) if plan else date_clock(date, desk.settings.zone)


def settings_on(desk: Desk, date: str, plan: PlanRow | None) -> Settings:
    """A date that is over keeps those that it was run with."""
    over = plan and (plan.closed or date < first_open_date(desk))
    return desk.settings.as_kept_by(plan) if plan and over else desk.settings


def seconds_on(desk: Desk, date: str) -> int:
    """Since that date's midnight, in whole minutes."""
    now = desk.now()
    return int((now.astimezone(UTC) - midnight_of(date, desk.settings.zone)).total_seconds()) // 60 * 60


def first_open_date(desk: Desk, vehicle_id: str | None = None) -> str:
    """Today, or yesterday while it is in progress, or while it is for this vehicle. Earlier is past."""
    today = desk.today()
    yesterday = days_after(today, -1)
    out = _still_at_work(desk, yesterday)
    return yesterday if (vehicle_id in out if vehicle_id else out) else today


def is_over(desk: Desk, date: str) -> bool:
    return date < desk.today() and date < first_open_date(desk)


def in_progress(desk: Desk, date: str) -> bool:
    today = desk.today()
    return date == today or (date == days_after(today, -1) and bool(_still_at_work(desk, date)))


def date_is_closed(desk: Desk, date: str) -> bool:
    return bool((plan := plans.get_plan(desk.db, date)) and plan.closed)


def is_day_off(desk: Desk, date: str) -> bool:
    """Whether the `working_days` setting leaves out this date's weekday."""
    said = desk.settings.working_days
    return bool(said) and weekday_of(date) not in read_weekdays(said or "")


def dates_until(first: str, last: str | None, most: int) -> list[str]:
    """Return the dates of a period, or refuse the `until` that ends it."""
    if not first <= (last := last or first) < days_after(first, most):
        raise refusal({"until": f"should be {first} or later, for at most {most} days in all."})
    return list(dates_from(first, last))


def touch_open_dates(desk: Desk) -> None:
    """Inside a write to the fleet or the settings: raise the revision of each date that it reaches."""
    since = first_open_date(desk)
    desk.touch(*(date for date in unfinished_dates(desk.db) if date >= since))


@contextmanager
def keeping_the_past(desk: Desk, unended: Iterable[str]) -> Iterator[None]:
    """Around an undo: a date that has run out stays over, though a route of it gets an open stop back.

    `unended` are the dates whose plans it writes back, and expects to find without that mark.
    """
    yesterday = days_after(desk.today(), -1)
    plan = plans.get_plan(desk.db, yesterday)
    over = plan is not None and not plan.closed and not in_progress(desk, yesterday)
    for date in unended:
        if (found := plans.get_plan(desk.db, date)) and found.ended:
            plans.put_plan(desk.db, found._replace(ended=False))
    yield
    if over and in_progress(desk, yesterday) and (plan := plans.get_plan(desk.db, yesterday)):
        plans.put_plan(desk.db, plan._replace(ended=True))


def _still_at_work(desk: Desk, yesterday: str) -> set[str]:
    """The vehicles whose shift runs, or whose route is out. One that was out at midnight stays so."""
    plan = plans.get_plan(desk.db, yesterday)
    if desk.now().hour >= _NOON or (plan and (plan.closed or plan.ended)):
        return set()
    now, clock = seconds_on(desk, yesterday), clock_of(desk, yesterday, plan)
    routes = plans.routes_on(desk.db, yesterday)
    vehicles = vehicles_on(desk.db, yesterday, (row.vehicle for row in routes.values()))
    out = {row.id for row in vehicles.values() if row.active and now <= clock.elapsed(row.shift_end)}
    for vehicle_id, row in routes.items():
        due = max(row.return_s, clock.elapsed(vehicles[vehicle_id].shift_end)) + OVERRUN_S
        driving = due > DAY and row.progress and row.progress.left_by != "sheet"
        if now <= due or (driving and plans.has_open_stops(desk.db, row.id)):
            out.add(vehicle_id)
    return out
