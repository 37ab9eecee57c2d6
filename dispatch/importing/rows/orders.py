"""What is settled for a whole order: where it goes, its kind and its date."""

import re
from typing import Any

from dispatch.importing.columns.column import Layout
from dispatch.importing.columns.fields import KEEPINGS, PLACE, split_field
from dispatch.importing.rows.draft import Draft
from dispatch.importing.values.states import hints_at_cancelling, mentions, role_among, state_of
from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold
from dispatch.records.standing import OF_ONE_DATE

_WHERE = ("address", "lat", "lon")
_NO_ADDRESS = {"billing": "deliver to that address", "skip": "leave them out"}


def finish_orders(layout: Layout, drafts: list[Draft]) -> list[Draft]:
    billed = any(split_field(column.field)[0] == "billing_" for column in layout.columns)
    kinds = any((column.field or "").startswith(("kind", "pickup_")) for column in layout.columns)
    placed = bool(layout.of(*(prefix + part for prefix in ("", "pickup_", "billing_") for part in PLACE)))
    hints = _hints_of_cancelling(layout)
    for draft in drafts:
        fields = draft.fields
        if kinds:
            _settle_kind(draft)
        if billed:
            _use_billing(layout, draft)
        _check_cancelling(layout, draft, hints)
        if _is_depot(fields):
            draft.aside = draft.aside or "depot"
        if placed and not fields.get("address") and not draft.point():
            draft.placeless = True
            fields.pop("address", None)
        if draft.valid and not any(map(fields.get, ("id", "address", "customer", "lat"))):
            draft.faults[""] = "has no id, customer, address or location"
        if draft.aside in ("cancelled", "delivered"):
            fields["status"] = draft.aside
        if draft.aside == "delivered" and layout.is_shop_export:
            draft.dated = False  # its date is when it left the shop, by whatever carrier
        for name in KEEPINGS:
            if fields.get(name) == {}:
                fields[name] = None
    if layout.kind == "standing_orders":
        _start_standing_orders(layout, drafts)
    else:
        _require_dates(layout, drafts)
    return drafts


def _hints_of_cancelling(layout: Layout) -> set[str]:
    """Free text that may call an order off, such as "Cancelled by phone", or "Will call" for an address."""
    texts = [
        column
        for column in layout.columns
        if column.field in ("notes", "customer") or (column.kept and not column.field and not column.settled)
        if column.profile.text and not (layout.is_plan_export or column.words.says("payment", "billing"))
    ]
    doors = {cell for column in layout.of("address") for cell in column.cells if not re.search(r"\d", cell)}
    return {cell for cell in doors if mentions(cell, "counter")} | {
        cell
        for column in texts
        for cell in set(column.cells)
        if hints_at_cancelling(cell) and not _denies(cell)
    }


def _denies(text: str) -> bool:
    return len(text.split()) == 2 and mentions(text, "not") and state_of(text) == "open"


def _calls_off(text: str) -> bool:
    """As "Customer cancelled" and "Will call" do, and "Ring if cancelled" or "Do not cancel" does not."""
    opening = " ".join(text.split()[:2])
    plainly = hints_at_cancelling(opening) and not mentions(opening, "not")
    return plainly or mentions(text, "refusal") or not hints_at_cancelling(text)


def _check_cancelling(layout: Layout, draft: Draft, hints: set[str]) -> None:
    notes = draft.fields.get("notes") or ""
    one_word = len(notes) < 15 and fold(notes) in words("header", "cancelled")
    if one_word or (notes in hints and "?" not in notes and role_among(notes, ("cancelled",))):
        draft.aside = "cancelled"
    if (
        draft.aside
        or not hints
        or not (text := next((cell[:60] for cell in draft.row.cells if cell in hints), ""))
    ):
        return
    key, options = f"value:{text}", {"skip": "leave it out", "deliver": "deliver it"}
    if not _calls_off(text):
        options = dict(reversed(options.items()))
    if not (answer := layout.answers.get(key, options)):
        layout.answers.ask(key, f"Line {draft.row.line} says '{text}'. Is it still wanted?", options)
        draft.waiting = True
    elif answer == "skip":
        draft.aside = "skipped"


