"""One date as the panes see it.

What covers the whole day (searching, sorting, the map) works on the stored rows. The full records are made
only for what comes into view, since making 10,000 of them takes several times longer than reading the day.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

from console.scene import Scene, lay_out
from console.themes import route_tone
from dispatch.clock import to_clock
from dispatch.day.views.read import read_board
from dispatch.day.views.results import Stop
from dispatch.desk import Desk
from dispatch.history import list_activity
from dispatch.listing import in_counting_order, list_vehicles
from dispatch.places.folding import fold
from dispatch.records import Delivery, DeliveryRow


class Day:
    def __init__(self, desk: Desk, date: str) -> None:
        with desk.read():
            self.board = read_board(desk, date)
            fleet = list_vehicles(desk, date=date)
            self.settings = desk.settings
            self.latest = next(iter(list_activity(desk, limit=1).events), None)
        self.date, self.plan = date, self.board.plan
        self.rows = sorted(self.board.deliveries.values(), key=lambda row: in_counting_order(row.id))
        self.vehicles = {vehicle.id: vehicle for vehicle in fleet.vehicles}
        self.depots = {depot.id: depot for depot in fleet.depots}
        self.tones = {vehicle_id: route_tone(number) for number, vehicle_id in enumerate(self.vehicles)}
        routes = {route.vehicle_id: route for route in self.plan.routes}
        self.routes = {vehicle_id: routes[vehicle_id] for vehicle_id in self.vehicles if vehicle_id in routes}
        self.unassigned = {order.delivery_id: order for order in self.plan.unassigned}
        self.risks = {risk.delivery_id: risk for risk in self.plan.at_risk}
        self.placed = {
            stop.delivery_id: (vehicle_id, stop)
            for vehicle_id, run in self.board.runs.items()
            for stop in run.stops
            if stop.delivery_id
        }
        self.deliveries: Mapping[str, Delivery] = _Deliveries(self)
        self.sample = any(row.sample for row in self.rows)

    def stops(self, vehicle_id: str) -> list[Stop]:
        return self.board.stops(vehicle_id)

    def vehicle_of(self, delivery_id: str) -> str | None:
        return self.placed[delivery_id][0] if delivery_id in self.placed else None

    @cached_property
    def scene(self) -> Scene:
        return lay_out(self)

    @cached_property
    def texts(self) -> list[str]:
        """What a search looks through, for each of `rows`."""
        fields = (
            (r.id, r.customer, r.address, r.phone, r.account, r.notes, self.vehicle_of(r.id))
            for r in self.rows
        )
        return [fold(" ".join(filter(None, texts))) for texts in fields]

    def search(self, typed: str) -> list[DeliveryRow]:
        words = fold(typed).split()
        if not words:
            return self.rows
        places: list[int] | range = range(len(self.rows))
        texts = self.texts
        for word in words:
            places = [place for place in places if word in texts[place]]
        return [self.rows[place] for place in places]


def read_day(desk: Desk, date: str) -> Day:
    """With everything worked out that would otherwise be left to the first key that needs it."""
    day = Day(desk, date)
    _ = day.scene, day.texts
    return day


class _Deliveries(Mapping[str, Delivery]):
    def __init__(self, day: Day) -> None:
        # Not the day itself: without a cycle, an old day is freed as soon as it is replaced.
        self._rows, self._placed, self._service_min = (
            day.board.deliveries,
            day.placed,
            day.settings.service_min,
        )
        self._made: dict[str, Delivery] = {}

    def __getitem__(self, delivery_id: str) -> Delivery:
        if delivery_id not in self._made:
            placement = {}
            if delivery_id in self._placed:
                vehicle_id, stop = self._placed[delivery_id]
                placement = {
                    "route_id": stop.route_id,
                    "vehicle_id": vehicle_id,
                    "position": stop.position,
                    "eta": to_clock(stop.eta_s),
                }
            self._made[delivery_id] = Delivery.of(self._rows[delivery_id], self._service_min, **placement)
        return self._made[delivery_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
