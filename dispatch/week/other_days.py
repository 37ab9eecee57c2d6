"""What an order would cost on other days, and `find_remedies`, whose answer may be one of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from data.day import plans
from data.records.deliveries import bookings_of, deliveries_on
from data.records.orders import DeliveryRow
from data.records.standing import standing_orders
from dispatch.core.arguments import Date, Id, Time
from dispatch.core.clock import dates_from, days_after
from dispatch.core.dates import date_is_closed, first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.tools import tool
from dispatch.core.weekdays import day_in_words, week_around
from dispatch.day.changes import open_day
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.insertion_ranker import InsertionRanker, option
from dispatch.day.planning.learned import Learner
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.promises import with_unplanned
from dispatch.day.planning.reasons import is_crowded_out, offerable
from dispatch.day.remedies.verify import BEYOND_ANY_VEHICLE, advise
from dispatch.day.repository import add_standing_orders
from dispatch.day.searching import cancellable
from dispatch.day.tools.arguments import date_of, open_deliveries
from dispatch.day.views.results import Option, Remedy, Unassigned
from dispatch.places.travel import RoadsDownError
from dispatch.records.occurrences import unbooked_occurrences
from dispatch.week.bookings import rescheduled
from dispatch.week.calendar import Calendar
from dispatch.week.messages import Say
from solver.insertion.reasons import explain

_DAYS_AHEAD = 7  # how far from its date another day is sought for an order
_ADVICE_S = 0.5
_VEHICLES_PRICED = 3
_NEED_NO_OTHER_DAY = (*BEYOND_ANY_VEHICLE, "not_planned")


class DayPrice(NamedTuple):
    date: str
    best: Option | None  # None if it does not fit
    why_not: str | None = None
    is_planned: bool = False  # it has routes, or is a day without orders in a planned week
    is_allowed: bool = True  # by the order's range and weekdays

    @property
    def where(self) -> dict[str, str]:
        """As `move_delivery` takes it. On a date without a plan the order waits for one."""
        vehicle = {"vehicle_id": self.best.vehicle_id} if self.best and self.is_planned else {}
        return {"to_date": self.date, **vehicle}


class OtherDays:
    """Prices orders on dates that are not their own. It remembers the days, so it serves one call."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._learner = desk, Learner(desk)
        self._days: dict[str, Day] = {}

    def price(self, row: DeliveryRow, date: str) -> DayPrice:
        """Find its best place on that date, beside the orders that wait to be planned there."""
        day, (guest,) = self.with_guests([row], date)
        is_free = len(day.waiting()) == 1 and any(
            plans.get_plan(self._desk.db, each) for each in week_around(date)
        )
        price = partial(
            DayPrice, date, is_planned=bool(day.stored_rows) or is_free, is_allowed=row.may_go_on(date)
        )
        offered, barred = offerable(day, [guest], day.working())
        if not offered:
            return price(None, barred[guest.id].reason)
        ranker = InsertionRanker(with_unplanned(day, guest)[0], guest, day.working(), _VEHICLES_PRICED)
        best = option(ranker.priced()[0], None)
        return price(best) if best.feasible else price(None, ranker.reason().reason)

    def with_guests(self, rows: Sequence[DeliveryRow], date: str) -> tuple[Day, list[DeliveryRow]]:
        """Return a copy of that day with these orders added, and the orders as they are there."""
        if date not in self._days:
            self._days[date] = day = self._learner.ready(open_day(self._desk, date))
            day.load_all()
            add_standing_orders(self._desk, day)
            retime(day)
        day = self._days[date].fork()
        guests = rescheduled([row._replace(aboard_vehicle_id=None) for row in rows], date, day.deliveries)
        for guest in guests:
            day.put_delivery(guest)
        return day, guests


def first_possible_days(desk: Desk, orders: Iterable[tuple[DeliveryRow, Sequence[str]]]) -> dict[str, str]:
    """Return, by order key, the first of each order's dates on which a vehicle with room could take it."""
    other_days, found = OtherDays(desk), {}
    waiting = defaultdict(list)
    for row, dates in orders:
        for date in dates:
            waiting[date].append(row)
    for date in sorted(waiting):
        if rows := [row for row in waiting[date] if row.order_key not in found]:
            day, guests = other_days.with_guests(rows, date)
            if offered := offerable(day, guests, day.working())[0]:
                problem = OpenProblem(day, day.working(), offered)
                reasons = explain(problem.unburdened, problem.offered)
                for guest, index in zip(offered, problem.offered, strict=True):
                    if is_crowded_out(reasons[index]):
                        found[guest.order_key] = date
    return found


