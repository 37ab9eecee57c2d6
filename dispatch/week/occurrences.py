"""What an edit of standing orders does to the dates that have their copies already."""

from collections.abc import Mapping

from data.day.plans import get_plan
from data.records.deliveries import deliveries_on, put_deliveries
from data.records.orders import DeliveryRow
from data.records.standing import StandingRow, dates_begun, given_on, put_given
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.wording import did
from dispatch.day.following import follow_edits, remove_deliveries, set_out
from dispatch.day.views.results import Change
from dispatch.records.messages import Say
from dispatch.records.models import DeliveryInput
from dispatch.records.occurrences import awaited_orders, book_occurrences
from dispatch.records.order_places import DOOR, PICKUP, OrderPlace

Standing = Mapping[str, StandingRow]

_FIELDS = [name for name in DeliveryRow._fields if name in DeliveryInput.model_fields]
_COPIED = [name for name in _FIELDS if name not in ("id", "date", "status")]
_PLACES = DOOR, PICKUP


def follow_standing_orders(desk: Desk, old: Standing, new: Standing, notes: list[Message]) -> list[Change]:
    """Inside the write that has stored `new`. One that is only in `old` has been removed."""
    edited = []
    for date in dates_begun(desk.db, first_open_date(desk)):
        edited += [(date, each) for each in _follow_copies(desk, date, old, new, notes)]
        # Today's vans may be out, so today gets more only when it is planned again.
        if date > desk.today() and get_plan(desk.db, date):
            _add_copies(desk, date, new, notes)
        _release(desk, date, old.keys() - new.keys())
    return follow_edits(desk, deliveries=edited)


def _release(desk: Desk, date: str, gone: set[str]) -> None:
    """The copies that stay become the date's own orders, so that a later standing order can have the id."""
    if gone and gone & (given := given_on(desk.db, date)):
        put_given(desk.db, date, given - gone)
        kept = [row for row in deliveries_on(desk.db, date) if row.standing_id in gone]
        put_deliveries(desk.db, [row._replace(standing_id=None) for row in kept])


def _follow_copies(desk: Desk, date: str, old: Standing, new: Standing, notes: list[Message]) -> list[str]:
    """Returns the ids of those that were changed."""
    given = given_on(desk.db, date)
    changed, removed, left = [], [], []
    rows = deliveries_on(desk.db, date) if not given.isdisjoint(old) else []
    copies = [row for row in rows if row.standing_id in old and not row.carried_from]
    on_the_road = set_out(desk, date, [copy.id for copy in copies])
    for copy in copies:
        before = old[copy.standing_id or ""].order_on(date)
        after = new.get(before.id)
        due = after.order_on(date) if after and after.is_due(date) else None
        if due == before:
            continue
        is_fixed = copy.id in on_the_road or not is_untouched(copy, before)
        if is_fixed or (due and _moves_both_ways(copy, before, due)):
            left += [copy.id] if copy.unfinished else []
        elif due:
            edited = _edited(copy, before, due)
            changed += [edited] if edited != copy else []
        else:
            removed.append(copy)
    put_deliveries(desk.db, changed)
    if removed:
        remove_deliveries(desk, date, [copy.id for copy in removed])
        put_given(desk.db, date, given - {copy.standing_id for copy in removed})
    deeds = {"change": changed, "remove": removed}
    if done := [
        f"{did(deed, desk.dry_run).lower()} {some((row.id for row in rows), 5)}"
        for deed, rows in deeds.items()
        if rows
    ]:
        notes.append(Say.FOLLOWED(date=date, changes="; ".join(done)))
    if left:
        notes.append(Say.LEFT_AS_THEY_ARE(date=date, ids=some(left)))
    return [copy.id for copy in changed]


def is_untouched(copy: DeliveryRow, order: DeliveryRow) -> bool:
    """Planning it, or giving its address a point, is no change."""
    points = {name for place in _PLACES if place.addressee(order).address for name in place.fields(None)}
    return copy.unfinished and all(
        getattr(copy, name) == getattr(order, name) for name in {*_COPIED} - points
    )


def _moves_both_ways(copy: DeliveryRow, before: DeliveryRow, after: DeliveryRow) -> bool:
    """Whether the customer has moved, and the copy's point was moved for its date as well."""
    return any(
        _has_moved(place, before, after) and place.point(before) and _has_own_point(place, copy, before)
        for place in _PLACES
    )


def _has_moved(place: OrderPlace, before: DeliveryRow, after: DeliveryRow) -> bool:
    """Not so if the address only gains a detail and keeps its point."""
    same_point = place.point(after) and place.point(after) == place.point(before)
    return place.addressee(after).address != place.addressee(before).address and not same_point


def _has_own_point(place: OrderPlace, copy: DeliveryRow, order: DeliveryRow) -> bool:
    return place.point(copy) not in (None, place.point(order))


def _edited(copy: DeliveryRow, before: DeliveryRow, after: DeliveryRow) -> DeliveryRow:
    fields = {name: getattr(after, name) for name in _COPIED if getattr(before, name) != getattr(after, name)}
    for place in _PLACES:
        keeps = _has_own_point(place, copy, before) and not _has_moved(place, before, after)
        fields |= place.fields(place.point(copy if keeps else after))
    return copy._replace(**fields)


def _add_copies(desk: Desk, date: str, new: Standing, notes: list[Message]) -> None:
    if awaited := [row for row in awaited_orders(desk, date) if row.id in new]:
        copies = book_occurrences(desk, date, awaited)
        if copies.rows:
            notes.append(Say.TO_PLACE(date=date, ids=some(row.id for row in copies.rows)))
        notes += copies.notes
