"""The date on which an order with a range is booked until planning chooses one."""

from collections import defaultdict
from functools import cache, cached_property, partial
from operator import attrgetter

from data.records.orders import DeliveryRow
from dispatch.core.clock import days_after
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.weekdays import shown_weekdays
from dispatch.records.delivery_rows import Edit, check_range
from dispatch.records.fields.merging import FieldError, convert_all
from dispatch.records.fixed_dates import fixed_on, has_begun
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import Key
from dispatch.week.calendar import Calendar, start_of_range

_range_of = attrgetter("earliest_date", "latest_date", "weekdays")


class FirstDays:
    """It remembers the calendar, so it serves one call."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._has_begun = desk, cache(partial(has_begun, desk))

    @cached_property
    def _today(self) -> str:
        return first_open_date(self._desk)

    @cached_property
    def _calendar(self) -> Calendar:
        return Calendar(self._desk, self._today)

    def date_for(self, order: DeliveryRow, wish: str | None, since: str = "") -> str:
        """Return the wished date if the order allows it, or else its first day that drivers have not begun.

        If all its days are over it gets one of those, where it shows as overdue.
        """
        start = start_of_range(order, self._today)
        coming = self._calendar.days_for(order, max(self._today, since))
        if wish and self._calendar.days_for(order, wish, wish) and (wish >= self._today or not coming):
            return wish
        if not (days := coming or self._calendar.days_for(order, max(start, since))):
            raise FieldError("latest_date" if order.latest_date else "earliest_date", _no_working_day(order))
        if not (coming or order.earliest_date):
            return days[-1]
        return next((date for date in days if not self._has_begun(date)), days[0])

    def new_dates(self, edits: list[Edit]) -> dict[Key, str]:
        """Return the date to which each saved order must go whose new range does not allow its own."""
        found = zip(edits, convert_all("deliveries", edits, self._new_date), strict=True)
        dates: dict[Key, str] = {}
        stored: dict[str, list[DeliveryRow]] = defaultdict(list)
        for edit, date in found:
            if date != edit.new.date:
                dates[edit.new.date, edit.new.id] = date
                stored[edit.new.date] += [edit.new] if edit.old else []
        fixed = {(date, name) for date, rows in stored.items() for name in fixed_on(self._desk, date, rows)}
        return {key: date for key, date in dates.items() if key not in fixed}

    def _new_date(self, edit: Edit) -> str:
        row = edit.new
        if not (row.flexible and row.unfinished) or (edit.old and _range_of(edit.old) == _range_of(row)):
            return row.date
        since = days_after(row.carried_from, 1) if row.carried_from and row.carried_from < row.date else ""
        return self.date_for(row, row.date, since)


def is_newly_outside(edit: Edit) -> bool:
    """Whether the edit gives an open order a range or weekdays that do not allow its date."""
    old, new = edit.old, edit.new
    return bool(old and old.may_go_on(old.date)) and new.unfinished and not new.may_go_on(new.date)


def as_order(given: DeliveryInput) -> DeliveryRow:
    """Return what decides the days of an order that is not stored yet."""
    order = DeliveryRow("", "", earliest_date=given.earliest_date, latest_date=given.latest_date)
    check_range(order)
    return order._replace(weekdays=tuple(given.weekdays or ()))


def _no_working_day(order: DeliveryRow) -> str:
    span = " ".join(
        f"{word} {date}"
        for word, date in (("from", order.earliest_date), ("until", order.latest_date))
        if date
    )
    weekdays = f" that is one of {shown_weekdays(order.weekdays)}" if order.weekdays else ""
    pinned = f" for {order.pinned_vehicle_id}" if order.pinned_vehicle_id else ""
    return f"leaves no day to go on: {span} there is no open working day{pinned}{weekdays}."
