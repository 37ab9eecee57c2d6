"""`find_remedies` and `apply_remedy`."""

from dispatch.day.model.day import Day
from dispatch.day.planning.placement import place
from dispatch.day.remedies.apply import Alteration, alter
from dispatch.day.remedies.verify import advised
from dispatch.day.repository import open_day, worked_out
from dispatch.day.tools.arguments import date_of, open_deliveries
from dispatch.day.tools.insert import committed
from dispatch.day.views import wording
from dispatch.day.views.results import Committed, Unassigned
from dispatch.desk import Desk
from dispatch.errors import DispatchError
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
        raise DispatchError(f"{delivery_id} needs no remedy: it is on route {day.runs[vehicle_id].row.id}.")
    return advised(day, rows, day.working())[0]


@tool(writes=True)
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
) -> Committed:
    """Make a remedy's change, for that date only, and insert the delivery. Pass the remedy's `arguments`."""
    date = date_of(desk, date, None, [delivery_id])
    times = window_start, window_end, shift_start, shift_end
    change = Alteration(vehicle_id, *times, max_work_min, max_trips, extra_vehicle, instead_of)
    made = [f"{name} {value}" for name, value in change._asdict().items() if value and name != "vehicle_id"]
    how = ", ".join(made).replace("extra_vehicle True", "an extra vehicle").replace("_", " ")

    def apply(day: Day) -> None:
        (row,) = open_deliveries(day, [delivery_id])
        taker = alter(day, row, change)
        if broken := place(day, [day.deliveries[delivery_id]], taker, None):
            why = wording.sentence(wording.violations(taker, broken))
            raise DispatchError(f"That does not serve {delivery_id}: {why}. Call find_remedies again.")

    with worked_out(desk, date, now, apply, dry_run, expected_revision) as (day, write, _):
        return committed(day, write, delivery_id, f"With {how}, inserted" if how else "Inserted")
