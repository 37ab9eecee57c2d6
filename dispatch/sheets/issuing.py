"""Handing sheets out: as content, as files or on paper. A sheet that went out is recorded as issued."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from data.day.numbers import put_numbering
from data.day.sheets import issue, issues_on
from dispatch.core.arguments import Date, Result, Text
from dispatch.core.dates import is_over
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, some, unknown
from dispatch.core.tools import tool
from dispatch.core.wording import counted, in_counting_order
from dispatch.day.views.read import Reading
from dispatch.day.views.results import Plan, Route
from dispatch.files.folders import file_name, write_file
from dispatch.records.links import issue_links
from dispatch.sheets import printer as system_printer
from dispatch.sheets.formats import Format, render
from dispatch.sheets.gather import read_sheet, sheets_of
from dispatch.sheets.model import Layout, Paper, Sheet

_RESERVE_CHARS = 1_000  # for the fields beside the content


class RouteSheet(Result):
    route_id: str
    format: Format
    revision: int
    content: str | None = None
    path: str | None = None
    notes: list[str]


class Sheets(Result):
    summary: str
    route_ids: list[str]
    paths: list[str]
    notes: list[str]


@tool("Issue a route sheet", writes=True, idempotent=True, open_world=True)
def export_route_sheet(
    desk: Desk,
    route_id: Text,
    format: Format = "md",
    paper: Paper | None = None,
    preview: bool = False,
) -> RouteSheet:
    """A driver's sheet for one route: its `content`, or the `path` of a PDF or a long sheet. It counts as
    issued, so the route is taken to have left once its departure time passes.

    Args:
        preview: Only look; do not record it as issued
    """
    (sheet,), notes = _with_streets(desk, _with_links(desk, [read_sheet(desk, route_id)]), format)
    file, content, warnings = render([sheet], format, _layout(desk, paper))
    notes, path = [*notes, *warnings], None
    if content and desk.result_chars and len(json.dumps(content)) > desk.result_chars - _RESERVE_CHARS:
        content = None
        notes.append("The sheet is too long for one result, so it is in the file at `path`.")
    if content is None or (format == "html" and not preview):
        path = str(write_file(desk, f"{file_name(sheet.route_id)}.{format}", file))
    if not preview:
        _record(desk, [sheet])
    return RouteSheet(
        route_id=sheet.route_id,
        format=format,
        revision=sheet.revision,
        content=content,
        path=path,
        notes=notes,
    )


@tool("Issue a day's route sheets", writes=True, idempotent=True, open_world=True)
def write_route_sheets(
    desk: Desk,
    date: Date,
    format: Format = "pdf",
    route_ids: list[Text] | None = None,
    only_changed: bool = False,
    paper: Paper | None = None,
    folder: Text | None = None,
    separate: bool = False,
) -> Sheets:
    """Issue a day's route sheets as one file.

    Args:
        route_ids: Default: all
        only_changed: Leave out those whose issued sheet is still right
        folder: Within the export folder
        separate: A file for each route
    """
    sheets, name, notes = _chosen(desk, date, route_ids, only_changed, format)
    files = {sheet.route_id: [sheet] for sheet in sheets} if separate or not sheets else {name: sheets}
    paths, names = [], Counter[str]()
    for done, (stem, group) in enumerate(files.items()):
        desk.progress(done / len(files), f"Writing {stem}")
        rendered = render(group, format, _layout(desk, paper))
        desk.check_cancelled()
        names[folded := stem.casefold()] += 1  # on Windows and macOS, vans `a` and `A` would share a file
        file = f"{file_name(stem)}{f'.{names[folded]}' * (names[folded] > 1)}.{format}"
        paths.append(str(write_file(desk, Path(folder or "", file), rendered.file)))
        notes += rendered.warnings
    return _issued(desk, sheets, "Wrote", paths, notes)


@tool("Print route sheets", writes=True, open_world=True, dispatcher_only=True)
def print_route_sheets(
    desk: Desk,
    date: Date,
    route_ids: list[Text] | None = None,
    only_changed: bool = False,
    paper: Paper | None = None,
    printer: Text | None = None,
) -> Sheets:
    """Send a day's route sheets to the system's default printer, or to the one named."""
    sheets, name, notes = _chosen(desk, date, route_ids, only_changed, "pdf")
    verb, paths = "Sent to the printer", []
    if sheets:
        layout = _layout(desk, paper)
        rendered = render(sheets, "pdf", layout)
        desk.check_cancelled()
        path = write_file(desk, f"{file_name(name)}.pdf", rendered.file)
        if not system_printer.send(path, layout.paper, printer):
            verb = "Opened"
            notes.append(
                "Nothing is printed yet: press Ctrl+P in the window that opened, and print one-sided."
            )
        paths.append(str(path))
        notes += rendered.warnings
    return _issued(desk, sheets, verb, paths, notes)


def _chosen(
    desk: Desk, date: str, route_ids: list[str] | None, only_changed: bool, format: Format
) -> tuple[list[Sheet], str, list[str]]:
    """The sheets, a name for a file of them, and what the dispatcher should know beside them."""
    with desk.read():
        reading = Reading(desk, date)
        reading.number_for_paper()
        plan = reading.plan()
        if not plan.routes:
            cause = "Its plan has no routes." if plan.planned else "Plan the day first."
            raise DispatchError(f"There are no sheets for {date}. {cause}")
        routes = plan.routes if route_ids is None else _named(plan, route_ids)
        if only_changed:
            routes = [route for route in routes if route.sheet != "current"]
        sheets = sheets_of(desk, reading, (route.vehicle_id for route in routes))
        withdrawn = issues_on(desk.db, date).keys() - {route.vehicle_id for route in plan.routes}
    sheets, notes = _with_streets(desk, _with_links(desk, sheets), format)
    if withdrawn:
        vehicles = some(sorted(withdrawn, key=in_counting_order))
        notes.append(f"Take back the sheet of {vehicles}: that route no longer exists.")
    if left_out := [each.delivery_id for each in plan.unassigned]:
        notes.append(f"Unassigned, and so on no sheet: {some(left_out)}.")
    if len(routes) == len(plan.routes):
        return sheets, f"route-sheets-{date}", notes
    return sheets, "-".join([date, *(route.vehicle_id for route in routes)]), notes


def _with_links(desk: Desk, sheets: list[Sheet]) -> list[Sheet]:
    """Where phones can reach the drivers' pages."""
    if not sheets or not desk.settings.public_url or is_over(desk, str(sheets[0].date)):
        return sheets
    urls = issue_links(desk, str(sheets[0].date), [sheet.vehicle_id for sheet in sheets]).routes
    return [replace(sheet, url=urls[sheet.vehicle_id]) for sheet in sheets]


