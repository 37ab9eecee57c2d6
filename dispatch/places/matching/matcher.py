"""Looking an address up on the map. Only a match that leaves no doubt is taken; the others are offered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from data.gazetteer import Gazetteer, House, Street
from dispatch.places.candidates import OFFERED, ONE_BUILDING_M, Candidate, Match
from dispatch.places.matching.towns import Towns
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import BREAK, address_words, name_key

LONGEST_NAME = 7  # words
MOST_WORDS = 30
SHORTEST_MISSPELT = 6  # letters of a street in which one slip is forgiven
OFFERED_SLIPS = 4
# What may follow a number without naming another street or town.
INDOORS = {
    *("apt", "apto", "apartment", "apartamento", "flat", "unit", "suite", "ste", "floor", "piso", "nivel"),
    *(
        "local",
        "oficina",
        "office",
        "room",
        "puerta",
        "door",
        "depto",
        "dpto",
        "izq",
        "dcha",
        "bajo",
        "stock",
    ),
}


class Reading(NamedTuple):
    """One way to split an address."""

    street: str
    number: str | None
    towns: frozenset[str]
    strays: bool  # words that may name a town which is not on the map
    whole: bool  # no unknown word touches the street's name


class Found(NamedTuple):
    house: House
    reading: Reading
    slips: int
    confirmed: int  # how many of the towns and postcodes named hold the house

    @property
    def rank(self) -> tuple[bool, bool, int, int, bool, int]:
        elsewhere = bool(self.reading.towns) and not self.confirmed
        in_a_run = "-" in self.house.number and "-" not in self.house.number_key  # 18 as part of 14-20
        whole, street = self.reading.whole, self.reading.street
        return not whole, elsewhere, self.slips, -self.confirmed, in_a_run, -len(street)


class Matcher:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._streets = set(gazetteer.street_keys())
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for key in sorted(self._streets):
            self._by_length[len(key)].append(key)
        self._towns = Towns(gazetteer)
        self._similar = cache(self._similar_streets)
        self._spread = cache(self._in_several_towns)

    def match(self, address: str, *, offer: bool = True) -> Match:
        """Without `offer`, no time goes into candidates for an address that stays in doubt."""
        readings = list(self._readings(address_words(address)[:MOST_WORDS]))
        known = [reading for reading in readings if reading.street in self._streets]
        found = self._houses([(reading, reading.street, 0) for reading in known])
        # A street that exists is never taken for a slip of another.
        if not any(reading.whole and reading.number for reading in known):
            slips = OFFERED_SLIPS if offer else 1
            whole = [reading for reading in readings if reading.whole]
            near = [(each, *close) for each in whole for close in self._similar(each.street, slips)]
            found += self._houses(near)
        found.sort(key=lambda each: each.rank)
        if found and not self._doubt(found[0], found):
            return Match(self._candidate(found[0].house), [])
        if not offer:
            return Match(None, [])
        offers = [self._candidate(each.house, self._doubt(each, found)) for each in found[: OFFERED * 3]]
        offers += self._along_streets(readings)
        distinct: list[Candidate] = []
        for each in offers:
            if all(metres_between(each.point, other.point) > ONE_BUILDING_M for other in distinct):
                distinct.append(each)
        return Match(None, distinct[:OFFERED])

    def _readings(self, words: list[str]) -> Iterator[Reading]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
                if words[end - 1] == BREAK:
                    break
                if not all(map(_is_number, words[start:end])):
                    yield from self._with_street(words, start, end)

    def _with_street(self, words: list[str], start: int, end: int) -> Iterator[Reading]:
        """The number comes after the street, or before it, or not at all."""
        before, street, after = words[:start], name_key(words[start:end]), words[end:]
        following = after[1:] if after[:1] == [BREAK] else after
        leading = before[:-1] if before[-1:] == [BREAK] else before
        if following and _is_number(following[0]):
            yield self._reading(street, following[0], before, following[1:], self._ends_name(before))
        if leading and _is_number(leading[-1]):
            whole = self._ends_name(leading[:-1]) and self._starts_name(after)
            yield self._reading(street, leading[-1], leading[:-1], after, whole)
        if street in self._streets and street not in self._towns.keys:
            yield self._reading(street, None, before, after, self._ends_name(before))

    def _ends_name(self, before: list[str]) -> bool:
        return (
            not before
            or before[-1] == BREAK
            or before[-1] in self._towns.keys
            or not INDOORS.isdisjoint(before[-2:-1])
        )

    def _starts_name(self, after: list[str]) -> bool:
        if not after or after[0] == BREAK or after[0] in INDOORS:
            return True
        return any(name_key(after[:length]) in self._towns.keys for length in (1, 2, 3))

    def _reading(
        self, street: str, number: str | None, before: list[str], after: list[str], whole: bool
    ) -> Reading:
        towns: set[str] = set()
        strays = False
        words = [*before, BREAK, *after] if whole else []
        position = 0
        while position < len(words):
            length, town = self._town_at(words, position)
            if town and not self._towns.is_region(town):
                towns.add(town)
            elif not town and position > len(before):
                strays |= len(words[position]) > 3 and words[position] not in INDOORS
            position += length
        return Reading(street, number, frozenset(towns), strays, whole)

    def _town_at(self, words: list[str], position: int) -> tuple[int, str | None]:
        for length in (4, 3, 2, 1):
            name = words[position : position + length]
            if BREAK not in name and name_key(name) in self._towns.keys:
                return length, name_key(name)
        return 1, self._towns.misspelt(words[position])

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
        point = house.lat, house.lon
        return sum(self._towns.holds(town, point, house.city, house.postcode) for town in reading.towns)

    def _doubt(self, one: Found, found: list[Found]) -> str | None:
        reading = one.reading
        if not reading.whole:
            return "only part of the street's name matches"
        if reading.towns and not one.confirmed:
            return "not in the town given"
        if reading.strays and not one.confirmed:
            return "the town given is not on the map"
        if one.slips and not self._only_slip(one):
            return "the street is spelt differently"
        point = one.house.lat, one.house.lon
        rivals = (each.house for each in found if each is not one and each.rank[:-1] <= one.rank[:-1])
        if any(metres_between(point, (rival.lat, rival.lon)) > ONE_BUILDING_M for rival in rivals):
            return "this address is in more than one place"
        if not one.confirmed and self._spread(one.house.street_key):
            return "no town was given, and the street is in several"
        return None

    def _in_several_towns(self, key: str) -> bool:
        """Maps lack many numbers, so the one house that matches may be in the wrong town."""
        spots: list[House | Street] = [*self._gazetteer.houses(key), *self._gazetteer.streets(key)]
        towns = (self._towns.nearest((spot.lat, spot.lon)) for spot in spots)
        names = (town.name for town in towns if town)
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
        nearest = None if house.city else self._towns.nearest((house.lat, house.lon))
        town = house.city or (nearest and nearest.name)
        label = ", ".join(filter(None, [f"{house.street} {house.number}".strip(), town]))
        return Candidate(label=label, lat=house.lat, lon=house.lon, source="map", doubt=doubt)


def _is_number(word: str) -> bool:
    return word[0].isdigit()


def _numbers_apart(first: str, second: str) -> int:
    one, other = (int(digits[0]) if (digits := re.match(r"\d{1,6}", each)) else 0 for each in (first, second))
    return abs(one - other) + 10 * ((one - other) % 2)  # odd and even are on opposite sides
