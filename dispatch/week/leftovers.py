"""What becomes of the orders that are left when a day is closed, other than being carried."""

from collections.abc import Mapping
from typing import Literal

from data.records.orders import DeliveryRow
from dispatch.core.errors import suggestion
from dispatch.core.validation import refusal
from dispatch.day.model.day import Day
from dispatch.records.rests import is_partly_taken

Fate = Literal["carry", "write_off", "done"]

WRITTEN_OFF = "Written off at closing"
_NOT_DONE = {"failed": "it failed", "delivered": "a part of it was not taken"}


def leftovers_of(day: Day) -> list[DeliveryRow]:
    """A failure or a remainder that a closing has left behind was written off."""
    return [
        row
        for row in day.deliveries.values()
        if row.unfinished
        or ((row.status == "failed" or is_partly_taken(row)) and not row.carried_to and not day.plan.closed)
    ]


def fates_of(day: Day, usual: Fate, choices: Mapping[str, Fate]) -> dict[str, Fate]:
    """Only what is still on a route can have been done as planned, so under that rule the rest is carried.

    So is a flexible order that only waited on this date and has days left, unless it is chosen by its id.
    """

    def fate_of(row: DeliveryRow) -> Fate:
        only_waited = row.flexible and row.status == "pending" and not row.attempts
        can_wait = only_waited and (not row.latest_date or row.latest_date > day.date)
        return "carry" if can_wait or (usual == "done" and row.id not in day.serving) else usual

    fates = {row.id: fate_of(row) for row in leftovers_of(day)}
    causes = {}
    for name, fate in choices.items():
        if name not in day.deliveries:
            causes[f"choices.{name}"] = f"is no delivery of {day.date}. {suggestion(name, fates)}"
        elif name not in fates:
            causes[f"choices.{name}"] = f"is not left over: it is {day.deliveries[name].status}."
        elif fate == "done" and name not in day.serving:
            why = _NOT_DONE.get(day.deliveries[name].status, "it is on no route")
            causes[f"choices.{name}"] = f"cannot be done as planned: {why}."
    if causes:
        raise refusal(causes)
    return fates | dict(choices)


def write_off(day: Day, delivery_ids: list[str]) -> None:
    """Once the routes have ended. One that failed stays failed."""
    for row in day.find(delivery_ids):
        if row.unfinished:
            day.put_delivery(row._replace(status="cancelled", status_note=WRITTEN_OFF, promised=False))
