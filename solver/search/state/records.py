"""The search's memory: arrays of records, allocated in Python and shared with the compiled code.

Nodes are numbered: route starts, reloads, `unserved`, `dormant` and `foreign`, route ends, stops. A route has
the number of its start node and a trip that of the node it begins at, so both index `routes`. An order is
known by its first stop, which for a shipment is the pickup.
"""

from typing import Annotated, Any, NamedTuple, Protocol, TypeVar

import numpy as np

from solver.model.amounts import MAX_DIMENSIONS
from solver.search.compile.lanes import LANES

Index = Annotated[int, np.uint32]  # unsigned, which spares numba the test for a negative index
Tiny = Annotated[int, np.int16]
Short = Annotated[int, np.int32]
Long = Annotated[int, np.int64]
Real = Annotated[float, np.float64]
Rough = Annotated[float, np.float32]  # which the screen can read
Flag = Annotated[bool, np.bool_]
Column = Annotated[Any, (np.int32, LANES)]
Vector = Annotated[Any, (np.int64, MAX_DIMENSIONS)]

INFINITE = 1e200
FORBIDDEN = 1e30  # as the price of lateness or overload, more than any order's prize
FAR = 2**30  # a time or a duration beyond all others that still fits a `Short`
NOWHERE = -1  # in place of a node
FIRST, LAST = 1, 2  # a stop's turn in its trip


class Node:
    """A place in a linked route. Times let a late stop count as on time, and charge the difference.

    The screen reads the first four fields as one, like the first and the second four of a route.
    """

    route: Index
    leg: Short  # the distance to `next`
    drive: Short  # in traffic, from `departure` on
    departure: Short  # the earliest
    prev: Index
    next: Index
    place: Index
    latest: Short  # the latest arrival that makes nothing later
    trip: Index
    noted: Flag  # in the journal


class Prefix:
    """A route up to the departure from a node."""

    time: Short
    late: Short
    tardy: Short  # lateness that the day allows or, on a day that allows none, buffer used
    busy: Short  # driving and service
    latest_begin: Short  # of the route, for the windows up to here
    safe_begin: Short  # likewise, but leaving the margin of each window


class Timing:
    """The durations on either side of a node, kept only on a day that `tracks_work`."""

    working: Prefix
    rested: Prefix  # if the break has been taken
    busy_after: Short  # from the arrival on
    earliest_end: Short  # of the route, for the windows from here on
    rested_latest: Short  # the latest arrival if the break is still to be taken
    punctual_latest: Short  # and if no later stop is to be tardy


class Room:
    """The free capacity in one dimension on leaving a node, kept only on a day when `loads_vary`."""

    here: Long
    before: Long  # the least since the trip began
    after: Long  # the least until it ends


class Activity:
    """What never changes about a node."""

    opens: Short
    closes: Short  # with the grace
    service: Short
    ready: Short
    grace: Short  # how late the day allows it to be
    kind: Index  # a row of `allowed`
    type_bits: Index  # of the vehicles that may take it; types 32 apart share a bit
    first_window: Short  # in `windows`, if it has several
    windows: Tiny
    buffer: Tiny
    remoteness: Short  # the distance from the nearest depot
    orders: Short
    partner: Index  # the other stop of a shipment, or 0
    is_dropoff: Flag  # the second stop of a shipment
    from_depot: Flag
    collects: Flag
    prize: Long  # for serving the order, by priority; 0 at a dropoff
    size: Real  # in loads of an average stop
    bulk: Rough  # likewise, of what it gets from the depot in the first dimension
    choice: Index  # its row of `choices`, or 0 if it must be served in any case


class Rules:
    """What the rules of rides and sequences know about a node."""

    max_ride: Short  # of the ride that ends here, or `HORIZON`
    is_riding: Flag  # the ride has begun, and `max_ride` is the time by which it must end
    turn: Tiny  # or 0. At the start of a vehicle under way, the turn that has passed
    outbound: Flag  # it delivers a parcel from a depot
    aboard: Flag


class Visit:
    """A node of a route that is being timed in full."""

    node: Index
    drive: Short  # to here, without traffic
    service: Short
    ready: Short
    not_before: Short  # `ready`, or later for the sake of a ride
    limit: Short  # like `max_ride`
    origin: Short  # the visit at which that ride begins, or `NOWHERE` if it has begun
    break_excess: Short  # by which a break on the way here would make a ride too long
    busy: Short  # driving and service up to its end
    departure: Short
    idle: Short  # the departure less all that the vehicle has done by then


class Way:
    """One way to place the breaks up to a visit."""

    clock: Prefix
    tired_at: Short  # when the vehicle has worked as long as it may without a break
    window_ends: Short  # the latest start of the break in the window, or `FAR` once that is taken
    parent: Short  # its rank among the ways to the visit before


