"""The heights and weights at which the roads of an extract close."""

import re
from pathlib import Path

import osmium

_HEIGHT_KEYS, _WEIGHT_KEYS = ("maxheight", "maxheight:physical"), ("maxweight", "maxweightrating")
_ENDINGS = ("", ":forward", ":backward", ":hgv")
_UNSIGNED_M = 4.5  # what OSRM makes of `maxheight=default`
_INCH_M, _POUND_KG = 0.0254, 0.45359237


def read_limits(extract: Path) -> tuple[list[float], list[float]]:
    """Return each height in metres and each weight in kilograms once, read as OSRM reads them."""
    is_height = {
        key + ending: key in _HEIGHT_KEYS for key in _HEIGHT_KEYS + _WEIGHT_KEYS for ending in _ENDINGS
    }
    heights, weights = {_UNSIGNED_M}, set[float]()
    for element in osmium.FileProcessor(extract).with_filter(osmium.filter.KeyFilter(*is_height)):
        for key, text in element.tags:
            if key in is_height and (number := re.search(r"[0-9]+\.?[0-9]*", text.replace(",", "."))):
                if is_height[key]:
                    heights.add(_metres(float(number[0]), text))
                else:
                    weights.add(_kilograms(float(number[0]), text))
    return sorted(heights), sorted(weights)


def _metres(number: float, text: str) -> float:
    if feet := re.search(r"'[^0-9]*([0-9]*)", text):
        return (12 * number + int(feet[1] or 0)) * _INCH_M
    return number


def _kilograms(number: float, text: str) -> float:
    return number * (_POUND_KG if "lbs" in text else 1 if "kg" in text else 1000)
