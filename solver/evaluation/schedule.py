"""The one authority on feasibility: a vehicle and a sequence of steps become times, loads and violations."""

from dataclasses import dataclass, field
from typing import NamedTuple

from solver.evaluation.loads import AT_START, ends_with_collected, loadings, loads_along, overloads, trips_of
from solver.evaluation.moments import Moment, Visit
from solver.evaluation.rides import Ride, spare_times
from solver.evaluation.sequence import misplaced
from solver.evaluation.timing import Itinerary, Timing
from solver.evaluation.violations import (
    LATENESS,
    OVERTIME,
    Excess,
    Violation,
    excess_of,
    none_larger,
    total_excess,
)
from solver.model.amounts import Amount, largest
from solver.model.problem import (
    HORIZON,
    NO_LIMIT,
    UNREACHABLE,
    Load,
    Pickup,
    Problem,
    Route,
    Step,
    Vehicle,
    deliveries_of,
    delivery_of,
)


class TimedStop(NamedTuple):
    step: Step | None  # None is a break
    arrival: int
    start: int
    departure: int
    distance: int  # from the stop before
    load: Amount  # aboard on leaving
    violations: tuple[Violation, ...]
    late: int = 0  # seconds after its window closed, allowed or not


@dataclass(frozen=True, slots=True)
class Schedule:
    """For a vehicle that is underway, all but `begin`, `work` and `cost` cover only the rest of its route."""

    route: Route
    begin: int  # work begins, with the loading of the first trip
    departure: int
    end: int
    load: Amount  # aboard at departure
    distance: int = 0
    driving: int = 0
    waiting: int = 0
    cost: float = 0.0  # in money at the vehicle's rates, whatever the objective
    used: bool = False  # the vehicle has a route or has left
    stops: list[TimedStop] = field(default_factory=list)
    violations: tuple[Violation, ...] = ()  # those of the stops and of the route as a whole
    penalties: tuple[Violation, ...] = ()  # lateness and overtime within what the problem allows
    excess: Excess = Excess()  # noqa: RUF009
    switches: int = 0  # orders that prefer another vehicle or day
    buffer_used: int = 0  # seconds, at all stops

    @property
    def work(self) -> int:
        return self.end - self.begin

    @property
    def peak(self) -> Amount:
        return largest([self.load, *(stop.load for stop in self.stops)])

    @property
    def overtime(self) -> int:
        """Seconds past the shift or the longest working time, allowed or not."""
        breaches = self.violations + self.penalties
        return max((breach.amount for breach in breaches if breach.cause in OVERTIME), default=0)

    @property
    def penalty(self) -> int:
        """The seconds of allowed lateness at all stops, and of allowed overtime."""
        late = sum(amount for cause, amount, *_ in self.penalties if cause in LATENESS)
        return late + max((amount for cause, amount, *_ in self.penalties if cause in OVERTIME), default=0)

    def no_worse_than(self, other: "Schedule", *, allowing: bool = False) -> bool:
        """Whether no breach is new or larger. With `allowing`, those that the problem allows may be."""
        new = self.violations if allowing else self.violations + self.penalties
        return not new or none_larger(new, other.violations + other.penalties)


def schedule(problem: Problem, vehicle: int, route: Route) -> Schedule:
    own = problem.vehicles[vehicle]
    if not route and not own.underway:
        return Schedule(route, own.shift_start, own.shift_start, own.shift_start, (0,) * problem.dimensions)
    distances, drives, roadless = _legs(problem, own, route)
    taken = loadings(problem, vehicle, route)
    traffic = problem.traffic_of(own)
    visits = _visits(problem, own, route, drives, taken)
    rides = _rides(problem, taken, route) if problem.has_rides else []
    margins = _margins(problem, route)
    itinerary = Itinerary(visits, own.break_, margins, traffic if traffic.matters else None, rides)
    timing = _timing(problem, own, itinerary)
    loads = loads_along(problem, own, route, taken)
    broken = overloads(own, route, loads)
    _note_pairings(problem, vehicle, route, taken, broken)
    for position, violation in misplaced(problem, own, route) if problem.has_sequences else ():
        broken.setdefault(position, []).append(violation)
    for ride in rides:
        if excess := ride.excess(timing.moments):
            position = ride.door - 1
            broken.setdefault(position, []).append(
                Violation("max_ride", excess, delivery_of(route[position]))
            )
    for position in roadless:
        delivery = delivery_of(route[position]) if position < len(route) else None
        broken.setdefault(position, []).append(Violation("unreachable", 1, delivery))
    stops, penalties = _stops(problem, own, route, timing.moments, distances, loads, broken)

    first, last = timing.moments[0], timing.moments[-1]
    begin, driven = (own.underway.started, own.underway.distance) if own.underway else (timing.begin, 0)
    distance, work = sum(distances), last.departure - begin
    violations = [*broken.get(AT_START, ()), *(each for stop in stops for each in stop.violations)]
    for breach in _route_breaches(problem, own, route, last.departure, work, driven + distance):
        allowed = breach.cause in OVERTIME and breach.amount <= problem.max_overtime
        (penalties if allowed else violations).append(breach)
    violations += broken.get(len(route), ())
    cost = own.rates.cost(driven + distance, work)
    driving = itinerary.driving(timing)
    orders = map(problem.deliveries.__getitem__, deliveries_of(route)) if problem.has_preferences else ()
    return Schedule(
        *(route, begin, first.departure, last.departure, loads[0], distance, driving, last.waited, cost),
        used=True,
        stops=stops,
        violations=tuple(violations),
        penalties=tuple(penalties),
        excess=total_excess(excess_of(own, violation) for violation in violations),
        switches=sum(problem.switches(vehicle, order) for order in orders),
        buffer_used=_buffer_used(problem, route, timing.moments) if problem.has_buffers else 0,
    )


