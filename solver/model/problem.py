"""A day as numbers: whole seconds from midnight, metres and amounts. Records refer to each other by index.

A period of several days is a problem too. It has a vehicle for each day on which one works, and every time
counts from the midnight of that vehicle's day.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from solver.model.amounts import NO_LIMIT as NO_LIMIT
from solver.model.amounts import Amount, largest
from solver.model.traffic import NO_TRAFFIC, Traffic
from solver.model.travel import UNREACHABLE as UNREACHABLE
from solver.model.travel import Ints, Mover, Movers, Travel, VehicleTravel, fetched

HORIZON = 500_000_000  # later than any time, and small enough that sums of a few stay within 32 bits

Objective = Literal["cost", "vehicles", "distance", "time", "balanced"]
Window = tuple[int, int]
Turn = Literal["first", "last"]  # of a trip
ALWAYS: tuple[Window, ...] = ((0, HORIZON),)

# A customer who may be visited on Monday and Thursday, or else on Tuesday and Friday, has four deliveries and
# a choice of two patterns. A plan serves one pattern, and the deliveries outside it are dormant.
Pattern = frozenset[int]
Choice = tuple[Pattern, ...]


@dataclass(frozen=True, slots=True)
class Source:
    """Where parcels wait: a depot, or a stranded vehicle from which any other may take them."""

    place: int
    handling: int = 0
    stranded: bool = False


@dataclass(frozen=True, slots=True)
class Activity:
    """The pickup of a shipment. The fields mean what they do in a `Delivery`."""

    place: int
    service: int = 0
    windows: tuple[Window, ...] = ALWAYS
    door: int | None = None
    buffer: int = 0


@dataclass(frozen=True, slots=True)
class Delivery:
    """An order. Its parcel is aboard `vehicle`, at `pickup`, at `source`, or else at its taker's depot."""

    place: int
    amount: Amount = ()  # brought to the door
    service: int = 0
    windows: tuple[Window, ...] = ALWAYS  # in order, not overlapping
    priority: int = 0
    skills: frozenset[str] = frozenset()
    door: int | None = None  # the same number for the orders of one customer at one address
    ready: int = 0  # when the parcel can be loaded at a source
    source: int | None = None  # a depot here also keeps the order to that depot's vehicles
    vehicle: int | None = None  # the only vehicle that may take it
    aboard: bool = False
    forced: bool = False  # stays on `vehicle` even if that breaks a constraint, as a parcel aboard does
    collect: Amount = ()  # taken from the door to the depot
    collect_only: bool = False  # a pickup order, which has no parcel to bring
    pickup: Activity | None = None  # of a shipment, until it is collected
    orders: int = 1  # more if it stands for several orders at one door
    preferred: int | None = None  # any other vehicle pays a price for it
    buffer: int = 0  # planning tries to start it this long before its window closes
    days: frozenset[int] | None = None  # of a period, on which it may go; None for any
    planned_day: int | None = None  # any other day pays a price for it
    crew: int = 1  # the people that it needs
    sequence: Turn | None = None
    max_ride: int = HORIZON  # from the end of its loading or pickup to the start of its delivery
    riding_since: int | None = None  # the end of a loading or pickup that is past
    picked_up: bool = False  # it is a shipment that has been collected

    @property
    def required(self) -> bool:
        return self.aboard or self.forced

    @property
    def from_source(self) -> bool:
        """Whether its parcel has yet to be loaded at a depot or a stranded vehicle."""
        return not (self.aboard or self.collect_only or self.pickup)

    @property
    def collects(self) -> bool:
        return self.collect_only or any(self.collect)

    @property
    def room(self) -> Amount:
        """What a vehicle must be able to hold."""
        return largest((self.amount, self.collect)) if self.collect else self.amount

    @property
    def stops(self) -> int:
        """What it counts towards `max_stops`."""
        return self.orders * (2 if self.pickup else 1)

    @property
    def kind(self) -> Hashable:
        """Equal for deliveries that the same vehicles may take."""
        return self.skills, self.source, self.vehicle, self.aboard, self.days, self.crew


@dataclass(frozen=True, slots=True)
class Break:
    """The rule for a driver's rests: one lies wholly inside the window, and none is more than `after` away.

    A route needs none in the window if it starts so late, or ends so early, that one fits outside it.
    """

    duration: int
    opens: int = 0
    closes: int = HORIZON
    after: int = HORIZON  # the most work without a break; waiting counts as work
    since: int | None = None  # for a vehicle under way, when its last break ended or else its work began

    @property
    def has_window(self) -> bool:
        return self.closes < HORIZON

    @property
    def earliest_end(self) -> int:
        return self.opens + self.duration

    @property
    def latest_start(self) -> int:
        return self.closes - self.duration

    def once_taken(self, end: int) -> "Break | None":
        """Return what is still due after a break that ends then."""
        if end < self.earliest_end:
            return replace(self, since=end)
        return Break(self.duration, after=self.after, since=end) if self.after < HORIZON else None


