"""Route sheets: previewing, saving and printing them."""

import asyncio

from console import entries
from console.dialogs.fill import Fill
from console.dialogs.sheet import SheetPreview
from console.entries import Entry, Flag, Values
from console.keys import Call, command
from console.shell import Shell
from console.widgets.form import YES_NO, Form
from dispatch.core.errors import DispatchError, some
from dispatch.sheets.gather import read_sheet
from dispatch.sheets.issuing import Sheets
from dispatch.sheets.printer import can_print

_PRINTER = "printer"
_FORMATS = {"PDF file": "pdf", "HTML file": "html", "Markdown file": "md", "CSV file": "csv"}


@command("w", "Sheets", Call("export_route_sheet"), Call("write_route_sheets"))
async def sheets(console: Shell) -> None:
    """Save or print the drivers' route sheets: all, the chosen ones, or only those that have changed."""
    await _issue(console, chosen_first=len(console.selection.chosen_vehicles()) > 1)


@command("W", "Preview sheet")
async def preview_sheet(console: Shell) -> None:
    """See the route's sheet as its driver will."""
    if await console.ask(SheetPreview(await console.call(read_sheet, console.route().route_id))):
        await _issue(console, chosen_first=True)


def _scopes(console: Shell, chosen_first: bool) -> dict[str, Values]:
    """Which routes, with the likeliest wish first."""
    routes = console.day.routes
    scopes: dict[str, Values] = {f"all {len(routes):,}": {}}
    due = sum(route.sheet != "current" for route in routes.values())
    if 0 < due < len(routes):
        scopes = {f"the {due:,} new or changed": {"only_changed": True}} | scopes
    if chosen := [each for each in console.selection.chosen_vehicles() if each in routes]:
        only = {
            f"only {some(chosen, 3)}": {"route_ids": [routes[vehicle_id].route_id for vehicle_id in chosen]}
        }
        scopes = only | scopes if chosen_first else scopes | only
    return scopes


async def _issue(console: Shell, *, chosen_first: bool) -> None:
    day, scopes = console.day, _scopes(console, chosen_first)
    if not day.routes:
        raise DispatchError(f"{day.date} has no routes yet. Press p to plan it.")
    targets = [*_FORMATS, *[_PRINTER] * await asyncio.to_thread(can_print)]
    form = [
        Entry("routes", "Routes", choices=list(scopes)),
        Entry("target", "Send to", choices=targets),
        Entry("paper", "Paper", choices=["a4", "letter"]),
        Flag("separate", "A file per route", choices=YES_NO),
        Entry("folder", "Folder", "the export folder"),
    ]

    async def submit(filled: Form) -> Values:
        return entries.given(form, filled.values)

    start = entries.fields(form, day.settings, routes=next(iter(scopes)), target=targets[0], separate="no")
    if not (wish := await console.ask(Fill(f"Route sheets of {day.date}", start, submit, "Go"))):
        return
    target, scope = (
        wish.pop("target"),
        {"date": day.date, "paper": wish.pop("paper"), **scopes[wish.pop("routes")]},
    )
    if target == _PRINTER:
        if printed := await console.job("Printing", "print_route_sheets", scope, Sheets):
            console.report(printed)
    elif written := await console.job(
        "Writing", "write_route_sheets", scope | wish | {"format": _FORMATS[target]}, Sheets
    ):
        await console.show_files(written.summary, written.paths, written.notes)
