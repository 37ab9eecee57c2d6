"""Which engine runs."""

import math
import time
from importlib import import_module
from importlib.util import find_spec

from solver.budget import Watch
from solver.engines.contract import Engine
from solver.engines.contract import EngineName as EngineName

LARGEST_FOR_ORTOOLS = 3000  # it needs the whole matrix as Python lists
LARGEST_WHILE_COMPILING = 150  # beyond this OR-Tools is tens of percent behind, so the day waits
STILL_COMPILING = "The search is still being compiled. Plan again in a minute for a better plan."

_MODULES = {
    "search": "solver.search.run",
    "ortools": "solver.engines.or_tools",
    "savings": "solver.engines.savings",
}


class EngineError(Exception):
    """The engine that was asked for cannot plan this day. The text says why."""


def prepare(*, load: bool = True) -> None:
    """Starts to compile or else to `load` the search in the background, so that no plan need wait."""
    if find_spec("numba"):
        from solver.search.loader import loader

        search = loader()
        if load and not search.is_compiling():
            search.start_loading()


def must_wait(name: EngineName, deliveries: int) -> bool:
    """Whether `engine_for` would now wait for the search to be compiled."""
    if not (_waits(name, deliveries) and find_spec("numba")):
        return False
    from solver.search.loader import loader

    return loader().is_compiling()


def engine_for(name: EngineName, deliveries: int, watch: Watch, wait_until: float = math.inf) -> Engine:
    """Another engine stands in for a search that is not compiled by `wait_until`, a `time.perf_counter`."""
    if name == "ortools" and deliveries > LARGEST_FOR_ORTOOLS:
        limit = f"{LARGEST_FOR_ORTOOLS:,} deliveries, not {deliveries:,}"
        raise EngineError(f"The ortools engine plans up to {limit}.")
    try:
        return _search(name, deliveries, watch, wait_until) if name in ("auto", "search") else _imported(name)
    except ImportError as error:
        if name != "auto":
            raise EngineError(f"The {name} engine cannot be loaded: {error}.") from error
        return _stand_in(deliveries, f"The search cannot be loaded ({error}), so routes are longer.")


def _search(name: EngineName, deliveries: int, watch: Watch, wait_until: float) -> Engine:
    from solver.search.loader import loader

    if not find_spec("numba"):
        raise ImportError("numba is not installed")
    waits = _waits(name, deliveries)
    if (waits or not loader().is_compiling()) and loader().wait(
        lambda progress: watch(progress) or time.perf_counter() > wait_until
    ):
        return _imported("search")._replace(note=loader().note)
    return _stand_in(deliveries, " ".join(filter(None, (loader().note, STILL_COMPILING))), hurried=waits)


def _waits(name: EngineName, deliveries: int) -> bool:
    return name == "search" or (name == "auto" and deliveries > LARGEST_WHILE_COMPILING)


def _stand_in(deliveries: int, note: str, *, hurried: bool = False) -> Engine:
    try:
        engine = _imported("savings" if hurried or deliveries > LARGEST_FOR_ORTOOLS else "ortools")
    except ImportError:
        engine = _imported("savings")
    return engine._replace(note=note)


def _imported(name: EngineName) -> Engine:
    module = import_module(_MODULES[name])
    return Engine(name, module.propose, module.MODELS)
