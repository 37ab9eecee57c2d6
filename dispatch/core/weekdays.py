"""Days of the week, as they are typed and shown."""

import datetime
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, NamedTuple, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from data.records.weekdays import CODES as CODES
from data.records.weekdays import code_on as code_on
from data.records.weekdays import weekday_of as weekday_of
from dispatch.core.arguments import listed
from dispatch.core.clock import days_after

NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

Value = TypeVar("Value")

_WORD = re.compile(r"[^\s,;/|+&.()-]+|-")


class Language(NamedTuple):
    """Its words are folded."""

    days: Mapping[str, int]  # Monday is 0
    spans: Mapping[str, range]  # words for several days
    through: Collection[str]
    fillers: Collection[str]


def spellings(names: Iterable[str]) -> dict[str, int]:
    """Each day's name, its plural, and each beginning that no other day has."""
    names = list(names)
    starts = {f"{name}s"[:length] for name in names for length in range(1, len(name) + 2)}
    days = {start: [n for n, name in enumerate(names) if f"{name}s".startswith(start)] for start in starts}
    return {start: found[0] for start, found in days.items() if len(found) == 1}


_ENGLISH = Language(
    spellings(NAMES),
    {"daily": range(7), "weekdays": range(5), "weekends": range(5, 7)},
    ("to",),
    ("and",),
)


class UnknownDayError(ValueError):
    def __init__(self, word: str) -> None:
        super().__init__(f"has '{word[:30]}', which is not a weekday; write it like Mon,Wed,Fri or Mon-Sat")


def read_weekdays(text: str, language: Language = _ENGLISH) -> frozenset[int]:
    """A span may run over the weekend, as Sat-Mon does. Mon-Wed-Fri is a list."""
    text = text.casefold().replace("–", "-")
    for phrase, span in language.spans.items():
        text = re.sub(rf"\b{re.escape(phrase)}\b", f",{CODES[span[0]]}!-{CODES[span[-1]]}!,", text)
    known = {**language.days, **{f"{code}!": day for day, code in enumerate(CODES)}}
    chains: list[list[int]] = []
    joined = False
    for word in _WORD.findall(text):
        if word in known:
            chains += [] if joined else [[]]
            chains[-1].append(known[word])
            joined = False
        elif word == "-" or word in language.through:
            joined = bool(chains)
        elif word not in language.fillers:
            raise UnknownDayError(word)
    if joined or not chains:
        raise ValueError("should name weekdays, like Mon,Wed,Fri or Mon-Sat")
    return frozenset(day for chain in chains for day in (days_through(*chain) if len(chain) == 2 else chain))


def days_through(first: int, last: int) -> list[int]:
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def codes_of(days: Iterable[int]) -> list[str]:
    return [CODES[day] for day in sorted(days)]


def shown_weekdays(codes: Iterable[str]) -> str:
    """`Mon-Sat`, or `Mon,Wed,Fri`."""
    days = sorted(map(CODES.index, codes))
    names = [CODES[day].title() for day in days]
    in_a_row = len(days) > 2 and days[-1] - days[0] < len(days)
    return f"{names[0]}-{names[-1]}" if in_a_row else ",".join(names)


def shown_day_choices(choices: Iterable[Iterable[str]]) -> str:
    """`Mon,Thu or Tue,Fri`."""
    return " or ".join(map(shown_weekdays, choices))


def shown_shifts(shifts: Mapping[str, str]) -> str:
    """`Fri 07:00-15:00, Sat 08:00-12:00`."""
    return ", ".join(f"{weekday.title()} {shift}" for weekday, shift in shifts.items())


def week_around(date: str) -> list[str]:
    """Return the dates of its week, from Monday to Sunday."""
    return [days_after(date, day - weekday_of(date)) for day in range(7)]


def day_in_words(date: str) -> str:
    """`Thursday 7 January`."""
    day = datetime.date.fromisoformat(date)
    return f"{day:%A} {day.day} {day:%B}"


def for_each_weekday(given: Mapping[str, Value]) -> dict[str, Value]:
    """Spell out a mapping whose keys name weekdays, such as `Sat` or `Mon-Thu`, with a code for each key."""
    pairs = [(day, value) for days, value in given.items() for day in read_weekdays(days)]
    if len(by_day := dict(pairs)) < len(pairs):
        raise ValueError("should name each weekday once")
    return {CODES[day]: by_day[day] for day in sorted(by_day)}


def _split_choices(given: object) -> object:
    return re.split(r"(?i)\s+or\s+|;", given) if isinstance(given, str) else given


def _distinct_choices(choices: list[list[str]]) -> list[list[str]]:
    return [list(each) for each in dict.fromkeys(map(tuple, choices))]


def _codes(texts: list[str]) -> list[str]:
    return codes_of(read_weekdays(",".join(texts)))


Weekdays = Annotated[
    list[Annotated[str, Field(max_length=200)]],
    Field(max_length=20),
    BeforeValidator(listed),
    AfterValidator(_codes),
    WithJsonSchema({"type": "array", "items": {"type": "string", "enum": list(CODES)}}),
]
DayChoices = Annotated[
    list[Weekdays], Field(max_length=35), BeforeValidator(_split_choices), AfterValidator(_distinct_choices)
]
