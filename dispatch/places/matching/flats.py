"""House numbers that run on into a stair or a flat, such as 20 C 9 or 12/3.

A flat that has a word of its own, such as "Apt 4", needs none of this: see `INDOORS`.
"""

import re
from typing import NamedTuple

_FLOOR = r"[.º°]|(?i: ?(?:og|stock|etage|floor|piso)\b)"
# The letter is set apart or a capital, since 20c is a house. A postcode is longer than a flat's number.
_STAIR = re.compile(
    rf"(?<=\d)(?: ([A-Za-z])|([A-Z]))(?: |,? (?i:as|bst)\.? ?)\d{{1,3}}\b(?! \d\d\b|{_FLOOR})"
)
_FLAT_AFTER = re.compile(r"([^\W\d]\.?,? \d+[A-Za-z]?)(?: ?/ ?\d{1,3}\b)+")
_FLAT_BEFORE = re.compile(r"\b(?:unit|flat|apt|apartment)\.? \d+[a-z]? ?/ ?(?=\d+[a-z]? \w)", re.IGNORECASE)


class Flat(NamedTuple):
    building: str  # the address without the stair and the flat
    stair: str | None = None  # the letter as it was written


def flat_in(address: str) -> Flat | None:
    address = " ".join(address.replace("\n", ", ").split())
    if stair := _STAIR.search(address):
        return Flat(_STAIR.sub("", address, count=1), stair[1] or stair[2])
    for pattern, rest in ((_FLAT_BEFORE, ""), (_FLAT_AFTER, r"\1")):
        if pattern.search(address):
            return Flat(pattern.sub(rest, address, count=1))
    return None
