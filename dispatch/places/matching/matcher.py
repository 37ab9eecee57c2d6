"""Looking an address up on the map. Only a match that leaves no doubt is taken; the others are offered."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from data.places.gazetteer import Gazetteer, House, Street
from dispatch.places.candidates import (
    IN_SEVERAL_PLACES,
    OFFERED,
    ONE_BUILDING_M,
    OTHER_POSTCODE,
    Addressee,
    Candidate,
    Match,
    choices,
)
from dispatch.places.coordinates import Point
from dispatch.places.matching.flats import Flat, flat_in
from dispatch.places.matching.landmarks import Landmarks
from dispatch.places.matching.readings import Reader, Reading
from dispatch.places.matching.towns import Towns
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_words, same_postcode

SHORTEST_MISSPELT = 6  # letters of a street in which one slip is forgiven
OFFERED_SLIPS = 4
SAME_DOOR_M = 50  # between a shop and the number of its house


class Found(NamedTuple):
    house: House
    reading: Reading
    slips: int
    confirmed: int  # how many of the towns and postcodes named hold the house
    doubt: str | None = None

    @property
    def rank(self) -> tuple[bool, bool, int, int, bool, bool]:
        elsewhere = bool(self.reading.towns) and not self.confirmed
        in_a_run = "-" in self.house.number and "-" not in self.house.number_key  # 18 as part of 14-20
        return (
            not self.reading.whole,
            elsewhere,
            self.slips,
            -self.confirmed,
            self.house.interpolated,
            in_a_run,
        )


class Matcher:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._streets = set(gazetteer.street_keys())
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for key in sorted(self._streets):
            self._by_length[len(key)].append(key)
        self._towns = towns = Towns(gazetteer)
        self._reader = Reader(self._streets, towns.keys, towns.is_region, towns.misspelt)
        self._landmarks = Landmarks(gazetteer, towns, self._reader)
        self._read = cache(self._read_address)
        self._similar = cache(self._similar_streets)
        self._spread = cache(self._in_several_towns)

    def match(self, addressee: Addressee, *, offer: bool = True) -> Match:
        """Without `offer`, no time goes into candidates for an address that stays in doubt."""
        words, readings, found = self._read(addressee.address, OFFERED_SLIPS if offer else 1)
        best = [each for each in found if each.rank == found[0].rank]
        shared = _apart(best)
        if len(best) > 1:  # within one building a name picks no door, since the address book keeps one point
            best = _at(self._landmarks.spots(words, addressee.name if shared else None), best) or best
        if best and not _apart(best) and not self._doubt(best[0]):
            return Match(self._candidate(best[0].house), [], shared)
        named = list(self._landmarks.named_in(words))
        if not found and named and not named[0].doubt:
            return Match(named[0], [])
        if not offer:
            return Match(None, [], shared)
        offers = [self._offer(each, found) for each in [*best, *found][: OFFERED * 3]]
        offers += self._landmarks.of_customer(words, addressee.name)
        on_street = list(self._along_streets(readings))
        offers += (
            [*named, *on_street] if named or on_street else [] if found else self._landmarks.alike(words)
        )
        for each in offers:
            each.doubt = each.doubt or "another place matches too"
        return Match(None, choices(offers), shared)

    def _read_address(self, address: str, slips: int) -> tuple[list[str], list[Reading], list[Found]]:
        """Its words, their readings, and the houses that match, the likeliest first."""
        words, readings, found = self._read_as_written(address, slips)
        if flat := flat_in(address):
            buildings = self._read_as_written(flat.building, slips)[2]
            found = sorted(self._with_buildings(flat, found, buildings), key=_likeliest)
        return words, readings, found

    def _with_buildings(self, flat: Flat, as_written: list[Found], buildings: list[Found]) -> list[Found]:
        """Add the buildings of which the number may name a flat, unless it names a house of its own."""
        if not flat.stair:  # in some streets 12/3 is how houses are numbered
            return as_written + [each for each in buildings if not self._has_slashes(each.house.street_key)]
        found = []
        for building in buildings:
            rivals = [each.house for each in as_written if each.rank[:4] == building.rank[:4]]
            if not rivals:
                found.append(building)
            elif flat.stair.isupper() and not any(flat.stair in house.number for house in rivals):
                found.append(building._replace(doubt=f"there is also a house {rivals[0].number}"))
        if any(each.doubt for each in found):
            as_written = [each._replace(doubt=f"{flat.stair} may be a stair") for each in as_written]
        return found + as_written

    def _has_slashes(self, street_key: str) -> bool:
        return any("/" in house.number for house in self._gazetteer.houses(street_key))

    def _read_as_written(self, address: str, slips: int) -> tuple[list[str], list[Reading], list[Found]]:
        words = address_words(address)
        readings = list(self._reader.readings(words))
        known = [reading for reading in readings if reading.street in self._streets]
        found = self._houses([(reading, reading.street, 0) for reading in known])
        # A street that exists is never taken for a slip of another.
        if not any(reading.whole and reading.number for reading in known):
            whole = [reading for reading in readings if reading.whole]
            found += self._houses(
                [(each, *close) for each in whole for close in self._similar(each.street, slips)]
            )
        return words, readings, sorted(found, key=_likeliest)

    def _similar_streets(self, key: str, most_slips: int) -> list[tuple[str, int]]:
        most_slips, digits = min(most_slips, len(key) // 3), re.findall(r"\d+", key)
        close = [
            (street, int(slips))
            for length in range(len(key) - most_slips, len(key) + most_slips + 1)
            for street, slips, _ in process.extract(
                key, self._by_length[length], scorer=OSA.distance, score_cutoff=most_slips, limit=OFFERED
            )
            if slips and re.findall(r"\d+", street) == digits
        ]
        return sorted(close, key=lambda each: each[1])

    def _houses(self, tries: list[tuple[Reading, str, int]]) -> list[Found]:
        return [
            Found(house, reading, slips, self._confirmed(reading, house))
            for reading, street, slips in tries
            if reading.number
            for house in self._gazetteer.houses(street, reading.number)
        ]

    def _confirmed(self, reading: Reading, house: House) -> int:
        return sum(self._towns.holds(town, house.point, house.city, house.postcode) for town in reading.towns)

    def _doubt(self, one: Found) -> str | None:
        reading, postcode = one.reading, one.house.postcode
        if not reading.whole:
            return "only part of the street's name matches"
        if reading.towns and not one.confirmed:
            return "not in the town given"
        if reading.strays and not one.confirmed:
            return "the town given is not on the map"
        given = [town for town in reading.towns if self._towns.is_postcode(town)]
        if postcode and given and not any(same_postcode(postcode, each) for each in given):
            return OTHER_POSTCODE
        if one.slips and not self._only_slip(one):
            return "the street is spelt differently"
        if not one.confirmed and self._spread(one.house.street_key):
            return "no town was given, and the street is in several"
        return one.doubt

    def _offer(self, one: Found, found: list[Found]) -> Candidate:
        """Where the address is in several places, the label says what stands at each."""
        peers = [each for each in found if each.rank == one.rank]
        doubt = self._doubt(one)
        if _apart(peers) and one.reading.whole and not one.slips and not (one.reading.towns and doubt):
            doubt = one.doubt or IN_SEVERAL_PLACES
        offer = self._candidate(one.house, doubt)
        here = (each.house.about for each in _at([one.house.point], [one, *peers]))
        if _apart(peers) and (about := next(filter(None, here), None)):
            offer.label += f" ({about})"
        return offer

    def _in_several_towns(self, key: str) -> bool:
        """Maps lack many numbers, so the one house that matches may be in the wrong town."""
        spots: list[House | Street] = [*self._gazetteer.houses(key), *self._gazetteer.streets(key)]
        names = filter(None, (self._towns.at((spot.lat, spot.lon)) for spot in spots))
        first = next(names, None)
        return any(name != first for name in names)

    def _only_slip(self, one: Found) -> bool:
        """Whether one slip of the hand leads to this street, and to no other in its town."""
        if one.slips > 1 or len(one.house.street_key) < SHORTEST_MISSPELT:
            return False
        others = [
            key
            for key, slips in self._similar(one.reading.street, 1)
            if slips == 1 and key != one.house.street_key
        ]
        return not any(self._on_street(key, one.reading) for key in others)

    def _on_street(self, key: str, reading: Reading) -> list[House]:
        """The street's houses in the town named. Where it has none, pieces of the road stand in."""
        houses = self._gazetteer.houses(key)
        pieces = [
            House(key, "", each.name, "", None, None, each.lat, each.lon)
            for each in self._gazetteer.streets(key)
        ]
        for spots in (houses, pieces):
            if in_town := [spot for spot in spots if not reading.towns or self._confirmed(reading, spot)]:
                return in_town
        return []

    def _along_streets(self, readings: list[Reading]) -> Iterator[Candidate]:
        """For a house that the map lacks: the nearest number on its street."""
        whole = sorted(
            (each for each in readings if each.whole), key=lambda each: (not each.number, -len(each.street))
        )
        exact = [(each, each.street) for each in whole if each.street in self._streets]
        close = [(each, street) for each in whole for street, _ in self._similar(each.street, OFFERED_SLIPS)]
        for reading, street in exact[:1] or close[:2]:
            if spots := self._on_street(street, reading):
                spot = min(spots, key=lambda spot: _numbers_apart(spot.number_key, reading.number or ""))
                doubt = "the map lacks that number" if reading.number else "no house number was given"
                yield self._candidate(spot, doubt if exact else "the street is spelt differently")

    def _candidate(self, house: House, doubt: str | None = None) -> Candidate:
        town = house.city or self._towns.at(house.point)
        label = ", ".join(filter(None, [f"{house.street} {house.number}".strip(), town]))
        return Candidate(label=label, lat=house.lat, lon=house.lon, source="map", doubt=doubt)


def _likeliest(one: Found) -> tuple[object, ...]:
    return one.rank, -len(one.reading.street)


def _apart(found: list[Found]) -> bool:
    return any(metres_between(found[0].house.point, each.house.point) > ONE_BUILDING_M for each in found[1:])


def _at(spots: list[Point], found: list[Found]) -> list[Found]:
    """The houses at any of those spots, the nearest first."""
    away = {
        each: min((metres_between(spot, each.house.point) for spot in spots), default=math.inf)
        for each in found
    }
    return sorted((each for each in found if away[each] <= SAME_DOOR_M), key=away.__getitem__)


def _numbers_apart(first: str, second: str) -> int:
    one, other = (int(digits[0]) if (digits := re.match(r"\d{1,6}", each)) else 0 for each in (first, second))
    return abs(one - other) + 10 * ((one - other) % 2)  # odd and even are on opposite sides
