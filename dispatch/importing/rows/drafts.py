"""A row's values put together as the fields of one record."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from dispatch.clock import to_clock
from dispatch.importing.columns.layout import Column
from dispatch.importing.columns.table import Table
from dispatch.importing.files.grid import Row
from dispatch.importing.questions import Answers
from dispatch.importing.rows.cells import WAITING, CellReader, Moment, Unreadable
from dispatch.importing.values.times import DAY, Clock, Span, span
from dispatch.importing.vocabulary import Kind
from dispatch.places.coordinates import Point

ADDRESS_PARTS = ("address", "house_number", "address2", "postcode", "city", "region")


@dataclass(slots=True)
class Draft:
    """A record on its way in. An empty cell is None; a field that the table lacks is absent."""

    row: Row
    fields: dict[str, Any]
    faults: dict[str, str]  # causes by field; "" is the row as a whole
    waiting: bool = False  # for the answer to a question
    dated: bool = False  # the row gives its own date
    order_id: str | None = None  # what it is stored under, once that is known
    items: list["Draft"] = field(default_factory=list)  # the later rows of the same order

    @property
    def point(self) -> Point | None:
        lat, lon = self.fields.get("lat"), self.fields.get("lon")
        return None if lat is None or lon is None else (lat, lon)

    @property
    def sound(self) -> bool:
        return not self.faults and not self.waiting


def draft_records(table: Table, kind: Kind, columns: list[Column], answers: Answers) -> list[Draft]:
    reader = CellReader(columns, table.grid.separator, answers)
    lines = [row.line for row in table.rows]
    values = {column.field: reader.values(column, lines) for column in columns if column.field}
    order = list(values)
    number_first = "house_number" in values and "address" in order[order.index("house_number") :]
    drafts = []
    for row, cells in zip(table.rows, zip(*values.values(), strict=True), strict=True):
        draft = _draft(row, dict(zip(order, cells, strict=True)))
        if kind != "vehicles":
            _join_place(draft, number_first)
        if kind == "deliveries":
            if "surname" in draft.fields:
                names = draft.fields.get("customer"), draft.fields.pop("surname")
                draft.fields["customer"] = " ".join(filter(None, names)) or None
            _join_delivery_times(draft, answers.given.date)
        elif kind == "vehicles":
            _join_vehicle_times(draft)
        drafts.append(draft)
    return drafts


def _draft(row: Row, fields: dict[str, Any]) -> Draft:
    draft = Draft(row, fields, {})
    for name, value in fields.items():
        if isinstance(value, Unreadable):
            fields[name] = None
            if value is WAITING:
                draft.waiting = True
            else:
                draft.faults[name] = value.cause
    if row.fault:
        draft.faults = {"": row.fault}
    elif len(fields) > 2 and len(row.cells) == 1 and not fields.get("address") and " " in row.cells[0]:
        draft.faults = {"": "looks like a heading or a remark, not a record"}
    return draft


def _join_place(draft: Draft, number_first: bool) -> None:
    fields = draft.fields
    parts = {name: fields.pop(name) for name in ADDRESS_PARTS if name in fields}
    if parts:
        street, number, second, postcode, city, region = (parts.get(name) or "" for name in ADDRESS_PARTS)
        first = f"{number} {street}" if number_first else f"{street} {number}"
        said = street.partition(",")[2]  # a full address may repeat the other columns
        if said:
            postcode, city, region = (
                part * (_words(part) not in _words(said)) for part in (postcode, city, region)
            )
        rest = [city, f"{region} {postcode}"] if region else [f"{postcode} {city}"]
        fields["address"] = ", ".join(filter(None, map(str.strip, [first, second, *rest]))) or None
    point = fields.pop("location", None)
    if draft.point:
        draft.faults.pop("location", None)
    elif point:
        fields["lat"], fields["lon"] = point
    if fields.get("lat") is None and fields.get("lon") is None:  # an empty cell never takes a location away
        fields.pop("lat", None)
        fields.pop("lon", None)
    elif draft.faults.keys().isdisjoint(("lat", "lon", "")):
        for name in ("lat", "lon"):
            if fields.get(name) is None:
                draft.faults[name] = "is missing: a location needs both latitude and longitude"


def _words(text: str) -> str:
    """Between spaces, so that the town Au is not found in "Hinterhaus"."""
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])


def _join_delivery_times(draft: Draft, default_date: str | None) -> None:
    fields = draft.fields
    timed = not fields.keys().isdisjoint(("window_start", "window_end", "windows"))
    opens, closes = fields.pop("window_start", None), fields.pop("window_end", None)
    day = fields.get("date") or (opens and opens.day) or (closes and closes.day)
    fields["date"] = day.isoformat() if day else default_date
    draft.dated = bool(day)
    if timed:
        spans = fields.get("windows") or _spans(
            draft, "window_end" if closes else "window_start", opens, closes, day
        )
        fields["windows"] = [{"start": _time(start), "end": _time(end)} for start, end in spans] or None
    if ready := fields.get("ready_at"):
        earlier = day and ready.day and ready.day < day
        fields["ready_at"] = None if earlier else _time(_on(day, ready).minutes)
    if fields.get("status") is None:
        fields.pop("status", None)
    if draft.sound and not any(fields.get(name) for name in ("id", "address", "customer", "lat", "lon")):
        draft.faults[""] = "has no id, customer, address or location"


def _join_vehicle_times(draft: Draft) -> None:
    fields = draft.fields
    shift = fields.pop("shift", None) or []
    if len(shift) > 1:
        draft.faults["shift"] = "has several spans; give one shift, and the pause as a break"
    for start, end, spans in (("shift_start", "shift_end", shift), ("break_start", "break_end", [])):
        given = spans or _spans(draft, end, fields.get(start), fields.get(end), None) or [(None, None)]
        for name, minutes in zip((start, end), given[0], strict=True):
            if name in fields or minutes is not None:
                fields[name] = _time(minutes)
    if day := fields.pop("date", None):
        fields["date"] = day.isoformat()
    if fields.get("active") is None:
        fields.pop("active", None)


def _spans(
    draft: Draft, blamed: str, opens: Moment | None, closes: Moment | None, day: date | None
) -> list[Span]:
    if not opens and not closes:
        return []
    try:
        start, end = span(opens and _on(day, opens), closes and _on(day, closes))
    except ValueError as error:
        draft.faults[blamed] = str(error)
        return []
    if (end or 0) < 0 or (start or 0) >= 2 * DAY:
        draft.faults[blamed] = f"is not on the delivery's date, {day}"
        return []
    # What opened on an earlier day, or closes days later, sets no limit on this one.
    return [(None if (start or 0) < 0 else start, None if (end or 0) >= 2 * DAY else end)]


def _on(day: date | None, moment: Moment) -> Clock:
    days = (moment.day - day).days if day and moment.day else 0
    return moment.clock._replace(minutes=moment.clock.minutes + days * DAY) if days else moment.clock


def _time(minutes: int | None) -> str | None:
    return None if minutes is None else to_clock(minutes * 60)
