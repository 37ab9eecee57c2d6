"""Days of the week in the languages of the import."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from dispatch.core.weekdays import Language, codes_of, read_weekdays, spellings
from dispatch.importing.vocabulary import by_language
from dispatch.places.folding import fold

_SPANS = {"every_day": range(7), "working_week": range(5), "weekend": range(5, 7)}


@cache
def _languages() -> list[Language]:
    return [
        Language(
            spellings(said["weekdays"])
            | {short: day for day, short in enumerate(said.get("short_days", ()))},
            {phrase: span for role, span in _SPANS.items() for phrase in said.get(role, ())},
            [*said["to"], *said.get("through", ())],
            {
                word
                for role in ("and", "from", "in_dates", "article", "beside_days")
                for word in said.get(role, ())
            },
        )
        for said in by_language("time")
    ]


def _read(cell: str, language: Language) -> frozenset[int]:
    text = re.sub(r"-feiras?\b", "", fold(cell))
    for phrase in language.through:  # t/m is one word
        text = text if phrase.isalpha() else text.replace(phrase, "-")
    return read_weekdays(text, language)


def _understood(cells: Collection[str], language: Language) -> dict[str, frozenset[int]]:
    read = {}
    for cell in cells:
        with suppress(ValueError):
            read[cell] = _read(cell, language)
    return read


class WeekdayColumn:
    """Its cells together show the language, since Do is a German Thursday and a Spanish Sunday."""

    def __init__(self, cells: Collection[str]) -> None:
        filled = {cell for cell in cells if 0 < len(cell) <= 200}
        readings = [(language, _understood(filled, language)) for language in _languages()]
        most = max(len(read) for _, read in readings)
        self._all = [read for _, read in readings]
        self._likely = [(language, read) for language, read in readings if len(read) == most]
        self.share = len({cell for read in self._all for cell in read}) / max(len(filled), 1)

    def read(self, cell: str) -> list[str]:
        found = {read[cell] for _, read in self._likely if cell in read}
        found = found or {read[cell] for read in self._all if cell in read}
        if len(found) > 1:
            raise ValueError("means other days in other languages; write the days out")
        if found:
            return codes_of(found.pop())
        said = set(re.findall(r"\w+", fold(cell)))  # so that the word which the error names is the wrong one
        nearest = max((language for language, _ in self._likely), key=lambda each: len(said & {*each.days}))
        return codes_of(_read(cell[:200], nearest))
