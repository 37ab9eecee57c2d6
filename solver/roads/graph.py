"""An OSRM graph on disk: built from an OpenStreetMap file, and searched in this process."""

import os
import re
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import osrm

from solver.roads.file_names import as_argument, narrow
from solver.roads.profiles import GraphRules
from solver.roads.router import (
    NO_WAY,
    Drive,
    Legs,
    Point,
    RoadError,
    Snap,
    read_drive,
    read_legs,
    read_snaps,
    tiles,
)

GRAPH = "roads.osrm"
TILE = 512  # a table holds the interpreter's lock, so other threads and a cancel wait for a whole tile
SQUARE = 16
PACKAGE = Path(osrm.__file__).parent
LIBRARIES = PACKAGE.with_name("osrm_bindings.libs")  # on Windows, its programs look for these on PATH


class OsrmGraph:
    def __init__(self, folder: Path, anchors: Sequence[Point] = ()) -> None:
        self._anchors = anchors
        graph = str(narrow(folder / GRAPH))
        try:
            self._engine = osrm.OSRM(
                storage_config=graph, algorithm="CH", use_shared_memory=False, use_mmap=True
            )
        except RuntimeError as error:
            raise RoadError(f"The road graph cannot be opened ({error})") from error

    def table(
        self, origins: Sequence[Point], destinations: Sequence[Point], pulse: Callable[[], None]
    ) -> Legs:
        legs = np.empty((2, len(origins), len(destinations)), np.int32)
        for rows, columns in tiles(len(origins), len(destinations), TILE, TILE):
            legs[:, rows, columns] = read_legs(self._ask(origins[rows], destinations[columns]))
            pulse()
        return legs

    def around(self, point: Point, others: Sequence[Point], pulse: Callable[[], None]) -> tuple[Legs, Legs]:
        """Finding a point's road costs more than its legs do. Small squares find it once for both ways."""
        rows, columns = [], []
        for start in range(0, len(others), SQUARE):
            points = [point, *others[start : start + SQUARE]]
            numbers = list(range(len(points)))
            square = read_legs(self._table(points, numbers, numbers))
            rows.append(square[:, :1, 1:])
            columns.append(square[:, 1:, :1])
            pulse()
        return np.concatenate(rows, axis=2), np.concatenate(columns, axis=1)

    def snap(self, points: Sequence[Point], pulse: Callable[[], None]) -> list[Snap]:
        snaps = []
        for start in range(0, len(points), TILE):
            snaps += read_snaps(self._ask(points[start : start + TILE], points[:1]))
            pulse()
        return snaps

    def drive(self, points: Sequence[Point], pulse: Callable[[], None]) -> Drive | None:
        request = osrm.RouteParameters(
            coordinates=[(lon, lat) for lat, lon in points],
            overview="full",
            geometries="polyline6",
            continue_straight=False,
            generate_hints=False,
        )
        try:
            return read_drive(self._engine.Route(request))
        except RuntimeError as error:
            if str(error).startswith(NO_WAY):
                return None
            raise RoadError(f"The road graph gave no answer ({error})") from error

    def _ask(self, origins: Sequence[Point], destinations: Sequence[Point]) -> Any:
        numbers = list(range(len(origins) + len(destinations)))
        sources, targets = numbers[: len(origins)], numbers[len(origins) :]
        return self._table([*origins, *destinations], sources, targets)

    def _table(self, points: Sequence[Point], sources: list[int], destinations: list[int]) -> Any:
        request = osrm.TableParameters(
            coordinates=[(lon, lat) for lat, lon in (*points, *self._anchors)],
            annotations=["distance", "duration"],
            generate_hints=False,
            sources=sources,
            destinations=destinations,
        )
        try:
            return self._engine.Table(request)
        except RuntimeError as error:
            raise RoadError(f"The road graph gave no answer ({error})") from error


def extract(osm_file: Path, folder: Path, rules: GraphRules, pulse: Callable[[], None]) -> None:
    """The first half of a build: the roads that these rules allow."""
    profile, shipped = folder / "profile.lua", narrow(PACKAGE / "share" / "profiles" / "car.lua").parent
    profile.write_text(rules.script(shipped.as_posix()), "utf-8")
    arguments: list[str | Path] = [osm_file, "--profile", profile, "--output", folder / GRAPH]
    # OSRM moves a point from a cut-off road to a network of 1,000 stretches, which a small map may not have.
    if "SCC (0 large" in _run("osrm-extract", arguments, pulse):
        _run("osrm-extract", [*arguments, "--small-component-size", "100"], pulse)


def contract(folder: Path, pulse: Callable[[], None]) -> None:
    """The second half: the shortcuts that make tables quick."""
    _run("osrm-contract", [folder / GRAPH], pulse)


def _run(program: str, arguments: list[str | Path], pulse: Callable[[], None]) -> str:
    """Returns the end of its log."""
    words = [as_argument(each) if isinstance(each, Path) else each for each in arguments]
    # Not `python -m osrm`, which starts the program as a grandchild that a cancel would leave running.
    # Its log goes to a pipe, so that if this process is killed, the next line written ends it too.
    with subprocess.Popen(
        [PACKAGE / "bin" / program, *words],
        env=os.environ | {"PATH": os.pathsep.join([str(LIBRARIES), *os.get_exec_path()])},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        log: deque[bytes] = deque(maxlen=20)
        reader = threading.Thread(target=log.extend, args=(process.stdout,))
        reader.start()
        try:
            while reader.is_alive():
                pulse()
                reader.join(0.25)
            process.wait()
        finally:
            process.kill()
            reader.join()
    ending = b"".join(log).decode(errors="replace")
    if process.returncode:
        errors = re.findall(r"\[error\] ([^\n\x1b]+)", ending)
        cause = " ".join(errors)[:300] or f"exit code {process.returncode}; is memory short?"
        raise RoadError(f"{program} could not build the road graph: {cause}")
    return ending
