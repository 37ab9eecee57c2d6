"""The plans of several dates, read as one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from data.records.deliveries import has_ranges_since
from data.records.standing import has_rhythms
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.messages import Message
from dispatch.day.views.read import Reading
from dispatch.day.views.results import DayOfPeriod, Overdue, Plan, Totals
from dispatch.records.fixed_dates import flexible_on
from dispatch.records.occurrences import unbooked_occurrences
from dispatch.week.calendar import RECENT_DAYS, Calendar

_NOTES_OF_A_KIND = 3
_SUMMED = [name for name in Totals.model_fields if name not in ("currency", "default_rates", "extra_km")]


def plans_weeks(desk: Desk, date: str) -> bool:
    """Whether the business has regulars whose days are chosen, or such orders around or after that date."""
    return has_ranges_since(desk.db, days_after(date, -RECENT_DAYS)) or has_rhythms(desk.db)


def read_period(
    desk: Desk, dates: Sequence[str], *, stops_up_to: int | None = None, brief: bool = False
) -> Plan:
    """With more than `stops_up_to` orders in all, the routes come without stops."""
    with desk.read():
        readings, calendar = [Reading(desk, date) for date in dates], Calendar.of_period(desk, dates)
        plans = [reading.plan() for reading in readings]
        days = tuple(_day(desk, calendar, *pair) for pair in zip(readings, plans, strict=True))
    totals = _totals(readings, plans)
    if stops_up_to is None or totals.deliveries <= stops_up_to:
        for reading, plan in zip(readings, plans, strict=True):
            for route in plan.routes:
                route.stops = reading.stops(route.vehicle_id, brief=brief)
    gone_on = {(row.date, row.id) for reading in readings for row in reading.carried_by(dates[-1])}
    left = [
        each for plan in plans for each in plan.unassigned if (each.date, each.delivery_id) not in gone_on
    ]
    still_open = [plan for plan in plans if not plan.closed]
    leading = next((plan for plan in (*still_open, *plans) if plan.planned), plans[0])
    whole = {
        "date": dates[0],
        "until": dates[-1],
        "revision": plans[0].revision,
        "closed": not still_open,
        "now": next((plan.now for plan in reversed(plans) if plan.now), None),
        "totals": totals,
        "days": days,
        "routes": [route for plan in plans for route in plan.routes],
        "unassigned": left,
        "at_risk": [risk for plan in plans for risk in plan.at_risk],
        "doubtful": [doubt for plan in plans for doubt in plan.doubtful or ()] or None,
        "overdue": _overdue(desk, still_open),
        "notes": notes_by_date({plan.date: plan.notes for plan in plans}),
    }
    return leading.model_copy(update=whole)


def notes_by_date(notes: Mapping[str, Iterable[Message]]) -> list[Message]:
    """Return the first few notes of each kind. One that holds for just some of the dates names its own."""
    dates_with = Counter(note for own in notes.values() for note in set(own))
    kinds: Counter[str] = Counter()
    joined: dict[Message, None] = {}
    for date, own in notes.items():
        for note in own:
            if dates_with[note] < len(notes) and date not in note:
                note = Message(f"{date}: {note.fact}", note.next, note.code, note.values)
            if note not in joined and (len(notes) == 1 or kinds[note.code or note] < _NOTES_OF_A_KIND):
                kinds[note.code or note] += 1
                joined[note] = None
    return list(joined)


def _day(desk: Desk, calendar: Calendar, reading: Reading, plan: Plan) -> DayOfPeriod:
    awaited = unbooked_occurrences(desk, plan.date)
    orders = [row for row in (*reading.deliveries.values(), *awaited) if not row.called_off]
    return DayOfPeriod(
        date=plan.date,
        revision=plan.revision,
        planned=plan.planned,
        closed=plan.closed or None,
        day_off=not calendar.is_working_day(plan.date) or None,
        totals=plan.totals,
        load_kg=round(sum(row.weight_kg or 0 for row in orders), 1),
        load_units=sum(row.units for row in orders),
        flexible=len(flexible_on(desk, plan.date, orders)) or None,
        standing_orders_awaited=len(awaited) or None,
    )


def _totals(readings: Sequence[Reading], plans: Sequence[Plan]) -> Totals:
    """An order that went on to another date of the period counts only there."""
    days = [plan.totals for plan in plans]
    sums = {name: round(sum(getattr(day, name) for day in days), 2) for name in _SUMMED}
    for reading in readings:
        for name, count in reading.counts_of(reading.carried_by(readings[-1].date)).items():
            sums[name] -= count
    extras = [day.extra_km for day in days if day.extra_km is not None]
    return Totals(
        **sums,
        currency=days[-1].currency,
        default_rates=any(day.default_rates for day in days),
        extra_km=round(sum(extras), 2) if extras else None,
    )


def _overdue(desk: Desk, still_open: Sequence[Plan]) -> list[Overdue] | None:
    """Those that the first date to come names. Earlier dates of the period are among them."""
    coming = [plan for plan in still_open if plan.date >= desk.today()]
    return next((plan.overdue for plan in coming or still_open), None)
