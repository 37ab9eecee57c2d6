"""What looking an address up gives."""

from typing import Literal, NamedTuple

from dispatch.fields import Result

Source = Literal["address_book", "map", "geocoder", "pasted"]


class Candidate(Result):
    label: str
    lat: float
    lon: float
    source: Source
    doubt: str | None = None  # why it is only offered


class Match(NamedTuple):
    sure: Candidate | None
    offers: list[Candidate]
