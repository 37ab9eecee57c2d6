"""Cells that say whether a row is an open order, and of what kind. An unknown word is asked about."""

from typing import Any, Literal

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ITEM_STATES, ORDER_STATES
from dispatch.importing.columns.header import read_header, without_remarks
from dispatch.importing.values.states import (
    STOP_TYPES,
    hints_at_cancelling,
    is_ticked,
    mentions,
    role_among,
    state_of,
    sure_state,
)

Aside = Literal[
    "cancelled", "delivered", "held", "not_shipped", "depot", "remark", "skipped", "unreported", "collected"
]

ASIDES: dict[Aside, str] = {  # why a row is not planned; of several reasons, the first counts
    "cancelled": "cancelled or refunded",
    "delivered": "delivered already",
    "held": "on hold or failed",
    "not_shipped": "for the customer to collect, or not shipped",
    "depot": "for a depot or a break",
    "remark": "with only a heading or a remark",
    "skipped": "left out as you said",
    "unreported": "without an outcome",
    "collected": "for the pickup of a shipment that has been delivered since",
}
STATE_FIELDS = {*ORDER_STATES, *ITEM_STATES, "kind"}

_MARKS = {  # what yes and no mean
    "cancelled": ("cancelled", "open"),
    "fulfilled": ("delivered", "open"),
    "is_depot": ("depot", "open"),
    "on_hold": ("held", "open"),
    "is_wanted": ("open", "held"),
    "needs_shipping": ("open", "not_shipped"),
}
_STATES = {"failed": "held", "undelivered": "open"}
_OUTCOMES = {"yes": "delivered", "no": "failed", "undelivered": "failed", "held": "open"}
_LABELS = {
    "deliver": "deliver them",
    "pickup": "collect from their address",
    "skip": "leave them out",
    "cancel": "they are cancelled",
    "delivered": "they were delivered",
    "failed": "they failed",
}


class UnknownWordError(ValueError):
    def __init__(self, key: str, options: dict[str, str]) -> None:
        self.key, self.options = key, options


def first_reason(states: list[Any]) -> Aside | None:
    return next((reason for reason in ASIDES if reason in states), None)


def read_state(layout: Layout, column: Column, cell: str) -> str:
    """An `Aside` or "open". A kind may also be "delivery" or "pickup", and a result "failed"."""
    field = column.field or ""
    if field in _MARKS:
        return _MARKS[field][not is_ticked(cell) or cell.startswith("0000")]
    if layout.kind == "results" and field == "kind":
        return role_among(cell, STOP_TYPES) or "delivery"
    if layout.kind == "results":
        meanings = {"delivered": "delivered", "failed": "failed"}
    else:
        meanings = {"deliver": "delivery", "pickup": "pickup"} if field == "kind" else {"deliver": "open"}
    meanings["skip"] = "skipped"
    if layout.kind != "results" and (state_of(cell) == "cancelled" or hints_at_cancelling(cell)):
        meanings["cancel"] = "cancelled"
    key = f"value:{cell[:60]}"
    if answer := layout.answers.get(key, _LABELS):
        return meanings.get(answer, "open")
    if found := _outcome(cell) if layout.kind == "results" else _known(layout, column, cell):
        return found
    likely = _likely(layout, column, cell)
    raise UnknownWordError(key, {each: _LABELS[each] for each in sorted(meanings, key=likely.__ne__)})


def _likely(layout: Layout, column: Column, cell: str) -> str:
    """The answer to propose, by the words that are known in it."""
    if layout.kind == "results":
        return "skip"  # an outcome is a record, and is not guessed
    state = state_of(cell)
    if column.field == "kind":
        fetched = mentions(cell, "pickup") or read_header(cell).has("collect")
        fetched = fetched or column.profile.initials.get(cell.lower()) == "pickup"
        return "deliver" if not fetched else "skip" if layout.is_shop_export else "pickup"
    if state == "cancelled" or (not state and mentions(cell, "cancelled")):
        return "cancel"
    if layout.is_shop_export and mentions(cell, "fetching"):
        return "skip"
    if mentions(cell, "gone") and not mentions(cell, "not") and not mentions(cell, "unsent"):
        return "skip"
    closed = state in ("delivered", "held") or (not state and hints_at_cancelling(cell))
    return "skip" if closed or (state == "failed" and layout.is_shop_export) else "deliver"


def _outcome(cell: str) -> str | None:
    found = role_among(cell, ("yes", "no")) or ("yes" if cell.lower() == "ok" else state_of(cell))
    return _OUTCOMES.get(found or "", found)


def _known(layout: Layout, column: Column, cell: str) -> str | None:
    if column.field == "kind":
        return _stop_type(layout, column, cell)
    if column.field == "method":
        if not mentions(cell, "counter"):
            return "open"
        return None if mentions(cell, "door") else "not_shipped"
    state = sure_state(cell) or state_of(cell)
    if column.field == "payment_status":
        # "Completed" is about the money, and an unpaid order may be cash on delivery.
        return {"cancelled": "cancelled", "failed": "held"}.get(state or "", "open")
    if not sure_state(cell):
        return None
    if state == "failed" and not (
        layout.is_shop_export or layout.is_plan_export or mentions(cell, "payment")
    ):
        return None  # an attempt that failed may be due again
    return None if state == "open" and mentions(cell, "counter") else _STATES.get(state or "", state)


def _type_of_goods(cell: str) -> str | None:
    """A kind of stop and what is moved, as in "Collect crates"."""
    first, _, rest = cell.partition(" ")
    goods = read_header(rest)
    named = goods and all(word & {"item", "parcels", "pallets", "collect"} for word in goods)
    found = role_among(first, ("pickup", "delivery")) if named else None
    return None if found == "delivery" and read_header(rest).has("collect") else found


def _stop_type(layout: Layout, column: Column, cell: str) -> str | None:
    if column.profile.flags:
        found: str | None = "pickup" if role_among(cell, ("yes",)) else "delivery"
    else:
        found = (
            column.profile.initials.get(cell.lower()) or role_among(cell, STOP_TYPES) or _type_of_goods(cell)
        )
    # To a shop, a pickup is an order that its customer comes for.
    unsure = layout.is_shop_export or read_header(without_remarks(column.header)).has("method", "shipping")
    return None if found == "pickup" and unsure and not column.settled else found
