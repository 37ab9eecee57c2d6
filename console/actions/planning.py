"""Planning the day, or the week."""

from dataclasses import replace

from console import entries, wording
from console.day import Day
from console.dialogs.fill import Fill
from console.entries import Date, Entry, Flag, Names, Number, Values
from console.keys import Call, command
from console.shell import Shell
from console.themes import MUTED
from console.widgets.form import YES_NO, Form
from console.widgets.text import Line
from dispatch.core.catalog import catalog
from dispatch.core.dates import dates_until
from dispatch.core.errors import DispatchError
from dispatch.core.limits import PERIOD_DAYS
from dispatch.core.validation import validated
from dispatch.core.wording import counted
from dispatch.day.usual_drivers import has_regulars
from dispatch.day.views.results import Planned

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
_CHOOSE_DAYS = Flag(
    "choose_days", "Regulars' days anew", choices=YES_NO, note="no: they keep theirs", default=False
)
_NO_RULES = {"max_late_min": 0, "max_overtime_min": 0, "traffic_factor": 1}  # what a day's empty field means
_UNCHANGED = "unchanged"
_WEEK: list[Line] = [
    "Planning chooses the day of each flexible order together with the routes.",
    ("Days that are over stay as they are, and so does a date that a driver or a customer knows.", MUTED),
]


@command("p", "Plan", Call("plan_routes"))
async def plan(console: Shell) -> None:
    """Plan the day's routes, or in Week those of the week. What is done, loaded or pinned stays as it is."""
    day, period = console.day, console.selection.chosen_period()
    is_week = "until" in period
    if not (day.deliveries or day.plans_weeks or is_week):
        raise DispatchError(
            f"There is nothing to plan on {day.date}. Press i to import deliveries, or n to add one."
        )
    if not day.vehicles:
        raise DispatchError("There are no vehicles yet. Press V to add one, or i to import them.")
    asked, marked = await _entries(console, period), console.selection.chosen_vehicles()

    def checked(_: object, arguments: Values) -> Values:
        """On the desk's thread, since the catalog imports every tool."""
        validated(catalog()["plan_routes"].arguments, arguments)
        dates_until(arguments["date"], arguments.get("until"), PERIOD_DAYS)
        return arguments

    async def submit(filled: Form) -> Values:
        given = entries.given(asked, filled.values)
        given = {name: value for name, value in given.items() if value != _UNCHANGED}
        return await console.call(
            checked, {"date": period["date"], **({} if is_week else _NO_RULES), **given}
        )

    start = {"vehicle_ids": ", ".join(marked) if marked[1:] else ""}
    start |= {"until": wording.long_date(period["until"]), "objective": _UNCHANGED} if is_week else {}
    heading = f"Plan {'from ' if is_week else ''}{wording.long_date(period['date'])}"
    form = Fill(
        heading,
        entries.fields(asked, None if is_week else day.plan, **start),
        submit,
        "Plan",
        intro=_WEEK if is_week else _about(day),
    )
    if (arguments := await console.ask(form)) and (
        planned := await console.job("Planning", "plan_routes", arguments, Planned)
    ):
        console.report(planned)


async def _entries(console: Shell, period: dict[str, str]) -> list[Entry]:
    """Return the fields of the form, without those that the business has no use for."""
    day = console.day
    asked = [*_PLANNING, *(entry.folded_unless(getattr(day.plan, entry.name)) for entry in _ALLOWANCES)]
    if await console.call(has_regulars, day.date):
        asked.append(_KEEP_DRIVERS)
    if "until" in period:
        until = Date("until", "Until", "up to 28 days in all", today=console.today, after=period["date"])
        asked = [until, *map(_for_a_week, asked), _CHOOSE_DAYS.folded_unless(False)]
    return asked


def _for_a_week(entry: Entry) -> Entry:
    """Each date keeps its own rules, unless one is given for all."""
    if entry.name == "objective":
        return replace(entry, choices=[_UNCHANGED, *entry.choices], note="cost, unless a day has its own")
    return replace(entry, hint=_UNCHANGED) if entry.name in _NO_RULES else entry


def _about(day: Day) -> list[Line]:
    totals, available = day.plan.totals, sum(vehicle.active for vehicle in day.vehicles.values())
    open_ones = counted(totals.deliveries - totals.delivered - totals.failed, "open delivery")
    lines: list[Line] = [f"{open_ones}, {counted(available, 'vehicle')}."]
    if day.awaited:
        lines.append(f"Planning adds {counted(day.awaited, 'standing order')}.")
    if day.plans_weeks:
        lines.append("Flexible orders go on this date if they fit. To choose their days, plan in Week (J).")
    if day.plan.planned:
        lines.append(("The routes change only for the better; what is done, loaded or pinned stays.", MUTED))
    return lines
