"""Sums over the recorded deliveries and routes, from which every figure is computed."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

from data.store.connection import Database

Grouping = Literal["depot", "vehicle", "account"]


class Selection(NamedTuple):
    first: str
    last: str
    depot_id: str | None = None
    vehicle_id: str | None = None
    accounts: tuple[str, ...] | None = None  # the spellings of one account


class Tally(NamedTuple):
    """Every field adds up over dates and groups. An account has its orders' share of a route."""

    orders: int = 0  # not cancelled
    delivered: int = 0
    failed: int = 0
    timed: int = 0  # delivered within or after a window, at a time that was not assumed
    late: int = 0  # of those
    assumed: int = 0  # delivered with a window, but at an assumed time
    planned: int = 0  # on a date that has a plan
    unassigned: int = 0
    routed: int = 0  # on a route, with however many stops
    foretold: int = 0  # delivered at the first try and a true time, with an ETA from before the vehicle left
    eta_error_s: float = 0  # of those, early or late
    priced: int = 0  # delivered, with a revenue
    revenue_cents: float = 0  # of what their customers took
    paid: int = 0  # delivered, with cash that was due or received
    cash_cents: float = 0
    assumed_cents: float = 0  # of that cash, what nobody has reported
    routes: float = 0
    metres: float = 0
    seconds: float = 0
    limited_routes: float = 0  # whose vehicle has a capacity
    fullness: float = 0  # of those, each from 0 to 1
    cost: float = 0
    default_routes: float = 0  # whose cost rests on a default rate
    forecast_s: float = 0  # the work that was planned, of routes whose last stop has a true time
    worked_s: float = 0  # and what it came to


class Entry(NamedTuple):
    """A part of one date's tally."""

    date: str
    group: str | None
    carried_to: str | None  # the date on which these orders count again
    tally: Tally


_ORDER_FIELDS = Tally._fields.index("routes")
# An order counts for the vehicle that delivered it, or else for that of its open stop or its last attempt.
_VEHICLE = """coalesce(a.vehicle_id, (
    SELECT vehicle_id FROM stops s CROSS JOIN routes ON routes.id = route_id
    WHERE s.date = d.date AND delivery_id = d.id ORDER BY state = 'done', attempt DESC LIMIT 1))"""
# An order's row is wide, so it is read only where it is needed.
_OF_ORDER = "(SELECT {} FROM orders WHERE order_key = d.order_key)".format
_FIRST_VISIT = f"(a.number = 1 OR (a.number = 2 AND {_OF_ORDER('kind')} = 'shipment'))"
_ETA_ERROR = f"""iif(a.time_source != 'assumed' AND {_FIRST_VISIT}, (
    SELECT abs(coalesce(max(a.arrived_s, opens_s), a.finished_s - departure_s + eta_s) - eta_s)
    FROM forecasts WHERE date = d.date AND delivery_id = d.id
        AND (kind = 'delivery' OR a.number = 1)), NULL)"""
_FORECAST_WORK = """iif((
    SELECT time_source FROM stops s LEFT JOIN attempts a
        ON a.date = s.date AND a.delivery_id = s.delivery_id AND number = s.attempt
    WHERE route_id = routes.id AND s.delivery_id NOT NULL ORDER BY position DESC
    ) != 'assumed' AND NOT stranded,
    (SELECT eta_s FROM forecasts WHERE route_id = routes.id ORDER BY position DESC)
    - (SELECT eta_s FROM forecasts WHERE route_id = routes.id AND position = 0), NULL)"""
_REVENUE = _OF_ORDER("round(100 * revenue) - round(round(100 * revenue) * a.returned_share)")
_CASH_DUE = f"iif(a.status NOT NULL, {_OF_ORDER('round(100 * cash)')}, NULL)"
_HAS_MONEY = (
    "SELECT 1 FROM orders WHERE coalesce(cash, revenue) IS NOT NULL AND date BETWEEN :first AND :last"
)
_ORDER_GROUPS = {
    "depot": f"""coalesce(
        (SELECT depot_id FROM routes WHERE date = d.date AND vehicle_id = {_VEHICLE}),
        {_OF_ORDER("depot_id")})""",
    "vehicle": _VEHICLE,
    "account": _OF_ORDER("account"),
}
_ROUTE_GROUPS = {"depot": "depot_id", "vehicle": "vehicle_id", "account": "account"}
_WHOLE_ROUTES = "SELECT *, NULL AS account, 1.0 AS share FROM routes WHERE date BETWEEN :first AND :last"
_ROUTES_BY_ACCOUNT = """
    SELECT routes.*, account, coalesce(share, 1) AS share FROM (
        SELECT id, account, 1.0 * orders / sum(orders) OVER (PARTITION BY id) AS share FROM (
            SELECT r.id, o.account, count(DISTINCT d.id) AS orders FROM routes r
            LEFT JOIN stops s ON s.route_id = r.id AND s.delivery_id IS NOT NULL
            LEFT JOIN bookings d ON d.date = s.date AND d.id = s.delivery_id
            LEFT JOIN orders o USING (order_key)
            WHERE r.date BETWEEN :first AND :last GROUP BY r.id, o.account))
    CROSS JOIN routes USING (id)"""


