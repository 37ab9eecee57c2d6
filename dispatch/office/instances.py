"""The way from `routedesk solve` to the solver."""

from pathlib import Path
from typing import Any

from dispatch.core.errors import DispatchError, some
from dispatch.core.limits import PLAN_DELIVERIES, check_count
from solver.engine_choice import LARGEST_FOR_ORTOOLS, EngineError, EngineName, engine_for
from solver.solve import solve
from solver.vrplib import InstanceError, Rounding, read_instance


def solve_file(
    path: Path, rounding: Rounding, engine: EngineName, **options: Any
) -> tuple[list[str], list[str], bool]:
    """The lines of the solution, remarks on it, and whether every client is served."""
    try:
        instance = read_instance(path, rounding)
        check_count(len(instance.problem.deliveries), PLAN_DELIVERIES, "deliveries in one plan")
        # Asked for a large day, this waits for a first compile.
        engine_for(engine, LARGEST_FOR_ORTOOLS, lambda progress: False)
        solution = solve(instance.problem, engine=engine, **options)
    except (EngineError, InstanceError) as error:
        raise DispatchError(str(error)) from error
    remarks = [solution.note] if solution.note else []
    orders = [instance.problem.deliveries[delivery] for delivery in solution.unassigned]
    if left := sorted(each.place for order in orders for each in (order.pickup, order) if each):
        remarks.append(f"Clients that are not served: {some(map(str, left))}.")
    return list(instance.solution_lines(solution.schedules)), remarks, not left
