"""The houses, streets, towns and named places of an OpenStreetMap file."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import osmium

from data.places.gazetteer import Entry, House, Landmark, Street, Town
from dispatch.places.coordinates import Point
from dispatch.places.osm.boundaries import TOWN_LEVELS, BoundaryReader
from dispatch.places.osm.houses import INTERPOLATION, NUMBER_TAGS, HouseReader
from dispatch.places.spelling import address_words, firm_key, text_key

SETTLEMENTS = {"city", "town", "village"}
QUARTERS = {"borough", "suburb", "quarter", "neighbourhood", "hamlet"}
REGIONS = {"country", "state", "province", "region", "county"}
NAME_TAGS = ("name", "alt_name", "short_name", "official_name", "name:en", "name:es")
PREMISES = ("shop", "amenity", "office", "craft", "tourism", "leisure", "healthcare", "building")
# Named after something else, and nobody takes a delivery there.
NO_DOOR = {"information", "viewpoint", "artwork", "parking", "parking_entrance", "bicycle_rental", "shelter"}
PULSE_EVERY = 2000


def read_entries(osm_file: Path, pulse: Callable[[], None]) -> Iterator[Entry]:
    keys = osmium.filter.KeyFilter
    objects = (
        osmium.FileProcessor(osm_file)
        .with_areas(keys(*NUMBER_TAGS, "admin_level", *PREMISES))
        .with_filter(keys(*NUMBER_TAGS, INTERPOLATION, "name"))
    )
    houses, boundaries = HouseReader(osm_file), BoundaryReader()
    cities: set[str] = set()
    for count, item in enumerate(objects):
        if count % PULSE_EVERY == 0:
            pulse()
        for entry in (*_towns(item, boundaries), *_on_the_ground(item, houses)):
            yield entry
            if isinstance(entry, House) and entry.city and entry.city not in cities:
                cities.add(entry.city)
                yield Town(text_key(entry.city), entry.city, "city", entry.lat, entry.lon)
    yield from boundaries.cities()


def _towns(item: Any, boundaries: BoundaryReader) -> Iterator[Town]:
    place, level = item.tags.get("place"), item.tags.get("admin_level")
    if place in REGIONS or (item.is_relation() and level and level not in TOWN_LEVELS):
        yield from (Town(key, name, "region", 0, 0) for key, name in _names(item.tags).items())
    if item.is_area() and level and not (place in REGIONS and level in TOWN_LEVELS):
        yield from boundaries.towns(item, _names(item.tags))
    if item.is_node() and place in SETTLEMENTS | QUARTERS and item.location.valid():
        kind = "settlement" if place in SETTLEMENTS else "quarter"
        for key, name in _names(item.tags).items():
            yield (town := Town(key, name, kind, item.lat, item.lon))
            if place in SETTLEMENTS:
                boundaries.note_settlement(town, place)


def _on_the_ground(item: Any, houses: HouseReader) -> Iterator[Entry]:
    tags = item.tags
    if item.is_way() and INTERPOLATION in tags:
        yield from houses.interpolated(item)
    numbered, named = any(tag in tags for tag in NUMBER_TAGS), "name" in tags
    premises = named and (numbered or any(tag in tags and tags[tag] not in NO_DOOR for tag in PREMISES))
    road = named and item.is_way() and "highway" in tags
    if not (numbered or premises or road) or not (points := _points(item)):
        return
    if road:
        yield from (Street(key, name, *points[len(points) // 2]) for key, name in _names(tags).items())
    if numbered:
        yield from houses.houses(item, _centre(points))
    if premises:
        yield from _landmarks(tags, _centre(points))


def _points(item: Any) -> list[Point]:
    """None for an area that is also a way, or a relation that is also an area: each thing counts once."""
    if item.is_node():
        nodes = [item]
    elif item.is_way():
        nodes = item.nodes
    elif item.is_area() and not item.from_way():
        nodes = [node for ring in item.outer_rings() for node in ring]
    else:
        return []
    return [(node.lat, node.lon) for node in nodes if node.location.valid()]


def _centre(points: list[Point]) -> Point:
    lats, lons = zip(*set(points), strict=True)
    return round(fmean(lats), 6), round(fmean(lons), 6)


def _landmarks(tags: Any, point: Point) -> Iterator[Landmark]:
    address = f"{tags.get('addr:street', '')} {tags.get('addr:housenumber', '')}".strip() or None
    postcode = text_key(tags.get("addr:postcode", "")) or None
    for key in {firm_key(address_words(tags[tag])) for tag in NAME_TAGS if tag in tags} - {""}:
        yield Landmark(key, tags["name"], address, tags.get("addr:city"), postcode, *point)


def _names(tags: Any) -> dict[str, str]:
    """The usual name, by the key of each of its spellings."""
    if not (name := tags.get("name")):
        return {}
    return {key: name for tag in NAME_TAGS if tag in tags and (key := text_key(tags[tag]))}
