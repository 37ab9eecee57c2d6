"""What recent dates show: which were worked, who drove to which door, and who the customers are."""

from typing import NamedTuple

from data.records.deliveries import BOOKED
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
    stops = """SELECT o.lat, o.lon, coalesce(o.customer, ''), o.address FROM stops s
        LEFT JOIN bookings b ON b.date = s.date AND b.id = s.delivery_id LEFT JOIN orders o USING (order_key)
        WHERE route_id = ? AND (s.kind = 'load' OR (o.lat IS NOT NULL AND NOT b.sample)) ORDER BY position"""
    return {
        Round(*who): [None if door[0] is None else door for door in db.execute(stops, (route_id,))]
        for route_id, *who in db.execute(routes, (date,)).fetchall()
    }


def wishes_on(db: Database, date: str) -> set[tuple[str | None, str | None, str]]:
    """The customer, address and preferred vehicle of each order that has one."""
    query = f"""SELECT customer, address, preferred_vehicle_id FROM {BOOKED}
        WHERE b.date = ? AND preferred_vehicle_id IS NOT NULL"""
    return set(db.execute(query, (date,)))


def has_own_orders(db: Database, date: str) -> bool:
    """Others than those that were carried to it, or called off."""
    query = """SELECT 1 FROM bookings
        WHERE date = ? AND carried_from IS NULL AND NOT sample AND status NOT IN ('cancelled', 'moved')
        LIMIT 1"""
    return db.execute(query, (date,)).fetchone() is not None


def is_mostly_standing(db: Database, date: str) -> bool:
    """Whether standing orders make up more than half of the date's orders."""
    query = f"SELECT 2 * count(standing_id) > count(*) FROM {BOOKED} WHERE b.date = ?"
    return bool(db.execute(query, (date,)).fetchone()[0])


def latest_by_customer(db: Database, most: int) -> list[tuple[str, str, str]]:
    """The name, date and id of each customer's last order, among the `most` latest orders."""
    query = f"""SELECT customer, max(date), id FROM (
        SELECT customer, b.date, b.id FROM {BOOKED} WHERE NOT sample ORDER BY b.date DESC LIMIT ?
    ) WHERE customer IS NOT NULL GROUP BY customer ORDER BY 2 DESC"""
    return db.execute(query, (most,)).fetchall()
