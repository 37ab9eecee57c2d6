# `python tests/dispatch/write_stub.py` generates this file from the declarations of the fields.

from typing import Literal

from dispatch.core.arguments import ListedRecord, Patch, Result
from dispatch.records.fields.value_types import Window

class GivenDepot(ListedRecord):
    id: str
    name: str | None = None
    lat: float | None = None
    lon: float | None = None
    load_min: float | None = None

class GivenVehicle(Patch):
    id: str
    depot_id: str | None = None
    capacity_kg: float | None = None
    capacity_units: int | None = None
    shift_start: str | None = None
    shift_end: str | None = None
    active: bool | None = None
    driver: str | None = None
    skills: list[str] | None = None
    break_min: float | None = None
    break_start: str | None = None
    break_end: str | None = None
    max_work_min: float | None = None
    max_trips: int | None = None
    returns_to_depot: bool | None = None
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
    weekdays: list[str] | None = None
    weekday_shifts: dict[str, str] | None = None
    leave_at_shift_start: bool | None = None
    break_after_min: float | None = None
    profile: Literal["van", "car", "truck", "bicycle", "foot"] | None = None
    height_m: float | None = None
    gross_weight_t: float | None = None
    crew: int | None = None
    deliveries_first: bool | None = None
    phone: str | None = None
    email: str | None = None
    language: Literal["en", "de", "es", "fr", "it", "nl", "pt"] | None = None

class GivenOrder(Patch):
    id: str | None = None
    date: str | None = None
    address: str | None = None
    lat: float | None = None
    lon: float | None = None
    weight_kg: float | None = None
    units: int | None = None
    window_start: str | None = None
    window_end: str | None = None
    windows: list[Window] | None = None
    service_min: float | None = None
    priority: int | None = None
    skills: list[str] | None = None
    depot_id: str | None = None
    ready_at: str | None = None
    customer: str | None = None
    phone: str | None = None
    notes: str | None = None
    account: str | None = None
    status: Literal["pending", "assigned", "in_transit", "delivered", "failed", "cancelled"] | None = None
    kind: Literal["delivery", "pickup", "shipment"] | None = None
    pickup_address: str | None = None
    pickup_lat: float | None = None
    pickup_lon: float | None = None
    pickup_windows: list[Window] | None = None
    pickup_service_min: float | None = None
    amounts: dict[str, float] | None = None
    collect: dict[str, float] | None = None
    details: dict[str, str | None] | None = None
    office_details: dict[str, str | None] | None = None
    email: str | None = None
    pinned_vehicle_id: str | None = None
    preferred_vehicle_id: str | None = None
    earliest_date: str | None = None
    latest_date: str | None = None
    weekdays: list[str] | None = None
    date_fixed: bool | None = None
    max_ride_min: float | None = None
    sequence: Literal["first", "last"] | None = None
    crew: int | None = None
    items: dict[str, float] | None = None
    cash: float | None = None
    revenue: float | None = None

class ShownDepot(Result):
    id: str
    name: str | None = None
    lat: float
    lon: float
    load_min: float

class ShownVehicle(Result):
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
    weekdays: list[str] | None = None
    weekday_shifts: dict[str, str] | None = None
    leave_at_shift_start: bool | None = None
    break_after_min: float | None = None
    profile: Literal["van", "car", "truck", "bicycle", "foot"] | None = None
    height_m: float | None = None
    gross_weight_t: float | None = None
    crew: int | None = None
    deliveries_first: bool | None = None
    phone: str | None = None
    email: str | None = None
    language: Literal["en", "de", "es", "fr", "it", "nl", "pt"] | None = None

class ShownOrder(Result):
    id: str
    date: str
    address: str | None = None
    lat: float | None = None
    lon: float | None = None
    weight_kg: float | None = None
    units: int
    window_start: str | None = None
    window_end: str | None = None
    windows: list[Window] | None = None
    service_min: float | None = None
    priority: int
    skills: list[str]
    depot_id: str | None = None
    ready_at: str | None = None
    customer: str | None = None
    phone: str | None = None
    notes: str | None = None
    account: str | None = None
    kind: Literal["delivery", "pickup", "shipment"]
    pickup_address: str | None = None
    pickup_lat: float | None = None
    pickup_lon: float | None = None
    pickup_windows: list[Window] | None = None
    pickup_service_min: float | None = None
    amounts: dict[str, float] | None = None
    collect: dict[str, float] | None = None
    details: dict[str, str] | None = None
    office_details: dict[str, str] | None = None
    email: str | None = None
    pinned_vehicle_id: str | None = None
    preferred_vehicle_id: str | None = None
    earliest_date: str | None = None
    latest_date: str | None = None
    weekdays: list[str] | None = None
    date_fixed: bool | None = None
    max_ride_min: float | None = None
    sequence: Literal["first", "last"] | None = None
    crew: int | None = None
    items: dict[str, float] | None = None
    cash: float | None = None
    revenue: float | None = None
