"""The orders whose date a plan may choose, and where each ends up."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from data.records.deliveries import bookings_with_ranges
from data.records.orders import DeliveryRow
from data.records.sample import sample_dates
from dispatch.core.clock import days_after
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.limits import PERIOD_ORDER_DAYS, PLAN_DELIVERIES, check_count
from dispatch.core.messages import Message
from dispatch.records.fixed_dates import fixed_on, has_begun
from dispatch.week.bookings import Rebooking, replace_bookings, reschedule, rescheduled
from dispatch.week.calendar import Calendar
from dispatch.week.messages import Say
from dispatch.week.other_days import first_possible_days
from dispatch.week.planning.choices import Choice, Drafts, let_go


class Flexible(NamedTuple):
    row: DeliveryRow  # as it is stored
    dates: tuple[str, ...]  # those of the period on which it is on offer, its own first
    later: tuple[str, ...]  # the first few that it allows after the period
    may_stay: bool  # it is booked on a date to come outside the period


class FlexibleOrders:
    """They are known by their order keys."""

    def __init__(self, desk: Desk, drafts: Drafts, calendar: Calendar, *, may_put_off: bool) -> None:
        """A plan of only some vehicles cannot tell that an order has no room, so it may not put any off."""
        self._desk, self._drafts = desk, drafts
        self.orders = {each.row.order_key: each for each in _find(desk, drafts, calendar, may_put_off)}
        check_count(len(self.orders), PLAN_DELIVERIES, "deliveries in one plan")
        self.order_days = sum(len(each.dates) for each in self.orders.values())
        check_count(self.order_days, PERIOD_ORDER_DAYS, "allowed days in one plan, over all flexible orders")
        self.choices = self._offer()
        self._settled: Mapping[str, str] = {}

    def _offer(self) -> dict[str, Choice[str]]:
        """Put each order on every draft that it allows, and take it off its own if it may not go there."""
        ids: dict[tuple[str, str], str] = {}
        guests = defaultdict(list)
        for key, each in self.orders.items():
            ids[key, each.row.date] = each.row.id
            for date in each.dates:
                if date != each.row.date:
                    guests[date].append(each.row)
        for date, rows in guests.items():
            day = self._drafts[date].day
            for guest in rescheduled(rows, date, day.deliveries):
                day.put_delivery(guest)
                ids[guest.order_key, date] = guest.id
        choices, misplaced = {}, []
        for key, (row, dates, later, may_stay) in self.orders.items():
            for date in dates:
                self._drafts[date].day.can_wait[ids[key, date]] = may_stay or bool(later)
            if row.date in self._drafts and row.date not in dates:
                misplaced.append((row.date, row.id))
            is_planned = row.status == "assigned" and row.date in dates
            choices[key] = Choice({date: ((date, ids[key, date]),) for date in dates}, is_planned)
        let_go(self._drafts, misplaced)
        return choices

    def chosen(self) -> dict[str, str]:
        """Return each order's date, now that the drafts have their routes.

        One without a place waits for a later day on which some vehicle could take it. If there is none, it
        is shown as unassigned in the period.
        """
        dates = {key: choice.followed(self._drafts) for key, choice in self.choices.items()}
        left = [each for key, each in self.orders.items() if not dates[key] and not each.may_stay]
        later = first_possible_days(self._desk, [(each.row, each.later) for each in left])
        for row, offered, allowed_later, _ in left:
            dates[row.order_key] = later.get(row.order_key) or (offered or allowed_later)[0]
        return {key: date or self.orders[key].row.date for key, date in dates.items()}

    def settle(self, chosen: Mapping[str, str]) -> None:
        """Leave each order on just the chosen date. A choice that it no longer allows is passed over."""
        self._settled = {key: _valid(each, chosen.get(key)) for key, each in self.orders.items()}
        unwanted = (choice.passed_over(self._settled[key]) for key, choice in self.choices.items())
        let_go(self._drafts, {key for keys in unwanted for key in keys})

    def store(self) -> list[Rebooking]:
        """Once the drafts are stored, end the old bookings, and book those that go beyond the period."""
        within, beyond = [], []
        for key, date in self._settled.items():
            row, visits = self.orders[key].row, self.choices[key].visits
            if date != row.date and date in visits:
                within.append(Rebooking(row, self._drafts[date].day.deliveries[visits[date][0][1]]))
            elif date != row.date:
                beyond.append((row, date))
        replace_bookings(self._desk, within)
        return within + reschedule(self._desk, beyond)


def notes_on(moved: Sequence[Rebooking], last: str) -> Iterator[Message]:
    """Name the orders that had been planned for another day, and those put off until after that last date."""
    if replanned := [
        f"{new.id} ({new.date})" for old, new in moved if old.status == new.status == "assigned"
    ]:
        yield Say.NEW_DAYS(ids=some(replanned, 5))
    if renamed := [f"{old.id} is {new.id}" for old, new in moved if new.own_id and new.id != old.id]:
        yield Say.RENAMED(date="their new dates", names=some(renamed, 3))
    for date in sorted({new.date for _, new in moved if new.date > last}):
        yield Say.PUT_OFF(date=date, ids=some(new.id for _, new in moved if new.date == date))


def _valid(order: Flexible, date: str | None) -> str:
    if date in (*order.dates, *order.later):
        return date
    return order.row.date if order.may_stay else (order.dates or order.later)[0]


def _find(desk: Desk, drafts: Drafts, calendar: Calendar, may_put_off: bool) -> Iterator[Flexible]:
    """A date that drivers have begun takes an order from another only if the order has no other day.

    A date that is over takes none from a date that is not.
    """
    first, last = min(drafts), max(drafts)
    if not (free := list(_free_orders(desk, drafts))):
        return
    begun = {date for date in drafts if has_begun(desk, date)}
    taking = drafts.keys() - sample_dates(desk.db)
    today = first_open_date(desk)
    for row, since in free:
        since = max(since, today) if row.date >= today else since
        allowed = [date for date in calendar.days_for(row, max(first, since), last) if date in taking]
        later = calendar.days_for(row, max(calendar.first_after, since)) if may_put_off else ()
        may_stay = row.date not in drafts and row.date >= min(first, today)
        if may_stay or later or not begun.issuperset(allowed):
            allowed = [date for date in allowed if date == row.date or date not in begun]
        if allowed or (later and not may_stay):
            yield Flexible(row, tuple(sorted(allowed, key=lambda date: date != row.date)), later, may_stay)


def _free_orders(desk: Desk, drafts: Drafts) -> Iterator[tuple[DeliveryRow, str]]:
    """Yield those that nobody counts on, each with the first date that its earlier bookings leave it.

    One that is on a route outside the period stays there.
    """
    by_date = defaultdict(list)
    for *earlier, row in bookings_with_ranges(desk.db, min(drafts), max(drafts)).values():
        is_loose = drafts[row.date].may_move(row.id) if row.date in drafts else row.status == "pending"
        if row.flexible and is_loose and not row.sample:
            by_date[row.date].append((row, days_after(earlier[-1].date, 1) if earlier else ""))
    for date, orders in by_date.items():
        fixed = fixed_on(desk, date, [row for row, _ in orders])
        yield from (each for each in orders if each[0].id not in fixed)
