"""The ways to split an address into a street, a number and towns."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dispatch.places.spelling import BREAK, name_key

LONGEST_NAME = 7  # words
MOST_WORDS = 30
# What may follow a number without naming another street or town.
INDOORS = {
    *("apt", "apto", "apartment", "apartamento", "flat", "unit", "suite", "ste", "floor", "piso", "nivel"),
    *("local", "oficina", "office", "room", "puerta", "door", "depto", "dpto", "izq", "dcha", "bajo"),
    *("stock", "top", "tur", "stiege", "wohnung", "whg", "etage", "og", "eg", "hinterhaus", "eingang"),
    *("as", "asunto", "bst", "lgh", "rappu", "porras", "krs", "lok", "bus", "boite", "appt", "appartement"),
    *("escalier", "batiment", "scala", "interno", "piano", "andar", "bloco", "escalera", "portal"),
}


class Reading(NamedTuple):
    """One way to split an address."""

    street: str
    number: str | None
    towns: frozenset[str]
    strays: bool  # words that may name a town which is not known
    whole: bool  # no unknown word touches the street's name


@dataclass(frozen=True)
class Reader:
    """It knows streets and places (towns, postcodes and regions) by their keys."""

    streets: Container[str]
    places: Container[str]
    is_region: Callable[[str], bool]
    misspelt_town: Callable[[str], str | None] = lambda word: None

    def readings(self, words: list[str]) -> Iterator[Reading]:
        words = words[:MOST_WORDS]
        for start, end in name_spans(words):
            yield from self._with_street(words, start, end)

    def towns_in(self, words: list[str]) -> tuple[frozenset[str], list[int]]:
        """The towns and postcodes named, and the positions of the words that name no place."""
        towns, others, position = set(), [], 0
        while position < len(words):
            length, place = self._place_at(words, position)
            if place and not self.is_region(place):
                towns.add(place)
            elif not place and words[position] != BREAK:
                others.append(position)
            position += length
        return frozenset(towns), others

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
        if street in self.streets and street not in self.places:
            yield self._reading(street, None, before, after, self._ends_name(before))

    def _ends_name(self, before: list[str]) -> bool:
        if not before or before[-1] == BREAK:
            return True
        return before[-1] in self.places or not INDOORS.isdisjoint(before[-2:-1])

    def _starts_name(self, after: list[str]) -> bool:
        if not after or after[0] == BREAK or after[0] in INDOORS:
            return True
        return any(name_key(after[:length]) in self.places for length in (1, 2, 3))

    def _reading(
        self, street: str, number: str | None, before: list[str], after: list[str], whole: bool
    ) -> Reading:
        words = [*before, BREAK, *after] if whole else []
        towns, others = self.towns_in(words)
        strays = any(at > len(before) and len(words[at]) > 3 and words[at] not in INDOORS for at in others)
        return Reading(street, number, towns, strays, whole)

    def _place_at(self, words: list[str], position: int) -> tuple[int, str | None]:
        for length in (4, 3, 2, 1):
            name = words[position : position + length]
            if BREAK not in name and name_key(name) in self.places:
                return length, name_key(name)
        return 1, self.misspelt_town(words[position])


def name_spans(words: list[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of words that could be a name."""
    for start in range(min(len(words), MOST_WORDS)):
        for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
            if words[end - 1] == BREAK:
                break
            if not all(map(_is_number, words[start:end])):
                yield start, end


def _is_number(word: str) -> bool:
    return word[0].isdigit()
