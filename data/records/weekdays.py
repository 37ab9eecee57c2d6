"""The days of the week, by the codes under which they are stored."""

import datetime
from functools import lru_cache

CODES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def weekday_of(date: str) -> int:
    return datetime.date.fromisoformat(date).weekday()


@lru_cache(maxsize=1024)
def code_on(date: str) -> str:
    return CODES[weekday_of(date)]


def week_number(date: str) -> int:
    """Count the weeks from Monday to Sunday since the calendar began, so a new year does not reset it."""
    return (datetime.date.fromisoformat(date).toordinal() - 1) // 7
