"""`routedesk solve`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

_Positive = Parameter(validator=validators.Number(gt=0))


def solve(
    file: Path,
    /,
    *,
    seconds: Annotated[float | None, _Positive] = None,
    threads: Annotated[int | None, _Positive] = None,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    iterations: Annotated[int | None, _Positive] = None,
    round: Literal["none", "round", "dimacs", "exact"] = "none",
    engine: Literal["auto", "search", "ortools", "savings"] = "auto",
) -> int:
    """Solve a VRPLIB instance and print a VRPLIB solution. The exit status is 2 if a client is left out.

    Parameters
    ----------
    file
        The instance.
    seconds
        For all work after the file is read. By default it grows with the instance.
    threads
        By default one for each core.
    seed
        Of the search's random choices.
    iterations
        In place of a time limit. The same seed, threads and iterations give the same solution.
    round
        For distances and times: round to a whole number, dimacs down to one decimal, exact to three decimals.
    engine
        auto is the search, and waits for its first compilation.
    """
    import sys

    from dispatch.office.instances import solve_file

    options = {"seconds": seconds, "threads": threads, "seed": seed, "iterations": iterations}
    lines, remarks, complete = solve_file(file, round, engine, **options)
    print(*lines, sep="\n")
    for remark in remarks:
        print(f"routedesk: {remark}", file=sys.stderr)
    return 0 if complete else 2
