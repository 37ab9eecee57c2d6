"""Giving a day the figures that earlier days teach."""

from functools import cache, partial

from dispatch.core.desk import Desk
from dispatch.day.model.day import Day
from dispatch.learning.estimates import Estimates
from dispatch.learning.lessons import lessons_for
from dispatch.places.doors import door_at


class Learner:
    """For one call, which may open several dates."""

    def __init__(self, desk: Desk) -> None:
        self._today, self._lessons = desk.today(), cache(partial(lessons_for, desk))

    def estimates(self, day: Day, before: str) -> Estimates | None:
        """From the dates before that one."""
        if not (lessons := self._lessons(before, day.plan.distance_source)[1]):
            return None
        orders = day.deliveries.values() if day.all_loaded else day.records.deliveries()
        rows = (row.at(kind) for row in orders for kind in ("pickup", "delivery"))
        return lessons.estimates.for_doors({door_at(row.lat, row.lon) for row in rows})

    def ready(self, day: Day) -> Day:
        """For placing orders on a date that has no routes yet.

        Today's reports are left out, so that none changes an ETA between its offer and its commit.
        """
        if not (day.stored_rows or day.learned or day.as_it_was_run):
            day.use_estimates(self.estimates(day, min(day.date, self._today)))
        return day
