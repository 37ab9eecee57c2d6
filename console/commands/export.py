"""`routedesk export`."""

from pathlib import Path
from typing import Literal

from console.commands.options import typed_period


def export(
    date: str,
    /,
    *,
    until: str | None = None,
    format: Literal["csv", "xlsx", "geojson"] | None = None,
    out: Path | None = None,
) -> None:
    """Write a day's deliveries with their routes, ETAs and outcomes.

    Parameters
    ----------
    date
        Such as 2026-08-30, today or fri.
    until
        Export every date up to this one.
    format
        By default the ending of --out, or else csv.
    out
        A file or a folder. By default the export folder.
    """
    from dispatch.core.desk import Desk
    from dispatch.office.exporting import export_day, export_name

    with Desk.open() as desk:
        date, until = typed_period(date, until, desk)
        if out and (out.is_dir() or not out.suffix):
            out /= export_name(date, until, format or "csv")
        exported = export_day(desk, date, format, str(out.absolute()) if out else None, until)
    print(exported.summary, *exported.notes, sep="\n")
