"""`compare_plans` and `adopt_scenario`: planning on a fleet that is only supposed."""

import math
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import Annotated, NamedTuple

from pydantic import Field

from data.day import plans
from data.records.fleet import vehicles_on
from data.store.database import connect
from dispatch.core.arguments import Count, Date, Positive, Time
from dispatch.core.dates import dates_until
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some
from dispatch.core.limits import PERIOD_DAYS
from dispatch.core.messages import Message
from dispatch.core.tools import DECLARED, tool
from dispatch.core.validation import refusal
from dispatch.core.wording import counted
from dispatch.day.model.units import money
from dispatch.day.searching import await_search
from dispatch.day.views.comparison import Call, Comparison, Outcome
from dispatch.day.views.results import Planned, Totals
from dispatch.places.travel import require_graphs
from dispatch.records.occurrences import awaited_orders
from dispatch.scenarios.scenario import Record, Scenario, SupposingDesk, planning_arguments, vehicle_records
from dispatch.week.planning.tool import plan_routes
from dispatch.week.viewing import listed_plan

MOST_SCENARIOS = 8
NOISE = 0.04  # two searches of one day can differ by this share
_NOISE_BY_THE_CLOCK = 0.1  # and two hurried ones, which share the cores unevenly
UNCHANGED = "Nothing changed"
_ITERATIONS_AN_ORDER, _FEWEST_ITERATIONS, _MOST_ITERATIONS = 1000, 20_000, 1_500_000
_EFFORT = {"time_limit_s", "iterations"}
_REPORT_EVERY_S = 0.1
_LEAST_LEFT_S = 15  # for the plans, after a wait for the first compile
_COUNTED_SHARE = 0.7  # of a host's time, in which the counted searches must be on course to end
_SETTING_UP_SHARE = 0.12  # of that, before their pace is judged
_SPARE_ROUNDS = 0.25  # for plans that overrun their part
_BY_THE_CLOCK = (
    "To answer in time, each plan got the same seconds and not the same iterations. Chance counts for more, "
    "and `calls` may give a slightly different plan."
)
_MEASURES = {"distance": "distance_km", "time": "duration_min"}


class _Trial(NamedTuple):
    name: str
    vehicles: list[Record]
    arguments: Record  # of `plan_routes`
    notes: list[Message]


@tool("Compare plans", open_world=True)
def compare_plans(
    desk: Desk,
    date: Date,
    scenarios: Annotated[list[Scenario], Field(min_length=1, max_length=MOST_SCENARIOS)],
    iterations: Positive | None = None,
    now: Time | None = None,
    until: Date | None = None,
) -> Comparison:
    """What if the fleet or the objective were different? Plans each scenario and stores nothing. Judge them
    against `unchanged`, orders served first. A scenario's `calls` adopt it.

    Args:
        scenarios: Up to 8. Each may have any argument of plan_routes
        iterations: For each plan. Omit it for an answer within 50 s
        until: Compare plans of a period
    """
    names = [each.name for each in scenarios]
    if repeated := [at for at, name in enumerate(names) if name in names[:at]]:
        raise refusal({f"scenarios.{repeated[0]}.name": "repeats that of another scenario."})
    dates = dates_until(date, until, PERIOD_DAYS)
    if not (
        orders := sum(
            plans.count_unfinished(desk.db, each) + len(awaited_orders(desk, each)) for each in dates
        )
    ):
        when = f"from {date} to {until}" if until else f"on {date}"
        raise DispatchError(f"There are no open deliveries {when}, so there is nothing to compare.")
    effort = iterations or min(max(_ITERATIONS_AN_ORDER * orders, _FEWEST_ITERATIONS), _MOST_ITERATIONS)
    usual: Record = {"date": date, "engine": "search"} | {
        name: value for name, value in (("until", until), ("now", now)) if value
    }
    scenarios = [Scenario(name=UNCHANGED), *scenarios]
    trials = [_trial(desk, dates, each, usual | {"iterations": effort}) for each in scenarios]
    stored, revision = listed_plan(desk, date, until), desk.revision(date)
    own_effort = iterations or any(planning_arguments(each).keys() & _EFFORT for each in scenarios)
    deadline, notes = math.inf if own_effort else desk.answer_by, []
    noise = NOISE
    await_search(desk, deadline - _LEAST_LEFT_S)
    if not (planned := _side_by_side(desk, trials, _falling_behind(deadline))):
        trials = [_trial(desk, dates, each, usual) for each in scenarios]
        planned, noise = _by_the_clock(desk, trials), _NOISE_BY_THE_CLOCK
        notes.append(Message(_BY_THE_CLOCK))
    unchanged, *outcomes = (
        _outcome(*pair, planned[0].totals, noise) for pair in zip(trials, planned, strict=True)
    )
    if any(each.revision != revision for each in planned):
        notes.append(Message("The day changed meanwhile, so these may not all be plans of the same day."))
    return Comparison(
        date=date,
        until=until,
        revision=revision,
        stored=stored.totals if stored.planned else None,
        unchanged=unchanged,
        scenarios=outcomes,
        notes=notes,
    )


@tool("Adopt a scenario", writes=True, open_world=True, dispatcher_only=True)
def adopt_scenario(
    desk: Desk,
    date: Date,
    scenario: Scenario,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
    until: Date | None = None,
) -> Planned:
    """Save a scenario's vehicles and plan the date with its arguments, as one step that can be undone."""
    vehicles = vehicle_records(desk, dates_until(date, until, PERIOD_DAYS), scenario)[0]
    own = {
        "date": date,
        "until": until,
        "dry_run": dry_run,
        "expected_revision": expected_revision,
        "now": now,
    }
    return _plan(
        SupposingDesk.beside(desk, vehicles=vehicles, stores=True), planning_arguments(scenario) | own
    )


