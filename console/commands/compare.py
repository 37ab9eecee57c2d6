"""`routedesk compare`."""

from typing import Annotated

from cyclopts import Parameter

from console.commands.options import Objective, Repeated, typed_period
from console.commands.progress import progress_line


def compare(
    date: str,
    /,
    *,
    until: str | None = None,
    add_like: Repeated = None,
    earlier_min: int | None = None,
    without: Repeated = None,
    objective: Annotated[list[Objective] | None, Parameter(negative="")] = None,
    max_late_min: int | None = None,
) -> None:
    """Plan a date under several scenarios, and print them side by side. Nothing is stored.

    Parameters
    ----------
    date
        Such as 2026-08-30, today or fri.
    until
        Compare plans of every date up to this one.
    add_like
        With one more vehicle like this one; repeat for several.
    earlier_min
        With every shift starting so much earlier.
    without
        Without this vehicle; repeat for several.
    objective
        With this objective; repeat for a scenario each.
    max_late_min
        With stops allowed to be so late.
    """
    from rich.console import Console
    from rich.table import Column, Table

    from console import scenarios
    from dispatch.core.catalog import call
    from dispatch.core.desk import Desk
    from dispatch.day.views.comparison import Comparison
    from dispatch.editing.listing import list_vehicles

    with Desk.open(result_chars=None) as desk, progress_line(desk):
        date, until = typed_period(date, until, desk)
        fleet = {vehicle.id: vehicle for vehicle in list_vehicles(desk, date=date).vehicles}
        asked = scenarios.scenarios_for(
            fleet, add_like or (), earlier_min, without or (), objective or (), max_late_min
        )
        found = call(desk, "compare_plans", {"date": date, "until": until, "scenarios": asked})
    assert isinstance(found, Comparison)
    titles = (*scenarios.FIGURES, found.unchanged.totals.currency or "Cost", "Change")
    table = Table("Scenario", *(Column(title, justify="right") for title in titles), box=None, pad_edge=False)
    for row in scenarios.rows_of(found):
        table.add_row(row.name, *scenarios.figures(row.totals), f"{row.totals.cost:,.2f}", row.difference)
    Console(markup=False, emoji=False, highlight=False).print(table, "")
    for outcome in (found.unchanged, *found.scenarios):
        if outcome.notes:
            print(f"{outcome.name}: {' '.join(outcome.notes)}")
    for note in found.notes:
        print(note)
