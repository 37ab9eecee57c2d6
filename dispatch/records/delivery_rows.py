"""One delivery as given, laid over what is stored."""

import math
from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from data.records.orders import ORDER_DECLARATIONS, PLANNED_FIELDS, DeliveryRow, Window
from dispatch.core.clock import DAY, end_after, optional_seconds, to_clock
from dispatch.places.doors import door_of
from dispatch.records import models
from dispatch.records.fields.merging import FieldError, check_depot, check_point, given_columns
from dispatch.records.models import DeliveryInput

_LONGEST_UNMARKED_WINDOW = 12 * 3600
_WINDOW_FIELDS = frozenset({"window_start", "window_end", "windows"})
_timed_by = attrgetter(*PLANNED_FIELDS, "status", "pinned_vehicle_id")
NO_PICKUP = {name: value for name, value in DeliveryRow._field_defaults.items() if name.startswith("pickup_")}


class Edit(NamedTuple):
    given: DeliveryInput
    old: DeliveryRow | None
    new: DeliveryRow
    found_by_name: bool = False  # the customer's name told its place from others with the same address

    @property
    def affects_timing(self) -> bool:
        """Tell whether a route may change. Its customer says with which others an order shares a visit."""
        old, new = self.old, self.new
        return old is not None and (_timed_by(old) != _timed_by(new) or door_of(old) != door_of(new))


def merged_row(
    base: DeliveryRow, delivery: DeliveryInput, defaults: Mapping[str, Any], depots: Mapping[str, object]
) -> DeliveryRow:
    """Return the row with every given field but the status laid over it."""
    columns = given_columns(delivery, ORDER_DECLARATIONS, defaults, base)
    if not _WINDOW_FIELDS.isdisjoint(delivery.model_fields_set):
        columns["windows"] = _windows(base.windows, delivery)
    if delivery.pickup_windows:
        columns["pickup_windows"] = _listed("pickup_windows", delivery.pickup_windows)
    elif "pickup_windows" in columns:
        columns["pickup_windows"] = ()
    for goods in columns.keys() & {"collect", "items"}:  # a sheet has 0 where there is none
        columns[goods] = tuple((name, amount) for name, amount in columns[goods] or () if amount)
    if columns.get("cash") == 0:
        columns["cash"] = None
    row = _of_its_kind(base, base._replace(**columns), delivery)
    check_point(row.lat, row.lon)
    check_depot(row.depot_id, depots)
    check_range(row)
    return row


def check_range(row: DeliveryRow) -> None:
    if row.earliest_date and row.latest_date and row.latest_date < row.earliest_date:
        raise FieldError(
            "latest_date", f"is {row.latest_date}, before the earliest date, {row.earliest_date}."
        )


def fixed_fields(row: DeliveryRow, *, closed: bool) -> set[str]:
    """Those that no edit changes any more. What was collected can be corrected until the date is closed."""
    if row.status == "delivered" and not closed:
        return {*PLANNED_FIELDS} - (
            {"weight_kg", "units", "amounts"} if row.kind == "pickup" else {"collect"}
        )
    return {*PLANNED_FIELDS} if row.status in ("delivered", "failed") or row.carried_to else set()


def _of_its_kind(base: DeliveryRow, row: DeliveryRow, given: DeliveryInput) -> DeliveryRow:
    """A place to pick it up makes it a shipment, and only a shipment has one."""
    if row.kind == base.kind == "delivery" and given.model_fields_set.isdisjoint(NO_PICKUP):
        return row
    pickup = [name for name in NO_PICKUP if getattr(given, name) not in (None, "", [])]
    if pickup and not given.kind:
        row = row._replace(kind="shipment")
    if row.kind != base.kind and (base.aboard_vehicle_id or base.attempts):
        raise FieldError("kind", f"stays {base.kind}, since a vehicle has set out with it or been there.")
    if row.kind == "pickup" and row.collect:
        row = _with_collect_as_its_load(row)
    if row.kind != "shipment":
        if pickup and base.kind != "shipment":
            raise FieldError(pickup[0], f"is for a shipment, and this is a {row.kind}.")
        return row._replace(**NO_PICKUP)
    check_point(row.pickup_lat, row.pickup_lon, "pickup_")
    if not row.pickup_address and row.pickup_lat is None:
        raise FieldError("pickup_address", "is required for a shipment, or else pickup_lat and pickup_lon.")
    opens = row.pickup_windows[0][0] if row.pickup_windows else None
    closes = row.windows[-1][1] if row.windows else None
    if opens and closes is not None and 0 < opens - closes < DAY - _LONGEST_UNMARKED_WINDOW:
        cause = f"the pickup opens at {to_clock(opens)}, after the delivery closes at {to_clock(closes)}."
        raise FieldError("pickup_windows", cause)
    return row


def _with_collect_as_its_load(row: DeliveryRow) -> DeliveryRow:
    """All of a pickup is collected, so the two say the same."""
    load = dict(row.amounts) | dict(row.collect)
    weight_kg, units = load.pop("kg", row.weight_kg), math.ceil(load.pop("units", row.units))
    return row._replace(weight_kg=weight_kg, units=units, amounts=tuple(sorted(load.items())), collect=())


def _listed(field: str, windows: list[models.Window]) -> tuple[Window, ...]:
    return _joined(
        [_span(field, optional_seconds(each.start), optional_seconds(each.end)) for each in windows]
    )


def _windows(stored: tuple[Window, ...], delivery: DeliveryInput) -> tuple[Window, ...]:
    """`window_start` moves the first opening and `window_end` the last closing. Both give one window."""
    given = delivery.model_fields_set
    start, end = optional_seconds(delivery.window_start), optional_seconds(delivery.window_end)
    if delivery.windows:
        windows = _listed("windows", delivery.windows)
        if windows and (start not in (None, windows[0][0]) or not _same_end(end, windows[-1][1])):
            raise FieldError("windows", "disagree with window_start and window_end. Give one or the other.")
        return windows
    if given >= {"window_start", "window_end"}:
        if stored and (start, end) == (stored[0][0], stored[-1][1]) and "windows" not in given:
            return stored
        return _joined([_span("window_end", start, end)])
    spans = list(() if "windows" in given else stored) or [(None, None)]
    if "window_start" in given:
        spans[0] = _span("window_start", start, spans[0][1])
    if "window_end" in given:
        spans[-1] = _span("window_end", spans[-1][0], end)
    return _joined(spans)


def _same_end(given: int | None, end: int | None) -> bool:
    return given is None or end in (given, given + DAY)


def _span(field: str, start: int | None, end: int | None) -> Window:
    if start is None or end is None:
        return start, end
    try:
        return start, end_after(start, end, _LONGEST_UNMARKED_WINDOW)
    except ValueError as error:
        raise FieldError(field, f"the window {error}.") from None


def _joined(spans: list[Window]) -> tuple[Window, ...]:
    """In order, with those that overlap made one. A window that is always open is none."""
    joined: list[Window] = []
    for start, end in sorted(spans, key=lambda span: -1 if span[0] is None else span[0]):
        if not joined or (joined[-1][1] is not None and (start or 0) > joined[-1][1]):
            joined.append((start, end))
        else:
            opens, closes = joined[-1]
            joined[-1] = opens, None if closes is None or end is None else max(closes, end)
    return () if joined == [(None, None)] else tuple(joined)
