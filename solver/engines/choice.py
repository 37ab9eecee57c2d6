"""Which engine runs."""

from collections.abc import Callable
from importlib import import_module
from typing import Literal, NamedTuple

from solver.budget import Budget
from solver.engines.task import Task
from solver.objective import Prices
from solver.problem import Route

EngineName = Literal["auto", "search", "ortools", "savings"]
LARGEST_FOR_ORTOOLS = 3000  # it needs the whole matrix as Python lists

_MODULES = {
    "search": "solver.search.run",
    "ortools": "solver.engines.or_tools",
    "savings": "solver.engines.savings",
}


class EngineError(Exception):
    """The engine that was asked for cannot plan this day. The text says why."""


class Engine(NamedTuple):
    name: EngineName
    propose: Callable[[Task, Prices, Budget], list[Route]]


def engine_for(name: EngineName, deliveries: int, budget: Budget) -> tuple[Engine, Budget]:
    if name == "ortools" and deliveries > LARGEST_FOR_ORTOOLS:
        raise EngineError(
            f"The ortools engine plans up to {LARGEST_FOR_ORTOOLS:,} deliveries, not {deliveries:,}."
        )
    if name in ("auto", "search"):
        name = "ortools" if deliveries <= 200 else "savings"
    return Engine(name, import_module(_MODULES[name]).propose), budget
