"""The `traffic_by_hour` setting, and the factors that it comes to on a date."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from dispatch.core.clock import DAY, DateClock
from dispatch.core.weekdays import CODES, NAMES, days_through, weekday_of

HOUR = 3600
HOURS_OF_A_PLAN = 48
LIGHTEST, HEAVIEST = 0.1, 10.0
_KEY = re.compile(r"(?:([a-z]{3,})(?: ?[-–] ?([a-z]{3,}))? ?)?(\d\d?)(?::00)?", re.ASCII)


def slot_of(weekday: int, hour: int) -> int:
    """Learned factors are for the 24 hours of a working day, and then for those of the weekend."""
    return hour + 24 * (weekday >= CODES.index("sat"))


def factors_on(
    date: str, clock: DateClock, stated: Mapping[str, float], learned: Sequence[float] = ()
) -> tuple[float, ...]:
    """For each hour that passes from the date's midnight, or none if the roads are always free."""
    if not stated and not learned:
        return ()
    by_hour, first, factors = stated_hours(stated), weekday_of(date), []
    for passed in range(HOURS_OF_A_PLAN):
        days, seconds = divmod(clock.wall(passed * HOUR + HOUR // 2), DAY)
        when = (first + days) % 7, seconds // HOUR
        factors.append(by_hour.get(when) or (learned[slot_of(*when)] if learned else 1.0))
    return tuple(factors)


def stated_hours(stated: Mapping[str, float]) -> dict[tuple[int, int], float]:
    """By weekday and hour. The key that names the fewest days wins."""
    entries = sorted(
        ((*_read(key), factor) for key, factor in stated.items()), key=lambda each: -len(each[0])
    )
    return {(weekday, hour): factor for weekdays, hour, factor in entries for weekday in weekdays}


def _read(key: str) -> tuple[tuple[int, ...], int]:
    match = _KEY.fullmatch(" ".join(key.casefold().split()))
    if not match or int(match[3]) > 23:
        raise ValueError(
            f"has '{key[:30]}', which should be one hour from 0 to 23, such as 8, sat 10 or mon-fri 17"
        )
    first = _weekday(match[1] or "mon")
    last = _weekday(match[2] or match[1] or "sun")
    return tuple(days_through(first, last)), int(match[3])


def _weekday(name: str) -> int:
    if not (found := [number for number, whole in enumerate(NAMES) if whole.startswith(name)]):
        raise ValueError(f"has '{name[:30]}', which should be one of {', '.join(CODES)}")
    return found[0]


def _written(weekdays: tuple[int, ...], hour: int) -> str:
    days = "-".join(dict.fromkeys(CODES[each] for each in (weekdays[0], weekdays[-1])))
    return str(hour) if len(weekdays) == len(NAMES) else f"{days} {hour}"


def _tidied(given: Any) -> dict[str, float]:
    """A weekday may also hold its hours: `{"sat": {"10": 1.2}}`."""
    if not isinstance(given, dict):
        raise ValueError('should give a factor for each hour, such as {"7": 1.4, "8": 1.6}')
    tidy: dict[str, float] = {}
    for outer, value in given.items():
        for inner, factor in value.items() if isinstance(value, dict) else [("", value)]:
            key = _written(*_read(f"{outer} {inner}".strip()))
            if type(factor) not in (int, float) or not LIGHTEST <= factor <= HEAVIEST:
                raise ValueError(
                    f"should have a factor from {LIGHTEST:g} to {HEAVIEST:g} for {key}, such as 1.4"
                )
            if tidy.setdefault(key, float(factor)) != factor:
                raise ValueError(f"has two factors for {key}")
    _refuse_ties(tidy)
    return tidy


def _refuse_ties(stated: Mapping[str, float]) -> None:
    """Of two keys for as many days, neither would win an hour that they share."""
    taken: dict[tuple[int, int, int], str] = {}
    for key, factor in stated.items():
        weekdays, hour = _read(key)
        for weekday in weekdays:
            if stated[other := taken.setdefault((len(weekdays), weekday, hour), key)] != factor:
                raise ValueError(f"has two factors for {CODES[weekday]} {hour}, in {other} and {key}")


TrafficByHour = Annotated[
    dict[str, float],
    BeforeValidator(_tidied),
    WithJsonSchema({"type": "object", "additionalProperties": {"type": "number"}}),
]
