"""Zones from GeoJSON, whose positions are longitude first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from data.records.zones import Polygon
from dispatch.core.errors import DispatchError, unknown
from dispatch.core.wording import counted
from dispatch.editing.zones import check_corners
from dispatch.importing.files.grid import cell_text
from dispatch.importing.report import ColumnPreview, Source
from dispatch.importing.zones.pieces import Piece, Pieces
from dispatch.places.areas import polygon_fault
from dispatch.places.coordinates import Point

_NAMES = ("zone", "zone_id", "zone_name", "name", "title", "label", "nom", "naam", "nombre", "nome", "id")
_POLYGONS = TypeAdapter(list[list[list[Annotated[list[float], Field(min_length=2)]]]])


class _Node(BaseModel):
    """A collection, a feature or a geometry."""

    type: str
    id: Any = None
    properties: dict[str, Any] | None = None
    features: "list[_Node] | None" = None
    geometry: "_Node | None" = None
    geometries: "list[_Node] | None" = None
    coordinates: Any = None


def read_geojson(text: str, mapping: Mapping[str, str | None], near: Sequence[Point]) -> Pieces:
    try:
        top = _Node.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([".".join(map(str, first["loc"])), first["msg"]]).strip()
        raise DispatchError(f"This is not GeoJSON: {cause}.") from None
    features = [top] if top.features is None else top.features
    areas = {line: each for line, each in enumerate(features, 1) if any(_areas(each))}
    if not areas:
        raise DispatchError("This GeoJSON has no Polygon or MultiPolygon, and only those make zones.")
    samples = {key: value for each in areas.values() for key, value in (each.properties or {}).items()}
    naming = _naming(list(samples), list(areas.values()), mapping)
    pieces = [_piece(line, each, naming) for line, each in areas.items()]
    check_corners(polygon for piece in pieces for polygon in piece.polygons)
    columns = [
        ColumnPreview(header=key, sample=cell_text(value)[:80], field="id" if key == naming else None)
        for key, value in samples.items()
    ]
    others = len(features) - len(areas)
    notes = [f"Left out {counted(others, 'feature')} without an area."] * bool(others)
    return Pieces(Source(format="GeoJSON"), columns, [_checked(each, near) for each in pieces], notes)


def _naming(keys: list[str], features: list[_Node], mapping: Mapping[str, str | None]) -> str | None:
    """The property that names the zones: the one chosen, a usual one, or a text that differs for each."""
    for key in (key for key, field in mapping.items() if field == "id"):
        if key not in keys:
            raise unknown("property", key, keys)
        return key
    free = {key.casefold(): key for key in keys if key not in mapping}
    usual = (free[name] for name in _NAMES if name in free)
    values = {key: [(each.properties or {}).get(key) for each in features] for key in free.values()}
    texts = (key for key, own in values.items() if all(isinstance(each, str) for each in own))
    return next(usual, None) or next((key for key in texts if len(set(values[key])) == len(features)), None)


def _areas(node: _Node) -> Iterator[_Node]:
    if node.type in ("Polygon", "MultiPolygon"):
        yield node
    for inner in filter(None, [node.geometry, *(node.geometries or ())]):
        yield from _areas(inner)


def _piece(line: int, feature: _Node, naming: str | None) -> Piece:
    name = cell_text((feature.properties or {}).get(naming or "")) or cell_text(feature.id) or f"Zone {line}"
    polygons: list[Polygon] = []
    for area in _areas(feature):
        try:
            given = _POLYGONS.validate_python(
                [area.coordinates] if area.type == "Polygon" else area.coordinates
            )
        except ValidationError:
            return Piece(line, name, fault=f"the polygon of '{name}' is not rings of [longitude, latitude]")
        polygons += (tuple(tuple((at[1], at[0]) for at in ring) for ring in rings) for rings in given)
    return Piece(line, name, tuple(polygons), fault=None if polygons else f"'{name}' has no polygon")


def _checked(piece: Piece, near: Sequence[Point]) -> Piece:
    fault = next(filter(None, (polygon_fault(polygon, near) for polygon in piece.polygons)), None)
    return piece._replace(fault=f"the polygon of '{piece.name}' {fault}") if fault else piece
