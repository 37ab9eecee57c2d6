"""Ideas for serving a delivery that fits nowhere: one more vehicle or trip, or smaller parts."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow
from dispatch.day.model.day import Day
from dispatch.day.model.route import point_of
from dispatch.day.remedies.apply import Alteration, enlarged, spare_vehicles
from dispatch.day.views.results import RemedyKind
from dispatch.day.views.wording import figure

MOST_PARTS, _SPLITS_TRIED = 20, 4
_VEHICLES_TRIED = 4
_OFF = {"date": "marked off for the day", "rota": "off on that weekday"}


class Idea(NamedTuple):
    kind: RemedyKind
    words: str
    change: Alteration
    driver_off: bool = False


def extra_vehicles(day: Day, delivery: DeliveryRow) -> tuple[list[Idea], list[Idea]]:
    """Return the ideas that cost nobody a day off, and those that do.

    Spare vehicles come first, and then copies of those that come closest to what the delivery needs.
    """
    spare, absences, ideas = spare_vehicles(day), day.records.reserves(), {}
    for row in day.vehicles.values():
        at_hand = delivery.aboard_vehicle_id or delivery.depot_id in (None, row.depot_id)
        if not at_hand or (row.sample and not row.active):
            continue
        needs, change = _needs(row, enlarged(day, row, delivery)), Alteration(row.id, extra_vehicle=True)
        is_called_in = row.id in spare and not needs
        if not is_called_in:
            having = f" with {' and '.join(needs)}" if needs else ""
            idea = Idea("extra_vehicle", f"Add a vehicle like {row.id}{having} for the day", change)
        elif absence := absences[row.id]:
            words = f"Call in {row.id}, although {row.driver or 'its driver'} is {_OFF[absence]}"
            idea = Idea("extra_vehicle", words, change, driver_off=True)
        else:
            idea = Idea("extra_vehicle", f"Call in {row.id} for the day", change)
        away = math.dist(day.depot_point(row.id), point_of(delivery))
        ideas[idea.driver_off, not is_called_in, len(needs), away, row.shift_start - row.shift_end] = idea
    ranked = [ideas[rank] for rank in sorted(ideas)]
    free, off = ([idea for idea in ranked if idea.driver_off is each] for each in (False, True))
    return free[:_VEHICLES_TRIED], off[:_VEHICLES_TRIED]


def one_more_trip(day: Day, vehicle: VehicleRow) -> Idea:
    trip = "a second trip" if vehicle.max_trips == 1 else "one more trip"
    change = Alteration(vehicle.id, max_trips=vehicle.max_trips + 1)
    assumed = day.depots[vehicle.depot_id].assumed_reload_min
    reload = f", assuming {assumed:g} min to reload" if assumed else ""
    return Idea("extra_trip", f"Allow {vehicle.id} {trip}{reload}", change)


def splits(day: Day, delivery: DeliveryRow) -> Iterator[Idea]:
    """From the fewest parts of which one fits some vehicle."""
    room = day.cargo.room(delivery)

    def parts_for(vehicle: VehicleRow) -> int:
        pairs = zip(room, day.cargo.capacity(vehicle), strict=True)
        return max(math.ceil(needed / max(1, limit)) for needed, limit in pairs)

    working = map(day.vehicles.__getitem__, day.working())
    able = (row for row in working if {*delivery.skills} <= {*row.skills} and delivery.crew <= row.crew)
    for vehicle in sorted(able, key=parts_for)[:1]:
        for parts in range(max(2, parts_for(vehicle)), MOST_PARTS + 1)[:_SPLITS_TRIED]:
            yield Idea("split", f"Split it into {parts} parts", Alteration(vehicle.id, split_into=parts))


def _needs(vehicle: VehicleRow, wanted: VehicleRow) -> list[str]:
    needs = []
    if wanted.capacity_kg and wanted.capacity_kg != vehicle.capacity_kg:
        needs.append(f"room for {figure(wanted.capacity_kg)} kg")
    if wanted.capacity_units != vehicle.capacity_units:
        needs.append(f"room for {wanted.capacity_units} units")
    needs += (
        f"room for {figure(limit)} {name}"
        for name, limit in wanted.capacities
        if (name, limit) not in vehicle.capacities
    )
    if wanted.crew != vehicle.crew:
        needs.append(f"{wanted.crew} people")
    if wanted.zones != vehicle.zones:
        needs.append("freedom to leave its zones")
    return needs + [skill for skill in wanted.skills if skill not in vehicle.skills]
