"""One date while it is being planned. Nothing of it is stored until the whole plan is."""

from collections.abc import Collection
from typing import Any, NamedTuple

from data.day import plans
from data.office import events
from dispatch.core.desk import Desk, Write
from dispatch.core.limits import PLAN_DELIVERIES, PLAN_VEHICLES, check_count
from dispatch.day.changes import commit, refuse_closed
from dispatch.day.planning.apply_solution import apply_route, retime
from dispatch.day.planning.build_problem import Numbering
from dispatch.day.planning.learned import Learner
from dispatch.day.planning.merge import merge_plan, unchanged
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import offerable, reasons_for, unassigned
from dispatch.day.repository import add_standing_orders, load_day, mean_grams
from dispatch.day.searching import budget_beside
from dispatch.day.usual_drivers import NO_HABITS, habits_of
from dispatch.day.views.results import Change, Unassigned
from dispatch.places.travel import distance_source
from dispatch.week.planning.remarks import remarks_on
from solver.budget import Budget
from solver.model.problem import Route
from solver.solve import Solution


class Request(NamedTuple):
    """What a call asks of every date that it plans."""

    rules: dict[str, Any]  # the fields of a plan that it sets, such as the objective
    vehicle_ids: list[str] | None
    keep_drivers: bool
    choose_days: bool
    now: str | None  # on the first date


class Draft:
    remaining: OpenProblem  # from `open` on, like the next
    routes: list[Route]

    def __init__(self, desk: Desk, date: str, request: Request, now: str | None) -> None:
        check_count(plans.count_unfinished(desk.db, date), PLAN_DELIVERIES, "deliveries in one plan")
        self.date, self._desk, self._request = date, desk, request
        self.day = load_day(desk, date, now, todays_records=True)
        self.habits, self._before = NO_HABITS, self.day
        refuse_closed(self.day)

    def prepare(self) -> None:
        """Set the rules that stay with the plan, add standing orders, and free the time held for others."""
        day, vehicle_ids = self.day, self._request.vehicle_ids
        day.load_all()
        day.use_distances(distance_source(self._desk))
        plan = day.plan._replace(**self._request.rules)
        if plan._replace(objective=day.plan.objective) != day.plan:
            day.untimed.update(day.stored_rows)  # the routes outside the scope are judged anew too
        day.plan = plan if vehicle_ids else plan._replace(assumed_g=mean_grams(self._desk, day.date))
        add_standing_orders(self._desk, day)
        for row in [row for row in day.deliveries.values() if row.not_before_s and row.id in day.serving]:
            if day.serving[row.id] in self.scope:
                day.put_delivery(row._replace(not_before_s=None))
                day.untimed.add(day.serving[row.id])

    @property
    def scope(self) -> Collection[str]:
        """The vehicles to plan."""
        working = dict.fromkeys(self.day.working())
        return [each for each in dict.fromkeys(self._request.vehicle_ids or working) if each in working]

    @property
    def rules(self) -> tuple[object, ...]:
        plan = self.day.plan
        return plan.objective, plan.traffic_factor, plan.max_late_s, plan.max_overtime_s

    def may_move(self, delivery_id: str) -> bool:
        """Whether the order is on no route, or on one of those to plan."""
        vehicle_id = self.day.serving.get(delivery_id)
        return not vehicle_id or vehicle_id in (self._request.vehicle_ids or [vehicle_id])

    def let_go(self, delivery_ids: Collection[str]) -> None:
        """These are not for this date after all. The caller must delete the booking of a stored one."""
        day = self.day
        day.take_off([each for each in delivery_ids if each in day.serving])
        for row in map(day.deliveries.pop, delivery_ids):
            if row.id in day.stored_deliveries:
                day.put_delivery(row._replace(status="cancelled"))

    def learn(self, learner: Learner, before: str) -> None:
        """Take up the usual drivers and the times that the dates before that one show."""
        day = self.day
        if self._request.keep_drivers:
            self.habits = habits_of(self._desk, day, before)
        day.preferred = self.habits.vehicles
        if self._request.vehicle_ids is None or not day.stored_rows:
            day.use_estimates(learner.estimates(day, before))

    def go_on_from(self, earlier: "Draft") -> None:
        """Take the clock, and what was learned, from an earlier reading of the date."""
        self.habits = earlier.habits
        self.day.clock, self.day.preferred = earlier.day.clock, earlier.day.preferred
        self.day.use_estimates(earlier.day.learned)

    def open(self, numbering: Numbering | None = None) -> None:
        """Make the solver's problem of what may still be planned."""
        day, scope = self.day, list(self.scope)
        check_count(len(scope), PLAN_VEHICLES, "vehicles in one plan")
        retime(day)
        self._desk.check_cancelled()
        self.remaining = OpenProblem(day, scope, offerable(day, day.waiting(), scope)[0], numbering=numbering)
        self.routes = self.remaining.routes
        if self._before is day:
            self._before = day.fork()

    def apply(self, routes: list[Route]) -> None:
        self.routes = routes
        for vehicle, route in enumerate(routes):
            apply_route(self.remaining, vehicle, route)
            self._desk.check_cancelled()

    def is_as_read(self, latest: "Draft") -> bool:
        return unchanged(self._before, latest.day) and latest.day.copies == self._before.copies

    def merge(self, planned: "Draft", budget: Budget) -> None:
        """Take over the routes of a draft that was read before the date changed."""
        self.remaining, routes = merge_plan(
            planned.remaining, planned.routes, planned._before, self.day, budget
        )
        self.apply(routes)

    def explain(self) -> list[Unassigned]:
        """Find the reason of each order that the routes leave out."""
        day, scope = self.day, self.remaining.vehicle_ids
        retime(day)
        if self._request.vehicle_ids and not scope:  # none of those works on this date, so nothing was tried
            return []
        waiting = day.waiting()
        offered, day.reasons = offerable(day, waiting, scope)
        if tried := [row for row in offered if row.id in self.remaining.index]:
            remaining = OpenProblem(day, scope, tried)
            day.reasons |= reasons_for(remaining, remaining.offered, budget_beside(self._desk, 0))
        self._desk.check_cancelled()
        return [unassigned(day, day.reasons[row.id]) for row in waiting if row.id in day.reasons]

    def store(self, write: Write, solution: Solution, extra_m: int) -> Change:
        """`extra_m` is its part of what even hours add to the distance."""
        day = self.day
        day.plan = day.plan._replace(
            engine=solution.engine if solution.schedules else day.plan.engine,
            extra_m=extra_m,
            planned_revision=events.revision(self._desk.db, day.date) + 1,
        )
        day.notes += remarks_on(self._desk, day)
        return commit(self._desk, day, write, "")
