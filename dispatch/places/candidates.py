"""What looking an address up gives."""

from typing import Literal, NamedTuple

from dispatch.fields import Result

Source = Literal["address_book", "map", "geocoder", "pasted"]

OFFERED = 5
ONE_BUILDING_M = 120  # matches this close together are the same house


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
