"""Showing a change to a plan before it is made."""

from collections.abc import Callable
from typing import Any

from console import wording
from console.dialogs.confirm import Confirm
from console.shell import Shell
from console.themes import WARN
from console.widgets.text import Line
from dispatch.day.views.results import Change
from dispatch.errors import StaleRevisionError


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
            await console.ask(Confirm(heading, wording.difference(trial, console.day.plan.totals)))
            return
        lines: list[Line] = [
            *stale,
            f"Would {intent}.",
            "",
            *wording.difference(trial, console.day.plan.totals),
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
