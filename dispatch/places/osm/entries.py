"""The houses, streets and towns of an OpenStreetMap file."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import osmium

from data.gazetteer import Entry, House, Street, Town
from dispatch.places.coordinates import Point
from dispatch.places.spelling import address_words, name_key

SETTLEMENTS = {"city", "town", "village"}
QUARTERS = {"borough", "suburb", "quarter", "neighbourhood", "hamlet"}
REGIONS = {"country", "state", "province", "region", "county"}
TOWN_LEVELS = {"7", "8", "9", "10"}
NAME_TAGS = ("name", "alt_name", "short_name", "official_name", "name:en", "name:es")
LONGEST_RUN = 10  # 2-6 is three houses, but 12-34 is one number
PULSE_EVERY = 5000


def read_entries(osm_file: Path, pulse: Callable[[], None]) -> Iterator[Entry]:
    keys = osmium.filter.KeyFilter
    objects = (
        osmium.FileProcessor(osm_file)
        .with_areas(keys("addr:housenumber", "admin_level"))
        .with_filter(keys("addr:housenumber", "highway", "place", "admin_level"))
    )
    cities: set[str] = set()
    for count, item in enumerate(objects):
        if count % PULSE_EVERY == 0:
            pulse()
        for entry in _entries(item):
            yield entry
            if isinstance(entry, House) and entry.city and entry.city not in cities:
                cities.add(entry.city)
                yield Town(_key(entry.city), entry.city, "city", entry.lat, entry.lon)


def _entries(item: Any) -> Iterator[Entry]:
    tags = item.tags
    if item.is_relation() or tags.get("place") in REGIONS:
        if tags.get("place") in REGIONS or ("admin_level" in tags and tags["admin_level"] not in TOWN_LEVELS):
            yield from (Town(key, name, "region", 0, 0) for key, name in _names(tags).items())
        return
    if item.is_area() and tags.get("admin_level") in TOWN_LEVELS:
        yield from _outlined(item)
    if not (points := _points(item)):
        return
    if "addr:housenumber" in tags and not (item.is_area() and item.from_way()):
        yield from _houses(tags, _centre(points))
    if item.is_way() and "highway" in tags:
        yield from (Street(key, name, *points[len(points) // 2]) for key, name in _names(tags).items())
    if item.is_node() and tags.get("place") in SETTLEMENTS | QUARTERS:
        kind = "settlement" if tags["place"] in SETTLEMENTS else "quarter"
        yield from (Town(key, name, kind, *points[0]) for key, name in _names(tags).items())


def _points(item: Any) -> list[Point]:
    if item.is_node():
        nodes = [item]
    elif item.is_way():
        nodes = item.nodes if "name" in item.tags or "addr:housenumber" in item.tags else []
    else:
        nodes = [] if item.from_way() else [node for ring in item.outer_rings() for node in ring]
    return [(node.lat, node.lon) for node in nodes if node.location.valid()]


def _centre(points: list[Point]) -> Point:
    lats, lons = zip(*set(points), strict=True)
    return round(fmean(lats), 6), round(fmean(lons), 6)


def _houses(tags: Any, point: Point) -> Iterator[House]:
    if street := tags.get("addr:street") or tags.get("addr:place"):
        number, postcode = tags["addr:housenumber"], _key(tags.get("addr:postcode", "")) or None
        for key in _number_keys(number):
            yield House(_key(street), key, street, number, tags.get("addr:city"), postcode, *point)


def _number_keys(written: str) -> set[str]:
    keys = set()
    for part in written.split(",")[0].split(";"):
        keys.add(key := _key(part))
        if run := re.fullmatch(r"(\d{1,5})-(\d{1,5})", key):
            first, last = int(run[1]), int(run[2])
            if 0 < last - first <= LONGEST_RUN and (last - first) % 2 == 0:
                keys.update(map(str, range(first, last + 1, 2)))
    return keys - {""}


def _outlined(area: Any) -> Iterator[Town]:
    rings = [ring for outer in area.outer_rings() for ring in (outer, *area.inner_rings(outer))]
    edges = [edge for ring in rings for edge in pairwise([(node.lat, node.lon) for node in ring])]
    if edges:
        outline = np.array(edges, np.float32).tobytes()
        yield from (Town(key, name, "area", *edges[0][0], outline) for key, name in _names(area.tags).items())


def _names(tags: Any) -> dict[str, str]:
    """The usual name, by the key of each of its spellings."""
    if not (name := tags.get("name")):
        return {}
    return {key: name for tag in NAME_TAGS if tag in tags and (key := _key(tags[tag]))}


def _key(name: str) -> str:
    return name_key(address_words(name))
