"""What a rescuer needs to find a vehicle that has broken down, and to pick out its parcels."""

from collections.abc import Iterator
from typing import NamedTuple

from data.day import numbers, plans
from data.day.numbers import StopNumbers
from data.records.deliveries import deliveries_on
from data.records.fleet import all_depots, vehicles_on
from data.reporting.reports import reports_of_route
from dispatch.core.desk import Desk
from dispatch.core.language import _
from dispatch.day.model.route import Point


class Stranded(NamedTuple):
    address: str
    guessed: bool  # nobody has given its position, so it is taken to be at a place of its route
    phone: str
    drivers_words: str  # of what happened, and where
    numbering: StopNumbers | None  # by which its crates are marked

    def number_of(self, delivery_id: str) -> int | None:
        return self.numbering.of_door("delivery", delivery_id) if self.numbering else None

    def sentences(self) -> Iterator[str]:
        if self.guessed:
            yield _("This place is only a guess. Call first and ask where the vehicle is.")
        else:
            yield _("This is the vehicle's position, as it was reported.")
        if self.drivers_words:
            yield _("Its driver says: {note}", note=self.drivers_words)


def stranded_at(desk: Desk, date: str, vehicle_id: str, point: Point) -> Stranded:
    """Describe the vehicle that stands at this point."""
    db, route = desk.db, plans.routes_on(desk.db, date).get(vehicle_id)
    stops = plans.stops_of(db, [route.id])[route.id] if route else []
    ids = [*(stop.delivery_id or "" for stop in stops), *plans.ids_aboard(db, date, [vehicle_id])]
    doors = [row.at(kind) for row in deliveries_on(db, date, ids) for kind in ("delivery", "pickup")]
    places = {(route.start_lat, route.start_lon): ""} if route else {}
    places |= {(row.lat or 0, row.lon or 0): row.address or "" for row in doors}
    places |= {(row.lat, row.lon): row.name or row.id for row in all_depots(db).values()}
    notes = [row.note for row in reports_of_route(db, date, vehicle_id) if row.kind == "broken_down"]
    vehicle = vehicles_on(db, date).get(vehicle_id)
    return Stranded(
        address=places.get(point) or "{:.5f}, {:.5f}".format(*point),
        guessed=point in places,
        phone=(vehicle and vehicle.phone) or "",
        drivers_words=next(filter(None, reversed(notes)), ""),
        numbering=numbers.numberings_on(db, date, vehicle_id).get(vehicle_id),
    )
