"""Orders as they are given, checked and laid over those that are stored. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import count

from data.day.plans import get_plan
from data.records.deliveries import deliveries_on, delivery_ids, ids_beginning_with
from data.records.fleet import all_depots, all_vehicles
from data.records.orders import AttemptRow, DeliveryRow
from dispatch.core.clock import DateClock
from dispatch.core.dates import date_is_closed, settings_on
from dispatch.core.desk import Desk
from dispatch.core.errors import some, suggestion
from dispatch.core.settings import Settings
from dispatch.core.validation import refusal
from dispatch.learning.estimates import Estimates
from dispatch.learning.plan_estimates import kept_estimates, minutes_at_door
from dispatch.records.delivery_rows import Edit, fixed_fields, merged_row
from dispatch.records.exchange import to_collect
from dispatch.records.fields.merging import FieldError, convert_all, faults_under, notes_on_ignored
from dispatch.records.locations import locate_edits
from dispatch.records.models import Delivery, DeliveryInput

Key = tuple[str, str]  # date and id


def edits_of(
    desk: Desk,
    deliveries: list[DeliveryInput],
    keys: list[Key],
    stored: dict[Key, DeliveryRow],
    notes: list[str],
) -> list[Edit]:
    defaults = DeliveryRow._field_defaults | {"units": desk.settings.units}
    depots, vehicles = all_depots(desk.db), all_vehicles(desk.db)
    kept: dict[str, list[str]] = defaultdict(list)
    is_closed, as_listed = cache(partial(date_is_closed, desk)), _lister(desk)

    def edit(pair: tuple[DeliveryInput, Key]) -> Edit:
        delivery, key = pair
        old = stored.get(key)
        if old and delivery.ignored:
            delivery = delivery.without_what_repeats(as_listed(old))
        row = merged_row(old or DeliveryRow(*key, units=defaults["units"]), delivery, defaults, depots)
        _check_vehicles(old, row, vehicles)
        if old is None:
            if delivery.status == "delivered" or delivery.status == "failed":
                row = row.attempted(AttemptRow(delivery.status, reporter=desk.name))
            elif delivery.status == "cancelled":
                row = row._replace(status=delivery.status)
            return Edit(delivery, None, row)
        if delivery.status == "cancelled" and old.unfinished:
            row = row._replace(status="cancelled")
        elif delivery.status not in (None, old.status):
            kept["The status of {} was left as it is: only a report changes it."].append(old.id)
        fixed = fixed_fields(old, closed=is_closed(old.date))
        allowed = row._replace(**{name: getattr(old, name) for name in fixed}) if fixed else row
        if allowed != row:
            kept["The place, load and times of {} were left as they are: the past is fixed."].append(old.id)
        if old.outcome and old.outcome.collected and to_collect(allowed) != to_collect(old):
            kept["What was collected at {} stays as it was reported: correct the report."].append(old.id)
        return Edit(delivery, old, allowed)

    edits = convert_all("deliveries", zip(deliveries, keys, strict=True), edit)
    notes += [sentence.format(some(ids)) for sentence, ids in kept.items()]
    notes += notes_on_ignored(deliveries)
    return edits


def _lister(desk: Desk) -> Callable[[DeliveryRow], Delivery]:
    """Return a function that gives an order's own fields as `list_deliveries` shows them."""

    @cache
    def basis(date: str) -> tuple[Estimates | None, Settings]:
        plan = get_plan(desk.db, date)
        return kept_estimates(desk, plan), settings_on(desk, date, plan)

    return lambda row: Delivery.of(row, minutes_at_door(row, *basis(row.date)), DateClock(), ())


def delivery_row(
    desk: Desk, delivery: DeliveryInput, date: str, argument: str = "new_delivery"
) -> DeliveryRow:
    """A new order as it would be saved, for a caller that prices it or stores it in a route."""
    if delivery.date not in (None, date):
        raise refusal({f"{argument}.date": f"is {delivery.date}, but the day is {date}."})
    if delivery.id and deliveries_on(desk.db, date, [delivery.id]):
        cause = f"'{delivery.id}' is taken on {date}. Give it as delivery_id, or choose another id."
        raise refusal({f"{argument}.id": cause})
    with faults_under(argument, instead_of="deliveries.0"):
        edits = locate_edits(desk, edits_of(desk, [delivery], keys_of(desk, [delivery], [date]), {}, []), [])
    return edits[0].new._replace(status="pending", attempts=())


def keys_of(desk: Desk, deliveries: list[DeliveryInput], dates: list[str]) -> list[Key]:
    """An order without an id gets one. If its date may change, that id is free on every date."""
    given = {delivery.id for delivery in deliveries if delivery.id}
    free = {date: _free_ids("NEW-", given, partial(delivery_ids, desk.db, date)) for date in set(dates)}
    on_any_date = _free_ids("FLEX-", given, partial(ids_beginning_with, desk.db, "FLEX-"))
    return [
        (date, each.id or next(on_any_date if each.earliest_date or each.latest_date else free[date]))
        for each, date in zip(deliveries, dates, strict=True)
    ]


def _free_ids(prefix: str, given: Collection[str], stored: Callable[[], Collection[str]]) -> Iterator[str]:
    taken = {*given, *stored()}
    yield from (name for number in count(1) if (name := f"{prefix}{number}") not in taken)


def _check_vehicles(old: DeliveryRow | None, new: DeliveryRow, vehicles: Collection[str]) -> None:
    for name in ("pinned_vehicle_id", "preferred_vehicle_id"):
        vehicle_id = getattr(new, name)
        if vehicle_id and vehicle_id not in vehicles and vehicle_id != getattr(old, name, None):
            raise FieldError(name, f"there is no vehicle '{vehicle_id}'. {suggestion(vehicle_id, vehicles)}")
