"""Times of day as users write them, `HH:MM` or `HH:MM+1`, and as seconds from midnight."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

DAY = 86_400
DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}

_LONGEST_UNMARKED_SHIFT = 16 * 3600
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::00)?(?: ?\+([0-9]))?", re.ASCII)


@lru_cache(maxsize=4096)
def to_seconds(clock: str) -> int:
    match = _CLOCK.fullmatch(clock.strip())
    seconds = int(match[1]) * 3600 + int(match[2]) * 60 if match else None
    if match is None or seconds is None or seconds > DAY:
        raise ValueError("should be a time such as 14:30, or 01:30+1 for the next day")
    return seconds + int(match[3] or 0) * DAY


def to_clock(seconds: int) -> str:
    """Seconds are dropped, as a clock does, so a time inside a window is never shown outside it."""
    return _minute_shown(seconds // 60)


@lru_cache(maxsize=4096)
def _minute_shown(minute: int) -> str:
    days, minutes = divmod(minute, 1440)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f"{days:+}" if days else "")


def optional_seconds(clock: str | None) -> int | None:
    return None if clock is None else to_seconds(clock)


def optional_clock(seconds: int | None) -> str | None:
    return None if seconds is None else to_clock(seconds)


def window_in_words(start: str | None, end: str | None) -> str:
    """Return `09:00-12:00`, `from 09:00` or `by 12:00`. It is empty if neither end is given."""
    if start and end:
        return f"{start}-{end}"
    return f"from {start}" if start else f"by {end}" if end else ""


class DateClock(NamedTuple):
    """Between a date's wall clock and the seconds that have passed since its midnight.

    They differ only once the clocks have changed, by `change` seconds, at `change_at`.
    """

    change_at: int = 0
    change: int = 0

    def wall(self, seconds: int) -> int:
        return seconds + self.change if seconds >= self.change_at else seconds

    def shown(self, seconds: int) -> str:
        return to_clock(self.wall(seconds))

    def elapsed(self, wall: int, *, up_to: int | None = None) -> int:
        """A time that is skipped means the change. One that comes twice, the first or the last `up_to`."""
        after = max(wall - self.change, self.change_at)
        again = up_to is not None and self.change_at <= wall - self.change <= up_to
        return wall if wall < self.change_at and not again else after


@lru_cache(maxsize=64)
def date_clock(date: str, zone: datetime.tzinfo) -> DateClock:
    midnight = midnight_of(date, zone)

    def change(seconds: int) -> int:
        there = (midnight + datetime.timedelta(seconds=seconds)).astimezone(zone).replace(tzinfo=None)
        return int((there - datetime.datetime.fromisoformat(date)).total_seconds()) - seconds

    minutes = range(0, 3 * DAY, 60)
    if not (total := change(minutes[-1])):
        return DateClock()
    return DateClock(minutes[bisect_left(minutes, True, key=lambda each: change(each) != 0)], total)


def midnight_of(date: str, zone: datetime.tzinfo) -> datetime.datetime:
    return datetime.datetime.fromisoformat(date).replace(tzinfo=zone).astimezone(datetime.UTC)


def days_after(date: str, days: int) -> str:
    return (datetime.date.fromisoformat(date) + datetime.timedelta(days)).isoformat()


def dates_from(first: str, last: str) -> Iterator[str]:
    start = datetime.date.fromisoformat(first)
    later = (datetime.date.fromisoformat(last) - start).days
    return ((start + datetime.timedelta(days)).isoformat() for days in range(later + 1))


def end_after(start: int, end: int, longest: int) -> int:
    """The end of a span. One written before its start is on the next day, unless it looks like a swap."""
    if end >= start:
        return end
    if not 0 < end + DAY - start <= longest:
        raise ValueError(
            f"ends at {to_clock(end)}, before it starts at {to_clock(start)}; "
            f"for the next day write {to_clock(end % DAY + (start // DAY + 1) * DAY)}"
        )
    return end + DAY


def shift_end_after(start: int, end: int) -> int:
    if start == end:
        raise ValueError(f"ends when it starts; for 24 hours write {to_clock(end + DAY)}")
    return end_after(start, end, _LONGEST_UNMARKED_SHIFT)