def tallies(db: Database, chosen: Selection, by: Grouping | None = None) -> Iterator[Entry]:
    """The same date and group may have several entries."""
    values = chosen._asdict() | {"accounts": json.dumps(chosen.accounts)}
    has_money = db.execute(_HAS_MONEY, values).fetchone() is not None
    for date, group, carried_to, *counts in db.execute(_orders_sql(chosen, by, has_money), values):
        yield Entry(date, group, carried_to, Tally(*counts))
    for date, group, *sums in db.execute(_routes_sql(chosen, by), values):
        yield Entry(date, group, None, Tally._make([0] * _ORDER_FIELDS + sums))


def _orders_sql(chosen: Selection, by: Grouping | None, has_money: bool) -> str:
    """The LIMIT keeps SQLite from merging the two queries, which would work out each ETA's error twice."""
    has_a_window = _OF_ORDER("windows != '[]'")
    revenue, cash_due = (_REVENUE, _CASH_DUE) if has_money else ("NULL", "NULL")
    has_a_stop = "EXISTS (SELECT 1 FROM stops WHERE date = d.date AND delivery_id = d.id)"
    return f"""
        SELECT date, name, carried_to, count(*), sum(status = 'delivered'), sum(status = 'failed'),
            count(late_s), count(nullif(late_s, 0)), sum(assumed),
            count(*) * (date IN (SELECT date FROM plans)),
            sum(status = 'pending') * (date IN (SELECT date FROM plans)),
            sum(routed), count(eta_error_s), total(eta_error_s),
            count(revenue), total(revenue), count(coalesce(received, due)), total(coalesce(received, due)),
            total(iif(received IS NULL, due, 0))
        FROM (
            SELECT d.date, {_ORDER_GROUPS[by] if by else "NULL"} AS name, d.carried_to, d.status, a.late_s,
                iif(a.time_source = 'assumed' AND a.finished_s NOT NULL, {has_a_window}, 0) AS assumed,
                iif(a.vehicle_id NOT NULL, 1, {has_a_stop}) AS routed,
                {_ETA_ERROR} AS eta_error_s,
                {revenue} AS revenue, {cash_due} AS due, round(100 * a.cash_received) AS received
            FROM bookings d
            LEFT JOIN attempts a ON a.date = d.date AND a.delivery_id = d.id AND a.status = 'delivered'
            WHERE d.date BETWEEN :first AND :last AND d.status NOT IN ('cancelled', 'moved')
                {_only(chosen, _ORDER_GROUPS)}
            LIMIT -1)
        GROUP BY 1, 2, 3"""


def _routes_sql(chosen: Selection, by: Grouping | None) -> str:
    return f"""
        SELECT date, {_ROUTE_GROUPS[by] if by else "NULL"},
            total(share), total(share * distance_m), total(share * (return_s - begin_s)),
            total(share * (fullness IS NOT NULL)), total(share * fullness),
            total(share * cost), total(share * default_rates),
            total(share * {_FORECAST_WORK}), total(share * (return_s - begin_s) * ({_FORECAST_WORK} NOT NULL))
        FROM ({_ROUTES_BY_ACCOUNT if chosen.accounts or by == "account" else _WHOLE_ROUTES}) routes
        WHERE true {_only(chosen, _ROUTE_GROUPS)}
        GROUP BY 1, 2"""


def _only(chosen: Selection, columns: dict[str, str]) -> str:
    conditions = {
        f"AND {columns['depot']} = :depot_id": chosen.depot_id,
        f"AND {columns['vehicle']} = :vehicle_id": chosen.vehicle_id,
        f"AND {columns['account']} IN (SELECT value FROM json_each(:accounts))": chosen.accounts,
    }
    return " ".join(condition for condition, asked in conditions.items() if asked)
