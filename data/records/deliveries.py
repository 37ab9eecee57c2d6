"""Reading and writing orders with their bookings and attempts. A date and an id name a booking."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import compress, count
from operator import attrgetter
from typing import Any

from data.records.orders import BOOKING_FIELDS, ORDER_FIELDS, AttemptRow, DeliveryRow
from data.store.connection import Database
from data.store.rows import IN_LIST, from_json, frozen, json_columns, put_columns, recoded, to_json, upsert

BOOKED = "bookings b CROSS JOIN orders o USING (order_key)"
UNFINISHED = "status IN ('pending', 'assigned', 'in_transit') AND carried_to IS NULL"

_DEFAULTS = {name: DeliveryRow._field_defaults[name] for name in ORDER_FIELDS}
_order_values = attrgetter(*ORDER_FIELDS)
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_JSON_COLUMNS = json_columns(DeliveryRow)[:-1]
_COLUMNS = [f"{'b' if name in BOOKING_FIELDS else 'o'}.{name}" for name in DeliveryRow._fields[:-1]]
# Most lists are empty, and NULL is quicker to fetch than a text.
_SELECT = "SELECT {}, b.as_it_was FROM {}".format(
    ", ".join(f"nullif({name}, '[]')" if at in _JSON_COLUMNS else name for at, name in enumerate(_COLUMNS)),
    BOOKED,
)
_ATTEMPT_JSON = json_columns(AttemptRow)
_ATTEMPT_KEY = ("date", "delivery_id", "number")
_USUAL = AttemptRow._fields.index("claimed_s")
_NOTHING_RARE = tuple(AttemptRow._field_defaults[name] for name in AttemptRow._fields[_USUAL:])
# Each column takes time to fetch, so the last ones, which few attempts have, come as one list or as NULL.
_AS_JSON = [f"json({name})" if at in _ATTEMPT_JSON else name for at, name in enumerate(AttemptRow._fields)]
_ATTEMPTS = f"""SELECT a.date, a.delivery_id, a.{", a.".join(AttemptRow._fields[:_USUAL])},
        iif(coalesce(claimed_s, cash_received) IS NULL AND collected = '[]' AND returned = '[]'
            AND NOT made_calls,
            NULL, json_array({", ".join(_AS_JSON[_USUAL:])}))
    FROM bookings b CROSS JOIN attempts a ON a.date = b.date AND a.delivery_id = b.id
    WHERE {{}} ORDER BY number"""


def deliveries_on(db: Database, date: str, ids: Iterable[str] | None = None) -> list[DeliveryRow]:
    """Return the date's orders, sorted by their ids as text."""
    if ids is None:
        return _select(db, "b.date = ?", date)
    return _select(db, f"b.date = ? AND b.id {IN_LIST}", date, json.dumps(list(ids)))


def without_a_point(db: Database, date: str) -> list[DeliveryRow]:
    """Return the date's open orders that have no point for their door, or none for their pickup."""
    lacking = "o.lat IS NULL OR (o.kind = 'shipment' AND o.pickup_lat IS NULL)"
    query = f"SELECT b.id FROM {BOOKED} WHERE b.date = ? AND {UNFINISHED} AND ({lacking})"
    return deliveries_on(db, date, [name for (name,) in db.execute(query, (date,))])


def deliveries_with_id(db: Database, delivery_id: str) -> list[DeliveryRow]:
    return _select(db, "b.id = ?", delivery_id)


def bookings_of(db: Database, order_keys: Iterable[str]) -> dict[str, list[DeliveryRow]]:
    """Return each order's bookings, the earliest first. The last one says how the order stands now."""
    bookings = defaultdict(list)
    for row in _select(db, f"b.order_key {IN_LIST}", json.dumps(list(order_keys))):
        bookings[row.order_key].append(row)
    return bookings


def bookings_with_ranges(db: Database, first: str, last: str) -> dict[str, list[DeliveryRow]]:
    """Like `bookings_of`, for the open orders whose range of dates, or whose date, meets this period."""
    query = f"""SELECT order_key FROM orders o INDEXED BY orders_by_range
        WHERE coalesce(earliest_date, latest_date) IS NOT NULL AND coalesce(latest_date, '9999') >= ?
        AND min(coalesce(earliest_date, ''), o.date) <= ?
        AND EXISTS (SELECT 1 FROM bookings WHERE date = o.date AND id = o.id AND {UNFINISHED})"""
    return bookings_of(db, (key for (key,) in db.execute(query, (first, last))))


