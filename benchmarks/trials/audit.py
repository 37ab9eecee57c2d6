"""What must hold of a database whatever happened to its writers, asked of the file without the product."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

# Each query finds rows that should not exist.
_FAULTS = {
    "the file is damaged": "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    "a row refers to nothing": "SELECT * FROM pragma_foreign_key_check",
    "a delivery is on two routes": """
        SELECT date, delivery_id FROM stops WHERE delivery_id IS NOT NULL AND state != 'done'
        GROUP BY 1, 2 HAVING count(DISTINCT route_id) > 1 OR count(*) > count(DISTINCT kind)""",
    "a status disagrees with the routes": """
        SELECT date, id, status FROM bookings WHERE status IN ('pending', 'assigned')
        AND (status = 'assigned') != EXISTS (
            SELECT 1 FROM stops
            WHERE stops.date = bookings.date AND delivery_id = bookings.id AND state != 'done'
        )""",
    "a status disagrees with the attempts": """
        SELECT date, id, status FROM bookings d WHERE status IN ('delivered', 'failed') AND status IS NOT (
            SELECT status FROM attempts WHERE date = d.date AND delivery_id = d.id ORDER BY number DESC
        )""",
    "a route has a gap": "SELECT route_id FROM stops GROUP BY 1 HAVING max(position) != count(*)",
    "a revision has no event": """
        SELECT date FROM revisions
        WHERE revision != (SELECT count(*) FROM event_dates WHERE event_dates.date = revisions.date)""",
}


def ask(database: Path, query: str, *values: object) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(database, timeout=30)) as db:
        return db.execute(query, values).fetchall()


def faults_in(database: Path) -> list[str]:
    return [f"{fault}: {rows[:3]}" for fault, query in _FAULTS.items() if (rows := ask(database, query))]
