"""Showing a change to a plan before it is made."""

from collections.abc import Awaitable, Callable
from functools import partial

from console import wording
from console.bulk import Bulk, Done
from console.day import Day
from console.dialogs.confirm import Confirm
from console.shell import Shell
from console.themes import GOOD, STRONG, WARN
from console.widgets.text import Line, facts, joined
from dispatch.core.errors import StaleRevisionError
from dispatch.core.wording import counted
from dispatch.day.views.results import Change

_MOST_ROUTES = 12


async def preview_and_make(
    console: Shell,
    heading: str,
    verb: str,
    bulk: Bulk,
    work: Callable[..., Awaitable[Change]],
    *,
    forcible: bool = False,
) -> None:
    """What is stored is what was shown: if the day changes meanwhile, it is priced and shown again.

    `work` takes the ids, and passes on `dry_run`, `expected_revision` and `force` to its tool.
    """
    stale: list[Line] = []
    while True:
        trial, ids, refused = await bulk.run(partial(work, dry_run=True))
        difference = _difference(console.day, trial)
        if any(note.code == "would_be_refused" for note in trial.notes):
            await console.ask(Confirm(heading, difference))
            return
        lines = [*stale, trial.summary, *wording.would_leave_out(refused), "", *difference]
        forced = forcible and bool(wording.breaches(trial.violations))
        if not await console.ask(Confirm(heading, lines, f"{verb} anyway" if forced else verb, risky=forced)):
            return
        try:
            force = {"force": True} if forced else {}
            console.report(Done(await work(ids, expected_revision=trial.revision, **force), ids, refused))
            return
        except StaleRevisionError as error:
            stale = [
                ("The day changed meanwhile, so nothing was done. This is priced anew.", WARN),
                *((f"- {change}", WARN) for change in error.changes),
                "",
            ]


def _difference(day: Day, change: Change) -> list[Line]:
    """What a dry run found."""
    routes: list[tuple[str, Line | None]] = [
        (
            route.vehicle_id,
            joined(
                [
                    _added(route.added_km, route.added_min),
                    counted(route.deliveries, "delivery"),
                    f"back at {route.return_time}" if route.return_time else "stays in",
                ]
            ),
        )
        for route in change.changed_routes[:_MOST_ROUTES]
    ]
    price = f", {wording.cost(day.plan.totals, change.added_cost, '+,.2f')}" if day.has_rates else ""
    total: tuple[str, Line] = ("In all", (_added(change.added_km, change.added_min) + price, STRONG))
    costs = [*facts([*routes, total]), ""] if routes else []
    verdict: list[Line] = [] if wording.breaches(change.violations) else [("✓ Breaks no rule.", GOOD)]
    return [*costs, *verdict, *wording.warnings(change)]


def _added(km: float, minutes: float) -> str:
    return f"{km:+,.1f} km, {minutes:+,.0f} min"
