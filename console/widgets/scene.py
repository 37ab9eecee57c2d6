"""What the map draws: points and lines on a flat sheet, in km east and south."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from console.themes import BAD, FAINT, MUTED, PLAIN, ROUTE_TONES, STRONG, WARN
from console.widgets.braille import Points
from dispatch.day.views.route_view import Course
from dispatch.places.plane import Plane

TONES = [PLAIN, FAINT, MUTED, STRONG, WARN, BAD, *ROUTE_TONES]
MARKS = "✓•↑+✗!?"  # a later one covers an earlier one


@dataclass(frozen=True)
class Scene:
    """Tones and marks are places in TONES and MARKS; routes are places in `vehicles`, or -1."""

    plane: Plane
    vehicles: list[str]
    route_tones: NDArray[np.int_]
    courses: list[Course]
    lines: list[Points]
    """Of each route."""
    ids: list[str]
    stops: Points
    stop_routes: NDArray[np.int_]
    stop_tones: NDArray[np.int_]
    marks: NDArray[np.int_]
    depots: Points
    homes: Points
    """Where routes start or end away from their depot."""
    zones: dict[str, list[Points]]
    """The rings of each."""
    roads: Points = field(default_factory=lambda: sides([]))
    """The sides of the main roads."""
    credit: str = ""
    remark: str = ""

    @cached_property
    def bounds(self) -> tuple[Points, Points]:
        everything = np.concatenate([self.stops, *self.lines, np.zeros((1, 2))])
        return everything.min(axis=0), everything.max(axis=0)

    @property
    def middle(self) -> Points:
        return (self.bounds[0] + self.bounds[1]) / 2

    @property
    def span(self) -> Points:
        return self.bounds[1] - self.bounds[0]

    @cached_property
    def line_bounds(self) -> Points:
        """The two corners of each route."""
        return np.array([(line.min(axis=0), line.max(axis=0)) for line in self.lines]).reshape(-1, 2, 2)

    @cached_property
    def borders(self) -> Points:
        return sides([np.concatenate([ring, ring[:1]]) for rings in self.zones.values() for ring in rings])

    def far_end(self, route: int) -> Points:
        """Where its label goes."""
        line = self.lines[route]
        point: Points = line[np.linalg.norm(line - line[0], axis=1).argmax()]
        return point

    def middle_of(self, zone: str) -> Points:
        """Of the part that the day covers, if there is one."""
        ring = self.zones[zone][0]
        middle: Points = np.clip(self.bounds, ring.min(axis=0), ring.max(axis=0)).mean(axis=0)
        return middle

    def points_of(self, delivery_id: str | None) -> Points:
        """Its door, and after that a shipment's pickup."""
        return self.stops[[place for place, each in enumerate(self.ids) if each == delivery_id]]


def sides(lines: list[Points]) -> Points:
    """The two ends of each straight piece of these lines."""
    starts = np.concatenate([np.zeros((0, 2)), *(line[:-1] for line in lines)])
    ends = np.concatenate([np.zeros((0, 2)), *(line[1:] for line in lines)])
    return np.stack([starts, ends], axis=1)
