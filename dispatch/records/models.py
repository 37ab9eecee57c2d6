"""Depots, vehicles and deliveries as callers send and receive them.

Their stored fields are declared on the row types in `data.records`. These classes add what is not stored.
"""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from data.day.usage import Placement, current_stop
from data.records.fields import MAPPING_TYPES
from data.records.fleet import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS, DepotRow, Outage, VehicleRow
from data.records.orders import (
    ORDER_DECLARATIONS,
    AttemptRow,
    BookingStatus,
    DeliveryRow,
    Outcome,
    Status,
    TimeSource,
)
from data.records.zones import ZoneRow
from dispatch.core.arguments import Date, Result
from dispatch.core.clock import DateClock
from dispatch.records.exchange import cash_is_assumed, listed_exchange
from dispatch.records.fields.derived import (
    GivenDepot,
    GivenOrder,
    GivenVehicle,
    ShownDepot,
    ShownOrder,
    ShownVehicle,
)
from dispatch.records.fields.value_types import Window, lister

__all__ = [
    "Delivery",
    "DeliveryInput",
    "Depot",
    "DepotInput",
    "Status",
    "Vehicle",
    "VehicleInput",
    "Window",
    "Zone",
]

BY_NAME = tuple(name for name, field in ORDER_DECLARATIONS.items() if field.type in MAPPING_TYPES)

_listed_depot = lister(DEPOT_DECLARATIONS)
_listed_vehicle = lister(VEHICLE_DECLARATIONS)
_listed_order = lister(ORDER_DECLARATIONS)


class Depot(ShownDepot):
    assumed_reload_min: float | None = None
    sample: bool = False

    @classmethod
    def of(cls, row: DepotRow) -> Self:
        return cls(**_listed_depot(row))


class Zone(Result):
    id: str
    polygons: int
    postcodes: list[str]

    @classmethod
    def of(cls, row: ZoneRow) -> Self:
        return cls(id=row.id, polygons=len(row.polygons), postcodes=list(row.postcodes))


class Vehicle(ShownVehicle):
    date: str | None = None  # of a listing for one date
    out_of_service_from: str | None = None
    out_of_service_until: str | None = None
    out_of_service_reason: str | None = None
    sample: bool = False

    @classmethod
    def of(cls, row: VehicleRow, outage: Outage | None = None, date: str | None = None) -> Self:
        fields = _listed_vehicle(row)
        if outage:
            fields["out_of_service_from"] = outage.since
            fields["out_of_service_until"] = outage.until
            fields["out_of_service_reason"] = outage.reason
        return cls(**fields, date=date)


class Attempt(Result):
    date: str | None = None  # only of an attempt on an earlier date
    status: Outcome
    at: str | None = None
    arrived_at: str | None = None
    time_source: TimeSource
    late_min: int | None = None  # absent without a window, or if the time is assumed
    vehicle_id: str | None = None
    note: str | None = None
    reporter: str | None = None
    cash_received: float | None = None  # only if it was reported, like the next two
    collected: dict[str, float] | None = None
    returned: dict[str, float] | None = None

    @classmethod
    def of(cls, row: AttemptRow, clock: DateClock) -> Self:
        return cls(
            status=row.status,
            at=None if row.finished_s is None else clock.shown(row.finished_s),
            arrived_at=None if row.arrived_s is None else clock.shown(row.arrived_s),
            time_source=row.time_source,
            late_min=row.late_s and row.late_s // 60,
            vehicle_id=row.vehicle_id,
            note=row.note,
            reporter=row.reporter,
            **listed_exchange(row),
        )


class Delivery(ShownOrder):
    """With several `windows`, `window_start` and `window_end` are the first opening and the last closing."""

    status: BookingStatus
    service_min: float
    route_id: str | None = None
    vehicle_id: str | None = None
    driver: str | None = None
    position: int | None = None
    eta: str | None = None
    pickup_eta: str | None = None
    attempt: int
    started_at: str | None = None
    finished_at: str | None = None
    status_note: str | None = None
    cash_received: float | None = None
    cash_assumed: bool | None = None  # nobody has reported `cash_received`, so it is what was due
    collected: dict[str, float] | None = None  # if it was reported; else as `collect`
    returned: dict[str, float] | None = None
    attempts: list[Attempt] | None = None  # those of this date
    earlier_attempts: list[Attempt] | None = None  # those of earlier dates
    promised: bool | None = None
    overdue: bool | None = None  # it is open, and its latest date has passed
    aboard_vehicle_id: str | None = None
    carried_from: str | None = None
    carried_to: str | None = None
    sample: bool = False

    @classmethod
    def of(cls, row: DeliveryRow, service_min: float, clock: DateClock, stops: Sequence[Placement]) -> Self:
        """Describe an order. `service_min` is shown if the order states none."""
        fields = _listed_order(row)
        attempts = [Attempt.of(attempt, clock) for attempt in row.attempts]
        fields |= {
            "attempts": attempts or None,
            "attempt": row.next_attempt - (row.status == "failed" and row.outcome is not None),
            "started_at": (row.started_s and clock.shown(row.started_s)) or None,
            "finished_at": attempts[-1].at if row.outcome else None,
            "status_note": row.note,
            "promised": bool(row.promised) or None,
            "overdue": row.overdue or None,
        }
        if row.status == "delivered" and attempts:
            fields |= listed_exchange(row.attempts[-1])
            if row.cash and cash_is_assumed(row):
                fields |= {"cash_received": row.cash, "cash_assumed": True}
        if placed := current_stop(row, stops):
            fields |= {"route_id": placed.route_id, "vehicle_id": placed.vehicle_id}
            fields |= {"position": placed.position, "eta": clock.shown(placed.eta)}
        if row.kind == "shipment" and (pickups := [stop.eta for stop in stops if stop.kind == "pickup"]):
            fields["pickup_eta"] = clock.shown(max(pickups))
        if windows := fields["windows"]:
            fields["window_start"], fields["window_end"] = windows[0].start, windows[-1].end
            fields["windows"] = windows if len(windows) > 1 else None
        if row.service_min is None:
            fields["service_min"] = service_min
        return cls(**fields)


class DepotInput(GivenDepot):
    ONLY_LISTED = frozenset(Depot.model_fields.keys() - GivenDepot.model_fields.keys())


class VehicleInput(GivenVehicle):
    ONLY_LISTED = frozenset(Vehicle.model_fields.keys() - GivenVehicle.model_fields.keys() - {"date"})

    date: Date | None = Field(
        default=None, description="Only for this date: shift, active, driver, max_work_min, max_trips, crew"
    )


class DeliveryInput(GivenOrder):
    ONLY_LISTED = frozenset(Delivery.model_fields.keys() - GivenOrder.model_fields.keys())

    @classmethod
    def _only_listed_in(cls, given: dict[str, Any]) -> frozenset[str]:
        names = cls.ONLY_LISTED.intersection(given)
        return names | {"status"} if given.get("status") == "moved" else names
