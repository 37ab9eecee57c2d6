"""Windows that can be promised: others on the same date when an order does not fit, and slots over dates."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from data.records.fleet import NO_DRIVER
from data.records.orders import DeliveryRow
from dispatch.core.clock import to_seconds
from dispatch.day.model.costs import priced
from dispatch.day.model.day import Day
from dispatch.day.model.units import km, minutes, money
from dispatch.day.planning.insertion_ranker import InsertionRanker
from dispatch.day.planning.promises import place_as_priced
from dispatch.day.remedies.apply import Alteration
from dispatch.day.views.results import Promise
from dispatch.records.models import DeliveryInput
from solver.model.problem import ALWAYS, Window

OTHER_WINDOW_S = 3600
MOST_DATES = 14
_OTHER_WINDOWS = 4
_NEAREST = 3  # routes with which the pricing of a slot begins


class Enquiry(NamedTuple):
    """An order that is on no route of `day`. `trial` is that day with the `unplanned` orders placed."""

    day: Day
    trial: Day
    unplanned: set[str]
    row: DeliveryRow
    new: DeliveryInput | None


def other_windows(enquiry: Enquiry, ranker: InsertionRanker) -> list[Promise]:
    """The whole hours nearest to its own windows in which the order fits."""
    asked = enquiry.day.clock.windows(enquiry.row)
    if asked == ALWAYS or not ranker.taker_within(ALWAYS[0]):
        return []
    if not enquiry.new:  # a remedy places it on the routes as they are
        enquiry = enquiry._replace(trial=enquiry.day, unplanned=set())

    def away(window: Window) -> int:
        hour = window[1] - OTHER_WINDOW_S
        return min(max(opens - window[1], hour - closes) for opens, closes in asked)

    offers = (
        _promise(enquiry, row, vehicle_id)
        for window in sorted(_windows(enquiry.day, OTHER_WINDOW_S), key=away)
        if (row := _within(enquiry, window)) and (vehicle_id := ranker.taker_within(window))
    )
    return sorted(
        islice(filter(None, offers), _OTHER_WINDOWS), key=lambda each: to_seconds(each.window_start)
    )


def slots(enquiry: Enquiry, length_s: int) -> Iterator[Promise]:
    """Each window of that length that can be kept, cut to the order's own, on the best vehicle for it."""
    day = enquiry.day
    if not enquiry.new:
        enquiry = enquiry._replace(trial=day, unplanned=set())
    vehicle_ids = _unlike_vehicles(enquiry.trial, enquiry.row)
    for start, end in _windows(day, length_s):
        for opens, closes in day.clock.windows(enquiry.row):
            window = max(start, opens), min(end, closes)
            if window[0] < window[1] and (row := _within(enquiry, window)):
                enquiry.trial.put_delivery(row)
                best = InsertionRanker(enquiry.trial, row, vehicle_ids, _NEAREST).priced()[0]
                enquiry.trial.put_delivery(enquiry.row)
                taker = best.remaining.vehicle_ids[best.insertion.vehicle]
                if best.fits and (promise := _promise(enquiry, row, taker)):
                    yield promise


def _unlike_vehicles(day: Day, row: DeliveryRow) -> list[str]:
    """The working ones. Of idle ones that are just like each other, only the first need be priced."""
    kinds: dict[object, str] = {}
    for vehicle_id in day.working():
        busy = vehicle_id in day.stored_rows or (vehicle_id in day.routes and day.routes[vehicle_id].exists)
        apart = busy or vehicle_id == row.pinned_vehicle_id
        kinds.setdefault(
            vehicle_id if apart else day.vehicles[vehicle_id]._replace(id="", **NO_DRIVER), vehicle_id
        )
    return list(kinds.values())


def _windows(day: Day, length_s: int) -> list[Window]:
    """One after another, from the whole hour in which the first shift starts. None begins before now."""
    vehicles, clock = [day.vehicles[vehicle_id] for vehicle_id in day.working()], day.clock
    first = clock.elapsed(min(each.shift_start for each in vehicles))
    last = clock.elapsed(max(each.shift_end for each in vehicles))
    starts = range(first - first % 3600, last, length_s)
    return [(max(start, clock.now), start + length_s) for start in starts if start + length_s > clock.now]


def _within(enquiry: Enquiry, window: Window) -> DeliveryRow | None:
    """None in the small hours, or one that is repeated, where the same clock times may mean another hour."""
    clock = enquiry.day.clock
    row = enquiry.row._replace(windows=((clock.date.wall(window[0]), clock.date.wall(window[1])),))
    return row if clock.windows(row) == (window,) else None


def _promise(enquiry: Enquiry, row: DeliveryRow, vehicle_id: str) -> Promise | None:
    """Tried as it would be committed, and priced beside the unplanned orders."""
    day, trial = enquiry.day, enquiry.trial
    day.load([vehicle_id])
    trial.load([vehicle_id])
    taken = day.fork()
    if place_as_priced(taken, trial, enquiry.unplanned, row, vehicle_id):
        return None
    beside = trial.fork() if enquiry.unplanned else taken
    if enquiry.unplanned:
        place_as_priced(beside, trial, (), row, vehicle_id)
    old, new = (priced(each.routes[vehicle_id], day.settings) for each in (trial, beside))
    start, end = map(day.clock.shown, day.clock.windows(row)[0])
    tool, arguments = _call_that_takes(day, row.id, enquiry.new, Alteration(vehicle_id, start, end))
    return Promise(
        date=day.date,
        window_start=start,
        window_end=end,
        eta=day.clock.shown(taken.routes[vehicle_id].stop_of(row.id).eta_s),
        vehicle_id=vehicle_id,
        added_km=km(new.row.distance_m - old.row.distance_m),
        added_min=minutes(new.work_s - old.work_s),
        added_cost=money(new.row.cost - old.row.cost),
        tool=tool,
        arguments=arguments,
    )


def _call_that_takes(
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
