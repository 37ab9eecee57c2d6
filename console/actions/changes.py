"""Showing a change to a plan before it is made."""

from collections.abc import Callable
from typing import Any

from console import wording
from console.dialogs.confirm import Confirm
from console.shell import Shell
from console.themes import GOOD, STRONG, WARN
from console.widgets.text import Line, facts, joined
from dispatch.day.views.results import Change, Totals
from dispatch.errors import StaleRevisionError
from dispatch.wording import counted

_MOST_ROUTES = 12


async def preview_and_make(
    console: Shell,
    heading: str,
    intent: str,
    tool: Callable[..., Change],
    *,
    forcible: bool = False,
    **arguments: Any,
) -> None:
    """What is stored is what was shown: if the day changes meanwhile, it is priced and shown again.

    `intent` completes "Would …", and its first word names the button.
    """
    verb = intent.split()[0].capitalize()
    stale: list[Line] = []
    force = {"force": True} if forcible else {}
    while True:
        trial = await console.call(tool, dry_run=True, **arguments, **force)
        forced = forcible and bool(wording.breaches(trial.violations))
        if any(note.code == "would_be_refused" for note in trial.notes):
            await console.ask(Confirm(heading, _difference(trial, console.day.plan.totals)))
            return
        lines: list[Line] = [
            *stale,
            f"Would {intent}.",
            "",
            *_difference(trial, console.day.plan.totals),
        ]
        question = Confirm(heading, lines, f"{verb} anyway" if forced else verb, risky=forced)
        if not await console.ask(question):
            return
        try:
            agreed = arguments | force if forced else arguments
            console.report(await console.call(tool, expected_revision=trial.revision, **agreed))
            return
        except StaleRevisionError as error:
            stale = [
                ("The day changed meanwhile, so nothing was done. This is priced anew.", WARN),
                *((f"- {change}", WARN) for change in error.changes),
                "",
            ]


def _difference(change: Change, totals: Totals) -> list[Line]:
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
    price = wording.cost(totals, change.added_cost, "+,.2f")
    total: tuple[str, Line] = ("In all", (f"{_added(change.added_km, change.added_min)}, {price}", STRONG))
    costs = [*facts([*routes, total]), ""] if routes else []
    verdict: list[Line] = [] if wording.breaches(change.violations) else [("✓ Breaks no rule.", GOOD)]
    return [*costs, *verdict, *wording.warnings(change)]


def _added(km: float, minutes: float) -> str:
    return f"{km:+,.1f} km, {minutes:+,.0f} min"
