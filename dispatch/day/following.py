"""Keeping stored plans in step with the records. The solver is loaded only if there is a plan to re-time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from data.day.plans import get_plan, open_plans
from data.day.usage import delete_plan
from data.records.deliveries import count_deliveries, delete_deliveries
from data.records.fleet import DepotRow, all_vehicles
from data.records.sample import sample_delivery_ids
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.messages import Message
from dispatch.core.wording import counted, did
from dispatch.day.model.route import delivery_ids, depot_at, own_end_of
from dispatch.day.views.results import Change

Dated = tuple[str, str]  # a date and an id


def follow_edits(
    desk: Desk,
    *,
    deliveries: Iterable[Dated] = (),
    vehicle_days: Iterable[Dated] = (),
    vehicles: Sequence[str] = (),
    depots: Sequence[str] = (),
    all_plans: bool = False,
    affects_timing: bool = True,
) -> list[Change]:
    """Bring the plans in step with edits. One that names no date reaches those in progress or to come.

    Edits such as a phone number or a driver's name do not affect timing, and so change no time.
    """
    ids, named = _by_date(deliveries), _by_date(vehicle_days)
    reached = open_plans(desk.db, first_open_date(desk)) if vehicles or depots or all_plans else []
    changes = []
    for date in sorted({*ids, *named, *reached}):
        if (plan := get_plan(desk.db, date)) and not plan.closed:
            from dispatch.day.edits import follow_edit, follow_rewording

            fleet = ([*named[date], *vehicles], depots) if date in reached else (named[date], ())
            changes.append(
                follow_edit(desk, date, ids[date], *fleet, every_route=all_plans and date in reached)
                if affects_timing
                else follow_rewording(desk, date, ids[date], fleet[0])
            )
    return [change for change in changes if change]


def vehicles_ending_at(desk: Desk, depots: Sequence[DepotRow]) -> list[str]:
    """Return those whose own end is at one of these depots. They unload there only while it exists."""
    return [row.id for row in all_vehicles(desk.db).values() if depot_at(own_end_of(row), depots)]


def set_out(desk: Desk, date: str, ids: Sequence[str]) -> set[str]:
    """Return the ids of the orders with which a vehicle has set out by now, or that it has visited."""
    if not ids or not get_plan(desk.db, date):
        return set()
    from dispatch.day.repository import load_day

    day = load_day(desk, date)
    gone = {
        row.id for row in day.find(ids) if row.aboard_vehicle_id or any(a.vehicle_id for a in row.attempts)
    }
    for route in day.routes.values():
        is_over = day.past and day.went_out(route.vehicle_id)
        gone.update(delivery_ids(route.stops if is_over else route.passed))
    return gone.intersection(ids)


def remove_deliveries(desk: Desk, date: str, ids: Sequence[str]) -> None:
    """With the date's last delivery goes its plan."""
    if len(ids) == count_deliveries(desk.db, date):
        delete_plan(desk.db, date)
    elif get_plan(desk.db, date):
        from dispatch.day.edits import drop_deliveries

        drop_deliveries(desk, date, ids)
    delete_deliveries(desk.db, date, ids)


def _by_date(keys: Iterable[Dated]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for date, record_id in keys:
        ids[date].append(record_id)
    return ids


def remove_sample_day(desk: Desk, date: str) -> int:
    """Inside a write. Returns how many deliveries went."""
    if ids := sample_delivery_ids(desk.db, date):
        remove_deliveries(desk, date, ids)
    return len(ids)


def make_way(desk: Desk, dates: Iterable[str]) -> list[Message]:
    """Inside a write: the sample deliveries leave these dates, which get some of the user's own."""
    return [
        Message(f"{did('remove', desk.dry_run)} the {counted(removed, 'sample delivery')} of {date}.")
        for date in dates
        if (removed := remove_sample_day(desk, date))
    ]
