"""Vehicles and depots."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from console import wording
from console.actions import fleet, routes
from console.keys import Call, bind, offer
from console.panes.deliveries import ROUTE_KEYS
from console.panes.pane import DayPane, entitle, framed
from console.themes import MUTED, WARN
from console.widgets.table import Column, Table
from console.widgets.text import Line
from dispatch.core.clock import to_seconds
from dispatch.core.weekdays import CODES, code_on
from dispatch.core.wording import counted
from dispatch.records.models import Delivery, Depot, Vehicle

offer(fleet.edit_vehicle.key, "Edit in Fleet", [Call("save_vehicles", vehicles=...)])


class VehicleTable(Table[Vehicle]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *bind(fleet.edit_vehicle, fleet.new_vehicle, routes.out_of_service, show=True),
        *bind(fleet.vehicle_today, fleet.copy_vehicle, fleet.delete_vehicles),
        *ROUTE_KEYS,
    ]


class DepotTable(Table[Depot]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *bind(fleet.edit_depot, fleet.new_depot, show=True),
        *bind(fleet.delete_depot),
    ]


class FleetPane(DayPane):
    """The vehicles, with how full and how busy each is on this date. Tab goes to the depots."""

    TITLE = "Fleet"
    CALLS = (Call("list_vehicles"),)
    PARTS = (VehicleTable, DepotTable)

    def __init__(self) -> None:
        super().__init__()
        vehicles: list[Column[Vehicle]] = [
            Column("Van", lambda v: wording.vehicle_tag(self.day, v.id), 4, fit=12),
            Column("Driver", lambda v: v.driver or "", 8, grow=1),
            Column("Profile", lambda v: wording.profile_tag(self.day, v.id), 7, spare=1, optional=True),
            Column("Depot", lambda v: v.depot_id, 5, fit=12, spare=2),
            Column("Skills", lambda v: ", ".join(v.skills), 6, fit=16, spare=4, optional=True),
            Column("Crew", lambda v: str(v.crew or ""), 4, right=True, spare=4, optional=True),
            Column("Zones", lambda v: ", ".join(v.zones or ()), 5, fit=16, spare=2, optional=True),
            Column(
                "kg",
                lambda v: wording.number(v.capacity_kg),
                5,
                right=True,
                spare=1,
                order=_capacity,
                optional=True,
            ),
            Column(
                "Units", lambda v: wording.number(v.capacity_units), 5, right=True, spare=3, optional=True
            ),
            Column("Also", lambda v: wording.amounts(v.capacities), 4, fit=18, spare=3, optional=True),
            Column("Load", self._load, 11),
            Column("Shift", lambda v: wording.between(v.shift_start, v.shift_end), 11, fit=13),
            Column("Worked", self._worked, 11),
            Column("State", self._state, 10),
        ]
        depots: list[Column[Depot]] = [
            Column("Depot", lambda depot: depot.id, 6, fit=12),
            Column("Name", lambda depot: depot.name or "", 12, grow=1),
            Column("Location", lambda depot: f"{depot.lat:.5f}, {depot.lon:.5f}", 22),
            Column("Loading", _loading, 7, fit=24, right=True),
        ]
        no_vehicles = "No vehicles yet. Press V to add one, or i to import a sheet."
        self.vehicles = framed(
            VehicleTable(vehicles, lambda v: v.id, empty=no_vehicles, markable=True, sortable=True)
        )
        no_depots = "No depots yet. Press H to add the place that the vehicles leave from."
        self.depots = framed(DepotTable(depots, lambda depot: depot.id, empty=no_depots), classes="depots")

    def main(self) -> Iterable[Widget]:
        yield from (self.vehicles, self.depots)

    def _load(self, vehicle: Vehicle) -> Line:
        return wording.gauge(
            wording.load_share(vehicle, self.day.routes.get(vehicle.id)), self.day.tones[vehicle.id]
        )

    def _worked(self, vehicle: Vehicle) -> Line:
        route = self.day.routes.get(vehicle.id)
        shift_min = (to_seconds(vehicle.shift_end) - to_seconds(vehicle.shift_start)) / 60
        return wording.gauge(
            route.duration_min / max(shift_min, 1) if route else 0, self.day.tones[vehicle.id]
        )

    def _state(self, vehicle: Vehicle) -> Line:
        if not vehicle.active and vehicle.out_of_service_from:
            return "✗ out", WARN
        if not vehicle.active:
            is_its_day = code_on(self.day.date) in (vehicle.weekdays or CODES)
            return ("– inactive", WARN) if is_its_day else ("– day off", MUTED)
        route = self.day.routes.get(vehicle.id)
        return wording.route_state(route) if route else ("· idle", MUTED)

    def show(self) -> None:
        self.vehicles.show(list(self.day.vehicles.values()))
        self.depots.show(list(self.day.depots.values()))
        self.depots.styles.height = len(self.day.depots) + 3
        entitle(self.vehicles, counted(len(self.day.vehicles), "vehicle"))
        entitle(self.depots, counted(len(self.day.depots), "depot"))

    def current(self) -> tuple[str | None, Delivery | None]:
        return self.vehicles.current.id if self.vehicles.current else None, None

    def chosen_vehicles(self) -> list[str]:
        return [vehicle.id for vehicle in self.vehicles.chosen]

    def chosen_depot(self) -> Depot | None:
        return self.depots.current

    def select(self, delivery_id: str) -> None:
        self.vehicles.find(self.day.deliveries[delivery_id].vehicle_id)

    async def on_table_chosen(self, event: Table.Chosen) -> None:
        await self.console.start(fleet.edit_vehicle if event.table is self.vehicles else fleet.edit_depot)


def _capacity(vehicle: Vehicle) -> float:
    return vehicle.capacity_kg or 0


def _loading(depot: Depot) -> str:
    if depot.assumed_reload_min:
        return f"reloads: {depot.assumed_reload_min:g} min, assumed"
    return f"{depot.load_min:g} min"
