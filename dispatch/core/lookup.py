"""Records by the ids that callers give, or an error that says what there is instead."""

import re

from data.records.deliveries import deliveries_on, deliveries_with_id, delivery_ids
from data.records.fleet import VehicleRow, all_vehicles
from data.records.orders import DeliveryRow
from data.records.standing import standing_orders
from dispatch.core.dates import first_open_date, in_progress
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, suggestion, unknown
from dispatch.core.messages import Message, Next


def find_delivery(desk: Desk, delivery_id: str, date: str | None = None) -> DeliveryRow:
    """Without a date: that of the day in progress, else the one unfinished, else the only one there is."""
    if date and (on_date := deliveries_on(desk.db, date, [delivery_id])):
        return on_date[0]
    rows = deliveries_with_id(desk.db, delivery_id)
    if not rows and standing_orders(desk.db, [delivery_id]):
        lack = f"has no order on {date}" if date else "needs the date that is meant"
        raise DispatchError(f"'{delivery_id}' is a standing order, and {lack}.")
    if date and rows:
        dates = some(row.date for row in reversed(rows))
        raise DispatchError(f"There is no delivery '{delivery_id}' on {date}. That id is on {dates}.")
    if date:
        hint = suggestion(delivery_id, delivery_ids(desk.db, date))
        raise DispatchError(f"There is no delivery '{delivery_id}' on {date}. {hint}")
    if not rows:
        next_step = Next("see a date's ids", "list_deliveries")
        raise DispatchError(Message(f"There is no delivery '{delivery_id}'.", next_step))
    rows = [row for row in rows if not row.carried_to] or rows
    candidates = _in_progress(desk, rows) or [row for row in rows if row.unfinished] or rows
    if len(candidates) > 1:
        dates = some(row.date for row in reversed(candidates))
        raise DispatchError(f"Delivery '{delivery_id}' is on several dates: {dates}. Give the date.")
    return candidates[0]


def _in_progress(desk: Desk, rows: list[DeliveryRow]) -> list[DeliveryRow]:
    """While two dates are in progress, yesterday's comes first until it is done or today's has left too."""
    today = desk.today()
    rows = [row for row in rows if row.date <= today][-2:]
    rows = [row for row in rows if in_progress(desk, row.date)]
    if len(rows) < 2 or rows[0].status in ("delivered", "cancelled"):
        return rows[-1:]
    return rows if rows[1].aboard_vehicle_id else rows[:1]


def whole_route_id(desk: Desk, name: str, date: str | None) -> str:
    """A vehicle's id stands for its route on that date, or else on the one in progress."""
    if re.match(r"\d{4}-\d\d-\d\d-", name) or name not in all_vehicles(desk.db):
        return name
    return f"{date or first_open_date(desk, name)}-{name}"


def find_vehicle(desk: Desk, vehicle_id: str) -> VehicleRow:
    vehicles = all_vehicles(desk.db)
    if vehicle_id not in vehicles:
        raise unknown("vehicle", vehicle_id, vehicles)
    return vehicles[vehicle_id]
