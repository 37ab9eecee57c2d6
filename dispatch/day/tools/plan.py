"""`plan_routes`: solve outside any transaction, then store."""

import math
import time
from typing import Annotated, Any

from pydantic import Field

from data.day import plans
from data.office import events
from data.records.fleet import all_outages
from dispatch.core.arguments import Count, Date, Number, Positive, Time
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.limits import PLAN_DELIVERIES, PLAN_VEHICLES, check_count
from dispatch.core.messages import Message
from dispatch.core.settings import RATES
from dispatch.core.tools import tool
from dispatch.core.wording import counted, did
from dispatch.day.changes import commit, refuse_closed
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.model.units import kg, km
from dispatch.day.planning.apply_solution import apply_route, retime
from dispatch.day.planning.learned import Learner
from dispatch.day.planning.merge import merge_plan, unchanged
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import offerable, reasons_for, unassigned
from dispatch.day.remedies.verify import remedies_for_all
from dispatch.day.repository import add_standing_orders, load_day, mean_grams
from dispatch.day.searching import AFTERWARDS_SHARE, budget_beside, search
from dispatch.day.tools.arguments import Ids
from dispatch.day.tools.view import add_remedies, listed_plan, shortened
from dispatch.day.usual_drivers import (
    NO_HABITS,
    count_kept,
    habits_of,
    start_like_the_last,
    with_usual_drivers,
)
from dispatch.day.views.results import Planned, Unassigned
from dispatch.day.views.wording import figure
from dispatch.places.travel import distance_source
from solver.budget import default_seconds
from solver.engine_choice import EngineName, prepare
from solver.model.problem import Objective, Route
from solver.solve import Solution

_BESIDE_THE_SEARCH_S = 2e-4  # of the time limit for each order, to read, explain and store it
_AFTERWARDS_TIMES = 8  # times as long as reading the day took, kept back to explain and store the plan

Allowance = Annotated[Count, Field(le=1440)]


