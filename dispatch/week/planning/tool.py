"""`plan_routes`: solve outside any transaction, then store."""

import math
import time
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from dispatch.core.arguments import Count, Date, Number, Positive, Time
from dispatch.core.dates import dates_until
from dispatch.core.desk import Desk, Write
from dispatch.core.limits import PERIOD_DAYS
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.day.messages import Say
from dispatch.day.remedies.verify import remedies_for_all
from dispatch.day.searching import AFTERWARDS_SHARE
from dispatch.day.tools.arguments import Ids
from dispatch.day.tools.view import add_remedies
from dispatch.day.usual_drivers import count_kept
from dispatch.day.views.results import Change, Planned, Remedy, Unassigned
from dispatch.week.other_days import add_other_days
from dispatch.week.periods import notes_by_date
from dispatch.week.planning.drafts import Draft, Request
from dispatch.week.planning.period_draft import PeriodDraft
from dispatch.week.planning.remarks import default_rates, summary_of
from dispatch.week.viewing import DATES_ADVISED, listed_plan, shortened
from solver.budget import default_seconds
from solver.engine_choice import EngineName, prepare
from solver.model.problem import Objective
from solver.solve import Solution

_BESIDE_THE_SEARCH_S = 2e-4  # of the time limit for each order, to read, explain and store it
_AFTERWARDS_TIMES = 8  # times as long as reading the day took, kept back to explain and store the plan
_MOST_AFTERWARDS_S = 15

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
    until: Date | None = None,
    choose_days: bool = False,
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
        until: Plan up to 28 days as one, which also chooses the days of flexible orders
        choose_days: With until: choose again among standing orders' day_choices
    """
    started, dates = time.perf_counter(), dates_until(date, until, PERIOD_DAYS)
    if choose_days and len(dates) == 1:
        raise refusal({"choose_days": "needs a period. Give `until` too."})
    rules = _rules(objective, traffic_factor, max_late_min, max_overtime_min)
    request = Request(rules, vehicle_ids, keep_drivers, choose_days, now)
    with desk.read():
        desk.expect_revision(date, expected_revision)
        period = PeriodDraft(desk, dates, request)
        period.learn()
    for vehicle_id in (vehicle_ids or ()) if len(dates) == 1 else ():
        period.drafts[0].day.working_vehicle(vehicle_id)
    orders = period.open()
    seconds = math.inf if iterations else time_limit_s or default_seconds(period.size(orders))
    searching = max(seconds / 2, seconds - _BESIDE_THE_SEARCH_S * max(orders, period.orders))
    afterwards = min(_AFTERWARDS_TIMES * (time.perf_counter() - started), _MOST_AFTERWARDS_S)
    deadline = math.inf if iterations or time_limit_s else desk.answer_by - afterwards
    solution = period.search(searching, engine=engine, iterations=iterations, seed=seed, deadline=deadline)
    left_out, remedies = _advice(desk, period.drafts)

    with desk.write(date, dry_run=dry_run) as write:
        latest = PeriodDraft(desk, dates, request, earlier=period)
        desk.check_cancelled()
        if not period.is_as_read(latest):
            latest.merge(period, AFTERWARDS_SHARE * seconds)
            period, (left_out, remedies) = latest, _advice(desk, latest.drafts)
        planned = _store(desk, write, period, solution, dates, until)
        advice = {(each.date, each.delivery_id): each for each in left_out}
        planned.unassigned = [advice.get((each.date, each.delivery_id), each) for each in planned.unassigned]
        add_other_days(desk, planned.unassigned)
    planned.remedies = remedies or None
    return shortened(desk, planned)


def warm_up(*, load: bool = True) -> None:
    """Get the search ready in the background, ahead of a plan. Only a process that stays should `load`."""
    prepare(load=load)


def _rules(
    objective: str | None, factor: float | None, late_min: int | None, overtime_min: int | None
) -> dict[str, Any]:
    """Return those that are given, as the fields of a stored plan."""
    rules = {
        "objective": objective,
        "traffic_factor": factor,
        "max_late_s": late_min and late_min * 60,
        "max_overtime_s": overtime_min and overtime_min * 60,
    }
    return {name: value for name, value in rules.items() if value is not None}


def _advice(desk: Desk, drafts: Sequence[Draft]) -> tuple[list[Unassigned], list[Remedy]]:
    """Explain every order that is left out. Those of the first dates get remedies, singly and together."""
    left_out = {draft: listed for draft in drafts if (listed := draft.explain())}
    for_several: list[Remedy] = []
    for draft, listed in list(left_out.items())[:DATES_ADVISED]:
        add_remedies(desk, draft.day, listed, draft.remaining.vehicle_ids)
        desk.check_cancelled()
        for_several += remedies_for_all(draft.day, listed) or ()
    return [each for listed in left_out.values() for each in listed], for_several


def _store(
    desk: Desk, write: Write, period: PeriodDraft, solution: Solution, dates: list[str], until: str | None
) -> Planned:
    days = [draft.day for draft in period.drafts]
    kept, repeats = map(sum, zip(*(count_kept(each.day, each.habits) for each in period.drafts), strict=True))
    changes, moved, notes = period.store(write, solution)
    desk.check_cancelled()
    write.summary = summary_of(period.read_dates, days, kept, repeats, dry_run=write.dry_run)
    plan = listed_plan(desk, dates[0], until)
    if not any(day.deliveries for day in days) and not moved:
        notes.append(Say.NO_DELIVERIES(date=dates[0]))
    notes += notes_by_date({change.date: change.notes for change in changes})
    notes += (note for note in plan.notes if note.code == "past_their_last_day")
    if plan.totals.default_rates:
        notes.append(Say.DEFAULT_RATES(cost=plan.totals.cost, rates=default_rates(days)))
    whole = {"summary": write.summary, "dry_run": write.dry_run, "notes": notes, "moved": moved or None}
    whole |= {"revision": desk.revision(dates[0]), "distance_source": changes[0].distance_source}
    whole |= {"standing_orders_added": sum(len(day.copies) for day in days) or None}
    whole |= {"with_usual_driver": kept, "repeat_deliveries": repeats} if repeats else {}
    return Planned.model_validate(dict(plan) | _summed(changes) | whole)


def _summed(changes: Sequence[Change]) -> dict[str, Any]:
    amounts = ("added_km", "added_min", "added_cost")
    lists = ("changed_routes", "violations", "reprint", "held")
    return {name: round(sum(getattr(change, name) for change in changes), 2) for name in amounts} | {
        name: [item for change in changes for item in getattr(change, name)] for name in lists
    }
