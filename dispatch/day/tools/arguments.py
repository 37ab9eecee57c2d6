"""Arguments that several plan tools share."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from data.records.orders import DeliveryRow
from dispatch.core.arguments import Id, Text, listed
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, refusal_of, unknown
from dispatch.core.limits import PLAN_DELIVERIES
from dispatch.core.lookup import find_delivery
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.views.read import split_route_id

RouteId = Text  # a date and a vehicle's id, so longer than an `Id` may be
Ids = Annotated[list[Id], Field(min_length=1, max_length=PLAN_DELIVERIES), BeforeValidator(listed)]


def date_of(desk: Desk, date: str | None, route_id: str | None, delivery_ids: Sequence[str]) -> str:
    """The date that a call is about, from whichever of these it gives."""
    if route_id:
        of_route = split_route_id(route_id)[0]
        if date not in (None, of_route):
            raise DispatchError(f"Route {route_id} is on {of_route}, not {date}.")
        return of_route
    if date:
        return date
    if not delivery_ids:
        raise DispatchError("Give the `date`.")
    return find_delivery(desk, delivery_ids[0]).date


def refuse_date_to_come(desk: Desk, date: str) -> None:
    if date > desk.today():
        raise DispatchError(Say.DATE_TO_COME(date=date))


def vehicle_of(day: Day, route_id: str | None, vehicle_id: str | None) -> str | None:
    """An idle vehicle has its route_id too."""
    if route_id is None:
        return vehicle_id
    date, of_route = split_route_id(route_id)
    if date != day.date or of_route not in day.vehicles:
        raise unknown("route", route_id, (row.id for row in day.stored_rows.values()), "route_id")
    if vehicle_id not in (None, of_route):
        raise DispatchError(f"Route {route_id} belongs to {of_route}, not {vehicle_id}. Give one of the two.")
    return of_route


def routed_vehicle(day: Day, route_id: str) -> str:
    vehicle_id = vehicle_of(day, route_id, None)
    if vehicle_id not in day.stored_rows:
        raise unknown("route", route_id, (row.id for row in day.stored_rows.values()), "route_id")
    return vehicle_id


def open_deliveries(day: Day, delivery_ids: Sequence[str]) -> list[DeliveryRow]:
    rows = day.find(delivery_ids)
    if over := {row.id: _why_not_open(row) for row in rows if not row.unfinished}:
        raise refusal_of(over)
    return rows


def _why_not_open(row: DeliveryRow) -> str:
    state = f"was carried to {row.carried_to}" if row.carried_to else f"is {row.status}"
    return f"{row.id} of {row.date} {state}, so it cannot be planned or moved."
