"""`save_depots` and `save_vehicles`."""

from functools import cache, partial
from itertools import compress
from typing import Any

from data.places.addresses import current_map
from data.records.fleet import (
    DAILY_FIELDS,
    DEPOT_DECLARATIONS,
    NOBODYS,
    VEHICLE_DECLARATIONS,
    DepotRow,
    VehicleDay,
    VehicleRow,
    all_depots,
    all_outages,
    all_vehicles,
    forget_usual_driver,
    put_depots,
    put_vehicle_day,
    put_vehicles,
    same_driver,
    vehicle_days,
    vehicles_on,
)
from data.records.sample import sample_dates
from data.records.zones import all_zones
from dispatch.core.arguments import FURTHER_DIMENSIONS
from dispatch.core.clock import DAY, shift_end_after, to_clock, to_seconds
from dispatch.core.dates import touch_open_dates
from dispatch.core.desk import Desk
from dispatch.core.errors import some, suggestion
from dispatch.core.messages import Message, Next
from dispatch.core.settings import Settings
from dispatch.core.tools import tool
from dispatch.core.weekdays import shown_weekdays
from dispatch.day.following import follow_edits, vehicles_ending_at
from dispatch.day.model.cargo import dimensions_of
from dispatch.day.views.wording import notes_on_missing_capacities
from dispatch.editing.outcome import Saved, summary_of
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import anchors, point_fault
from dispatch.places.road_area import outside_notes
from dispatch.places.served_places import fleet_places
from dispatch.records.fields.differences import Difference, differences
from dispatch.records.fields.merging import (
    FieldError,
    Records,
    check_depot,
    check_point,
    convert_all,
    given_columns,
    notes_on_ignored,
    refuse_repeats,
)
from dispatch.records.models import DepotInput, Vehicle, VehicleInput

ASSUMED_RELOAD_MIN = 15
_UNPLANNED = {name for name, field in VEHICLE_DECLARATIONS.items() if not field.planned}


@tool("Save depots", writes=True, idempotent=True, open_world=True)
def save_depots(desk: Desk, depots: Records[DepotInput], dry_run: bool = False) -> Saved:
    """Add depots (lat and lon required), or update the fields given. Re-times the routes affected."""
    refuse_repeats("depots", [depot.id for depot in depots])
    with desk.write(dry_run=dry_run) as change:
        stored = all_depots(desk.db)
        near = anchors(desk) if current_map(desk.db) else []  # a depot cannot vouch for its own correction
        rows = convert_all("depots", depots, partial(_depot_row, stored, desk.settings, near))
        rows = [row._replace(sample=False) for row in rows if row != stored.get(row.id)]
        put_depots(desk.db, rows)
        added = [row.id for row in rows if row.id not in stored]
        updated = [row.id for row in rows if row.id in stored]
        if updated:
            touch_open_dates(desk)
        change.summary = summary_of("depot", added, updated, change.dry_run)
        ending = vehicles_ending_at(desk, [*rows, *(stored[each] for each in updated)])
        plans = follow_edits(desk, vehicles=ending, depots=updated)
        fields = DEPOT_DECLARATIONS.values()
        found = (
            each for row in rows if row.id in stored for each in differences(fields, stored[row.id], row)
        )
        notes = [*outside_notes(desk, fleet_places(rows)), *notes_on_ignored(depots)]
        saved = Saved.of(change, len(depots), added, updated, plans, notes)
        return saved.tell_differences(change, found, DEPOT_DECLARATIONS)


@tool("Save vehicles", writes=True, idempotent=True, open_world=True)
def save_vehicles(desk: Desk, vehicles: Records[VehicleInput], dry_run: bool = False) -> Saved:
    """Add vehicles, or update the fields given. Re-times their routes. No capacity_kg means no limit."""
    refuse_repeats("vehicles", [(vehicle.id, vehicle.date) for vehicle in vehicles])
    with desk.write(dry_run=dry_run) as change:
        fleet = _Fleet(desk)
        known = set(fleet.vehicles)
        changed = list(compress(vehicles, convert_all("vehicles", vehicles, fleet.save)))
        ids = list(dict.fromkeys(vehicle.id for vehicle in changed))
        added, updated = [id for id in ids if id not in known], [id for id in ids if id in known]
        dates = {vehicle.date for vehicle in changed}
        change.summary = summary_of("vehicle", added, updated, change.dry_run)
        if None in dates:
            touch_open_dates(desk)
        elif dates:
            change.summary += f" for {some(sorted(map(str, dates)), 3)}"
        drivers = [f"{each.driver} drives {each.id}" for each in changed if each.driver]
        if drivers and len(updated) > 1 and not added:
            change.summary += f": {some(drivers, 3)}"
        plans = follow_edits(
            desk,
            vehicles=[vehicle.id for vehicle in changed if not vehicle.date],
            vehicle_days=[(vehicle.date, vehicle.id) for vehicle in changed if vehicle.date],
            affects_timing=bool(added) or any(each.field not in _UNPLANNED for each in fleet.differences),
        )
        given, notes = {vehicle.id for vehicle in vehicles}, fleet.notes + notes_on_ignored(vehicles)
        notes += outside_notes(desk, fleet_places(vehicles=(fleet.vehicles[name] for name in ids)))
        if added or any(each.field == "capacities" for each in fleet.differences):
            own = [row for row in fleet.vehicles.values() if not row.sample]
            notes += notes_on_missing_capacities(own, dimensions_of(own))
        found = (each for each in fleet.differences if each.id in known)
        saved = Saved.of(change, len(given), added, updated, plans, notes)
        return saved.tell_differences(change, found, VEHICLE_DECLARATIONS)