@dataclass(frozen=True, slots=True)
class Underway:
    """A vehicle that has left: where and when it is next free, and what it has done until then."""

    place: int
    time: int
    started: int
    load: Amount = ()  # what only rides back to the depot
    collected: bool = False  # some of `load` was collected, so the route must still reach the depot
    distance: int = 0
    stops: int = 0
    trip: Literal["fresh", "begun", "ended"] = "fresh"  # by any stop, and by one that had to be the last


class Rates(NamedTuple):
    """What a vehicle costs on a day when it is used."""

    fixed: float = 0.0
    per_metre: float = 0.0
    per_second: float = 0.0  # of work

    def cost(self, distance: Any, work: Any, *, fixed: Any = True) -> Any:
        """Return the cost of so many metres and seconds of work, with the fixed part if `fixed` is true.

        The arguments and the rates may be arrays, to price many routes or legs at once.
        """
        return self.fixed * fixed + self.per_metre * distance + self.per_second * work


@dataclass(frozen=True, slots=True)
class Vehicle:
    depot: int  # a source
    capacity: Amount = ()
    shift_start: int = 0  # or now, if that is later
    shift_end: int = HORIZON
    skills: frozenset[str] = frozenset()
    break_: Break | None = None  # one that is still due
    max_work: int = HORIZON
    max_trips: int = 1  # how often it may still set out from its depot
    returns: bool = True  # to its depot, if it has no `end`
    underway: Underway | None = None
    locked: bool = False  # its route stays as given
    rates: Rates = Rates()  # noqa: RUF009
    start: int | None = None  # a place away from the depot, like `end`
    end: int | None = None
    speed_factor: float = 1.0  # 2 halves every driving time
    roads: int = 0  # a number among the problem's `networks`
    in_traffic: bool = True  # false for a cyclist or a walker, whom no rush slows
    max_stops: int = NO_LIMIT  # deliveries and pickups
    max_distance: int = NO_LIMIT
    day: int = 0  # of a period
    reloading: int = 0  # added to the handling of each call at its depot, but not of a start from there
    crew: int = 1
    deliveries_first: bool = False  # each trip delivers its parcels from the depot before any other stop
    leaves_at_shift_start: bool = False
    end_is_depot: bool = False  # `end` is another depot, which takes what was collected

    @property
    def tires(self) -> bool:
        """Whether it may work only so long without a break."""
        return self.break_ is not None and self.break_.after < HORIZON

    @property
    def has_fixed_begin(self) -> bool:
        """Whether its work cannot be made shorter by beginning later."""
        return self.leaves_at_shift_start or self.underway is not None

    @property
    def starts_at_depot(self) -> bool:
        """Whether it loads its first trip without a `Load` step."""
        return self.underway is None and self.start is None

    @property
    def ends_at_depot(self) -> bool:
        """Whether it unloads what it has collected without a `Load` step."""
        return self.returns if self.end is None else self.end_is_depot


@dataclass(frozen=True, slots=True)
class Load:
    """A call at a source, for the later deliveries whose parcels wait there.

    At the vehicle's depot it also unloads what was collected and what only rides back.
    """

    source: int


@dataclass(frozen=True, slots=True)
class Pickup:
    """The first of a shipment's two steps. The second is its number, as for any delivery."""

    delivery: int


Step = int | Load | Pickup
Route = tuple[Step, ...]


