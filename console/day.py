"""One date as the panes see it."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from console.scene import lay_out
from console.themes import route_tone
from console.widgets.scene import Scene
from dispatch.core.clock import days_after
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.settings import RATES, Settings
from dispatch.core.wording import in_counting_order
from dispatch.day.views.board import Board, DeliveryLine
from dispatch.editing.listing import list_vehicles, zone_outlines
from dispatch.editing.maps import get_map
from dispatch.messaging.oversight import outbox
from dispatch.office.history import list_activity
from dispatch.places.folding import fold
from dispatch.records.models import Delivery
from dispatch.records.occurrences import count_awaited
from dispatch.reporting.oversight import list_reports, uses_pages
from dispatch.week.calendar import RECENT_DAYS
from dispatch.week.periods import plans_weeks

_folded = lru_cache(maxsize=2**14)(fold)  # a large day is read again after every change


class Day:
    def __init__(self, desk: Desk, date: str, earlier: "Day | None" = None) -> None:
        with desk.read():
            self.board: Board = Board(desk, date, earlier.board if earlier else None)
            fleet = list_vehicles(desk, date=date)
            self.outlines = zone_outlines(desk) if fleet.zones else {}
            self.settings = desk.settings
            self.awaited = count_awaited(desk, date)
            """The standing orders that planning would add."""
            self.overdue = self.board.plan.overdue or []
            """The earlier dates that still have open orders, the latest first."""
            self.just_past = days_after(desk.today(), -RECENT_DAYS) <= date < first_open_date(desk)
            """Whether the date is over. One that is long over is taken to be replayed, and does not count."""
            self.road = list_reports(desk, date) if uses_pages(desk, date) else None
            self.plans_weeks = plans_weeks(desk, date)
            self.flexible = self.board.flexible(desk) if self.plans_weeks else set()
            """The orders that planning may still give another date."""
            lines = self.board.deliveries.values()
            unplaced = 2 * sum(not line.located for line in lines) > len(lines)
            self.needs_map = unplaced and not (self.settings.geocoder_url or get_map(desk).name)
            self.latest = next(iter(list_activity(desk, limit=1).events), None)
        self.outbox = outbox(desk)
        self.date, self.plan = date, self.board.plan
        self.lines = sorted(self.board.deliveries.values(), key=lambda line: in_counting_order(line.id))
        self.vehicles = {vehicle.id: vehicle for vehicle in fleet.vehicles}
        self.dimensions = sorted({name for vehicle in fleet.vehicles for name in vehicle.capacities or ()})
        """Those beside kg and units."""
        self.depots = {depot.id: depot for depot in fleet.depots}
        self.zones = fleet.zones or []
        self.tones = {vehicle_id: route_tone(number) for number, vehicle_id in enumerate(self.vehicles)}
        routes = {route.vehicle_id: route for route in self.plan.routes}
        self.routes = {vehicle_id: routes[vehicle_id] for vehicle_id in self.vehicles if vehicle_id in routes}
        self.unassigned = {order.delivery_id: order for order in self.plan.unassigned}
        self.left_out = list(self.unassigned) if self.plan.planned and not self.plan.closed else []
        """Those of the unassigned that are the dispatcher's to deal with."""
        self.allowed_late = {delivery_id for delivery_id, late in self.board.late.items() if late.allowed}
        self.risks = self.board.late.keys() - self.allowed_late
        self.doubtful = {each.delivery_id: each.on_time_chance for each in reversed(self.plan.doubtful or [])}
        self.deliveries: Mapping[str, Delivery] = _Deliveries(self.board)
        self.sample = any(line.sample for line in self.lines)
        self.moved = sum(line.status == "moved" for line in self.lines)
        self.under_way = any(route.state != "planned" for route in self.plan.routes)
        self.has_rates = bool(self.settings.currency) or any(
            getattr(self.settings, name) != Settings.model_fields[name].default
            or any(getattr(vehicle, name) is not None for vehicle in fleet.vehicles)
            for name in RATES
        )
        """Whether the business has said anything about money. Until then, no cost is shown."""

    @cached_property
    def scene(self) -> Scene:
        return lay_out(self.board, self.depots, self.tones, self.outlines)

    @cached_property
    def texts(self) -> list[str]:
        """What a search looks through, for each of `lines`."""
        return [_folded(self.board.text(line)) for line in self.lines]

    def search(self, typed: str) -> list[DeliveryLine]:
        """Those that have every word. One whose id was typed comes first."""
        words = fold(typed).split()
        if not words:
            return self.lines
        places: list[int] | range = range(len(self.lines))
        texts = self.texts
        for word in words:
            places = [place for place in places if word in texts[place]]
        name = " ".join(words)
        named = [p for p in places if texts[p].startswith(name) and fold(self.lines[p].id) == name]
        return [self.lines[place] for place in dict.fromkeys([*named, *places])]


def read_day(desk: Desk, date: str, earlier: Day) -> Day:
    """With everything worked out that would otherwise be left to the first key that needs it."""
    day = Day(desk, date, earlier)
    _ = day.scene, day.texts, day.board.used, day.board.kinds, day.board.names("amounts")
    return day


class _Deliveries(Mapping[str, Delivery]):
    """The full records, each made when it first comes into view."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._made: dict[str, Delivery] = {}

    def __getitem__(self, delivery_id: str) -> Delivery:
        if delivery_id not in self._made:
            self._made[delivery_id] = self._board.delivery(delivery_id)
        return self._made[delivery_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._board.deliveries)

    def __len__(self) -> int:
        return len(self._board.deliveries)
