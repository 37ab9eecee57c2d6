"""The cash and the goods that come back from a door or a route, in the console's words."""

from collections.abc import Iterable

from console.day import Day
from console.themes import ACCENT, MUTED, PLAIN, WARN
from console.widgets.text import Line, joined, spans
from console.wording import ESTIMATE, amounts, vehicle_tag
from dispatch.core.errors import some
from dispatch.core.money import money_less, money_sum, shown_money
from dispatch.day.views.results import HandedIn
from dispatch.records.models import Delivery

_ROUTES_LISTED = 4
_ORDERS_NAMED = 3
_SUMMED = "cash_due", "cash_received", "cash_assumed"


def cash_cell(order: Delivery) -> Line:
    """Return the cash that is due, until the order is delivered, and then what was received."""
    if order.cash_received is None:
        return (shown_money(order.cash), MUTED) if order.cash else ""
    tone = WARN if money_less(order.cash, order.cash_received) else PLAIN
    return ESTIMATE * bool(order.cash_assumed) + shown_money(order.cash_received), tone


def route_cash_cell(hand_in: HandedIn | None) -> Line:
    if not hand_in or hand_in.cash_due is None:
        return ""
    received = ESTIMATE * bool(hand_in.cash_assumed) + shown_money(hand_in.cash_received or 0)
    return [(received, WARN if hand_in.cash_short else PLAIN), (f"/{shown_money(hand_in.cash_due)}", MUTED)]


def cash_of_order(day: Day, order: Delivery, label: str = "") -> Line:
    due = shown_money(order.cash or 0, day.settings.currency)
    if order.cash_received is None:
        return (f"{label}{due} to collect", ACCENT) if order.cash else ""
    if money_less(order.cash, order.cash_received):
        return f"{label}{shown_money(order.cash_received)} received of {due}", WARN
    return f"{label}{due} {'assumed to be received' if order.cash_assumed else 'received'}"


def goods_of_order(day: Day, order: Delivery) -> Line:
    unit_name = day.settings.unit_name
    collected = f"collected {amounts(order.collected, unit_name)}" if order.collected else None
    returned = (f"not taken {amounts(order.returned, unit_name)}", WARN) if order.returned else None
    return joined([collected, returned])


def cash_of_route(day: Day, hand_in: HandedIn) -> Line:
    if hand_in.cash_due is None:
        return ""
    due, short = shown_money(hand_in.cash_due, day.settings.currency), hand_in.cash_short or {}
    differences = (f"{name} {-amount:+,.2f}" for name, amount in short.items())
    return joined(
        [
            f"{shown_money(hand_in.cash_received or 0)} received of {due}",
            (f"{shown_money(hand_in.cash_assumed)} of it assumed", WARN) if hand_in.cash_assumed else None,
            (some(differences, _ORDERS_NAMED), WARN) if short else None,
        ]
    )


def goods_of_route(day: Day, hand_in: HandedIn) -> Line:
    unit_name = day.settings.unit_name
    returned = (f"{name} ({amounts(goods, unit_name)})" for name, goods in (hand_in.returned or {}).items())
    return joined(
        [
            f"collected {amounts(hand_in.collected, unit_name)}" if hand_in.collected else None,
            f"not taken: {some(returned, _ORDERS_NAMED)}" if hand_in.returned else None,
            f"undelivered: {some(hand_in.undelivered, _ORDERS_NAMED)}" if hand_in.undelivered else None,
        ]
    )


def hand_in_lines(day: Day, hand_ins: Iterable[HandedIn]) -> list[Line]:
    """Return a line for each route that brings back more than whole parcels. Of many, return their cash."""
    routes = [each for each in hand_ins if each.cash_due is not None or each.collected or each.returned]
    if len(routes) > _ROUTES_LISTED:
        sums = {name: money_sum(getattr(each, name) for each in routes) for name in _SUMMED}
        every = HandedIn.model_validate({"vehicle_id": "", **sums})
        where = f"Routes shows what each of {len(routes)} drivers hands in."
        return [joined([cash_of_route(day, every) if any(sums.values()) else None, (where, MUTED)])]
    lines = [joined([cash_of_route(day, each), goods_of_route(day, each)]) for each in routes]
    return [
        [vehicle_tag(day, each.vehicle_id), " hands in: ", *spans(line)]
        for each, line in zip(routes, lines, strict=True)
    ]
