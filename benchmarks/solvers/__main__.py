"""Runs `routedesk solve` beside PyVRP, VROOM and OR-Tools on folders of VRPLIB instances.

Each instance needs its best-known solution beside it as a `.sol` file. The folder's name chooses the rounding
and, without --seconds, the time limits.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.solvers.report import NAMES, table
from benchmarks.solvers.runs import Run, results

SECONDS = {"small": 1, "large": 30}
IN_DEPTH = ("windows", "roads")


def usual_runs(path, seeds, minutes):
    folder = path.parent.name
    seconds = SECONDS.get(folder, 10)
    for seed in seeds:
        yield Run("routedesk", path, seconds, seed)
        if folder in IN_DEPTH:
            yield from (Run("routedesk", path, 1, seed), Run("routedesk", path, 6, seed, threads=2))
            times = (1, 10, 60) if seed <= minutes else (1, 10)
            yield Run("pyvrp", path, times[-1], seed, earlier=times[:-1])
        elif folder != "skills":  # where PyVRP can run far past its limit
            yield Run("pyvrp", path, seconds, seed)
    if folder in IN_DEPTH:
        yield from (Run("vroom", path, 5), Run("ortools", path, 5))


def priced_runs(path, seeds):
    for seed in seeds:
        yield Run("routedesk", path, 2, seed, priced=True)
        yield Run("pyvrp", path, 10, seed, earlier=(2,), priced=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solvers", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    limits = parser.add_mutually_exclusive_group()
    limits.add_argument("--seconds", type=float, help="one time limit for every solver")
    limits.add_argument("--priced", action="store_true", help="pay for distance, working time and vehicles")
    parser.add_argument("--solvers", nargs="+", choices=NAMES, default=list(NAMES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--minutes", type=int, default=3, help="for how many seeds PyVRP runs a whole minute")
    parser.add_argument("--cores", type=int, default=1, help="how many may be busy at once")
    parser.add_argument("--out", type=Path, default=Path("build/solvers.jsonl"), help="a record for each run")
    options = parser.parse_args()
    paths = [path for folder in options.folders for path in sorted(folder.resolve().glob("*.vrp"))]
    seeds = range(1, options.seeds + 1)
    if options.priced:
        runs = [run for path in paths for run in priced_runs(path, seeds)]
    elif options.seconds:
        runs = [Run(name, path, options.seconds, seed) for path in paths for seed in seeds for name in NAMES]
    else:
        runs = [run for path in paths for run in usual_runs(path, seeds, options.minutes)]
    runs = [run for run in runs if run.solver in options.solvers]
    subprocess.run([sys.executable, "-m", "solver.search.loader"], check=True)
    options.out.parent.mkdir(exist_ok=True)
    records = []
    with options.out.open("w", buffering=1) as out:
        for threads in sorted({run.threads for run in runs}):
            with ThreadPoolExecutor(max(1, options.cores // threads)) as pool:
                for found in pool.map(results, [run for run in runs if run.threads == threads]):
                    records += found
                    out.writelines(json.dumps(record) + "\n" for record in found)
    print(*table(records), sep="\n")


main()
