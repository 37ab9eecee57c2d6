"""Bringing a new plan over to a day that changed while the solver ran."""

from dispatch.core.errors import DispatchError
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import offerable
from solver.budget import Budget
from solver.evaluation.loads import without
from solver.evaluation.rank import rank
from solver.model.costs import prices_for
from solver.model.problem import Load, Pickup, Route, Step
from solver.repair import insert_unassigned, missing, repair


def unchanged(before: Day, after: Day) -> bool:
    records = "stored_plan", "stored_routes", "stored_deliveries", "vehicles", "depots", "settings", "issues"
    return (
        all(getattr(before, name) == getattr(after, name) for name in records) and before.plan == after.plan
    )


def merge_plan(
    old: OpenProblem, proposal: list[Route], before: Day, day: Day, budget: Budget
) -> tuple[OpenProblem, list[Route]]:
    """Reports and edits hold, and a route that was changed by hand or has left stays as it now is."""
    if day.plan.planned_revision != before.plan.planned_revision:
        raise DispatchError(Say.PLANNED_MEANWHILE(date=day.date))
    vehicle_ids = [each for each in old.vehicle_ids if each in day.vehicles and day.vehicles[each].active]
    vehicle_ids += [each for each in day.working() if each not in before.vehicles]
    by_hand = {vehicle_id for vehicle_id in vehicle_ids if _changed_by_hand(before, day, vehicle_id)}
    wanted = (row for row in day.waiting() if before.serving.get(row.id) not in by_hand)
    retime(day)
    remaining = OpenProblem(day, vehicle_ids, offerable(day, wanted, vehicle_ids)[0])

    free = {
        delivery_id: index
        for index, delivery_id in enumerate(remaining.ids[: len(remaining.problem.deliveries)])
        if day.serving.get(delivery_id) not in by_hand
    }

    def translated(route: Route) -> Route:
        steps: list[Step] = []
        for step in route:
            if isinstance(step, Load) and (call := old.calls[step.source]) in remaining.calls:
                steps.append(Load(remaining.calls.index(call)))
            elif isinstance(step, int) and old.ids[step] in free:
                steps.append(free[old.ids[step]])
            elif isinstance(step, Pickup) and (index := free.get(old.ids[step.delivery])) is not None:
                steps += [Pickup(index)] if remaining.problem.deliveries[index].pickup else []
        return tuple(steps)

    routes = [
        route if vehicle_id in by_hand else translated(proposal[old.vehicle_index[vehicle_id]])
        for vehicle_id, route in zip(vehicle_ids, remaining.routes, strict=True)
    ]
    problem = remaining.problem
    routes = [without(problem, vehicle, route) for vehicle, route in enumerate(routes)]
    solution, current = (repair(problem, each, None, budget) for each in (routes, remaining.routes))
    left_out, prices = insert_unassigned(solution, budget), prices_for(problem, solution.schedules)
    new_rank = rank(problem, prices, solution.schedules, left_out)
    if rank(problem, prices, current.schedules, missing(current)) < new_rank:
        insert_unassigned(solution := current, budget)
    day.notes.append(Say.CHANGED_MEANWHILE())
    return remaining, solution.routes


def _changed_by_hand(before: Day, after: Day, vehicle_id: str) -> bool:
    old, new = before.routes.get(vehicle_id), after.routes[vehicle_id]
    if old is None or new.row.locked or new.left != old.left:
        return True
    still_open = [
        each for each in old.ids_ahead if each in after.deliveries and after.deliveries[each].unfinished
    ]
    return still_open != new.ids_ahead
