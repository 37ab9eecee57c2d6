"""The sheets that went out, and what a route's sheet would say now."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from data.office.events import DRIVER_REPORT
from data.records.fields import Field
from data.records.fleet import VEHICLE_DECLARATIONS
from data.records.orders import ORDER_DECLARATIONS, DeliveryRow
from data.store.connection import Database
from data.store.rows import IN_LIST, from_json, json_columns

# A sheet has a place of its own for these fields. Sheets that went out are compared by these values in this
# order, so neither may change. Any other field that is declared `on_sheet` follows them, unless it is empty.
_PLACED_OF_VEHICLE = {name: f"json_extract(vehicle, '$.{name}')" for name in ("driver", "returns_to_depot")}
_PLACED_OF_ORDER = {
    **{name: f"o.{name}" for name in ("address", "customer", "phone", "notes", "windows", "skills")},
    "weight_kg": "CAST(o.weight_kg * 1000 AS INTEGER)",
    **{name: f"o.{name}" for name in ("units", "amounts", "collect", "details")},
    **{name: f"o.{name}" for name in ("pickup_address", "pickup_windows", "kind")},
    "ready_at": "iif(s.kind = 'pickup', o.ready_at, NULL)",
}


def _further(declarations: Mapping[str, Field], placed: Collection[str]) -> list[Field]:
    return [field for name, field in declarations.items() if field.on_sheet and name not in placed]


FURTHER_OF_VEHICLE = _further(VEHICLE_DECLARATIONS, _PLACED_OF_VEHICLE)
FURTHER_OF_ORDER = _further(ORDER_DECLARATIONS, _PLACED_OF_ORDER)
_JSON_FIELDS = {DeliveryRow._fields[at] for at in json_columns(DeliveryRow)}


def _appended(fields: Iterable[Field], column: str) -> str:
    """Return SQL that adds a line for each field that is not at its default. `column` has `{}` for a name."""
    return "".join(
        f" || ifnull('\n{field.name}=' || nullif({column.format(field.name)}, {_literal(field.default)}), '')"
        for field in fields
    )


def _literal(default: object) -> str:
    """Return a field's default as SQL."""
    return "NULL" if default is None else "'[]'" if default == () else repr(default)


_INSTRUCTIONS = f"""
    SELECT 0, 'route', 0, departure_s / 60, json_array(
        {", ".join(_PLACED_OF_VEHICLE.values())},
        CAST(start_lat * 1e6 AS INTEGER), CAST(start_lon * 1e6 AS INTEGER),
        CAST(json_extract(vehicle, '$.end_lat') * 1e6 AS INTEGER),
        CAST(json_extract(vehicle, '$.end_lon') * 1e6 AS INTEGER),
        coalesce(json_extract(depot, '$.name'), depot_id),
        CAST(json_extract(depot, '$.lat') * 1e6 AS INTEGER),
        CAST(json_extract(depot, '$.lon') * 1e6 AS INTEGER)
    ){_appended(FURTHER_OF_VEHICLE, "json_extract(vehicle, '$.{}')")}
    FROM routes WHERE date = :date AND vehicle_id = :vehicle_id
    UNION ALL
    SELECT s.position, s.kind || coalesce(' ' || s.delivery_id, ' ' || s.source_id, ''),
        s.state = 'done', s.eta_s / 60, json_array(
            CAST(s.lat * 1e6 AS INTEGER), CAST(s.lon * 1e6 AS INTEGER), s.trip,
            {", ".join(_PLACED_OF_ORDER.values())}
        ){_appended(FURTHER_OF_ORDER, "o.{}")}
    FROM routes r JOIN stops s ON s.route_id = r.id
    LEFT JOIN bookings b ON b.date = s.date AND b.id = s.delivery_id LEFT JOIN orders o USING (order_key)
    WHERE r.date = :date AND r.vehicle_id = :vehicle_id"""


