"""The search's memory: arrays of records, allocated in Python and shared with the compiled code.

Nodes are numbered: route starts, reloads, `unserved` and `foreign`, route ends, stops. A route has the number
of its start node and a trip that of the node it begins at, so both index `routes`.
"""

from typing import Annotated, Any, NamedTuple, Protocol, TypeVar, get_type_hints

import numpy as np

Index = Annotated[int, np.uint32]  # unsigned, which spares numba the test for a negative index
Short = Annotated[int, np.int32]
Long = Annotated[int, np.int64]
Real = Annotated[float, np.float64]
Flag = Annotated[bool, np.bool_]

INFINITE = 1e200
FORBIDDEN = 1e30  # as the price of lateness or overload, more than any order is worth
FAR = 2**30  # a time or a duration beyond all others that still fits a `Short`


class Node:
    """A place in a linked route. Times let a late stop count as on time, and charge the difference."""

    prev: Index
    next: Index
    route: Index
    trip: Index
    place: Index
    leg: Short  # the distance to `next`
    drive: Short
    departure: Short  # the earliest
    latest: Short  # the latest arrival that makes nothing later
    noted: Flag  # in the journal
    # Kept only on a day that needs full rebuilds:
    busy_before: Short  # driving and service up to the departure
    latest_begin: Short  # of the route, for the windows up to here
    busy_after: Short  # from the arrival on
    earliest_end: Short  # of the route, for the windows from here on
    rested_departure: Short  # if the break is taken before
    rested_latest: Short  # if the break is taken after


class Activity:
    """What never changes about a node."""

    opens: Short
    closes: Short
    service: Short
    ready: Short
    grams: Long
    units: Long
    prize: Long  # of serving it, by priority and the number of orders
    kind: Index  # a row of `allowed`
    first_window: Short  # in `windows`, if it has several
    windows: Short
    remoteness: Short  # the distance from the nearest depot


class RouteState:
    """A route with its first trip. For a later trip only the first four fields are used."""

    spare_grams: Long
    spare_units: Long
    ready: Short
    trip_class: Index  # a column of `allowed`
    end: Index
    stops: Short
    trips: Short
    distance: Long
    late: Long  # at stops, at the end of the shift and for the break, and past the longest working time
    stop_late: Long  # the part of `late` that the route would have with no break and no limit on work
    work: Long
    overload: Real  # in loads of an average stop
    cost: Real  # with the penalties
    late_price: Real
    load_price: Real
    noted: Flag
    ruined: Flag


class VehicleData:
    grams: Long
    units: Long
    max_work: Long
    max_trips: Long
    worked: Long  # before its start, if it is underway
    underway: Flag
    trip_class: Index  # of a trip that loads at the depot
    depot: Index  # a place
    handling: Short
    break_duration: Short  # the duration of the break, or 0
    break_earliest_end: Short
    break_latest_start: Short


class VehicleType:
    """Vehicles that are alike in everything, with consecutive route numbers."""

    first: Index
    last: Index
    idle: Index  # the one last seen without stops


class Neighbour:
    node: Index
    distance: Short


class Point:
    x: Real
    y: Real
    z: Real
    scale: Real  # 0 for the end of a route that does not return


class TimeWindow:
    opens: Short
    closes: Short


class State:
    """Every single number of a search."""

    # The day
    vans: Index
    unserved: Index  # the route of a node that is on none
    foreign: Index  # the route of a node that this search must leave alone
    first_stop: Index
    straight: Flag  # legs are computed from `points`
    timed: Flag  # some time can be missed
    needs_full_rebuild: Flag  # for breaks, reloads, ready times, several windows or working time
    reloads: Flag
    ranked: Flag  # it has several priorities
    shortest_work: Flag  # departures are put off to save waiting
    rounding: Real
    pace: Real
    gram_weight: Real
    unit_weight: Real
    distance_price: Real
    work_price: Real
    overwork_price: Real
    fair_share: Real
    prize_price: Real
    # The annealing
    random: Annotated[Any, np.uint64]
    temperature: Real
    scale: Real  # the cost of the plan for each stop
    late_unit: Real  # the cost of driving for one unit of time
    detour_price: Real  # the cost of driving one unit of distance
    spacing: Real  # the length of a usual leg between stops
    reach: Real  # and of a long one
    route_stops: Real  # on a route in use, on average
    rise: Real  # factors for the prices of a route that is broken, and of one that is not
    fall: Real
    until_repricing: Short
    seed: Index
    blink: Short  # picks the gaps to overlook
    seeds: Short
    troubles: Short
    trouble_share: Real
    # The iteration
    noted_nodes: Short
    noted_routes: Short
    removed: Short
    change: Real  # in cost
    gain: Long  # in prizes served
    # The current plan and the best valid one
    cost: Real  # without penalties
    missing: Long  # the prizes not served
    broken: Long  # routes
    best_cost: Real
    best_missing: Long


Record = TypeVar("Record")


class Table(Protocol[Record]):
    """A numpy array of records, as compiled code uses it."""

    def __getitem__(self, index: int) -> Record: ...
    def __setitem__(self, index: int, record: Record) -> None: ...
    def __len__(self) -> int: ...


class Search(NamedTuple):
    states: Table[State]  # just one
    nodes: Table[Node]
    routes: Table[RouteState]
    kept_nodes: Table[Node]  # as they were before this iteration, like `kept_routes`
    kept_routes: Table[RouteState]
    noted_nodes: Table[int]
    noted_routes: Table[int]
    removed: Table[int]
    keys: Table[float]  # by which `removed` is sorted
    seeds: Table[int]  # the stops that this search may move
    troubles: Table[int]  # those of them that are unserved or on a broken route
    best_next: Table[int]
    vehicle_types: Table[VehicleType]
    # Threads share the rest.
    halt: Table[bool]  # just one; ends a call of `anneal` early
    stops: Table[Activity]
    vans: Table[VehicleData]
    windows: Table[TimeWindow]
    allowed: Any  # [kind of stop, class of trip]
    points: Table[Point]
    distances: Any  # [place, place], like `drives`
    drives: Any
    nearest: Any  # [node, rank] of `Neighbour`, like `leaders` and `followers`
    leaders: Any  # the stops that could best come just before
    followers: Any


PLAN = ("nodes", "routes")
PRIVATE = Search._fields[: Search._fields.index("halt")]


def table(record: type, shape: int | tuple[int, int]) -> Any:
    fields = [
        (name, hint.__metadata__[0]) for name, hint in get_type_hints(record, include_extras=True).items()
    ]
    return _aligned(np.dtype(fields, align=True), shape)


def table_like(other: Any) -> Any:
    copy = _aligned(other.dtype, other.shape)
    copy[:] = other
    return copy


def forked(search: Search) -> Any:
    """A search that can go its own way from here."""
    return search._replace(**{name: table_like(getattr(search, name)) for name in PRIVATE})


def rows(records: Any) -> Any:
    """As plain numbers, which numpy copies many times faster than records."""
    return records.view(np.uint64).reshape(len(records), -1)


def _aligned(dtype: np.dtype[Any], shape: int | tuple[int, int]) -> Any:
    """It starts on a cache line and shares none with other data, which another thread might be writing."""
    size = int(np.prod(shape)) * dtype.itemsize
    memory = np.zeros(size + 128, np.uint8)
    offset = -memory.ctypes.data % 64
    return memory[offset : offset + size].view(dtype).reshape(shape)
