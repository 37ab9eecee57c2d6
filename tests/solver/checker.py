"""Judges plans by playing them through. It reads the solver's records and calls none of its logic."""

import math
from itertools import pairwise, permutations, product

from solver.model.problem import UNREACHABLE, Load


def leg(problem, origin, destination):
    travel = problem.travel
    if hasattr(travel, "distance"):
        return int(travel.distance[origin, destination]), int(travel.duration[origin, destination])
    metres = int(math.dist(travel.points[:, origin], travel.points[:, destination]) + 0.5)
    return metres, math.ceil(metres * travel.pace - 1e-6)


def path(problem, van, route):
    depot = problem.sources[van.depot].place
    places = [van.underway.place if van.underway else depot]
    places += [
        (problem.sources[s.source] if isinstance(s, Load) else problem.deliveries[s]).place for s in route
    ]
    return [*places, depot if van.returns else places[-1]]


def length(problem, van, route):
    places = path(problem, van, route)
    return sum(leg(problem, *pair)[0] for pair in pairwise(places)) if route or van.underway else 0


def trips(problem, van, route):
    """For the start and each later load, the orders taken on. None if a parcel is never picked up."""
    taken = [[]]
    for step in route:
        if isinstance(step, Load):
            taken.append([])
        elif problem.deliveries[step].aboard:
            taken[0].append(step)
        elif van.underway and len(taken) == 1:
            return None
        else:
            taken[-1].append(step)
    return taken


def may_carry(problem, vehicle, route):
    van = problem.vehicles[vehicle]
    taken = trips(problem, van, route)
    if taken is None or len(taken) - bool(van.underway) > van.max_trips:
        return False
    loads, aboard = iter(taken), []
    for step in (Load(van.depot), *route):
        aboard = aboard + next(loads) if isinstance(step, Load) else [i for i in aboard if i != step]
        orders = [problem.deliveries[index] for index in aboard]
        if any(sum(o.amount[d] for o in orders) > limit for d, limit in enumerate(van.capacity)):
            return False
        if any(
            o.vehicle not in (None, vehicle) or o.source not in (None, van.depot) or o.skills - van.skills
            for o in orders
        ):
            return False
    return True


def visits(problem, van, route):
    """(drive, windows, service) from the first loading to the end."""
    places, loads = path(problem, van, route), iter(trips(problem, van, route))
    result = []
    for position, step in enumerate((Load(van.depot), *route)):
        drive = leg(problem, places[position - 1], places[position])[1] if position else 0
        if isinstance(step, Load):
            orders = [
                problem.deliveries[index] for index in next(loads) if not problem.deliveries[index].aboard
            ]
            ready = max((order.ready for order in orders), default=0)
            result.append((drive, [(ready, math.inf)], problem.sources[van.depot].handling * bool(orders)))
            continue
        order, before = problem.deliveries[step], route[position - 2] if position > 1 else None
        same_door = (
            isinstance(before, int)
            and order.door is not None
            and problem.deliveries[before].door == order.door
        )
        result.append((None if same_door else drive, order.windows, order.service))
    return [*result, (leg(problem, places[-2], places[-1])[1], [(0, van.shift_end)], 0)]


def end_time(stops, begin, rest=None, rest_leg=None):
    now = start = begin
    for index, (drive, windows, service) in enumerate(stops):
        arrival = start if drive is None and index != rest_leg else now + (drive or 0)
        if index == rest_leg:
            if max(now, rest.opens) + rest.duration > rest.closes:
                return None
            arrival = max(arrival, rest.opens) + rest.duration
        starts = [max(arrival, opens) for opens, closes in windows if arrival <= closes]
        if not starts or (drive or 0) >= UNREACHABLE:
            return None
        start = min(starts)
        now = max(now, start + service)
    return now


def earliest_end(van, stops, begin):
    end, rest = end_time(stops, begin), van.break_
    if end is None or rest is None or end <= rest.closes - rest.duration:
        return end
    if not van.underway and begin >= rest.opens + rest.duration:
        return end
    ends = [end_time(stops, begin, rest, index) for index in range(len(stops))]
    return min((end for end in ends if end is not None), default=None)


