"""What there is to learn for a date."""

from typing import TYPE_CHECKING

from data.office.events import all_revisions
from dispatch.core.desk import Desk
from dispatch.learning.history import FEWEST_DAYS, History, read_history

if TYPE_CHECKING:
    from dispatch.learning.trial import Lessons

FEWEST_STOPS = 100


Learned = tuple[History, "Lessons | None"]

_KEPT = 2  # those for today's date and for a later one
_remembered: dict[object, Learned] = {}


def lessons_for(desk: Desk, date: str, distance_source: str) -> Learned:
    """They are remembered until an earlier date changes, since every what-if on a new date needs them."""
    if any(changing < date for changing in desk.db.journal.dates):  # its revision has yet to rise
        return learn(desk, date, distance_source)
    with desk.read():
        past = tuple(each for each in all_revisions(desk.db).items() if each[0] < date)
        key = desk.path, min(date, desk.today()), distance_source, desk.settings.model_dump_json(), past
        learned = _remembered.pop(key, None) or learn(desk, date, distance_source)
    _remembered[key] = learned
    for oldest in list(_remembered)[:-_KEPT]:
        _remembered.pop(oldest, None)
    return learned


def learn(desk: Desk, date: str, distance_source: str) -> Learned:
    """There are no lessons while learning is off, or with too little history."""
    settings = desk.settings
    history = read_history(desk, date, distance_source) if settings.learning else History([], [])
    if len(history.days) < FEWEST_DAYS or history.timed_stops < FEWEST_STOPS:
        return history, None
    from dispatch.learning.trial import learn_from

    return history, learn_from(history, settings, distance_source)
