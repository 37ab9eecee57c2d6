"""Zones from a table that has a zone and one or more postcodes in each row."""

import re
from collections.abc import Mapping

from dispatch.core.errors import DispatchError, unknown
from dispatch.importing.columns.table import is_total
from dispatch.importing.files.grid import Grid, Row
from dispatch.importing.report import ColumnPreview, Source
from dispatch.importing.rows.cells import read_postcode
from dispatch.importing.vocabulary import words
from dispatch.importing.zones.pieces import Piece, Pieces
from dispatch.places.folding import fold
from dispatch.places.postcodes import zone_postcode

_ZONE_WORDS = (
    *("zone", "zona", "gebiet", "area", "territory", "secteur"),
    *("tour", "route", "region", "id", "name"),
)
_TITLE_ROWS = 10


def read_postcodes(grid: Grid, mapping: Mapping[str, str | None]) -> Pieces:
    """Without a header it has two columns, and the zone is the one that does not hold postcodes."""
    top = next((row for row in grid.rows[:_TITLE_ROWS] if _is_header(row, mapping)), None)
    rows = [row for row in grid.rows if (not top or row.line > top.line) and not is_total(row)]
    if not rows:
        raise DispatchError("There is nothing to import: the table has no rows.")
    headers = top.cells if top else [f"column {at + 1}" for at in range(max(len(row.cells) for row in rows))]
    names, codes = _columns(headers, rows, mapping)
    pieces, name = [], ""
    for row in rows:
        name = row.cell(names) or name  # as under a merged cell
        beyond = row.cells[len(headers) :] if codes == len(headers) - 1 else []  # a list without quotes
        pieces.append(_piece(row, name, ",".join([row.cell(codes), *beyond])))
    fields = {names: "id", codes: "postcodes"}
    columns = [
        ColumnPreview(header=header, sample=rows[0].cell(at)[:80] or None, field=fields.get(at))
        for at, header in enumerate(headers)
    ]
    return Pieces(Source.of(grid, top.line if top else None), columns, pieces, [])


def _names_postcodes(header: str) -> bool:
    return not words("header", "postcode").isdisjoint({fold(header), fold(header).removesuffix("s")})


def _is_header(row: Row, mapping: Mapping[str, str | None]) -> bool:
    return any(_names_postcodes(cell) or cell in mapping or fold(cell) in _ZONE_WORDS for cell in row.cells)


def _columns(headers: list[str], rows: list[Row], mapping: Mapping[str, str | None]) -> tuple[int, int]:
    """That of the zone, and that of its postcodes."""
    for header in mapping.keys() - set(headers):
        raise unknown("column", header, headers)
    chosen = {field: headers.index(header) for header, field in mapping.items()}
    free = [at for at, header in enumerate(headers) if header not in mapping]
    named = [at for at in free if _names_postcodes(headers[at])]
    filled = [
        at for at in free if sum(not _piece(row, "-", row.cell(at)).fault for row in rows) * 2 > len(rows)
    ]
    codes = [chosen["postcodes"]] if "postcodes" in chosen else named or filled
    free = [at for at in free if at not in codes[:1]]
    usual = [at for word in _ZONE_WORDS for at in free if word in fold(headers[at]).split()]
    names = [chosen["id"]] if "id" in chosen else usual[:1] or free
    if len(names) != 1 or len(codes) != 1:
        raise DispatchError("The table needs a column headed Zone and one headed Postcode.")
    return names[0], codes[0]


def _piece(row: Row, name: str, cell: str) -> Piece:
    if row.fault or not name:
        return Piece(row.line, name, fault=row.fault or "the row names no zone")
    if re.fullmatch(r"'?[\d,.]{4,7}", cell):  # one, which a spreadsheet may have written as 9,490 or 9490.0
        cell = read_postcode(fold(cell)) or ""
    postcodes = []
    for text in filter(None, map(str.strip, re.split(r"[,;|/\n]|(?<=\d{4}) +(?=\d{4})", cell))):
        try:
            postcodes.append(zone_postcode(text))
        except ValueError as error:
            return Piece(row.line, name, fault=f"'{text[:40]}' of '{name}' {error}")
    return Piece(
        row.line, name, (), tuple(postcodes), None if postcodes else f"'{name}' has no postcode here"
    )
