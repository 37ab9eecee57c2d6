"""What was learned, as a plan keeps it. Times are seconds."""

from collections.abc import Collection
from functools import lru_cache
from typing import Self

from pydantic import BaseModel, ConfigDict

from dispatch.core.settings import Settings
from dispatch.core.traffic import HOUR

_OTHER_DOORS_KEPT = 300  # for orders that come after planning


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Spread(_Frozen):
    """How real routes differ from their plans. The first four are shares of a planned duration."""

    drift: float = 0  # the mean
    pace: float = 0  # the standard deviation of a whole route
    drive: float = 0  # that of one leg
    door: float = 0  # and of one door
    late_start_s: float = 0  # the mean
    start_s: float = 0  # its standard deviation
    pause_chance: float = 0  # that a route is held up
    pauses: tuple[tuple[int, int], ...] = ()  # when and for how long, in some routes that were


class Estimates(_Frozen):
    distance_source: str  # like `pace`, what the traffic factors multiply
    pace: float
    days: int
    stops: int
    trial_days: int  # the latest, on which these two mean errors were measured
    plain_error_s: int
    learned_error_s: int
    traffic: tuple[float, ...] = ()  # by slot; empty, like the next two, if the plain figures are used
    usual_door_s: int | None = None
    doors: dict[str, int] = {}
    spread: Spread = Spread()
    buffers_s: tuple[int, ...] = ()  # for each hour in which a window may close

    @property
    def used(self) -> bool:
        return self.usual_door_s is not None

    def holds_for(self, settings: Settings, distance_source: str) -> bool:
        basis = distance_source, pace_of(settings, distance_source)
        return settings.learning and (self.distance_source, self.pace) == basis

    def service_s(self, door: str) -> int | None:
        return self.doors.get(door, self.usual_door_s)

    def buffer_s(self, closes: int) -> int:
        return self.buffers_s[min(closes // HOUR, len(self.buffers_s) - 1)]

    def for_doors(self, doors: Collection[str]) -> Self:
        """With those doors, and the others that differ most from the usual."""
        others = sorted(
            self.doors.keys() - doors,
            key=lambda door: (-abs(self.doors[door] - (self.usual_door_s or 0)), door),
        )
        dropped = set(others[_OTHER_DOORS_KEPT:])
        return self.model_copy(update={"doors": {k: v for k, v in self.doors.items() if k not in dropped}})


@lru_cache(maxsize=8)
def read_estimates(figures: str | None) -> Estimates | None:
    return None if figures is None else Estimates.model_validate_json(figures)


def pace_of(settings: Settings, distance_source: str) -> float:
    """What the settings contribute to a plain driving time."""
    return settings.detour_factor / settings.speed_kmh if distance_source == "straight_line" else 1.0
