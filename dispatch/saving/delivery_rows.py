"""One delivery as given, laid over what is stored."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from data.deliveries import DeliveryRow, Window
from dispatch.clock import DAY, end_after, optional_seconds
from dispatch.records import DeliveryInput
from dispatch.saving.merging import FieldError, check_depot, check_point, given_columns

# What a route's times and loads rest on.
PLANNED_FIELDS = (
    "lat", "lon", "address", "weight_kg", "units", "windows", "service_min", "priority", "skills", "depot_id",
    "ready_at",
)  # fmt: skip

_LONGEST_UNMARKED_WINDOW = 12 * 3600
_WINDOW_FIELDS = frozenset({"window_start", "window_end", "windows"})
_NOT_COLUMNS = ("id", "date", "status", *_WINDOW_FIELDS)


class Edit(NamedTuple):
    given: DeliveryInput
    old: DeliveryRow | None
    new: DeliveryRow
    found_by_name: bool = False  # the customer's name told its place from others with the same address


def merged_row(
    base: DeliveryRow, delivery: DeliveryInput, defaults: Mapping[str, Any], depots: Mapping[str, object]
) -> DeliveryRow:
    """Everything but the status."""
    columns = given_columns(delivery, defaults)
    for name in _NOT_COLUMNS:
        columns.pop(name, None)
    if not _WINDOW_FIELDS.isdisjoint(delivery.model_fields_set):
        columns["windows"] = _windows(base.windows, delivery)
    row = base._replace(**columns)
    check_point(row.lat, row.lon)
    check_depot(row.depot_id, depots)
    return row


def _windows(stored: tuple[Window, ...], delivery: DeliveryInput) -> tuple[Window, ...]:
    """`window_start` moves the first opening and `window_end` the last closing. Both give one window."""
    given = delivery.model_fields_set
    start, end = optional_seconds(delivery.window_start), optional_seconds(delivery.window_end)
    if delivery.windows:
        spans = [(optional_seconds(each.start), optional_seconds(each.end)) for each in delivery.windows]
        windows = _joined([_span("windows", *span) for span in spans])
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