def days_to_consider(desk: Desk, row: DeliveryRow) -> list[str]:
    """Return the open working days around its date to which it can be moved, those that it allows first."""
    earlier = bookings_of(desk.db, [row.order_key]).get(row.order_key, [row])[:-1]
    calendar = Calendar(desk, row.date)
    first = calendar.first_after
    if row.has_range and row.date > desk.today():  # so it can also be brought forward
        limits = [days_after(row.date, -_DAYS_AHEAD), first_open_date(desk), row.earliest_date or ""]
        first = max(*limits, *(days_after(each.date, 1) for each in earlier))
    around = list(dates_from(first, days_after(max(first, row.date), _DAYS_AHEAD)))
    calendar = Calendar.of_period(desk, around) if row.has_range else calendar
    dates = [date for date in around if date != row.date and calendar.is_working_day(date)]
    for regular in standing_orders(desk.db, [row.standing_id or ""]).values():  # it has a visit then anyway
        dates = [date for date in dates if not regular.is_due(date)]
    return sorted(
        (date for date in dates if not date_is_closed(desk, date)), key=lambda date: not row.may_go_on(date)
    )


def prices_by_day(desk: Desk, date: str, delivery_id: str) -> list[DayPrice]:
    """Return what the order would add to each of the days to consider, in the order of their dates."""
    with desk.read():
        rows = [*deliveries_on(desk.db, date, [delivery_id]), *unbooked_occurrences(desk, date)]
        row, other_days = next(row for row in rows if row.id == delivery_id), OtherDays(desk)
        return [other_days.price(row, each) for each in sorted(days_to_consider(desk, row))]


def add_other_days(desk: Desk, listed: Iterable[Unassigned]) -> None:
    """Add the first other day that has room to the orders that have their remedies worked out.

    An order without a range is offered only dates that are planned, so a business of single days sees none.
    """
    advised = [
        each for each in listed if each.remedies is not None and each.reason_code not in _NEED_NO_OTHER_DAY
    ]
    if not advised:
        return
    other_days, budget = OtherDays(desk), cancellable(desk, _ADVICE_S)
    planned = plans.open_plans(desk.db, min(each.date for each in advised))
    with suppress(RoadsDownError):
        for advice in advised:
            rows = deliveries_on(desk.db, advice.date, [advice.delivery_id])
            for row in (row for row in rows if row.has_range or max(planned, default="") > row.date):
                dates = (date for date in days_to_consider(desk, row) if row.has_range or date in planned)
                prices = (other_days.price(row, date) for date in dates)
                if found := next((price for price in prices if price.best), None):
                    _offer_day(advice, row, found)
            if budget.is_spent():
                return


def _offer_day(advice: Unassigned, row: DeliveryRow, price: DayPrice) -> None:
    assert price.best and advice.remedies is not None
    day = day_in_words(price.date)
    outside = "" if price.is_allowed else " That is not among its days."
    advice.reason += f" {Say.FITS_ANOTHER_DAY(day=day)}"
    how = (
        f"{price.best.vehicle_id} serves it at {price.best.eta}" if price.is_planned else "that day has room"
    )
    advice.remedies.append(
        Remedy(
            kind="another_day",
            description=f"Move it to {day}: {how}.{outside}",
            added_km=price.best.added_km,
            tool="move_delivery",
            arguments={"delivery_id": row.id, "date": row.date, **price.where},
        )
    )
    advice.remedies.sort(key=lambda remedy: bool(remedy.driver_off))


@tool("Find remedies", open_world=True)
def find_remedies(
    desk: Desk, delivery_id: Id, date: Date | None = None, now: Time | None = None
) -> Unassigned:
    """Why a delivery is unassigned now, and the smallest changes that would serve it, each as a tool call."""
    day = Learner(desk).ready(open_day(desk, date_of(desk, date, None, [delivery_id]), now))
    day.load_all()
    rows = open_deliveries(day, [delivery_id])
    if vehicle_id := day.serving.get(delivery_id):
        raise DispatchError(f"{delivery_id} needs no remedy: it is on route {day.routes[vehicle_id].row.id}.")
    advice = advise(day, rows, day.working(), cancellable(desk, math.inf))
    add_other_days(desk, advice)
    return advice[0]
