"""What a delivery would cost on each route."""

from typing import Any, Literal

from console import wording
from console.day import Day
from console.dialogs.choose import Choose
from console.themes import BAD, GOOD, WARN
from console.widgets.table import Column
from console.widgets.text import Line
from dispatch.day.views.results import Insertions, Option, Promise

Place = Option | Promise | Literal["no route", "slots"]


def choose_place(day: Day, found: Insertions, *, new: bool) -> Choose[Place]:
    """Those that fit, other windows that could be promised, and then those that do not fit."""
    places: list[Place] = [option for option in found.options if option.feasible]
    places += found.other_windows or []
    if new:
        places += ["slots", "no route"]
    places += [option for option in found.options if not option.feasible]
    columns: list[Column[Place]] = [
        Column(
            "Van", lambda p: "" if isinstance(p, str) else wording.vehicle_tag(day, p.vehicle_id), 4, fit=12
        ),
        *[Column("Pickup", _pickup_eta, 6, fit=7)] * any(map(_pickup_eta, places)),
        Column("ETA", lambda p: "" if isinstance(p, str) else p.eta, 5, fit=7),
        *_cost_column(day),
        Column("km", lambda p: "" if isinstance(p, str) else f"{p.added_km:+,.1f}", 6, right=True),
        Column("min", lambda p: "" if isinstance(p, str) else f"{p.added_min:+,}", 5, right=True),
        Column("", _verdict, 20, grow=1),
    ]
    intro: list[Line] = [(found.reason, WARN)] if found.reason else []
    heading = "Where the new delivery fits" if new else f"Where {found.delivery_id} fits"
    return Choose(heading, columns, places, intro=intro, detail=lambda place: [_verdict(place)])


def choose_slot(day: Day, slots: list[Promise]) -> Choose[Promise]:
    columns: list[Column[Promise]] = [
        Column("Date", lambda slot: wording.long_date(slot.date), 14),
        Column("Window", lambda slot: wording.between(slot.window_start, slot.window_end), 11, grow=1),
        Column("Van", lambda slot: wording.vehicle_tag(day, slot.vehicle_id), 4, fit=12),
        Column("ETA", lambda slot: slot.eta, 5, fit=7),
        *_cost_column(day),
        Column("km", lambda slot: f"{slot.added_km:+,.1f}", 6, right=True),
    ]
    return Choose("Slots that can be promised", columns, slots, intro=["The cheapest come first."])


def _pickup_eta(place: Place) -> str:
    return (isinstance(place, Option) and place.pickup_eta) or ""


def _cost_column(day: Day) -> list[Column[Any]]:
    def cost(place: Place) -> str:
        return "" if isinstance(place, str) else f"{place.added_cost:+,.2f}"

    return [Column(wording.cost_title(day.plan.totals), cost, 6, fit=10, right=True)] if day.has_rates else []


def _verdict(place: Place) -> Line:
    if isinstance(place, str):
        return "→ Find a slot in seven days" if place == "slots" else "○ Save it without a route"
    if isinstance(place, Promise):
        return f"→ Promise {wording.between(place.window_start, place.window_end)} instead", WARN
    if not place.feasible:
        return f"✗ {place.why_not}", BAD
    if place.pickup:
        return f"✓ Fits, fetched from {place.pickup}", GOOD
    return "✓ Fits as a new route" if place.idle else f"✓ Fits as stop {place.position}", GOOD
