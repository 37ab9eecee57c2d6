"""`apply_remedy`."""

from typing import Annotated

from pydantic import Field

from dispatch.core.arguments import Count, Date, Id, Minutes, Number, Positive, Time
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.tools import tool
from dispatch.core.wording import did
from dispatch.day.changes import prepare_write
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.planning.placement import place_anywhere
from dispatch.day.remedies.apply import Alteration, serve
from dispatch.day.remedies.candidates import MOST_PARTS
from dispatch.day.tools.arguments import Ids, date_of, open_deliveries
from dispatch.day.tools.insert import commit_promise
from dispatch.day.views.results import Committed

_CHANGES = {
    "window_start": "its window opening at {}",
    "window_end": "its window closing at {}",
    "shift_start": "the shift starting at {}",
    "shift_end": "the shift ending at {}",
    "max_work_min": "up to {:g} min of work",
    "max_trips": "up to {} trips",
    "extra_vehicle": "an extra vehicle",
    "instead_of": "{} taken off",
    "max_late_min": "stops up to {} min late",
    "split_into": "the order split into {} parts",
    "max_ride_min": "its longest ride set to {:g} min",
    "drop_sequence": "the order no longer first or last",
    "crew": "a crew of {}",
}


@tool("Apply a remedy", writes=True, open_world=True)
def apply_remedy(
    desk: Desk,
    delivery_id: Id,
    vehicle_id: Id,
    date: Date | None = None,
    window_start: Time | None = None,
    window_end: Time | None = None,
    shift_start: Time | None = None,
    shift_end: Time | None = None,
    max_work_min: Minutes | None = None,
    max_trips: Positive | None = None,
    extra_vehicle: bool = False,
    instead_of: Id | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    max_late_min: Annotated[Positive, Field(le=1440)] | None = None,
    split_into: Annotated[Positive, Field(ge=2, le=MOST_PARTS)] | None = None,
    also: Ids | None = None,
    max_ride_min: Annotated[Number, Field(gt=0, le=2880)] | None = None,
    drop_sequence: bool = False,
    crew: Positive | None = None,
) -> Committed:
    """Make a remedy's change and insert the order. Pass its `arguments`. Vehicles change for one date.

    Args:
        extra_vehicle: Call in vehicle_id if it is off, or else hire one like it
        instead_of: The order that gives up its place
        split_into: Number of parts
        also: Further orders for that vehicle
    """
    date = date_of(desk, date, None, [delivery_id])
    times = window_start, window_end, shift_start, shift_end
    rules = max_ride_min, drop_sequence, crew
    change = Alteration(
        vehicle_id,
        *times,
        max_work_min,
        max_trips,
        extra_vehicle,
        instead_of,
        max_late_min,
        split_into,
        *rules,
    )
    made = [words.format(value) for name, words in _CHANGES.items() if (value := getattr(change, name))]

    def apply(day: Day) -> list[str]:
        first, *others = open_deliveries(day, [delivery_id, *(also or ())])
        served = serve(day, first, change)
        taker = day.serving[served[0]]
        if parts := [
            row.id
            for row in day.waiting()
            if split_into and (row.id == first.id or row.id not in day.stored_deliveries)
        ]:
            day.notes.append(Say.PARTS_LEFT_OUT(ids=some(parts)))
        waiting = [row for row in others if row.id not in day.serving]
        place_anywhere(day, waiting, [taker])
        day.reasons.clear()  # they speak of this one vehicle
        if left_out := [row.id for row in waiting if row.id not in day.serving]:
            day.notes.append(Say.NO_ROOM_FOR_THE_REST(vehicle_id=taker, ids=some(left_out)))
        return [*served, *(row.id for row in waiting if row.id in day.serving)]

    with prepare_write(desk, date, now, apply, dry_run, expected_revision) as (day, write, served):
        verb = did("insert", dry_run)
        opening = f"With {' and '.join(made)}, {verb.lower()}" if made else verb
        return commit_promise(desk, day, write, served, opening)
