"""What a vehicle's profile means: its usual size, its speed without roads, and whether traffic slows it."""

from typing import NamedTuple

from data.records.fleet import ProfileName, VehicleRow
from dispatch.core.settings import Settings
from solver.model.traffic import NO_TRAFFIC, Traffic

_USUAL_SIZES = {"car": (2.0, 2.0), "van": (2.6, 3.5), "truck": (3.8, 18.0)}  # in metres and tonnes
_SHARES_OF_SPEED = {"car": 1.1, "van": 1.0, "truck": 0.85}  # of the setting `speed_kmh`
OWN_SPEEDS_KMH = {"bicycle": 15, "foot": 5}


class Profile(NamedTuple):
    """All that decides which roads a vehicle may use. A size that is None is the usual one."""

    name: ProfileName = "van"
    height_m: float | None = None
    gross_weight_t: float | None = None

    @property
    def has_motor(self) -> bool:
        return self.name not in OWN_SPEEDS_KMH

    @property
    def size(self) -> tuple[float, float]:
        """The height in metres and the weight in tonnes of a motor vehicle."""
        height, weight = _USUAL_SIZES[self.name]
        return self.height_m or height, self.gross_weight_t or weight

    def straight_speed(self, settings: Settings, traffic_factor: float) -> float:
        """Return its speed on straight lines, as a factor on that of a van which this traffic slows."""
        if self.has_motor:
            return _SHARES_OF_SPEED[self.name]
        return OWN_SPEEDS_KMH[self.name] * traffic_factor / settings.speed_kmh


VAN = Profile()
PLAIN = Profile("car"), Profile("van")  # of no stated size, so that any server for motor vehicles suits them


def profile_of(vehicle: VehicleRow) -> Profile:
    return Profile(vehicle.profile, vehicle.height_m, vehicle.gross_weight_t)


def traffic_for(vehicle: VehicleRow, factors: tuple[float, ...]) -> Traffic:
    """Return the traffic that the vehicle meets in hours with these factors. Only motor vehicles meet any."""
    return Traffic(factors) if factors and vehicle.profile not in OWN_SPEEDS_KMH else NO_TRAFFIC
