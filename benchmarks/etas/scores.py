"""What came of a set of plans, and how that stands against the targets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from benchmarks.etas.drivers import Call, Record, Trip, minute_of

_RATES = (20, 0.4, 25 / 60)  # for a vehicle, a km and a minute, as in the default settings
_BANDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 1.01)
_STOPS_IN_A_BAND = 20  # planned ones, each of which is driven many times


@dataclass
class Score:
    errors: list[float] = field(default_factory=list)
    ranges: list[tuple[bool, int]] = field(default_factory=list)  # whether it held, and its width
    chances: list[tuple[float, bool]] = field(default_factory=list)
    late: int = 0
    cost: float = 0
    unserved: int = 0

    def add_day(self, plan: Record, trips: list[Trip]) -> None:
        self.unserved += len(plan["unassigned"])
        for trip in trips:
            self.cost += _RATES[0] + _RATES[1] * trip.km + _RATES[2] * trip.minutes
            for call in trip.calls:
                self.add_stop(call.stop, call)

    def add_stop(self, stop: Record, call: Call) -> None:
        started = int(call.started)
        self.errors.append(abs(started - minute_of(stop["eta"])))
        self.late += call.late
        if stop["eta_from"]:
            first, last = minute_of(stop["eta_from"]), minute_of(stop["eta_to"])
            self.ranges.append((first <= started <= last, last - first))
        if stop["on_time_chance"] is not None:
            self.chances.append((stop["on_time_chance"], not call.late))

    def __add__(self, other: "Score") -> "Score":
        return Score(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def error(self) -> float:
        return fmean(self.errors)

    @property
    def held(self) -> str:
        if not self.ranges:
            return "no ranges"
        share, width = map(fmean, zip(*self.ranges, strict=True))
        return f"{share:.0%} in {width:.0f} min"

    def bands(self, drives: int) -> Iterator[str]:
        for low, high in pairwise(_BANDS):
            if band := [each for each in self.chances if low <= each[0] < high]:
                said, seen = map(fmean, zip(*band, strict=True))
                few = " (too few to judge)" * (len(band) < _STOPS_IN_A_BAND * drives)
                yield f"from {low:.0%}: said {said:.1%}, saw {seen:.1%}, {len(band) // drives} stops{few}"


def row(name: str, scores: dict[str, Score]) -> str:
    plain, learned, informed = (scores[each] for each in ("plain", "learned", "informed"))
    three = plain, learned, informed
    cells = [
        name,
        " / ".join(f"{each.error:.1f}" for each in three),
        f"{learned.error / plain.error:.2f}",
        learned.held,
        scores["midday"].held,
        " / ".join(f"{each.late / len(each.errors):.1%}" for each in three),
        f"{learned.cost / informed.cost - 1:+.1%}",
        " / ".join(str(each.unserved) for each in three),
    ]
    return f"| {' | '.join(cells)} |"


HEADING = (
    "| Town | ETA error, min: plain / learned / informed | Learned ÷ plain | Ranges held | At 11:00 "
    "| Late stops | Cost against informed | Unserved |\n" + "| --- " * 8 + "|"
)
