"""What either kind of file gives."""

from typing import NamedTuple

from data.records.zones import Polygon
from dispatch.importing.report import ColumnPreview, Source


class Piece(NamedTuple):
    """A feature or a row. Those with one name make one zone."""

    line: int
    name: str
    polygons: tuple[Polygon, ...] = ()
    postcodes: tuple[str, ...] = ()
    fault: str | None = None


class Pieces(NamedTuple):
    source: Source
    columns: list[ColumnPreview]
    pieces: list[Piece]
    notes: list[str]
