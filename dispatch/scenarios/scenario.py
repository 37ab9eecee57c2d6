"""A scenario: changes to the fleet, and the arguments with which to plan on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from itertools import product
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, create_model

from data.records.fleet import DAILY_FIELDS, all_vehicles
from dispatch.core.arguments import Id, Input
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import some, unknown
from dispatch.core.messages import Message
from dispatch.core.tools import DECLARED
from dispatch.core.validation import refusal
from dispatch.core.weekdays import CODES, code_on
from dispatch.editing.fleet import save_vehicles
from dispatch.records.fields.merging import Records
from dispatch.records.models import VehicleInput
from dispatch.week.calendar import Calendar
from dispatch.week.planning.tool import plan_routes

Record = dict[str, Any]

_PLANNING: Record = {
    name: (each.annotation, each)
    for name, each in DECLARED[plan_routes.__name__].arguments.model_fields.items()
    if name not in ("date", "until", "now", "dry_run", "expected_revision")
}


class _FleetChanges(Input):
    name: Id
    vehicles: Records[VehicleInput] | None = Field(
        default=None, description="Added or changed, as in save_vehicles"
    )
    without_vehicle_ids: list[Id] | None = None


if TYPE_CHECKING:
    Scenario = _FleetChanges
else:
    Scenario = create_model("Scenario", __base__=_FleetChanges, **_PLANNING)


def planning_arguments(scenario: Scenario) -> Record:
    return scenario.model_dump(include=set(_PLANNING), exclude_unset=True, exclude_none=True)


def vehicle_records(
    desk: Desk, dates: Sequence[str], scenario: Scenario
) -> tuple[list[Record], list[Message]]:
    """As `save_vehicles` takes them, for these dates only wherever that can be, and notes on the rest."""
    fleet, notes = all_vehicles(desk.db), []
    calendar, today = Calendar.of_period(desk, dates), first_open_date(desk)
    worked = [date for date in dates if date >= today and calendar.is_working_day(date)] or list(dates)
    records: dict[tuple[str, str | None], Record] = {}
    for at, vehicle in enumerate(scenario.vehicles or ()):
        if vehicle.date not in (None, *dates):
            span = f"the day is {dates[0]}" if len(dates) == 1 else f"the days are {dates[0]} to {dates[-1]}"
            raise refusal({f"vehicles.{at}.date": f"is {vehicle.date}, but {span}."})
        given = vehicle.model_dump(exclude_unset=True, exclude={"id", "date"})
        lasting = {name: given.pop(name) for name in list(given) if name not in DAILY_FIELDS}
        if vehicle.id not in fleet:
            given, lasting = {"active": True} | given | lasting, {}
            notes.append(_new_vehicle(vehicle.id, given, "this date" if len(dates) == 1 else "these dates"))
        if lasting:
            records.setdefault((vehicle.id, None), {"id": vehicle.id}).update(lasting)
        on_rota = [date for date in worked if len(dates) == 1 or code_on(date) in (vehicle.weekdays or CODES)]
        for date in ([vehicle.date] if vehicle.date else on_rota) if given or not lasting else ():
            records.setdefault((vehicle.id, date), {"id": vehicle.id, "date": date}).update(given)
    for vehicle_id, date in product(scenario.without_vehicle_ids or (), worked):
        if vehicle_id not in fleet:
            raise unknown("vehicle", vehicle_id, fleet)
        records.setdefault((vehicle_id, date), {"id": vehicle_id, "date": date})["active"] = False
    if lasting_ids := [vehicle_id for vehicle_id, only_on in records if not only_on]:
        notes.append(Message(f"Adopting it changes {some(lasting_ids)} for other dates too."))
    return list(records.values()), notes


def _new_vehicle(vehicle_id: str, given: Record, when: str) -> Message:
    is_limited = any(given.get(name) for name in ("capacity_kg", "capacity_units", "capacities"))
    remark = "" if is_limited else ", with no limit on its load"
    return Message(f"{vehicle_id} is a new vehicle, for {when}{remark}.")


@dataclass
class SupposingDesk(Desk):
    """A desk on which the vehicles are as a scenario has them.

    They are saved at the start of each write, and around each read in a write that is rolled back. So a tool
    sees them as stored, and holds no lock between its reading and its writing.
    """

    vehicles: list[Record] = field(default_factory=list)
    stores: bool = False

    @classmethod
    def beside(cls, desk: Desk, **differences: Any) -> Self:
        return cls(**{each.name: getattr(desk, each.name) for each in fields(desk)} | differences)

    @contextmanager
    def read(self) -> Iterator[None]:
        with self.write(dry_run=True) if self.vehicles and not self._change else super().read():
            yield

    @contextmanager
    def write(
        self, date: str | None = None, *, dry_run: bool = False, expected_revision: int | None = None
    ) -> Iterator[Write]:
        outermost = self._change is None
        dry_run = dry_run or (outermost and not self.stores)
        with super().write(date, dry_run=dry_run, expected_revision=expected_revision) as change:
            if outermost and self.vehicles:
                DECLARED[save_vehicles.__name__].run(self, {"vehicles": self.vehicles})
            yield change
