"""The range of times in which a customer is told to expect the driver."""

from data.records.orders import DeliveryRow, Window
from dispatch.core.clock import to_clock
from dispatch.day.model.clock import DayClock
from dispatch.day.views.route_view import Visit

EITHER_SIDE_S = 30 * 60  # of the ETA, where a stop has no range of its own
_STEP_S = 5 * 60


def arrival_range(
    visit: Visit, order: DeliveryRow, clock: DayClock, departure_s: int, *, delayed: bool = False
) -> tuple[str, str]:
    """Return what is left of the range in which the driver is expected, or all of it once it is over.

    The window's end does not narrow the range of a `delayed` vehicle, which may well miss it.
    """
    if chance := visit.chance:
        earliest, latest = chance.earliest_s // 60 * 60, chance.latest_s // 60 * 60
    else:
        windows = tuple((opens, None if delayed else closes) for opens, closes in clock.wall_windows(order))
        earliest, latest = _around(visit.eta_s // 60 * 60, windows)
    now = clock.date.wall(max(clock.now, departure_s)) // 60 * 60  # nobody comes before leaving
    return to_clock(now if earliest < now < latest else earliest), to_clock(latest)


def _around(eta: int, windows: tuple[Window, ...]) -> tuple[int, int]:
    """A driver who is early waits for the window, and one who is on time is not announced as late."""
    rounded = round(eta / _STEP_S) * _STEP_S
    earliest = max([rounded - EITHER_SIDE_S, 0, *(opens for opens, _ in windows if opens and opens <= eta)])
    closings = (closes for _, closes in windows if closes and closes >= eta and closes > earliest)
    return earliest, min([rounded + EITHER_SIDE_S, *closings])
