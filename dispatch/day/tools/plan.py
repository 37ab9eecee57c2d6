"""`plan_routes`: solve outside any transaction, then store."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from data import events, plans
from dispatch.day.model.day import Day
from dispatch.day.planning.merge import carried, unchanged
from dispatch.day.planning.open_problem import OpenProblem
from dispatch.day.planning.reasons import reasons_for, screened, unassigned
from dispatch.day.planning.stability import steadied
from dispatch.day.repository import refuse_closed, store, trimmed
from dispatch.day.tools.arguments import Ids
from dispatch.day.tools.view import add_remedies, listed_plan, shortened
from dispatch.day.views.results import Planned, Unassigned
from dispatch.day.views.wording import figure, kg, km
from dispatch.desk import Desk
from dispatch.errors import DispatchError, some
from dispatch.fields import Count, Date, Number, Positive, Time
from dispatch.limits import PLAN_DELIVERIES, PLAN_VEHICLES, check_count
from dispatch.messages import Message
from dispatch.tools import tool
from dispatch.wording import counted
from solver.budget import Progress
from solver.engine_choice import EngineError, EngineName, prepare
from solver.model.problem import Objective, Route
from solver.solve import Solution, solve

_COMPILING_SHARE = 0.5


@tool(writes=True, destructive=True)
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
) -> Planned:
    """Plan a date's routes and store them, or plan again from now: finished stops, loaded parcels and pins
    hold. vehicle_ids replans only those. traffic_factor multiplies driving time; it and objective (default
    distance) stay with the plan. iterations, in place of a time limit, repeats exactly.
    """
    given = {"objective": objective, "traffic_factor": traffic_factor}
    with desk.read():
        desk.expect_revision(date, expected_revision)
        check_count(plans.count_unfinished(desk.db, date), PLAN_DELIVERIES, "deliveries in one plan")
        day = _prepared(Day(desk, date, now), given, whole=vehicle_ids is None)
    scope = [day.working_vehicle(each).id for each in dict.fromkeys(vehicle_ids or day.working())]
    check_count(len(scope), PLAN_VEHICLES, "vehicles in one plan")
    rest, before = OpenProblem(day, scope, screened(day, day.waiting(), scope)[0]), day.fork()
    routes, solution = _solved(rest, engine=engine, seconds=time_limit_s, iterations=iterations, seed=seed)
    left_out = _taken_on(rest, routes)

    with desk.write(date, dry_run=dry_run) as write:
        latest = Day(desk, date, now)
        latest.clock, latest.now = day.clock, day.now
        if not unchanged(before, _prepared(latest, given, whole=vehicle_ids is None)):
            day, left_out = latest, _taken_on(*carried(rest, routes, before, latest))
        _take_note(day, solution)
        change = store(day, write, _summary(day))
        plan = listed_plan(desk, date)
    advice = {each.delivery_id: each for each in left_out}
    plan.unassigned = [advice.get(each.delivery_id, each) for each in plan.unassigned]
    planned = Planned.model_validate(dict(plan) | dict(change) | {"at_risk": plan.at_risk})
    return trimmed(desk, shortened(desk, planned))


def warm_up() -> None:
    """For a process that will stay: get the search ready in the background, ahead of the first plan."""
    prepare()


def _prepared(day: Day, given: dict[str, Any], *, whole: bool) -> Day:
    refuse_closed(day)
    day.load_all()
    day.adopt_distance_source()
    if given["traffic_factor"] not in (None, day.plan.traffic_factor):
        day.untimed.update(day.stored_rows)
    day.plan = day.plan._replace(**{name: value for name, value in given.items() if value})
    if whole:
        day.plan = day.plan._replace(assumed_g=day.mean_grams())
    return day


def _solved(rest: OpenProblem, **options: Any) -> tuple[list[Route], Solution]:
    day, problem = rest.day, rest.problem
    if not problem.deliveries:
        return rest.routes, Solution([], [], options["engine"])
    barred = len(day.waiting()) - len(rest.offered)
    driven = sum(stop.distance_m for run in rest.runs for stop in run.done)
    waited = 0.0  # the part of the progress that went on compiling

    def watch(progress: Progress) -> bool | None:
        nonlocal waited
        day.desk.check_cancelled()
        if progress.phase == "compiling":
            waited = progress.fraction * _COMPILING_SHARE
            return day.desk.progress(waited, "Compiling the search, once")
        text: str = "Searching"
        if progress.distance is not None:
            unserved = barred + (progress.unserved or 0)
            values = {"km": (driven + progress.distance) / 1000, "unassigned": unserved}
            text = Message(
                f"Searching: {values['km']:.1f} km, {unserved} unassigned", None, "searching", values
            )
        return day.desk.progress(waited + (1 - waited) * progress.fraction, text)

    day.desk.progress(0.0, "Searching")
    announced = {
        vehicle
        for vehicle, run in enumerate(rest.runs)
        if run.left or (run.stops and day.issues(run.row.vehicle_id) > run.row.void_issue)
    }
    try:
        if not announced:
            solution = solve(problem, rest.routes, watch=watch, **options)
            return [timed.route for timed in solution.schedules], solution
        standing = solve(problem, rest.routes, iterations=0).schedules
        solution = solve(problem, [timed.route for timed in standing], watch=watch, **options)
    except EngineError as error:
        raise DispatchError(f"{error} Leave `engine` out.") from error
    return steadied(problem, standing, solution.schedules, announced), solution


def _taken_on(planned: OpenProblem, routes: list[Route]) -> list[Unassigned]:
    """Adopt the routes, and explain what they leave out."""
    day, scope = planned.day, planned.vehicle_ids
    for vehicle, route in enumerate(routes):
        planned.adopt(vehicle, route)
    waiting = day.waiting()
    offered, day.reasons = screened(day, waiting, scope)
    if tried := [row for row in offered if row.id in planned.index]:
        rest = OpenProblem(day, scope, tried)
        day.reasons |= reasons_for(rest, rest.offered)
    left_out = [unassigned(day.reasons[row.id]) for row in waiting if row.id in day.reasons]
    add_remedies(day, left_out, scope)
    return left_out


def _take_note(day: Day, solution: Solution) -> None:
    day.plan = day.plan._replace(
        engine=solution.engine if solution.schedules else day.plan.engine,
        extra_m=solution.extra_distance or 0,
        planned_revision=events.revision(day.desk.db, day.date) + 1,
    )
    if solution.note:
        day.notes.append(solution.note)
    if not day.deliveries:
        day.notes.append(f"{day.date} has no deliveries. Add some with save_deliveries or import_table.")
    planned_before = (each for run in day.stored_runs.values() for each in run.open_ids)
    if dropped := [each for each in planned_before if each not in day.serving]:
        day.notes.append(f"On a route before, and now unassigned: {some(dropped)}.")
    if unknown := sum(day.deliveries[each].weight_kg is None for each in _planned_ids(day)):
        mean = f"counted as {figure(kg(day.plan.assumed_g))} kg each, the day's mean"
        how = mean if day.plan.assumed_g else "so capacity in kg was not checked"
        day.notes.append(f"{counted(unknown, 'weight')} {'is' if unknown == 1 else 'are'} unknown, {how}.")
    if not any(row.sample for row in day.deliveries.values()) and any(
        day.vehicles[each].sample and day.runs[each].stops for each in day.runs
    ):
        day.notes.append("This plan uses sample vehicles. Add your own with save_vehicles.")


def _planned_ids(day: Day) -> Iterable[str]:
    return (delivery_id for run in day.runs.values() for delivery_id in run.open_ids)


def _summary(day: Day) -> str:
    runs = [run for run in day.runs.values() if run.exists]
    return (
        f"Planned {day.date}: {counted(len(day.serving), 'delivery')} on "
        f"{counted(len(runs), 'route')}, {km(sum(run.row.distance_m for run in runs)):.1f} km, "
        f"{len(day.waiting())} unassigned"
    )
