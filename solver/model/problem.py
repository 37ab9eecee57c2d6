"""A day as numbers: whole seconds from midnight, metres and grams. Records refer to each other by index."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from solver.model.travel import Travel

NO_LIMIT = 10**15
HORIZON = 500_000_000  # later than any time, and small enough that sums of a few stay within 32 bits
UNREACHABLE = 2**29  # the distance and the duration of a leg that has no road

Objective = Literal["distance", "time", "balanced"]
Window = tuple[int, int]
ALWAYS: tuple[Window, ...] = ((0, HORIZON),)


@dataclass(frozen=True, slots=True)
class Source:
    """Where parcels wait: a depot, or a stranded vehicle from which any other may take them."""

    place: int
    handling: int = 0
    stranded: bool = False


@dataclass(frozen=True, slots=True)
class Delivery:
    """An order. Its parcel is aboard `vehicle`, or at `source`, or else at the depot of whoever takes it."""

    place: int
    grams: int = 0
    units: int = 0
    service: int = 0
    windows: tuple[Window, ...] = ALWAYS  # in order, not overlapping
    priority: int = 0
    skills: frozenset[str] = frozenset()
    door: int | None = None  # the same number for orders at one place and address
    ready: int = 0
    source: int | None = None
    vehicle: int | None = None  # the only vehicle that may take it
    aboard: bool = False
    forced: bool = False  # stays on `vehicle` even if that breaks a constraint, as a parcel aboard does

    @property
    def required(self) -> bool:
        return self.aboard or self.forced

    @property
    def kind(self) -> Hashable:
        """Equal for deliveries that the same vehicles may take."""
        return self.skills, self.source, self.vehicle, self.aboard


@dataclass(frozen=True, slots=True)
class Break:
    """A rest that lies wholly inside its window.

    A route needs none if it starts late enough, or ends early enough, for the rest to fit outside it.
    """

    duration: int
    opens: int
    closes: int

    @property
    def earliest_end(self) -> int:
        return self.opens + self.duration

    @property
    def latest_start(self) -> int:
        return self.closes - self.duration


@dataclass(frozen=True, slots=True)
class Underway:
    """A vehicle that has left: where and when it is next free, and when its work began."""

    place: int
    time: int
    started: int
    grams: int = 0  # of parcels that only ride back to the depot, like `units`
    units: int = 0


@dataclass(frozen=True, slots=True)
class Vehicle:
    depot: int  # a source
    grams: int = NO_LIMIT
    units: int = NO_LIMIT
    shift_start: int = 0  # or now, if that is later
    shift_end: int = HORIZON
    skills: frozenset[str] = frozenset()
    rest: Break | None = None  # a break that is still due
    max_work: int = HORIZON
    max_trips: int = 1  # how often it may still load at its depot
    returns: bool = True
    underway: Underway | None = None
    locked: bool = False  # its route stays as given


@dataclass(frozen=True, slots=True)
class Load:
    """A call at a source, for the later deliveries whose parcels wait there.

    A vehicle that has not left loads its first trip without such a step.
    """

    source: int


Step = int | Load
Route = tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Problem:
    travel: "Travel"
    sources: Sequence[Source]
    vehicles: Sequence[Vehicle]
    deliveries: Sequence[Delivery]
    objective: Objective = "distance"
    _takers: dict[object, list[int]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def start_place(self, vehicle: Vehicle) -> int:
        return vehicle.underway.place if vehicle.underway else self.sources[vehicle.depot].place

    def place(self, step: Step) -> int:
        return (self.sources[step.source] if isinstance(step, Load) else self.deliveries[step]).place

    def may_carry(self, vehicle: int, delivery: Delivery) -> bool:
        """Whether pins and the parcel's whereabouts allow this pairing."""
        source = delivery.source
        return delivery.vehicle in (None, vehicle) and (
            delivery.aboard or source in (None, self.vehicles[vehicle].depot) or self.sources[source].stranded
        )

    def takers(self, delivery: Delivery) -> list[int]:
        """The vehicles that skills, pins, locks and the parcel's whereabouts allow."""
        if (kind := delivery.kind) not in self._takers:
            self._takers[kind] = [
                index
                for index, van in enumerate(self.vehicles)
                if not van.locked and delivery.skills <= van.skills and self.may_carry(index, delivery)
            ]
        return self._takers[kind]


def source_for(vehicle: Vehicle, delivery: Delivery) -> int:
    return vehicle.depot if delivery.source is None else delivery.source


def deliveries_of(route: Route) -> list[int]:
    return [step for step in route if not isinstance(step, Load)]


def shared_windows(first: Sequence[Window], second: Sequence[Window]) -> tuple[Window, ...]:
    overlaps = ((max(a[0], b[0]), min(a[1], b[1])) for a in first for b in second)
    return tuple((opens, closes) for opens, closes in overlaps if opens <= closes)
