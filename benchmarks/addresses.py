"""A map's addresses as the truth, and the ways in which people type them."""

import random
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import osmium

from dispatch.places.osm.boundaries import Outline, edges_of
from dispatch.places.plausibility import metres_between


class Address(NamedTuple):
    street: str
    number: str
    town: str  # the house's own, or else the nearest town or village of its municipality
    tagged: bool  # the house itself names its town
    postcode: str
    point: tuple[float, float]


def addresses_in(osm_file: Path) -> list[Address]:
    houses, towns = [], []
    wanted = osmium.filter.KeyFilter("addr:housenumber", "place")
    for item in osmium.FileProcessor(osm_file).with_locations().with_filter(wanted):
        nodes = [item] if item.is_node() else item.nodes if item.is_way() else []
        points = {(node.lat, node.lon) for node in nodes if node.location.valid()}
        if not points:
            continue
        tags, point = dict(item.tags), (fmean(p[0] for p in points), fmean(p[1] for p in points))
        if tags.get("place") in ("city", "town", "village") and "name" in tags:
            towns.append((point, tags["name"]))
        elif "addr:street" in tags and "addr:housenumber" in tags:
            houses.append((tags, point))
    borders = _municipalities(osm_file)

    def municipality(point: tuple[float, float]) -> int:
        return next((number for number, border in enumerate(borders) if border.holds(point)), -1)

    homes = [(municipality(at), at, name) for at, name in towns]

    def town_at(point: tuple[float, float]) -> str:
        here = municipality(point)
        return min((home != here, metres_between(at, point), name) for home, at, name in homes)[2]

    return [
        Address(
            tags["addr:street"],
            tags["addr:housenumber"],
            tags.get("addr:city") or town_at(point),
            "addr:city" in tags,
            tags.get("addr:postcode", ""),
            point,
        )
        for tags, point in houses
    ]


def _municipalities(osm_file: Path) -> list[Outline]:
    level = osmium.filter.TagFilter(("admin_level", "8"))
    items = osmium.FileProcessor(osm_file).with_areas(level).with_filter(level)
    return [Outline(edges) for item in items if item.is_area() and (edges := edges_of(item))]


def _plain(each: Address, _: random.Random | None = None) -> str:
    return f"{each.street} {each.number}, {each.town}"


def _slip(each: Address, chance: random.Random) -> str:
    """One letter dropped, doubled, changed, or swapped with the next."""
    name, at = each.street, chance.randrange(1, max(len(each.street) - 1, 2))
    letter, following = name[at : at + 1], name[at + 1 : at + 2]
    typed = chance.choice(
        [following, letter * 2 + following, chance.choice("aeinrst") + following, following + letter]
    )
    return _plain(each._replace(street=name[:at] + typed + name[at + 2 :]))


_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})

TYPINGS: dict[str, Callable[[Address, random.Random], str]] = {
    "as on the map": _plain,
    "lower case": lambda each, _: _plain(each).lower(),
    "capitals, no comma": lambda each, _: _plain(each).upper().replace(",", ""),
    "no accents": lambda each, _: (
        unicodedata.normalize("NFKD", _plain(each)).encode("ascii", "ignore").decode()
    ),
    "ae, oe, ue, ß": lambda each, _: _plain(each).translate(_DIGRAPHS).replace("strasse", "straße"),
    "abbreviated": lambda each, _: re.sub(r"(?<=[Ss]tr)asse", ".", _plain(each)),
    "split into words": lambda each, _: re.sub(
        r"(?<=\w)(?=strasse|weg|gass|katu)|-(?=\D)", " ", _plain(each)
    ),
    "with postcode": lambda each, _: f"{each.street} {each.number},  {each.postcode} {each.town}",
    "number first": lambda each, _: f"{each.number} {each.street}, {each.town}",
    "with a firm's name": lambda each, _: f"Muster AG, {_plain(each)}",
    "town only if tagged": lambda each, _: _plain(each) if each.tagged else f"{each.street} {each.number}",
    "one slip in the street": _slip,
}
