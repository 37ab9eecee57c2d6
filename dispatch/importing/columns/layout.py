"""Which field each column holds: by its header, by its neighbours and values, or as the user says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from dispatch.errors import DispatchError, suggestion
from dispatch.importing.columns.header import (
    COUNT_FIELDS,
    LOAD,
    WEIGHT_FIELDS,
    Meaning,
    header_key,
    header_words,
    is_item,
    meaning,
    unit_in,
)
from dispatch.importing.columns.table import Table
from dispatch.importing.questions import Answers, Option
from dispatch.importing.values.numbers import KILOGRAMS
from dispatch.importing.vocabulary import NAMES, NOTHING, STATUSES, Kind
from dispatch.places.coordinates import is_point
from dispatch.places.folding import fold

Corrections = Mapping[str, str | None]  # a field, or None for "unused", by header

SAMPLED = 200  # rows
UNUSED = Meaning("", 0)
_STREETS = {"calle", "street", "streetname", "strasse"}
# Under these names, a column without digits holds something else: weekdays, senders, "Express".
NUMERIC_IF_MEANT = {"day", "dia", "from", "to", "start", "end", "open", "ready", "service", "servicio", "von"}


@dataclass(frozen=True)
class Column:
    position: int
    header: str
    field: str | None
    cells: list[str]

    @property
    def unit(self) -> str | None:
        return unit_in(self.header, self.field or "")


def checked_corrections(kind: Kind, headers: list[str], mapping: Corrections) -> dict[str, str | None]:
    """The user's mapping, by the table's own headers. A column may also be named by its number."""
    by_key = {header_key(header): header for header in reversed(headers)}
    by_key |= {
        f"{word}{number}": header for number, header in enumerate(headers, 1) for word in ("", "column")
    }
    corrections: dict[str, str | None] = {}
    for name, field in mapping.items():
        if name not in headers and header_key(name) not in by_key and field in headers:
            name, field = field, name  # written as field: header
        header = name if name in headers else by_key.get(header_key(name))
        if header is None:
            raise DispatchError(f"mapping: the table has no column '{name}'. {suggestion(name, headers)}")
        if field and field not in NAMES[kind]:
            raise DispatchError(f"mapping: {kind} have no field '{field}'. {suggestion(field, NAMES[kind])}")
        if field and field in corrections.values():
            raise DispatchError(f"mapping: two columns are given as '{field}'. Choose one.")
        corrections[header] = field or None
    return corrections


def map_columns(table: Table, kind: Kind, corrections: Corrections, answers: Answers) -> list[Column]:
    cells = {
        header: [row.cells[position] if position < len(row.cells) else "" for row in table.rows]
        for position, header in enumerate(table.headers)
    }
    guesses = {}
    for position, header in enumerate(table.headers):
        if header not in corrections and (found := meaning(kind, header)):
            values = [cell for cell in cells[header][:SAMPLED] if fold(cell) not in NOTHING]
            guesses[header] = (
                _in_context(found, table.headers, position, values) if kind != "vehicles" else found
            )
    fields = dict(corrections)
    # A filled column outranks an empty one, and a load takes what is left.
    for header in sorted(
        guesses, key=lambda name: (guesses[name].field == LOAD, not any(cells[name]), guesses[name].rank)
    ):
        field: str | None = guesses[header].field
        if field == LOAD:
            field = _load_field(kind, header, cells[header], set(fields.values()), answers)
        if field in NAMES[kind] and field not in fields.values():
            fields[header] = field
    return [
        Column(position, header, fields.get(header), cells[header])
        for position, header in enumerate(table.headers)
    ]


def _in_context(found: Meaning, headers: list[str], position: int, values: list[str]) -> Meaning:
    """Some names mean different things in different programs' sheets."""
    key = header_key(headers[position])
    beside = {header_key(header) for header in headers[max(position - 1, 0) : position + 2]}
    if key == "name" and any(header_key(header).startswith("lineitem") for header in headers):
        return Meaning("id", -1)  # Shopify
    if key in ("numero", "number", "no", "nr", "#") and position and beside & _STREETS:
        return Meaning("house_number", 50)
    if key == "time" and all(re.fullmatch(r"\d{1,2}(\.\d)?( ?min\w*)?|1[0-8]0", value) for value in values):
        return Meaning("service_min", 50)  # Route4Me
    if found.field == "location" and values and not any(map(is_point, values[:20])):
        return Meaning("address", 150) if key in ("location", "ubicacion") else UNUSED
    if key in ("x", "y") and not all(re.fullmatch(r"-?\d{1,3}[.,]\d{3,}", value) for value in values):
        return UNUSED  # a grid's metres
    if key == "estado" and not any(fold(value) in STATUSES or "pendiente" in fold(value) for value in values):
        return UNUSED  # a Mexican state
    if key in NUMERIC_IF_MEANT and values and not any(re.search(r"\d|noon", value) for value in values):
        return UNUSED
    return found


def _load_field(
    kind: Kind, header: str, cells: list[str], taken: set[str | None], answers: Answers
) -> str | None:
    weight, count = WEIGHT_FIELDS[kind], COUNT_FIELDS[kind]
    if answers.given.load:
        return weight if answers.given.load == "kg" else count
    if not any(cells):
        return None
    if any(fold(cell).lstrip("0123456789.,' ") in KILOGRAMS for cell in cells[:SAMPLED]):
        return weight
    whole = all(re.fullmatch(r"\d*([.,]0{1,2})?", cell) for cell in cells)
    if weight in taken or (kind == "deliveries" and whole):
        return count if whole else None
    options = [Option(value="kg", label="kilograms"), Option(value="units", label="parcels or other units")]
    answers.ask("load", f"Column '{header}' has no unit. What does it count?", options)
    return None


def itemised(table: Table) -> bool:
    return any(map(is_item, table.headers))


def summed_fields(columns: list[Column]) -> set[str | None]:
    """The loads that are an item's own. A "Total weight" is the order's, however many rows repeat it."""
    loads = (column for column in columns if column.field in ("units", "weight_kg"))
    return {
        each.field for each in loads if {"total", "order", "pedido"}.isdisjoint(header_words(each.header))
    }
