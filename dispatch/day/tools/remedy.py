"""`find_remedies` and `apply_remedy`."""

from dispatch.day.changes import open_day, worked_out
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.planning.placement import place, place_anywhere
from dispatch.day.remedies.apply import Alteration, alter
from dispatch.day.remedies.verify import advised
from dispatch.day.tools.arguments import OneOrMore, date_of, open_deliveries
from dispatch.day.tools.insert import commit_promise
from dispatch.day.views import wording
from dispatch.day.views.results import Committed, Unassigned
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Count, Date, Id, Minutes, Positive, Time
from dispatch.tools import tool


@tool()
def find_remedies(
    desk: Desk, delivery_id: Id, date: Date | None = None, now: Time | None = None
) -> Unassigned:
    """Why a delivery is unassigned now, and the smallest changes that would serve it, each as a tool call."""
    day = open_day(desk, date_of(desk, date, None, [delivery_id]), now)
    day.load_all()
    rows = open_deliveries(day, [delivery_id])
    if vehicle_id := day.serving.get(delivery_id):
        raise DispatchError(f"{delivery_id} needs no remedy: it is on route {day.routes[vehicle_id].row.id}.")
    return advised(day, rows, day.working())[0]


@tool(writes=True)
def apply_remedy(
    desk: Desk,
    delivery_id: OneOrMore,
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
) -> Committed:
    """Make a remedy's change, for that date only, and insert the delivery. Pass the remedy's `arguments`."""
    date = date_of(desk, date, None, delivery_id)
    times = window_start, window_end, shift_start, shift_end
    change = Alteration(vehicle_id, *times, max_work_min, max_trips, extra_vehicle, instead_of)
    made = [
        "an extra vehicle" if name == "extra_vehicle" else f"{name.replace('_', ' ')} {value}"
        for name, value in change._asdict().items()
        if value and name != "vehicle_id"
    ]

    def apply(day: Day) -> list[str]:
        first, *others = open_deliveries(day, delivery_id)
        taker = alter(day, first, change)
        if broken := place(day, [day.deliveries[first.id]], taker, None):
            raise DispatchError(
                Say.REMEDY_FAILS(delivery_id=first.id, violations=wording.sentence(taker, broken))
            )
        waiting = [row for row in others if row.id not in day.serving]
        place_anywhere(day, waiting, [taker])
        day.reasons.clear()  # they speak of this one vehicle
        if left_out := [row.id for row in waiting if row.id not in day.serving]:
            day.notes.append(Say.NO_ROOM_FOR_THE_REST(vehicle_id=taker, ids=some(left_out)))
        return [first.id, *(row.id for row in waiting if row.id in day.serving)]

    with worked_out(desk, date, now, apply, dry_run, expected_revision) as (day, write, served):
        return commit_promise(
            desk, day, write, served, f"With {', '.join(made)}, inserted" if made else "Inserted"
        )
