"""A program that turns a workbook on standard input into JSON: each visible sheet's name and filled rows.

Of a file that it cannot read, it writes the cause as a JSON string.

It is a process of its own because the library lays a sheet out as a full rectangle and aborts when memory
runs out, which one stray cell far from the table is enough for. It imports nothing of the product's.
"""

import io
import json
import sys
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

from python_calamine import CalamineError, CellError, PasswordError, SheetVisibleEnum, load_workbook

MEMORY_BYTES = 1_500_000_000


def cell_value(cell: object) -> str | float:
    if isinstance(cell, str | float):
        return cell
    if isinstance(cell, datetime) and cell.year <= 1904:  # 24:00 and later, in a cell formatted as a time
        cell = timedelta(days=1, hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(cell, datetime):
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    return cell.value if isinstance(cell, CellError) else str(cell)


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    sheets = {}
    try:
        workbook = load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                sheets[about.name] = [
                    (line, filled) for line, row in enumerate(rows, 1) if (filled := _filled(row))
                ]
    except CalamineError as error:
        cause = "it is protected by a password" if isinstance(error, PasswordError) else str(error)
        print(json.dumps(cause))
    else:
        print(json.dumps(sheets))


def _filled(row: list[Any]) -> list[str | float]:
    if row.count("") == len(row):
        return []
    while row[-1] == "":
        row.pop()
    return list(map(cell_value, row))


if __name__ == "__main__":
    main()
