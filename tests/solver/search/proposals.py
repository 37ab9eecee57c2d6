"""The search by itself, with no repair or insertion after it."""

from solver.budget import Budget
from solver.engines.contract import Engine
from solver.evaluation.loads import without
from solver.evaluation.schedule import schedule
from solver.model.costs import prices_for
from solver.repair import repair
from solver.search.run import MODELS, propose


def task_for(day):
    """What the search is given of a day on which only the parcels aboard are planned."""
    aboard = [
        tuple(
            index for index, order in enumerate(day.deliveries) if order.aboard and order.vehicle == vehicle
        )
        for vehicle in range(len(day.vehicles))
    ]
    start = repair(day, [without(day, vehicle, route) for vehicle, route in enumerate(aboard)])
    return Engine("search", propose, MODELS).subproblem(start)


def proposal(task, iterations=2000, **budget):
    """The schedule of each route that it proposes."""
    routes = propose(task, prices_for(task.problem), Budget(0.0, iterations, **budget))
    return [schedule(task.problem, vehicle, route) for vehicle, route in enumerate(routes)]