def _plan(desk: Desk, arguments: Record) -> Planned:
    planned = DECLARED[plan_routes.__name__].run(desk, arguments)
    assert isinstance(planned, Planned)
    return planned


def _trial(desk: Desk, dates: Sequence[str], scenario: Scenario, usual: Record) -> _Trial:
    """Its vehicles are tried out at once, so that a slip in the last scenario wastes no search."""
    try:
        vehicles, notes = vehicle_records(desk, dates, scenario)
        with (
            SupposingDesk.beside(desk, db=connect(desk.path), vehicles=vehicles) as own_desk,
            own_desk.read(),
        ):
            fleets = (vehicles_on(own_desk.db, date).values() for date in dates)
            require_graphs(own_desk, (vehicle for fleet in fleets for vehicle in fleet if vehicle.active))
    except DispatchError as error:
        raise _of_scenario(scenario.name, error) from error
    own = planning_arguments(scenario)
    if own.keys() & {*_EFFORT, "engine"}:
        notes.append(Message("It has a search of its own, which may explain part of any difference."))
    if "time_limit_s" in own:
        usual = {name: value for name, value in usual.items() if name != "iterations"}
    return _Trial(scenario.name, vehicles, usual | own, notes)


def _of_scenario(name: str, error: DispatchError) -> DispatchError:
    return DispatchError(Message(f"{name}: {error.message.fact}", error.message.next))


def _falling_behind(deadline: float) -> Callable[[float], bool]:
    """Tells from the fraction done whether the rest would be late, while there is time to start again."""
    started = time.perf_counter()
    allowed = _COUNTED_SHARE * (deadline - started)
    return lambda done: time.perf_counter() - started > allowed * max(done, _SETTING_UP_SHARE)


def _by_the_clock(desk: Desk, trials: Sequence[_Trial]) -> list[Planned]:
    """Each plan gets an equal part of the time that is left."""
    rounds = math.ceil(len(trials) / (os.cpu_count() or 1))
    seconds = (desk.answer_by - time.perf_counter()) / (rounds + _SPARE_ROUNDS)
    if planned := _side_by_side(desk, trials, lambda _: time.perf_counter() > desk.answer_by, seconds):
        return planned
    raise DispatchError(
        "These plans could not all be made in time. Compare fewer scenarios, or give `iterations` and wait."
    )


def _side_by_side(
    desk: Desk, trials: Sequence[_Trial], too_slow: Callable[[float], bool], seconds_each: float = math.inf
) -> list[Planned] | None:
    """Each in a thread with a connection of its own. Only this thread reports, and hears of a cancel."""
    fractions, over = [0.0] * len(trials), Event()

    def check_cancelled() -> None:
        if over.is_set():
            raise CancelledError

    def plan(at: int) -> Planned:
        def progress(fraction: float, _: str) -> None:
            check_cancelled()
            fractions[at] = fraction

        check_cancelled()
        hooks: Record = {"progress": progress, "check_cancelled": check_cancelled, "result_chars": None}
        hooks["answer_by"] = time.perf_counter() + seconds_each
        with SupposingDesk.beside(desk, db=connect(desk.path), vehicles=trials[at].vehicles, **hooks) as own:
            try:
                return _plan(own, trials[at].arguments | {"dry_run": True})
            except DispatchError as error:
                raise _of_scenario(trials[at].name, error) if at else error from None

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            jobs = [pool.submit(plan, at) for at in range(len(trials))]
            while True:
                done, waiting = wait(jobs, _REPORT_EVERY_S, FIRST_EXCEPTION)
                planned = [job.result() for job in jobs if job in done]
                desk.progress(sum(fractions) / len(jobs), f"{len(done)} of {counted(len(jobs), 'plan')} made")
                desk.check_cancelled()
                if not waiting:
                    return planned
                if too_slow(sum(fractions) / len(jobs)):
                    return None
        finally:
            over.set()


def _outcome(trial: _Trial, planned: Planned, unchanged: Totals, noise: float) -> Outcome:
    totals, notes = planned.totals, list(trial.notes)
    driving = {route.vehicle_id for route in planned.routes}
    if idle := {each["id"] for each in trial.vehicles if each.get("active")} - driving:
        notes.append(Message(f"The plan does not use {some(sorted(idle))}."))
    if left_out := [each.delivery_id for each in planned.unassigned]:
        notes.append(Message(f"It leaves out {some(left_out)}."))
    counts = ("assigned", "vehicles_used") if planned.objective == "vehicles" else ("assigned",)
    alike = all(getattr(totals, name) == getattr(unchanged, name) for name in counts) and all(
        abs(getattr(totals, name) - getattr(unchanged, name)) <= noise * getattr(unchanged, name)
        for name in ("cost", _MEASURES.get(planned.objective, "cost"))
    )
    saving = [Call(tool="save_vehicles", arguments={"vehicles": trial.vehicles})] * bool(trial.vehicles)
    return Outcome(
        name=trial.name,
        totals=totals,
        added_cost=money(totals.cost - unchanged.cost),
        within_noise=alike,
        calls=[*saving, Call(tool="plan_routes", arguments=trial.arguments)],
        notes=notes,
    )
