"""Cutting the roads of one area out of an OpenStreetMap file."""

from array import array
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import osmium
import shapely
from numpy.typing import NDArray

from dispatch.places.road_area import Box

# OSRM's profiles travel only along ways that have one of these keys.
_ROAD_KEYS = "highway", "route", "bridge", "railway", "amenity", "man_made", "public_transport", "leisure"
_WAYS_AT_ONCE = 20_000
# Osmium's id filter takes a bit for every id in its range, which for all of today's nodes is 1.6 GB.
# So the nodes are copied in several passes, each for a range of ids that takes 256 MB.
_IDS_AT_ONCE = 2**31

Ids = NDArray[np.int64]


def convert(source: Path, target: Path) -> None:
    """Copy a file into the format that the target's name says."""
    with osmium.SimpleWriter(target) as writer:
        osmium.apply(source, writer)


def clip_roads(source: Path, target: Path, box: Box, pulse: Callable[[], None]) -> None:
    """Write each road that touches the box, whole and with its nodes' tags, and the turn restrictions.

    All restrictions are kept, since they are few and OSRM ignores one whose ways are missing.
    """
    with TemporaryDirectory(dir=target.parent) as scratch:
        ways = Path(scratch, "ways.opl")
        with osmium.SimpleWriter(osmium.io.File(str(ways), "opl,add_metadata=false")) as writer:
            kept = osmium.filter.IdFilter(_roads_touching(source, box, pulse))
            _copy(source, osmium.osm.WAY, kept, writer)
            del kept
        with osmium.SimpleWriter(target) as writer:
            nodes = _nodes_of(ways)
            for ids in np.split(nodes, np.flatnonzero(np.diff(nodes // _IDS_AT_ONCE)) + 1):
                pulse()
                _copy(source, osmium.osm.NODE, osmium.filter.IdFilter(ids.data), writer)
            osmium.apply(ways, writer)
            _copy(source, osmium.osm.RELATION, osmium.filter.TagFilter(("type", "restriction")), writer)


def _roads_touching(source: Path, box: Box, pulse: Callable[[], None]) -> list[int]:
    shapes = osmium.geom.WKBFactory()

    def line_of(way: Any) -> bytes | None:
        try:
            return bytes.fromhex(shapes.create_linestring(way))
        except (osmium.InvalidLocationError, RuntimeError):  # an extract may lack some nodes of a way
            points = [(node.lon, node.lat) for node in way.nodes if node.location.valid()]
            return shapely.MultiPoint(points).wkb

    ways = (
        osmium.FileProcessor(source, osmium.osm.NODE | osmium.osm.WAY)
        .with_locations()
        .with_filter(osmium.filter.EntityFilter(osmium.osm.WAY))
        .with_filter(osmium.filter.KeyFilter(*_ROAD_KEYS))
    )
    lines = ((way.id, line_of(way)) for way in ways)
    area, touching = shapely.box(box.west, box.south, box.east, box.north), []
    shapely.prepare(area)
    while batch := dict(islice(lines, _WAYS_AT_ONCE)):
        pulse()
        inside = shapely.intersects(area, shapely.from_wkb(list(batch.values())))
        touching += np.array(list(batch))[inside].tolist()
    return touching


def _nodes_of(opl_file: Path) -> Ids:
    """Return the sorted ids of the ways' nodes. In this text format, a way's line ends with `Nn1,n2,n3`."""
    ids = array("q")
    with opl_file.open("rb") as lines:
        for line in lines:
            ids.extend(map(int, line.rpartition(b" Nn")[2].split(b",n")))
    return np.unique(ids)


def _copy(source: Path, kind: Any, wanted: Any, writer: Any) -> None:
    with osmium.io.Reader(source, kind) as reader:
        osmium.apply(reader, wanted, writer)
