"""The working days, the days on which an order may go, and the date to which a closing carries it."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property, partial
from itertools import count, islice
from typing import Self

from data.day.rounds import has_own_orders, is_mostly_standing
from data.records.fleet import VehicleRow, all_vehicles, vehicle_days
from data.records.orders import DeliveryRow
from data.records.standing import count_due
from dispatch.core.clock import dates_from, days_after
from dispatch.core.dates import date_is_closed, first_open_date, is_day_off
from dispatch.core.desk import Desk
from dispatch.core.weekdays import CODES, code_on, read_weekdays, weekday_of

RECENT_DAYS = 28
_USUAL_WEEK = read_weekdays("Mon-Fri")
_REPEATS = 2  # dates that were worked like the one a week before, which show that the week repeats
_DAYS_SEARCHED, _FIRST_FEW = 366, 7
_DATE_TERMS = ("earliest_date", "latest_date", "weekdays", "pinned_vehicle_id")


class Calendar:
    """The days as the weeks up to one date show them. It remembers its answers, so it serves one call."""

    def __init__(self, desk: Desk, date: str, also_worked: Collection[str] = ()) -> None:
        self._desk, self._date, self._also_worked = desk, date, also_worked
        self._is_closed = cache(partial(date_is_closed, desk))
        self._is_day_off = cache(partial(is_day_off, desk))
        self._on_rota = cache(self._vehicles_on_rota)
        self._is_worked = cache(self._has_work)
        self._days = cache(self._days_of_range)

    @classmethod
    def of_period(cls, desk: Desk, dates: Sequence[str]) -> Self:
        """For planning. A single date is meant to be worked, and so is Monday to Friday of a longer period.

        Otherwise a few quiet weeks, which planning fits into fewer days, would shorten the week for good.
        """
        return cls(
            desk, dates[-1], [date for date in dates if len(dates) == 1 or weekday_of(date) in _USUAL_WEEK]
        )

    @cached_property
    def first_after(self) -> str:
        """The day after the date, or today if that is later.

        A date more than four weeks back is taken to be replayed, as the sample day is, and the days after it
        count although they are over.
        """
        is_replay = self._date < days_after(self._desk.today(), -RECENT_DAYS)
        return max(days_after(self._date, 1), "" if is_replay else first_open_date(self._desk))

    def next_working_day(self, order: DeliveryRow | None = None) -> str:
        """Return the first that is not closed, and if possible one that suits this order."""
        if order and order.has_range and (allowed := self.days_for(order, self.first_after)):
            return allowed[0]
        suitable = (date for date in self._next_week if self._suits(order, date))
        return next(suitable, self._next_week[0])

    def days_for(self, order: DeliveryRow, first: str, last: str | None = None) -> tuple[str, ...]:
        """Return the dates from `first` on to which planning may give an order that has a range.

        Without `last`, they are the first few.
        """
        return self._days(
            DeliveryRow("", "", **{name: getattr(order, name) for name in _DATE_TERMS}), first, last
        )

    def is_working_day(self, date: str) -> bool:
        """Whether planning may bring orders to the date, unless it is closed."""
        return not self._is_day_off(date) and self._is_worked(date) and self._has_vehicle(None, date)

    def _days_of_range(self, order: DeliveryRow, first: str, last: str | None) -> tuple[str, ...]:
        """It may go from Monday to Friday and on any day that is worked, or else asks for another day.

        The `working_days` setting and the rotas bind it all the same.
        """

        def is_usual(date: str) -> bool:
            return weekday_of(date) in _USUAL_WEEK or self._is_worked(date)

        start = start_of_range(order, first)
        has_usual_day = any(
            order.may_go_on(date) and is_usual(date) for date in dates_from(start, days_after(start, 6))
        )
        first = max(first, order.earliest_date or first)
        end = last or days_after(first, _DAYS_SEARCHED)
        allowed = (
            date
            for date in dates_from(first, min(end, order.latest_date or end))
            if order.may_go_on(date) and (is_usual(date) or not has_usual_day)
            if not (self._is_day_off(date) or self._is_closed(date)) and self._has_vehicle(order, date)
        )
        return tuple(allowed if last else islice(allowed, _FIRST_FEW))

    @cached_property
    def _next_week(self) -> list[str]:
        """The working days among the next seven that are not closed, or else all seven."""
        dates = (days_after(self.first_after, days) for days in count())
        week = list(islice((date for date in dates if not self._is_closed(date)), 7))
        return [date for date in week if self._is_worked(date) and self._has_vehicle(None, date)] or week

    def _suits(self, order: DeliveryRow | None, date: str) -> bool:
        return not order or (code_on(date) in (order.weekdays or CODES) and self._has_vehicle(order, date))

    def _has_work(self, date: str) -> bool:
        """A date with orders of its own, or standing orders, is worked whatever its weekday."""
        if date in self._also_worked or weekday_of(date) in self._weekdays:
            return True
        return has_own_orders(self._desk.db, date) or bool(count_due(self._desk.db, date))

    def _has_vehicle(self, order: DeliveryRow | None, date: str) -> bool:
        """Whether the rotas have a vehicle at work, and for a pinned order its own."""
        on_rota, pinned = self._on_rota(date), order and order.pinned_vehicle_id
        return on_rota is None or (pinned in on_rota if pinned else bool(on_rota))

    def _vehicles_on_rota(self, date: str) -> set[str] | None:
        """Return None for a fleet without rotas."""
        if not any(row.weekdays for row in self._fleet):
            return None
        called_in = {day.vehicle_id for day in vehicle_days(self._desk.db, date).values() if day.active}
        return called_in | {row.id for row in self._fleet if row.active and row.is_on_rota(date)}

    @cached_property
    def _fleet(self) -> list[VehicleRow]:
        vehicles = all_vehicles(self._desk.db).values()
        return [row for row in vehicles if not row.sample] or list(vehicles)

    @cached_property
    def _weekdays(self) -> Collection[int]:
        """Those of the setting, or else those of recent weeks and of the vehicles' rotas."""
        if said := self._desk.settings.working_days:
            return read_weekdays(said)
        rotas = {
            day for row in self._fleet for day in (*row.weekdays, *(shift[0] for shift in row.weekday_shifts))
        }
        return _recent_weekdays(self._desk, self._date) | set(map(CODES.index, rotas))


def start_of_range(order: DeliveryRow, otherwise: str) -> str:
    """Return its earliest date. A range that has only an end is looked at for its last week."""
    return order.earliest_date or days_after(order.latest_date or otherwise, -6)


def next_working_day(desk: Desk, date: str) -> str:
    return Calendar(desk, date).next_working_day()


def _recent_weekdays(desk: Desk, date: str) -> set[int]:
    """Until a week repeats, Monday to Friday count too."""
    worked = [ago for ago in range(RECENT_DAYS) if has_own_orders(desk.db, days_after(date, -ago))]
    seen = {(weekday_of(date) - ago) % 7 for ago in worked}
    repeats = sum(ago + 7 in worked for ago in worked) >= _REPEATS
    return seen if repeats or is_mostly_standing(desk.db, date) else {*seen, *_USUAL_WEEK}
