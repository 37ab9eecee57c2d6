"""Dates as people and programs write them, in English and Spanish."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Literal

from dispatch.places.folding import fold

DateOrder = Literal["dmy", "mdy"]

_MONTHS = [
    "january enero",
    "february febrero",
    "march marzo",
    "april abril",
    "may mayo",
    "june junio",
    "july julio",
    "august agosto",
    "september septiembre setiembre",
    "october octubre",
    "november noviembre",
    "december diciembre",
]
_MONTH = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_DIAS = "lunes martes miercoles jueves viernes sabado domingo"
_FILLERS = {"de", "del", "of", "st", "nd", "rd", "th", "o"} | {
    name[:length] for name in f"{_WEEKDAYS} {_DIAS}".split() for length in (3, 4, 5, len(name))
}
_WITH_TIME = re.compile(
    r"(?P<day>.{6,}?),?(?:t| | at | a las )"
    r"(?P<clock>\d{1,2}(?::\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.? ?m\.?)?| ?[ap]\.? ?m\.?))"
    r" ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?"
)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_YEARS = range(2000, 2100)


class AmbiguousDateError(ValueError):
    def __init__(self, day_first: date, month_first: date) -> None:
        super().__init__("could have the day or the month first")
        self.readings: dict[DateOrder, date] = {"dmy": day_first, "mdy": month_first}


def split_moment(cell: str) -> tuple[str, str | None]:
    """The date's text and the time's, if it has one.

    A time in UTC, which is how programs write an instant, becomes this computer's time. Any other
    offset is taken to be that of the place of delivery, so its clock time stands.
    """
    text = fold(cell)
    instant = None
    if re.fullmatch(r"[1-3]\d{9}(\d{3})?", text):
        instant = datetime.fromtimestamp(int(text[:10]))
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
                instant = utc if utc.time() == time() else utc.astimezone()
        if instant is None:
            return match["day"], match["clock"]
    return (instant.date().isoformat(), f"{instant:%H:%M:%S}") if instant else (text, None)


def order_shown(cells: Iterable[str]) -> set[DateOrder]:
    """The orders that some cell proves, as 15/3/2027 does."""
    readings = (_readings(split_moment(cell)[0]) for cell in cells)
    return {order for reading in readings if len(reading) == 1 for order in reading}


def read_date(cell: str, order: DateOrder | None) -> date:
    readings = _readings(split_moment(cell)[0])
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
    if re.fullmatch(r"20\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    words = re.findall(r"\d+|[^\W\d]+", text)
    numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 4]
    months = [_MONTH[word] for word in words if word in _MONTH]
    if len(numbers) + sum(word in _MONTH or word in _FILLERS for word in words) != len(words):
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
