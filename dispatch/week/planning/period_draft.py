"""The dates of one call to plan, from reading them to storing them."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from dispatch.core.dates import date_is_closed, first_open_date
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import DispatchError
from dispatch.core.limits import PERIOD_ROUTES, PERIOD_VISITS, PLAN_DELIVERIES, check_count
from dispatch.core.lookup import find_vehicle
from dispatch.core.messages import Message
from dispatch.day.model.units import grams_up
from dispatch.day.planning.build_problem import Numbering
from dispatch.day.planning.learned import Learner
from dispatch.day.searching import budget_beside, search
from dispatch.day.usual_drivers import start_like_the_last, with_usual_drivers
from dispatch.day.views.results import Change, NewDate
from dispatch.week.calendar import Calendar
from dispatch.week.messages import Say
from dispatch.week.planning.choices import for_the_solver
from dispatch.week.planning.drafts import Draft, Request
from dispatch.week.planning.flexible_orders import FlexibleOrders, notes_on
from dispatch.week.planning.regulars import Regulars, Weekdays
from solver.period import OneDay, Period
from solver.solve import Solution

_OWN_RULES_SHARE = 0.2  # of the time, for the dates whose objective, traffic or allowances are their own
_SMALL_PERIOD = 1000  # orders, each counted on every day on which it may go


class PeriodDraft:
    """Reading it needs a read or a write in progress. A single date is a period too."""

    def __init__(
        self, desk: Desk, dates: Sequence[str], request: Request, earlier: "PeriodDraft | None" = None
    ) -> None:
        """With an `earlier` reading of the same dates, it has that one's clock and what that one learned."""
        self._desk, self._dates = desk, dates
        calendar = Calendar.of_period(desk, dates)
        wanted = earlier.read_dates if earlier else _dates_to_plan(desk, dates, request)
        self.read_dates: Sequence[str] = wanted
        drafts = {
            date: Draft(desk, date, request, request.now if date == dates[0] else None) for date in wanted
        }
        for date, draft in drafts.items():
            if earlier:
                draft.go_on_from(earlier._all[date])
            draft.prepare()
        self.orders = sum(row.unfinished for each in drafts.values() for row in each.day.deliveries.values())
        check_count(self.orders, PLAN_DELIVERIES, "deliveries in one plan")
        if len(dates) > 1 and not (self.orders or any(map(calendar.is_working_day, wanted))):
            raise DispatchError(Say.NO_DAY_TO_PLAN(first=dates[0], last=dates[-1]))
        self._flexible = FlexibleOrders(desk, drafts, calendar, may_put_off=not request.vehicle_ids)
        self._regulars = Regulars(desk, drafts, calendar, anew=request.choose_days)
        self._all: dict[str, Draft] = drafts
        self.drafts = [draft for draft in drafts.values() if draft.day.deliveries] or [drafts[wanted[0]]]
        if (len(dates) > 1 or self._flexible.orders) and not request.vehicle_ids:
            self._assume_one_weight()
        self._chosen: tuple[dict[str, str], dict[str, Weekdays]] = {}, {}

    def _assume_one_weight(self) -> None:
        """An order of unknown weight must count the same each day, or it would go where it counts least."""
        rows = (row for draft in self.drafts for row in draft.day.deliveries.values() if not row.called_off)
        weights = {row.order_key or row[:2]: row.weight_kg for row in rows if row.weight_kg is not None}
        for draft in self.drafts if weights else ():
            draft.day.plan = draft.day.plan._replace(assumed_g=grams_up(fmean(weights.values())))

    def learn(self) -> None:
        """An order with a usual driver differs from day to day, so a very large period does without those."""
        learner = Learner(self._desk)
        for draft in self.drafts:
            draft.learn(learner, self.read_dates[0])
            if self._flexible.order_days > PLAN_DELIVERIES:
                for name in draft.day.can_wait:
                    draft.day.preferred.pop(name, None)

    def open(self) -> int:
        """Make the solver's problem, and return the number of orders in it."""
        usual = Counter(draft.rules for draft in self.drafts).most_common(1)[0][0]
        self._with_own_rules = [draft for draft in self.drafts if draft.rules != usual]
        self._days = sorted(self.drafts, key=lambda draft: draft.rules == usual)  # the last sets the rules
        if len(self.drafts) > 1:
            vehicle_days = sum(len(draft.scope) for draft in self.drafts)
            check_count(vehicle_days, PERIOD_ROUTES, "vehicles in one period, each counted on every day")
        numbering = Numbering()
        for draft in self._days:
            draft.open(numbering)
        problems = [draft.remaining.problem for draft in self._days]
        self._period: Period | OneDay = OneDay(problems[0])
        if len(problems) > 1:
            choices = for_the_solver(self._flexible.choices.values(), self._days)
            choices += for_the_solver(self._regulars.choices.values(), self._days)
            self._period = Period(problems, choices)
        problem = self._period.problem
        check_count(len(problem.deliveries), PERIOD_VISITS, "visits to choose among in one period")
        return len(problem.deliveries) - len(problem.dormant(()))

    def size(self, orders: int) -> int:
        """Return how many orders a day would have that is as hard. In a small period each choice counts."""
        return max(orders, min(sum(len(draft.day.can_wait) for draft in self.drafts), _SMALL_PERIOD))

    def search(self, seconds: float, **options: Any) -> Solution:
        """Choose the days and the routes. A date with rules of its own is then planned again under those."""
        own_share = _OWN_RULES_SHARE if self._with_own_rules else 0
        solution = self._search(self._days, self._period, seconds * (1 - own_share), options)
        self._chosen = self._flexible.chosen(), self._regulars.chosen()
        self._settle(*self._chosen)
        for draft in self._with_own_rules:
            draft.open()
            share = own_share / len(self._with_own_rules)
            self._search([draft], OneDay(draft.remaining.problem), seconds * share, options)
        return solution

    def _search(
        self, drafts: list[Draft], period: Period | OneDay, seconds: float, options: dict[str, Any]
    ) -> Solution:
        start = [start_like_the_last(draft.remaining, draft.habits) for draft in drafts]
        days = [draft.remaining for draft in drafts]
        routes, solution = search(self._desk, days, period, seconds, start, **options)
        for draft, own in zip(drafts, routes, strict=True):
            draft.apply(with_usual_drivers(draft.remaining, own))
        return solution

    def _settle(self, dates: dict[str, str], weekdays: dict[str, Weekdays]) -> None:
        self._flexible.settle(dates)
        self._regulars.settle(weekdays)

    def is_as_read(self, latest: "PeriodDraft") -> bool:
        """Whether nobody has changed anything that bears on the plan since it was read."""
        choices = [
            (
                each._flexible.orders,
                each._regulars.rows,
                each._regulars.choices,
                [draft.date for draft in each.drafts],
            )
            for each in (self, latest)
        ]
        return choices[0] == choices[1] and all(map(Draft.is_as_read, self.drafts, latest.drafts))

    def merge(self, planned: "PeriodDraft", seconds: float) -> None:
        """Take over as much as still holds of a plan that was made before the period changed."""
        self._settle(*planned._chosen)
        for draft in self.drafts:
            if (earlier := planned._all[draft.date]) not in planned.drafts:
                earlier.open()
            draft.merge(earlier, budget_beside(self._desk, seconds / len(self.drafts)))

    def store(self, write: Write, solution: Solution) -> tuple[list[Change], list[NewDate], list[Message]]:
        """Return the change of each date, the orders that have new dates, and notes on the whole."""
        extra_m = (solution.extra_distance or 0) // len(self.drafts)
        changes = [draft.store(write, solution, extra_m) for draft in self.drafts]
        moved = self._flexible.store()
        notes = [*notes_on(moved, self._dates[-1]), *self._regulars.store()]
        new_dates = [NewDate(delivery_id=new.id, from_date=old.date, to_date=new.date) for old, new in moved]
        return changes, new_dates, [Message(solution.note), *notes] if solution.note else notes


def _dates_to_plan(desk: Desk, dates: Sequence[str], request: Request) -> Sequence[str]:
    """A period leaves out its closed dates, and those that are over unless all are."""
    for vehicle_id in request.vehicle_ids or ():
        find_vehicle(desk, vehicle_id)
    if len(dates) == 1:
        return dates
    to_come = [date for date in dates if date >= first_open_date(desk)]
    if not (still_open := [date for date in to_come or dates if not date_is_closed(desk, date)]):
        raise DispatchError(Say.NO_DAY_TO_PLAN(first=dates[0], last=dates[-1]))
    return still_open
