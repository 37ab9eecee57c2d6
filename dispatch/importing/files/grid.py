"""A table as rows of text, whatever kind of file it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dispatch.core.errors import DispatchError
from dispatch.importing.values.numbers import Exact

MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 10_000_000
UNCALCULATED = "#FORMULA"  # stands for a formula that has no stored value


class Row(NamedTuple):
    line: int  # as an editor or a spreadsheet counts; in JSON, the record's number
    cells: list[str]
    fault: str | None = None  # why it could not be split into cells
    width: int = 0  # in text: its cells, counting the empty ones at its end

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    rows: list[Row]  # without the empty ones
    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    """Without empty rows, ruled lines, and the empty cells at a row's end."""
    kept = []
    for row in rows:
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if len(row.cells) > MAX_COLUMNS:
            raise too_much(f"{MAX_COLUMNS} columns")
        if "".join(row.cells).strip("-=:+ "):
            kept.append(row)
        if len(kept) > MAX_ROWS + 1:
            raise too_much(f"{MAX_ROWS:,} rows")
    check_cells(len(kept) * max((len(row.cells) for row in kept), default=0))
    return kept


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise too_much(f"{MAX_CELLS:,} cells")


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return Exact(f"{value:.0f}" if value.is_integer() else f"{value:.15g}")
    if value == []:  # from the workbook's reader
        return UNCALCULATED
    return "" if value is None else str(value).strip()


def too_much(limit: str) -> DispatchError:
    return DispatchError(f"The limit is {limit} in one import, and this table has more. Split it into parts.")