def _depot_row(
    stored: dict[str, DepotRow], settings: Settings, near: list[Point], depot: DepotInput
) -> DepotRow:
    columns: dict[str, Any] = stored[depot.id]._asdict() if depot.id in stored else {"name": None}
    if "assumed_reload_min" in depot.ignored and not depot.load_min:  # that 0 only repeats a listing
        depot = depot.model_copy(update={"load_min": None})
    columns |= {"id": depot.id} | given_columns(depot, DEPOT_DECLARATIONS, {})
    if depot.load_min is not None:
        columns["assumed_reload_min"] = None
    elif columns.get("load_min") is None:
        is_set = "load_min" in settings.model_fields_set
        columns["load_min"] = settings.load_min
        columns["assumed_reload_min"] = None if is_set else ASSUMED_RELOAD_MIN
    check_point(columns.get("lat"), columns.get("lon"))
    if columns.get("lat") is None:
        raise FieldError("lat", "is required: a depot needs lat and lon.")
    row = DepotRow(**columns)
    if depot.model_fields_set & {"lat", "lon"} and (fault := point_fault((row.lat, row.lon), near)):
        raise FieldError("lat", f"the location {fault}.")
    return row


def checked_shift_end(start: int, end: int) -> int:
    try:
        return shift_end_after(start, end)
    except ValueError as error:
        raise FieldError("shift_end", f"the shift {error}.") from None


