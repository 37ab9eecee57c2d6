"""The ways in which OpenStreetMap gives a house its address."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import osmium

from data.places.gazetteer import House
from dispatch.places.coordinates import Point
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import text_key

Tags = Mapping[str, str]

NUMBER_TAGS = ("addr:housenumber", "addr:streetnumber", "addr:conscriptionnumber")
INTERPOLATION = "addr:interpolation"
LONGEST_RUN = 10  # 2-6 is three houses, but 12-34 is one number
MOST_INTERPOLATED = 500  # houses between two numbers; more is a mapper's slip
_STEPS = {"all": 1, "odd": 2, "even": 2}
_SHARED_TAGS = ("addr:street", "addr:place", "addr:city", "addr:postcode")


class HouseReader:
    def __init__(self, osm_file: Path) -> None:
        """Reads ahead, since a file has its nodes before the ways and relations that complete them."""
        self._inherited = _street_relations(osm_file)
        lines: Any = osmium.FileProcessor(osm_file, osmium.osm.WAY).with_filter(
            osmium.filter.KeyFilter(INTERPOLATION)
        )
        self._on_lines: dict[int, Tags] = {node.ref: {} for line in lines for node in line.nodes}

    def _tags_of(self, item: Any) -> Tags:
        """Its own, over those that it has from its street's relation."""
        member = ("r", item.orig_id()) if item.is_area() else (item.type_str(), item.id)
        return {**self._inherited.get(member, {}), **dict(item.tags)}

    def houses(self, item: Any, point: Point) -> Iterator[House]:
        tags = self._tags_of(item)
        if item.is_node() and item.id in self._on_lines:
            self._on_lines[item.id] = tags
        yield from _houses(tags, point)

    def interpolated(self, line: Any) -> Iterator[House]:
        """The houses between the numbered nodes of a line, evenly spaced."""
        nodes = [node for node in line.nodes if node.location.valid()]
        ends = [(at, tags) for at, node in enumerate(nodes) if (tags := self._on_lines[node.ref])]
        own = self._tags_of(line)
        for (start, first), (end, last) in pairwise(ends):
            path = [(node.lat, node.lon) for node in nodes[start : end + 1]]
            shared = {key: value for key, value in {**last, **first, **own}.items() if key in _SHARED_TAGS}
            numbers = (tags.get("addr:housenumber", "") for tags in (first, last))
            for number, fraction in _between(*numbers, rule=own[INTERPOLATION]):
                for house in _houses({**shared, "addr:housenumber": number}, _along(path, fraction)):
                    yield house._replace(interpolated=True)


def _street_relations(osm_file: Path) -> dict[tuple[str, int], Tags]:
    """The address tags that each house has from a relation, by the house's type and id."""
    inherited: dict[tuple[str, int], Tags] = {}
    unnamed: list[tuple[dict[str, str], list[int]]] = []
    kinds = osmium.filter.TagFilter(("type", "associatedStreet"), ("type", "street"))
    relation: Any
    for relation in osmium.FileProcessor(osm_file, osmium.osm.RELATION).with_filter(kinds):
        tags = {key: value for key, value in relation.tags if key in _SHARED_TAGS}
        inherited |= {(each.type, each.ref): tags for each in relation.members if each.role != "street"}
        if "name" in relation.tags:
            tags.setdefault("addr:street", relation.tags["name"])
        elif "addr:street" not in tags:
            unnamed.append((tags, [each.ref for each in relation.members if each.role == "street"]))
    if unnamed:
        wanted = osmium.filter.IdFilter(road for _, roads in unnamed for road in roads)
        ways = osmium.FileProcessor(osm_file, osmium.osm.WAY).with_filter(wanted)
        names = {way.id: way.tags["name"] for way in ways if "name" in way.tags}
        for tags, roads in unnamed:
            tags.update(("addr:street", names[road]) for road in roads if road in names)
    return inherited


def _houses(tags: Tags, point: Point) -> Iterator[House]:
    street = tags.get("addr:street") or tags.get("addr:place")
    written, on_street, in_register = (tags.get(tag, "") for tag in NUMBER_TAGS)
    # A Czech or Slovak house has two numbers, written 123/4. In a street, people give both or the second.
    numbers = [written, "/".join(filter(None, [in_register, on_street])), on_street]
    if not street or not any(numbers):
        return
    building = tags.get("building", "yes").replace("_", " ")
    about = tags.get("name") or tags.get("addr:housename") or (None if building == "yes" else building)
    number, postcode = written or numbers[1], text_key(tags.get("addr:postcode", "")) or None
    for key in {key for each in numbers if each for key in _number_keys(each)}:
        yield House(text_key(street), key, street, number, tags.get("addr:city"), postcode, *point, about)


def _number_keys(written: str) -> set[str]:
    """What follows a comma is more numbers in 11,13,15, but a floor in "4, 5th floor" or "12, 3"."""
    parts = re.split(r" ?[,;+&] ?", written)
    plain = [int(match[1]) for part in parts if (match := re.fullmatch(r"(\d{1,5}) ?[a-zA-Z]?", part))]
    if len(plain) < len(parts) or plain != sorted(plain):
        parts = written.split(",")[0].split(";")
    keys = set()
    for part in parts:
        keys.add(key := text_key(part))
        if run := re.fullmatch(r"(\d{1,5})-(\d{1,5})", key):
            first, last = int(run[1]), int(run[2])
            if 0 < last - first <= LONGEST_RUN and (last - first) % 2 == 0:
                keys.update(map(str, range(first, last + 1, 2)))
    return keys - {""}


def _between(*ends: str, rule: str) -> list[tuple[str, float]]:
    """The numbers between two, each with how far along it lies."""
    first, last = (re.fullmatch(r"(\d{1,6})([a-z]?)", text_key(end)) for end in ends)
    if not first or not last:
        return []
    if rule == "alphabetic" and first[1] == last[1]:
        start, end = (ord(each[2]) if each[2] else ord("a") - 1 for each in (first, last))
        return [(first[1] + chr(letter), at) for letter, at in _steps(start, end, 1)]
    step = int(rule) if rule.isdecimal() else _STEPS.get(rule, 0)
    return [(str(number), at) for number, at in _steps(int(first[1]), int(last[1]), step)]


def _steps(start: int, end: int, step: int) -> list[tuple[int, float]]:
    if not step or (end - start) % step or abs(end - start) > step * MOST_INTERPOLATED:
        return []
    inner = range(min(start, end) + step, max(start, end), step)
    return [(each, (each - start) / (end - start)) for each in inner]


def _along(path: list[Point], fraction: float) -> Point:
    reached = [0.0, *accumulate(metres_between(*leg) for leg in pairwise(path))]
    if not (wanted := fraction * reached[-1]):
        return path[0]
    leg = bisect_right(reached, wanted) - 1
    share = (wanted - reached[leg]) / (reached[leg + 1] - reached[leg])
    lat, lon = (
        round(one + (other - one) * share, 6) for one, other in zip(*path[leg : leg + 2], strict=True)
    )
    return lat, lon
