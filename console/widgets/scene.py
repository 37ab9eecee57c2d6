"""What the map draws: points and legs on a flat sheet, in km east and south."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from console.themes import BAD, FAINT, MUTED, PLAIN, ROUTE_TONES, STRONG, WARN
from console.widgets.braille import Points

TONES = [PLAIN, FAINT, MUTED, STRONG, WARN, BAD, *ROUTE_TONES]
MARKS = "✓•↑+✗!?"  # a later one covers an earlier one


@dataclass(frozen=True)
class Scene:
    """Tones and marks are places in TONES and MARKS; routes are places in `vehicles`, or -1."""

    vehicles: list[str]
    ids: list[str]
    stops: Points
    stop_routes: NDArray[np.int_]
    stop_tones: NDArray[np.int_]
    marks: NDArray[np.int_]
    starts: Points
    ends: Points
    leg_routes: NDArray[np.int_]
    leg_tones: NDArray[np.int_]
    depots: Points
    homes: Points
    """Where routes start or end away from their depot."""
    far_ends: dict[int, tuple[Points, int]]
    """Where each route's label goes, and its tone."""
    borders: Points
    """The two ends of each side of a zone."""
    zones: dict[str, Points]
    """Where the name of each goes."""
    middle: Points
    span: Points

    def points_of(self, delivery_id: str | None) -> Points:
        """Its door, and after that a shipment's pickup."""
        return self.stops[[place for place, each in enumerate(self.ids) if each == delivery_id]]