class _Fleet:
    """Saves vehicles one by one, so that a list may add a vehicle and then its exceptions."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.depots, self.vehicles = all_depots(desk.db), all_vehicles(desk.db)
        self.outages, self.zones = all_outages(desk.db), all_zones(desk.db)
        self._before = list(self.vehicles.values())  # so that two drivers can swap vehicles in one save
        self._on_date = cache(partial(vehicles_on, desk.db))
        self.notes: list[str] = []
        self.differences: list[Difference] = []
        settings = desk.settings
        self.defaults: dict[str, Any] = VehicleRow._field_defaults | {
            "shift_start": to_seconds(settings.shift_start),
            "shift_end": to_seconds(settings.shift_end),
        }

    def save(self, vehicle: VehicleInput) -> bool:
        """Return whether anything changed."""
        if vehicle.ignored and vehicle.id in self.vehicles:
            vehicle = vehicle.without_what_repeats(self._as_listed(vehicle))
        writes = self.desk.db.total_changes
        if vehicle.date:
            self._save_for_date(vehicle, vehicle.date)
        else:
            self._save_as_usual(vehicle)
        return self.desk.db.total_changes != writes

    def _as_listed(self, given: VehicleInput) -> Vehicle:
        """A listing shows a vehicle that is out of service as not active, which is no edit of it."""
        usual = self.vehicles[given.id]
        row = self._on_date(given.date).get(given.id, usual) if given.date else usual
        out_of_service = "out_of_service_from" in given.ignored and not given.active
        return Vehicle.of(row._replace(active=False) if out_of_service else row)

    def _save_as_usual(self, vehicle: VehicleInput) -> None:
        stored = self.vehicles.get(vehicle.id)
        columns: dict[str, Any] = stored._asdict() if stored else self.defaults | {"id": vehicle.id}
        if stored and stored.driver and "driver" in vehicle.model_fields_set:
            columns = stored.driven_by(vehicle.driver, self._before)._asdict()
            if not same_driver(stored.driver, vehicle.driver):
                forget_usual_driver(self.desk.db, vehicle.id)
        columns |= given_columns(vehicle, VEHICLE_DECLARATIONS, self.defaults, stored)
        columns["depot_id"] = columns.get("depot_id") or self._only_depot()
        check_depot(columns["depot_id"], self.depots)
        if vehicle.shift_start and not vehicle.shift_end:
            columns["shift_end"] = _same_clock_end(columns["shift_start"], columns["shift_end"])
        columns["shift_end"] = checked_shift_end(columns["shift_start"], columns["shift_end"])
        row = _with_break_in_shift(VehicleRow(**columns), vehicle)
        self._check(row, vehicle)
        if row != stored:
            self.vehicles[row.id] = row._replace(sample=False)
            put_vehicles(self.desk.db, [self.vehicles[row.id]])
            if stored:
                self.differences += differences(VEHICLE_DECLARATIONS.values(), stored, row)
        if vehicle.active:
            self._note_outage(vehicle.id, None)

    def _check(self, row: VehicleRow, given: VehicleInput) -> None:
        depot = self.depots[row.depot_id]
        for zone_id in sorted(set(given.zones or ()) - self.zones.keys()):
            raise FieldError("zones", f"there is no zone '{zone_id}'. {suggestion(zone_id, self.zones)}")
        for weekday in given.weekday_shifts or ():
            if row.weekdays and weekday not in row.weekdays:
                cause = f"has a shift for {weekday.title()}, and it works on {shown_weekdays(row.weekdays)}."
                raise FieldError("weekday_shifts", cause)
        for prefix in ("start_", "end_"):
            lat, lon = getattr(row, f"{prefix}lat"), getattr(row, f"{prefix}lon")
            check_point(lat, lon, prefix)
            if lat is not None and (fault := point_fault((lat, lon), [(depot.lat, depot.lon)])):
                raise FieldError(f"{prefix}lat", f"the location {fault}.")
        fleet = (self.vehicles | {row.id: row}).values() if given.capacities else ()
        if len(names := sorted({name for each in fleet for name, _ in each.capacities})) > FURTHER_DIMENSIONS:
            cause = f"would make {len(names)} further dimensions in the fleet ({some(names)})"
            raise FieldError("capacities", f"{cause}, and the limit is {FURTHER_DIMENSIONS}.")

    def _save_for_date(self, vehicle: VehicleInput, date: str) -> None:
        given = given_columns(vehicle, VEHICLE_DECLARATIONS, {})
        daily = {name: given.pop(name) for name in DAILY_FIELDS if name in given}
        if vehicle.id not in self.vehicles:  # hired for the day
            self._save_as_usual(vehicle.model_copy(update={"active": False}))
            daily = {"active": vehicle.active is not False}
        usual = self.vehicles[vehicle.id]
        for name in given:
            if given[name] != getattr(usual, name) and given[name] not in (None, ()):
                raise FieldError(name, "cannot differ for one date. Save it without `date`.")
        usual = usual.by_rota(date)
        stored = vehicle_days(self.desk.db, date).get(vehicle.id, VehicleDay(date, vehicle.id))
        day = stored._replace(**daily)
        if not same_driver(day.driver or usual.driver, stored.driver or usual.driver):
            day = stored._replace(**NOBODYS | daily)
        if day.shift_start is not None or day.shift_end is not None:
            start = usual.shift_start if day.shift_start is None else day.shift_start
            end = _same_clock_end(start, usual.shift_end) if day.shift_end is None else day.shift_end
            day = day._replace(shift_start=start, shift_end=checked_shift_end(start, end))
        if day != stored:
            put_vehicle_day(self.desk.db, day)
            before, after = (each.laid_over(usual, self.vehicles.values()) for each in (stored, day))
            self.differences += differences(VEHICLE_DECLARATIONS.values(), before, after, date)
            if usual.sample and date not in sample_dates(self.desk.db):
                self.vehicles[usual.id] = self.vehicles[usual.id]._replace(sample=False)
                put_vehicles(self.desk.db, [self.vehicles[usual.id]])
        if vehicle.active:
            self._note_outage(vehicle.id, date)

    def _note_outage(self, vehicle_id: str, date: str | None) -> None:
        for outage in self.outages:
            applies = outage.covers(date) if date else outage.covers(max(outage.since, self.desk.today()))
            if outage.vehicle_id == vehicle_id and applies:
                fact = f"{vehicle_id} stays out of service from {outage.since}."
                self.notes.append(Message(fact, Next("put it back", "return_vehicle_to_service")))

    def _only_depot(self) -> str:
        candidates = [depot.id for depot in self.depots.values() if not depot.sample] or list(self.depots)
        if len(candidates) != 1:
            choice = f"one of {some(candidates)}" if candidates else "there is no depot yet, so add one first"
            raise FieldError("depot_id", f"is required: {choice}.")
        return candidates[0]


def _same_clock_end(start: int, end: int) -> int:
    """A night shift's end, moved back a day when the start has moved past midnight."""
    return end - DAY if end - start > DAY else end


def _with_break_in_shift(row: VehicleRow, given: VehicleInput) -> VehicleRow:
    """On a night shift, a break at 02:00 is on the next day."""

    def in_shift(time: int | None) -> int | None:
        moves = () if time is None else (time, time + DAY, time - DAY)
        return next((moved for moved in moves if row.shift_start <= moved <= row.shift_end), time)

    start, end = in_shift(row.break_start), in_shift(row.break_end)
    minutes = row.break_min
    if start is not None and end is not None:
        if end <= start:
            raise FieldError("break_end", f"{to_clock(end)} is not after break_start, {to_clock(start)}.")
        if minutes is None and "break_min" not in given.model_fields_set and given.break_end:
            minutes = (end - start) / 60  # "lunch is 12:00 to 13:00"
        if minutes and minutes * 60 > end - start:
            span = f"{to_clock(start)} to {to_clock(end)}"
            raise FieldError("break_min", f"{minutes:g} minutes do not fit in the break's window, {span}.")
    if given.break_after_min and not minutes:
        raise FieldError("break_after_min", "needs the length of the break too, as break_min.")
    after = row.break_after_min if minutes else None
    return row._replace(break_min=minutes, break_start=start, break_end=end, break_after_min=after)
