"""`routedesk plan`."""

from typing import TYPE_CHECKING

from console.commands.map_file import with_command
from console.commands.options import Flag, Objective, Repeated, typed_period
from console.commands.progress import progress_line
from dispatch.core.errors import some
from dispatch.core.wording import counted

if TYPE_CHECKING:
    from rich.table import Table

    from dispatch.day.views.results import Planned

_UNASSIGNED_SHOWN = 30


def plan(
    date: str,
    /,
    *,
    until: str | None = None,
    choose_days: Flag = False,
    vehicle: Repeated = None,
    objective: Objective | None = None,
    max_late_min: float | None = None,
    max_overtime_min: float | None = None,
    keep_drivers: bool = True,
    traffic_factor: float | None = None,
    seconds: float | None = None,
    engine: str | None = None,
    seed: int | None = None,
    dry_run: Flag = False,
) -> None:
    """Plan a date's routes, store them and print them. Ctrl+C cancels and stores nothing.

    Parameters
    ----------
    date
        Such as 2026-08-30, today or fri.
    until
        Plan every date up to this one together, and choose the days of flexible orders.
    choose_days
        With --until, choose the weekdays of standing orders again.
    vehicle
        Plan only this vehicle; repeat for several. Other routes stay.
    objective
        What to make least, once every delivery that can be served is. By default the cost.
    max_late_min
        How late a stop may be, where that serves more deliveries.
    max_overtime_min
        How long a vehicle may work beyond its shift, where that serves more deliveries.
    keep_drivers
        Prefer each door's usual driver.
    traffic_factor
        Multiplies travel times.
    seconds
        The time limit. By default it grows with the day.
    engine
        search, ortools or savings.
    seed
        Of the search's random choices.
    dry_run
        Show the plan and store nothing.
    """
    from dispatch.core.catalog import call
    from dispatch.core.desk import Desk
    from dispatch.day.searching import await_compile
    from dispatch.day.views.results import Planned

    options = {
        "vehicle_ids": vehicle,
        "choose_days": choose_days,
        "objective": objective,
        "max_late_min": max_late_min,
        "max_overtime_min": max_overtime_min,
        "keep_drivers": keep_drivers,
        "traffic_factor": traffic_factor,
        "time_limit_s": seconds,
        "engine": engine,
        "seed": seed,
    }
    arguments = {name: value for name, value in options.items() if value is not None}
    with Desk.open(result_chars=None) as desk, progress_line(desk):
        date, until = typed_period(date, until, desk)
        if not engine:
            await_compile(desk)
        planned = call(desk, "plan_routes", {"date": date, "until": until, "dry_run": dry_run, **arguments})
    assert isinstance(planned, Planned)
    _print(planned)


def _days(planned: "Planned") -> "Table":
    from rich.table import Column, Table

    from dispatch.core.weekdays import code_on

    titles = ("Orders", "Routes", "kg", "km", planned.totals.currency or "Cost", "Unassigned")
    table = Table("Day", *(Column(name, justify="right") for name in titles), box=None, pad_edge=False)
    for day in (day for day in planned.days or () if day.totals.deliveries or not day.day_off):
        totals = day.totals
        table.add_row(
            f"{code_on(day.date).title()} {day.date}",
            *(f"{count:,.0f}" for count in (totals.deliveries, totals.vehicles_used, day.load_kg)),
            f"{totals.distance_km:,.1f}",
            f"{totals.cost:,.2f}",
            f"{totals.unassigned:,}",
        )
    return table


def _routes(planned: "Planned") -> "Table":
    from rich.table import Column, Table

    totals = planned.totals
    weighed = any(route.peak_kg for route in planned.routes)
    peak = "Peak kg" if weighed else "Peak units"
    titles = ("Orders", "Leaves", "Back", "km", totals.currency or "Cost", peak)
    figures = (Column(name, justify="right") for name in titles)
    table = Table(Column("Route", overflow="fold"), "Driver", *figures, box=None, pad_edge=False)
    for route in planned.routes:
        table.add_row(
            route.route_id,
            route.driver,
            str(route.deliveries),
            route.departure,
            route.return_time,
            f"{route.distance_km:.1f}",
            f"{route.cost:,.2f}",
            f"{route.peak_kg if weighed else route.peak_units:,.0f}",
        )
    return table


def _print(planned: "Planned") -> None:
    from rich.console import Console

    totals = planned.totals
    if planned.routes:
        table = _days(planned) if planned.until else _routes(planned)
        Console(markup=False, emoji=False, highlight=False).print(table, "")
    for left in planned.unassigned[:_UNASSIGNED_SHOWN]:
        where = f" on {left.date}" if planned.until else ""
        print(f"Unassigned {left.delivery_id}{where} ({left.reason_code}): {left.reason}")
        if left.remedies and not planned.remedies:
            print(f"  Remedy: {left.remedies[0].description}")
    if more := len(planned.unassigned[_UNASSIGNED_SHOWN:]):
        print(f"... and {more:,} more unassigned, which the console lists.")
    for remedy in planned.remedies or ():
        print(f"Remedy: {remedy.description}")
    for line in (*(violation.message for violation in planned.violations), *map(with_command, planned.notes)):
        print(line)
    if planned.timed_with:
        print(f"Timed with: {planned.timed_with}")
    if planned.doubtful:
        print(f"May be late: {some(each.delivery_id for each in planned.doubtful)}")
    if planned.reprint:
        heading = "Would need a new sheet" if planned.dry_run else "Print again"
        print(f"{heading}: {', '.join(planned.reprint)}")
    if repeats := planned.repeat_deliveries:
        print(f"With their usual driver: {planned.with_usual_driver:,} of {repeats:,}")
    price = f"{totals.cost:,.2f} {totals.currency or ''}".strip() + " at default rates" * totals.default_rates
    period = f"{planned.date} to {planned.until}" if planned.until else planned.date
    stored = "not stored" if planned.dry_run else f"revision {planned.revision}"
    print(
        f"{'Would plan' if planned.dry_run else 'Planned'} {period}: "
        f"{counted(totals.assigned, 'delivery')} on {counted(totals.vehicles_used, 'route')}, "
        f"{totals.distance_km:,.1f} km, cost {price}, {totals.unassigned:,} unassigned "
        f"({planned.engine}, {planned.distance_source}, {stored})"
    )
