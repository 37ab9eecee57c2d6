"""`routedesk export`."""

from pathlib import Path
from typing import Literal


def export(
    date: str, /, *, format: Literal["csv", "xlsx", "geojson"] | None = None, out: Path | None = None
) -> None:
    """Write a day's deliveries with their routes, ETAs and outcomes.

    Parameters
    ----------
    date
        YYYY-MM-DD.
    format
        By default the ending of --out, or else csv.
    out
        A file or a folder. By default the export folder.
    """
    from dispatch.desk import Desk
    from dispatch.exporting import export_day

    if out and (out.is_dir() or not out.suffix):
        out /= f"{date}-plan.{format or 'csv'}"
    with Desk.open() as desk:
        print(export_day(desk, date, format, str(out.absolute()) if out else None).summary)