def _with_streets(desk: Desk, sheets: list[Sheet], format: Format) -> tuple[list[Sheet], list[str]]:
    """For the formats with a sketch. The notes say where it has to do without them."""
    if format not in ("html", "pdf"):
        return sheets, []
    from dispatch.drawing.tracing import trace
    from dispatch.places.backdrop import backdrop_of

    tracing, backdrop = trace(desk, [sheet.course for sheet in sheets]), backdrop_of(desk)
    traced = zip(sheets, tracing.traces, strict=True)
    return [replace(sheet, trace=own, backdrop=backdrop) for sheet, own in traced], tracing.notes


def _named(plan: Plan, names: list[str]) -> list[Route]:
    """A route may also be named by its vehicle."""
    routes = {route.vehicle_id: route for route in plan.routes} | {
        route.route_id: route for route in plan.routes
    }
    if not names:
        raise DispatchError("Name at least one route, or leave route_ids out for all.")
    if missing := [name for name in names if name not in routes]:
        raise unknown("route", missing[0], routes, "route_ids")
    return list({routes[name].route_id: routes[name] for name in names}.values())


def _layout(desk: Desk, paper: Paper | None) -> Layout:
    settings = desk.settings
    return Layout(paper or settings.paper, settings.navigation)


def _record(desk: Desk, sheets: list[Sheet]) -> None:
    """Note that the drivers have these on paper."""
    with desk.db.transaction():
        issue(
            desk.db,
            str(sheets[0].date),
            {sheet.vehicle_id: sheet.instructions for sheet in sheets},
            desk.host,
        )
        for sheet in sheets:
            if sheet.numbering:
                put_numbering(desk.db, str(sheet.date), sheet.vehicle_id, sheet.numbering)


def _issued(desk: Desk, sheets: list[Sheet], verb: str, paths: list[str], notes: list[str]) -> Sheets:
    summary = "No route has changed since its sheet was issued."
    route_ids = [sheet.route_id for sheet in sheets]
    if sheets:
        _record(desk, sheets)
        summary = f"{verb} {counted(len(sheets), 'route sheet')} for {sheets[0].date}."
    return Sheets(summary=summary, route_ids=route_ids, paths=paths, notes=list(dict.fromkeys(notes)))
