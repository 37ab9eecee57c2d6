"""Links that open a phone's map app at a stop."""

from typing import Literal

from dispatch.day.model.route import Point
from dispatch.places.profiles import Profile

Navigation = Literal["google", "apple", "waze", "geo"]

_LINKS: dict[Navigation, str] = {
    "google": "https://www.google.com/maps/dir/?api=1&destination={}",
    "apple": "https://maps.apple.com/?daddr={}",
    "waze": "https://waze.com/ul?ll={}&navigate=yes",
    "geo": "geo:{0}?q={0}",
}
# Waze guides only motor vehicles, so Google Maps stands in for it. A `geo` link cannot name a way of travel.
_LINKS_WITHOUT_MOTOR: dict[str, dict[Navigation, str]] = {
    "bicycle": {
        "google": _LINKS["google"] + "&travelmode=bicycling",
        "waze": _LINKS["google"] + "&travelmode=bicycling",
        "apple": "https://maps.apple.com/directions?destination={}&mode=cycling",
    },
    "foot": {
        "google": _LINKS["google"] + "&travelmode=walking",
        "waze": _LINKS["google"] + "&travelmode=walking",
        "apple": _LINKS["apple"] + "&dirflg=w",
    },
}


def navigation_link(point: Point, navigation: Navigation, profile: Profile) -> str:
    link = _LINKS_WITHOUT_MOTOR.get(profile.name, {}).get(navigation, _LINKS[navigation])
    return link.format("{:.5f},{:.5f}".format(*point))
