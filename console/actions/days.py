"""Commands for a whole day: going to it, planning it, closing it."""

from console import entries, wording
from console.dialogs.dates import ChooseDate
from console.dialogs.fill import Fill
from console.dialogs.leftovers import MOST_LISTED, CloseDay
from console.entries import Date, Entry, Flag, Names, Number, Values
from console.keys import Call, command
from console.shell import Shell
from console.themes import MUTED, WARN
from console.widgets.form import YES_NO, Form
from console.widgets.text import Line
from dispatch.core.catalog import catalog
from dispatch.core.clock import days_after
from dispatch.core.errors import DispatchError, StaleRevisionError, some
from dispatch.core.validation import validated
from dispatch.core.wording import counted, in_counting_order
from dispatch.day.usual_drivers import has_regulars
from dispatch.day.views.results import Closed, Planned
from dispatch.editing.listing import work_dates
from dispatch.week.closing import close_day
from dispatch.week.messages import Say

_PLANNING = [
    Entry("objective", "Aim for", choices=list(wording.OBJECTIVES)),
    Number("traffic_factor", "Traffic factor", "1; 1.2 is a fifth slower"),
    Number("time_limit_s", "Search (seconds)", "grows with the day"),
    Names("vehicle_ids", "Vehicles", "all; or V1, V2"),
]
_ALLOWANCES = [
    Number("max_late_min", "Allow late (min)", "0", note="at a stop, only to serve more"),
    Number("max_overtime_min", "Overtime (min)", "0", note="for a vehicle, only to serve more"),
]
_KEEP_DRIVERS = Flag("keep_drivers", "Keep drivers", choices=YES_NO, note="with their usual customers")


@command("left_square_bracket", "Day before")
async def previous_day(console: Shell) -> None:
    """Go to the day before."""
    console.go_to(days_after(console.date, -1))


@command("right_square_bracket", "Next day")
async def next_day(console: Shell) -> None:
    """Go to the next day."""
    console.go_to(days_after(console.date, 1))


@command("g", "Go to date")
async def go_to_date(console: Shell) -> None:
    """Pick one of the dates that have deliveries, such as one with overdue orders, or type any other."""
    overdue = [each.date for each in console.day.overdue]
    dates = await console.call(work_dates)
    if chosen := await console.ask(ChooseDate(dates, console.today, console.date, overdue)):
        console.go_to(chosen.date)


@command("p", "Plan", Call("plan_routes"))
async def plan(console: Shell) -> None:
    """Plan the day's routes. On a running day, what is done, loaded or pinned stays as it is."""
    day = console.day
    if not day.deliveries:
        raise DispatchError(
            f"There is nothing to plan on {day.date}. Press i to import deliveries, or n to add one."
        )
    if not day.vehicles:
        raise DispatchError("There are no vehicles yet. Press V to add one, or i to import them.")

    marked = console.selection.chosen_vehicles()
    asked = [*_PLANNING, *(entry.folded_unless(getattr(day.plan, entry.name)) for entry in _ALLOWANCES)]
    if await console.call(has_regulars, day.date):
        asked.append(_KEEP_DRIVERS)

    def checked(_: object, arguments: Values) -> Values:
        """On the desk's thread, since the catalog imports every tool."""
        validated(catalog()["plan_routes"].arguments, arguments)
        return arguments

    async def submit(filled: Form) -> Values:
        emptied = {"max_late_min": 0, "max_overtime_min": 0, "traffic_factor": 1}  # or the plan's would stay
        given = entries.given(asked, filled.values)
        return await console.call(checked, {"date": day.date, **emptied, **given})

    start = entries.fields(asked, day.plan, vehicle_ids=", ".join(marked) if marked[1:] else "")
    totals, available = day.plan.totals, sum(vehicle.active for vehicle in day.vehicles.values())
    open_ones = counted(totals.deliveries - totals.delivered - totals.failed, "open delivery")
    intro: list[Line] = [f"{open_ones}, {counted(available, 'vehicle')}."]
    if day.awaited:
        intro.append(f"Planning adds {counted(day.awaited, 'standing order')}.")
    if day.plan.planned:
        intro.append(("The routes change only for the better; what is done, loaded or pinned stays.", MUTED))
    form = Fill(f"Plan {wording.long_date(day.date)}", start, submit, "Plan", intro=intro)
    if (arguments := await console.ask(form)) and (
        planned := await console.job("Planning", "plan_routes", arguments, Planned)
    ):
        console.report(planned)


@command("C", "Close the day", Call("close_day"))
async def close(console: Shell) -> None:
    """End the day. What failed or was not served is carried on, written off, or done as planned."""
    outcome = await _ask_to_close(console, [])
    while isinstance(outcome, StaleRevisionError):
        news = [
            "The day changed meanwhile, so it was not closed.",
            *(f"- {each}" for each in outcome.changes),
        ]
        outcome = await _ask_to_close(console, [(line, WARN) for line in news])
    if outcome:
        console.report(outcome)


async def _ask_to_close(console: Shell, news: list[Line]) -> Closed | StaleRevisionError | None:
    day = console.day
    question = None
    try:
        trial = await console.call(close_day, day.date, dry_run=True)
    except DispatchError as error:
        if error.message.code != Say.WHAT_HAPPENED.code:
            raise
        question = error.message.fact
        trial = await console.call(close_day, day.date, dry_run=True, leftovers="carry")

    async def close_with(arguments: Values) -> Closed | StaleRevisionError:
        try:
            return await console.call(close_day, day.date, expected_revision=trial.revision, **arguments)
        except StaleRevisionError as error:
            return error

    left = sorted((each.delivery_id for each in trial.carried), key=in_counting_order)
    lines = day.board.deliveries
    undone = [each for each in left if each in lines and lines[each].status in ("failed", "pending")]
    intro = [*news, f"Failed or not served: {some(left)}." if left else "Every delivery is finished."]
    if question:
        intro = [*news, (question, WARN)]
        if undone:
            intro.append(f"Failed or on no route, and never counted as done: {some(undone, 3)}.")
    heading = f"Close {wording.long_date(day.date)}"
    to_date = Date("to_date", "Move them to", today=console.today, after=day.date)
    listed = list(dict.fromkeys([*undone, *left]))[:MOST_LISTED]
    orders = [day.deliveries[each] for each in listed if each in day.deliveries]
    return await console.ask(
        CloseDay(heading, to_date, trial, orders, close_with, intro, must_choose=bool(question))
    )
