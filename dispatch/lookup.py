"""Records by the ids that callers give, or an error that says what there is instead."""

from data.deliveries import DeliveryRow, deliveries_on, deliveries_with_id, delivery_ids
from data.fleet import VehicleRow, all_vehicles
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some, suggestion, unknown


def find_delivery(desk: Desk, delivery_id: str, date: str | None = None) -> DeliveryRow:
    """Without a date: the one unfinished delivery of that id, or else the only one there is."""
    if date and (on_date := deliveries_on(desk.db, date, [delivery_id])):
        return on_date[0]
    rows = deliveries_with_id(desk.db, delivery_id)
    if date and rows:
        dates = some(row.date for row in reversed(rows))
        raise DispatchError(f"There is no delivery '{delivery_id}' on {date}. That id is on {dates}.")
    if date:
        hint = suggestion(delivery_id, delivery_ids(desk.db, date))
        raise DispatchError(f"There is no delivery '{delivery_id}' on {date}. {hint}")
    if not rows:
        raise DispatchError(f"There is no delivery '{delivery_id}'. list_deliveries shows a date's ids.")
    candidates = [row for row in rows if row.unfinished] or rows
    if len(candidates) > 1:
        dates = some(row.date for row in reversed(candidates))
        raise DispatchError(f"Delivery '{delivery_id}' is on several dates: {dates}. Give the `date`.")
    return candidates[0]


def find_vehicle(desk: Desk, vehicle_id: str) -> VehicleRow:
    vehicles = all_vehicles(desk.db)
    if vehicle_id not in vehicles:
        raise unknown("vehicle", vehicle_id, vehicles)
    return vehicles[vehicle_id]
