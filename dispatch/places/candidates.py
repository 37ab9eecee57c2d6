"""What is looked up, and what looking it up gives."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from dispatch.core.arguments import Result
from dispatch.places.plausibility import metres_between

Source = Literal["address_book", "map", "geocoder", "pasted"]

OFFERED = 5
ONE_BUILDING_M = 120  # matches this close together are the same house
IN_SEVERAL_PLACES = "this address is in more than one place"
OTHER_POSTCODE = "in another postcode"
_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class Addressee(NamedTuple):
    """The name tells apart the places that share an address."""

    address: str
    name: str | None = None


class Candidate(Result):
    label: str
    lat: float
    lon: float
    source: Source
    doubt: str | None = None  # why it is only offered

    @property
    def point(self) -> tuple[float, float]:
        return self.lat, self.lon


class Match(NamedTuple):
    sure: Candidate | None
    offers: list[Candidate]
    shared: bool = False  # several places have this address, so a location holds for one name only


def choices(offers: Iterable[Candidate]) -> list[Candidate]:
    """The first few that are different buildings, with labels that differ too."""
    kept: list[Candidate] = []
    first: dict[str, Candidate] = {}
    for each in offers:
        if any(metres_between(each.point, other.point) <= ONE_BUILDING_M for other in kept):
            continue
        if (twin := first.setdefault(each.label, each)) is not each:
            each = each.model_copy(update={"label": f"{each.label}, {_way(twin, each)} of the first"})
        kept.append(each)
        if len(kept) == OFFERED:
            break
    return kept


def _way(origin: Candidate, end: Candidate) -> str:
    metres = metres_between(origin.point, end.point)
    angle = math.atan2((end.lon - origin.lon) * math.cos(math.radians(origin.lat)), end.lat - origin.lat)
    far = f"{round(metres, -1):.0f} m" if metres < 1000 else f"{metres / 1000:,.1f} km"
    return f"{far} {_COMPASS[round(angle / math.tau * 8) % 8]}"
