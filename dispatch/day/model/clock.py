"""A day's one clock: what time it is, and when its records' wall-clock times fall."""

from collections.abc import Iterable
from dataclasses import dataclass

from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow, Window
from dispatch.core.clock import DAY, DateClock
from dispatch.day.model.breaks import most_work_s
from dispatch.day.model.units import seconds_up
from solver.model.problem import ALWAYS, HORIZON, Break


def night_of(vehicles: Iterable[VehicleRow]) -> tuple[int, ...]:
    """The first start, the first end and the last end of these shifts, if any runs past midnight."""
    shifts = [(row.shift_start, row.shift_end) for row in vehicles] or [(0, 0)]
    starts, ends = zip(*shifts, strict=True)
    return (min(starts), min(ends), max(ends)) if max(ends) > DAY else ()


@dataclass(frozen=True)
class DayClock:
    """Its results are seconds that have passed since the date's midnight, unless they say `wall`."""

    date: DateClock
    night: tuple[int, ...] = ()
    live: int | None = None  # the time, while the date is in progress or if the caller gave one

    @property
    def now(self) -> int:
        """Any other date is taken from its start."""
        return self.live or 0

    def shown(self, seconds: int) -> str:
        return self.date.shown(seconds)

    def elapsed(self, wall: int) -> int:
        return self.date.elapsed(wall)

    def wall_windows(self, delivery: DeliveryRow) -> tuple[Window, ...]:
        """One in the small hours, which only a night shift could meet, is on the next day."""
        if not self.night:
            return delivery.windows
        first_start, first_end, last_end = self.night
        moved: list[Window] = []
        for opens, closes in delivery.windows:
            if closes is None:
                moved.append((opens and self._at_night(opens), None))
            elif closes < first_start and (opens or 0) + DAY <= (first_end if opens is None else last_end):
                moved.append((None if opens is None else opens + DAY, closes + DAY))
            else:
                moved.append((opens, closes))
        return tuple(sorted(moved, key=lambda window: window[0] or 0))

    def windows(self, delivery: DeliveryRow) -> tuple[tuple[int, int], ...]:
        spans: list[tuple[int, int]] = []
        for opens, closes in self.wall_windows(delivery):
            span = self.elapsed(opens or 0), HORIZON if closes is None else self.elapsed(closes)
            if spans and span[0] <= spans[-1][1]:  # moving one to the next day can make two overlap
                spans[-1] = spans[-1][0], max(spans[-1][1], span[1])
            else:
                spans.append(span)
        return tuple(spans) or ALWAYS

    def ready(self, delivery: DeliveryRow) -> int:
        return self.elapsed(self._at_night(delivery.ready_at)) if delivery.ready_at else 0

    def windows_from(self, delivery: DeliveryRow, earliest: int) -> tuple[tuple[int, int], ...]:
        """What is left of them from that time on, if anything."""
        return tuple(
            (max(opens, earliest), closes) for opens, closes in self.windows(delivery) if earliest <= closes
        )

    def stop_windows(self, order: DeliveryRow, stop_kind: str) -> tuple[tuple[int, int], ...]:
        """Return the windows of the order's stop of this kind, without the time before it can be served."""
        if not (order.windows or order.not_before_s or stop_kind == "pickup"):
            return ALWAYS
        place = order.at(stop_kind)
        earliest = self.ready(order) if stop_kind == "pickup" else 0
        if place is order:
            earliest = max(earliest, order.not_before_s or 0)
        if not earliest:
            return self.windows(place)
        return self.windows_from(place, earliest) or self.windows(place)

    def window_at(self, delivery: DeliveryRow, start: int) -> tuple[int, int]:
        """The one that a service which starts then is meant for."""
        windows = self.windows(delivery)
        return next((window for window in windows if start <= window[1]), windows[-1])

    def lateness(self, delivery: DeliveryRow, start: int, finish: int) -> int | None:
        """As in planning, by the start of service, in the last window that had opened. Whole minutes."""
        if not delivery.windows:
            return None
        closes = max((closes for opens, closes in self.windows(delivery) if opens <= finish), default=start)
        return max(0, start - closes) // 60 * 60

    def break_of(self, vehicle: VehicleRow, overtime_s: int) -> Break | None:
        """Return its rule for breaks. A limit on work that its day cannot reach is left out, for speed."""
        if not vehicle.break_min:
            return None
        opens = self.elapsed(vehicle.shift_start if vehicle.break_start is None else vehicle.break_start)
        closes = self.elapsed(vehicle.shift_end if vehicle.break_end is None else vehicle.break_end)
        duration, after = seconds_up(vehicle.break_min), most_work_s(vehicle)
        longest = self.elapsed(vehicle.shift_end) - self.elapsed(vehicle.shift_start) + overtime_s
        return Break(duration, opens, max(closes, opens + duration), after if after < longest else HORIZON)

    def _at_night(self, earliest: int) -> int:
        """An earliest time, moved to the next day if that puts it inside every shift."""
        inside = self.night and earliest < self.night[0] and earliest + DAY <= self.night[1]
        return earliest + DAY if inside else earliest
