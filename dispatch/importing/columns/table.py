"""Finding the table in a file: its sheet, its header row, and the rows that hold records."""

import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from dispatch.core.arguments import clean_text
from dispatch.core.errors import some, unknown
from dispatch.importing.columns.header import LONGEST, read_header
from dispatch.importing.columns.rules import LIKELY, fits
from dispatch.importing.files.grid import Grid, Row
from dispatch.importing.questions import Answers
from dispatch.importing.values.numbers import KILOGRAMS, MINUTES, PIECES
from dispatch.importing.vocabulary import Kind, any_of, words
from dispatch.places.folding import fold

# The columns that a file of rejected rows has besides its origin's.
PROBLEM_COLUMN = "Import problem"
ID_COLUMN = "Routedesk id"


HEADER_WITHIN = 30  # rows
MOST_INNER = 20
RIVAL_SHEET = 0.7  # a sheet that scores this share of the best is asked about

_TOTAL = re.compile(rf"{any_of('cell', 'total')}\b[\w ]{{0,12}}:?")
_ATTRIBUTE = re.compile(r"(?m)^([^\W\d][^:\n]{0,60}): (.+)$")
_SUM = re.compile(r"[$€£]?[-\d.,' \xa0]+(?:[$€£]|[^\W\d]{1,12}[3³]?\.?)?")


@dataclass(frozen=True)
class Table:
    grid: Grid
    headers: list[str]  # distinct and never empty
    header_line: int | None  # None: there is no header, and the columns are numbered
    rows: list[Row]
    notes: list[str]

    @cached_property
    def inner(self) -> dict[str, tuple[int, list[str]]]:
        """Columns within a column of attributes, whose cells have lines such as "Delivery date: 15/03/2027".

        Each has the position of that column, and its cells.
        """
        found: dict[str, tuple[int, list[str]]] = {}
        for at in (at for at, header in enumerate(self.headers) if read_header(header).has("attributes")):
            for line, row in enumerate(self.rows):
                for name, value in _ATTRIBUTE.findall(row.cell(at)):
                    if (name := clean_text(name)) not in found and len(found) < MOST_INNER:
                        found[name] = at, [""] * len(self.rows)
                    if name in found:
                        found[name][1][line] = value.strip()
        return {name: column for name, column in found.items() if name not in self.headers}


def named_sheet(grids: list[Grid], answers: Answers) -> Grid | None:
    by_name = {grid.sheet: grid for grid in grids if grid.sheet}
    if (name := answers.given.sheet) and name not in by_name:
        raise unknown("sheet with rows named", name, by_name)
    return by_name.get(name or "")


def choose_sheet(grids: list[Grid], kind: Kind, answers: Answers) -> Grid:
    if chosen := named_sheet(grids, answers):
        return chosen
    by_name = {grid.sheet or "": grid for grid in grids}
    scores = {
        name: max(_score(kind, row) for row in grid.rows[:HEADER_WITHIN]) for name, grid in by_name.items()
    }
    rivals = [name for name, score in scores.items() if score >= max(scores.values()) * RIVAL_SHEET]
    named = [name for name in by_name if fold(name) in words("sheet", kind) and scores[name]]
    rivals = named if len(named) == 1 else rivals
    if len(rivals) > 1:
        options = {name: f"{name}: {len(by_name[name].rows):,} rows" for name in rivals[:20]}
        answers.ask("sheet", f"Which sheet holds the {kind.replace('_', ' ')}?", options)
    return by_name[rivals[0]]


def unread_sheets(grids: list[Grid], read: Grid) -> list[str]:
    """A note, if there are any."""
    others = [grid.sheet or "" for grid in grids if grid is not read]
    return [f"Only the sheet '{read.sheet}' was read, and not {some(others)}."] if others else []


