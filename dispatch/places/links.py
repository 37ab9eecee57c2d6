"""The point that a map link marks.

A link also holds the middle of the view, which may be kilometres from what was searched for or routed to.
The middle counts only in a link that is about nothing else.
"""

import re
from urllib.parse import unquote_plus

_LAT, _LON = (rf"(?P<{name}>[-+]?\d{{1,3}}(?:\.\d+)?)" for name in ("lat", "lon"))
_PAIR = rf"{_LAT}, *{_LON}(?![\w.]| [^\W\d])"  # not the start of "12, 5th Avenue"
_DIRECTIONS = r"/dir/|[?&](?:route|rtp|saddr|daddr|origin|destination|from|to)="
_ELSEWHERE = (
    r"/(?:search|place|directions|node|way|relation|note)\b|[?&](?:q|query|where1|address|sp|cid|ss)="
)

_DESTINATIONS = (
    rf"[?&](?:destination|daddr|to)=(?:loc:|ll\.)? ?{_PAIR}",
    rf"[?&]route=[^&#]*;{_PAIR}(?:[&#]|$)",  # OpenStreetMap
    rf"[?&]rtp=[^&#]*~pos\.{_LAT}_{_LON}[^~&#]*(?:[&#]|$)",  # Bing
    rf"/dir/(?:[^/@]*/)+{_PAIR}/?(?:@|data=|\?|$)",  # Google
)
_MARKS = (
    rf"^(?!.*/search/).*!3d{_LAT}!4d{_LON}",  # in a search, it is the place near which to look
    rf"^(?=.*[?&]mlat={_LAT})(?=.*[?&]mlon={_LON})",
    rf"[?&](?:q|query|coordinate|where1)=(?:loc:)? ?{_PAIR}",
    rf"/(?:place|search)/{_PAIR}",
    rf"[?&](?:sp=point\.|ppois=){_LAT}_{_LON}[^~&#]*(?:[&#]|$)",  # Bing, with one pin
    rf"[?&]lat={_LAT}&(?:lon|lng)={_LON}",
    rf"maps\.apple\.com/.*[?&]ll={_PAIR}",  # here `q` is the pin's label
)
_VIEWS = (
    rf"(?:[?&]ll=|^geo:|/@){_PAIR}",
    rf"#map=[\d.]+/{_LAT}/{_LON}",
    rf"[?&]cp={_LAT}~{_LON}",
)


def point_in_link(link: str) -> tuple[float, float]:
    """Raises ValueError with the cause."""
    link = unquote_plus(link)
    directions = re.search(_DIRECTIONS, link)
    if point := _first(_DESTINATIONS if directions else _MARKS, link):
        return point
    if not (view := _first(_VIEWS, link)):
        raise ValueError(
            "is a link with no coordinates in it; "
            "open it in a browser and copy the full link or the coordinates"
        )
    if directions or re.search(_ELSEWHERE, link):
        raise ValueError(
            "is a link that gives only the middle of the map, not the place; "
            "click the place on the map and copy its link or its coordinates"
        )
    return view


def _first(patterns: tuple[str, ...], link: str) -> tuple[float, float] | None:
    match = next(filter(None, (re.search(pattern, link) for pattern in patterns)), None)
    return (float(match["lat"]), float(match["lon"])) if match else None
