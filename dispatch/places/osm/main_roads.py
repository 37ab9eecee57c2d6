"""The main roads and the towns of an OpenStreetMap file, for drawing."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import osmium
import shapely

from dispatch.core.arguments import clean_text
from dispatch.places.backdrop import Backdrop, Settlement
from dispatch.places.osm.entries import PULSE_EVERY

_CLASSES = {"motorway": 0, "trunk": 0, "primary": 1, "secondary": 1, "tertiary": 2}
_PLACES = "city", "town", "village", "suburb"
_TOLERANCE = 3e-5  # degrees, which is about 3 m


def read_main_roads(osm_file: Path, pulse: Callable[[], None]) -> Backdrop:
    tags = [*(("highway", kind) for kind in _CLASSES), *(("place", kind) for kind in _PLACES)]
    objects: Any = (
        osmium.FileProcessor(osm_file, osmium.osm.NODE | osmium.osm.WAY)
        .with_locations()
        .with_filter(osmium.filter.TagFilter(*tags))
    )
    classes: list[list[shapely.LineString]] = [[] for _ in set(_CLASSES.values())]
    settlements: dict[str, list[Settlement]] = {kind: [] for kind in _PLACES}
    for count, item in enumerate(objects):
        if count % PULSE_EVERY == 0:
            pulse()
        if item.is_way() and item.tags.get("highway") in _CLASSES:
            points = [(node.lat, node.lon) for node in item.nodes if node.location.valid()]
            if len(points) > 1:
                classes[_CLASSES[item.tags["highway"]]].append(shapely.LineString(points))
        elif item.is_node() and item.location.valid() and item.tags.get("place") in _PLACES:
            name = clean_text(item.tags.get("name", ""))
            settlements[item.tags["place"]].append(Settlement(name, item.lat, item.lon))
    joined = (shapely.line_merge(shapely.MultiLineString(lines)) for lines in classes)
    return Backdrop(
        [shapely.simplify(lines, _TOLERANCE, preserve_topology=False) for lines in joined],
        [each for kind in _PLACES for each in settlements[kind] if each.name],
    )
