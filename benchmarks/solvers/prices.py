"""An instance under the default objective, which pays for distance, working time and vehicles together.

`python -m benchmarks.solvers.prices FILE ROUNDING SECONDS SEED THREADS` prints our VRPLIB solution.
"""

import sys
from dataclasses import replace
from pathlib import Path

from solver.model.problem import Rates
from solver.solve import solve
from solver.vrplib import read_instance

# The default rates at about 30 km/h: an hour of work costs twice an hour's kilometres, and a vehicle a tenth
# of its shift's work. They are whole numbers, as PyVRP needs.
DISTANCE, WORK = 1, 2


def fixed_cost(shift):
    return WORK * shift // 10


def priced(problem):
    vehicles = [
        replace(van, rates=Rates(fixed_cost(van.shift_end - van.shift_start), DISTANCE, WORK))
        for van in problem.vehicles
    ]
    return replace(problem, vehicles=vehicles, objective="cost")


if __name__ == "__main__":
    file, rounding, seconds, seed, threads = sys.argv[1:]
    instance = read_instance(Path(file), rounding)
    options = {"seconds": float(seconds), "seed": int(seed), "threads": int(threads)}
    plan = solve(priced(instance.problem), engine="search", **options)
    print(*instance.solution_lines(plan.schedules), sep="\n")
