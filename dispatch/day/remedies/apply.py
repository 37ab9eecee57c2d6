"""A change that makes room for a delivery. Remedies are verified with the very code that applies them."""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from data.records.fleet import NO_DRIVER, VehicleRow
from data.records.orders import DeliveryRow, Window
from dispatch.core.clock import DAY, end_after, to_seconds
from dispatch.core.errors import DispatchError, unknown
from dispatch.day.messages import Say
from dispatch.day.model.cargo import parts_of
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.placement import place, place_anywhere, unassign
from dispatch.day.planning.zoning import keeps_out
from dispatch.day.remedies.parts import split
from dispatch.day.views import wording


class Alteration(NamedTuple):
    """The arguments of `apply_remedy`."""

    vehicle_id: str
    window_start: str | None = None
    window_end: str | None = None
    shift_start: str | None = None
    shift_end: str | None = None
    max_work_min: float | None = None
    max_trips: int | None = None
    extra_vehicle: bool = False
    instead_of: str | None = None
    max_late_min: int | None = None
    split_into: int | None = None
    max_ride_min: float | None = None
    drop_sequence: bool = False
    crew: int | None = None

    def call(self, day: Day, delivery_id: str, *also: str) -> dict[str, Any]:
        given = self._asdict() | {"now": day.given_now, "also": list(also)}
        return {"delivery_id": delivery_id, "date": day.date} | {
            name: value for name, value in given.items() if value
        }


def serve(day: Day, delivery: DeliveryRow, change: Alteration) -> list[str]:
    """Make the change and place the delivery. Returns its id, or those of its parts that found a place."""
    vehicle_id = _alter(day, delivery, change)
    row = day.deliveries[delivery.id]
    if change.split_into:
        parts = split(day, row, change.split_into)
        place_anywhere(day, parts, day.working())
        if placed := [part.id for part in parts if part.id in day.serving]:
            return placed
        why = day.reasons[row.id].reason.removesuffix(".")
    elif broken := place(day, [row], vehicle_id, None, allowing=bool(change.max_late_min)):
        why = wording.sentence(vehicle_id, broken)
    else:
        return [row.id]
    raise DispatchError(Say.REMEDY_FAILS(delivery_id=row.id, violations=why))


def _alter(day: Day, delivery: DeliveryRow, change: Alteration) -> str:
    """Returns the vehicle that is to take the delivery."""
    vehicle_id = _call_in(day, delivery, change.vehicle_id) if change.extra_vehicle else change.vehicle_id
    vehicle = day.working_vehicle(vehicle_id)
    if change.shift_start or change.shift_end:
        start = to_seconds(change.shift_start) if change.shift_start else vehicle.shift_start
        end = to_seconds(change.shift_end) if change.shift_end else vehicle.shift_end
        day.adjust(vehicle_id, shift_start=start, shift_end=_end_after("shift", start, end))
    if change.max_work_min:
        day.adjust(vehicle_id, max_work_min=change.max_work_min)
    if change.max_trips:
        day.adjust(vehicle_id, max_trips=change.max_trips)
    if change.crew:
        if change.crew != vehicle.crew and day.route(vehicle_id).left:
            raise DispatchError(Say.CREW_HAS_LEFT(vehicle_id=vehicle_id))
        day.adjust(vehicle_id, crew=change.crew)
    if change.window_start or change.window_end:
        _alter_window(day, delivery, change.window_start, change.window_end)
    if change.max_ride_min:
        day.put_delivery(day.deliveries[delivery.id]._replace(max_ride_min=change.max_ride_min))
    if change.drop_sequence:
        day.put_delivery(day.deliveries[delivery.id]._replace(sequence=None))
    if change.max_late_min:
        day.plan = day.plan._replace(max_late_s=max(day.plan.max_late_s, change.max_late_min * 60))
    if change.instead_of:
        (other,) = day.find([change.instead_of])
        if day.serving.get(other.id) != vehicle_id:
            raise DispatchError(Say.NOT_ON_THAT_ROUTE(delivery_id=other.id, vehicle_id=vehicle_id))
        unassign(day, [other])
    return vehicle_id


def spare_vehicles(day: Day) -> set[str]:
    """Those that are off that day but sound."""
    off = {row.id for row in day.vehicles.values() if not row.active and not row.sample}
    return (off & day.records.reserves().keys()) - day.stored_rows.keys()


def enlarged(day: Day, vehicle: VehicleRow, delivery: DeliveryRow) -> VehicleRow:
    """Just enough, in capacity, skills, crew and zones, to take the delivery."""
    room = day.cargo.room(delivery)
    needed = {name: amount / parts_of(name) for name, amount in zip(day.dimensions, room, strict=True)}
    weight, units = vehicle.capacity_kg, vehicle.capacity_units
    limits = dict(vehicle.capacities)
    limits |= {name: needed[name] for name in day.dimensions[2:] if needed[name] > limits.get(name, 0)}
    return vehicle._replace(
        capacity_kg=None if weight is None else max(weight, needed["kg"]),
        capacity_units=None if units is None else max(units, int(needed["units"])),
        crew=max(vehicle.crew, delivery.crew),
        capacities=tuple(limits.items()),
        skills=(*vehicle.skills, *sorted({*delivery.skills} - {*vehicle.skills})),
        zones=() if keeps_out(day, [vehicle.id], delivery) else vehicle.zones,
    )


def _call_in(day: Day, delivery: DeliveryRow, vehicle_id: str) -> str:
    """One that was called in before and has room, or this one if it is spare and will do, or else a copy."""
    if vehicle_id not in day.vehicles:
        raise unknown("vehicle", vehicle_id, day.vehicles)
    if called_in := sorted(day.records.reserves().keys() & day.working()):
        retime(day)
        remaining = OpenProblem(day, called_in, [delivery])
        if found := remaining.solution.cheapest(remaining.offered[0]):
            return called_in[found.vehicle]
    like = enlarged(day, day.vehicles[vehicle_id], delivery)
    if vehicle_id not in spare_vehicles(day) or like != day.vehicles[vehicle_id]:
        vehicle_id = next(name for number in count(1) if (name := f"EXTRA-{number}") not in day.vehicles)
        day.vehicles[vehicle_id] = like._replace(id=vehicle_id, active=False, weekdays=(), **NO_DRIVER)
        day.hired.append(day.vehicles[vehicle_id])
    day.adjust(vehicle_id, active=True)
    return vehicle_id


def _alter_window(day: Day, delivery: DeliveryRow, start: str | None, end: str | None) -> None:
    """Both ends make a new window; one stretches the first or the last."""
    windows = list(day.clock.wall_windows(delivery) if not (start and end) else ()) or [(None, None)]
    if start:
        windows[0] = to_seconds(start), windows[0][1]
    if end:
        windows[-1] = windows[-1][0], to_seconds(end)
    day.put_delivery(delivery._replace(windows=checked_windows(windows)))


def checked_windows(windows: Iterable[Window]) -> tuple[Window, ...]:
    return tuple((opens, closes and _end_after("window", opens or 0, closes)) for opens, closes in windows)


def _end_after(what: str, start: int, end: int) -> int:
    try:
        return end_after(start, end, DAY // 2)
    except ValueError as error:
        raise DispatchError(f"The {what} {error}.") from None
