"""Commands for a whole day: going to it, planning it, closing it."""

from datetime import date, timedelta

from console import entries, wording
from console.dialogs.dates import ChooseDate
from console.dialogs.fill import Fill
from console.entries import Date, Entry, Names, Number, Values
from console.keys import Call, command
from console.shell import Shell
from console.themes import MUTED
from console.widgets.form import Form
from console.widgets.text import Line
from dispatch.catalog import catalog
from dispatch.day.tools.close import close_day
from dispatch.day.views.results import Closed, Planned
from dispatch.errors import DispatchError, some
from dispatch.listing import work_dates
from dispatch.validation import validated
from dispatch.wording import counted

PLANNING = [
    Entry("objective", "Aim for", choices=list(wording.OBJECTIVES)),
    Number("traffic_factor", "Traffic factor", "1; 1.2 is a fifth slower"),
    Number("time_limit_s", "Search (seconds)", "grows with the day"),
    Names("vehicle_ids", "Vehicles", "all; or V1, V2"),
    Number("max_late_min", "Allow late (min)", "0", note="at a stop, only to serve more"),
    Number("max_overtime_min", "Overtime (min)", "0", note="for a vehicle, only to serve more"),
]


@command("left_square_bracket", "Day before")
async def previous_day(console: Shell) -> None:
    """Go to the day before."""
    console.go_to((date.fromisoformat(console.date) - timedelta(1)).isoformat())


@command("right_square_bracket", "Next day")
async def next_day(console: Shell) -> None:
    """Go to the next day."""
    console.go_to((date.fromisoformat(console.date) + timedelta(1)).isoformat())


@command("g", "Go to date")
async def go_to_date(console: Shell) -> None:
    """Pick one of the dates that have deliveries, or type any other."""
    if chosen := await console.ask(ChooseDate(await console.call(work_dates), console.today, console.date)):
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

    def checked(_: object, arguments: Values) -> Values:
        validated(catalog()["plan_routes"].arguments, arguments)
        return arguments

    async def submit(filled: Form) -> Values:
        emptied = {"max_late_min": 0, "max_overtime_min": 0, "traffic_factor": 1}  # or the plan's would stay
        given = entries.given(PLANNING, filled.values)
        return await console.call(checked, {"date": day.date, **emptied, **given})

    marked = [vehicle.id for vehicle in console.vehicles(needed=False)]
    start = entries.fields(PLANNING, day.plan, vehicle_ids=", ".join(marked) if marked[1:] else "")
    totals, available = day.plan.totals, sum(vehicle.active for vehicle in day.vehicles.values())
    open_ones = counted(totals.deliveries - totals.delivered - totals.failed, "open delivery")
    intro: list[Line] = [f"{open_ones}, {counted(available, 'vehicle')}."]
    if day.plan.planned:
        intro.append(("The routes change only for the better; what is done, loaded or pinned stays.", MUTED))
    form = Fill(f"Plan {wording.long_date(day.date)}", start, submit, "Plan", intro=intro)
    if (arguments := await console.ask(form)) and (
        planned := await console.job("Planning", "plan_routes", arguments, Planned)
    ):
        console.report(planned)


@command("C", "Close the day", Call("close_day"))
async def close(console: Shell) -> None:
    """Move the failed and the unserved deliveries to the next date."""
    closing, form = console.day.date, [Date("to_date", "Move them to", today=console.today)]
    trial = await console.call(close_day, closing, dry_run=True)

    async def submit(filled: Form) -> Closed:
        return await console.call(close_day, closing, **entries.given(form, filled.values))

    carried = some(each.delivery_id for each in trial.carried)
    intro = [
        f"Failed or not served: {carried}." if carried else "Every delivery is finished.",
        *wording.notes(trial.notes),
    ]
    start = entries.fields(form, trial)
    await console.fill(
        Fill(f"Close {wording.long_date(closing)}", start, submit, "Close the day", intro=intro)
    )
