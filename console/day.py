"""One date as the panes see it, read in one go and indexed off the UI thread."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from console.themes import route_tone
from console.widgets.text import folded
from dispatch.day.reading import read_plan
from dispatch.day.results import Plan, Risk, Route, Unassigned
from dispatch.desk import Desk
from dispatch.history import Activity, list_activity
from dispatch.listing import list_deliveries, list_vehicles
from dispatch.records import Delivery, Depot, Vehicle
from dispatch.settings import Settings

if TYPE_CHECKING:
    from console.scene import Scene


@dataclass(frozen=True)
class Day:
    plan: Plan
    deliveries: dict[str, Delivery]
    vehicles: dict[str, Vehicle]
    depots: dict[str, Depot]
    routes: dict[str, Route]
    """By vehicle."""
    unassigned: dict[str, Unassigned]
    risks: dict[str, Risk]
    tones: dict[str, str]
    """Each vehicle's colour."""
    searchable: dict[str, str]
    sample: bool
    settings: Settings
    latest: Activity | None

    @property
    def date(self) -> str:
        return self.plan.date

    @cached_property
    def scene(self) -> "Scene":
        from console.scene import lay_out

        return lay_out(self)

    def search(self, typed: str) -> list[Delivery]:
        found = list(self.deliveries.values())
        for word in folded(typed).split():
            found = [delivery for delivery in found if word in self.searchable[delivery.id]]
        return found


def read_day(desk: Desk, date: str, before: Day | None = None) -> Day:
    with desk.read():
        plan = read_plan(desk, date)
        deliveries = list_deliveries(desk, date).deliveries
        fleet = list_vehicles(desk, date=date)
        settings, latest = desk.settings, latest_activity(desk)
    return Day(
        plan,
        {delivery.id: delivery for delivery in deliveries},
        {vehicle.id: vehicle for vehicle in fleet.vehicles},
        {depot.id: depot for depot in fleet.depots},
        {route.vehicle_id: route for route in plan.routes},
        {order.delivery_id: order for order in plan.unassigned},
        {risk.delivery_id: risk for risk in plan.at_risk},
        {vehicle.id: route_tone(number) for number, vehicle in enumerate(fleet.vehicles)},
        {delivery.id: _searchable(delivery) for delivery in deliveries},
        any(delivery.sample for delivery in deliveries),
        settings,
        latest,
    )


def latest_activity(desk: Desk) -> Activity | None:
    return next(iter(list_activity(desk, limit=1).events), None)


def _searchable(d: Delivery) -> str:
    return folded(
        " ".join(filter(None, (d.id, d.customer, d.address, d.phone, d.vehicle_id, d.account, d.notes)))
    )
