"""The words that tables use, read from one file for each language in `words/`."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Literal

from dispatch.places.folding import fold

Kind = Literal["deliveries", "vehicles", "depots", "results", "standing_orders"]
Importable = Literal[Kind, "zones"]
Section = Literal["header", "cell", "time", "unit", "exchange", "sheet"]

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@cache
def _languages() -> list[dict[str, dict[str, str]]]:
    files = sorted(Path(__file__).with_name("words").glob("*.toml"))
    return [tomllib.loads(file.read_text("utf-8")) for file in files]


def by_language(section: Section) -> list[dict[str, list[str]]]:
    """Each language's entries by role, folded and in their order."""
    return [{role: fold(text).split(", ") for role, text in each[section].items()} for each in _languages()]


def lists(section: Section, role: str) -> list[list[str]]:
    """Each language's entries for a role, in their order."""
    return [language[role] for language in by_language(section) if role in language]


@cache
def words(section: Section, role: str) -> frozenset[str]:
    """In every language, folded, and also with ä written as ae."""
    text = ", ".join(filter(None, (language[section].get(role) for language in _languages())))
    return frozenset(fold(f"{text}, {text.translate(_UMLAUTS)}").split(", ")) - {""}


@cache
def roles_by_word(section: Section) -> dict[str, frozenset[str]]:
    roles = defaultdict(set)
    for role in {role for language in _languages() for role in language[section]}:
        for word in words(section, role):
            roles[word].add(role)
    return {word: frozenset(found) for word, found in roles.items()}


def any_of(section: Section, role: str) -> str:
    """A regular expression, with the longest phrase first."""
    return (
        f"(?:{'|'.join(map(re.escape, sorted(words(section, role), key=lambda word: (-len(word), word))))})"
    )
