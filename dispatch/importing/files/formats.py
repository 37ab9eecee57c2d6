"""Telling a file's kind from its content, and reading it into grids."""

import io
import json
import re
import subprocess
import sys
import unicodedata
import zipfile
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import IMPORT_BYTES, check_size
from dispatch.files.folders import readable_file
from dispatch.importing.files.delimited import read_delimited
from dispatch.importing.files.grid import Grid, Row, cell_text, filled_rows
from dispatch.importing.files.json_records import read_json

UNPACKED_BYTES = 250_000_000
WORKBOOK_SECONDS = 40
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_READER = Path(__file__).with_name("workbook_reader.py")
_KINDS = "Save the table as CSV, TSV, xlsx, ods or JSON."


class Text(NamedTuple):
    text: str
    encoding: str | None = None  # of a file


def load(desk: Desk, content: str | None, path: str | None, encoding: str | None) -> Text | bytes:
    """What the caller gave: text, or else a workbook."""
    if (content is None) == (path is None):
        raise DispatchError("Give the table either as `content` or as a `path`.")
    if content is not None:
        check_size(len(content), IMPORT_BYTES, "The table")
        return Text(_bare(content.encode(errors="replace").decode()))  # JSON can carry half a character
    file = readable_file(desk, path or "", IMPORT_BYTES)
    try:
        data = file.read_bytes()
    except OSError as error:
        raise DispatchError(f"The file {file} cannot be read: {error.strerror}.") from error
    return data if data.startswith((_ZIP, _OLD_EXCEL)) else _decoded(data, encoding)


def _decoded(data: bytes, encoding: str | None) -> Text:
    import chardet

    encoding = encoding or chardet.detect(data, max_bytes=IMPORT_BYTES, prefer_superset=True)["encoding"]
    if encoding is None or data.startswith(b"%PDF"):
        raise DispatchError(f"This file is not a table. {_KINDS}")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DispatchError(f"There is no encoding '{encoding}'. Try utf-8 or windows-1252.") from None
    except UnicodeError as error:
        raise DispatchError(f"This file is not {encoding} ({error}). Name its encoding.") from None
    is_utf8 = text.encode(errors="replace") in (data, data.removeprefix(BOM_UTF8))  # as plain ASCII is
    return Text(_bare(text), "UTF-8" if is_utf8 else encoding)


def _bare(text: str) -> str:
    """Without a byte-order mark or Markdown's fences, and with each accent joined to its letter."""
    return re.sub(r"(?m)^```\w*", "", unicodedata.normalize("NFC", text.removeprefix("\ufeff")))


def grids_of(loaded: Text | bytes) -> list[Grid]:
    """One for each sheet that has rows."""
    grids = _read_text(*loaded) if isinstance(loaded, Text) else _read_workbook(loaded)
    if not (filled := [grid for grid in grids if grid.rows]):
        raise DispatchError("There is nothing to import: the table is empty.")
    return filled


def _read_text(text: str, encoding: str | None) -> list[Grid]:
    if re.match(r'\s*(\{|\[\s*[\[\]{"])', text):
        return read_json(text, encoding)
    return [read_delimited(text, encoding)]


def _read_workbook(data: bytes) -> list[Grid]:
    if data.startswith(_ZIP):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise DispatchError("This workbook is damaged or cut short. Save or download it again.") from None
        check_size(unpacked, UNPACKED_BYTES, "Unpacked, this workbook")
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_READER)],
            input=data,
            capture_output=True,
            timeout=WORKBOOK_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # on Windows
        )
    except subprocess.TimeoutExpired:
        raise DispatchError(
            f"This workbook takes over {WORKBOOK_SECONDS} s to read. Save its sheet as CSV."
        ) from None
    sheets = None if done.returncode else json.loads(done.stdout)
    if sheets is None or (isinstance(sheets, str) and sheets.startswith("Cell limit")):
        raise DispatchError(
            "This workbook is damaged, or too large to read; a stray cell far outside the table has that "
            "effect. Copy the table to a new workbook, or save it as CSV."
        )
    if isinstance(sheets, str):
        raise DispatchError(f"This file cannot be read as a workbook: {sheets[:200]}. {_KINDS}")
    return [
        Grid(
            filled_rows(Row(line, list(map(cell_text, cells))) for line, cells in rows),
            "workbook",
            sheet=name,
        )
        for name, rows in sheets.items()
    ]
