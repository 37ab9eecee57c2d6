"""A date as a dispatcher types it."""

from datetime import date

from dispatch.core.clock import days_after
from dispatch.core.weekdays import NAMES, weekday_of
from dispatch.importing.values.dates import AmbiguousDateError, read_date

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_SHORTEST = 3


def named_date(text: str, today: str, after: str | None = None) -> str | None:
    """Of a word such as `tomorrow` or `fri`. A weekday is the first one `after`, by default today."""
    word = text.strip().casefold().removeprefix("next ")
    week = (days_after(after or today, days) for days in range(1, 8))
    named = {NAMES[weekday_of(each)]: each for each in week}
    named |= {name: days_after(today, days) for days, name in NEAR_DAYS.items()}
    return next((named[name] for name in named if len(word) >= _SHORTEST and name.startswith(word)), None)


def typed_date(text: str, today: str, after: str | None = None) -> str:
    try:
        return named_date(text, today, after) or read_date(text, None, date.fromisoformat(today)).isoformat()
    except AmbiguousDateError as error:
        raise ValueError(f"could be {' or '.join(map(str, error.readings.values()))}") from None
    except ValueError:
        raise ValueError("is not a date; write it like 2027-03-15, tomorrow or fri") from None
