"""`remove_records`."""

from collections import defaultdict
from typing import Annotated, Literal

from pydantic import Field

from data.day.usage import dates_using_depot, dates_using_vehicle
from data.records.deliveries import bookings_of, deliveries_on
from data.records.fleet import all_depots, all_vehicles, delete_depots, delete_vehicles
from data.records.orders import DeliveryRow
from dispatch.core.arguments import Date, Id
from dispatch.core.dates import touch_open_dates
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, for_each, refusal_of, some, unknown
from dispatch.core.lookup import find_delivery
from dispatch.core.messages import Message, Next
from dispatch.core.tools import tool
from dispatch.core.wording import did
from dispatch.day.following import follow_edits, remove_deliveries, set_out, vehicles_ending_at
from dispatch.editing.outcome import counted_ids
from dispatch.editing.sample import Removed
from dispatch.editing.standing_orders import remove_standing_orders
from dispatch.editing.zones import remove_zones
from dispatch.records.occurrences import book_named


@tool("Remove records", writes=True, idempotent=True, open_world=True)
def remove_records(
    desk: Desk,
    kind: Literal["deliveries", "vehicles", "depots", "zones", "standing_orders"],
    ids: Annotated[list[Id], Field(min_length=1)],
    date: Date | None = None,
    dry_run: bool = False,
) -> Removed:
    """Delete records entered by mistake. For an order that is called off, set its status to cancelled.

    Args:
        date: Of deliveries only
    """
    ids = list(dict.fromkeys(ids))
    if date and kind != "deliveries":
        raise DispatchError(
            f"{kind.capitalize().replace('_', ' ')} are removed for all dates, so give no date."
        )
    with desk.write(dry_run=dry_run) as change:
        notes: list[Message] = []
        if kind == "standing_orders":
            notes, gone = remove_standing_orders(desk, ids), counted_ids("standing order", ids)
        elif kind == "deliveries":
            gone = _remove_deliveries(desk, ids, date)
        elif kind == "zones":
            gone = remove_zones(desk, ids)
        else:
            gone = _remove_vehicles(desk, ids) if kind == "vehicles" else _remove_depots(desk, ids)
            touch_open_dates(desk)
        change.summary = f"{did('remove', dry_run)} {gone}"
        return Removed(summary=change.summary, dry_run=dry_run, notes=notes, **{str(kind): len(ids)})


def _remove_deliveries(desk: Desk, ids: list[str], date: str | None) -> str:
    if date:
        book_named(desk, date, ids)
    known = {row.id: row for row in deliveries_on(desk.db, date, ids)} if date else {}
    by_date = defaultdict(list)
    for delivery_id in ids:
        row = known.get(delivery_id) or find_delivery(desk, delivery_id, date)
        by_date[row.date].append(row)
    for day, rows in by_date.items():
        on_the_road = set_out(desk, day, [row.id for row in rows])
        bookings = bookings_of(desk.db, (row.order_key for row in rows))
        causes = {row.id: _why_it_stays(row, row.id in on_the_road, bookings[row.order_key]) for row in rows}
        if staying := {name: cause for name, cause in causes.items() if cause}:
            raise refusal_of(staying)
        remove_deliveries(desk, day, [row.id for row in rows])
    return f"{counted_ids('delivery', ids)} from {some(sorted(by_date), 3)}"


def _why_it_stays(row: DeliveryRow, on_the_road: bool, bookings: list[DeliveryRow]) -> Message | None:
    if row.carried_to:
        state = f"has been carried to {row.carried_to}"
    elif on_the_road:
        state = "has left the depot"
    elif bookings[1:]:
        state = f"is also on the record of {bookings[0].date}"
    else:
        return None
    return Message(
        f"Delivery '{row.id}' of {row.date} {state}, so its record stays.",
        Next("cancel an open order", "update_delivery_status", {"status": "cancelled"}),
    )


def _remove_vehicles(desk: Desk, ids: list[str]) -> str:
    vehicles = all_vehicles(desk.db)

    def check(vehicle_id: str) -> None:
        if vehicle_id not in vehicles:
            raise unknown("vehicle", vehicle_id, vehicles)
        if dates := dates_using_vehicle(desk.db, vehicle_id):
            fact = f"Vehicle '{vehicle_id}' has deliveries on {some(dates[::-1], 3)}, so its record stays."
            unavailable = {"vehicles": [{"id": vehicle_id, "active": False}]}
            raise DispatchError(Message(fact, Next("make it unavailable", "save_vehicles", unavailable)))

    for_each(ids, check)
    delete_vehicles(desk.db, ids)
    return counted_ids("vehicle", ids)


def _remove_depots(desk: Desk, ids: list[str]) -> str:
    depots, vehicles = all_depots(desk.db), all_vehicles(desk.db).values()
    for depot_id in ids:
        if depot_id not in depots:
            raise unknown("depot", depot_id, depots)
        if based := [vehicle.id for vehicle in vehicles if vehicle.depot_id == depot_id]:
            raise DispatchError(
                f"Depot '{depot_id}' is the base of {some(based)}. Move or remove them first."
            )
        if dates := dates_using_depot(desk.db, depot_id):
            raise DispatchError(
                f"Routes or deliveries on {some(dates[::-1], 3)} use depot '{depot_id}', so it stays."
            )
    delete_depots(desk.db, ids)
    follow_edits(desk, vehicles=vehicles_ending_at(desk, [depots[each] for each in ids]))
    return counted_ids("depot", ids)
