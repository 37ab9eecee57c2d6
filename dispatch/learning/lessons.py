"""What there is to learn for a date."""

from typing import TYPE_CHECKING

from dispatch.desk import Desk
from dispatch.learning.history import FEWEST_DAYS, History, read_history

if TYPE_CHECKING:
    from dispatch.learning.trial import Lessons

FEWEST_STOPS = 100


def lessons_for(desk: Desk, date: str, distance_source: str) -> tuple[History, "Lessons | None"]:
    """There are none while learning is off, or with too little history."""
    settings = desk.settings
    history = read_history(desk, date, distance_source) if settings.learning else History([], [])
    if len(history.days) < FEWEST_DAYS or history.timed_stops < FEWEST_STOPS:
        return history, None
    from dispatch.learning.trial import learn_from

    return history, learn_from(history, settings, distance_source)
