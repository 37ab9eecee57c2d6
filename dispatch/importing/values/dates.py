"""Dates as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal

from dispatch.importing.vocabulary import any_of, lists, words
from dispatch.places.folding import fold

DateOrder = Literal["dmy", "mdy"]

_MONTH_NAMES = {
    (name[:length], number)
    for language in lists("time", "months")
    for number, names in enumerate(language, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_MONTH = {name: number for name, number in _MONTH_NAMES if name != "jui"}  # juin or juillet
WEEKDAYS = {name[:length] for name in words("time", "weekdays") for length in (2, 3, 4, 5, len(name))}
_FILLERS = WEEKDAYS | words("time", "in_dates")
_WITH_TIME = re.compile(
    rf"(?P<day>.{{6,}}?),?(?:t| | - | a las | {any_of('time', 'article')} | a )"
    r"(?P<clock>\d{1,2}(?:[:h]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.? ?m\.?)?| ?[ap]\.? ?m\.?))(?: uhr)?"
    r" ?(?P<zone>z|utc|gmt|[-+](?:0\d|1[0-4])(?::?\d\d)?|[a-z]{1,2}[sde]t)?"
)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_YEARS = range(2000, 2100)


class AmbiguousDateError(ValueError):
    def __init__(self, day_first: date, month_first: date) -> None:
        super().__init__("could have the day or the month first")
        self.readings: dict[DateOrder, date] = {"dmy": day_first, "mdy": month_first}


def split_moment(cell: str, zone: tzinfo | None = None) -> tuple[str, str | None]:
    """The date's text and the time's, if it has one.

    A time in UTC, which is how programs write an instant, becomes the time in `zone`. Any other offset
    is taken to be that of the place of delivery, so its clock time stands.
    """
    text = fold(cell)
    instant = None
    if re.fullmatch(r"[1-3]\d{9}(\d{3})?", text):
        instant = datetime.fromtimestamp(int(text[:10]), zone)
    elif re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        instant = _EXCEL_EPOCH + timedelta(seconds=round(days * 86400))
        if days.is_integer():
            return instant.date().isoformat(), None
    elif match := _WITH_TIME.fullmatch(text):
        if re.fullmatch(r"z|utc|gmt|[-+][0:]+", match["zone"] or ""):
            with suppress(ValueError, OverflowError, OSError):
                utc = datetime.fromisoformat(f"{match['day']}T{match['clock']}+00:00")
                # Midnight in UTC is how programs write a date that has no time.
                instant = utc if utc.time() == time() else utc.astimezone(zone)
        if instant is None:
            return match["day"], match["clock"]
    return (instant.date().isoformat(), f"{instant:%H:%M:%S}") if instant else (text, None)


def split_periods(cell: str) -> list[list[str]]:
    """Dates in a list, each alone or as the two ends of a period."""
    parts = re.split(r"[;|\n]|,(?! ?\d{4}\s*(?:[,;]|$))", cell[:2000])
    through = "|".join(["-", *words("time", "to")])
    return [re.split(f" (?:{through}) ", fold(part)) for part in parts if part.strip()]


def order_shown(cells: Iterable[str]) -> set[DateOrder]:
    """The orders that some cell proves, as 15/3/2027 does. Failing that, 3.9.2027 has the day first."""
    days = {split_moment(cell)[0] for cell in cells}
    proved = {order for reading in map(_readings, days) if len(reading) == 1 for order in reading}
    dotted = any(re.search(r"(?<![\d.])\d\d?\. ?\d\d?\.", day) for day in days)
    return proved or ({"dmy"} if dotted else set())


def read_date(cell: str, order: DateOrder | None, near: date | None = None) -> date:
    """A date without a year is read only `near` another, in the year that brings it nearest."""
    text = split_moment(cell)[0]
    readings = _readings(text)
    if not readings and near:
        for year in (near.year - 1, near.year, near.year + 1):
            found = _readings(f"{text} {year}").items()
            readings |= {way: day for way, day in found if abs((day - near).days) <= 183}
    if not readings:
        raise ValueError("is not a date; write it like 2027-03-15")
    if order:
        if order not in readings:
            raise ValueError(f"does not have the {'day' if order == 'dmy' else 'month'} first")
        return readings[order]
    if len(set(readings.values())) > 1:
        raise AmbiguousDateError(readings["dmy"], readings["mdy"])
    return next(iter(readings.values()))


def _readings(text: str) -> dict[DateOrder, date]:
    """The date under each order that makes it one. A spelling that fixes the order reads alike under both."""
    if re.search(r"\d:\d", text):  # 10:30:00 is not 30 October 2000
        return {}
    if re.fullmatch(r"20\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    parts = re.findall(r"\d+|[^\W\d]+", text)
    numbers = [int(word) for word in parts if word.isdecimal() and len(word) <= 4]
    months = [_MONTH[word] for word in parts if word in _MONTH]
    if len(numbers) + sum(word in _MONTH or word in _FILLERS for word in parts) != len(parts):
        return {}
    if months and len(numbers) == 2:
        day, year = numbers[::-1] if numbers[0] > 31 else numbers
        day_first = month_first = year, months[-1], day  # "mar" may also be martes, which comes first
    elif len(numbers) != 3:
        return {}
    elif numbers[0] > 31:
        day_first = month_first = numbers[0], numbers[1], numbers[2]
    else:
        day_first, month_first = (numbers[2], numbers[1], numbers[0]), (numbers[2], numbers[0], numbers[1])
    readings: dict[DateOrder, date | None] = {"dmy": _date(*day_first), "mdy": _date(*month_first)}
    return {order: reading for order, reading in readings.items() if reading}


def _date(year: int, month: int, day: int) -> date | None:
    year += 2000 if year < 100 else 0
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None