def _is_depot(fields: dict[str, Any]) -> bool:
    """As a planner's export lists it, at the start and the end of each route."""
    name = fields.get("customer") or fields.get("id") or ""
    loaded = fields.get("weight_kg") or fields.get("units")
    return len(name) < 20 and not loaded and fold(name) in words("cell", "depot")


def _settle_kind(draft: Draft) -> None:
    fields = draft.fields
    kind = fields.get("kind") or "delivery"
    has_pickup = bool(fields.get("pickup_address") or draft.point("pickup_"))
    if kind in ("depot", "skipped"):
        draft.aside, kind = "depot" if kind == "depot" else "skipped", "delivery"
    elif has_pickup and (fields.get("address") or draft.point()):
        kind = "shipment"
        if ready := fields.pop("ready_at", None):  # at the sender's, not at the depot
            windows = fields.get("pickup_windows") or [{"start": None, "end": None}]
            fields["pickup_windows"] = [
                {"start": each["start"] or ready, "end": each["end"]} for each in windows
            ]
    elif has_pickup and fields.get("kind") != "delivery":
        kind = "pickup"
        for name in (*_WHERE, "windows", "service_min"):
            if (value := fields.get(f"pickup_{name}")) is not None:
                fields[name] = value
    if kind != "shipment":
        fields |= {name: None for name in fields if name.startswith("pickup_")}
    fields["kind"] = kind


def _use_billing(layout: Layout, draft: Draft) -> None:
    """The payer's address only where the user says so, and their phone if it is the only one."""
    fields = draft.fields
    payer = {
        name.removeprefix("billing_"): fields.pop(name)
        for name in list(fields)
        if name.startswith("billing_")
    }
    lacking = (
        not fields.get("address") and not draft.point() and bool(payer.get("address")) and not draft.aside
    )
    if lacking and layout.given.no_address == "billing":
        fields |= {name: payer[name] for name in _WHERE if name in payer}
    elif lacking and layout.given.no_address == "skip":
        draft.aside = "skipped"
    elif lacking:
        question = f"Line {draft.row.line} has only the customer's own address, {payer['address'][:60]}."
        layout.answers.ask("no_address", f"{question} What is to be done with such rows?", _NO_ADDRESS)
        draft.waiting = True
    if not fields.get("customer") and (lacking or "customer" not in fields) and payer.get("customer"):
        fields["customer"] = payer["customer"]
    if fold(payer.get("customer") or fields.get("customer") or "") == fold(fields.get("customer") or ""):
        fields |= {name: payer[name] for name in ("phone", "email") if name in payer and not fields.get(name)}
    elif "phone" not in fields and payer.get("phone"):
        fields["phone"] = payer["phone"]


def _start_standing_orders(layout: Layout, drafts: list[Draft]) -> None:
    """The date given is the first date of the rows that name none."""
    for draft in drafts:
        draft.fields = {name: value for name, value in draft.fields.items() if name not in OF_ONE_DATE}
        if layout.given.date and not draft.fields.get("from_date"):
            draft.fields["from_date"] = layout.given.date


def _require_dates(layout: Layout, drafts: list[Draft]) -> None:
    answers = layout.answers
    undated = [
        draft
        for draft in drafts
        if not draft.fields["date"] and not draft.faults and draft.aside in (None, "cancelled")
    ]
    dateless = not any((draft.dated or "date" in draft.faults) and not draft.aside for draft in drafts)
    asking = layout.is_asking_for("date") or "date_order" in answers.open
    if undated and dateless and not asking:
        answers.ask("date", "The table gives no day of delivery. Which date are these orders for?", {})
    for draft in undated:
        if dateless or draft.waiting:
            draft.waiting = True
        else:
            draft.faults["date"] = "is empty; fill it in, or give a date for such rows"
