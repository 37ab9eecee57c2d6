"""Storing the zones of a file, and reporting it like any other import."""

import re
from collections import defaultdict
from collections.abc import Mapping

from data.records.zones import ZoneRow
from dispatch.core.arguments import clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import some, unknown
from dispatch.core.messages import Message
from dispatch.core.paging import fitting
from dispatch.core.wording import counted, did
from dispatch.editing.zones import store_zones
from dispatch.importing.columns.table import named_sheet, unread_sheets
from dispatch.importing.files.formats import Text, grids_of
from dispatch.importing.questions import Answers
from dispatch.importing.report import PREVIEW_ROWS, Imported, Preview, RowPreview
from dispatch.importing.rows.rejects import Rejected
from dispatch.importing.zones.geojson import read_geojson
from dispatch.importing.zones.pieces import Piece, Pieces
from dispatch.importing.zones.postcode_table import read_postcodes
from dispatch.places.plausibility import anchors

_FIELDS = ["id", "postcodes"]
_GEOJSON = re.compile(r'\s*\{.*?"(features|coordinates)"', re.DOTALL)


def import_zones(
    desk: Desk,
    loaded: Text | bytes,
    origin: str,
    mapping: Mapping[str, str | None],
    answers: Answers,
    dry_run: bool,
) -> Imported:
    """A zone is replaced as a whole, so one with a bad piece is left as it was."""
    for field in set(mapping.values()) - {None, "", *_FIELDS}:
        raise unknown("field", field or "", _FIELDS)
    source, columns, pieces, notes = _read(desk, loaded, mapping, answers)
    by_name = defaultdict(list)
    for piece in pieces:
        by_name[clean_text(piece.name)[:100]].append(piece)
    bad = [piece for piece in pieces if piece.fault]
    zones = {own[0].line: _zone(name, own) for name, own in by_name.items() if not any(p.fault for p in own)}
    with desk.write(dry_run=dry_run) as change:
        saved = store_zones(desk, list(zones.values()))
        summary = f"{did('import', dry_run)} {counted(len(zones), 'zone')}"
        summary += f", with {len(by_name) - len(zones):,} rejected" * bool(bad)
        change.summary = summary + origin
    faults = (
        Rejected(
            line=each.line, value=clean_text(each.name)[:80], cause=Message(clean_text(f"{each.fault}."))
        )
        for each in bad
    )
    rows = (RowPreview(line=line, values=_shown(zone)) for line, zone in zones.items())
    columns = fitting(desk, columns, share=0.2)
    return Imported(
        **saved.model_dump(include={"dry_run", "added", "updated", "unchanged"}),
        summary=summary,
        source=source,
        mapping={each.header: each.field for each in columns if each.field},
        unused_columns=[each.header for each in columns if not each.field],
        questions=[],
        set_aside={},
        rejected_count=len(bad),
        rejected=fitting(desk, faults, share=0.35),
        dates=[],
        unlocated=0,
        notes=[*map(Message, notes), *saved.notes],
        affected_plans=saved.affected_plans,
        preview=Preview(fields=_FIELDS, columns=columns, rows=fitting(desk, rows, PREVIEW_ROWS, share=0.1))
        if dry_run
        else None,
    )


def _read(desk: Desk, loaded: Text | bytes, mapping: Mapping[str, str | None], answers: Answers) -> Pieces:
    if isinstance(loaded, Text) and _GEOJSON.match(loaded.text):
        return read_geojson(loaded.text, mapping, anchors(desk))
    grids = grids_of(loaded)
    grid = named_sheet(grids, answers) or grids[0]
    return read_postcodes(grid, mapping)._replace(notes=unread_sheets(grids, grid))


def _zone(name: str, pieces: list[Piece]) -> ZoneRow:
    polygons = tuple(polygon for piece in pieces for polygon in piece.polygons)
    return ZoneRow(name, polygons, tuple(sorted({code for piece in pieces for code in piece.postcodes})))


def _shown(zone: ZoneRow) -> dict[str, str]:
    if zone.polygons:
        return {"id": zone.id, "polygons": str(len(zone.polygons))}
    return {"id": zone.id, "postcodes": some(zone.postcodes)}
