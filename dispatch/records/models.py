"""Depots, vehicles and deliveries as callers send and receive them."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from data.day.usage import Placement, current_stop
from data.records.fleet import DepotRow, Outage, VehicleRow
from data.records.orders import AttemptRow, BookingStatus, DeliveryRow, Kind, Outcome, Status, TimeSource
from data.records.zones import ZoneRow
from dispatch.core.arguments import (
    Amounts,
    Count,
    Date,
    Details,
    Id,
    Input,
    Integer,
    Kilograms,
    Latitude,
    Load,
    Longitude,
    Minutes,
    Money,
    Number,
    Patch,
    Positive,
    Result,
    Skills,
    Text,
    Time,
)
from dispatch.core.clock import DateClock, optional_clock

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


BY_NAME = ("amounts", "collect", "details", "office_details")  # a delivery's fields that are mappings


class Window(Input):
    start: Time | None = None
    end: Time | None = None


def _window(value: Any) -> Any:
    """Also `["09:00", "12:00"]` and `"09:00-12:00"`."""
    ends = value.split("-") if isinstance(value, str) else value
    if isinstance(ends, list | tuple) and len(ends) == 2:
        return {"start": ends[0] or None, "end": ends[1] or None}
    return value


Windows = Annotated[list[Annotated[Window, BeforeValidator(_window)]], Field(max_length=20)]


class DepotInput(Input):
    id: Id
    name: Text | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    load_min: Minutes | None = Field(None, description="For each loading")


class VehicleInput(Patch):
    id: Id
    depot_id: Id | None = None
    capacity_kg: Kilograms | None = None
    capacity_units: Count | None = None
    shift_start: Time | None = None
    shift_end: Time | None = None
    active: bool | None = Field(None, description="false: off work")
    driver: Text | None = None
    skills: Skills | None = Field(None, description="Such as fridge")
    break_min: Minutes | None = Field(None, description="Taken between break_start and break_end")
    break_start: Time | None = None
    break_end: Time | None = None
    max_work_min: Minutes | None = Field(None, description="In a day")
    max_trips: Positive | None = Field(None, description="Above 1, it may reload")
    returns_to_depot: bool | None = None
    capacities: Amounts | None = Field(None, description='Further limits, such as {"m3": 8}')
    cost_fixed: Money | None = Field(None, description="For a day on which it is used")
    cost_per_km: Money | None = None
    cost_per_hour: Money | None = None
    max_stops: Positive | None = None
    max_km: Annotated[Number, Field(gt=0, le=100_000)] | None = None
    speed_factor: Annotated[Number, Field(ge=0.1, le=5)] | None = Field(None, description="0.8 is slower")
    start_lat: Latitude | None = Field(None, description="Away from the depot, where it still loads")
    start_lon: Longitude | None = None
    end_lat: Latitude | None = None
    end_lon: Longitude | None = None
    zones: list[Id] | None = Field(None, description="It serves only these")
    date: Date | None = Field(
        None, description="Only for this date: shift, active, driver, max_work_min, max_trips"
    )


class DeliveryInput(Patch):
    id: Id | None = Field(None, description="Default: a new one")
    date: Date | None = None
    address: Text | None = None
    lat: Latitude | None = Field(None, description="Without lat and lon, the address is looked up")
    lon: Longitude | None = None
    weight_kg: Kilograms | None = Field(None, description="Of the whole order")
    units: Count | None = Field(None, description="Parcels or crates")
    window_start: Time | None = None
    window_end: Time | None = None
    windows: Windows | None = Field(None, description="If there are several")
    service_min: Minutes | None = Field(None, description="At the door")
    priority: Integer | None = Field(None, description="A higher one is the last to be left out")
    skills: Skills | None = Field(None, description="That its vehicle must have")
    depot_id: Id | None = None
    ready_at: Time | None = Field(None, description="When it can be loaded")
    customer: Text | None = None
    phone: Text | None = None
    notes: Text | None = None
    account: Id | None = Field(None, description="The client whose goods they are")
    status: Status | None = Field(None, description="To report, use update_delivery_status")
    kind: Kind | None = Field(None, description="pickup: door to depot. shipment: from pickup_address")
    pickup_address: Text | None = None
    pickup_lat: Latitude | None = None
    pickup_lon: Longitude | None = None
    pickup_windows: Windows | None = None
    pickup_service_min: Minutes | None = None
    amounts: Amounts | None = Field(None, description='By the names of capacities, such as {"m3": 0.4}')
    collect: Load | None = Field(None, description='Taken back from the door, such as {"units": 9, "kg": 20}')
    details: Details | None = Field(None, description='For the driver, such as {"COD": "62.80"}')
    office_details: Details | None = Field(None, description="Never on a sheet")
    email: Text | None = None
    pinned_vehicle_id: Id | None = None
    preferred_vehicle_id: Id | None = None


class Depot(Result):
    id: str
    name: str | None = None
    lat: float
    lon: float
    load_min: float
    sample: bool = False

    @classmethod
    def of(cls, row: DepotRow) -> Self:
        return cls(**row._asdict())


class Zone(Result):
    id: str
    polygons: int
    postcodes: list[str]

    @classmethod
    def of(cls, row: ZoneRow) -> Self:
        return cls(id=row.id, polygons=len(row.polygons), postcodes=list(row.postcodes))


class Vehicle(Result):
    id: str
    depot_id: str
    capacity_kg: float | None = None
    capacity_units: int | None = None
    shift_start: str
    shift_end: str
    active: bool
    driver: str | None = None
    skills: list[str]
    break_min: float | None = None
    break_start: str | None = None
    break_end: str | None = None
    max_work_min: float | None = None
    max_trips: int
    returns_to_depot: bool
    capacities: dict[str, float] | None = None
    cost_fixed: float | None = None
    cost_per_km: float | None = None
    cost_per_hour: float | None = None
    max_stops: int | None = None
    max_km: float | None = None
    speed_factor: float | None = None
    start_lat: float | None = None
    start_lon: float | None = None
    end_lat: float | None = None
    end_lon: float | None = None
    zones: list[str] | None = None
    out_of_service_from: str | None = None
    out_of_service_until: str | None = None
    out_of_service_reason: str | None = None
    sample: bool = False

    @classmethod
    def of(cls, row: VehicleRow, outage: Outage | None = None) -> Self:
        fields = _with_clocks(row._asdict(), "shift_start", "shift_end", "break_start", "break_end")
        fields["capacities"] = dict(row.capacities) or None
        fields["zones"] = list(row.zones) or None
        fields["speed_factor"] = None if row.speed_factor == 1 else row.speed_factor
        if outage:
            fields["out_of_service_from"] = outage.since
            fields["out_of_service_until"] = outage.until
            fields["out_of_service_reason"] = outage.reason
        return cls(**fields)


class Attempt(Result):
    status: Outcome
    at: str | None = None
    arrived_at: str | None = None
    time_source: TimeSource
    late_min: int | None = None  # absent without a window, or if the time is assumed
    vehicle_id: str | None = None
    note: str | None = None
    reporter: str | None = None

    @classmethod
    def of(cls, row: AttemptRow, clock: DateClock) -> Self:
        at, arrived_at = (
            None if time is None else clock.shown(time) for time in (row.finished_s, row.arrived_s)
        )
        return cls(**row._asdict(), at=at, arrived_at=arrived_at, late_min=row.late_s and row.late_s // 60)


class Delivery(Result):
    """With several `windows`, `window_start` and `window_end` are the first opening and the last closing."""

    id: str
    date: str
    status: BookingStatus
    kind: Kind = "delivery"
    address: str | None = None
    lat: float | None = None
    lon: float | None = None
    weight_kg: float | None = None
    units: int
    window_start: str | None = None
    window_end: str | None = None
    windows: list[Window] | None = None
    service_min: float
    priority: int
    skills: list[str]
    depot_id: str | None = None
    ready_at: str | None = None
    customer: str | None = None
    phone: str | None = None
    notes: str | None = None
    account: str | None = None
    email: str | None = None
    pickup_address: str | None = None
    pickup_lat: float | None = None
    pickup_lon: float | None = None
    pickup_windows: list[Window] | None = None
    pickup_service_min: float | None = None
    amounts: dict[str, float] | None = None
    collect: dict[str, float] | None = None
    details: dict[str, str] | None = None
    office_details: dict[str, str] | None = None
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
    attempts: list[Attempt] | None = None  # those of this date
    promised: bool | None = None
    pinned_vehicle_id: str | None = None
    preferred_vehicle_id: str | None = None
    aboard_vehicle_id: str | None = None
    carried_from: str | None = None
    carried_to: str | None = None
    sample: bool = False

    @classmethod
    def of(cls, row: DeliveryRow, service_min: float, clock: DateClock, stops: Sequence[Placement]) -> Self:
        """`service_min` is for an order that states none."""
        fields = _with_clocks(row._asdict(), "ready_at")
        attempts = [Attempt.of(attempt, clock) for attempt in row.attempts]
        fields |= {
            "attempts": attempts or None,
            "attempt": row.next_attempt - (row.status == "failed" and row.outcome is not None),
            "started_at": (row.started_s and clock.shown(row.started_s)) or None,
            "finished_at": attempts[-1].at if row.outcome else None,
            "status_note": row.note,
            "promised": bool(row.promised) or None,
        }
        if placed := current_stop(row, stops):
            fields |= {"route_id": placed.route_id, "vehicle_id": placed.vehicle_id}
            fields |= {"position": placed.position, "eta": clock.shown(placed.eta)}
        if row.kind == "shipment" and (pickups := [stop.eta for stop in stops if stop.kind == "pickup"]):
            fields["pickup_eta"] = clock.shown(max(pickups))
        fields |= {name: dict(fields[name]) or None for name in BY_NAME}
        windows, fields["pickup_windows"] = _shown(row.windows), _shown(row.pickup_windows) or None
        if windows:
            fields["window_start"], fields["window_end"] = windows[0]["start"], windows[-1]["end"]
        fields["windows"] = windows if len(windows) > 1 else None
        if row.service_min is None:
            fields["service_min"] = service_min
        return cls(**fields)


def _shown(windows: Iterable[tuple[int | None, int | None]]) -> list[dict[str, str | None]]:
    return [{"start": optional_clock(start), "end": optional_clock(end)} for start, end in windows]


def _with_clocks(fields: dict[str, Any], *times: str) -> dict[str, Any]:
    for name in times:
        fields[name] = optional_clock(fields[name])
    return fields
