"""A header as words, each with its roles: "Lieferzeitfenster Start" is shipping, window, start."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dispatch.importing.values.numbers import CUBIC_METRES, KILOGRAMS, MINUTES
from dispatch.importing.vocabulary import roles_by_word, words
from dispatch.places.folding import fold

Roles = frozenset[str]

LONGEST = 100
LONGEST_PHRASE = 5
SHORTEST_MISSPELT = 6
SHORTEST_STEM = 5  # that counts in a compound whose other part is unknown
UNKNOWN: Roles = frozenset()

_BRACKETS = re.compile(r"[(\[].*?[)\]]")
_NUMBERED = re.compile(r" \(column \d+\)$")
_ENDINGS = ("", "s", "es", "n", "en", "e")
# Corrections are stored under keys without these words, so the set cannot change.
_NOT_IN_KEYS = {"de", "del", "la", "of", "in", "en", "the", "optional", "required", "opcional"}


class Header(tuple[Roles, ...]):
    """The roles of each of its words."""

    @cached_property
    def roles(self) -> Roles:
        return UNKNOWN.union(*self)

    @property
    def understood(self) -> bool:
        """It has no unknown word."""
        return all(self)

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    def says(self, *roles: str) -> bool:
        """By a word that can mean nothing but these."""
        return any(word and word <= {*roles, "count", "distance"} for word in self)


def header_key(text: str) -> str:
    return "".join(word for word in _split(text[:80], r"(?<=\d)(?=[A-Za-z])") if word not in _NOT_IN_KEYS)


def is_repeated(text: str) -> bool:
    """The table has numbered it, to tell it from an earlier column of that name."""
    return bool(_NUMBERED.search(text))


@lru_cache(maxsize=4096)
def plain_words(text: str) -> list[str]:
    text = re.sub(r"(?<=\.)Del(?=[A-Z])", "Delivery", text)  # in "Order.DelName" it is not the Spanish word
    text = re.sub(r"['’]s\b", "", _NUMBERED.sub("", text)[:LONGEST].replace("º", "° ").replace("³", "3"))
    return _split(text, r"(?<=\d)(?=[A-Za-z]{3})|(?<=[A-Za-z]{3})(?=\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def _split(text: str, gaps: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", fold(re.sub(rf"(?<=[a-z])(?=[A-Z])|{gaps}", " ", text)))


@lru_cache(maxsize=4096)
def read_header(text: str) -> Header:
    table, _, name = text.partition(" - ")  # "Order - Date of delivery" holds no "order date"
    parts = (table, name) if plain_words(name)[1:] else (text,)
    found = [word for part in parts for word in _phrases(plain_words(part))]
    if re.search(r"[$€£]", text):
        found = [frozenset({"cash"}) if "collect" in word else word for word in found]
    if len(found) > 1 and "number" in found[0]:
        found[0] |= {"count"}  # "No. of boxes", but not "Box no."
    return Header(found)


def without_remarks(text: str) -> str:
    """Brackets hold a hint, unless they say whose the column is or may name a unit."""
    whole, rest = read_header(text), _BRACKETS.sub(" ", text)
    if whole.has("type") and "/" in text:  # it lists the values
        return rest
    return text if whole.has("billing", "pickup", "weight", "volume", "duration", "service") else rest


def _phrases(parts: list[str]) -> Iterator[Roles]:
    known, small = _index(), words("header", "small")
    at = 0
    while at < len(parts):
        for end in range(min(len(parts), at + LONGEST_PHRASE), at + 1, -1):
            span = parts[at:end]
            inner = [span[0], *(word for word in span[1:-1] if word not in small), span[-1]]
            if roles := _known("".join(span)) or _known("".join(inner)):
                yield roles
                at = end
                break
        else:
            word, at = parts[at], at + 1
            if at == 1 < len(parts) and word in words("header", "shipping_prefix"):
                yield frozenset({"shipping"})
            elif word not in small:
                yield from _word(word)
            elif word in known and (at == len(parts) or (at, word) == (1, "y")):
                yield known[word]


def _known(word: str) -> Roles | None:
    known = _index()
    stems = (word.removesuffix(ending) for ending in _ENDINGS)
    return next(
        (known[stem] for stem in stems if stem in known and (len(stem) > 3 or word in (stem, f"{stem}s"))),
        None,
    )


def _word(word: str) -> tuple[Roles, ...]:
    if roles := _known(word):
        return (roles,)
    return _compound(word) or _misspelt(word) or _half_known(word) or (UNKNOWN,)


@lru_cache(maxsize=4096)
def _compound(word: str) -> tuple[Roles, ...]:
    """The known words that make it up, with the longest first."""
    for cut in range(min(len(word) - 2, 25), 2, -1):
        if first := _known(word[:cut]):
            rest = word[cut:]
            last = _known(rest) if len(rest) > 2 or rest in ("nr", "no", "id", "kg") else None
            if others := (last,) if last else _compound(rest):
                return first, *others
    return ()


def _misspelt(word: str) -> tuple[Roles, ...]:
    """One slip, but not in the first letter: height is not weight."""
    if len(word) < SHORTEST_MISSPELT or not word.isalpha():
        return ()
    close = process.extract(word, _long_words(word[0]), scorer=OSA.distance, score_cutoff=1)
    found = [_index()[name] for name, _, _ in close]
    return (shared,) if found and (shared := frozenset.intersection(*found)) else ()


def _half_known(word: str) -> tuple[Roles, ...]:
    for cut in range(3, len(word) - SHORTEST_STEM + 1):
        if last := _index().get(word[cut:]):
            return UNKNOWN, last
    for cut in range(len(word) - 3, SHORTEST_STEM, -1):
        if first := _index().get(word[:cut]):
            return first, UNKNOWN
    return ()


@cache
def _long_words(initial: str) -> list[str]:
    return [word for word in _index() if word[0] == initial and len(word) >= SHORTEST_MISSPELT]


@cache
def _index() -> dict[str, Roles]:
    """Roles by word, and by phrase with its spaces left out."""
    small = words("header", "small")
    index: dict[str, set[str]] = defaultdict(set)
    for phrase, roles in roles_by_word("header").items():
        first, *rest = phrase.split()
        inner = [word for word in rest[:-1] if word not in small]
        for key in ("".join([first, *rest]), "".join([first, *inner, *rest[-1:]])):
            index[key] |= roles - {"small"}
    for role, units in {"kg": KILOGRAMS, "minutes": MINUTES, "m3": CUBIC_METRES}.items():
        for unit in units:
            index[unit].add(role)
    return {key: frozenset(roles) for key, roles in index.items() if roles}
