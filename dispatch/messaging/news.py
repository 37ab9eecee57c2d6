"""Whether a customer has something to hear, given how their order stands and what they were told before."""

from collections.abc import Sequence

from data.messaging.log import Kind, MessageRow
from dispatch.core.clock import to_seconds
from dispatch.reporting.customer_view import CustomerView

MOVED_S = 30 * 60  # by how much a range must have moved since the customer was told it
FIRST_DELAY_S = 15 * 60  # the same, for the first message about a delay
MOST_DELAYS = 3  # for one order on one date


def applies(kind: Kind, view: CustomerView) -> bool:
    """Tell whether a message of this kind would be true, and of use, now."""
    if kind == "failure":
        return bool(view.next_step and view.visited and view.visited.date == view.date)
    is_open = view.stage in ("booked", "planned", "awaiting_pickup", "on_its_way")
    if not is_open or view.overdue or view.delay == "no_news":  # it may have been delivered without a report
        return False
    is_passed = view.stage == "on_its_way" and view.stops_before is None
    if kind == "on_its_way":
        return view.stage == "on_its_way" and not is_passed
    return not is_passed and (kind == "day" or view.delay is not None)


def is_news(kind: Kind, view: CustomerView, attempt: int, told: Sequence[MessageRow]) -> bool:
    """Tell whether a message that applies says more than those that were `told`, the earliest first."""
    alike = [row for row in told if row.kind == kind and row.date == view.date and row.attempt == attempt]
    if kind == "failure":
        return not alike or told_date(kind, view) not in (None, alike[-1].told_date)
    last = last_promise(told)
    if kind == "on_its_way":
        return not alike and not (last and last.kind == "delay" and last.date == view.date and view.delay)
    if last is None or last.told_date != view.date:
        return True
    if kind == "day":
        return bool(view.between) and (not last.told_to or _moved_s(view, last, either_way=True) >= MOVED_S)
    return len(alike) < MOST_DELAYS and _is_new_delay(view, last, MOVED_S if alike else FIRST_DELAY_S)


def _is_new_delay(view: CustomerView, last: MessageRow, least_s: int) -> bool:
    if view.between and last.told_to:
        return _moved_s(view, last) >= least_s
    return bool(view.between or last.told_to) or last.kind != "delay"  # a breakdown leaves it with no range


def last_promise(told: Sequence[MessageRow]) -> MessageRow | None:
    """Return the last message that named a date, which is the one that the customer counts on."""
    return next((row for row in reversed(told) if row.told_date), None)


def told_date(kind: Kind, view: CustomerView) -> str | None:
    """Return the date on which the customer counts after this message."""
    if kind != "failure" or view.next_step == "same_day":
        return view.date
    return view.next_date


def _moved_s(view: CustomerView, last: MessageRow, *, either_way: bool = False) -> int:
    """Return how much later the range ends than was told, or else how much earlier it begins."""
    assert view.between and last.told_from and last.told_to
    start, end = map(to_seconds, view.between)
    later = end - to_seconds(last.told_to)
    return max(later, to_seconds(last.told_from) - start) if either_way else later
