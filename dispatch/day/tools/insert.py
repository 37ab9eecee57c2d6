"""`evaluate_insertion` and `commit_insertion`: pricing one more order, and taking it."""

import time
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from data.records.orders import DeliveryRow
from dispatch.core.arguments import Count, Date, Id, Positive, Time
from dispatch.core.dates import date_is_closed, dates_until, is_day_off
from dispatch.core.desk import Desk, Write
from dispatch.core.errors import DispatchError, some
from dispatch.core.messages import Message
from dispatch.core.paging import fitting
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.core.wording import counted, did
from dispatch.day.changes import commit, open_day, prepare_write
from dispatch.day.messages import Say
from dispatch.day.model.day import Day
from dispatch.day.planning.apply_solution import retime
from dispatch.day.planning.insertion_ranker import InsertionRanker, option
from dispatch.day.planning.learned import Learner
from dispatch.day.planning.placement import place, refuse_immovable
from dispatch.day.planning.promises import place_as_priced, with_unplanned
from dispatch.day.planning.reasons import offerable, unassigned
from dispatch.day.repository import add_standing_orders
from dispatch.day.tools.arguments import RouteId, date_of, open_deliveries, vehicle_of
from dispatch.day.tools.view import paged_route
from dispatch.day.tools.windows import MOST_DATES, Enquiry, other_windows, slots
from dispatch.day.views import wording
from dispatch.day.views.outlook import assumptions
from dispatch.day.views.results import Committed, Insertions, Option, Promise
from dispatch.records.messages import Say as Regulars
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import delivery_row


@tool("See where an order fits", open_world=True)
def evaluate_insertion(
    desk: Desk,
    date: Date,
    delivery_id: Id | None = None,
    new_delivery: DeliveryInput | None = None,
    limit: Positive = 10,
    now: Time | None = None,
    until: Date | None = None,
    slot_min: Annotated[Positive, Field(ge=30, le=1440)] = 120,
) -> Insertions:
    """Can one more order fit? Gives its best place in each route or idle vehicle, best first, with cost and
    ETA; or else the reason, and other windows to offer. Stores nothing.

    Args:
        delivery_id: A stored order; or give new_delivery
        new_delivery: Fields as in save_deliveries
        until: Also list the slots that can be promised up to this date
        slot_min: Length of those slots
    """
    later = [each for each in dates_until(date, until, MOST_DATES)[1:] if not is_day_off(desk, each)]
    if later and not new_delivery:
        raise DispatchError("A stored order has slots on its own date only. Ask for a new one like it.")
    learner = Learner(desk)
    day = learner.ready(open_day(desk, date, now))
    row = _subject(desk, day, delivery_id, new_delivery)
    holder = day.serving.get(row.id)
    locked_in = holder if holder and day.routes[holder].row.locked else None
    day.take_off([row.id])
    retime(day)
    row, vehicle_ids = day.deliveries[row.id], day.working()
    result = Insertions(
        date=date,
        delivery_id=row.id,
        revision=desk.revision(date),
        distance_source=day.plan.distance_source,
        options=[],
        total=0,
    )
    offered, reasons = offerable(day, [row], vehicle_ids)
    found: list[Promise] = []
    if offered:
        trial, unplanned = with_unplanned(day, row)
        if until and row.may_go_on(date) and not is_day_off(desk, date):
            found += slots(Enquiry(day, trial, unplanned, row, new_delivery), slot_min * 60)
        ranker = InsertionRanker(trial, row, vehicle_ids, limit)
        priced, waiting = ranker.priced(), counted(len(unplanned), "delivery")
        if unplanned and not new_delivery and not priced[0].fits:  # it has as good a claim as they have
            day.notes.append(Say.UNPLANNED_DISPLACED(deliveries=waiting))
            ranker, unplanned = InsertionRanker(day, row, vehicle_ids, limit), set()
            priced = ranker.priced()
        result.options = fitting(
            desk, (option(each, locked_in) for each in priced), limit, share=0.3 if until else 0.7
        )
        result.total = len(vehicle_ids)
        if unplanned:
            day.notes.append(Say.UNPLANNED_COUNTED(deliveries=waiting))
            result.options = [_as_committed(day, trial, unplanned, row, each) for each in result.options]
        if not result.options[0].feasible and not locked_in:
            reasons = {row.id: ranker.reason()}
            result.other_windows = other_windows(Enquiry(day, trial, unplanned, row, new_delivery), ranker)
    if until:
        found += (
            _later_slots(desk, learner, later, new_delivery, slot_min * 60, day.notes) if new_delivery else ()
        )
        result.slots = fitting(desk, sorted(found, key=lambda each: each.added_cost), limit, share=0.5)
    for reason in (unassigned(day, each) for each in reasons.values()):
        result.reason_code, result.reason = reason.reason_code, reason.reason
    result.notes = day.notes + assumptions(day) or None
    return result


