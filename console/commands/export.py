"""`routedesk export`."""

from pathlib import Path
from typing import Literal

from console.commands.options import typed_date


def export(
    date: str, /, *, format: Literal["csv", "xlsx", "geojson"] | None = None, out: Path | None = None
) -> None:
    """Write a day's deliveries with their routes, ETAs and outcomes.

    Parameters
    ----------
    date
        Such as 2026-08-30, today or fri.
    format
        By default the ending of --out, or else csv.
    out
        A file or a folder. By default the export folder.
    """
    from dispatch.core.desk import Desk
    from dispatch.office.exporting import export_day

    with Desk.open() as desk:
        date = typed_date(date, desk)
        if out and (out.is_dir() or not out.suffix):
            out /= f"{date}-plan.{format or 'csv'}"
        exported = export_day(desk, date, format, str(out.absolute()) if out else None)
    print(exported.summary, *exported.notes, sep="\n")
