"""The search by itself, with no repair or insertion after it."""

import numpy as np

from solver.budget import Budget
from solver.engines.contract import Engine
from solver.evaluation.loads import without
from solver.evaluation.schedule import schedule
from solver.model.costs import prices_for
from solver.repair import repair
from solver.search.cooling import forbid_breaches
from solver.search.first_plan import make_first_plan
from solver.search.rounds import Rounds
from solver.search.run import MODELS, propose
from solver.search.state.build import build_search
from solver.search.state.geography import geography_of
from solver.search.state.layout import Layout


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


def first_plan(task, iterations=1):
    """A search as it is before cooling, with its layout and its clock."""
    geography = geography_of(task.problem, lambda progress: False)
    layout = Layout(task.problem, geography.steps)
    search = build_search(layout, geography, prices_for(task.problem))
    forbid_breaches(search, geography)
    rounds = Rounds(task, Budget(0.0, iterations), len(layout.steps))
    make_first_plan(search, layout, layout.links(task.start), rounds, np.random.default_rng(0))
    return search, layout, rounds


def proposal(task, iterations=2000, **budget):
    """The schedule of each route that it proposes."""
    routes = propose(task, prices_for(task.problem), Budget(0.0, iterations, **budget))
    return [schedule(task.problem, vehicle, route) for vehicle, route in enumerate(routes)]