@tool("Plan routes", writes=True, open_world=True)
def plan_routes(
    desk: Desk,
    date: Date,
    vehicle_ids: Ids | None = None,
    objective: Objective | None = None,
    traffic_factor: Annotated[Number, Field(ge=0.1, le=10)] | None = None,
    time_limit_s: Annotated[Number, Field(gt=0, le=3600)] | None = None,
    engine: EngineName = "auto",
    seed: Count = 0,
    iterations: Positive | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    max_late_min: Allowance | None = None,
    max_overtime_min: Allowance | None = None,
    keep_drivers: bool = True,
) -> Planned:
    """Plan a date's routes and store them, or plan again from now: finished stops, loaded parcels and pins
    stay. Adds the date's standing orders. The objective, traffic_factor and allowances stay with the plan.

    Args:
        vehicle_ids: Plan only these
        objective: Default cost. vehicles: the fewest. balanced: even hours
        traffic_factor: Multiplies driving time
        time_limit_s: Omit it for an answer within 50 s
        seed: Another gives another search
        iterations: In place of a time limit; repeats exactly
        max_late_min: Allowance for each stop, used only to serve more
        max_overtime_min: Allowance for each shift, likewise
        keep_drivers: Prefer each door's usual driver
    """
    started = time.perf_counter()
    given: dict[str, Any] = {"objective": objective, "traffic_factor": traffic_factor}
    given["max_late_s"], given["max_overtime_s"] = (
        each and each * 60 for each in (max_late_min, max_overtime_min)
    )
    with desk.read():
        desk.expect_revision(date, expected_revision)
        check_count(plans.count_unfinished(desk.db, date), PLAN_DELIVERIES, "deliveries in one plan")
        day = _prepare(desk, load_day(desk, date, now, todays_records=True), given, vehicle_ids)
        check_count(
            sum(row.unfinished for row in day.deliveries.values()), PLAN_DELIVERIES, "deliveries in one plan"
        )
        habits = habits_of(desk, day) if keep_drivers else NO_HABITS
        day.preferred = habits.vehicles
        if vehicle_ids is None or not day.stored_rows:
            day.use_estimates(Learner(desk).estimates(day, date))
    scope = [day.working_vehicle(each).id for each in dict.fromkeys(vehicle_ids or day.working())]
    check_count(len(scope), PLAN_VEHICLES, "vehicles in one plan")
    retime(day)
    desk.check_cancelled()
    remaining, before = OpenProblem(day, scope, offerable(day, day.waiting(), scope)[0]), day.fork()
    seconds = math.inf if iterations else time_limit_s or default_seconds(len(remaining.problem.deliveries))
    searching = max(seconds / 2, seconds - _BESIDE_THE_SEARCH_S * len(day.deliveries))
    start = start_like_the_last(remaining, habits)
    afterwards = _AFTERWARDS_TIMES * (time.perf_counter() - started)
    deadline = math.inf if iterations or time_limit_s else desk.answer_by - afterwards
    routes, solution = search(
        desk, remaining, searching, start, engine=engine, iterations=iterations, seed=seed, deadline=deadline
    )
    routes = with_usual_drivers(remaining, routes)
    left_out = _apply_plan(desk, remaining, routes)
    remedies = remedies_for_all(day, left_out)

    with desk.write(date, dry_run=dry_run) as write:
        latest = load_day(desk, date, now, todays_records=True)
        latest.clock, latest.preferred = day.clock, day.preferred
        latest.use_estimates(day.learned)
        desk.check_cancelled()
        if not unchanged(before, _prepare(desk, latest, given, vehicle_ids)) or latest.copies != day.copies:
            budget = budget_beside(desk, AFTERWARDS_SHARE * seconds)
            remaining, routes = merge_plan(remaining, routes, before, latest, budget)
            day, left_out, remedies = latest, _apply_plan(desk, remaining, routes), None
        _record_search(desk, day, solution)
        kept, repeats = count_kept(day, habits)
        change = commit(desk, day, write, _summary(day, kept, repeats, dry_run))
        desk.check_cancelled()
        plan = listed_plan(desk, date)
    advice = {each.delivery_id: each for each in left_out}
    plan.unassigned = [advice.get(each.delivery_id, each) for each in plan.unassigned]
    if plan.totals.default_rates:
        change.notes.append(Say.DEFAULT_RATES(cost=plan.totals.cost, rates=_default_rates(day)))
    whole_day = {
        "at_risk": plan.at_risk,
        "remedies": remedies,
        "standing_orders_added": len(day.copies) or None,
    }
    whole_day |= {"with_usual_driver": kept, "repeat_deliveries": repeats} if repeats else {}
    return shortened(desk, Planned.model_validate(dict(plan) | dict(change) | whole_day))


def warm_up(*, load: bool = True) -> None:
    """Get the search ready in the background, ahead of a plan. Only a process that stays should `load`."""
    prepare(load=load)


def _prepare(desk: Desk, day: Day, given: dict[str, Any], vehicle_ids: list[str] | None) -> Day:
    """Set the arguments that stay with the plan, add standing orders, and free the time held for others."""
    refuse_closed(day)
    day.load_all()
    day.use_distances(distance_source(desk))
    plan = day.plan._replace(**{name: value for name, value in given.items() if value is not None})
    if plan._replace(objective=day.plan.objective) != day.plan:  # routes outside the scope are judged anew
        day.untimed.update(day.stored_rows)
    day.plan = plan
    if vehicle_ids is None:
        day.plan = day.plan._replace(assumed_g=mean_grams(desk, day.date))
    add_standing_orders(desk, day)
    for row in [row for row in day.deliveries.values() if row.not_before_s and row.id in day.serving]:
        if vehicle_ids is None or day.serving[row.id] in vehicle_ids:
            day.put_delivery(row._replace(not_before_s=None))
            day.untimed.add(day.serving[row.id])
    return day