class Preference:
    route: Index
    orders: Short  # that pay for any other route
    day: Index
    day_orders: Short  # that pay for any other day


class ChoiceData:
    """Of a `Choice`: its stretch of `members`, and its stretch of `patterns`."""

    first_member: Short
    members: Short
    first_pattern: Short
    patterns: Short


class Offer:
    """The cheapest place found for one member of a choice, with the fields of a `Position`."""

    cost: Real
    before: Long
    dropoff_before: Long
    new_trip: Flag


class Hour:
    """Of a `Traffic`."""

    factor: Real
    covered: Real


class Amounts:
    """What a stop does to the load, in one dimension."""

    brought: Long  # from the depot, at the start of the trip
    aboard: Long  # from the start of the route
    collected: Long  # aboard until its end
    change: Long  # at the stop itself, with what a shipment adds or takes


class RouteState:
    """A route with its first trip. A later trip uses only the fields from `spare` to `trip_class`."""

    late_price: Rough
    load_price: Rough
    room: Rough  # for a parcel from the depot, in the first dimension, on its emptiest trip
    type_bit: Index  # its vehicle's, among the `type_bits` of stops
    distance_price: Rough
    work_price: Rough
    waiting: Rough  # the part of `least_work` that further stops could use up
    size_price: Rough  # of filling it further
    spare: Vector  # the free capacity at the fullest moment
    ready: Short
    handling: Short
    trip_class: Index  # a column of `allowed`
    end: Index
    stops: Short
    orders: Short
    trips: Short
    switches: Short
    buffer_used: Short
    seen: Short  # the last look for a shipment's place that went through it
    fixed_price: Real
    distance: Long
    late: Long  # at stops, at the end of the shift and for the break, and past the longest working time
    stop_late: Long  # the part of `late` that the route would have with no break and no limit on work
    tardy: Long  # lateness and overtime that the day allows
    work: Long
    least_work: Long  # if it set out as late as it can
    overload: Real  # in loads of an average stop, with the stops and the distance beyond their limits
    cost: Real  # with the penalties
    rest_time: Short  # in breaks
    has_rides: Flag  # with a limit
    noted: Flag
    ruined: Flag
    listed: Flag  # in `in_use`


class UnitPrices:
    fixed: Real
    distance: Real
    work: Real


class VehicleData:
    capacity: Vector
    riding_back: Vector  # aboard until it first calls at its depot
    max_work: Long  # with the overtime allowed
    max_orders: Long
    max_distance: Long
    worked: Long  # before its start, if it is underway
    speed_factor: Real
    prices: UnitPrices
    max_trips: Short
    family: Index  # equal for vehicles that differ only in size and prices
    smaller: Short  # the next type of its family, or `NOWHERE`, like `larger`
    larger: Short
    price_step: UnitPrices  # from the smaller one
    size_step: Real  # in loads of an average stop
    underway: Flag
    fixed_begin: Flag
    deliveries_first: Flag
    one_break: Flag  # in a window, which the estimates can see
    starts_at_depot: Flag
    ends_at_depot: Flag
    has_collected: Flag
    is_laden: Flag  # something rides back
    trip_class: Index  # of a trip that loads at the depot
    depot: Index  # a place
    day: Tiny
    traffic: Tiny  # a row of `hours`
    handling: Short
    break_duration: Short  # or 0
    break_opens: Short
    break_earliest_end: Short
    break_latest_start: Short
    break_after: Short  # the most work without one, or `HORIZON`
    rested_at: Short  # the end of its last break, if it is underway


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


class RoughPoint:
    """Measured from the first, so that it loses little."""

    x: Rough
    y: Rough
    z: Rough
    scale: Rough


class TimeWindow:
    opens: Short
    closes: Short


class FreshGap:
    """Where this iteration has cut a route, or the two ends of a route that it has changed."""

    before: Index
    after: Index


class Gaps:
    """Those that are screened for one stop. Its legs are given by their far places, or from a matrix."""

    before: Column
    route: Column
    latest: Column  # of the node after
    origin: Column
    destination: Column
    inward: Column
    onward: Column
    there: Column
    back: Column


