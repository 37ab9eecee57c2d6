"""Whether two doors are the same. Every part of the product asks that here.

`same_door` is the careful answer, and compares two descriptions. The others group many doors at once,
each as strictly as its purpose needs.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from typing import Any

from data.day.rounds import Door
from data.records.orders import DeliveryRow
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_key

Fields = Mapping[str, Any]  # of an order, or of a row that describes one

SAME_DOOR_M = 50
_MOST_PARTS = 12  # of an address


def same_door(first: Fields, second: Fields) -> bool | None:
    """Compare the addresses, or else the points. Return None if the two have neither in common.

    An address is still the same once a slip in it is mended, or its town is added.
    """
    one, other = first.get("address"), second.get("address")
    if one and other:
        if one == other:
            return True
        slip = is_slip(address_key(one), address_key(other), 2)
        return slip or adds_detail(one, other) or adds_detail(other, one)
    points = [(each.get("lat"), each.get("lon")) for each in (first, second)]
    known = [(lat, lon) for lat, lon in points if lat is not None and lon is not None]
    return metres_between(*known) < SAME_DOOR_M if len(known) == 2 else None


def door_key(fields: Fields) -> str:
    """Return a text that is equal for equal addresses, or for equal points where there is no address."""
    if fields.get("address"):
        return address_key(fields["address"])
    return "" if fields.get("lat") is None else f"{fields['lat']} {fields.get('lon')}"


def door_at(lat: float | None, lon: float | None) -> str:
    """Return the key under which a door's service time is learned. It is one for about ten metres around."""
    return f"{lat or 0:.4f},{lon or 0:.4f}"


def door_of(order: DeliveryRow) -> tuple[str, ...]:
    """Return what orders at one point must have in common to be served in one visit."""
    names = order.address, order.customer, order.account
    return tuple("".join((name or "").casefold().split()) for name in names)


def recogniser(doors: Iterable[Door]) -> Callable[[Door], Door]:
    """Return a function that tells which of these doors a door of an earlier date is, or else gives it back.

    A customer's door is still theirs after its point was corrected, or its address was respelt.
    """
    known: dict[object, Door] = {
        part: door for door in doors for part in (door[:3], door[2:] if door[3] else door)
    }
    return lambda door: known.get(door[2:]) or known.get(door[:3], door)


def adds_detail(address: str, fuller: str) -> bool:
    """Whether `fuller` has all of the address, set apart from any more by a number or a comma."""
    wanted = address_key(address)
    if wanted not in address_key(fuller):
        return False
    parts = fuller.split(",")[:_MOST_PARTS]
    runs = (",".join(parts[first:end]) for first, end in combinations(range(len(parts) + 1), 2))
    return any(f" {wanted} " in f" {address_key(run)} " for run in runs)


def is_slip(first: str, second: str, most: int) -> bool:
    """Whether two texts have the same numbers, and differ by at most so many typing mistakes."""
    from rapidfuzz.distance import OSA

    same_numbers = re.findall(r"\d+\w*", first) == re.findall(r"\d+\w*", second)
    return same_numbers and OSA.distance(first, second) <= most
