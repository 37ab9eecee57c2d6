"""Timings as a Markdown table, the worst first."""

from collections.abc import Iterator, Mapping
from statistics import median

from benchmarks.timing.setting import Setting

OUTSIDE_THE_SEARCH = "plan_routes (less its time limit)"
DEFAULT_PLAN = "plan_routes (default time limit)"
SHIPMENT = "evaluate_insertion (a shipment)"
MEMORY = "the server's peak memory, MB"
OWN_CHANGE, HOSTS_CHANGE = "one's own change is shown", "a host's change is shown"

_AT_ANY_SIZE = {"initialize": 1000, "routedesk --help": 300, MEMORY: 1000}
_AT_1000 = {
    "evaluate_insertion": 50,
    "evaluate_insertion (under way)": 50,
    "update_delivery_status": 30,
    "move_delivery": 30,
    "reassign_deliveries": 1000,
}
_TARGETS = {
    1000: _AT_1000 | {OUTSIDE_THE_SEARCH: 500, SHIPMENT: 100},
    10_000: {row: 10 * most for row, most in _AT_1000.items()} | {DEFAULT_PLAN: 45_000, "import_table": 2000},
}
# What is done all day, and so is shown however quick it is, like the rows that have a target.
_EVERYDAY = {"get_plan", "close_day", "first screen", "cursor down", OWN_CHANGE, HOSTS_CHANGE}
_ALWAYS_SHOWN = _EVERYDAY.union(_AT_ANY_SIZE, *_TARGETS.values())

Timings = Mapping[Setting, Mapping[str, list[float]]]


def table(heading: str, timings: Timings, worst: int | None = None) -> Iterator[str]:
    """With `worst`, only so many rows and the everyday ones. A last row then bounds the others."""
    medians = {
        setting: {row: median(each) for row, each in rows.items()} for setting, rows in timings.items()
    }
    names = {row for rows in medians.values() for row in rows}
    ranked = sorted(names, key=lambda row: (row == MEMORY, -max(of.get(row, 0) for of in medians.values())))
    shown = [row for at, row in enumerate(ranked) if worst is None or at < worst or row in _ALWAYS_SHOWN]
    yield _line(heading, *(setting.title for setting in medians))
    yield _line("---", *["---:"] * len(medians))
    for row in shown:
        yield _line(row, *(_cell(setting, row, rows.get(row)) for setting, rows in medians.items()))
    if others := names.difference(shown):
        slowest = (max(rows.get(row, 0) for row in others) for rows in medians.values())
        yield _line(f"the slowest of the other {len(others)}", *(f"{each:,.0f}" for each in slowest))


def _cell(setting: Setting, row: str, figure: float | None) -> str:
    if figure is None:
        return ""
    target = (_AT_ANY_SIZE | _TARGETS.get(setting.size, {})).get(row, figure)
    return f"{figure:,.0f}{'!' * (figure > target)}"


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
