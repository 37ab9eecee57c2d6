"""Coordinates as people paste them: decimal, in degrees and minutes, or inside a map link."""

import re

from dispatch.places.folding import fold
from dispatch.places.links import point_in_link

Point = tuple[float, float]  # lat, lon

_NUMBER = r"[-+]?\d{1,3}(?:\.\d+)?"
_ANGLE = re.compile(
    r"(?P<before>[nsewo])? ?(?P<sign>[-+])?(?P<degrees>\d{1,3}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?) ?°?"
    r"(?: ?(?<=[° ])(?P<minutes>[0-5]?\d(?:[.,]\d+)?) ?'(?: ?(?P<seconds>[0-5]?\d(?:[.,]\d+)?) ?(?:\"|''))?)?"
    r" ?(?P<after>[nsewo])?"
)
_PLAIN = re.compile(r"-?\d{1,3}[.,]\d+")  # nearly every cell, so it is tried first
_MARKS = str.maketrans({"º": "°", "˚": "°", "′": "'", "″": '"', "”": '"'})
LONGEST = 4000


def read_degrees(text: str) -> float:
    if _PLAIN.fullmatch(text):
        return round(float(text.replace(",", ".")), 7)
    match = _ANGLE.fullmatch(fold(text.translate(_MARKS)))
    if not match or (match["before"] and match["after"]):
        raise ValueError("is not a coordinate; write it like 47.1410")
    degrees, minutes, seconds = (
        float((match[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    negative = match["sign"] == "-" or (match["before"] or match["after"]) in ("s", "w", "o")
    return round((degrees + minutes / 60 + seconds / 3600) * (-1 if negative else 1), 7)


def read_point(text: str) -> Point:
    """The point as written, which may still be off the globe. Raises ValueError with the cause."""
    text = text.strip()[:LONGEST]
    if re.match(r"(?i)https?://|geo:|www\.|maps\.", text):
        return point_in_link(text)
    text = fold(text.translate(_MARKS))
    if well_known := re.fullmatch(rf"point ?\(({_NUMBER}) ({_NUMBER})\)", text):
        return float(well_known[2]), float(well_known[1])
    text = re.sub(r"\b(?:lat|lon|lng)[a-z]* ?[:=]? ?", "", text) if text.startswith("lat") else text
    text = text.strip("()[] ")
    points = set()
    for gap in re.finditer(r" ?[,;/] ?| ", text[:100]):
        halves = [text[: gap.start()], text[gap.end() :]]
        if re.search(r"^[ewo]|[ewo]$", halves[0]):
            halves.reverse()
        # Whole degrees are no address, and "47,141" is one number.
        if all(re.search(r"[.,°]", half) for half in halves) or set(halves) == {"0"}:
            try:
                points.add((read_degrees(halves[0]), read_degrees(halves[1])))
            except ValueError:
                continue
    if len(points) != 1:
        raise ValueError("is neither coordinates like 47.1410, 9.5209 nor a map link")
    return points.pop()


def is_point(text: str) -> bool:
    try:
        read_point(text)
    except ValueError:
        return False
    return True
