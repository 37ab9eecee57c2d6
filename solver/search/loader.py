"""Gets the compiled search into this process. Run as a module, it compiles the search into the cache."""

import subprocess
import sys
import time
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from threading import Thread

import numpy as np
from filelock import FileLock

from solver.budget import Budget, Progress, Watch
from solver.engines.subproblem import Subproblem
from solver.model.costs import Prices
from solver.model.problem import Delivery, Problem, Source, Vehicle
from solver.model.travel import StraightTravel
from solver.search.compile import cache as disk

_USUAL_COMPILE_S = 25.0
_POLL_S = 0.1
# Windows ignores `start_new_session`. There, a hidden console of its own keeps the compiler from ours.
_OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Loader:
    """Compiles in a process that finishes on its own or, without a cache to write to, in a thread."""

    def __init__(self) -> None:
        self.note: str | None = None  # for the user, if something was wrong with the cache
        self._compiler: subprocess.Popen[bytes] | None = None
        self._loading: Future[None] | None = None
        self._started = time.perf_counter()
        self.in_process = False
        if disk.is_whole():
            return
        if not disk.is_writable():
            self.in_process = True
            self.note = (
                f"{disk.cache_folder().parents[1]} cannot be written, so the search is compiled again at "
                "each start. Set ROUTE_CACHE to a folder that can."
            )
            return
        if disk.was_sealed():
            self.note = "The cache of the compiled search was damaged, and is made again."
        self._compiler = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_OWN_CONSOLE,
        )

    def is_compiling(self) -> bool:
        if self.in_process:
            return not self.start_loading().done()
        return self._compiler is not None and self._compiler.poll() is None

    def start_loading(self) -> Future[None]:
        if self._loading is None:
            self._loading = Future()
            Thread(target=_load, args=[self._loading], daemon=True).start()  # no exit waits for it
        return self._loading

    def wait(self, watch: Watch) -> bool:
        """Returns False if the watcher stopped it before the search was there."""
        while self.is_compiling():
            fraction = min(0.99, (time.perf_counter() - self._started) / _USUAL_COMPILE_S)
            if watch(Progress("compiling", fraction)):
                return False
            time.sleep(_POLL_S)
        self.start_loading().result()
        return True


@cache
def loader() -> Loader:
    return Loader()


def _load(outcome: Future[None]) -> None:
    try:
        _warm_up()
    except BaseException as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


def _warm_up() -> None:
    """Plans two stops for long enough to cross two plans, which loads or compiles every function."""
    from solver.search.run import propose

    problem = Problem(StraightTravel(np.eye(3)), [Source(0)], [Vehicle(0)], [Delivery(1), Delivery(2)])
    propose(Subproblem(problem, [()], [0], [[0], [1]], 0, 0), Prices(), Budget(0.0, iterations=17_000))


def _compile() -> None:
    with FileLock(disk.cache_folder().parent / "compiling.lock"):
        if not disk.is_whole():
            disk.clear()
            _warm_up()
            disk.seal()


if __name__ == "__main__":
    _compile()