def find_table(grid: Grid, kind: Kind, is_known: Callable[[list[str]], bool]) -> Table:
    """`is_known` says whether the user has given a meaning to these headers."""
    position = _header_position(grid.rows[:HEADER_WITHIN], kind, is_known)
    if position is None:
        width = max(len(row.cells) for row in grid.rows)
        return Table(grid, _distinct([""] * width), None, grid.rows, [])
    header, rows = grid.rows[position], grid.rows[position + 1 :]
    names = header.cells
    score = _score(kind, header)
    if position and _score(kind, joined := _joined(kind, grid.rows[position - 1], header)) > score:
        names = joined.cells
    if rows and _is_units(rows[0]):
        names = [
            f"{name} {unit.strip('-')}".strip()
            for name, unit in zip_longest(names, rows[0].cells, fillvalue="")
        ]
        rows = rows[1:]
    elif rows and _is_words(rows[0]) and _score(kind, joined := _joined(kind, header, rows[0])) > score:
        names, rows = joined.cells, rows[1:]
    totals = [row.line for row in rows if is_total(row)]
    notes = [f"Line {line} holds totals and was skipped." for line in totals[:3]]
    rows = [row for row in rows if row.cells != header.cells and not (totals and is_total(row))]
    if grid.separator:
        rows = _lined_up(rows, header, len(names), grid.separator)
    else:
        names = names + [""] * (max((len(row.cells) for row in rows), default=0) - len(names))
    return Table(grid, _distinct(names), header.line, rows, notes)


def _lined_up(rows: list[Row], header: Row, named: int, separator: str) -> list[Row]:
    """In text, a row that is wider than the others has a stray separator, and its values have shifted."""
    if header.width == 1:  # a plain list, whose lines need no quotes
        return [row._replace(cells=[f"{separator} ".join(row.cells)]) for row in rows]
    usual = max(header.width, named, statistics.mode(row.width for row in rows) if rows else 0)
    fault = f"has more cells than the header; put text that holds a {separator!r} in quotes"
    return [
        row._replace(fault=row.fault or fault) if len(row.cells) > named or row.width > usual else row
        for row in rows
    ]


def _header_position(rows: list[Row], kind: Kind, is_known: Callable[[list[str]], bool]) -> int | None:
    scores = [_score(kind, row) for row in rows]
    best = scores.index(max(scores))
    if scores[best] >= 2:
        return best
    known = next((position for position, row in enumerate(rows) if is_known(_distinct(row.cells))), None)
    if known is not None:
        return known
    if scores[best] and _is_words(rows[best]) and not any(len(row.cells) > 2 for row in rows[:best]):
        return best
    width = max(len(row.cells) for row in rows)
    first = next(position for position, row in enumerate(rows) if len(row.cells) * 2 > width)
    return first if _is_words(rows[first]) else None


def _score(kind: Kind, row: Row) -> int:
    return len({field for cell in row.cells if (field := _field(kind, cell))})


def _field(kind: Kind, cell: str) -> str | None:
    """What the cell would hold as a header. A value such as "Van 1" or "Delivery" needs its values to say."""
    found = [] if len(cell) > LONGEST or re.search(r"\d\d", cell) else fits(kind, cell)
    return next((fit.rule.field for fit in found if not fit.loose and fit.rule.check in LIKELY), None)


def _is_words(row: Row) -> bool:
    return not any(
        re.search(r"\d\d|^\d|\s\d$", cell) and not _field("deliveries", cell) for cell in row.cells
    )


def _is_units(row: Row) -> bool:
    cells = [fold(cell).strip("()[]") for cell in row.cells if cell.strip("-")]
    known = sum(cell in KILOGRAMS or cell in MINUTES or cell in PIECES for cell in cells)
    return _is_words(row) and known > 0 and all(len(cell) <= 10 for cell in cells) and known * 3 >= len(cells)


def is_total(row: Row) -> bool:
    """A label such as "Total", and otherwise only numbers."""
    first = next(filter(None, row.cells))
    others = (cell for cell in row.cells if cell and cell is not first)
    return len(first) < 40 and bool(_TOTAL.fullmatch(fold(first))) and all(map(_SUM.fullmatch, others))


def _joined(kind: Kind, upper: Row, lower: Row) -> Row:
    """Two header rows as one. A merged cell above, such as "Window", spans the empty ones after it."""
    names, group = [], ""
    for above, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
        group = above or group
        both = f"{group} {below}"
        names.append(both if below and below != group and _field(kind, both) else below or above)
    return Row(lower.line, names)


def _distinct(names: list[str]) -> list[str]:
    headers: list[str] = []
    for number, name in enumerate(names, 1):
        name = clean_text(name)[:100] or f"Column {number}"
        headers.append(f"{name} (column {number})" if name in headers else name)
    return headers
