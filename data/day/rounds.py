"""What recent dates show: which were worked, who drove to which door, and who the customers are."""

from typing import NamedTuple

from data.store.connection import Database


class Round(NamedTuple):
    """Who drove a route."""

    vehicle_id: str
    driver: str | None


Door = tuple[float, float, str, str | None]  # a point, its customer and its address


def dates_planned(db: Database, first: str, before: str) -> list[str]:
    """Those with routes, the latest first."""
    query = "SELECT DISTINCT date FROM routes WHERE date >= ? AND date < ? ORDER BY date DESC"
    return [row[0] for row in db.execute(query, (first, before))]


def rounds_on(db: Database, date: str) -> dict[Round, list[Door | None]]:
    """Each route's doors in their order, with None for a loading. The sample is no history."""
    routes = "SELECT id, vehicle_id, json_extract(vehicle, '$.driver') FROM routes WHERE date = ?"
    stops = """SELECT d.lat, d.lon, coalesce(d.customer, ''), d.address FROM stops s
        LEFT JOIN deliveries d ON d.date = s.date AND d.id = s.delivery_id
        WHERE route_id = ? AND (s.kind = 'load' OR (d.lat IS NOT NULL AND NOT d.sample)) ORDER BY position"""
    return {
        Round(*who): [None if door[0] is None else door for door in db.execute(stops, (route_id,))]
        for route_id, *who in db.execute(routes, (date,)).fetchall()
    }


def wishes_on(db: Database, date: str) -> set[tuple[str | None, str | None, str]]:
    """The customer, address and preferred vehicle of each order that has one."""
    query = """SELECT customer, address, preferred_vehicle_id FROM deliveries
        WHERE date = ? AND preferred_vehicle_id IS NOT NULL"""
    return set(db.execute(query, (date,)))


def has_own_orders(db: Database, date: str) -> bool:
    """Others than those that were carried to it, or called off."""
    query = """SELECT 1 FROM deliveries
        WHERE date = ? AND carried_from IS NULL AND NOT sample AND status != 'cancelled' LIMIT 1"""
    return db.execute(query, (date,)).fetchone() is not None


def latest_by_customer(db: Database, most: int) -> list[tuple[str, str, str]]:
    """The name, date and id of each customer's last order, among the `most` latest orders."""
    query = """SELECT customer, max(date), id FROM (
        SELECT customer, date, id FROM deliveries WHERE NOT sample ORDER BY date DESC LIMIT ?
    ) WHERE customer IS NOT NULL GROUP BY customer ORDER BY 2 DESC"""
    return db.execute(query, (most,)).fetchall()
