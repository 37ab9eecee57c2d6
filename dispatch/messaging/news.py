"""Whether a customer has something to hear, given how their order stands and what they were told before."""

from collections.abc import Sequence

from data.messaging.log import Kind, MessageRow
from dispatch.core.clock import to_seconds
from dispatch.reporting.customer_view import CustomerView

MOVED_S = 30 * 60  # by how much a range must have moved since the customer was told it
FIRST_DELAY_S = 15 * 60  # the same, for the first message about a delay
MOST_DELAYS = 3  # for one order on one date


def applies(kind: Kind, view: CustomerView, earlier: Sequence[MessageRow]) -> bool:
    """Tell whether a message of this kind concerns the order now. A kind also corrects its `earlier` ones."""
    if kind == "failure":
        return _failed_on_its_date(view) or any(row.kind == kind for row in earlier)
    if not is_expected(view):
        return False
    if kind == "delay":
        return bool(view.delay) or any((row.kind, row.date) == (kind, view.date) for row in earlier)
    return kind == "day" or view.stage == "on_its_way"


def is_expected(view: CustomerView) -> bool:
    """Tell whether the driver is still to come. After a silence or a range, they may have come unreported."""
    if view.overdue or view.delay == "no_news":
        return False
    if view.stage == "on_its_way":
        return view.stops_before is not None
    return view.stage in ("booked", "planned", "awaiting_pickup")


def is_news(kind: Kind, view: CustomerView, attempt: int, told: Sequence[MessageRow]) -> bool:
    """Tell whether a message that applies says more than those that were `told`, the earliest first.

    `attempt` is the number of the coming visit, or for a failure the number of visits that have failed.
    """
    if kind == "failure":
        return is_taken_back(view, attempt, told) or _is_news_of_failure(view, attempt, told)
    last = last_promise(told)
    if last is None or last.told_date != view.date:
        return kind != "delay" or bool(view.delay)
    if _comes_sooner(view, last):
        return True
    alike = [row for row in told if row.kind == kind and row.date == view.date and row.attempt == attempt]
    if kind == "on_its_way":
        is_told_as_retry = last.kind == "failure" and last.told_to and view.next_step == "same_day"
        return not (alike or is_told_as_retry or (last.kind == "delay" and view.delay))
    if kind == "day":
        return bool(view.between) and (not last.told_to or _later_s(view, last) >= MOVED_S)
    if not view.delay:
        return False
    if view.between and last.told_to:
        return len(alike) < MOST_DELAYS and _later_s(view, last) >= (MOVED_S if alike else FIRST_DELAY_S)
    return bool(last.told_to) or last.kind != "delay"  # a breakdown leaves it with no range


def is_taken_back(view: CustomerView, failed_visits: int, told: Sequence[MessageRow]) -> bool:
    """Tell whether the customer has heard of a failed visit that is no longer on the record."""
    last = _last_failure(told)
    return bool(last and last.state != "failed" and last.date == view.date and last.attempt > failed_visits)


def last_promise(told: Sequence[MessageRow]) -> MessageRow | None:
    """Return the last message that named a date, which is the one that the customer counts on."""
    return next((row for row in reversed(told) if row.told_date), None)


def next_attempt_date(view: CustomerView) -> str | None:
    return view.date if view.next_step == "same_day" else view.next_date


def _is_news_of_failure(view: CustomerView, failed_visits: int, told: Sequence[MessageRow]) -> bool:
    last = _last_failure(told)
    if last is None or last.attempt != failed_visits:
        return _failed_on_its_date(view) and (last is None or last.attempt < failed_visits)
    promise, date = last_promise(told[told.index(last) :]), next_attempt_date(view)
    if not (view.next_step and view.visited and date):
        return False
    # Once a later date has been told, only the booking on which the order now stands may name another.
    return not promise or (promise.told_date != date and view.date in (date, promise.told_date))


def _last_failure(told: Sequence[MessageRow]) -> MessageRow | None:
    return next((row for row in reversed(told) if row.kind == "failure"), None)


def _failed_on_its_date(view: CustomerView) -> bool:
    return bool(view.next_step and view.visited and view.visited.date == view.date)


def _comes_sooner(view: CustomerView, last: MessageRow) -> bool:
    """Tell whether the range begins well before the one that was told, or follows "no new time yet"."""
    if not view.between:
        return False
    if not last.told_from:
        return last.kind == "delay"
    return to_seconds(last.told_from) - to_seconds(view.between[0]) >= MOVED_S


def _later_s(view: CustomerView, last: MessageRow) -> int:
    """Return how much later the range ends than was told."""
    assert view.between and last.told_to
    return to_seconds(view.between[1]) - to_seconds(last.told_to)
