"""Where each parcel of a route comes aboard."""

from collections.abc import Collection

from solver.model.problem import Load, Problem, Route, source_for

AT_START = -1


def pickups(problem: Problem, vehicle: int, route: Route) -> dict[int, list[int]]:
    """The deliveries that each `Load` takes on, by its position in the route, or `AT_START`.

    A parcel comes aboard at the last call at its source before its delivery. One with no such call is absent.
    """
    van = problem.vehicles[vehicle]
    latest_call = {} if van.underway else {van.depot: AT_START}
    taken: dict[int, list[int]] = {AT_START: []}
    for position, step in enumerate(route):
        if isinstance(step, Load):
            latest_call[step.source] = position
            taken[position] = []
        elif (delivery := problem.deliveries[step]).aboard:
            taken[AT_START].append(step)
        elif (call := latest_call.get(source_for(van, delivery))) is not None:
            taken[call].append(step)
    return taken


def without(problem: Problem, vehicle: int, route: Route, deliveries: Collection[int] = ()) -> Route:
    """The route less these deliveries, and less any call at a source that then has no purpose."""
    van = problem.vehicles[vehicle]
    route = tuple(step for step in route if step not in deliveries)
    taken = pickups(problem, vehicle, route)
    route = tuple(step for position, step in enumerate(route) if taken.get(position, True))
    return route[1:] if not van.underway and route[:1] == (Load(van.depot),) else route