def _apply_plan(desk: Desk, planned: OpenProblem, routes: list[Route]) -> list[Unassigned]:
    """Apply the routes, and explain what they leave out."""
    day, scope = planned.day, planned.vehicle_ids
    for vehicle, route in enumerate(routes):
        apply_route(planned, vehicle, route)
        desk.check_cancelled()
    waiting = day.waiting()
    offered, day.reasons = offerable(day, waiting, scope)
    if tried := [row for row in offered if row.id in planned.index]:
        remaining = OpenProblem(day, scope, tried)
        day.reasons |= reasons_for(remaining, remaining.offered, budget_beside(desk, 0))
    left_out = [unassigned(day, day.reasons[row.id]) for row in waiting if row.id in day.reasons]
    desk.check_cancelled()
    add_remedies(desk, day, left_out, scope)
    desk.check_cancelled()
    return left_out


def _record_search(desk: Desk, day: Day, solution: Solution) -> None:
    day.plan = day.plan._replace(
        engine=solution.engine if solution.schedules else day.plan.engine,
        extra_m=solution.extra_distance or 0,
        planned_revision=events.revision(desk.db, day.date) + 1,
    )
    if solution.note:
        day.notes.append(Message(solution.note))
    if not day.deliveries:
        day.notes.append(Say.NO_DELIVERIES(date=day.date))
    planned_before = (each for route in day.stored_routes.values() for each in route.open_ids)
    if dropped := [each for each in planned_before if each not in day.serving]:
        day.notes.append(Say.DROPPED(ids=some(dropped)))
    out = {outage.vehicle_id for outage in all_outages(desk.db) if outage.covers(day.date)}
    if out and any(each.reason_code != "no_location" for each in day.reasons.values()):
        day.notes.append(Say.PLANNED_WITHOUT(date=day.date, vehicles=some(sorted(out))))
    unknown = sum(day.deliveries[each].weight_kg is None for each in day.serving)
    if unknown and (day.plan.assumed_g or any(row.capacity_kg for row in day.vehicles.values())):
        mean = f"counted as {figure(kg(day.plan.assumed_g))} kg each, the day's mean"
        how = mean if day.plan.assumed_g else "so capacity in kg was not checked"
        weights = f"{counted(unknown, 'weight')} {'is' if unknown == 1 else 'are'}"
        day.notes.append(Say.UNKNOWN_WEIGHTS(weights=weights, treatment=how))
    if not any(row.sample for row in day.deliveries.values()) and any(
        day.vehicles[each].sample and day.routes[each].stops for each in day.routes
    ):
        day.notes.append(Say.SAMPLE_VEHICLES())


def _default_rates(day: Day) -> str:
    """Those that a vehicle with a route has no rate of its own for."""
    vehicles = [route.row.vehicle for route in day.routes.values() if route.exists]
    return ", ".join(
        f"{getattr(day.settings, name):g} {unit}"
        for name, unit in zip(RATES, ("for a vehicle", "per km", "per hour"), strict=True)
        if any(getattr(vehicle, name) is None for vehicle in vehicles)
    )


def _summary(day: Day, kept: int, repeats: int, dry_run: bool) -> str:
    routes = [route for route in day.routes.values() if route.exists]
    served = {stop.delivery_id for route in routes for stop in route.stops if stop.delivery_id}
    return (
        f"{did('plan', dry_run)} {day.date}: {counted(len(served), 'delivery')} on "
        f"{counted(len(routes), 'route')}, {km(sum(route.row.distance_m for route in routes)):.1f} km, "
        f"{len(day.waiting())} unassigned"
        + f"; {counted(len(day.copies), 'standing order')} added" * bool(day.copies)
        + f"; {kept:,} of {repeats:,} with their usual driver" * bool(repeats)
    )
