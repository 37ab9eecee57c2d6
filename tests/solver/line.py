"""Days on a straight road that can be checked by hand: place `n` is `n` km and `n` minutes from place 0."""

import numpy as np
import pytest

from solver.model.problem import Problem, Source
from solver.model.travel import StraightTravel

every_engine = pytest.mark.parametrize("engine", ["search", "ortools", "savings"])


def at(clock):
    hours, minutes = clock.split(":")
    return 3600 * int(hours) + 60 * int(minutes)


def window(opens, closes):
    return ((at(opens), at(closes)),)


def line_day(vehicles, deliveries, objective="distance", sources=(Source(0),), **settings):  # noqa: B008
    points = np.zeros((3, 200))
    points[0] = 1000 * np.arange(200)
    return Problem(StraightTravel(points, pace=0.06), sources, vehicles, deliveries, objective, **settings)


def routes(solution):
    return [timed.route for timed in solution.schedules]
