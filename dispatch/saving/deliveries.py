"""`save_deliveries`."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from itertools import count

from data.deliveries import (
    AttemptRow,
    DeliveryRow,
    deliveries_on,
    deliveries_with_id,
    delivery_ids,
    put_deliveries,
)
from data.fleet import all_depots, all_vehicles
from dispatch.dates import date_is_closed
from dispatch.desk import Desk
from dispatch.errors import some, suggestion
from dispatch.fields import Count, Date
from dispatch.messages import Message, Next
from dispatch.records import DeliveryInput
from dispatch.saving.delivery_rows import Edit, fixed_fields, merged_row
from dispatch.saving.identity import refuse_replacement
from dispatch.saving.locations import locate_edits, remember_places
from dispatch.saving.merging import FieldError, Records, convert_all, faults_under, refuse_repeats
from dispatch.saving.outcome import Saved, summary_of
from dispatch.saving.plans import follow_edits
from dispatch.saving.sample import make_way
from dispatch.tools import tool
from dispatch.validation import refusal

Key = tuple[str, str]  # date and id

_NEW_IDS_LISTED = 200


# Not idempotent: a delivery without an id is added each time.
@tool("Save deliveries", writes=True, open_world=True)
def save_deliveries(
    desk: Desk,
    deliveries: Records[DeliveryInput],
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
) -> Saved:
    """Add orders, or update the fields given, by date and id. Re-times their routes. New ones wait for
    plan_routes or commit_insertion, and replace their date's sample deliveries.

    Args:
        date: For those that give none
    """
    with desk.write(dry_run=dry_run) as change:
        dates = convert_all("deliveries", deliveries, lambda delivery: _date_of(desk, delivery, date))
        if expected_revision is not None:
            if len(set(dates)) > 1:
                raise refusal(
                    {"expected_revision": "belongs to one date, and these deliveries have several."}
                )
            for each_date in set(dates):
                desk.expect_revision(each_date, expected_revision)
        keys = _keys(desk, deliveries, dates)
        stored = _stored(desk, keys)
        pairs = zip(keys, deliveries, strict=True)
        convert_all("deliveries", pairs, lambda pair: refuse_replacement(stored.get(pair[0]), pair[1]))
        saved = store_deliveries(desk, deliveries, keys)
        change.summary = saved.summary
        return saved


def store_deliveries(desk: Desk, deliveries: list[DeliveryInput], keys: list[Key]) -> Saved:
    """Lay each delivery over the order with its key. The caller has made sure that it is that order."""
    with desk.write() as change:
        refuse_repeats("deliveries", keys)
        stored = _stored(desk, keys)
        notes = _make_way(desk, deliveries, keys, stored)
        edits = locate_edits(desk, edits_of(desk, deliveries, keys, stored, notes), notes)
        changed = [edit for edit in edits if edit.new != edit.old]
        put_deliveries(desk.db, (edit.new for edit in changed))
        remember_places(desk, changed)

        added = [edit.new.id for edit in changed if edit.old is None]
        updated = [edit.new.id for edit in changed if edit.old is not None]
        change.summary = summary_of("delivery", added, updated, change.dry_run)
        if changed:
            change.summary += f" on {some(sorted({edit.new.date for edit in changed}), 3)}"
        plans = follow_edits(desk, deliveries=[(edit.new.date, edit.new.id) for edit in changed])
        saved = Saved.of(change, len(deliveries), added, updated, plans, notes)
        new_ids = [edit.new.id for edit in edits if edit.given.id is None]
        saved.new_ids = new_ids[:_NEW_IDS_LISTED] or None
        if len(new_ids) > _NEW_IDS_LISTED:
            saved.notes.append(
                Message(f"The new ids go on to {new_ids[-1]}.", Next("see them all", "list_deliveries"))
            )
        return saved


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
        edits = locate_edits(desk, edits_of(desk, [delivery], _keys(desk, [delivery], [date]), {}, []), [])
    return edits[0].new._replace(status="pending", attempts=())


def _date_of(desk: Desk, delivery: DeliveryInput, default: str | None) -> str:
    if date := delivery.date or default:
        return date
    rows = deliveries_with_id(desk.db, delivery.id) if delivery.id else []
    dates = [row.date for row in rows if row.unfinished]
    if len(dates) != 1:
        raise FieldError("date", f"is required: this id is on {some(dates)}." if dates else "is required.")
    return dates[0]


def _keys(desk: Desk, deliveries: list[DeliveryInput], dates: list[str]) -> list[Key]:
    given = {delivery.id for delivery in deliveries if delivery.id}
    free = {date: _free_ids(desk, date, given) for date in set(dates)}
    return [(date, each.id or next(free[date])) for each, date in zip(deliveries, dates, strict=True)]


def _free_ids(desk: Desk, date: str, given: Collection[str]) -> Iterator[str]:
    taken = {*given, *delivery_ids(desk.db, date)}
    yield from (name for number in count(1) if (name := f"NEW-{number}") not in taken)


def _stored(desk: Desk, keys: list[Key]) -> dict[Key, DeliveryRow]:
    ids = defaultdict(list)
    for date, delivery_id in keys:
        ids[date].append(delivery_id)
    return {(date, row.id): row for date in ids for row in deliveries_on(desk.db, date, ids[date])}


def _make_way(
    desk: Desk, deliveries: list[DeliveryInput], keys: list[Key], stored: dict[Key, DeliveryRow]
) -> list[str]:
    """Remove the sample deliveries of each date that gets one of the user's own, from `stored` too."""
    dates = {key[0] for each, key in zip(deliveries, keys, strict=True) if _is_new(each, stored.get(key))}
    for key in [key for key, row in stored.items() if row.sample and row.date in dates]:
        del stored[key]
    return [*make_way(desk, sorted(dates))]


def _is_new(delivery: DeliveryInput, stored: DeliveryRow | None) -> bool:
    """An order for another door that only shares its id with a sample is no edit of that sample."""
    if stored is None:
        return True
    if not stored.sample or delivery.address == stored.address or delivery.customer == stored.customer:
        return False
    moved = stored.lat is not None and delivery.lat not in (None, stored.lat)
    return bool(delivery.address) or moved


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
    is_closed = cache(partial(date_is_closed, desk))

    def edit(pair: tuple[DeliveryInput, Key]) -> Edit:
        delivery, key = pair
        old = stored.get(key)
        row = merged_row(old or DeliveryRow(*key, units=defaults["units"]), delivery, defaults, depots)
        _check_vehicles(delivery, vehicles)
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
        return Edit(delivery, old, allowed)

    edits = convert_all("deliveries", zip(deliveries, keys, strict=True), edit)
    notes += [sentence.format(some(ids)) for sentence, ids in kept.items()]
    return edits


def _check_vehicles(given: DeliveryInput, vehicles: Collection[str]) -> None:
    for name in ("pinned_vehicle_id", "preferred_vehicle_id"):
        if (vehicle_id := getattr(given, name)) and vehicle_id not in vehicles:
            raise FieldError(name, f"there is no vehicle '{vehicle_id}'. {suggestion(vehicle_id, vehicles)}")
