"""A date as a dispatcher types it."""

from datetime import date, timedelta

from dispatch.importing.values.dates import read_date

NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SHORTEST = 3


def named_date(text: str, today: str) -> str | None:
    """The date that a word stands for, such as `tomorrow` or `fri`. A weekday is the next one after today."""
    start, word = date.fromisoformat(today), text.strip().casefold()
    ahead = {_WEEKDAYS[(start.weekday() + days) % 7]: days for days in range(1, 8)}
    for name, days in (ahead | {name: days for days, name in NEAR_DAYS.items()}).items():
        if len(word) >= _SHORTEST and name.startswith(word):
            return (start + timedelta(days)).isoformat()
    return None


def typed_date(text: str, today: str | None) -> str:
    return (today and named_date(text, today)) or read_date(text, None).isoformat()
