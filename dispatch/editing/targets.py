"""Which stored order each order of a save means, if any."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from data.records.deliveries import bookings_of, deliveries_on, deliveries_with_id
from data.records.orders import DeliveryRow
from data.records.standing import standing_orders
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.records.fields.merging import FieldError, convert_all
from dispatch.records.identity import Likeness, likeness, refuse_replacement
from dispatch.records.models import DeliveryInput
from dispatch.records.occurrences import awaited_among, book_occurrences
from dispatch.records.order_edits import Key, edits_of, keys_of
from dispatch.week.messages import Say
from dispatch.week.namesakes import Namesakes, span_of
from dispatch.week.ranges import FirstDays, as_order


def with_dates(
    desk: Desk, deliveries: list[DeliveryInput], default: str | None
) -> tuple[list[DeliveryInput], list[str], list[Message]]:
    """Return the orders, the date under which each is to be looked for or added, and notes on those dates.

    One that planning has moved to another day is found there, with the id that it has there.
    """
    first_days, namesakes = FirstDays(desk), Namesakes(desk, list(map(vars, deliveries)))
    noted: dict[Callable[..., Message], list[str]] = defaultdict(list)

    def with_date(delivery: DeliveryInput) -> tuple[DeliveryInput, str]:
        date, fields = delivery.date or default, vars(delivery)
        if (same := namesakes.same_order(fields, date)) and not _is_stored(desk, delivery, date):
            if delivery.date not in (None, same.date) and not delivery.date_fixed:
                noted[Say.DATE_NOT_CHOSEN].append(f"{same.id} ({same.date})")
            return delivery.model_copy(update={"id": same.id}), same.date
        if any(span_of(fields)) and (date or delivery.address or delivery.lat is not None or not delivery.id):
            if (other := namesakes.open_on_other_days(fields)) and not _is_stored(desk, delivery, date):
                noted[Say.ALSO_OPEN].append(f"{other.id} ({other.date})")
            return delivery, _date_in_range(desk, first_days, delivery, date)
        return delivery, date or _date_of_open_order(desk, first_days, delivery)

    found = convert_all("deliveries", deliveries, with_date)
    notes = [say(ids=some(ids, 5)) for say, ids in noted.items()]
    return [delivery for delivery, _ in found], [date for _, date in found], notes


def _is_stored(desk: Desk, delivery: DeliveryInput, date: str | None) -> bool:
    rows = deliveries_on(desk.db, date, [delivery.id]) if date and delivery.id else []
    return any(likeness(row._asdict(), vars(delivery)) >= Likeness.SAME for row in rows)


def _date_in_range(desk: Desk, first_days: FirstDays, delivery: DeliveryInput, date: str | None) -> str:
    """The date that was given counts if the order is stored there, or is fixed to it."""
    order = as_order(delivery)
    is_stored = date and delivery.id and deliveries_on(desk.db, date, [delivery.id])
    if date and (is_stored or delivery.date_fixed or delivery.status not in (None, "pending")):
        return date
    if delivery.date and not order.may_go_on(delivery.date):
        raise FieldError("date", f"is {delivery.date}, which the order's range and weekdays do not allow.")
    if delivery.date_fixed:
        raise FieldError("date", "is required, since date_fixed is given.")
    return first_days.date_for(order, date)


def _date_of_open_order(desk: Desk, first_days: FirstDays, delivery: DeliveryInput) -> str:
    rows = deliveries_with_id(desk.db, delivery.id) if delivery.id else []
    dates = [row.date for row in rows if row.unfinished]
    if not dates and (delivery.earliest_date or delivery.latest_date):
        return _date_in_range(desk, first_days, delivery, None)
    if len(dates) != 1:
        raise FieldError("date", f"is required: this id is on {some(dates)}." if dates else "is required.")
    return dates[0]


def targets_of(
    desk: Desk, deliveries: list[DeliveryInput], dates: list[str]
) -> tuple[list[Key], list[Message]]:
    """Return the date and id under which each is to be saved, and notes on any that differ from those given.

    An occurrence of a standing order is booked first. An edit of an order that has gone on follows it.
    """
    keys = keys_of(desk, deliveries, dates)
    _book_occurrences(desk, dict(zip(keys, deliveries, strict=True)))
    stored = stored_under(desk, keys)

    def target(pair: tuple[Key, DeliveryInput]) -> Key:
        key, delivery = pair
        if not (row := stored.get(key)):
            _refuse_blank_twin(desk, delivery, key[0])
            return key
        refuse_replacement(row, delivery)
        if row.carried_to and _changes(desk, row, delivery):
            latest = bookings_of(desk.db, [row.order_key])[row.order_key][-1]
            return latest.date, latest.id
        return key

    targets = convert_all("deliveries", zip(keys, deliveries, strict=True), target)
    followed = [f"{new[1]} on {new[0]}" for key, new in zip(keys, targets, strict=True) if new != key]
    return targets, [Say.EDITED_THERE(ids=some(followed))] if followed else []


def stored_under(desk: Desk, keys: Sequence[Key]) -> dict[Key, DeliveryRow]:
    return {
        (date, row.id): row
        for date, ids in _by_date(keys).items()
        for row in deliveries_on(desk.db, date, ids)
    }


def _by_date(keys: Sequence[Key]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for date, delivery_id in keys:
        ids[date].append(delivery_id)
    return ids


def _book_occurrences(desk: Desk, given: dict[Key, DeliveryInput]) -> None:
    """An order for someone else that only shares the id of a standing order is no edit of that one."""
    for date, ids in _by_date(list(given)).items():
        awaited = awaited_among(desk, date, ids)
        meant = [
            row
            for row in awaited
            if likeness(row.order._asdict(), vars(given[date, row.id])) >= Likeness.SAME
        ]
        book_occurrences(desk, date, meant)


def _changes(desk: Desk, ended: DeliveryRow, delivery: DeliveryInput) -> bool:
    """Whether it says anything else of the order than the date on which it ended still lists."""
    key, as_if_open = (ended.date, ended.id), ended._replace(carried_to=None, status="pending")
    (edit,) = edits_of(desk, [delivery], [key], {key: as_if_open}, [])
    return edit.new != as_if_open


def _refuse_blank_twin(desk: Desk, delivery: DeliveryInput, date: str) -> None:
    """A known id with a new date and no place is an attempt to move that order, not a new one."""
    if not delivery.id or delivery.address or delivery.lat is not None:
        return
    if standing_orders(desk.db, [delivery.id]):
        raise FieldError("date", Say.IS_NOT_DUE(delivery_id=delivery.id, date=date))
    others = deliveries_with_id(desk.db, delivery.id)
    if dates := [row.date for row in others if not row.carried_to and (row.address or row.lat is not None)]:
        raise FieldError("date", Say.IS_ELSEWHERE(delivery_id=delivery.id, dates=some(dates[::-1], 3)))
