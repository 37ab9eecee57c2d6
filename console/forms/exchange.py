"""The entries of a report's form for the cash received, what was collected and what was not taken."""

from collections.abc import Sequence
from dataclasses import replace

from console import entries, wording
from console.day import Day
from console.entries import Amount, Cash, Entry, Values
from console.widgets.form import Form
from dispatch.core.money import shown_money
from dispatch.records.models import Delivery


def exchange_entries(day: Day, order: Delivery) -> list[Entry]:
    """They show while the form's status is `delivered`. What the order has no use for is folded away."""

    def amount(whole: str, key: str, label: str, hint: str) -> Entry:
        return Amount.of(
            whole, key, f"{label} ({day.settings.units_called if key == 'units' else key})", hint
        )

    due = f"{shown_money(order.cash)}, as is due" if order.cash else "none is due"
    form: list[Entry] = [
        Cash("cash_received", "Cash received", due).folded_unless(order.cash or order.cash_received)
    ]
    own = {"units": order.units, "kg": order.weight_kg, **(order.amounts or {})}
    ordered = own if order.kind == "pickup" else order.collect or {}
    for key in dict.fromkeys(["units", *ordered, *(order.collected or ())]):
        hint = f"{wording.amount(ordered[key])}, as ordered" if ordered.get(key) else "nothing"
        form.append(amount("collected", key, "Collected", hint).folded_unless(ordered or order.collected))
    brought = {} if order.kind == "pickup" else {**(order.items or {}), "units": order.units}
    for key, quantity in brought.items():
        entry = amount("returned", key, "Not taken", f"none of {wording.amount(quantity)}")
        form.append(entry.folded_unless(key != "units" or not order.items or key in (order.returned or ())))
    return [replace(entry, only_if=("status", "delivered")) for entry in form]


def exchange_typed(form: Sequence[Entry], filled: Form) -> Values:
    """Return the arguments for what was typed over. Goods that were emptied are as ordered again."""
    if not form or filled.values["status"] != "delivered":
        return {}
    changed = entries.read(form, filled.changes)
    stated = {name: value for name, value in entries.read(form, filled.values).items() if name in changed}
    if stated.get("collected") and (typed := changed["collected"]) and "units" in typed:
        stated["collected"] = typed  # so that its weight follows the new number of units
    return {name: value if name == "cash_received" else value or {} for name, value in stated.items()}
