"""Times of day as users write them, `HH:MM` or `HH:MM+1`, and as seconds from midnight."""

import re
from functools import lru_cache

DAY = 86_400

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
    days, minutes = divmod(seconds // 60, 1440)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f"{days:+}" if days else "")


def optional_seconds(clock: str | None) -> int | None:
    return None if clock is None else to_seconds(clock)


def optional_clock(seconds: int | None) -> str | None:
    return None if seconds is None else to_clock(seconds)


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
