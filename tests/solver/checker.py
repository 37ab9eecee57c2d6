"""Judges plans by playing them through. It reads the solver's records and calls none of its logic."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from solver.model.problem import UNREACHABLE, Load, Pickup
from tests.solver import timetables

ROUNDING_S = 10  # in traffic, what leaving a few seconds later may gain as legs are rounded


def leg(problem, van, origin, destination):
    travel = problem.other_roads[van.roads - 1] if van.roads else problem.travel
    if hasattr(travel, "distance"):
        metres, seconds = int(travel.distance[origin, destination]), int(travel.duration[origin, destination])
    else:
        metres = int(math.dist(travel.points[:, origin], travel.points[:, destination]) + 0.5)
        seconds = math.ceil(metres * travel.pace - 1e-6)
    return metres, math.ceil(seconds / van.speed_factor - 1e-6) if seconds < UNREACHABLE else UNREACHABLE


def hours_of(problem, van):
    return problem.traffic.factors if van.in_traffic else (1,)


def driven(hours, now, drive, rest=None):
    """When a leg ends, hour by hour, with a rest as soon as it may begin."""
    if rest:
        stops = max(now, rest.opens)
        now, drive = _drive(hours, now, drive, stops)
        now = stops + rest.duration
    return math.ceil(_drive(hours, now, drive, math.inf)[0] - 1e-6)


def _drive(hours, now, drive, until):
    while now < until:
        hour = int(now // 3600)
        turn = min(until, 3600 * (hour + 1) if hour + 1 < len(hours) else math.inf)
        factor = hours[min(hour, len(hours) - 1)]
        if now + drive * factor <= turn:
            return now + drive * factor, 0
        now, drive = turn, drive - (turn - now) / factor
    return now, drive


def site(problem, step):
    if isinstance(step, Load):
        return problem.sources[step.source]
    return problem.deliveries[step.delivery].pickup if isinstance(step, Pickup) else problem.deliveries[step]


def path(problem, van, route):
    depot = problem.sources[van.depot].place
    places = [van.underway.place if van.underway else depot if van.start is None else van.start]
    places += [site(problem, step).place for step in route]
    return [*places, van.end if van.end is not None else depot if van.returns else places[-1]]


def length(problem, van, route):
    places = path(problem, van, route)
    return sum(leg(problem, van, *pair)[0] for pair in pairwise(places)) if route or van.underway else 0


def leaves_from_depot(van):
    return not van.underway and van.start is None


def waits_at_depot(order):
    return not order.aboard and not order.collect_only and not order.pickup


def trips(problem, van, route):
    """For the start and each call at the depot, the parcels loaded. None if one is never loaded."""
    taken = [[]]
    for step in route:
        if isinstance(step, Load):
            taken.append([])
        elif isinstance(step, int) and waits_at_depot(problem.deliveries[step]):
            if len(taken) == 1 and not leaves_from_depot(van):
                return None
            taken[-1].append(step)
    return taken


def may_serve(problem, vehicle, route):
    """Whether the route keeps every rule that is not about time or load."""
    van, orders = problem.vehicles[vehicle], [step for step in route if isinstance(step, int)]
    shipments = [index for index in orders if problem.deliveries[index].pickup]
    stops, metres = (van.underway.stops, van.underway.distance) if van.underway else (0, 0)
    outings = sum(isinstance(step, Load) for step in route[:-1]) + leaves_from_depot(van)
    return (
        Counter(step for step in route if isinstance(step, Pickup)) == Counter(map(Pickup, shipments))
        and all(route.index(Pickup(index)) < route.index(index) for index in shipments)
        and stops + len(orders) + len(shipments) <= van.max_stops
        and outings <= van.max_trips
        and all(
            order.vehicle in (None, vehicle)
            and order.source in (None, van.depot)
            and order.skills <= van.skills
            and order.crew <= van.crew
            for order in map(problem.deliveries.__getitem__, orders)
        )
        and keeps_turns(problem, van, route)
        and metres + length(problem, van, route) <= van.max_distance
    )


def keeps_turns(problem, van, route):
    def order_of(step):
        return problem.deliveries[getattr(step, "delivery", step)]

    def from_depot(step):
        return not (order_of(step).pickup or order_of(step).picked_up or order_of(step).collect_only)

    if van.underway and route and not isinstance(route[0], Load) and not order_of(route[0]).aboard:
        barred = {"fresh": (), "begun": ("first",), "ended": (None, "first", "last")}[van.underway.trip]
        if order_of(route[0]).sequence in barred:
            return False
    for trip in (
        [*steps] for is_call, steps in groupby(route, lambda step: isinstance(step, Load)) if not is_call
    ):
        firsts = [step for step in trip if order_of(step).sequence == "first"]
        lasts = [step for step in trip if order_of(step).sequence == "last" and isinstance(step, int)]
        if trip[: len(firsts)] != firsts or trip[len(trip) - len(lasts) :] != lasts:
            return False
        for group in (firsts, lasts):
            places = {
                (bool(order_of(step).pickup) and type(step), site(problem, step).place) for step in group
            }
            kinds = {kind for kind, _ in places}
            if len({place for _, place in places}) > 1 + (kinds >= {int, Pickup}):
                return False
        if van.deliveries_first and trip != sorted(trip, key=lambda step: not from_depot(step)):
            return False
    return True


def may_carry(problem, van, route):
    if (taken := trips(problem, van, route)) is None:
        return False
    orders, loads = problem.deliveries, iter(taken)
    parcels = [step for step in route if isinstance(step, int) and orders[step].aboard] + next(loads)
    returns, owed = ([van.underway.load], van.underway.collected) if van.underway else ([], False)
    for step in (None, *route):
        if isinstance(step, Load):
            parcels, returns, owed = parcels + next(loads), [], False
        elif isinstance(step, Pickup):
            parcels = [*parcels, step.delivery]
        elif step is not None:
            parcels, returns = [index for index in parcels if index != step], [*returns, orders[step].collect]
            owed = owed or orders[step].collect_only or any(orders[step].collect)
        held = returns + [orders[index].amount for index in parcels]
        if any(sum(sum(each[at : at + 1]) for each in held) > limit for at, limit in enumerate(van.capacity)):
            return False
    return not owed or (van.returns and van.end is None) or van.end_is_depot


def visits(problem, van, route):
    """(drive, windows, service) from the first loading to the end. The drive is None at the same door."""
    places, loads = path(problem, van, route), iter(trips(problem, van, route))
    result, door = [], None
    for position, step in enumerate((Load(van.depot), *route)):
        drive = leg(problem, van, places[position - 1], places[position])[1] if position else 0
        if isinstance(step, Load):
            parcels = next(loads)
            ready = max((problem.deliveries[index].ready for index in parcels), default=0)
            handling = site(problem, step).handling * bool(parcels or position)
            handling += van.reloading if position and step.source == van.depot else 0
            result.append((drive, [(ready, math.inf)], handling))
            door = None
        else:
            here = site(problem, step)
            result.append(
                (None if door is not None and door == here.door else drive, here.windows, here.service)
            )
            door = here.door
    return [*result, (leg(problem, van, places[-2], places[-1])[1], [(0, van.shift_end)], 0)]


def end_time(hours, stops, begin, rest=None, rest_leg=None):
    now = start = begin
    for index, (drive, windows, service) in enumerate(stops):
        arrival = start if drive is None else driven(hours, now, drive) if hours != (1,) else now + drive
        if index == rest_leg:
            if max(now, rest.opens) + rest.duration > rest.closes:
                return None
            arrival = driven(hours, now, drive or 0, rest)
        starts = [max(arrival, opens) for opens, closes in windows if arrival <= closes]
        if not starts or (drive or 0) >= UNREACHABLE:
            return None
        start = min(starts)
        now = max(now, start + service)
    return now


def earliest_end(hours, van, stops, begin):
    end, rest = end_time(hours, stops, begin), van.break_
    if end is None or rest is None or end <= rest.closes - rest.duration:
        return end
    if not van.underway and begin >= rest.opens + rest.duration:
        return end
    ends = [end_time(hours, stops, begin, rest, index) for index in range(len(stops))]
    return min((end for end in ends if end is not None), default=None)


def latest_begin(hours, van, stops, begin):
    """The last that ends no later than this one does, by halving."""
    end = too_late = earliest_end(hours, van, stops, begin)
    while end is not None and too_late - begin > 1:
        middle = (begin + too_late) // 2
        reached = earliest_end(hours, van, stops, middle)
        begin, too_late = (middle, too_late) if reached is not None and reached <= end else (begin, middle)
    return begin


def with_saved_break(hours, van, stops, span):
    """The work, with the break if the route saves it only by ending later. Then the beginning."""
    (begin, end), rest, unrested = span, van.break_, end_time(hours, stops, van.shift_start)
    usual_end = earliest_end(hours, van, stops, van.shift_start)
    in_time = end_time(hours, stops[:2], van.shift_start)
    could_wait = (
        rest and end_time(hours, stops[:2], max(van.shift_start, rest.opens + rest.duration)) == in_time
    )
    rests = rest and not could_wait and unrested > rest.closes - rest.duration
    saved = rests and usual_end and begin >= rest.opens + rest.duration and end > usual_end
    return end - begin + (rest.duration if saved else 0), begin


def needs_timetable(problem, van, route):
    return van.tires or any(timetables.rides(problem, van, route))


def replay(problem, vehicle, timed):
    """Yield what is wrong with a route and with the times that its schedule states."""
    van, route = problem.vehicles[vehicle], timed.route
    if not may_serve(problem, vehicle, route) or not may_carry(problem, van, route):
        yield "it may not serve or carry these orders"
    elif timed.used:
        limits, drive = timetables.rides(problem, van, route), partial(_drive, hours_of(problem, van))
        yield from timetables.replay(van, visits(problem, van, route), limits, timed, drive)


def least_work(problem, vehicle, route, late=False, claimed=None):
    """The shortest working time with no lateness, or with `late` no more than is needed. None if none.

    In traffic the vehicle leaves later only to save waiting or its break, or at the `claimed` time.
    """
    van = problem.vehicles[vehicle]
    hours = hours_of(problem, van)
    if not route and not van.underway:
        return 0
    if not may_serve(problem, vehicle, route) or not may_carry(problem, van, route):
        return None
    stops = visits(problem, van, route)
    stops = list(stretched(hours, van, stops)) if late else stops
    if needs_timetable(problem, van, route):
        return timetables.least_work(van, stops, list(timetables.rides(problem, van, route)))
    if van.underway:
        end = earliest_end(hours, van, stops, van.underway.time)
        works = [] if end is None else [end - van.underway.started]
    else:
        # The best beginning makes some deadline tight, with or without a break before it.
        begins, busy, longest, rest = {van.shift_start}, 0, 0, van.break_
        for drive, windows, service in stops:
            if drive is None:
                busy, drive, service = busy - longest, 0, max(service, longest)
            deadlines = [closes - drive for _, closes in windows if closes < math.inf]
            if rest:
                deadlines += [time - rest.duration for time in (*deadlines, rest.closes)]
                deadlines += [rest.closes - rest.duration - drive]
                begins.add(rest.opens + rest.duration)
            begins |= {deadline - busy for deadline in deadlines}
            busy, longest = busy + drive + service, service
        firsts = {van.shift_start, max(van.shift_start, rest.opens + rest.duration if rest else 0)}
        if hours != (1,):
            begins = {latest_begin(hours, van, stops, first) for first in firsts} | {claimed or 0}
        elif rest and any(opens > van.shift_start for _, windows, _ in stops for opens, _ in windows):
            begins.add(latest_begin(hours, van, stops, max(firsts)))
        begins = {van.shift_start} if van.leaves_at_shift_start else begins
        ends = (
            (begin, earliest_end(hours, van, stops, begin)) for begin in begins if begin >= van.shift_start
        )
        spans = [(begin, end) for begin, end in ends if end is not None and end - begin <= van.max_work]
        works = [
            end - begin for begin, end in sorted(spans, key=partial(with_saved_break, hours, van, stops))[:1]
        ]
    return min(works) if works and min(works) <= van.max_work else None


def money(problem, van, route, work):
    if not route and not van.underway:
        return 0
    metres = length(problem, van, route) + (van.underway.distance if van.underway else 0)
    return van.rates.fixed + van.rates.per_metre * metres + van.rates.per_second * work


def switches(problem, vehicle, route):
    wanted = [problem.deliveries[step].preferred for step in route if isinstance(step, int)]
    return len(wanted) - wanted.count(None) - wanted.count(vehicle)


def with_allowances(problem):
    """The day with each last window and each shift made longer by what is allowed."""

    def later(activity):
        *others, (opens, closes) = activity.windows
        return replace(activity, windows=(*others, (opens, closes + problem.max_late)))

    more = problem.max_overtime
    vans = [
        replace(van, shift_end=van.shift_end + more, max_work=van.max_work + more) for van in problem.vehicles
    ]
    orders = [
        replace(later(order), pickup=order.pickup and later(order.pickup)) for order in problem.deliveries
    ]
    return replace(problem, vehicles=vans, deliveries=orders, max_late=0, max_overtime=0)


def stretched(hours, van, stops):
    """The visits with each last window open until the van can be there. It must have no break."""
    now = start = van.underway.time if van.underway else van.shift_start
    for drive, windows, service in stops:
        arrival = start if drive is None else driven(hours, now, drive)
        start = min((max(arrival, opens) for opens, closes in windows if arrival <= closes), default=None)
        start = max(arrival, windows[-1][0]) if start is None else start
        now = max(now, start + service)
        yield drive, [*windows[:-1], (windows[-1][0], max(start, windows[-1][1]))], service


def faults(problem, solution):
    """Everything that is wrong with a solution."""
    served = [step for timed in solution.schedules for step in timed.route if isinstance(step, int)]
    if sorted(served + solution.unassigned) != list(range(len(problem.deliveries))):
        yield "a delivery is lost or doubled"
    lenient = with_allowances(problem)
    for vehicle, timed in enumerate(solution.schedules):
        van, work = problem.vehicles[vehicle], least_work(problem, vehicle, timed.route, claimed=timed.begin)
        if work is None:
            allowed = (
                timed.penalties and least_work(lenient, vehicle, timed.route, claimed=timed.begin) is not None
            )
            if not (van.underway if timed.violations else allowed):
                yield f"vehicle {vehicle} cannot drive {timed.route}"
            continue
        if (
            timed.violations
            or timed.penalties
            or timed.distance != length(problem, van, timed.route)
            or timed.work < work
        ):
            yield f"vehicle {vehicle} has a wrong schedule"
        if not math.isclose(timed.cost, money(problem, van, timed.route, timed.work)):
            yield f"vehicle {vehicle} has a wrong cost"
        paid = problem.objective == "time" or (
            problem.objective in ("cost", "vehicles") and van.rates.per_second
        )
        if timed.switches != switches(problem, vehicle, timed.route):
            yield f"vehicle {vehicle} miscounts the orders that prefer another"
        careful = problem.margin or any(order.buffer for order in problem.deliveries)
        if paid and not careful and timed.work > work + ROUNDING_S * (hours_of(problem, van) != (1,)):
            yield f"vehicle {vehicle} could be done in {work} s, not {timed.work} s"
        for delivery in solution.unassigned:
            for route in with_delivery(problem, van, timed.route, delivery):
                if least_work(problem, vehicle, route) is not None:
                    yield f"vehicle {vehicle} could serve {delivery} by {route}"


def with_delivery(problem, van, route, delivery):
    """The route with this order in each gap, and with a call at the depot beside it or at the end."""
    order, call, gaps = problem.deliveries[delivery], Load(van.depot), range(len(route) + 1)
    if order.pickup:
        pairs = [(first, last) for first in gaps for last in gaps[first:]]
        routes = [(*route[:i], Pickup(delivery), *route[i:j], delivery, *route[j:]) for i, j in pairs]
    else:
        forms = (delivery,), (call, delivery), (delivery, call)
        routes = [(*route[:gap], *steps, *route[gap:]) for gap in gaps for steps in forms]
    for each in routes:
        yield from filter(lambda new: has_no_empty_trip(van, new), (each, (*each, call)))


def has_no_empty_trip(van, route):
    calls = [
        leaves_from_depot(van),
        *(isinstance(step, Load) for step in route),
        van.returns and van.end is None,
    ]
    return not any(one and other for one, other in pairwise(calls))
