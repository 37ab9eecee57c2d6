"""Finding a shop, hotel, school or firm on the map by its name."""

from collections.abc import Iterator
from functools import cache, cached_property

from rapidfuzz import fuzz, process

from data.places.gazetteer import Gazetteer, Landmark
from dispatch.places.candidates import OFFERED, ONE_BUILDING_M, Candidate
from dispatch.places.coordinates import Point
from dispatch.places.matching.readings import Reader, name_spans
from dispatch.places.matching.towns import Towns
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import BREAK, address_words, firm_key

SHORTEST_PART = 4  # letters, for a part of a name to be worth offering
ALIKE = 85  # of 100


class Landmarks:
    def __init__(self, gazetteer: Gazetteer, towns: Towns, reader: Reader) -> None:
        self._gazetteer, self._towns, self._reader = gazetteer, towns, reader
        self._named = cache(gazetteer.landmarks)

    def spots(self, words: list[str], name: str | None) -> list[Point]:
        """Where the map has the customer's name, or a name that is one line of the address."""
        keys = {firm_key(address_words(name or "")), *map(firm_key, _lines(words))}
        return [each.point for key in keys if self._is_name(key) for each in self._named(key)]

    def named_in(self, words: list[str]) -> Iterator[Candidate]:
        """Beyond doubt only if the address is that name and its town, and the map has the name once."""
        for start, end in sorted(name_spans(words), key=lambda span: span[0] - span[1]):
            if not self._is_name(key := firm_key(words[start:end])) or not (found := self._named(key)):
                continue
            towns, others = self._reader.towns_in([*words[:start], BREAK, *words[end:]])
            several = any(metres_between(found[0].point, each.point) > ONE_BUILDING_M for each in found)
            for each in self._in_town_first(found, towns):
                if towns and not self._in_all(towns, each):
                    yield self._candidate(each, "not in the town given")
                elif others:
                    yield self._candidate(each, "only the name matches")
                elif several:  # a chain, of which the map may lack a branch
                    yield self._candidate(each, "this name is in more than one place")
                else:
                    yield self._candidate(each, None if towns else "no town was given")

    def of_customer(self, words: list[str], name: str | None) -> list[Candidate]:
        """In the town given: a customer may have other premises."""
        key, (towns, _) = firm_key(address_words(name or "")), self._reader.towns_in(words)
        found = [each for each in self._named(key) if self._in_all(towns, each)] if self._is_name(key) else []
        return [self._candidate(each, "only the customer's name matches") for each in found[:OFFERED]]

    def alike(self, words: list[str]) -> list[Candidate]:
        """Those whose name holds the address's first line, or is spelt much like it."""
        line = _lines(words)[0]
        towns, others = self._reader.towns_in(line)
        key = firm_key([line[at] for at in others])
        if len(key) < SHORTEST_PART or key in self._reader.streets:
            return []
        close = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=ALIKE, limit=OFFERED)
        keys = [each for each, _, _ in close] + [each for each in self._keys if key in each]
        found = [each for key in keys[: OFFERED * 20] for each in self._named(key)]
        ranked = self._in_town_first(found, towns | self._reader.towns_in(words)[0])
        return [self._candidate(each, "the name is only alike") for each in ranked]

    @cached_property
    def _keys(self) -> list[str]:
        return sorted(self._gazetteer.landmark_keys(), key=len)

    def _is_name(self, key: str) -> bool:
        """A station or a car park is often called just what its street or town is."""
        return bool(key) and key not in self._reader.places and key not in self._reader.streets

    def _in_all(self, towns: frozenset[str], place: Landmark) -> bool:
        return all(self._towns.holds(town, place.point, place.city, place.postcode) for town in towns)

    def _in_town_first(self, found: list[Landmark], towns: frozenset[str]) -> list[Landmark]:
        return sorted(found, key=lambda each: not self._in_all(towns, each))[: OFFERED * 3]

    def _candidate(self, place: Landmark, doubt: str | None) -> Candidate:
        label = ", ".join(
            filter(None, [place.name, place.address, place.city or self._towns.at(place.point)])
        )
        return Candidate(label=label, lat=place.lat, lon=place.lon, source="map", doubt=doubt)


def _lines(words: list[str]) -> list[list[str]]:
    return [line.split() for line in " ".join(words).split(BREAK)]
