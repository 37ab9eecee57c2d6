"""`evaluate_insertion` and `commit_insertion`: pricing one more order, and taking it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from data.deliveries import DeliveryRow
from dispatch.clock import to_clock, to_seconds
from dispatch.day.model.day import Day
from dispatch.day.planning.build_problem import solver_windows
from dispatch.day.planning.insertion_ranker import InsertionRanker, option
from dispatch.day.planning.placement import place
from dispatch.day.planning.reasons import screened, unassigned
from dispatch.day.remedies.apply import Alteration
from dispatch.day.repository import open_day, store, trimmed, worked_out
from dispatch.day.tools.arguments import RouteId, date_of, open_deliveries, vehicle_of
from dispatch.day.tools.view import paged_route
from dispatch.day.views import wording
from dispatch.day.views.results import Committed, Insertions, Promise
from dispatch.day.views.wording import km, minutes
from dispatch.desk import Change, Desk
from dispatch.errors import DispatchError
from dispatch.fields import Count, Date, Id, Positive, Time
from dispatch.paging import fitting
from dispatch.records import DeliveryInput
from dispatch.saving.deliveries import delivery_row
from dispatch.tools import tool
from solver.model.problem import ALWAYS, HORIZON

PROMISED_WINDOW_S = 3600
_PROMISES = 4


@tool()
def evaluate_insertion(
    desk: Desk,
    date: Date,
    delivery_id: Id | None = None,
    new_delivery: DeliveryInput | None = None,
    limit: Positive = 10,
    now: Time | None = None,
) -> Insertions:
    """What-if for one order (delivery_id or new_delivery): its best place in each route or idle vehicle,
    best first, with cost and ETA. If none fits: the reason, and windows that can be promised.
    """
    day = open_day(desk, date, now)
    row = _subject(day, delivery_id, new_delivery)
    holder = day.serving.get(row.id)
    day.take_off([row.id])
    vehicle_ids = day.working()
    result = Insertions(
        date=date,
        delivery_id=row.id,
        revision=desk.revision(date),
        distance_source=day.distance_source,
        options=[],
        total=0,
    )
    offered, reasons = screened(day, [row], vehicle_ids)
    if offered:
        locked_in = holder if holder and day.runs[holder].row.locked else None
        takers = InsertionRanker(day, row, vehicle_ids, limit)
        result.options = fitting(
            desk, (option(each, locked_in) for each in takers.priced()), limit, share=0.7
        )
        result.total = len(vehicle_ids)
        if not result.options[0].feasible and not locked_in:
            reasons = {row.id: takers.reason()}
            promises = _promises(day, takers, row, new_delivery)
            result.other_windows = sorted(islice(promises, _PROMISES), key=_opening)
    for reason in map(unassigned, reasons.values()):
        result.reason_code, result.reason = reason.reason_code, reason.reason
    result.notes = day.assumptions() or None
    return result


@tool(writes=True)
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
    (one is required), at position (default: the best). Refuses what breaks a constraint.
    """
    date = date_of(
        desk,
        date or (new_delivery.date if new_delivery else None),
        route_id,
        [delivery_id] if delivery_id else [],
    )

    def insert(day: Day) -> str:
        if not (taker := vehicle_of(day, route_id, vehicle_id)):
            raise DispatchError("Give the route_id or vehicle_id of an option of evaluate_insertion.")
        row = _subject(day, delivery_id, new_delivery)
        if broken := place(day, [row], taker, position):
            raise DispatchError(
                f"{row.id} does not fit there: {wording.sentence(wording.violations(taker, broken))}. "
                "evaluate_insertion lists the places that work; move_delivery can force a late stop."
            )
        return row.id

    with worked_out(desk, date, now, insert, dry_run, expected_revision) as (day, write, inserted):
        return committed(day, write, inserted, "Inserted")


def committed(day: Day, write: Change, delivery_id: str, verb: str) -> Committed:
    run = day.runs[day.serving[delivery_id]]
    stop = run.stop_of(delivery_id)
    where = f"at position {stop.position} of {run.row.vehicle_id}, ETA {to_clock(stop.eta_s)}"
    change = trimmed(day.desk, store(day, write, f"{verb} {wording.named([delivery_id])} {where}"), share=0.3)
    return Committed(**dict(change), route=paged_route(day.desk, run.row.id, share=0.65))


def _subject(day: Day, delivery_id: str | None, new_delivery: DeliveryInput | None) -> DeliveryRow:
    if new_delivery and delivery_id in (None, new_delivery.id or delivery_id):
        named = new_delivery.model_copy(update={"id": delivery_id}) if delivery_id else new_delivery
        row = delivery_row(day.desk, named, day.date)
        day.deliveries[row.id] = row
        return row
    if new_delivery or not delivery_id:
        raise DispatchError("Give either delivery_id or new_delivery.")
    (row,) = open_deliveries(day, [delivery_id])
    if day.is_next(row.id):
        raise DispatchError(
            f"{day.serving[row.id]} is driving to {row.id} now. move_delivery can redirect it."
        )
    return row


def _promises(
    day: Day, takers: InsertionRanker, row: DeliveryRow, new: DeliveryInput | None
) -> Iterator[Promise]:
    """Whole hours in which the order fits, the nearest to the asked window first."""
    asked = solver_windows(day.windows(row))
    if asked == ALWAYS or not takers.within(ALWAYS[0]):
        return
    vans = [day.vehicles[vehicle_id] for vehicle_id in day.working()]
    first = max(day.now, min(van.shift_start for van in vans)) // PROMISED_WINDOW_S * PROMISED_WINDOW_S
    hours = range(first, min(HORIZON, max(van.shift_end for van in vans)), PROMISED_WINDOW_S)
    for opens in sorted(
        hours, key=lambda hour: min(max(a - hour - PROMISED_WINDOW_S, hour - b) for a, b in asked)
    ):
        window = max(opens, day.now), opens + PROMISED_WINDOW_S
        if offer := takers.within(window):
            (vehicle_id, eta, found), (start, end) = offer, map(to_clock, window)
            tool_name, arguments = _call(day, row.id, new, Alteration(vehicle_id, start, end))
            yield Promise(
                window_start=start,
                window_end=end,
                eta=to_clock(eta),
                vehicle_id=vehicle_id,
                added_km=km(found.added_distance),
                added_min=minutes(found.added_work),
                tool=tool_name,
                arguments=arguments,
            )


def _call(
    day: Day, delivery_id: str, new: DeliveryInput | None, change: Alteration
) -> tuple[str, dict[str, Any]]:
    arguments = change.call(day, delivery_id)
    if new is None:
        return "apply_remedy", arguments
    window = {name: arguments.pop(name) for name in ("window_start", "window_end")}
    order = (
        new.model_dump(exclude_none=True, exclude={"windows"}) | window | {"id": arguments.pop("delivery_id")}
    )
    return "commit_insertion", arguments | {"new_delivery": order}


def _opening(promise: Promise) -> int:
    return to_seconds(promise.window_start)
