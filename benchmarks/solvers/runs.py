"""One run of one solver in a process of its own, and its gap to the best-known solution."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.solvers import prices
from solver.evaluation.schedule import schedule
from solver.model.problem import Load, Pickup
from solver.vrplib import read_instance

ROUNDING = {"windows": "dimacs", "reloads": "dimacs", "roads": "none"}
ROUNDING |= dict.fromkeys(("depots", "skills", "shipments", "returns", "fleets"), "exact")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Run(NamedTuple):
    solver: str
    path: Path
    seconds: float
    seed: int = 1
    threads: int = 1
    earlier: tuple[float, ...] = ()  # times at which PyVRP's best is also read
    priced: bool = False  # under the default objective, for which no best solution is known


def rounding_for(path):
    """The convention under which the best-known solutions of a folder were found."""
    return ROUNDING.get(path.parent.name) or ("dimacs" if "TIME_WINDOW" in path.read_text() else "round")


@cache
def _instance(path):
    return read_instance(path, rounding_for(path))


def cost_of(path, solution, priced=False):
    """The cost of a VRPLIB solution, or None unless it serves each client once and breaks nothing."""
    problem = prices.priced(_instance(path).problem) if priced else _instance(path).problem
    orders = list(enumerate(problem.deliveries))
    steps = {order.place: index for index, order in orders}
    steps |= {order.pickup.place: Pickup(index) for index, order in orders if order.pickup}
    steps |= {source.place: Load(index) for index, source in enumerate(problem.sources)}
    lines = re.findall(r"^Route #?(\d+) *:(.*)$", solution, re.MULTILINE)
    routes = {int(number) - 1: tuple(steps[int(place)] for place in text.split()) for number, text in lines}
    timed = [schedule(problem, vehicle, route) for vehicle, route in routes.items() if route]
    served = sorted(step for route in routes.values() for step in route if isinstance(step, int))
    valid = served == list(range(len(orders))) and not any(route.violations for route in timed)
    return sum(route.cost for route in timed) if valid else None


@cache
def best_known(path):
    """From its routes or, if the file has none, from its cost."""
    solution = path.with_suffix(".sol").read_text()
    if "Route" not in solution:
        return float(solution.split()[-1]) * _instance(path).scale
    cost = cost_of(path, solution)
    if cost is None:
        raise SystemExit(
            f"The best-known solution of {path} is not valid under {rounding_for(path)} rounding."
        )
    return cost


def _command(run):
    rounding, module = rounding_for(run.path), [sys.executable, "-m"]
    arguments = [run.path, rounding, run.seconds, run.seed]
    if run.solver in ("pyvrp", "vroom"):
        return [*module, "benchmarks.solvers.peers", run.solver, *arguments, *["--priced"] * run.priced]
    if run.priced:
        return [*module, "benchmarks.solvers.prices", *arguments, run.threads]
    engine = "search" if run.solver == "routedesk" else run.solver
    options = {"seconds": run.seconds, "threads": run.threads, "seed": run.seed}
    options |= {"round": rounding, "engine": engine}
    program = Path(sysconfig.get_path("scripts"), "routedesk")
    return [program, "solve", run.path, *(f"--{name}={value}" for name, value in options.items())]


def results(run):
    """A record for each time at which the run is read. A cost of None means no valid solution in time."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        command = list(map(str, _command(run)))
        process = subprocess.Popen(
            command, stdout=output, stderr=subprocess.DEVNULL, env=os.environ | _ONE_THREAD
        )
        time_out = threading.Timer(3 * run.seconds + 30, process.kill)
        time_out.start()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode, wall = status, time.perf_counter() - started
        time_out.cancel()
        output.seek(0)
        text = output.read()
    costs = {run.seconds: cost_of(run.path, text, run.priced)}
    history = [(float(at), int(cost)) for at, cost in re.findall(r"^Best (\S+) (\d+)$", text, re.MULTILINE)]
    for seconds in run.earlier:
        costs[seconds] = min((cost for at, cost in history if at <= seconds), default=None)
    known = {
        "solver": run.solver,
        "folder": run.path.parent.name + ", priced" * run.priced,
        "instance": run.path.stem,
        "seed": run.seed,
    }
    known |= {"threads": run.threads, "wall_s": round(wall, 2), "peak_mb": usage.ru_maxrss // 1024}
    known |= {
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "best": None if run.priced else best_known(run.path),
    }
    return [known | {"seconds": seconds, "cost": cost} for seconds, cost in costs.items()]
