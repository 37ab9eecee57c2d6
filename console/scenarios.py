"""The usual questions about a day as scenarios, and their outcomes as the rows of a table."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from console.wording import OBJECTIVES
from dispatch.core.clock import to_clock, to_seconds
from dispatch.core.errors import DispatchError, some, unknown
from dispatch.day.views.comparison import Comparison, Outcome
from dispatch.day.views.results import Totals
from dispatch.records.models import Vehicle, VehicleInput


def scenarios_for(
    fleet: Mapping[str, Vehicle],
    add_like: Sequence[str] = (),
    earlier_min: float | None = None,
    without: Sequence[str] = (),
    objectives: Sequence[str] = (),
    max_late_min: float | None = None,
) -> list[dict[str, Any]]:
    """One for each question. `fleet` is that of the date."""
    for field, ids in (("add_like", add_like), ("without", without)):
        for missing in (each for each in ids if each not in fleet):
            raise unknown("vehicle", missing, fleet, field)
    scenarios: list[dict[str, Any]] = []
    if add_like:
        free = (name for number in count(1) if (name := f"EXTRA-{number}") not in fleet)
        copies = [_copy(fleet[each], next(free)) for each in add_like]
        scenarios.append({"name": f"Another like {some(add_like, 3)}"[:100], "vehicles": copies})
    if earlier_min:
        starts = [_earlier(each, earlier_min) for each in fleet.values() if each.active]
        name = f"Start {abs(earlier_min):g} min {'earlier' if earlier_min > 0 else 'later'}"
        scenarios.append({"name": name, "vehicles": starts})
    if without:
        scenarios.append({"name": f"Without {some(without, 3)}"[:100], "without_vehicle_ids": list(without)})
    scenarios += (
        {"name": OBJECTIVES[each].capitalize(), "objective": each} for each in dict.fromkeys(objectives)
    )
    if max_late_min:
        scenarios.append({"name": f"Up to {max_late_min:g} min late", "max_late_min": max_late_min})
    if not scenarios:
        raise DispatchError("Name at least one change to compare.")
    return scenarios


def _copy(vehicle: Vehicle, name: str) -> dict[str, Any]:
    alike = set(VehicleInput.model_fields) - {"driver", "active"}
    return vehicle.model_dump(include=alike, exclude_none=True) | {"id": name}


def _earlier(vehicle: Vehicle, minutes: float) -> dict[str, Any]:
    start = max(0, to_seconds(vehicle.shift_start) - round(minutes) * 60)
    return {"id": vehicle.id, "shift_start": to_clock(start), "shift_end": vehicle.shift_end}


class Compared(NamedTuple):
    """A row. That of the stored plan has no outcome."""

    name: str
    totals: Totals
    outcome: Outcome | None = None
    difference: str = ""


FIGURES = ("Planned", "Vans", "km", "Hours")


def rows_of(found: Comparison) -> list[Compared]:
    stored = [Compared("Stored plan", found.stored)] if found.stored else []
    return [
        *stored,
        Compared(found.unchanged.name, found.unchanged.totals, found.unchanged),
        *(
            Compared(
                each.name, each.totals, each, "too close" if each.within_noise else f"{each.added_cost:+,.0f}"
            )
            for each in found.scenarios
        ),
    ]


def figures(totals: Totals) -> list[str]:
    return [
        f"{totals.assigned:,}/{totals.deliveries:,}",
        str(totals.vehicles_used),
        f"{totals.distance_km:,.1f}",
        f"{totals.duration_min / 60:,.1f}",
    ]
