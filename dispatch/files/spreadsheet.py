"""Records as a table, and CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from dispatch.core.errors import DispatchError

Record = dict[str, Any]

MOST_COLUMNS = 2_000
_NEGATIVE_NUMBER = re.compile(r"-[\d.,]+")


def prefixed(**mappings: Mapping[str, object] | None) -> Record:
    """A column for each entry, named like `amounts.m3`."""
    return {
        f"{prefix}.{name}": value
        for prefix, mapping in mappings.items()
        if mapping
        for name, value in mapping.items()
    }


def rows_of(records: Sequence[Record], order: Sequence[str] = ()) -> Iterator[list[Any]]:
    """A header of the columns that any record has, then the records. `order` ranks columns or prefixes."""
    columns = list(dict.fromkeys(chain.from_iterable(records)))
    if len(columns) > MOST_COLUMNS:
        raise DispatchError(
            f"These orders' details have so many different labels that a table would need {len(columns):,} "
            f"columns. The limit is {MOST_COLUMNS:,}."
        )
    if order:
        columns.sort(key=lambda column: order.index(column.partition(".")[0]))
    yield columns
    yield from (list(map(record.get, columns)) for record in records)


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return cell if _NEGATIVE_NUMBER.fullmatch(cell) else f"'{cell}"
    return cell