class Instruction(NamedTuple):
    """A line of a sheet. Position 0 is its heading."""

    position: int
    subject: str  # the kind of stop, and its order or source
    done: bool
    minute: int
    text: str  # all else that the line tells the driver, for comparing and for `order_as_told`


def without_trip(text: str) -> list[str]:
    """Return the parts of a stop's text but for the number of its trip, which is the third."""
    parts = text.split(",", 3)
    return parts[:2] + parts[3:]


def order_as_told(text: str) -> tuple[tuple[float, float], dict[str, Any]]:
    """Return the place that the text of a stop's line names, and the fields of its order."""
    placed, *further = text.split("\n")
    lat, lon, _trip, *values = json.loads(placed)
    fields = dict(zip(_PLACED_OF_ORDER, values, strict=False))
    fields["weight_kg"] = fields["weight_kg"] and fields["weight_kg"] / 1000
    fields |= {field.name: field.default for field in FURTHER_OF_ORDER}
    for name, _, value in (line.partition("=") for line in further):
        fields[name] = value if name in _JSON_FIELDS or value.isalpha() else json.loads(value)
    decoded = {name: from_json(value) for name, value in fields.items() if name in _JSON_FIELDS and value}
    return (lat / 1e6, lon / 1e6), fields | decoded


def issues_on(db: Database, date: str) -> dict[str, int]:
    """By vehicle, how often its sheet went out."""
    return dict(db.execute("SELECT vehicle_id, issue FROM sheets WHERE date = ?", (date,)))


def printed(db: Database, date: str, vehicle_ids: Iterable[str]) -> dict[str, list[Instruction]]:
    query = f"SELECT vehicle_id, instructions FROM sheets WHERE date = ? AND vehicle_id {IN_LIST}"
    rows = db.execute(query, (date, json.dumps(list(vehicle_ids))))
    return {vehicle_id: _in_order(json.loads(lines)) for vehicle_id, lines in rows}


def instructions(db: Database, date: str, vehicle_ids: Iterable[str]) -> dict[str, list[Instruction]]:
    """Return what each route's sheet would now tell its driver: a heading, and a line for each stop."""
    return {
        each: _in_order(db.execute(_INSTRUCTIONS, {"date": date, "vehicle_id": each})) for each in vehicle_ids
    }


def _in_order(lines: Iterable[Sequence[object]]) -> list[Instruction]:
    return sorted([tuple.__new__(Instruction, line) for line in lines])


def lapsed(db: Database, date: str, lines: Iterable[Instruction]) -> set[str]:
    """The subjects that fell away with a failed pickup, which the driver who tried it need not be told."""
    visited = (line.subject.partition(" ") for line in lines if line.done)
    ids = [name for kind, _, name in visited if kind == "pickup"]
    query = f"SELECT 'delivery ' || id FROM bookings WHERE date = ? AND status = 'failed' AND id {IN_LIST}"
    return {subject for (subject,) in db.execute(query, (date, json.dumps(ids)))} if ids else set()


def issue(db: Database, date: str, sheets: Mapping[str, Sequence[Instruction]], host: str | None) -> None:
    db.executemany(
        """INSERT INTO sheets (date, vehicle_id, issue, instructions, after_event, host)
           VALUES (?, ?, 1, ?, (SELECT coalesce(max(id), 0) FROM events), ?)
           ON CONFLICT DO UPDATE SET issue = issue + 1, instructions = excluded.instructions,
               after_event = excluded.after_event, host = excluded.host""",
        ((date, vehicle_id, json.dumps(lines), host) for vehicle_id, lines in sheets.items()),
    )


def issued_last(db: Database, host: str | None) -> list[str]:
    """The routes whose sheets this host, or the dispatcher, has issued since the last change at a desk."""
    query = """SELECT date || '-' || vehicle_id FROM sheets
        WHERE host IS ? AND after_event >= (SELECT max(id) FROM events WHERE tool != ?)"""
    return [row[0] for row in db.execute(query, (host, DRIVER_REPORT))]
