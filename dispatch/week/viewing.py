"""`get_plan`: the stored plan of a date or a period, cut to what a host can take in."""

from itertools import groupby, islice
from typing import Literal, TypeVar

from data.day import plans
from dispatch.core.arguments import Count, Date, Positive
from dispatch.core.dates import dates_until
from dispatch.core.desk import Desk
from dispatch.core.limits import PERIOD_DAYS
from dispatch.core.messages import Message, Next
from dispatch.core.paging import LEFT_OUT
from dispatch.core.tools import tool
from dispatch.day.remedies.verify import remedies_for_all
from dispatch.day.repository import load_day
from dispatch.day.tools.view import ADVICE_BUDGET, MOST_ADVISED, add_remedies
from dispatch.day.views.overdue_orders import overdue_note
from dispatch.day.views.read import read_plan
from dispatch.day.views.results import Plan
from dispatch.records.occurrences import what_is_lacking
from dispatch.week.other_days import add_other_days
from dispatch.week.periods import read_period

P = TypeVar("P", bound=Plan)

DATES_ADVISED = 3  # of a period, the first that have unassigned orders

_LISTS = ("routes", "unassigned", "at_risk")
_STOP_CHARS = 200  # the least that a stop takes


@tool("Get the plan", open_world=True)
def get_plan(
    desk: Desk,
    date: Date,
    only: Literal["routes", "unassigned", "at_risk"] | None = None,
    limit: Positive | None = None,
    offset: Count = 0,
    until: Date | None = None,
) -> Plan:
    """A date's stored plan: totals with cost, routes with drivers, late stops with customer and phone
    (at_risk), and unassigned orders with reasons and remedies.

    Args:
        only: Page through this one list
        until: A period, with each day's totals
    """
    plan = listed_plan(desk, date, until)
    if not (plan.planned or until) and (note := what_is_lacking(desk, date)):
        plan.notes.append(note)
    if only or offset or limit:
        _page(plan, only or "routes", limit, offset)
    if only or plan.totals.deliveries <= ADVICE_BUDGET:  # advice times every route again
        _advise(desk, plan, MOST_ADVISED if only else None, for_all=not (offset or limit))
    return shortened(desk, plan)


def listed_plan(desk: Desk, date: str, until: str | None = None) -> Plan:
    """Return the plan, with its stops in brief if they may fit a result."""
    room = desk.result_chars
    most = room and room // _STOP_CHARS
    if until:
        return read_period(desk, dates_until(date, until, PERIOD_DAYS), stops_up_to=most, brief=bool(room))
    return read_plan(desk, date, stops_up_to=most, brief=bool(room))


def _advise(desk: Desk, plan: Plan, most: int | None, *, for_all: bool) -> None:
    """Add remedies to the first unassigned orders of the dates that are planned and still open."""
    by_date = {date: list(listed) for date, listed in groupby(plan.unassigned, lambda each: each.date)}
    planned = (date for date in by_date if (stored := plans.get_plan(desk.db, date)) and not stored.closed)
    for date in islice(planned, DATES_ADVISED):
        day = load_day(desk, date)
        day.load_all()
        add_remedies(desk, day, by_date[date], day.working(), most)
        if for_all and (remedies := remedies_for_all(day, by_date[date])):
            plan.remedies = [*(plan.remedies or ()), *remedies]
    plan.unassigned = [each for listed in by_date.values() for each in listed]
    add_other_days(desk, plan.unassigned)


def shortened(desk: Desk, plan: P) -> P:
    """Return the plan with as much of its stops as fits, and with notes on how to get the rest."""
    if plan.overdue:
        plan.notes.append(overdue_note(plan.overdue))
    if plan.routes and (left_out := _cut_stops(plan, desk.result_chars)):
        plan.notes.append(
            Message(
                f"{left_out} are left out for size.", Next("list a route's", "get_route_detail"), LEFT_OUT
            )
        )
    if plan.planned and not plan.closed and any(each.remedies is None for each in plan.unassigned):
        plan.notes.append(
            Message(
                "Some unassigned deliveries list no remedies.", Next("get them", "find_remedies"), LEFT_OUT
            )
        )
    return plan


def _cut_stops(plan: Plan, room: int | None) -> str | None:
    """Take out as little of the stops as makes the plan fit, and name what was taken out."""

    def fits() -> bool:
        return not room or len(plan.model_dump_json(exclude_none=True)) <= room - 500

    if all(route.stops is not None for route in plan.routes):
        if fits():
            return None
        for field, words in (("phone", "The stops' phones"), ("customer", "The stops' customers and phones")):
            for stop in (stop for route in plan.routes for stop in route.stops or ()):
                setattr(stop, field, None)
            if fits():
                return words
    for route in plan.routes:
        route.stops = None
    return "The stops"


def _page(plan: Plan, only: str, limit: int | None, offset: int) -> None:
    totals = {name: len(getattr(plan, name)) for name in _LISTS}
    note = f"Only {only}, from offset {offset}; there are {totals.pop(only)} in all."
    if hidden := [f"{name} ({count})" for name, count in totals.items() if count]:
        note += f" Not listed here, though there are some: {', '.join(hidden)}."
    for name in _LISTS:
        setattr(plan, name, getattr(plan, name)[offset:][:limit] if name == only else [])
    plan.notes.append(Message(note))
