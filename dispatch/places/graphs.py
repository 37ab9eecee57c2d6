"""The road graphs of a map, which are built from the extract in its folder."""

from collections.abc import Callable
from pathlib import Path

from dispatch.core.desk import Desk
from dispatch.places.map_files import EXTRACT

Stage = Callable[[float, str], Callable[[], None]]  # announces a step of a build, and gives its pulse


def build_first_graphs(desk: Desk, folder: Path, stage: Stage) -> None:
    """Build the graphs that a new map begins with. This raises `RoadError` if one cannot be built."""
    from solver.roads import graph

    graph.extract(folder / EXTRACT, folder, stage(0.25, "Extracting roads"))
    graph.contract(folder, stage(0.65, "Preparing quick routing"))
