"""The regions in Geofabrik's `index-v1.json`, and which of them a name or a business's places call for."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import httpx2
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import fuzz
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from dispatch.core.arguments import clean_text
from dispatch.core.errors import DispatchError
from dispatch.places.folding import fold
from dispatch.places.plausibility import metres_between
from dispatch.places.served_places import Place

GEOFABRIK = "https://download.geofabrik.de/"
INDEX_URL = f"{GEOFABRIK}index-v1.json"
_ALIKE = 80  # of 100, for a misspelt name
_MOST_ALIKE = 5
# An order is a stray if it is this far from the fleet, and this many times farther than the typical place.
_STRAY_KM, _STRAY_FACTOR = 100, 5


class Region(NamedTuple):
    key: str  # such as europe/georgia, since two regions may have one name
    name: str
    spellings: set[str]
    url: httpx2.URL
    outline: BaseGeometry

    def misses(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Return for each (lat, lon) whether it is outside."""
        lats, lons = np.reshape(points, (-1, 2)).T
        return ~np.asarray(shapely.intersects_xy(self.outline, lons, lats))


def read_regions(index: bytes, index_url: httpx2.URL) -> list[Region]:
    """Return the regions that have an extract, the smallest first."""
    regions = []
    with suppress(ValueError, LookupError, TypeError):
        for feature in json.loads(index)["features"]:
            with suppress(ValueError, LookupError, TypeError, AttributeError, shapely.errors.ShapelyError):
                regions.append(_region(feature, index_url))
    if not regions:
        raise DispatchError(
            f"{index_url.host} did not send a list of regions like Geofabrik's index-v1.json. "
            "Check the setting for map downloads."
        )
    return sorted(regions, key=lambda region: region.outline.area)


def _region(feature: Any, index_url: httpx2.URL) -> Region:
    """A name may be `Vestlandet<br />(Western Norway)`, or for a state of the US only its id, `us/ohio`."""
    about = feature["properties"]
    own_id, name = about["id"], re.sub(r"\s*<br\s*/?>\s*", " ", about["name"])
    last = own_id.rpartition("/")[2]
    codes = [*about.get("iso3166-1:alpha2", ()), *about.get("iso3166-2", ())]
    return Region(
        key=clean_text("/".join(filter(None, [about.get("parent"), own_id]))),
        name=clean_text(last.replace("-", " ").title() if name == own_id else name),
        spellings=set(map(_plain, [own_id, last, name, *re.split(r"[()]", name), *codes])) - {""},
        # A mirror's copy of the index still names Geofabrik's addresses, but its files lie beside it.
        url=index_url.join(about["urls"]["pbf"].removeprefix(GEOFABRIK)),
        outline=shape(feature["geometry"]) if feature.get("geometry") else shapely.Polygon(),
    )


def _plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", fold(name)))


def named(regions: Sequence[Region], name: str) -> list[Region]:
    """Return the region with that key, or else all that bear that name or ISO code."""
    by_key = [region for region in regions if region.key == name.strip().lower()]
    return by_key or [region for region in regions if _plain(name) in region.spellings]


def named_alike(regions: Sequence[Region], name: str) -> list[Region]:
    """Return those whose name is spelt nearly so or has these words in it, the likeliest first."""
    wanted = _plain(name)

    def likeness(region: Region) -> float:
        is_part = any(f" {wanted} " in f" {each} " for each in region.spellings)
        return max(_ALIKE * is_part, *(fuzz.ratio(wanted, each) for each in region.spellings))

    alike = (region for region in regions if likeness(region) >= _ALIKE)
    return sorted(alike, key=likeness, reverse=True)[:_MOST_ALIKE]


def covering(regions: Sequence[Region], places: Sequence[Place]) -> list[Region]:
    """Return the regions worth choosing among, the best first.

    The best is the smallest that covers every place but the strays. The others are the smallest that covers
    the strays too, and the smallest that covers most places, which near a border may be far smaller.
    """
    points = np.array([place.point for place in places])
    missed = np.array([region.misses(points) for region in regions])
    anywhere = ~missed.all(axis=0)
    if not anywhere.any():
        return []
    suitable = (
        ~missed[:, anywhere & ~_strays(places)].any(axis=1),
        ~missed[:, anywhere].any(axis=1),
        missed[:, anywhere].mean(axis=1) < 0.5,
    )
    firsts = dict.fromkeys(int(each.argmax()) for each in suitable if each.any())
    return [regions[index] for index in firsts]


def _strays(places: Sequence[Place]) -> NDArray[np.bool_]:
    bases = {place.point for place in places if place.is_base}
    bases = bases or {tuple(np.median([place.point for place in places], axis=0))}
    km = np.array([min(metres_between(place.point, base) for base in bases) for place in places]) / 1000
    return np.asarray(km > max(_STRAY_KM, _STRAY_FACTOR * np.median(km)))
