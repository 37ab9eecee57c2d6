"""`routedesk sheets`."""

from pathlib import Path

from console.commands.options import Flag, Repeated, typed_date
from dispatch.core.errors import DispatchError
from dispatch.sheets.formats import Format
from dispatch.sheets.model import Paper


def sheets(
    date: str,
    /,
    *,
    format: Format = "pdf",
    out: Path | None = None,
    route: Repeated = None,
    changed: Flag = False,
    separate: Flag = False,
    paper: Paper | None = None,
    print_: Flag = False,
    printer: str | None = None,
) -> None:
    """Write or print a day's route sheets.

    Parameters
    ----------
    date
        The day, such as 2026-08-30, today or fri.
    format
        The kind of file.
    out
        The folder to write to, instead of the export folder.
    route
        Only this route or vehicle. May be repeated.
    changed
        Only routes without an issued sheet that is still right.
    separate
        A file for each route, instead of one for all.
    paper
        The paper size, instead of the setting.
    print_
        Send them to the default printer.
    printer
        Send them to this printer.
    """
    from dispatch.core.desk import Desk
    from dispatch.sheets.issuing import print_route_sheets, write_route_sheets

    with Desk.open() as desk:
        date = typed_date(date, desk)
        if not (print_ or printer):
            folder = str(out.expanduser().absolute()) if out else None
            result = write_route_sheets(desk, date, format, route, changed, paper, folder, separate)
        elif format != "pdf" or out or separate:
            raise DispatchError("Printing sends one PDF, so it takes no --format, --out or --separate.")
        else:
            result = print_route_sheets(desk, date, route, changed, paper, printer)
    print(result.summary, *result.paths, *result.notes, sep="\n")
