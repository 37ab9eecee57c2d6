"""Coordinates as people paste them: decimal, in degrees and minutes, or inside a map link."""

import re
from urllib.parse import unquote_plus

from dispatch.places.folding import fold

Point = tuple[float, float]  # lat, lon

_NUMBER = r"[-+]?\d{1,3}(?:\.\d+)?"
_PAIR = rf"(?P<lat>{_NUMBER}), ?(?P<lon>{_NUMBER})(?![\d.])"
# A link may hold both its pin and the middle of its view; the pin's forms come first.
_IN_LINKS = [
    re.compile(pattern)
    for pattern in (
        rf"^.*!3d(?P<lat>{_NUMBER})!4d(?P<lon>{_NUMBER})",
        rf"[?&]mlat=(?P<lat>{_NUMBER})&mlon=(?P<lon>{_NUMBER})",
        rf"[?&](?:q|query|destination|daddr|coordinate|to)=(?:loc:|ll\.)? ?{_PAIR}",
        rf"/(?:place|search)/{_PAIR}",
        rf"(?:[?&]ll=|^geo:){_PAIR}",
        rf"[?&]lat=(?P<lat>{_NUMBER})&(?:lon|lng)=(?P<lon>{_NUMBER})",
        rf"^(?!.*/dir/).*/@{_PAIR}",
        rf"#map=[\d.]+/(?P<lat>{_NUMBER})/(?P<lon>{_NUMBER})",
        rf"[?&]cp=(?P<lat>{_NUMBER})~(?P<lon>{_NUMBER})",
    )
]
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
        return _from_link(unquote_plus(text))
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


def _from_link(link: str) -> Point:
    for pattern in _IN_LINKS:
        if match := pattern.search(link):
            return float(match["lat"]), float(match["lon"])
    raise ValueError(
        "is a link with no coordinates in it; open it in a browser and copy the full link or the coordinates"
    )
