"""Whether two descriptions are of one order, and the id under which an order is booked on a date."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from enum import IntEnum
from itertools import count

from data.records.orders import DeliveryRow
from dispatch.places.doors import Fields, door_key, is_slip, same_door
from dispatch.places.folding import fold
from dispatch.records.fields.merging import FieldError
from dispatch.records.models import DeliveryInput

_LOADS = ("weight_kg", "units")


class Likeness(IntEnum):
    """How far two descriptions that share an id agree. Sheets that count from 1 share ids by chance."""

    OTHER = 0  # another customer at another door
    UNCLEAR = 1  # one of the two differs, and the other is not given
    RENAMED = 2  # another name at the same door
    SAME = 3  # the same customer, or nothing that differs
    IDENTICAL = 4  # a sheet's row of which no cell has changed


def likeness(old: Fields, new: Fields) -> Likeness:
    customer, door = same_customer(old, new), same_door(old, new)
    if customer or False not in (customer, door):
        return Likeness.SAME
    if door:
        return Likeness.RENAMED
    return Likeness.UNCLEAR if None in (customer, door) else Likeness.OTHER


def same_customer(old: Fields, new: Fields) -> bool | None:
    """Return None if either names no customer. A name with a slip mended or a word added is the same."""
    first, second = old.get("customer"), new.get("customer")
    if not first or not second:
        return None
    if first == second:
        return True
    before, after = (set(re.findall(r"\w+", fold(name))) for name in (first, second))
    gone, added = "".join(sorted(before - after)), "".join(sorted(after - before))
    return not gone or not added or (max(len(gone), len(added)) > 3 and is_slip(gone, added, 1))


def same_load(old: Fields, new: Fields) -> bool:
    return all(None in (pair := (old.get(name), new.get(name))) or pair[0] == pair[1] for name in _LOADS)


def customer_key(fields: Fields) -> str:
    return fold(fields.get("customer") or "")


def who_and_where(fields: Fields) -> tuple[str, str]:
    return customer_key(fields), door_key(fields)


def for_one_door(
    orders: Iterable[DeliveryRow], others: Iterable[DeliveryRow]
) -> Iterator[tuple[DeliveryRow, DeliveryRow]]:
    """Pair each order with each of the others that is of its kind, for the same customer and door."""

    def name(row: DeliveryRow) -> str:
        return fold(row.customer) if row.customer else door_key(row._asdict())

    by_name = defaultdict(list)
    for order in orders:
        by_name[name(order)].append(order)
    for other in others if by_name else ():
        for order in by_name.get(name(other), ()):
            same_point = order.lat is not None and (order.lat, order.lon) == (other.lat, other.lon)
            if order.kind == other.kind and (same_point or same_door(order._asdict(), other._asdict())):
                yield order, other


def id_with_suffix(own_id: str, suffix: str, taken: Container[str]) -> str:
    """Return a free id for an order whose own id is held by another order of the same date."""
    names = (f"{own_id[:80]}-{suffix}" + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if name not in taken)


def refuse_replacement(stored: DeliveryRow | None, delivery: DeliveryInput) -> None:
    """Refuse an edit that describes another order. A new address alone, or a new name, is a correction.

    An order that came from another date is guarded more closely, since the caller may not know of it.
    """
    if stored is None or stored.sample:
        return
    old, new = stored._asdict(), vars(delivery)
    like = likeness(old, new)
    if like == Likeness.OTHER or (stored.carried_from and like < Likeness.SAME and not same_load(old, new)):
        whose = " at ".join(filter(None, (stored.customer, stored.address))) or "another place"
        origin = f", carried over from {stored.carried_from}" if stored.carried_from else ""
        raise FieldError(
            "id",
            f"'{stored.id}' is the order for {whose}{origin}. Give a new order another id; "
            "to correct this one, change its address in a save of its own.",
        )
