"""Which deliveries a listing holds, found without reading them whole."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data.records.deliveries import BOOKED
from data.records.orders import ORDER_DECLARATIONS, BookingStatus, DeliveryRow
from data.store.connection import Database


class Wanted(NamedTuple):
    first: str
    last: str
    status: BookingStatus | None = None
    vehicle_id: str | None = None
    ids: Sequence[str] | None = None


_CONDITIONS = {
    "status": "status = :status",
    "vehicle_id": """(b.date, b.id) IN (SELECT r.date, delivery_id FROM routes r JOIN stops ON route_id = r.id
        WHERE vehicle_id = :vehicle_id AND r.date BETWEEN :first AND :last)""",
    "ids": "b.id IN (SELECT value FROM json_each(:ids))",
}
_SEARCHED_FIELDS = [field for field in ORDER_DECLARATIONS.values() if field.searched]
_ONE_TEXT = "ifnull(o.{0}, '')"
_TEXTS_IN_JSON = "iif(o.{0} = '[]', '', (SELECT group_concat(atom, ' ') FROM json_tree(o.{0})))"
_COLUMNS = [
    (_TEXTS_IN_JSON if each.default == () else _ONE_TEXT).format(each.name) for each in _SEARCHED_FIELDS
]
_SEARCHED = " || ' ' || ".join(["b.id", *_COLUMNS])


def searched_texts(row: DeliveryRow) -> list[str]:
    """Return the texts in which a search looks, for an order that has been read already."""
    texts = [row.id]
    for field in _SEARCHED_FIELDS:
        if value := getattr(row, field.name):
            texts += _atoms(value)
    return texts


def _atoms(value: object) -> list[str]:
    return [atom for part in value for atom in _atoms(part)] if isinstance(value, tuple) else [str(value)]


def listed(db: Database, wanted: Wanted, *, with_text: bool) -> Iterator[tuple[str, str, str]]:
    """The date and id of each, and the text in which a search looks."""
    conditions = "".join(
        f" AND {sql}" for name, sql in _CONDITIONS.items() if getattr(wanted, name) is not None
    )
    text = _SEARCHED if with_text else "''"
    tables = BOOKED if with_text else "bookings b"
    query = f"SELECT b.date, b.id, {text} FROM {tables} WHERE b.date BETWEEN :first AND :last{conditions}"
    return db.execute(query, wanted._asdict() | {"ids": json.dumps(wanted.ids)})
