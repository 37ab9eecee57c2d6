"""A date's copies of its standing orders. Each is made once, and from then on is an order like any other."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from data.day.plans import get_plan
from data.records.deliveries import count_deliveries, deliveries_on, unfinished_dates
from data.records.fleet import all_depots, all_vehicles
from data.records.imports import imported_rows
from data.records.orders import DeliveryRow
from data.records.standing import StandingRow, awaited_on, count_due
from dispatch.core.dates import first_open_date
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.weekdays import code_on
from dispatch.core.wording import counted
from dispatch.places.address_book import look_up
from dispatch.places.folding import fold
from dispatch.records.identity import same_customer, same_door
from dispatch.records.messages import Say
from dispatch.records.order_places import unlocated_places


class Copies(NamedTuple):
    rows: list[DeliveryRow]
    standing_ids: list[str]  # also of those that the date has in another way
    notes: list[Message]


def awaited_orders(desk: Desk, date: str) -> list[StandingRow]:
    rows = awaited_on(desk.db, date, code_on(date))
    return rows if rows and _takes_more(desk, date) else []


def standing_orders_of(desk: Desk, date: str) -> list[DeliveryRow]:
    """Those that the date is to serve, whether it has been given them yet or not."""
    if not count_due(desk.db, date, code_on(date)):
        return []
    given = (row for row in deliveries_on(desk.db, date) if row.standing_id and not row.carried_from)
    return [*(row for row in given if row.unfinished), *(row.order for row in awaited_orders(desk, date))]


def count_awaited(desk: Desk, date: str) -> int:
    """How many planning would add."""
    with desk.read():
        if not count_due(desk.db, date, code_on(date), awaited=True):
            return 0
        awaited = awaited_orders(desk, date)
        return len(awaited) - len(_brought(desk, date, awaited, deliveries_on(desk.db, date)))


def _takes_more(desk: Desk, date: str) -> bool:
    """A past date that was planned is a record."""
    plan = get_plan(desk.db, date)
    return not plan or not (plan.closed or (plan.planned_revision and date < first_open_date(desk)))


def copies_of(desk: Desk, date: str, awaited: list[StandingRow], present: Collection[DeliveryRow]) -> Copies:
    brought = _brought(desk, date, awaited, present)
    wanted = [row.order for row in awaited if row.id not in brought]
    held = {row.id for row in present}
    taken = held | {order.id for order in wanted}
    rows = [
        order._replace(
            date=date, id=_free_id(order.id, taken) if order.id in held else order.id, standing_id=order.id
        )
        for order in wanted
    ]
    others = [row for row in present if row.carried_from or not row.standing_id]
    spoken_for = set(brought.values())
    others = [row for row in others if row.unfinished and row.id not in spoken_for]
    findings = {
        Say.BROUGHT_ALREADY: list(brought),
        Say.ID_TAKEN: [row.id for row in rows if row.id != row.standing_id],
        Say.SECOND_ORDER: [f"{copy.id} and {other.id}" for other, copy in doubles(others, rows)],
    }
    notes = [say(date=date, ids=some(ids)) for say, ids in findings.items() if ids]
    return Copies(_usable(desk, rows), [row.id for row in awaited], notes)


def doubles(
    orders: Iterable[DeliveryRow], standing: Iterable[DeliveryRow]
) -> Iterator[tuple[DeliveryRow, DeliveryRow]]:
    """Each order with each standing order for the same customer and door."""
    by_name = defaultdict(list)
    for order in orders:
        by_name[_name(order)].append(order)
    for copy in standing if by_name else ():
        for order in by_name.get(_name(copy), ()):
            if order.kind == copy.kind and _one_door(order, copy):
                yield order, copy


def _name(row: DeliveryRow) -> object:
    return fold(row.customer) if row.customer else (row.lat, row.lon) if row.lat else fold(row.address or "")


def _one_door(first: DeliveryRow, second: DeliveryRow) -> bool:
    if first.lat is not None and (first.lat, first.lon) == (second.lat, second.lon):
        return True
    return bool(same_door(first._asdict(), second._asdict()))


def _brought(
    desk: Desk, date: str, awaited: list[StandingRow], present: Iterable[DeliveryRow]
) -> dict[str, str]:
    """The order that each standing order already is, if any.

    That is one with its id, or a sheet's row for its customer and door. An order that was entered by itself
    for them is an extra one, unless it has the very same load.
    """
    own = {row.id: row for row in present if not (row.standing_id or row.carried_from or row.sample)}
    if not own:
        return {}
    brought = {row.id: row.id for row in awaited if row.id in own and _alike(row.order, own[row.id])}
    used, from_a_sheet = set(brought), imported_rows(desk.db, date)
    pairs = doubles(own.values(), (row.order for row in awaited if row.id not in brought))
    for order, standing in sorted(pairs, key=lambda pair: pair[0].windows != pair[1].windows):
        loads = {(each.weight_kg, each.units, each.amounts) for each in (order, standing)}
        is_it = order.order_key in from_a_sheet or (len(loads) == 1 and not order.promised)
        if is_it and order.id not in used and standing.id not in brought:
            brought[standing.id] = order.id
            used.add(order.id)
    return brought


def _alike(standing: DeliveryRow, order: DeliveryRow) -> bool:
    """Of two with one id. Sheets that count from 1 share ids by chance."""
    old, new = standing._asdict(), order._asdict()
    verdicts = same_customer(old, new), same_door(old, new)
    return verdicts[0] or False not in verdicts


def _free_id(standing_id: str, taken: set[str]) -> str:
    names = (f"{standing_id[:80]}-standing" + (f"-{number}" if number > 1 else "") for number in count(1))
    taken.add(name := next(name for name in names if name not in taken))
    return name


def _usable(desk: Desk, rows: list[DeliveryRow]) -> list[DeliveryRow]:
    """With the places that have been found since, and without a vehicle or depot that has gone."""
    vehicles, depots = all_vehicles(desk.db), all_depots(desk.db)
    lost = [(at, place) for at, row in enumerate(rows) if not row.located for place in unlocated_places(row)]
    matches = look_up(desk, (place.addressee(rows[at]) for at, place in lost)) if lost else {}
    for at, place in lost:
        if found := matches[place.addressee(rows[at])].sure:
            rows[at] = rows[at]._replace(**place.fields(found.point))
    for at, row in enumerate(rows):
        if row.pinned_vehicle_id and row.pinned_vehicle_id not in vehicles:
            rows[at] = row = row._replace(pinned_vehicle_id=None)
        if row.depot_id and row.depot_id not in depots:
            rows[at] = row._replace(depot_id=None)
    return rows


def what_is_lacking(desk: Desk, date: str) -> Message | None:
    """A note on a date that has yet to get its standing orders, or has no orders at all."""
    if awaited := count_awaited(desk, date):
        return Say.AWAITED(orders=counted(awaited, "standing order"))
    if count_deliveries(desk.db, date):
        return None
    dates = unfinished_dates(desk.db)
    return Message(
        "This date has no deliveries." + f" Unfinished ones are on {some(dates[::-1])}." * bool(dates)
    )
