"""Columns drawn in eighths of a cell."""

from bisect import bisect
from collections.abc import Sequence

from console.themes import FAINT, MUTED
from console.widgets.text import Line

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 10
_WIDEST = 12


def sparkline(values: Sequence[float | None]) -> str:
    top = max((value for value in values if value), default=1)
    return "".join("·" if value is None else _EIGHTHS[max(1, round(value / top * 6))] for value in values)


def columns(
    values: Sequence[float | None], ends: tuple[str, str], width: int, height: int, tone: str
) -> list[Line]:
    """A chart from zero up, with `ends` under its first and last column. None is a gap, not a zero."""
    room, rows = max(width - _AXIS - 1, 1), max(height - 2, 1)
    values = _thinned(values, room)
    step = min(room // max(len(values), 1), _WIDEST)
    top = max((value for value in values if value is not None), default=0)
    lines = _plot(values, 0, top, rows, step, tone, {rows - 1: _number(top)})
    span = step * len(values)
    lines.append([("0".rjust(_AXIS - 1), MUTED), (" └" + "─" * span, FAINT)])
    last = "" if ends[0] == ends[1] else " " + ends[1].rjust(span - len(ends[0]) - 1)
    lines.append((" " * (_AXIS + 1) + ends[0] + last, MUTED))
    return lines


def falling(
    costs: Sequence[tuple[float, float]], width: int, height: int, tone: str, unit: str
) -> list[Line]:
    """A cost by the fraction of the work done, drawn over the range that it has covered."""
    room, rows = max(width - _AXIS - 1, 1), max(height, 2)
    fractions = [fraction for fraction, _ in costs]
    reached = range(max(round(fractions[-1] * room), 1))
    values = [costs[max(bisect(fractions, (column + 1) / room) - 1, 0)][1] for column in reached]
    top, least = max(values), min(values)
    labels = {rows - 1: f"{top:,.0f} {unit}", 0: f"{costs[-1][1]:,.0f} {unit}"}
    return _plot(values, least - max(top - least, 1) / 8, top, rows, 1, tone, labels)


def _plot(
    values: Sequence[float | None],
    floor: float,
    top: float,
    rows: int,
    step: int,
    tone: str,
    labels: dict[int, str],
) -> list[Line]:
    heights = [
        0 if v is None or v <= floor else max(1, round((v - floor) / (top - floor) * rows * 8))
        for v in values
    ]
    lines: list[Line] = []
    for row in reversed(range(rows)):
        blocks = (_EIGHTHS[max(0, min(eighths - row * 8, 8))] for eighths in heights)
        drawn = "".join((block * max(step - 1, 1)).ljust(step) for block in blocks)
        lines.append([(labels.get(row, "").rjust(_AXIS - 1), MUTED), (" │", FAINT), (drawn, tone)])
    return lines


def _thinned(values: Sequence[float | None], room: int) -> Sequence[float | None]:
    """No more values than there is room for: each the mean of those it stands for."""
    if len(values) <= room:
        return values
    groups = (values[i * len(values) // room : (i + 1) * len(values) // room] for i in range(room))
    known = ([value for value in group if value is not None] for group in groups)
    return [sum(group) / len(group) if group else None for group in known]


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.1f}"
