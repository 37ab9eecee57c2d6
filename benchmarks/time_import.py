"""How long importing takes, as a tool call and as a whole `routedesk import` process.

python -m benchmarks.time_import [ROWS ...]
"""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

from benchmarks.days import make_day
from dispatch.desk import Desk
from dispatch.exporting import export_day
from dispatch.importing.tool import import_table
from dispatch.spreadsheet import csv_text

DATE = "2031-03-17"
COMMAND = sys.executable, "-c", "from console.cli import main; raise SystemExit(main())"


def timed(name: str, job: Callable[..., object], *arguments: object, **options: object) -> None:
    start = time.perf_counter()
    job(*arguments, **options)
    print(f"  {name:44}{time.perf_counter() - start:7.3f} s")


def sheets(size: int, folder: Path) -> list[Path]:
    plain, no_ids, workbook = folder / "day.csv", folder / "no-ids.csv", folder / "day.xlsx"
    make_day(size, DATE).write_csv(plain)
    rows = list(csv.reader(plain.read_text("utf-8").splitlines()))
    no_ids.write_text(csv_text((row[1:] for row in rows), ";"), "cp1252", newline="")
    with xlsxwriter.Workbook(workbook, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, row)
    return [plain, no_ids, workbook]


def measure(size: int, folder: Path) -> None:
    print(f"{size:,} rows")
    files = sheets(size, folder)
    for file in files:
        with Desk.open(folder / f"{file.name}.db") as desk:
            timed(f"{file.name}: import_table", import_table, desk, path=str(file))
            timed(f"{file.name}: import_table again", import_table, desk, path=str(file))
    environment = os.environ | {"ROUTE_DB": str(folder / "command.db")}
    command = [*COMMAND, "import", files[0]]
    timed("day.csv: the command", subprocess.run, command, env=environment, check=True, capture_output=True)
    with Desk.open(folder / "command.db") as desk:
        for format in ("csv", "xlsx", "geojson"):
            timed(f"export_day as {format}", export_day, desk, DATE, format)


if __name__ == "__main__":
    for rows in map(int, sys.argv[1:] or (100, 1000, 10_000)):
        with TemporaryDirectory() as home:
            measure(rows, Path(home))
