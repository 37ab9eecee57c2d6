"""`get_plan` and `get_route_detail`: the stored plan, cut to what a host can take in."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypeVar

from dispatch.core.arguments import Count, Date, Positive
from dispatch.core.desk import Desk
from dispatch.core.messages import Message, Next
from dispatch.core.paging import LEFT_OUT, fitting, next_offset
from dispatch.core.tools import tool
from dispatch.day.model.day import Day
from dispatch.day.remedies.verify import advise, remedies_for_all
from dispatch.day.repository import load_day
from dispatch.day.searching import cancellable
from dispatch.day.tools.arguments import RouteId
from dispatch.day.views.overdue_orders import overdue_note
from dispatch.day.views.read import read_plan, read_route
from dispatch.day.views.results import Plan, RouteDetail, Unassigned
from dispatch.places.travel import RoadsDownError
from dispatch.records.occurrences import what_is_lacking

P = TypeVar("P", bound=Plan)

_LISTS = ("routes", "unassigned", "at_risk")
_STOP_CHARS = 200  # the least that a stop takes
_MOST_ADVISED = 10
_ADVICE_BUDGET = 3000  # deliveries advised, times the day's size
_LONG_ROUTE, _LONG_ROUTES_S = 40, 0.25  # with more stops than that, advice that was not asked for is timed


@tool("Get the plan", open_world=True)
def get_plan(
    desk: Desk,
    date: Date,
    only: Literal["routes", "unassigned", "at_risk"] | None = None,
    limit: Positive | None = None,
    offset: Count = 0,
) -> Plan:
    """A date's stored plan: totals with cost, routes with drivers, late stops with customer and phone
    (at_risk), and unassigned orders with reasons and remedies.

    Args:
        only: Page through this one list
    """
    plan = listed_plan(desk, date)
    if not plan.planned and (note := what_is_lacking(desk, date)):
        plan.notes.append(note)
    if only or offset or limit:
        _page(plan, only or "routes", limit, offset)
    worth_advising = only or plan.totals.deliveries <= _ADVICE_BUDGET  # advice times every route again
    if plan.planned and plan.unassigned and not plan.closed and worth_advising:
        day = load_day(desk, date)
        day.load_all()
        add_remedies(desk, day, plan.unassigned, day.working(), _MOST_ADVISED if only else None)
        plan.remedies = None if offset or limit else remedies_for_all(day, plan.unassigned)
    return shortened(desk, plan)


@tool("Get a route")
def get_route_detail(
    desk: Desk, route_id: RouteId, limit: Positive | None = None, offset: Count = 0
) -> RouteDetail:
    """One route, stop by stop, with customers, phones, ETAs and loads, and its delays and breakdowns."""
    return paged_route(desk, route_id, limit, offset)


def paged_route(
    desk: Desk, route_id: str, limit: int | None = None, offset: int = 0, share: float = 0.85
) -> RouteDetail:
    route = read_route(desk, route_id)
    route.stops = fitting(desk, (route.stops or [])[offset:], limit, share=share)
    route.next_offset = next_offset(offset, len(route.stops), route.total)
    return route


def listed_plan(desk: Desk, date: str) -> Plan:
    """Return the plan, with its stops in brief if they may fit a result."""
    room = desk.result_chars
    return read_plan(desk, date, stops_up_to=room and room // _STOP_CHARS, brief=bool(room))


def add_remedies(
    desk: Desk, day: Day, listed: list[Unassigned], vehicle_ids: Sequence[str], most: int | None = None
) -> None:
    """To the first few, whose reasons are also found afresh. A read does not fail for want of roads."""
    long_routes = any(len(route.steps) > _LONG_ROUTE for route in day.routes.values())
    seconds = _LONG_ROUTES_S if long_routes and not most else math.inf
    most = most or max(1, min(_MOST_ADVISED, _ADVICE_BUDGET // (len(day.deliveries) or 1)))
    with suppress(RoadsDownError):
        rows = day.find(each.delivery_id for each in listed[:most])
        advice = advise(day, rows, vehicle_ids, cancellable(desk, seconds))
        listed[: len(advice)] = advice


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