def has_ranges_since(db: Database, date: str) -> bool:
    query = """SELECT 1 FROM orders INDEXED BY orders_by_range
        WHERE coalesce(earliest_date, latest_date) IS NOT NULL AND coalesce(latest_date, '9999') >= :date
        AND coalesce(latest_date, date) >= :date"""
    return db.execute(query, {"date": date}).fetchone() is not None


def orders_with_ranges(db: Database, ids: list[str]) -> list[DeliveryRow]:
    """Return the latest booking of each order with a range of dates whose own id is one of these."""
    query = f"""SELECT order_key FROM orders o INDEXED BY orders_by_range
        WHERE coalesce(earliest_date, latest_date) IS NOT NULL
        AND (SELECT coalesce(own_id, id) FROM bookings WHERE date = o.date AND id = o.id) {IN_LIST}"""
    keys = [key for (key,) in db.execute(query, (json.dumps(ids),))]
    return [bookings[-1] for bookings in bookings_of(db, keys).values()] if keys else []


def open_orders_with_ids(db: Database, ids: list[str]) -> list[DeliveryRow]:
    query = (
        f"SELECT order_key FROM bookings INDEXED BY bookings_unfinished WHERE {UNFINISHED} AND id {IN_LIST}"
    )
    keys = [key for (key,) in db.execute(query, (json.dumps(ids),))] if ids else []
    return [bookings[-1] for bookings in bookings_of(db, keys).values()] if keys else []


def ids_beginning_with(db: Database, prefix: str) -> set[str]:
    """Return those of the orders of all dates."""
    query = "SELECT id FROM bookings WHERE id BETWEEN :prefix AND :prefix || char(1114111)"
    return {name for (name,) in db.execute(query, {"prefix": prefix})}


def order_keys(db: Database, date: str, ids: Iterable[str]) -> dict[str, str]:
    """Return the keys of these orders of the date, by id."""
    query = f"SELECT id, order_key FROM bookings WHERE date = ? AND id {IN_LIST}"
    return dict(db.execute(query, (date, json.dumps(list(ids)))))


def keys_of_parts(db: Database, date: str) -> list[str]:
    """Return the keys of the parts that were split off on that date, wherever they are now."""
    query = """SELECT order_key FROM orders  -- a key begins with the order's first date
        WHERE order_key BETWEEN :date AND :date || char(1114111) AND part_of IS NOT NULL"""
    return [key for (key,) in db.execute(query, {"date": date})]


