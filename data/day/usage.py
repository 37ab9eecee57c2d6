"""How plans use the records, as far as listing, changing and removing records needs to know."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from data.records.orders import DeliveryRow
from data.store.connection import Database
from data.store.rows import IN_LIST


class Placement(NamedTuple):
    """One stop of a delivery."""

    route_id: str
    vehicle_id: str
    position: int
    eta: int
    kind: str
    attempt: int | None  # its number, once the stop is done


def placements(db: Database, date: str, delivery_ids: Iterable[str]) -> dict[str, list[Placement]]:
    """Return the stored stops of these orders, by order."""
    rows = db.execute(
        f"""SELECT delivery_id, route_id, vehicle_id, position, eta_s, kind, attempt
            FROM stops INDEXED BY stops_by_delivery JOIN routes ON routes.id = route_id
            WHERE stops.date = ? AND delivery_id {IN_LIST} ORDER BY route_id, position""",
        (date, json.dumps(list(delivery_ids))),
    )
    placed = defaultdict(list)
    for row in rows:
        placed[row[0]].append(Placement._make(row[1:]))
    return placed


def current_stop(row: DeliveryRow, stops: Sequence[Placement]) -> Placement | None:
    """The one that shows how the delivery stands: its last open stop, or that of its outcome."""
    return next((stop for stop in reversed(stops) if row.is_at(stop.attempt)), None)


def delete_plan(db: Database, date: str) -> None:
    db.execute("DELETE FROM plans WHERE date = ?", (date,))


def dates_using_vehicle(db: Database, vehicle_id: str) -> list[str]:
    """Where it has stops or hands parcels over, or a delivery is pinned to it or aboard it."""
    rows = db.execute(
        """SELECT date FROM routes
               WHERE vehicle_id = :id AND EXISTS (SELECT 1 FROM stops WHERE route_id = routes.id)
           UNION SELECT date FROM stops WHERE source_id = :id AND kind = 'handover'
           UNION SELECT date FROM orders WHERE pinned_vehicle_id = :id
           UNION SELECT date FROM bookings WHERE aboard_vehicle_id = :id""",
        {"id": vehicle_id},
    )
    return sorted(row[0] for row in rows)


def dates_using_depot(db: Database, depot_id: str) -> list[str]:
    """Where a route starts or loads at it, or a delivery is tied to it."""
    rows = db.execute(
        """SELECT date FROM routes WHERE depot_id = :id
           UNION SELECT date FROM stops WHERE source_id = :id AND kind = 'load'
           UNION SELECT date FROM orders WHERE depot_id = :id""",
        {"id": depot_id},
    )
    return sorted(row[0] for row in rows)
