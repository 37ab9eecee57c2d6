"""Simulated towns: their customers, their true traffic, and how their drivers behave. Times are minutes.

Nothing here comes from routedesk, and much is beyond its model: traffic is a smooth curve, the centre is
slower than the outskirts, each pair of doors has its own detour, and days and drivers have their own pace.
"""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

CENTRE = (48.2, 11.6)
KM_PER_DEGREE = 111.2
SHIFT = (7 * 60, 17 * 60)

Place = tuple[float, float]  # km east and north of the centre
Window = tuple[int, int]


class Rush(NamedTuple):
    hour: float
    width_h: float
    extra: float  # at its peak, as a share of the driving time


class Customer(NamedTuple):
    name: str
    place: Place
    minutes: float  # the mean at the door
    window: Window | None


class Habits(NamedTuple):
    """Shares of the routes, but for `forgets`, which is one of the stops."""

    arrivals: float = 0  # reports arrivals as well
    batches: float = 0  # reports up to five stops at once
    silent: float = 0  # reports nothing, and the office ticks the stops off
    forgets: float = 0  # half of these are reported later, and half never
    pauses: float = 0  # takes a break that is not in the plan
    late_start_min: float = 0  # the mean
    evenings: float = 0  # enters the whole route in the evening, 90 s a stop
    double_taps: float = 0  # reports each arrival only together with its outcome


@dataclass(frozen=True)
class Town:
    name: str
    held_out: bool  # not looked at while the model was tuned
    rushes: tuple[Rush, ...] = ()
    pace: float = 1.0  # of driving outside the rush, against 30 km/h
    centre: float = 0.0  # how much slower the middle is
    door_min: float = 5.0
    door_variety: float = 0.0
    slow_doors: float = 0.0  # the share that takes 8 to 18 minutes more
    leg_noise: float = 0.15
    door_noise: float = 0.25
    day_noise: float = 0.03  # of a day's traffic, and of a route's time at doors
    habits: Habits = Habits()  # noqa: RUF009
    orders: int = 80
    regulars: int = 160
    strangers: float = 0.1  # the share of orders from doors that never come again
    radius_km: float = 7
    window_h: int = 2
    lunch: bool = False  # the vehicles have a planned break

    @property
    def has_lessons(self) -> bool:
        return bool(self.rushes or self.slow_doors)

    def traffic(self, minute: float) -> float:
        bumps = (r.extra * math.exp(-0.5 * ((minute / 60 - r.hour) / r.width_h) ** 2) for r in self.rushes)
        return self.pace * (1 + sum(bumps))

    def road_km(self, one: Place, other: Place) -> float:
        return math.dist(one, other) * (1.3 + 0.12 * math.sin(997 * (sum(one) + sum(other))))

    def empty_road_min(self, one: Place, other: Place) -> float:
        out = math.hypot(one[0] + other[0], one[1] + other[1]) / 2 / self.radius_km
        return self.road_km(one, other) * 2 * (1 + self.centre * (0.55 - out))

    def customers_on(self, date: str) -> list[Customer]:
        chance, new = random.Random(f"{self.name} {date}"), round(self.orders * self.strangers)
        strangers = [self._customer(f"Stranger {date} {number}", chance) for number in range(new)]
        return chance.sample(self._regulars, self.orders - new) + strangers

    @cached_property
    def _regulars(self) -> list[Customer]:
        chance = random.Random(self.name)
        return [self._customer(f"Customer {number}", chance) for number in range(self.regulars)]

    def _customer(self, name: str, chance: random.Random) -> Customer:
        away, angle = self.radius_km * math.sqrt(chance.random()), chance.uniform(0, math.tau)
        minutes = self.door_min * around_one(chance, self.door_variety)
        minutes += chance.uniform(8, 18) * (chance.random() < self.slow_doors)
        opens = 60 * chance.randint(7, 15 - self.window_h)
        window = (opens, opens + 60 * self.window_h) if chance.random() < 0.7 else None
        return Customer(name, (away * math.cos(angle), away * math.sin(angle)), minutes, window)


def around_one(chance: random.Random, spread: float) -> float:
    """With a mean of 1, and a tail to the right."""
    return chance.gammavariate(spread**-2, spread**2) if spread else 1.0


def lat_lon(place: Place) -> dict[str, float]:
    east = place[0] / KM_PER_DEGREE / math.cos(math.radians(CENTRE[0]))
    return {"lat": round(CENTRE[0] + place[1] / KM_PER_DEGREE, 6), "lon": round(CENTRE[1] + east, 6)}


TOWNS = (
    Town("morning", False, (Rush(8.2, 0.9, 0.9),), pace=1.1, slow_doors=0.15, habits=Habits(arrivals=1)),
    Town(
        "two-peaks", False, (Rush(8, 0.8, 0.7), Rush(13, 1.2, 0.5)), pace=1.15, centre=0.3, door_min=6,
        door_variety=0.25, slow_doors=0.1, habits=Habits(forgets=0.02, late_start_min=2), lunch=True,
    ),
    Town(
        "careless", False, (Rush(9, 1.2, 0.8),), pace=1.2, door_min=6.5, door_variety=0.2, slow_doors=0.15,
        door_noise=0.3, habits=Habits(0.2, 0.3, 0.1, 0.04, 0.25, 3),
    ),
    Town(
        "mild", False, (Rush(8, 0.7, 0.5),), door_min=4.5, slow_doors=0.08, day_noise=0.01, leg_noise=0.1,
        door_noise=0.2,
    ),
    Town("plain", False, habits=Habits(forgets=0.02)),
    Town(
        "market", True, (Rush(10.5, 1.5, 0.9),), pace=1.05, centre=0.4, door_min=5.5, door_variety=0.3,
        slow_doors=0.2, habits=Habits(arrivals=0.5, forgets=0.02), orders=100, regulars=220, radius_km=5,
    ),
    Town(
        "county", True, (Rush(7.5, 0.7, 0.6), Rush(14, 1, 0.6)), pace=1.3, door_min=7, slow_doors=0.08,
        leg_noise=0.2, habits=Habits(batches=0.2, late_start_min=2), orders=60, regulars=100, radius_km=12,
        window_h=3, lunch=True,
    ),
    Town(
        "hurried", True, (Rush(8.5, 0.6, 1.2), Rush(12, 0.8, 0.4)), pace=1.15, centre=0.2, door_variety=0.3,
        slow_doors=0.2, door_noise=0.35, day_noise=0.04, habits=Habits(0, 0.4, 0.15, 0.05, 0.2, 2),
        strangers=0.2, regulars=140,
    ),
    Town(
        "gentle", True, (Rush(9, 0.8, 0.4),), pace=0.95, door_min=4.8, door_variety=0.15, slow_doors=0.06,
        day_noise=0.015, leg_noise=0.12, door_noise=0.2, habits=Habits(arrivals=0.3, forgets=0.02),
    ),
    Town(
        "plain-noisy", True, leg_noise=0.25, door_noise=0.4, day_noise=0.05,
        habits=Habits(0.3, 0.2, 0.1, 0.03),
    ),
)  # fmt: skip