def least_work(problem, vehicle, route):
    """The shortest working time in which the route can be driven, or None."""
    van = problem.vehicles[vehicle]
    if not route and not van.underway:
        return 0
    if not may_carry(problem, vehicle, route):
        return None
    stops = visits(problem, van, route)
    if van.underway:
        end = earliest_end(van, stops, van.underway.time)
        works = [] if end is None else [end - van.underway.started]
    else:
        # The best beginning makes some deadline tight, with or without a break before it.
        begins, busy = {van.shift_start}, 0
        longest = 0
        for drive, windows, service in stops:
            if drive is None:
                busy, drive, service = busy - longest, 0, max(service, longest)
            longest = service
            deadlines = [closes - drive for _, closes in windows if closes < math.inf]
            if van.break_:
                deadlines += [time - van.break_.duration for time in (*deadlines, van.break_.closes)]
                deadlines += [van.break_.closes - van.break_.duration - drive]
                begins.add(van.break_.opens + van.break_.duration)
            begins |= {deadline - busy for deadline in deadlines}
            busy += drive + service
        ends = ((begin, earliest_end(van, stops, begin)) for begin in begins if begin >= van.shift_start)
        works = [end - begin for begin, end in ends if end is not None]
    return min(works) if works and min(works) <= van.max_work else None


def faults(problem, solution):
    """Everything that is wrong with a solution."""
    routes = [timed.route for timed in solution.schedules]
    served = [step for route in routes for step in route if not isinstance(step, Load)]
    if sorted(served + solution.unassigned) != list(range(len(problem.deliveries))):
        yield "a delivery is lost or doubled"
    for vehicle, timed in enumerate(solution.schedules):
        van, work = problem.vehicles[vehicle], least_work(problem, vehicle, timed.route)
        if work is None:
            if not timed.violations or not van.underway:
                yield f"vehicle {vehicle} cannot drive {timed.route}"
            continue
        if timed.violations or timed.distance != length(problem, van, timed.route) or timed.work < work:
            yield f"vehicle {vehicle} has a wrong schedule"
        if problem.objective == "time" and timed.work != work:
            yield f"vehicle {vehicle} could be done in {work} s, not {timed.work} s"
        for delivery in solution.unassigned:
            for route in with_delivery(van, timed.route, delivery):
                if least_work(problem, vehicle, route) is not None:
                    yield f"vehicle {vehicle} could serve {delivery} by {route}"


def with_delivery(van, route, delivery):
    reload = Load(van.depot)
    for gap in range(len(route) + 1):
        for steps in ((delivery,), (reload, delivery), (delivery, reload))[: 3 if van.max_trips > 1 else 1]:
            if _has_no_empty_trip(van, new := (*route[:gap], *steps, *route[gap:])):
                yield new


def _has_no_empty_trip(van, route):
    loads = [not van.underway, *(isinstance(step, Load) for step in route), True]
    return not any(one and other for one, other in pairwise(loads))


def brute_force(problem):
    """The best (deliveries left out by falling priority..., distance or work) of a day at the depot."""
    count = len(problem.deliveries)
    plans = {frozenset(): 0}
    for vehicle in range(len(problem.vehicles)):
        alone = _best_routes(problem, vehicle, count)
        merged = {}
        for (served, cost), (more, extra) in product(plans.items(), alone.items()):
            if not served & more:
                merged[served | more] = min(cost + extra, merged.get(served | more, math.inf))
        plans = merged
    return min(score(problem, set(range(count)) - served, cost) for served, cost in plans.items())


def score(problem, left_out, cost):
    priorities = sorted({order.priority for order in problem.deliveries}, reverse=True)
    return (*(sum(problem.deliveries[i].priority == p for i in left_out) for p in priorities), cost)


def _best_routes(problem, vehicle, count):
    van, best = problem.vehicles[vehicle], {frozenset(): 0}
    for size in range(1, count + 1):
        for order, cuts in product(
            permutations(range(count), size), range(2 ** (size - 1) if van.max_trips > 1 else 1)
        ):
            route = [
                s for at, step in enumerate(order) for s in (step, Load(van.depot))[: 1 + (cuts >> at & 1)]
            ]
            known = best.get(frozenset(order), math.inf)
            if problem.objective == "distance" and length(problem, van, route) >= known:
                continue
            if (work := least_work(problem, vehicle, route)) is not None:
                best[frozenset(order)] = min(
                    known, work if problem.objective == "time" else length(problem, van, route)
                )
    return best