def _later_slots(
    desk: Desk, learner: Learner, dates: list[str], new: DeliveryInput, length_s: int, notes: list[Message]
) -> Iterator[Promise]:
    started = time.perf_counter()
    for done, date in enumerate(dates):
        now = time.perf_counter()
        if now + (now - started) / max(done, 1) > desk.answer_by:
            notes.append(Say.SLOTS_UNPRICED(date=date))
            return
        desk.progress(done / len(dates), f"Pricing {date}")
        desk.check_cancelled()
        if date_is_closed(desk, date):
            continue
        day, dated = learner.ready(open_day(desk, date)), new.model_copy(update={"date": date})
        row = _subject(desk, day, None, dated)
        retime(day)
        if row.may_go_on(date) and offerable(day, [row], day.working())[0]:
            yield from slots(Enquiry(day, *with_unplanned(day, row), row, dated), length_s)


def _as_committed(day: Day, trial: Day, unplanned: set[str], row: DeliveryRow, offer: Option) -> Option:
    """With the position that it has among the stops that are really on the route."""
    day = day.fork()
    if offer.feasible and not place_as_priced(day, trial, unplanned, row, offer.vehicle_id):
        if pickup := day.routes[offer.vehicle_id].open_pickup(row):
            offer.pickup_eta = day.clock.shown(pickup.eta_s)
        stop = day.routes[offer.vehicle_id].stop_of(row.id)
        offer.position, offer.eta = stop.position, day.clock.shown(stop.eta_s)
    return offer


@tool("Insert an order", writes=True, open_world=True)
def commit_insertion(
    desk: Desk,
    delivery_id: Id | None = None,
    route_id: RouteId | None = None,
    position: Positive | None = None,
    new_delivery: DeliveryInput | None = None,
    vehicle_id: Id | None = None,
    date: Date | None = None,
    dry_run: bool = False,
    expected_revision: Count | None = None,
    now: Time | None = None,
) -> Committed:
    """Take an option of evaluate_insertion: put delivery_id or new_delivery on its route_id or vehicle_id
    (one is required). Refuses what breaks a constraint. Later planning keeps the order.

    Args:
        new_delivery: As given to evaluate_insertion
    """
    date = date_of(
        desk,
        date or (new_delivery.date if new_delivery else None),
        route_id,
        [delivery_id] if delivery_id else [],
    )

    def insert(day: Day) -> str:
        if not (taker := vehicle_of(day, route_id, vehicle_id)):
            raise DispatchError(Say.NO_TAKER())
        row = _subject(desk, day, delivery_id, new_delivery)
        day.working_vehicle(taker)
        refuse_immovable(day, row, taker)
        day.take_off([row.id])
        retime(day)
        row = day.deliveries[row.id]
        trial, unplanned = with_unplanned(day, row)
        broken = []
        if unplanned:
            priced = day.fork()
            broken = place_as_priced(priced, trial, unplanned, row, taker)
            if not broken and position in (None, priced.routes[taker].stop_of(row.id).position):
                place_as_priced(day, trial, unplanned, row, taker)
                return row.id
        if broken := (broken if new_delivery else []) or place(day, [row], taker, position):
            raise DispatchError(
                Say.DOES_NOT_FIT(delivery_id=row.id, violations=wording.sentence(taker, broken))
            )
        return row.id

    with prepare_write(desk, date, now, insert, dry_run, expected_revision) as (day, write, inserted):
        if day.copies:
            day.notes.append(Regulars.ADDED(orders=counted(len(day.copies), "standing order")))
        return commit_promise(desk, day, write, [inserted], did("insert", dry_run))


def commit_promise(desk: Desk, day: Day, write: Write, delivery_ids: list[str], verb: str) -> Committed:
    """For deliveries that have been placed. The result shows the route of the first."""
    for row in day.find(delivery_ids):
        day.put_delivery(row._replace(promised=True))
    route = day.routes[day.serving[delivery_ids[0]]]
    stop = route.stop_of(delivery_ids[0])
    where = f"at position {stop.position} of {route.vehicle_id}, ETA {day.clock.shown(stop.eta_s)}"
    for call in route.unreported:
        if call.source_id and call.trip == stop.trip and route.left:
            source = f"{'depot' if call.kind == 'load' else 'stranded vehicle'} {call.source_id}"
            where += f"; the driver must first fetch it from {source} at {day.clock.shown(call.eta_s)}"
    where = f"on {some(sorted({day.serving[each] for each in delivery_ids}))}" if delivery_ids[1:] else where
    change = commit(desk, day, write, f"{verb} {wording.named(delivery_ids)} {where}")
    return Committed(**dict(change), route=paged_route(desk, route.row.id, share=0.65))


def _subject(
    desk: Desk, day: Day, delivery_id: str | None, new_delivery: DeliveryInput | None
) -> DeliveryRow:
    add_standing_orders(desk, day)
    if new_delivery and delivery_id in (None, new_delivery.id or delivery_id):
        named = new_delivery.model_copy(update={"id": delivery_id}) if delivery_id else new_delivery
        row = delivery_row(desk, named, day.date)
        if any(row.id == copy.id for copy in day.copies):
            cause = f"'{row.id}' is a standing order. Give it as delivery_id, or choose another id."
            raise refusal({"new_delivery.id": cause})
        day.put_delivery(row)
        return row
    if new_delivery or not delivery_id:
        raise DispatchError("Give either delivery_id or new_delivery.")
    (row,) = open_deliveries(day, [delivery_id])
    if day.is_next(row.id):
        raise DispatchError(Say.BEING_DRIVEN_TO(vehicle_id=day.serving[row.id], delivery_id=row.id))
    return row
