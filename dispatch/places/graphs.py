"""The road graphs of a map. Each is built from the extract in its folder when a vehicle first needs it."""

import json
import shutil
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Event, Thread

from data.records.fleet import all_vehicles
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, UnpreparedError
from dispatch.places.extracts import clip_extract, settle_area
from dispatch.places.map_files import EXTRACT, roads_file
from dispatch.places.messages import PlaceMessage
from dispatch.places.profiles import VAN, Profile, profile_of
from solver.roads.file_names import narrow
from solver.roads.profiles import GraphRules
from solver.roads.router import RoadError

Stage = Callable[[float, str], Callable[[], None]]  # announces a step of a build, and gives its pulse

NEEDS_THE_EXTRA = "The map's roads need Python 3.12 or later and the extra `roads`"

_GRAPHS, _LIMITS = "graphs", "limits.json"
_HIGHEST_M, _HEAVIEST_KG = 6.0, 100_000.0  # that a vehicle can be
_USERS = {"car": "cars and vans", "truck": "trucks", "bicycle": "bicycles", "foot": "walkers"}
_FIRST_SHARES = 0.25, 0.95  # of the progress of building a map
_AFTERWARDS_S = 15  # of a caller's patience, kept for the work that needs the graph
_PULSE_S = 0.1

_left_running: dict[Path, "_Build"] = {}  # the builds for which a caller could not wait, by their graph


def rules_for(folder: Path, profile: Profile) -> GraphRules:
    """A size is rounded up to the map's next limit, so vehicles that the same roads admit share a graph."""
    if profile.name == "bicycle" or profile.name == "foot":
        return GraphRules(profile.name)
    (heights, weights), (height, tonnes) = map_limits(folder), profile.size
    return GraphRules(
        "truck" if profile.name == "truck" else "car",
        min(limit for limit in (*heights, _HIGHEST_M) if limit >= height),
        min(limit for limit in (*weights, _HEAVIEST_KG) if limit >= tonnes * 1000),
    )


def graph_folder(folder: Path, rules: GraphRules) -> Path:
    """It appears by a rename once the graph is whole."""
    return folder / _GRAPHS / rules.name


def build_first_graphs(desk: Desk, folder: Path, stage: Stage) -> None:
    """Build the graphs that the fleet needs on a new map. This raises `RoadError` if one cannot be built."""
    profiles = set(map(profile_of, all_vehicles(desk.db).values())) or {VAN}
    needed = sorted({rules_for(folder, profile) for profile in profiles})
    first, last = _FIRST_SHARES
    for done, rules in enumerate(needed):

        def own_stage(fraction: float, message: str, done: int = done) -> Callable[[], None]:
            return stage(first + (last - first) * (done + fraction) / len(needed), message)

        _build(folder, rules, own_stage)


def require_graph(desk: Desk, folder: Path, rules: GraphRules) -> None:
    """Build the graph unless it is there. A write is first rolled back, so that it holds up no other."""
    if graph_folder(folder, rules).is_dir():
        return
    settle_area(desk)
    if desk.db.writing:
        raise UnpreparedError(partial(_await_build, folder, rules))
    _await_build(folder, rules, desk)


def _await_build(folder: Path, rules: GraphRules, desk: Desk) -> None:
    """A cancel ends the build. For a caller who is out of time it goes on, and the next call takes it up."""
    target = graph_folder(folder, rules)
    build = _left_running.pop(target, None) or _Build(folder, rules)
    until = min(desk.answer_by - _AFTERWARDS_S, time.perf_counter() + desk.graph_patience_s)
    try:
        while wait([build.outcome], _PULSE_S).not_done:
            stopped = desk.progress(0.0, build.message)
            desk.check_cancelled()
            if stopped or time.perf_counter() > until:
                _left_running[target] = build
                raise DispatchError(PlaceMessage.GRAPH_UNFINISHED(users=_USERS[rules.kind]))
        build.outcome.result()
    except RoadError as error:
        raise DispatchError(PlaceMessage.NO_GRAPH(users=_USERS[rules.kind], cause=error)) from error
    finally:
        if _left_running.get(target) is not build:
            build.cancel()


class _Build:
    """A build in a thread of its own, which ends with the process at the latest."""

    def __init__(self, folder: Path, rules: GraphRules) -> None:
        self.outcome: Future[None] = Future()
        self.message, self._cancelled = "Building a road graph", Event()
        Thread(target=self._run, args=(folder, rules), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled.set()
        wait([self.outcome])

    def _run(self, folder: Path, rules: GraphRules) -> None:
        try:
            _build(folder, rules, self._stage)
            self.outcome.set_result(None)
        except Exception as error:
            self.outcome.set_exception(error)

    def _stage(self, _: float, message: str) -> Callable[[], None]:
        self.message = message
        return self._pulse

    def _pulse(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError


def _build(folder: Path, rules: GraphRules, stage: Stage) -> None:
    """Processes take turns, one graph at a time, since a build needs much memory."""
    from filelock import FileLock

    try:
        from solver.roads import graph
    except ImportError:
        raise RoadError(NEEDS_THE_EXTRA) from None

    target, users = graph_folder(folder, rules), _USERS[rules.kind]
    draft, lock = target.with_name("draft"), FileLock(folder / "graphs.lock")
    try:
        while True:
            with suppress(TimeoutError):
                lock.acquire(timeout=_PULSE_S)
                break
            stage(0.0, "Waiting for another road graph to be built")()
        if not target.is_dir():
            shutil.rmtree(draft, ignore_errors=True)  # left by a process that was killed
            draft.mkdir(parents=True)
            clip_extract(folder, stage)
            graph.extract(folder / EXTRACT, draft, rules, stage(0.0, f"Extracting roads for {users}"))
            graph.contract(draft, stage(0.6, f"Preparing quick routing for {users}"))
            draft.rename(target)
    except OSError as error:
        raise RoadError(f"The road graph cannot be written to {folder}: {error.strerror}") from error
    finally:
        if lock.is_locked:
            shutil.rmtree(draft, ignore_errors=True)
            lock.release()


@lru_cache(maxsize=2)
def map_limits(folder: Path) -> tuple[list[float], list[float]]:
    """Return the heights and weights at which the map's roads close. Its extract is read only once."""
    with suppress(OSError, ValueError):
        heights, weights = json.loads((folder / _LIMITS).read_text("utf-8"))
        return heights, weights
    try:
        from dispatch.places.osm.road_limits import read_limits

        limits = read_limits(narrow(roads_file(folder)))
    except ImportError:
        raise RoadError(NEEDS_THE_EXTRA) from None
    except RuntimeError as error:
        raise RoadError(f"The map's extract cannot be read ({error})") from error
    with suppress(OSError):
        (folder / _LIMITS).write_text(json.dumps(limits), "utf-8")
    return limits
