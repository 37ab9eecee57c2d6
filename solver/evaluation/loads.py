"""Where each parcel of a route comes aboard, and what the vehicle holds at each moment."""

from collections.abc import Collection
from operator import sub

from solver.evaluation.sequence import misplaced
from solver.evaluation.violations import Violation
from solver.model.amounts import Amount, fits, largest, padded, total
from solver.model.problem import Load, Pickup, Problem, Route, Vehicle, delivery_of, source_for

AT_START = -1


def loadings(problem: Problem, vehicle: int, route: Route) -> dict[int, list[int]]:
    """The deliveries that each `Load` or `Pickup` takes on, by its position in the route, or `AT_START`.

    A parcel comes aboard at the last call at its source before its delivery. One with no such call is absent.
    """
    own = problem.vehicles[vehicle]
    latest: dict[int | Pickup, int] = {own.depot: AT_START} if own.starts_at_depot else {}
    taken: dict[int, list[int]] = {AT_START: []}
    for position, step in enumerate(route):
        if not isinstance(step, int):
            latest[step.source if isinstance(step, Load) else step] = position
            taken[position] = []
        elif (order := problem.deliveries[step]).collect_only:
            continue
        elif order.aboard:
            taken[AT_START].append(step)
        elif (call := latest.get(Pickup(step) if order.pickup else source_for(own, order))) is not None:
            taken[call].append(step)
    return taken


def loads_along(
    problem: Problem, vehicle: Vehicle, route: Route, taken: dict[int, list[int]]
) -> list[Amount]:
    """What is aboard at departure, and then after each step."""
    orders, size = problem.deliveries, problem.dimensions
    carried = {delivery for deliveries in taken.values() for delivery in deliveries}
    riding_back = padded(vehicle.underway.load if vehicle.underway else (), size)
    load = total([riding_back, *(orders[delivery].amount for delivery in taken[AT_START])])
    loads = [load]
    for position, step in enumerate(route):
        if isinstance(step, int):
            if step in carried:
                load = tuple(map(sub, load, padded(orders[step].amount, size)))
            if collect := orders[step].collect:
                load, riding_back = total((load, collect)), total((riding_back, collect))
        else:
            if step == Load(vehicle.depot):
                load, riding_back = tuple(map(sub, load, riding_back)), (0,) * size
            load = total([load, *(orders[delivery].amount for delivery in taken[position])])
        loads.append(load)
    return loads


def overloads(vehicle: Vehicle, route: Route, loads: list[Amount]) -> dict[int, list[Violation]]:
    """For each dimension the worst between two calls at a source, by the position after which it occurs."""
    found: dict[int, list[Violation]] = {}
    if fits(largest(loads), vehicle.capacity):
        return found
    cuts = [position + 1 for position, step in enumerate(route) if isinstance(step, Load)]
    for first, last in zip([0, *cuts], [*cuts, len(loads)], strict=True):
        for dimension, limit in enumerate(vehicle.capacity):
            held = [load[dimension] for load in loads[first:last]]
            if (peak := max(held)) > limit:
                violation = Violation("overload", peak - limit, None, dimension)
                found.setdefault(first + held.index(peak) - 1, []).append(violation)
    return found


def ends_with_collected(problem: Problem, vehicle: Vehicle, route: Route) -> bool:
    """Whether something that was collected would never reach the depot."""
    if vehicle.ends_at_depot:
        return False
    for step in reversed(route):
        if step == Load(vehicle.depot):
            return False
        if isinstance(step, int) and problem.deliveries[step].collects:
            return True
    return bool(vehicle.underway and vehicle.underway.collected)


def with_unloading(problem: Problem, vehicle: Vehicle, route: Route) -> Route:
    return (*route, Load(vehicle.depot)) if ends_with_collected(problem, vehicle, route) else route


def direct_route(problem: Problem, vehicle: int, delivery: int) -> Route:
    """The route that serves this order and no other."""
    own, order = problem.vehicles[vehicle], problem.deliveries[delivery]
    route: Route = (Pickup(delivery), delivery) if order.pickup else (delivery,)
    if order.from_source and not (own.starts_at_depot and source_for(own, order) == own.depot):
        route = (Load(source_for(own, order)), delivery)
    return with_unloading(problem, own, route)


def trips_of(vehicle: Vehicle, route: Route) -> int:
    """How often the vehicle sets out from its depot to serve an order."""
    depot = Load(vehicle.depot)
    return route[:-1].count(depot) + (vehicle.starts_at_depot and route[:1] not in ((), (depot,)))


def without(problem: Problem, vehicle: int, route: Route, deliveries: Collection[int] = ()) -> Route:
    """The route less these deliveries, and less any call at a source that then has no purpose.

    A route that would end elsewhere with something collected gets a last call at the depot.
    """
    own = problem.vehicles[vehicle]
    route = tuple(step for step in route if delivery_of(step) not in deliveries)
    taken = loadings(problem, vehicle, route)
    for position in [position for position, loaded in taken.items() if position >= 0 and not loaded][::-1]:
        shorter = route[:position] + route[position + 1 :]
        if route[position] != Load(own.depot) or not (
            _needs_unloading(problem, vehicle, route, shorter)
            or any(misplaced(problem, own, shorter, range(position, position + 1)))
        ):
            route = shorter
    route = with_unloading(problem, own, route)
    return route[1:] if own.starts_at_depot and route[:1] == (Load(own.depot),) else route


def _needs_unloading(problem: Problem, vehicle: int, route: Route, shorter: Route) -> bool:
    """Whether the call that `shorter` lacks makes room that is needed, or brings in what was collected."""
    own = problem.vehicles[vehicle]
    with_call, without_call = (
        largest([own.capacity, *loads_along(problem, own, each, loadings(problem, vehicle, each))])
        for each in (route, shorter)
    )
    return not fits(without_call, with_call[: len(own.capacity)]) or (
        ends_with_collected(problem, own, shorter) and not ends_with_collected(problem, own, route)
    )