def delivery_ids(db: Database, date: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT id FROM bookings WHERE date = ?", (date,))]


def count_deliveries(db: Database, date: str) -> int:
    return int(db.execute("SELECT count(*) FROM bookings WHERE date = ?", (date,)).fetchone()[0])


def unfinished_dates(db: Database) -> list[str]:
    query = f"SELECT DISTINCT date FROM bookings INDEXED BY bookings_unfinished WHERE {UNFINISHED}"
    return sorted(row[0] for row in db.execute(query))


def order_points(db: Database, finished_since: str | None = None) -> list[tuple[str, float, float]]:
    """Return the id, lat and lon of each door and pickup of the open orders, and of those since that date."""
    keys = f"SELECT order_key FROM bookings INDEXED BY bookings_unfinished WHERE {UNFINISHED} AND NOT sample"
    keys += " UNION SELECT order_key FROM bookings WHERE date >= ? AND NOT sample"
    query = f"SELECT id, lat, lon, pickup_lat, pickup_lon FROM orders WHERE order_key IN ({keys})"
    rows = db.execute(f"{query} ORDER BY date, id", (finished_since,))
    return [(name, *point) for name, *ends in rows for point in (ends[:2], ends[2:]) if None not in point]


def deliveries_by_date(db: Database) -> dict[str, int]:
    return dict(db.execute("SELECT date, count(*) FROM bookings GROUP BY date ORDER BY date"))


def unfinished_by_date(db: Database) -> dict[str, int]:
    table = "bookings INDEXED BY bookings_unfinished"
    return dict(db.execute(f"SELECT date, count(*) FROM {table} WHERE {UNFINISHED} GROUP BY date"))


def last_date(db: Database) -> str | None:
    date: str | None = db.execute("SELECT max(date) FROM bookings").fetchone()[0]
    return date


def put_deliveries(db: Database, rows: Iterable[DeliveryRow]) -> None:
    """Add the rows, or overwrite those of the same date and id.

    A row that has gone on to another date no longer speaks for its order. Its booking keeps a note of what
    the order was, so that the date goes on listing it as it ended there.
    """
    if not (rows := list(rows)):
        return
    columns: dict[str, Sequence[Any]] = dict(zip(DeliveryRow._fields, zip(*rows, strict=True), strict=True))
    columns["order_key"] = _order_keys_for(db, rows)
    columns["as_it_was"] = [row.carried_to and order_text(row) for row in rows]
    latest = [not row.carried_to for row in rows]
    orders = {name: columns[name] for name in ("order_key", "date", "id", *ORDER_FIELDS)}
    if not all(latest):
        orders = {name: list(compress(values, latest)) for name, values in orders.items()}
    put_columns(db, "orders", orders, ("order_key",), _DEFAULTS)
    bookings = {name: columns[name] for name in (*BOOKING_FIELDS, "as_it_was")}
    put_columns(db, "bookings", bookings, ("date", "id"), DeliveryRow._field_defaults | {"as_it_was": None})
    db.executemany(
        upsert("attempts", (*_ATTEMPT_KEY, *AttemptRow._fields), _ATTEMPT_KEY),
        (
            (row.date, row.id, n, *recoded(attempt, _ATTEMPT_JSON, to_json))
            for row in rows
            for n, attempt in enumerate(row.attempts, 1)
        ),
    )


def delete_deliveries(db: Database, date: str, ids: Iterable[str]) -> None:
    """Delete these bookings, and each order that is left without any."""
    query = f"DELETE FROM bookings WHERE date = ? AND id {IN_LIST} RETURNING order_key"
    keys = [key for (key,) in db.execute(query, (date, json.dumps(list(ids)))).fetchall()]
    unbooked = "NOT EXISTS (SELECT 1 FROM bookings WHERE order_key = orders.order_key)"
    db.execute(f"DELETE FROM orders WHERE order_key {IN_LIST} AND {unbooked}", (json.dumps(keys),))


def order_text(row: DeliveryRow) -> str:
    """Return what the order is as JSON, leaving out the fields that are at their defaults."""
    fields = zip(_DEFAULTS.items(), _order_values(row), strict=True)
    return _to_json({name: value for (name, default), value in fields if value != default})


def order_fields(text: str) -> dict[str, Any]:
    """Read the fields that `order_text` wrote."""
    return {name: frozen(value) for name, value in json.loads(text).items()}


def _order_keys_for(db: Database, rows: list[DeliveryRow]) -> list[str]:
    """Return each row's key. One that has none gets that of its stored booking, or else a new one."""
    keyless = [row for row in rows if not row.order_key]
    dates = {row.date for row in keyless}
    stored = {date: order_keys(db, date, (row.id for row in keyless if row.date == date)) for date in dates}

    def key_for(row: DeliveryRow) -> str:
        query = "SELECT 1 FROM orders WHERE order_key = ?"
        free = (key for key in _keys_for(row) if not db.execute(query, (key,)).fetchone())
        return stored[row.date].get(row.id) or next(free)

    return [row.order_key or key_for(row) for row in rows]


def _keys_for(row: DeliveryRow) -> Iterator[str]:
    """Yield keys that follow from the order's first date, id, customer and door.

    An order that is undone and made again thus gets its key back, and the link that was sent still works.
    Another customer's order under the same id does not. The date keeps a day's orders together in the file.
    """
    door = row.address or (row.lat, row.lon)
    for number in count():
        digest = blake2b(repr((row.id, row.customer, door, number)).encode(), digest_size=6)
        yield f"{row.date}:{digest.hexdigest()}"


def _select(db: Database, condition: str, *values: Any) -> list[DeliveryRow]:
    attempts: dict[tuple[str, str], tuple[AttemptRow, ...]] = defaultdict(tuple)
    for row in db.execute(_ATTEMPTS.format(condition), values):
        rare = from_json(row[-1]) if row[-1] else _NOTHING_RARE
        attempts[row[:2]] += (tuple.__new__(AttemptRow, row[2:-1] + rare),)
    found = []
    for row in db.execute(f"{_SELECT} WHERE {condition} ORDER BY b.date, b.id", values):
        fields = list(row)
        for column in _JSON_COLUMNS:
            fields[column] = from_json(text) if (text := row[column]) else ()
        as_it_was, fields[-1] = fields[-1], attempts.get(row[:2], ())
        delivery = tuple.__new__(DeliveryRow, fields)
        found.append(delivery._replace(**_DEFAULTS | order_fields(as_it_was)) if as_it_was else delivery)
    return found


def delete_attempts_after(db: Database, date: str, delivery_id: str, kept: int) -> None:
    """Delete all but the order's first `kept` attempts on that date."""
    query = "DELETE FROM attempts WHERE date = ? AND delivery_id = ? AND number > ?"
    db.execute(query, (date, delivery_id, kept))
