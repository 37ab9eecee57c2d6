"""`list_deliveries` and `list_vehicles`, and the dates that have work."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from data.day.plans import get_plan, routes_on
from data.records.deliveries import (
    deliveries_by_date,
    deliveries_on,
    last_date,
    unfinished_by_date,
    unfinished_dates,
)
from data.records.fleet import all_depots, all_outages, all_vehicles, vehicles_on
from data.records.listing import Wanted, listed
from data.records.orders import BookingStatus, DeliveryRow
from data.records.sample import sample_dates
from data.records.standing import StandingRow
from data.records.zones import all_zones
from dispatch.core.arguments import Count, Date, Id, Positive, Text
from dispatch.core.clock import days_after
from dispatch.core.dates import dates_until, settings_on
from dispatch.core.desk import Desk
from dispatch.core.errors import some, unknown
from dispatch.core.messages import Message, Next
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.tools import tool
from dispatch.core.validation import refusal
from dispatch.core.wording import capped, in_counting_order
from dispatch.day.views.present import gone_in_transit, placed_now, present_of
from dispatch.learning.plan_estimates import kept_estimates, minutes_at_door
from dispatch.places.folding import fold
from dispatch.records.earlier_attempts import earlier_attempts
from dispatch.records.fixed_dates import fixed_on
from dispatch.records.models import Delivery, Depot, Vehicle, Zone
from dispatch.records.occurrences import what_is_lacking
from dispatch.records.standing import found_standing_orders, standing_fields

MOST_DAYS = 366
_NEARBY_DAYS = 7  # on either side, in which a search that finds nothing looks too
_POSTCODES_LISTED = 50
_FIRST_READ = 100  # orders, which is more than a host's page holds


class DeliveryList(Page):
    date: str
    revision: int  # of `date`
    deliveries: list[Delivery] | list[dict[str, Any]]  # the latter with `fields`
    note: str | None = None


class VehicleList(Page):
    vehicles: list[Vehicle]
    depots: list[Depot]
    zones: list[Zone] | None = None
    note: str | None = None


class WorkDate(NamedTuple):
    date: str
    deliveries: int
    unfinished: int
    sample: bool


@tool("Find deliveries")
def list_deliveries(
    desk: Desk,
    date: Date,
    status: BookingStatus | None = None,
    query: Text | None = None,
    limit: Positive | None = None,
    offset: Count = 0,
    until: Date | None = None,
    vehicle_id: Id | None = None,
    delivery_ids: list[Id] | None = None,
    fields: list[Id] | None = None,
    standing: bool = False,
) -> DeliveryList:
    """Find a date's orders, each with its customer, phone, status, vehicle, driver, ETA and attempts (why it
    failed).

    Args:
        status: pending: on no route. assigned: planned. in_transit: on the road
        query: Words in the id, customer, address, account, phone, email, notes or details
        until: Last date, to list several
        fields: To fit more in a page, such as customer, eta, window_end
        standing: List the standing orders instead
    """
    fields = fields and ["id" if name == "delivery_id" else name for name in fields]  # as other tools call it
    if standing:
        if status or until or vehicle_id:
            raise refusal({"standing": "cannot be combined with status, until or vehicle_id."})
        return _standing_orders(
            desk, date, found_standing_orders(desk, date, query, delivery_ids), fields, limit, offset
        )
    wanted = Wanted(date, until or date, status, vehicle_id, delivery_ids)
    _check(desk, wanted, fields or [])
    found = _found(desk, wanted, query)
    deliveries = _page(desk, found, offset, query)
    if fields is None:
        shown: list[Delivery] | list[dict[str, Any]] = fitting(desk, deliveries, limit)
    else:
        columns = {"id", "date", *fields} if until else {"id", *fields}
        shown = fitting(
            desk, (each.model_dump(include=columns, exclude_none=True) for each in deliveries), limit
        )
    note: str | None = None
    if not (found or until) and (query or delivery_ids) and (other := _nearest_match(desk, wanted, query)):
        note = Message(
            f"None on {date}, but some on {other}.", Next("see them", "list_deliveries", {"date": other})
        )
    elif not until and (lacking := what_is_lacking(desk, date)):
        note = lacking
    elif missing := set(delivery_ids or ()) - {name for _, name in found}:
        note = f"Not among these: {some(sorted(missing))}."
    return DeliveryList(
        date=date,
        revision=desk.revision(date),
        deliveries=shown,
        total=len(found),
        next_offset=next_offset(offset, len(shown), len(found)),
        note=note,
    )


def _standing_orders(
    desk: Desk, date: str, rows: list[StandingRow], fields: list[str] | None, limit: int | None, offset: int
) -> DeliveryList:
    rows.sort(key=lambda row: in_counting_order(row.id))
    page = fitting(desk, (standing_fields(row, fields) for row in rows[offset:]), limit)
    following = next_offset(offset, len(page), len(rows))
    return DeliveryList(
        date=date, revision=desk.revision(date), deliveries=page, total=len(rows), next_offset=following
    )


@tool("List vehicles, depots and zones")
def list_vehicles(
    desk: Desk,
    depot_id: Id | None = None,
    only_active: bool = False,
    date: Date | None = None,
    limit: Positive | None = None,
    offset: Count = 0,
) -> VehicleList:
    """Vehicles with driver, capacity and shift; also depots and zones.

    Args:
        date: For that date's drivers, shifts and availability
    """
    depots = all_depots(desk.db)
    if depot_id and depot_id not in depots:
        raise unknown("depot", depot_id, depots, "depot_id")
    day = date or desk.today()
    outages = {
        outage.vehicle_id: outage
        for outage in reversed(all_outages(desk.db))
        if outage.covers(date or max(day, outage.since))
    }
    rows = list((vehicles_on(desk.db, date) if date else all_vehicles(desk.db)).values())
    for index, row in enumerate(rows):
        outage = outages.get(row.id)
        if outage and (outage.until is None or outage.covers(day)):
            rows[index] = row._replace(active=False)
    rows = [row for row in rows if depot_id in (None, row.depot_id) and (row.active or not only_active)]
    rows.sort(key=lambda row: in_counting_order(row.id))
    bases = fitting(
        desk, (Depot.of(row) for row in depots.values() if depot_id in (None, row.id)), share=0.25
    )
    zones = all_zones(desk.db)
    areas = fitting(desk, (_in_brief(desk, Zone.of(row)) for row in zones.values()), share=0.15)
    vehicles = (Vehicle.of(row, outages.get(row.id), date) for row in rows[offset:])
    shown = fitting(desk, vehicles, limit, share=0.6 if zones else 0.75)
    notes = [f"{len(areas)} of {len(zones)} zones are shown."] * (len(areas) < len(zones))
    if not depot_id and len(bases) < len(depots):
        notes.append(f"{len(bases)} of {len(depots)} depots are shown. Give depot_id for another.")
    return VehicleList(
        vehicles=shown,
        depots=bases,
        zones=areas or None,
        total=len(rows),
        next_offset=next_offset(offset, len(shown), len(rows)),
        note=" ".join(notes) or None,
    )


def _in_brief(desk: Desk, zone: Zone) -> Zone:
    if desk.result_chars:
        zone.postcodes = capped(zone.postcodes, _POSTCODES_LISTED)
    return zone


def zone_outlines(desk: Desk) -> dict[str, list[Sequence[tuple[float, float]]]]:
    """By zone, the rings of its polygons as lat and lon."""
    zones = all_zones(desk.db).values()
    return {zone.id: [ring for rings in zone.polygons for ring in rings] for zone in zones if zone.polygons}


def described(desk: Desk, date: str, rows: Iterable[DeliveryRow]) -> Iterator[Delivery]:
    """Yield each stored order as of now, with the stop that shows how it stands."""
    plan, routes = get_plan(desk.db, date), routes_on(desk.db, date)
    present, settings = present_of(desk, date, plan), settings_on(desk, date, plan)
    estimates, rows = kept_estimates(desk, plan), list(rows)
    history = earlier_attempts(desk, rows)
    fixed = fixed_on(desk, date, [row for row in rows if row.has_range and row.unfinished])
    for row, stops in placed_now(desk, present, routes, rows):
        delivery = Delivery.of(row, minutes_at_door(row, estimates, settings), present.clock.date, stops)
        delivery.earlier_attempts = history.get(row.id)
        if row.id in fixed:
            delivery.date_fixed = True
        if delivery.vehicle_id:
            delivery.driver = routes[delivery.vehicle_id].vehicle.driver
        yield delivery


def work_dates(desk: Desk) -> list[WorkDate]:
    with desk.read():
        unfinished, samples = unfinished_by_date(desk.db), sample_dates(desk.db)
        counts = deliveries_by_date(desk.db)
    return [WorkDate(date, count, unfinished.get(date, 0), date in samples) for date, count in counts.items()]


def nearest_work_date(desk: Desk) -> str:
    """The next date with unfinished deliveries, else the latest before today. Sample days come last."""
    with desk.read():
        dates, samples, today = unfinished_dates(desk.db), sample_dates(desk.db), desk.today()
        dates = [date for date in dates if date not in samples] or dates
        upcoming = [date for date in dates if date >= today]
        return min(upcoming, default=None) or max(dates, default=None) or last_date(desk.db) or today


def _check(desk: Desk, wanted: Wanted, fields: list[str]) -> None:
    dates_until(wanted.first, wanted.last, MOST_DAYS)
    if wanted.vehicle_id and wanted.vehicle_id not in (vehicles := all_vehicles(desk.db)):
        raise unknown("vehicle", wanted.vehicle_id, vehicles, "vehicle_id")
    for name in fields:
        if name not in Delivery.model_fields:
            raise unknown("field", name, Delivery.model_fields, "fields")


def _found(desk: Desk, wanted: Wanted, query: str | None) -> list[tuple[str, str]]:
    """The date and id of each, by date."""
    words = fold(query or "").split()
    found = (
        (date, name)
        for date, name, text in _listed_now(desk, wanted, with_text=bool(words))
        if not words or all(map(fold(text).__contains__, words))
    )
    return sorted(found, key=itemgetter(0))


def _listed_now(desk: Desk, wanted: Wanted, *, with_text: bool) -> Iterable[tuple[str, str, str]]:
    """An order that is stored as assigned is in transit once the clock has put its parcel aboard."""
    if wanted.status not in ("assigned", "in_transit"):
        return listed(desk.db, wanted, with_text=with_text)
    in_transit = wanted.status == "in_transit"
    found = list(listed(desk.db, wanted, with_text=with_text)) if in_transit else []
    assigned = sorted(listed(desk.db, wanted._replace(status="assigned"), with_text=with_text))
    for date, group in groupby(assigned, itemgetter(0)):
        rows = list(group)
        gone = gone_in_transit(desk, date, [name for _, name, _ in rows])
        found += [row for row in rows if (row[1] in gone) == in_transit]
    return found


def _nearest_match(desk: Desk, wanted: Wanted, query: str | None) -> str | None:
    """Whoever asks after an order often does not know its date."""
    dates = (days_after(wanted.first, sign * days) for days in range(1, _NEARBY_DAYS + 1) for sign in (1, -1))
    return next((date for date in dates if _found(desk, wanted._replace(first=date, last=date), query)), None)


def _page(desk: Desk, found: list[tuple[str, str]], offset: int, query: str | None) -> Iterator[Delivery]:
    """Date by date, and only as far as it is read. An id that is the query comes first."""
    for date, keys in groupby(found, itemgetter(0)):
        ids = [name for _, name in keys]
        if offset < len(ids):
            ids.sort(key=lambda name: (name != query, in_counting_order(name), name))
            for batch in (ids[offset : offset + _FIRST_READ], ids[offset + _FIRST_READ :]):
                rows = {row.id: row for row in deliveries_on(desk.db, date, batch)}
                yield from described(desk, date, (rows[name] for name in batch)) if batch else ()
        offset = max(0, offset - len(ids))
