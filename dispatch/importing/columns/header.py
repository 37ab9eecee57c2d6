"""What a column's header says: its field, and the unit of its numbers."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dispatch.importing.values.numbers import KILOGRAMS, MINUTES, Units
from dispatch.importing.vocabulary import ITEMS, LOADS, NAMES, Kind
from dispatch.places.folding import fold

LOAD = "load"  # kilograms or units: the header does not say
WEIGHT_FIELDS = {"deliveries": "weight_kg", "vehicles": "capacity_kg"}
COUNT_FIELDS = {"deliveries": "units", "vehicles": "capacity_units"}
LONGEST = 80
SHORTEST_MISSPELT = 6

_SMALL_WORDS = {"de", "del", "la", "of", "in", "en", "the", "optional", "required", "opcional"}
_BRACKETS = re.compile(r"[(\[].*?[)\]]")


class Meaning(NamedTuple):
    field: str
    rank: int  # lower is the likelier name


def header_words(header: str) -> list[str]:
    split = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[A-Za-z])", " ", header[:LONGEST])
    return [word for word in re.findall(r"[^\W_]+|#", fold(split)) if word not in _SMALL_WORDS]


def header_key(header: str) -> str:
    return "".join(header_words(header))


def units_of(field: str) -> Units:
    return KILOGRAMS if field.endswith("_kg") else MINUTES if field.endswith("_min") else {}


def unit_in(header: str, field: str) -> str | None:
    units = units_of(field)
    return next((word for word in reversed(header_words(header)) if word in units), None)


def is_item(header: str) -> bool:
    return header_key(header) in map(header_key, ITEMS.split(","))


@lru_cache(maxsize=4096)
def meaning(kind: Kind, header: str) -> Meaning | None:
    if len(header) > LONGEST:
        return None
    names = _names(kind)
    plain = _BRACKETS.sub(" ", fold(header))
    found = names.get(header_key(header)) or _with_unit(kind, header_words(header))
    if not found and (found := names.get(header_key(plain))) and units_of(found.field):
        # What is in the brackets may be a unit that is unknown here.
        return found if unit_in(header, found.field) else None
    if not found and "." in header.strip("."):  # a nested JSON field
        last = meaning(kind, header.rpartition(".")[2])
        found = last and last._replace(rank=last.rank + 100)
    return found or _misspelt(kind, header_key(plain))


def _with_unit(kind: Kind, words: list[str]) -> Meaning | None:
    for units in (KILOGRAMS, MINUTES):
        rest = [word for word in words if word not in units]
        if len(rest) == len(words):
            continue
        found = _names(kind).get("".join(rest))
        unnamed = rest in ([], ["total"], ["max"]) and len("".join(words)) > 1
        if units is KILOGRAMS and kind in WEIGHT_FIELDS and (unnamed or (found and found.field == LOAD)):
            return Meaning(WEIGHT_FIELDS[kind], 50)
        if found and units_of(found.field) is units:
            return found
        if units is MINUTES and kind == "deliveries" and rest in ([], ["time"], ["tiempo"], ["stop"]):
            if any(MINUTES.get(word) == 1 and word != "m" for word in words):
                return Meaning("service_min", 50)
        elif units is MINUTES and kind == "vehicles" and rest == ["max"]:
            return Meaning("max_work_min", 50)
    return None


def _misspelt(kind: Kind, key: str) -> Meaning | None:
    """One slip, but not in the first letter (height is not weight) nor in a number."""
    if len(key) < SHORTEST_MISSPELT or not key.isalpha():
        return None
    names = _names(kind)
    close = process.extract(key, list(names), scorer=OSA.distance, score_cutoff=1)
    found = [
        names[name]
        for name, _, _ in close
        if name[0] == key[0] and name.isalpha() and len(name) >= SHORTEST_MISSPELT
    ]
    return Meaning(found[0].field, 200) if len({each.field for each in found}) == 1 else None


@cache
def _names(kind: Kind) -> dict[str, Meaning]:
    names: dict[str, Meaning] = {}
    for field, spellings in {**NAMES[kind], LOAD: LOADS[kind]}.items():
        for rank, spelling in enumerate(spellings.split(",")):
            names.setdefault(header_key(spelling), Meaning(field, rank))
        if field != LOAD:
            names.setdefault(header_key(field), Meaning(field, -1))
    names.pop("", None)
    return names
