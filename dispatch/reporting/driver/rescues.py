"""What the driver of a vehicle that has broken down is told: who comes, when, and for which parcels."""

from collections import defaultdict
from typing import NamedTuple

from data.day import plans
from data.records.fleet import vehicles_on
from data.records.orders import DeliveryRow
from dispatch.core.clock import to_clock
from dispatch.core.desk import Desk
from dispatch.core.wording import vehicle_and_driver
from dispatch.day.views.read import Reading


class Parcel(NamedTuple):
    number: int | None  # that the stranded driver has for its stop
    order: DeliveryRow


class Rescue(NamedTuple):
    """Without a `name`, these are the parcels for which nobody comes yet."""

    name: str
    phone: str
    eta: str
    parcels: list[Parcel]


def rescues_of(desk: Desk, reading: Reading, vehicle_id: str) -> list[Rescue]:
    numbering, by_rescuer = reading.numberings.get(vehicle_id), defaultdict[str, list[Parcel]](list)
    aboard = [row for row in reading.deliveries.values() if row.aboard_vehicle_id == vehicle_id]
    waiting = [
        Parcel(numbering and numbering.of_door("delivery", row.id), row) for row in aboard if row.unfinished
    ]
    rescuers = plans.vehicles_serving(desk.db, reading.date, [parcel.order.id for parcel in waiting])
    views = {each: Reading(desk, reading.date, each).view(each) for each in sorted(rescuers - {vehicle_id})}
    takers = {name: each for each, view in views.items() for name in view.stored.open_ids}
    for parcel in sorted(waiting, key=lambda parcel: parcel.number or 0):
        by_rescuer[takers.get(parcel.order.id, "")].append(parcel)
    vehicles, rescues = vehicles_on(desk.db, reading.date), []
    for each, view in views.items():
        calls = (visit for visit in view.visits if visit.source_id == vehicle_id and not visit.done)
        eta = next((to_clock(call.eta_s) for call in calls), "")
        name = " · ".join(vehicle_and_driver(each, vehicles[each].driver))
        rescues.append(Rescue(name, vehicles[each].phone or "", eta, by_rescuer[each]))
    return [rescue for rescue in (*rescues, Rescue("", "", "", by_rescuer[""])) if rescue.parcels]
