"""How an order that was partly taken, and the order that closing made of its rest, find each other."""

import re

from data.records.deliveries import deliveries_with_id, ids_beginning_with
from data.records.orders import DeliveryRow
from dispatch.core.desk import Desk

_SUFFIX = re.compile(r"-rest(-\d+)?$")


def is_partly_taken(row: DeliveryRow) -> bool:
    return bool(row.outcome and row.outcome.returned)


def carried_remainder(desk: Desk, row: DeliveryRow) -> DeliveryRow | None:
    """Return the latest booking of the order's remainder, if closing has made one."""
    names = ids_beginning_with(desk.db, f"{stem_of(row)}-rest")
    alike = (each for name in names for each in deliveries_with_id(desk.db, name) if each.date > row.date)
    return next(
        (each for each in alike if origin_of(row) in each.office_details and not each.carried_to), None
    )


def stem_of(row: DeliveryRow) -> str:
    return _SUFFIX.sub("", row.own_id or row.id)


def origin_of(row: DeliveryRow) -> tuple[str, str]:
    """Return the office detail by which a remainder names its order."""
    return "Rest of", f"{row.id} of {row.date}"
