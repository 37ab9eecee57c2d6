"""Which steps may follow each other within a trip. Each rule is about two neighbours."""

from collections.abc import Iterator

from solver.evaluation.violations import Violation
from solver.model.problem import Load, Pickup, Problem, Route, Turn, Vehicle


def misplaced(
    problem: Problem, vehicle: Vehicle, route: Route, gaps: range | None = None
) -> Iterator[tuple[int, Violation]]:
    """Yield each step that is out of turn, by its position. With `gaps`, only those gaps are looked at."""
    for gap in range(len(route)) if gaps is None else gaps:
        if gap >= len(route) or isinstance(after := route[gap], Load):
            continue
        if not gap:
            if _comes_too_late(problem, vehicle, after):
                yield gap, Violation("sequence", 1, _order(after))
        elif not isinstance(before := route[gap - 1], Load):
            turns = turn_of(problem, before), turn_of(problem, after)
            if any(turns) and not (turns[0] == turns[1] and _share_a_turn(problem, before, after)):
                if turns[0] == "last":
                    yield gap - 1, Violation("sequence", 1, _order(before))
                if turns[1] == "first":
                    yield gap, Violation("sequence", 1, _order(after))
            if vehicle.deliveries_first and is_outbound(problem, after) and not is_outbound(problem, before):
                yield gap - 1, Violation("deliveries_first", 1, _order(before))


def turn_of(problem: Problem, step: int | Pickup) -> Turn | None:
    return turn_at(problem.deliveries[_order(step)].sequence, picks_up=isinstance(step, Pickup))


def turn_at(sequence: Turn | None, *, picks_up: bool) -> Turn | None:
    """A shipment that comes first is picked up first too. One that comes last may be picked up any time."""
    return None if sequence == "last" and picks_up else sequence


def is_outbound(problem: Problem, step: int | Pickup) -> bool:
    """Tell whether the step delivers a parcel that came from a depot."""
    order = problem.deliveries[_order(step)]
    return not (order.pickup or order.picked_up or order.collect_only)


def _order(step: int | Pickup) -> int:
    return step.delivery if isinstance(step, Pickup) else step


def _share_a_turn(problem: Problem, before: int | Pickup, after: int | Pickup) -> bool:
    """Orders at one place can all be first, or last, and so can the two steps of a shipment."""
    carried = isinstance(before, Pickup) and isinstance(after, int) and problem.deliveries[after].pickup
    return bool(carried) or problem.place(before) == problem.place(after)


def _comes_too_late(problem: Problem, vehicle: Vehicle, step: int | Pickup) -> bool:
    """Tell whether the stops that are already made keep a new order from joining the present trip."""
    if not vehicle.underway or problem.deliveries[_order(step)].aboard:
        return False
    trip = vehicle.underway.trip
    return trip == "ended" or (trip == "begun" and turn_of(problem, step) == "first")