@dataclass(frozen=True)
class Problem:
    travel: Travel  # at the standard speed; `legs` gives a vehicle's own
    sources: Sequence[Source]
    vehicles: Sequence[Vehicle]
    deliveries: Sequence[Delivery]
    objective: Objective = "distance"
    max_late: int = 0  # lateness at a stop up to this is a penalty and not a violation
    max_overtime: int = 0  # likewise past the end of a shift and the longest working time
    margin: int = 0  # putting off a departure leaves this much of each window
    tolerance: int = 5  # legs are rounded, so routes this many metres and seconds apart cost the same
    traffic: Traffic = NO_TRAFFIC
    traffic_by_day: Mapping[int, Traffic] = field(default_factory=dict)  # in its place, on these days
    choices: Sequence[Choice] = ()
    other_roads: Sequence[Travel] = ()  # between the same places, for vehicles that do not use `travel`
    _takers: dict[object, list[int]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def dimensions(self) -> int:
        vectors = [order.room for order in self.deliveries] + [vehicle.capacity for vehicle in self.vehicles]
        vectors += [vehicle.underway.load for vehicle in self.vehicles if vehicle.underway]
        return max(map(len, vectors), default=0)

    @cached_property
    def has_preferences(self) -> bool:
        return any(order.preferred is not None or order.planned_day is not None for order in self.deliveries)

    @cached_property
    def days(self) -> int:
        return 1 + max((vehicle.day for vehicle in self.vehicles), default=0)

    @cached_property
    def has_traffic(self) -> bool:
        return any(self.traffic_of(vehicle).matters for vehicle in self.vehicles)

    @cached_property
    def lightest_traffic(self) -> Traffic:
        """The traffic of the vehicle that has the quickest hour."""
        traffics = map(self.traffic_of, self.vehicles)
        return min(traffics, key=lambda traffic: traffic.lightest, default=NO_TRAFFIC)

    @cached_property
    def networks(self) -> tuple[Travel, ...]:
        return self.travel, *self.other_roads

    @cached_property
    def roads_in_use(self) -> set[int]:
        return {vehicle.roads for vehicle in self.vehicles}

    @cached_property
    def choice_of(self) -> dict[int, int]:
        """The number of the choice that a delivery belongs to, if it belongs to one."""
        return {each: number for number, choice in enumerate(self.choices) for each in members_of(choice)}

    @cached_property
    def has_buffers(self) -> bool:
        return any(order.buffer or (order.pickup and order.pickup.buffer) for order in self.deliveries)

    @cached_property
    def has_rides(self) -> bool:
        return any(order.max_ride < HORIZON for order in self.deliveries)

    @cached_property
    def has_sequences(self) -> bool:
        """Whether any rule says which steps may follow each other within a trip."""
        return any(order.sequence for order in self.deliveries) or any(
            each.deliveries_first or (each.underway and each.underway.trip == "ended")
            for each in self.vehicles
        )

    @cached_property
    def radius(self) -> tuple[float, float]:
        """The median distance and drive from the nearest depot to an order."""
        depots = np.unique([self.sources[vehicle.depot].place for vehicle in self.vehicles])
        doors = np.array([order.place for order in self.deliveries])
        if not len(depots) or not len(doors):
            return 1.0, 1.0
        legs = [self.networks[roads].legs(depots[:, None], doors[None, :]) for roads in self.roads_in_use]
        distance, drive = np.min(legs, axis=(0, 2))
        away = (drive > 0) & (drive < UNREACHABLE)
        return (float(np.median(distance[away])), float(np.median(drive[away]))) if away.any() else (1.0, 1.0)

    @property
    def places(self) -> Ints:
        """Every place that a route may touch."""
        located: list[Source | Delivery | Activity] = [
            *self.sources,
            *self.deliveries,
            *(order.pickup for order in self.deliveries if order.pickup),
        ]
        ends = [each(vehicle) for vehicle in self.vehicles for each in (self.start_place, self.end_place)]
        return np.unique([each.place for each in located] + [end for end in ends if end is not None])

    @property
    def tolerated_lateness(self) -> int:
        """The most that the screen counts for an allowed insertion: at two stops, after them, overall."""
        return 3 * self.max_late + 2 * self.max_overtime

    @cached_property
    def movers(self) -> Movers:
        """All vehicles at once, for the legs of many routes in one call."""
        return Movers.of(self.vehicles)

    def traffic_on(self, day: int) -> Traffic:
        return self.traffic_by_day.get(day, self.traffic)

    def traffic_of(self, vehicle: Vehicle) -> Traffic:
        return self.traffic_on(vehicle.day) if vehicle.in_traffic else NO_TRAFFIC

    def roads_of(self, vehicle: Vehicle) -> Travel:
        """Return its legs before its speed factor. Vehicles on the same roads get the same object."""
        return self.networks[vehicle.roads]

    def with_roads(self, change: Callable[[Travel], Travel]) -> "Problem":
        """Return the problem with this change made to each network that a vehicle uses."""
        used = self.roads_in_use
        travel, *others = (change(each) if at in used else each for at, each in enumerate(self.networks))
        return replace(self, travel=travel, other_roads=others)

    def with_legs_fetched(self, pulse: Callable[[], object]) -> "Problem":
        places = self.places
        return self.with_roads(lambda travel: fetched(travel, places, pulse))

    def dormant(self, served: Collection[int]) -> set[int]:
        """Return the deliveries that a plan need not serve, because it follows another pattern."""
        return {
            each for choice in self.choices for each in members_of(choice) - pattern_followed(choice, served)
        }

    def switches(self, vehicle: int, order: Delivery) -> int:
        """Count the wishes for a vehicle and for a day that are missed if this vehicle serves the order."""
        other_vehicle = order.preferred not in (None, vehicle)
        other_day = order.planned_day not in (None, self.vehicles[vehicle].day)
        return order.orders * (other_vehicle + other_day)

    def travel_of(self, vehicle: Mover) -> Travel:
        return VehicleTravel(self.networks, vehicle)

    def legs(self, vehicle: Mover, origins: Ints, destinations: Ints) -> tuple[Ints, Ints]:
        """Return the distances and durations as this vehicle drives them without traffic."""
        return self.travel_of(vehicle).legs(origins, destinations)

    def pays_for_time(self, vehicle: Vehicle) -> bool:
        """Whether the objective gains if this vehicle leaves later to save waiting."""
        in_money = self.objective in ("cost", "vehicles")
        return self.objective == "time" or (in_money and vehicle.rates.per_second > 0)

    def handling(self, vehicle: Vehicle, source: int) -> int:
        """How long a call at that source takes this vehicle."""
        return self.sources[source].handling + (vehicle.reloading if source == vehicle.depot else 0)

    @cached_property
    def reloadings(self) -> Ints:
        return np.array([vehicle.reloading for vehicle in self.vehicles], np.int64)

    @cached_property
    def longest_handling(self) -> int:
        return max(source.handling for source in self.sources) + int(self.reloadings.max(initial=0))

    def start_place(self, vehicle: Vehicle) -> int:
        if vehicle.underway:
            return vehicle.underway.place
        return self.sources[vehicle.depot].place if vehicle.start is None else vehicle.start

    def end_place(self, vehicle: Vehicle) -> int | None:
        """None if the route ends at its last stop."""
        return self.sources[vehicle.depot].place if vehicle.returns and vehicle.end is None else vehicle.end

    def path(self, vehicle: Vehicle, route: Route) -> Ints:
        """The places of its start, each step and its end. An open route has its last place twice."""
        places, end = [self.start_place(vehicle), *map(self.place, route)], self.end_place(vehicle)
        return np.array([*places, places[-1] if end is None else end])

    def activity(self, step: int | Pickup) -> Delivery | Activity:
        if isinstance(step, Pickup):
            pickup = self.deliveries[step.delivery].pickup
            assert pickup is not None
            return pickup
        return self.deliveries[step]

    def place(self, step: Step) -> int:
        return (self.sources[step.source] if isinstance(step, Load) else self.activity(step)).place

    def may_carry(self, vehicle: int, delivery: Delivery) -> bool:
        """Whether days, pins and the parcel's whereabouts allow this pairing."""
        source, own = delivery.source, self.vehicles[vehicle]
        return (
            (delivery.days is None or own.day in delivery.days)
            and delivery.vehicle in (None, vehicle)
            and (delivery.aboard or source in (None, own.depot) or self.sources[source].stranded)
        )

    def takers(self, delivery: Delivery) -> list[int]:
        """The vehicles that skills, crews, days, pins, locks and the parcel's whereabouts allow."""
        if (kind := delivery.kind) not in self._takers:
            self._takers[kind] = [
                index
                for index, vehicle in enumerate(self.vehicles)
                if not vehicle.locked
                and delivery.skills <= vehicle.skills
                and delivery.crew <= vehicle.crew
                and self.may_carry(index, delivery)
            ]
        return self._takers[kind]


def source_for(vehicle: Vehicle, delivery: Delivery) -> int:
    return vehicle.depot if delivery.source is None else delivery.source


def delivery_of(step: Step | None) -> int | None:
    """The order that a step serves, if any."""
    return step.delivery if isinstance(step, Pickup) else step if isinstance(step, int) else None


def deliveries_of(route: Route) -> list[int]:
    return [step for step in route if isinstance(step, int)]


def served_by(routes: Iterable[Route]) -> set[int]:
    return {step for route in routes for step in route if isinstance(step, int)}


def members_of(choice: Choice) -> Pattern:
    return Pattern().union(*choice)


def pattern_followed(choice: Choice, served: Collection[int]) -> Pattern:
    """Return the first of the patterns of which the most is served, and then the least left out."""
    counts = [sum(each in served for each in pattern) for pattern in choice]
    most = max(counts)
    return min((pattern for pattern, count in zip(choice, counts, strict=True) if count == most), key=len)


def shared_windows(first: Sequence[Window], second: Sequence[Window]) -> tuple[Window, ...]:
    overlaps = ((max(a[0], b[0]), min(a[1], b[1])) for a in first for b in second)
    return tuple((opens, closes) for opens, closes in overlaps if opens <= closes)
