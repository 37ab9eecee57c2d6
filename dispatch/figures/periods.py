"""Spans of dates, as callers name them, and the steps in which a chart shows them."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, Self

from dispatch.core.clock import DAYS_FROM_TODAY
from dispatch.core.errors import DispatchError

Step = Literal["day", "week", "month"]

DAYS_IN = {"today": 1, "week": 7, "month": 30, "quarter": 90, "year": 365}
LONGEST_DAYS = 1096
SPELLINGS = (
    "today, yesterday; week, month, quarter or year (each ends today); "
    "2026-08-30, 2026-08 or 2026-08-01..2026-08-15"
)

_MOST_DAYS_BY: dict[Step, int] = {"day": 31, "week": 182, "month": LONGEST_DAYS}
_DATE = r"((?:19[7-9]|2\d\d)\d-\d\d-\d\d)"
_DATES = re.compile(rf"{_DATE}(?:\s*(?:\.\.|/|to)\s*{_DATE})?", re.ASCII)


@dataclass(frozen=True)
class Period:
    """Both ends are included."""

    first: date
    last: date

    @classmethod
    def ending(cls, last: date, days: int) -> Self:
        return cls(last - timedelta(days - 1), last)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def before(self) -> Self:
        """The period of the same length that ends the day before this one."""
        return self.ending(self.first - timedelta(1), self.days)

    @property
    def step(self) -> Step:
        return next(step for step, most in _MOST_DAYS_BY.items() if self.days <= most)

    def steps(self) -> dict[str, list[str]]:
        """The dates of each step, by its first. Weeks start on Monday."""
        steps: dict[str, list[str]] = {}
        for day in (self.first + timedelta(offset) for offset in range(self.days)):
            into_step = {"day": 0, "week": day.weekday(), "month": day.day - 1}[self.step]
            steps.setdefault(str(max(self.first, day - timedelta(into_step))), []).append(str(day))
        return steps

    def __str__(self) -> str:
        return str(self.first) if self.days == 1 else f"{self.first} to {self.last}"


def period_of(time_range: str, today: date) -> Period:
    try:
        period = _read(time_range.strip().lower(), today)
    except ValueError:
        raise _refusal(f"'{time_range[:60]}' has a date that is not in the calendar.") from None
    if period is None:
        raise _refusal(f"'{time_range[:60]}' is not a period. Give {SPELLINGS}.")
    if period.days < 1:
        raise _refusal(f"ends on {period.last}, before it starts on {period.first}.")
    if period.days > LONGEST_DAYS:
        raise _refusal(f"the limit is three years, and this has {period.days:,} days. Split it into parts.")
    return period


def _read(text: str, today: date) -> Period | None:
    if text in DAYS_FROM_TODAY:
        return Period.ending(today + timedelta(DAYS_FROM_TODAY[text]), 1)
    if text in DAYS_IN:
        return Period.ending(today, DAYS_IN[text])
    if dates := _DATES.fullmatch(text):
        return Period(date.fromisoformat(dates[1]), date.fromisoformat(dates[2] or dates[1]))
    if _DATES.fullmatch(f"{text}-01") and len(text) == len("2026-08"):
        first = date.fromisoformat(f"{text}-01")
        return Period(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
    return None


def _refusal(cause: str) -> DispatchError:
    return DispatchError(f"time_range: {cause}", {"time_range": cause})
