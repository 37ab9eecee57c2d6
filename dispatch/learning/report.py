"""`get_learning`: what earlier dates teach, in words and figures."""

from typing import TYPE_CHECKING

from data.day import forecasts
from dispatch.core.arguments import Date, Result
from dispatch.core.desk import Desk
from dispatch.core.tools import tool
from dispatch.core.traffic import slot_of, stated_hours
from dispatch.core.weekdays import NAMES
from dispatch.core.wording import counted
from dispatch.learning import words
from dispatch.learning.history import FEWEST_DAYS, History
from dispatch.learning.lessons import FEWEST_STOPS, lessons_for
from dispatch.places.travel import distance_source

if TYPE_CHECKING:
    from dispatch.learning.trial import Lessons

_DOORS_LISTED = 8
_SLOW_S = 180  # beyond the usual
_DRIVEN_S = 20 * 60  # an hour with less driving behind it is not listed


class Hour(Result):
    hour: int
    factor: float  # on driving time
    stated: float | None = None  # in the settings, which wins


class SlowDoor(Result):
    name: str
    minutes: float
    visits: int


class Learning(Result):
    date: str
    used: bool  # whether planning that date would use learned traffic and door times
    findings: list[str]
    working_days: tuple[Hour, ...] = ()
    weekend: tuple[Hour, ...] = ()
    slow_doors: tuple[SlowDoor, ...] = ()  # the slowest first


@tool("Get what was learned", dispatcher_only=True)
def get_learning(desk: Desk, date: Date | None = None) -> Learning:
    """What the reported times before a date (default: today) teach about traffic, doors and delays."""
    date = date or desk.today()
    history, lessons = lessons_for(desk, date, distance_source(desk))
    if lessons is None:
        return Learning(date=date, used=False, findings=_why_not(desk, history))
    estimates = lessons.estimates
    findings = [*words.verdict(estimates), *words.habits(estimates)]
    if not estimates.used:
        return Learning(date=date, used=False, findings=findings)
    return Learning(
        date=date,
        used=True,
        findings=findings,
        working_days=tuple(_hours(desk, lessons, "monday")),
        weekend=tuple(_hours(desk, lessons, "saturday")),
        slow_doors=tuple(_slow_doors(desk, history, lessons)),
    )


def _why_not(desk: Desk, history: History) -> list[str]:
    if not desk.settings.learning:
        return ["Learning is turned off in the settings."]
    found = f"{counted(history.timed_stops, 'stop')} on {counted(len(history.days), 'day')}"
    return [
        f"There is too little to learn from yet: {found}.",
        f"It takes {FEWEST_STOPS} stops on {FEWEST_DAYS} days, each reported with a time of its own.",
    ]


def _hours(desk: Desk, lessons: "Lessons", day: str) -> list[Hour]:
    weekday, stated = NAMES.index(day), stated_hours(desk.settings.traffic_by_hour)
    driven = [hour for hour in range(24) if lessons.driven_s[slot_of(weekday, hour)] >= _DRIVEN_S]
    return [
        Hour(
            hour=hour,
            factor=lessons.estimates.traffic[slot_of(weekday, hour)],
            stated=stated.get((weekday, hour)),
        )
        for hour in driven
    ]


def _slow_doors(desk: Desk, history: History, lessons: "Lessons") -> list[SlowDoor]:
    seconds, slow = lessons.estimates.doors, (lessons.estimates.usual_door_s or 0) + _SLOW_S
    doors = sorted((door for door in seconds if seconds[door] >= slow), key=lambda door: -seconds[door])
    names = forecasts.door_names(desk.db, (day.date for day in history.days), doors[:_DOORS_LISTED])
    return [
        SlowDoor(
            name=names.get(door, door), minutes=words.in_minutes(seconds[door]), visits=lessons.visits[door]
        )
        for door in doors[:_DOORS_LISTED]
    ]
