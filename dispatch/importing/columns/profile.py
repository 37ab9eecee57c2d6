"""What a column's values look like. A rule names one of these properties to check a vague header."""

import re
from collections.abc import Callable
from datetime import date
from functools import cached_property
from itertools import islice
from typing import get_args

from data.records.orders import Turn
from dispatch.importing.values import numbers, states, times
from dispatch.importing.values.dates import AmbiguousDateError, read_date, split_moment
from dispatch.importing.values.slots import split_slot
from dispatch.importing.vocabulary import any_of, words
from dispatch.places.coordinates import is_point
from dispatch.places.folding import fold

SAMPLED = 60  # different values
LONGEST = 300
MIDNIGHT = re.compile(r"0?0:00(:00(\.0+)?)?|12:00(:00)? ?am")
_LEAP_SUMMER = date(2028, 7, 1)
_STREET = re.compile(rf"{any_of('cell', 'street')}\b")
_MONEY = re.compile(
    r"[$€£]|\b(?:chf|eur|usd|gbp)\b|^-?[\d.,' ]+[.,]\d\d$"
    r"|^[a-z]{2}\d\d[\d a-z]{12,}$|[*x]{4} ?\d{4}$|^(?:\d{4} ?){4}$"
)


class Profile:
    def __init__(self, cells: list[str]) -> None:
        self._cells = cells
        filled = (cell for cell in dict.fromkeys(cells) if not states.is_nothing(cell))
        self.values = [cell[:LONGEST] for cell in islice(filled, SAMPLED)]

    def passes(self, check: str) -> bool:
        name = check.removeprefix("not_")
        return not check or bool(getattr(self, name)) == (name == check)

    def most(self, test: Callable[[str], object]) -> bool:
        passed = sum(_passes(test, value) for value in self.values)
        return passed > 0 and passed * 2 >= len(self.values)

    def every(self, test: Callable[[str], object]) -> bool:
        return bool(self.values) and all(_passes(test, value) for value in self.values)

    def _like(self, pattern: str) -> bool:
        return self.most(lambda value: re.fullmatch(pattern, fold(value)))

    @property
    def varied(self) -> bool:
        return len(self.values) > 1

    @cached_property
    def text(self) -> bool:
        return self.most(lambda value: re.search(r"[^\W\d]{2}", value)) and not self.flags and not self.counts

    @cached_property
    def names(self) -> bool:
        return self.text and not self.streets

    @cached_property
    def codes(self) -> bool:
        """Not so "2 loaves" or a sentence."""
        return not self.values or (self._like(r"\S+|[^\d\s]+ \S*\d\S*|[\d ]+") and not self.flags_in_words)

    @cached_property
    def serials(self) -> bool:
        return self.every(lambda value: re.fullmatch(r"#\d+|\S*\d{3}\S*", value))

    @cached_property
    def numbered(self) -> bool:
        """Such as "Web shop 7001"."""
        return self.every(lambda value: re.fullmatch(r"\D+ #?\d{3,}", value))

    @cached_property
    def document_numbers(self) -> bool:
        return (
            self.every(lambda value: re.fullmatch(r"[A-Z]{0,4}[-/]?\d{4,12}", value))
            and not self.written_dates
        )

    @cached_property
    def unique(self) -> bool:
        filled = list(filter(None, self._cells))
        return self.codes and not self.written_dates and len(set(filled)) == len(filled)

    @cached_property
    def numbers(self) -> bool:
        return self._like(r"-?[\d.,' ]*\d ?[a-z]{0,10}3?\.?")

    @cached_property
    def counts(self) -> bool:
        return self.most(lambda value: numbers.read_count(value, ".") < 10**5)

    @cached_property
    def few(self) -> bool:
        """Counts that are no item's number."""
        return self.whole and self._like(r"\d\d?([.,]0+)?")

    @cached_property
    def several(self) -> bool:
        """Counts that are no money."""
        return self.few and not self.money

    @cached_property
    def zero_or_one(self) -> bool:
        return self.flags and sum(cell.startswith("1") for cell in self._cells) * 2 <= len(self._cells)

    @cached_property
    def zeros(self) -> bool:
        return self.every(lambda value: not value.strip("0.,"))

    @cached_property
    def postcodes(self) -> bool:
        return self.every(
            lambda value: re.fullmatch(r"\d{4,5}(-\d{3,4}| ?[A-Z]{2})?|\w{2,4} \d[A-Z]{2}", value)
        )

    @cached_property
    def proper_names(self) -> bool:
        return self.names and self.most(lambda value: value[0].isupper() and not re.search(r"[\d@]", value))

    @cached_property
    def phrases(self) -> bool:
        return self.text and not self.codes

    @cached_property
    def whole(self) -> bool:
        return self.every(lambda value: re.fullmatch(r"\d+([.,]0{1,2})?", value))

    @cached_property
    def weights(self) -> bool:
        return self.numbers and self.most(
            lambda value: fold(value).lstrip("0123456789.,' ") in numbers.KILOGRAMS
        )

    @cached_property
    def units(self) -> bool:
        return self.most(
            lambda value: any(fold(value) in each for each in (numbers.KILOGRAMS, numbers.PIECES))
        )

    @cached_property
    def money(self) -> bool:
        return self.most(lambda value: _MONEY.search(fold(value)))

    @cached_property
    def maybe_money(self) -> bool:
        """A sum, an account's number or a way to pay. Only a count of a few things is no sum."""
        small = self.whole and self._like(r"\d([.,]0)?") and not self.money
        return (self._like(r"[-+\d.,' ]+") and not small) or any(
            _MONEY.search(fold(value)) or states.mentions(value, "means") for value in self.values
        )

    @cached_property
    def ticked(self) -> bool:
        return any(map(states.is_ticked, self.values))

    @cached_property
    def initials(self) -> dict[str, str]:
        """The kinds of stop by their letters, if the column has just such a pair, as D and C."""
        letters = set(map(fold, self.values))
        pairs = (pair.split() for pair in words("cell", "initials"))
        found = next((pair for pair in pairs if set(pair) == letters), ())
        return dict(zip(found, ("delivery", "pickup"), strict=False))

    @cached_property
    def durations(self) -> bool:
        return self._like(r"(\d{1,2}|1[0-8]0)([.,]\d)?|\d+ ?(min|s)\w*|0?0:\d\d(:00)?")

    @cached_property
    def elapsed(self) -> bool:
        """Durations, which may be in seconds."""
        return self.durations or self.every(lambda value: re.fullmatch(r"[1-9]\d{1,2}0", value))

    @cached_property
    def dates(self) -> bool:
        return self.most(
            lambda value: not re.fullmatch(r"\d\d?[-.:]\d\d?|.*[$€£].*", value) and _is_date(value)
        )

    @cached_property
    def written_dates(self) -> bool:
        """Not so a number that a spreadsheet would show as a date."""
        return self.dates and not self._like(r"[\d.,]{1,6}|\d+([.,]\d+)?")

    @cached_property
    def times(self) -> bool:
        return self.most(lambda value: times.read_clock(split_moment(value)[1] or value))

    @cached_property
    def written_times(self) -> bool:
        """Not so a bare number."""
        return self.times and self.most(lambda value: re.search(r"\d ?[:hu]|[ap]\.? ?m\b", value.lower()))

    @cached_property
    def round_times(self) -> bool:
        """Also 9.30, 0930 and 9, which only their neighbours can tell from other numbers."""
        return (self.written_times and not self.timestamps and not self.dates) or self.every(
            lambda value: re.fullmatch(r"(0?[5-9]|1\d|2[0-3])([.,]?(00|15|30|45)|\.[03])?", value)
        )

    @cached_property
    def clear_windows(self) -> bool:
        """Not so 10-12, which may be a size, or "PM", which may be a person."""
        return (
            self.windows
            and not self.timestamps
            and self.most(
                lambda value: re.search(r"\d", value) and re.search(r"[:a-z]|\d\.\d\d", fold(value))
            )
        )

    @cached_property
    def windows(self) -> bool:
        spans = self.most(lambda value: times.read_windows(split_slot(value).times) is not None)
        untimed = self.every(lambda value: fold(value) in words("time", "any"))
        return spans and not untimed and not self._like(r"[a-z]+\d+")

    @cached_property
    def times_or_windows(self) -> bool:
        return self.times or self.windows

    @cached_property
    def only_times(self) -> bool:
        return (self.written_times or self.windows) and not self.dates

    @cached_property
    def clocks(self) -> list[str]:
        """The times in the values, with or without a date before them."""
        slots = map(split_slot, self.values if self.written_dates or self.written_times else ())
        return [
            slot.times
            for slot in slots
            if (slot.day or not self.dates) and not MIDNIGHT.fullmatch(slot.times)
        ]

    @cached_property
    def timestamps(self) -> bool:
        """Its times are a computer's, such as 16:46, where an appointment would be at 16:45."""
        return any(re.search(r"^\d+[:h](\d[1-46-9]|\d\d:(?!00))", clock) for clock in self.clocks)

    @cached_property
    def methods(self) -> bool:
        return not self.addresses and any(states.mentions(value, "counter") for value in self.values)

    @cached_property
    def priced(self) -> bool:
        return any(re.search(r"[:=] ?\d+[.,]\d\d\b|[$€£]", value) for value in self.values)

    @cached_property
    def degrees(self) -> bool:
        return self.every(lambda value: re.fullmatch(r"-?\d{1,3}[.,]\d{3,}", value))

    @cached_property
    def points(self) -> bool:
        return any(map(is_point, self.values[:20]))

    @cached_property
    def house_numbers(self) -> bool:
        return self._like(r"\d{1,5}[-/ ]?\w{0,3}|\d+\.0|s/?n")

    @cached_property
    def addresses(self) -> bool:
        """A word and a house number, which is not a postcode before its town."""
        return not self.written_dates and not self.times_or_windows and self.most(_is_address)

    @cached_property
    def streets(self) -> bool:
        return self.addresses and self.most(lambda value: len(value) < 100 and _STREET.search(fold(value)))

    @cached_property
    def emails(self) -> bool:
        return self._like(r"\S+@\S+")

    @cached_property
    def phones(self) -> bool:
        return self._like(r"'?\+?[-\d ()./]{7,}") and not self._like(r"\d\d?[-./]\d\d?[-./]20\d\d")

    @cached_property
    def dialled(self) -> bool:
        """Phone numbers that could be no customer's number."""
        return self.phones and self._like(r"'?\+.*|\(?\d+\)?[- ]\d+[- ]\d+.*")

    @cached_property
    def priorities(self) -> bool:
        return self.numbers or any(
            states.role_among(value, tuple(states.PRIORITIES)) for value in self.values
        )

    @cached_property
    def turns(self) -> bool:
        return self.most(lambda value: states.choice_among(value, get_args(Turn)))

    @cached_property
    def vehicle_types(self) -> bool:
        """Each has a way of travel among its words, as "7.5t lorry" has."""
        return self.every(lambda value: states.choice_among(value, states.PROFILES))

    @cached_property
    def some_vehicle_types(self) -> bool:
        return any(states.choice_among(value, states.PROFILES) for value in self.values)

    @cached_property
    def centimetres(self) -> bool:
        """As the heights of vehicles, these bare numbers can have no other unit."""
        return self._like(r"[1-5]\d\d([.,]0)?")

    @cached_property
    def spells_of_work(self) -> bool:
        """Lengths of time up to eight hours, such as 4:30 or "6 h". 11:30 is rather a time of day."""
        return self.most(lambda value: numbers.read_minutes(value, ".", brief=False) <= 8 * 60)

    @cached_property
    def tonnes(self) -> bool:
        return self._like(r"\d\d?([.,]\d\d?)?|[\d.,' ]+(t|kg|lbs?)")

    @cached_property
    def tags(self) -> bool:
        return not self.flags and not self.most(lambda value: re.search(r"(?:[^\s,;|]+ ){3}", value))

    @cached_property
    def flags(self) -> bool:
        return self.every(lambda value: states.read_flag(value) is not None)

    @cached_property
    def flags_in_words(self) -> bool:
        return self.flags and not self.whole and self._like(r"\w\w+")

    @cached_property
    def marks(self) -> bool:
        return self.flags or self.written_dates or self.written_times

    @cached_property
    def states(self) -> bool:
        return any(len(value) > 2 and states.state_of(value) for value in self.values)

    @cached_property
    def closed_states(self) -> bool:
        found = [states.role_among(value, states.STATES) for value in self.values]
        return bool(set(found) - {None, "open"}) and found.count(None) * 2 <= len(found)

    @cached_property
    def plain_states(self) -> bool:
        """Nothing but states, of which one is delivered and one is not."""
        found = {states.role_among(value, states.STATES) for value in self.values}
        vague = any(
            states.mentions(value, "vague") or states.mentions(value, "means") for value in self.values
        )
        return {"open", "delivered"} <= found and None not in found and not vague

    @cached_property
    def stop_types(self) -> bool:
        return bool(self.initials) or any(
            states.role_among(value, states.STOP_TYPES) for value in self.values
        )

    @cached_property
    def mixed_stops(self) -> bool:
        """A few words: one says pickup or will call, or one says delivery and another does not."""
        short = self.values if len(self.values) < 6 and self.every(lambda value: len(value) < 25) else []
        worded = [value for value in short if len(value) > 1]
        plain = [value for value in worded if fold(value) in words("header", "shipping")]
        return (
            self.pickups
            or bool(self.initials)
            or any(states.role_among(value, ("counter",)) for value in worded)
            or any(states.role_among(value, ("pickup",)) for value in worded)
            or (bool(plain) and not self.every(lambda value: states.role_among(value, ("delivery",))))
        )

    @cached_property
    def pickups(self) -> bool:
        found = [states.role_among(value, states.STOP_TYPES) for value in self.values]
        return (
            "pickup" in found
            and (len(found) > 1 or len(self.values[0]) > 2)
            and found.count(None) * 2 <= len(found)
        )


def _passes(test: Callable[[str], object], value: str) -> bool:
    try:
        return bool(test(value))
    except ValueError:
        return False


def _is_date(value: str) -> bool:
    try:
        return bool(read_date(split_slot(value).day or value, None, _LEAP_SUMMER))
    except AmbiguousDateError:
        return True


def _is_address(value: str) -> bool:
    text = fold(value)
    town = re.fullmatch(r"\d{4,5} [^\d,]+", text) and not _STREET.search(text)
    return bool(
        re.search(r"[a-z]{3}", text) and re.search(r"(^| |,|\.)\d", text) and " " in text and not town
    )
