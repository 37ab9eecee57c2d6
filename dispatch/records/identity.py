"""Whether two descriptions are of one order."""

import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from data.records.orders import DeliveryRow
from dispatch.places.folding import fold
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_key
from dispatch.records.merging import FieldError
from dispatch.records.models import DeliveryInput

Fields = Mapping[str, Any]

SAME_DOOR_M = 50
_MOST_PARTS = 12  # of an address
_LOADS = ("weight_kg", "units")


def same_customer(old: Fields, new: Fields) -> bool | None:
    """None where either names none. A name with a slip mended or a word added is the same."""
    first, second = old.get("customer"), new.get("customer")
    if not first or not second:
        return None
    if first == second:
        return True
    before, after = (set(re.findall(r"\w+", fold(name))) for name in (first, second))
    gone, added = "".join(sorted(before - after)), "".join(sorted(after - before))
    return not gone or not added or (max(len(gone), len(added)) > 3 and _is_slip(gone, added, 1))


def same_door(old: Fields, new: Fields) -> bool | None:
    """None where they cannot be compared. An address with a slip mended or its town added is the same."""
    first, second = old.get("address"), new.get("address")
    if first and second:
        if first == second:
            return True
        slip = _is_slip(address_key(first), address_key(second), 2)
        return slip or adds_detail(first, second) or adds_detail(second, first)
    points = [(each.get("lat"), each.get("lon")) for each in (old, new)]
    known = [(lat, lon) for lat, lon in points if lat is not None and lon is not None]
    return metres_between(*known) < SAME_DOOR_M if len(known) == 2 else None


def adds_detail(address: str, fuller: str) -> bool:
    """Whether `fuller` has all of the address, set apart from any more by a number or a comma."""
    wanted = address_key(address)
    if wanted not in address_key(fuller):
        return False
    parts = fuller.split(",")[:_MOST_PARTS]
    runs = (",".join(parts[first:end]) for first, end in combinations(range(len(parts) + 1), 2))
    return any(f" {wanted} " in f" {address_key(run)} " for run in runs)


def same_load(old: Fields, new: Fields) -> bool:
    return all(None in (pair := (old.get(name), new.get(name))) or pair[0] == pair[1] for name in _LOADS)


def _is_slip(first: str, second: str, most: int) -> bool:
    from rapidfuzz.distance import OSA

    return (
        re.findall(r"\d+\w*", first) == re.findall(r"\d+\w*", second) and OSA.distance(first, second) <= most
    )


def refuse_replacement(stored: DeliveryRow | None, delivery: DeliveryInput) -> None:
    """Refuse an edit that describes another order. A new address alone, or a new name, is a correction."""
    if stored is None or stored.sample:
        return
    old, new = stored._asdict(), vars(delivery)
    elsewhere, customer = same_door(old, new) is False, same_customer(old, new)
    renamed = customer is False
    unlike_the_carried = bool(stored.carried_from) and not customer and not same_load(old, new)
    if (elsewhere and renamed) or (unlike_the_carried and (elsewhere or renamed)):
        whose = " at ".join(filter(None, (stored.customer, stored.address))) or "another place"
        origin = f", carried over from {stored.carried_from}" if stored.carried_from else ""
        raise FieldError(
            "id",
            f"'{stored.id}' is the order for {whose}{origin}. Give a new order another id; "
            "to correct this one, change its address in a save of its own.",
        )