def ride_room(problem: Problem, vehicle: int, route: Route, drives: list[int]) -> list[int]:
    """Return, for each gap of a route with these drives, how much longer its rides allow it to take."""
    own, taken = problem.vehicles[vehicle], loadings(problem, vehicle, route)
    begin = own.underway.time if own.underway else own.shift_start
    return spare_times(_visits(problem, own, route, drives, taken), _rides(problem, taken, route), begin)[1:]


def _legs(problem: Problem, vehicle: Vehicle, route: Route) -> tuple[list[int], list[int], list[int]]:
    """The distance and the drive to each step and to the end, and the legs that have no road."""
    path = problem.path(vehicle, route)
    distances, drives = (legs.tolist() for legs in problem.legs(vehicle, path[:-1], path[1:]))
    roadless = [position for position, drive in enumerate(drives) if drive >= UNREACHABLE]
    for position in roadless:
        distances[position] = drives[position] = 0
    return distances, drives, roadless


def _visits(
    problem: Problem, vehicle: Vehicle, route: Route, drives: list[int], taken: dict[int, list[int]]
) -> list[Visit]:
    """One for the start, one for each step and one for the end."""

    def call(drive: int, handling: int, deliveries: list[int]) -> Visit:
        ready = max((problem.deliveries[delivery].ready for delivery in deliveries), default=0)
        return Visit(drive, ((ready, HORIZON),), handling)

    loads_first = vehicle.starts_at_depot and taken[AT_START]
    loading = problem.sources[vehicle.depot].handling
    visits = [call(0, loading, taken[AT_START]) if loads_first else Visit(0, ((0, HORIZON),), 0)]
    door = None
    for position, step in enumerate(route):
        if isinstance(step, Load):
            visits.append(call(drives[position], problem.handling(vehicle, step.source), taken[position]))
            door = None
        else:
            activity = problem.activity(step)
            same_door = door is not None and door == activity.door
            visits.append(Visit(drives[position], activity.windows, activity.service, same_door))
            door = activity.door
    return [*visits, Visit(drives[-1], ((0, vehicle.shift_end),), 0)]


def _rides(problem: Problem, taken: dict[int, list[int]], route: Route) -> list[Ride]:
    """Return the rides that have a limit. A step's visit is the one after its position."""
    origins = {delivery: position + 1 for position, deliveries in taken.items() for delivery in deliveries}
    rides = []
    for door, step in enumerate(route, 1):
        if (
            isinstance(step, int)
            and step in origins
            and (order := problem.deliveries[step]).max_ride < HORIZON
        ):
            if order.riding_since is None:
                rides.append(Ride(origins[step], door, order.max_ride))
            else:
                rides.append(Ride(None, door, order.riding_since + order.max_ride))
    return rides


def _margins(problem: Problem, route: Route) -> list[int]:
    """What putting off the departure must leave of the window at the start and at each step."""
    if not problem.has_buffers:
        return [problem.margin] * (len(route) + 1) if problem.margin else []
    buffers = (0 if isinstance(step, Load) else problem.activity(step).buffer for step in route)
    return [max(problem.margin, buffer) for buffer in (0, *buffers)]


def _buffer_used(problem: Problem, route: Route, moments: list[Moment]) -> int:
    """Orders that start together at one door count once."""
    used: dict[object, int] = {}
    for step, moment in zip(route, moments[1:], strict=False):
        if not isinstance(step, Load):
            activity = problem.activity(step)
            visit = (step,) if activity.door is None else (activity.door, moment.start)
            used[visit] = max(used.get(visit, 0), activity.buffer - max(0, moment.closes - moment.start))
    return sum(used.values())


