"""A table and a chart of a comparison: `python -m benchmarks.solvers.report FILE [CHART.svg]`."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

NAMES = {"routedesk": "routedesk", "pyvrp": "PyVRP", "vroom": "VROOM", "ortools": "OR-Tools"}


def with_gaps(records):
    """Where no best solution is known, the best of these runs takes its place."""
    costs = defaultdict(list)
    for record in records:
        costs[record["folder"], record["instance"]] += filter(None, [record["cost"]])
    for record in records:
        best = record["best"] or min(costs[record["folder"], record["instance"]], default=None)
        yield record | {"gap": record["cost"] and 100 * (record["cost"] / best - 1)}


def grouped(records):
    groups = defaultdict(list)
    for record in with_gaps(list(records)):
        groups[record["folder"], record["solver"], record["threads"], record["seconds"]].append(record)
    return dict(sorted(groups.items()))


def tuning_half(records):
    """In each folder's alphabetical order: the 1st, 4th, 5th, 8th and so on, or every other one."""
    half = set()
    for folder in {record["folder"] for record in records}:
        names = sorted({record["instance"] for record in records if record["folder"] == folder})
        places = (0, 3) if folder.startswith("windows") else (0, 2)
        half |= {(folder, name) for place, name in enumerate(names) if place % 4 in places}
    return half


def mean_gap(records):
    gaps = [record["gap"] for record in records if record["gap"] is not None]
    return mean(gaps) if gaps else float("nan")


def table(records):
    half = tuning_half(records)
    columns = (
        "Folder, Solver, Threads, s, Gap %, Tuning half, Other half, Worst, Valid, Process s, CPU s, Peak MB"
    )
    yield f"| {columns.replace(',', ' |')} |"
    yield "| --- " * 12 + "|"
    for (folder, solver, threads, seconds), runs in grouped(records).items():
        halves = (
            [run for run in runs if ((folder, run["instance"]) in half) == side] for side in (True, False)
        )
        worst = max((run["gap"] for run in runs if run["gap"] is not None), default=float("nan"))
        gaps = (f"{gap:.2f}" for gap in (*map(mean_gap, (runs, *halves)), worst))
        valid = f"{sum(run['gap'] is not None for run in runs)}/{len(runs)}"
        times = (f"{mean(run[name] for run in runs):.1f}" for name in ("wall_s", "cpu_s"))
        usage = *times, max(run["peak_mb"] for run in runs)
        yield (
            "| "
            + " | ".join(map(str, (folder, NAMES[solver], threads, f"{seconds:g}", *gaps, valid, *usage)))
            + " |"
        )


def chart(records, path):
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "routedesk", "font.family": "sans-serif"}
    groups = grouped(record for record in records if record["threads"] == 1)
    figure, panels = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True, layout="constrained")
    for panel, folder in zip(panels, ("windows", "roads"), strict=True):
        for (solver, name), marker in zip(NAMES.items(), "os^D", strict=True):
            points = [(key[3], mean_gap(runs)) for key, runs in groups.items() if key[:2] == (folder, solver)]
            if points:
                panel.loglog(*zip(*points, strict=True), marker=marker, label=name)
        panel.set(title=folder, xlabel="seconds on one thread")
        panel.set_xticks(ticks := [1, 2, 5, 10, 30, 60], map(str, ticks))
        panel.set_yticks(ticks := [0.2, 0.5, 1, 2, 5, 10, 20, 50], map(str, ticks))
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("mean gap to the best known, %")
    panels[1].legend()
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    stored = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    print(*table(stored), sep="\n")
    if sys.argv[2:]:
        chart(stored, sys.argv[2])
