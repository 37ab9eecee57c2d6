"""The flat sheet on which every map of a plan is drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]  # a row for each

_KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Plane:
    """In km east and south of a point, so that north is up on a screen. It holds across the date line."""

    lat: float
    lon: float

    @classmethod
    def amid(cls, points: ArrayLike) -> Self:
        """A few far points do not move it."""
        ordered = np.sort(np.reshape(points, (-1, 2)), axis=0)
        return cls(*ordered[len(ordered) // 2].tolist()) if len(ordered) else cls(0, 0)

    def flat(self, points: ArrayLike) -> Points:
        """Of lat and lon."""
        away = np.reshape(points, (-1, 2))[:, ::-1] - (self.lon, self.lat)
        flat: Points = (away - 360 * np.rint(away / 360)) * self._stretch
        return flat

    def degrees(self, flat: ArrayLike) -> Points:
        points: Points = (np.reshape(flat, (-1, 2)) / self._stretch)[:, ::-1] + (self.lat, self.lon)
        return points

    @cached_property
    def _stretch(self) -> Points:
        return np.array([np.cos(np.radians(self.lat)) * _KM_PER_DEGREE, -_KM_PER_DEGREE])


def round_length(most_km: float) -> tuple[float, str]:
    """For a scale bar: the longest of 1, 2 or 5 times a power of ten that fits, and its words."""
    power = 10.0 ** int(np.floor(np.log10(most_km)))
    km = max((step * power for step in (2, 5) if step * power <= most_km), default=power)
    return km, f"{km:g} km" if km >= 1 else f"{km * 1000:g} m"