class State:
    """Every single number of a search."""

    # The day
    vans: Index
    unserved: Index  # the route of a node that is on none
    dormant: Index  # the route of a stop outside the pattern that the plan follows
    foreign: Index  # the route of a node that this search must leave alone
    first_stop: Index
    dimensions: Index  # only those that can fill a vehicle
    straight: Flag  # legs are computed from `points`
    speeds_differ: Flag
    roads_differ: Flag
    one_matrix: Flag  # neither `straight` nor `roads_differ`, so that the usual case takes one test
    rides: Flag  # some have a limit
    judged: Flag  # rides or repeated breaks need routes to be timed in full
    sequenced: Flag
    timed: Flag  # some time can be missed
    tracks_work: Flag  # for working time, breaks, several windows, allowances, rules or full rebuilds
    needs_full_rebuild: Flag  # for reloads, ready times or optional loading
    optional_loading: Flag  # a route without parcels from the depot saves the time to load
    loads_vary: Flag  # something comes aboard between depots
    shipments: Flag
    limited: Flag  # in stops or distance
    reloads: Flag
    sizes_differ: Flag  # between vehicles that are otherwise alike
    traffic: Flag
    restricted: Flag  # some stops may go on fewer types of vehicle than others
    timetabled: Flag  # by breaks or several windows
    prices_differ: Flag  # from one price for distance, and none for work
    drives_differ: Flag  # from the distances, and matter
    screen_is_exact: Flag  # but for rounding
    ranked: Flag  # it has several priorities
    several_days: Flag
    choices: Flag
    rounding: Real
    pace: Real
    lightest: Real  # of the traffic's factors
    quickest: Real  # the least factor on a usual drive, by traffic and speed
    margin: Short
    max_overtime: Short
    load_weights: Annotated[Any, (np.float64, MAX_DIMENSIONS)]
    distance_price: Real  # the lowest of any vehicle
    overwork_price: Real
    fair_share: Real
    prize_price: Real
    switch_price: Real  # 0 on a day without preferences, as the next is without buffers
    buffer_price: Real
    # The annealing
    random: Annotated[Any, np.uint64]
    temperature: Real
    scale: Real  # the cost of the plan for each stop
    late_unit: Real  # the cost of driving for one unit of time
    detour_price: Real  # the cost of driving one unit of distance
    tardy_price: Real
    relief: Real  # the share of its fixed price that a vehicle is spared if it is all but empty
    surcharge: Real  # as a share of that price, while there is relief
    thrift: Real  # the weight of the surcharge for this plan
    blending: Real  # of the prices of vehicles, from 0 to 1
    late_price: Real  # that of a typical route, like `load_price`
    load_price: Real
    spacing: Real  # the length of a usual leg between stops
    reach: Real  # and of a long one
    route_stops: Real  # on a route in use, on average
    rise: Real  # factors for the prices of a route that is broken, and of one that is not
    fall: Real
    until_repricing: Short
    seed: Index
    blink: Short  # picks the gaps to overlook
    looks: Short  # for a shipment's place, so far
    seeds: Short
    troubles: Short
    in_use: Short
    trouble_share: Real
    shrinking: Flag  # it tries to do with one vehicle less
    # The iteration
    noted_nodes: Short
    noted_routes: Short
    removed: Short
    fresh_gaps: Short
    change: Real  # in cost
    gain: Long  # in prizes
    # The current plan and the best valid one
    cost: Real  # without penalties
    tardy: Long
    missing: Long  # the prizes of the orders not served
    broken: Long  # routes
    best_cost: Real
    best_tardy: Long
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
    timings: Table[Timing]
    rooms: Any  # [node, dimension] of `Room`
    kept_nodes: Table[Node]  # as they were before this iteration, like the next three
    kept_routes: Table[RouteState]
    kept_timings: Table[Timing]
    kept_rooms: Any
    noted_nodes: Table[int]
    noted_routes: Table[int]
    removed: Table[int]  # orders
    keys: Table[float]  # by which `removed` is sorted
    seeds: Table[int]  # the stops in `focus` that this search may move
    troubles: Table[int]  # those of them that are unserved or on a broken route
    in_use: Table[int]  # trips, with some that no longer are
    fresh_gaps: Table[FreshGap]
    gaps: Table[Gaps]  # just one
    offers: Table[Offer]  # by the rank of a member in its choice
    visits: Table[Visit]
    visit_of: Table[int]  # by node
    ways: Any  # [visits passed, rank] of `Way`
    focus: Table[bool]  # the nodes at which iterations may begin
    best_next: Table[int]
    vehicle_types: Table[VehicleType]
    # Threads share the rest.
    halt: Table[bool]  # just one; ends a call of `anneal` early
    stops: Table[Activity]
    amounts: Any  # [node, dimension] of `Amounts`
    preferences: Table[Preference]
    rules: Table[Rules]
    choices: Table[ChoiceData]
    members: Table[int]  # orders
    patterns: Table[int]  # a bit for each member of the choice
    hours: Any  # [traffic, hour] of `Hour`
    vans: Table[VehicleData]
    windows: Table[TimeWindow]
    allowed: Any  # [kind of stop, class of trip]
    takers: Any  # [kind of stop]: the number of types of vehicle that may take it, and then those types
    points: Table[Point]
    rough_points: Table[RoughPoint]
    distances: Any  # [place, place], like `drives`. Further roads have further rows
    drives: Any
    first_rows: Table[int]  # by route: where its vehicle's roads begin in those two
    nearest: Any  # [node, rank] of `Neighbour`, like `leaders` and `followers`
    leaders: Any  # the stops that could best come just before
    followers: Any