def _timing(problem: Problem, vehicle: Vehicle, itinerary: Itinerary) -> Timing:
    if vehicle.underway:
        return itinerary.at(vehicle.underway.time)
    if vehicle.leaves_at_shift_start:
        return itinerary.from_shift_start(vehicle.shift_start)
    earliest = max(vehicle.shift_start, itinerary.visits[0].windows[0][0])
    return itinerary.best(earliest, vehicle.max_work, shortest=problem.pays_for_time(vehicle))


def _note_pairings(
    problem: Problem,
    vehicle: int,
    route: Route,
    taken: dict[int, list[int]],
    broken: dict[int, list[Violation]],
) -> None:
    """Adds what is wrong with each order being on this vehicle, or at this point of its route."""
    skills, crew = problem.vehicles[vehicle].skills, problem.vehicles[vehicle].crew
    aboard = {delivery for deliveries in taken.values() for delivery in deliveries}
    for position, step in enumerate(route):
        if isinstance(step, int):
            order = problem.deliveries[step]
            if missing := order.skills - skills:
                broken.setdefault(position, []).append(Violation("skill", len(missing), step))
            if order.crew > crew:
                broken.setdefault(position, []).append(Violation("crew", order.crew - crew, step))
            if not problem.may_carry(vehicle, order):
                broken.setdefault(position, []).append(Violation("wrong_vehicle", 1, step))
            elif step not in aboard and not order.collect_only:
                broken.setdefault(position, []).append(Violation("not_aboard", 1, step))
        elif isinstance(step, Pickup) and not taken[position]:
            broken.setdefault(position, []).append(Violation("not_delivered", 1, step.delivery))


def _stops(
    problem: Problem,
    vehicle: Vehicle,
    route: Route,
    moments: list[Moment],
    distances: list[int],
    loads: list[Amount],
    broken: dict[int, list[Violation]],
) -> tuple[list[TimedStop], list[Violation]]:
    """With the lateness that is allowed. Orders that start together at one door also leave together."""
    stops, penalties = _breaks_before(vehicle, moments[-1], loads[-1]), []
    departure = 0
    for position in reversed(range(len(route))):
        step, moment, following = route[position], moments[position + 1], moments[position + 2]
        together = following.start == moment.start and following.unhindered == moment.unhindered
        together = together and not any(isinstance(each, Load) for each in route[position : position + 2])
        departure = departure if together and position + 1 < len(route) else moment.departure
        violations = tuple(broken.get(position, ()))
        if late := max(0, moment.start - moment.closes):
            breach = Violation("late_pickup" if isinstance(step, Pickup) else "late", late, delivery_of(step))
            if late <= problem.max_late:
                penalties.append(breach)
            else:
                violations = (breach, *violations)
        times = moment.arrival, moment.start, departure
        stops.append(TimedStop(step, *times, distances[position], loads[position + 1], violations, late))
        if moment.rests:
            stops += _breaks_before(vehicle, moment, loads[position])
    stops += _breaks_before(vehicle, moments[0], loads[0])
    return stops[::-1], penalties[::-1]


def _breaks_before(vehicle: Vehicle, moment: Moment, load: Amount) -> list[TimedStop]:
    """Return the breaks on the way to a visit, the last one first."""
    duration = vehicle.break_.duration if vehicle.break_ else 0
    return [
        TimedStop(None, start, start, start + duration, 0, load, (Violation("break", late),) if late else ())
        for start, late in reversed(moment.rests)
    ]


def _route_breaches(
    problem: Problem, vehicle: Vehicle, route: Route, end: int, work: int, distance: int
) -> list[Violation]:
    breaches = [
        Violation("shift", end - vehicle.shift_end),
        Violation("max_work", work - vehicle.max_work),
        Violation("trips", trips_of(vehicle, route) - vehicle.max_trips),
        Violation("max_distance", distance - vehicle.max_distance),
        Violation("not_unloaded", int(ends_with_collected(problem, vehicle, route))),
    ]
    if vehicle.max_stops < NO_LIMIT:
        breaches.append(Violation("max_stops", stops_of(problem, vehicle, route) - vehicle.max_stops))
    return [breach for breach in breaches if breach.amount > 0]


def stops_of(problem: Problem, vehicle: Vehicle, route: Route) -> int:
    """Those that count towards `max_stops`, with the ones already made."""
    made = vehicle.underway.stops if vehicle.underway else 0
    return made + sum(problem.deliveries[delivery].stops for delivery in deliveries_of(route))
