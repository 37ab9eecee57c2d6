"""How long planning may take, and how it reports and is stopped."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

LONGEST_DEFAULT_S = 36.0  # leaves time to read and store the largest day within 45 s
_REPORT_EVERY_S = 0.05


class Progress(NamedTuple):
    phase: Literal["compiling", "searching"]
    fraction: float
    distance: int | None = None  # of the best plan so far, like `unserved`
    unserved: int | None = None


Watch = Callable[[Progress], bool | None]  # returns True to stop and keep the best, or raises to cancel


def default_seconds(deliveries: int) -> float:
    if deliveries <= 1000:
        return max(0.1, deliveries / 100)
    return min(LONGEST_DEFAULT_S, 10 + (deliveries - 1000) / 300)


@dataclass(slots=True)
class Budget:
    """Counted in iterations if they are given, which makes a run repeatable, and otherwise in seconds."""

    seconds: float
    iterations: int | None = None
    seed: int = 0
    threads: int = 1
    watch: Watch = lambda progress: False
    started: float = field(default_factory=lambda: time.perf_counter())
    ran_out: bool = field(default=False, init=False)  # whether `is_spent` has said so
    _report_at: float = field(default=0.0, init=False)

    def used(self, iterations: int = 0) -> float:
        if self.iterations is not None:
            return min(1.0, iterations / max(1, self.iterations))
        return min(1.0, (time.perf_counter() - self.started) / max(self.seconds, 1e-9))

    def is_spent(self) -> bool:
        """For work that is not counted in iterations. It reports now and then, so the watcher can cancel."""
        now = time.perf_counter()
        if now >= self._report_at:
            self._report_at = now + _REPORT_EVERY_S
            self.ran_out |= bool(self.watch(Progress("searching", self.used())))
        self.ran_out |= self.iterations is None and now >= self.started + self.seconds
        return self.ran_out

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.started + self.seconds - time.perf_counter())

    def part(self, first: float, last: float) -> Self:
        """From now, which progress shows as the fraction `first`, until the fraction `last`."""

        def watch(progress: Progress) -> bool | None:
            return self.watch(progress._replace(fraction=first + progress.fraction * (last - first)))

        now = time.perf_counter()
        iterations = self.iterations and max(1, round(self.iterations * (last - first)))
        seconds = self.started + self.seconds * last - now
        return replace(self, seconds=seconds, iterations=iterations, watch=watch, started=now)
