"""A program that turns a workbook on standard input into JSON: each visible sheet's name and filled rows.

A formula with no stored value is an empty list.
Of a file that it cannot read, it writes the cause as a JSON string.

It is a process of its own because the library lays a sheet out as a full rectangle and aborts when memory
runs out, which one stray cell far from the table is enough for. It imports nothing of the product's.
"""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CellError, PasswordError, SheetVisibleEnum, load_workbook

MEMORY_BYTES = 1_500_000_000
_DAY_S = 86_400
_DAY_ZERO = {1900: datetime(1899, 12, 31), 1904: datetime(1904, 1, 1)}  # in each of Excel's two calendars


def cell_value(cell: object) -> object:
    if isinstance(cell, str | float | list):
        return cell
    if isinstance(cell, date) and cell.year in _DAY_ZERO:  # 24:00 and later, in a cell formatted as a time
        cell = datetime.fromisoformat(cell.isoformat()) - _DAY_ZERO[cell.year]
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        return _clock(round(cell.total_seconds()))
    if isinstance(cell, datetime):
        return (cell + timedelta(seconds=0.5)).isoformat(" ", "seconds")
    return cell.value if isinstance(cell, CellError) else str(cell)


def _clock(seconds: int) -> str:
    if _DAY_S < seconds < 2 * _DAY_S:
        return f"{_clock(seconds - _DAY_S)}+1"
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    sheets = {}
    try:
        file = io.BytesIO(sys.stdin.buffer.read())
        workbook = load_workbook(file)
        archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        members = archive.namelist() if archive else []
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells="content.xml" not in members)
                rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                if archive and "xl/workbook.xml" in members:
                    for line, column in _uncalculated(archive, about.name):
                        _put(rows, line, column, [])
                if archive and "content.xml" in members:
                    _fill_down(rows, _spans_in_ods(archive, about.name))
                else:
                    _fill_down(rows, ((top, left, end[0]) for (top, left), end in sheet.merged_cell_ranges))
                sheets[about.name] = [
                    (line, filled) for line, row in enumerate(rows, 1) if (filled := _filled(row))
                ]
    except CalamineError as error:
        cause = "it is protected by a password" if isinstance(error, PasswordError) else str(error)
        print(json.dumps(cause))
    else:
        print(json.dumps(sheets))


def _put(rows: list[Any], line: int, column: int, value: object) -> None:
    if line < len(rows):
        rows[line] += [""] * (column + 1 - len(rows[line]))
        rows[line][column] = value


def _fill_down(rows: list[Any], spans: Iterator[tuple[int, int, int]]) -> None:
    """A merged cell holds for each of its rows. Across columns it does not: there it is a title."""
    for top, column, bottom in spans:
        for line in range(top + 1, min(bottom + 1, len(rows))):
            if column < len(rows[top]) and rows[line].count("") < len(rows[line]):
                _put(rows, line, column, rows[top][column])


def _uncalculated(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int]]:
    """The formulas that a script wrote: with no value, or with 0 and a request to calculate on opening."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.findall("{*}calcPr"))
    sheet = next(each for each in book.findall(".//{*}sheet") if each.get("name") == name)
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    link = _attribute(sheet, "id")
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    if not re.search(rb"<(\w+:)?f[ >]", xml):
        return
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            for cell in element:
                value, at = cell.findtext("{*}v"), re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))
                lacking = (value == "0" and stale) or (not value and cell.get("t") != "str")
                if at and lacking and cell.find("{*}f") is not None:
                    column = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(at[1][::-1]))
                    yield int(at[2]) - 1, column - 1
            element.clear()


def _spans_in_ods(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, int]]:
    """The library knows only Excel's merged cells."""
    xml = archive.read("content.xml")
    if b"number-rows-spanned" not in xml:
        return
    tables = ElementTree.fromstring(xml).findall(".//{*}table")
    line = 0
    for row in next(each for each in tables if _attribute(each, "name") == name).findall(".//{*}table-row"):
        column = 0
        for cell in row:
            yield line, column, line + int(_attribute(cell, "number-rows-spanned") or 1) - 1
            column += int(_attribute(cell, "number-columns-repeated") or 1)
        line += int(_attribute(row, "number-rows-repeated") or 1)


def _attribute(element: ElementTree.Element, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)


def _filled(row: list[Any]) -> list[object]:
    if row.count("") == len(row):
        return []
    while row[-1] == "":
        row.pop()
    return list(map(cell_value, row))


if __name__ == "__main__":
    main()
