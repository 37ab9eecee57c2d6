"""Windows that come with their date, such as "Mon 15/03/2027, 9am-12pm"."""

import re
from contextlib import suppress
from datetime import date, tzinfo
from typing import NamedTuple

from dispatch.importing.values.dates import WEEKDAYS, AmbiguousDateError, read_date, split_moment
from dispatch.importing.vocabulary import any_of
from dispatch.places.folding import fold

_WEEKDAY = rf"(?:(?:{'|'.join(sorted(WEEKDAYS, key=len, reverse=True))})\.?,? )"
_DAY = (
    r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d?\.\d{2,4}|\d\d?-\d\d?-\d{4}|\d\d?/\d\d?(?=,? \d)"
    r"|\d\d?(?:\.|[a-z]{2})? (?:de )?[a-z]{3,10}\.?,? (?:de )?20\d\d"
    r"|[a-z]{3,9}\.? \d\d?(?:[a-z]{2})?,? 20\d\d"
)
_DATED = re.compile(rf"{_WEEKDAY}?(?P<day>{_DAY})(?:t|[,|@ ]+(?:- )?)(?P<rest>.+)")
_TO_ANOTHER = re.compile(rf"(?: ?[-/] ?| {any_of('time', 'to')} )(?={_WEEKDAY}?(?:{_DAY})[t ,])")


class Slot(NamedTuple):
    day: str | None
    times: str
    last_day: str | None = None


def split_slot(cell: str, zone: tzinfo | None = None) -> Slot:
    """The text of the date, if there is one, and that of the times."""
    text = fold(cell)
    dated = _DATED.fullmatch(text)
    if not dated:
        return Slot(None, cell)
    ends = [split_moment(part, zone) for part in _TO_ANOTHER.split(text)]
    if len(ends) == 2 and ends[0][1] and ends[1][1]:
        return Slot(ends[0][0], f"{ends[0][1]}-{ends[1][1]}", ends[1][0])
    # In "09:00-10:00" the end is no offset from UTC, but in "T09:00:00-05:00" it is.
    alone = len(ends) == 1 and not re.search(r"\d[:h]\d\d|[ap]\.?m", ends[0][0])
    if alone and ends[0][1] and not re.fullmatch(r"\d\d?[:h]\d\d ?-[\d:]+", dated["rest"]):
        return Slot(ends[0][0], ends[0][1])
    return Slot(dated["day"], dated["rest"])


def possible_days(value: str, near: date) -> list[str]:
    """Two for 3/9/2027, and none for what is no date."""
    with suppress(ValueError):
        try:
            return [read_date(split_slot(value).day or value, None, near).isoformat()]
        except AmbiguousDateError as error:
            return [day.isoformat() for day in error.readings.values()]
    return []
