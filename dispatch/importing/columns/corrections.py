"""What the user has said about a layout's columns, now or in an earlier import."""

from collections.abc import Iterable, Mapping

from data.records.imports import column_mapping, put_column_mapping
from data.store.connection import Database
from dispatch.core.errors import DispatchError, suggestion
from dispatch.importing.columns.fields import (
    ITEM_STATES,
    KEEPINGS,
    ORDER_STATES,
    UNUSED,
    choices_for,
    is_field,
)
from dispatch.importing.columns.header import header_key
from dispatch.importing.columns.table import ID_COLUMN, PROBLEM_COLUMN
from dispatch.importing.questions import Answers
from dispatch.importing.vocabulary import Kind

Corrections = dict[str, str | None]  # a field, or None for "unused", by header

# Several columns may hold these.
SHARED = {
    *KEEPINGS,
    *{*ORDER_STATES, *ITEM_STATES} - {"is_depot"},
    *("notes", "skills", "customer", "first_name", "surname", "phone", "email", "note", "product"),
    *("street_type", "house_number", "address2", "city"),
}
_ANSWER = "?"  # before the key of a remembered answer, which no header's key has


def checked(
    kind: Kind, headers: list[str], mapping: Mapping[str, str | None], answers: Answers
) -> Corrections:
    """By the table's own headers. A column may also be named by its number."""
    by_key = {header_key(header): header for header in reversed(headers)}
    by_key |= {f"{word}{at}": header for at, header in enumerate(headers, 1) for word in ("", "column")}
    chosen = {header: field for field, header in answers.about("field").items() if header != UNUSED}
    corrections: Corrections = {}
    for name, field in {**answers.about("column"), **chosen, **mapping}.items():
        if name not in headers and header_key(name) not in by_key and field in headers:
            name, field = field, name  # written as field: header
        header = name if name in headers else by_key.get(header_key(name))
        field = None if field in ("", UNUSED) else field
        if header is None:
            raise DispatchError(f"The table has no column '{name}'. {suggestion(name, headers)}")
        if field and not is_field(kind, field):
            nearest = suggestion(field, choices_for(kind))
            raise DispatchError(f"The {kind.replace('_', ' ')} have no field '{field}'. {nearest}")
        corrections.pop(header, None)
        if field and field not in SHARED and field in corrections.values():
            raise DispatchError(f"Two columns are given as '{field}'. Choose one.")
        corrections[header] = field
    return corrections


def _signature(headers: list[str]) -> str:
    """A file of rejected rows has that of its origin."""
    return "|".join(sorted(header_key(name) for name in headers if name not in (PROBLEM_COLUMN, ID_COLUMN)))


def recall(
    db: Database, kind: Kind, headers: list[str], given: Corrections, inner: Iterable[str] = ()
) -> tuple[Corrections, dict[str, str]]:
    """The earlier corrections for these headers that the new ones leave standing, and the earlier answers."""
    earlier = column_mapping(db, kind, _signature(headers))
    fields = {header: earlier[key] for header in (*headers, *inner) if (key := header_key(header)) in earlier}
    taken = set(given.values()) - {None} - SHARED
    return (
        {header: field for header, field in fields.items() if header not in given and field not in taken},
        {key[1:]: answer for key, answer in earlier.items() if answer and key.startswith(_ANSWER)},
    )


def remember(
    db: Database, kind: Kind, headers: list[str], corrections: Corrections, answers: Answers
) -> None:
    settled = {header_key(header): field for header, field in corrections.items()}
    settled |= {_ANSWER + key: answer for key, answer in answers.lasting().items()}
    if settled:
        put_column_mapping(db, kind, _signature(headers), settled)
