"""JSON: a list of records, an object around one, a record on each line, or GeoJSON points."""

import json
from collections.abc import Iterator
from typing import Any

from dispatch.core.errors import DispatchError
from dispatch.importing.files.grid import (
    MAX_COLUMNS,
    MAX_ROWS,
    Grid,
    Row,
    cell_text,
    check_cells,
    filled_rows,
    too_much,
)

MOST_ITEMS = 200  # of one order, each of which repeats its fields
_ITEMS = ("items", "line_items", "lineItems", "products")


def read_json(text: str, encoding: str | None) -> list[Grid]:
    """Each list of records in an object counts as a sheet."""
    check_cells(text.count(","))
    try:
        tables = _tables(_parsed(text))
        return [Grid(_rows(records), "json", encoding, sheet=name) for name, records in tables.items()]
    except (ValueError, RecursionError) as error:
        raise DispatchError(f"This starts like JSON but is not valid JSON: {error}.") from None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return json.loads("[" + ",\n".join(line for line in text.split("\n") if line.strip()) + "]")


def _tables(value: Any) -> dict[str | None, list[Any]]:
    if isinstance(value, list):
        return {None: value}
    lists: dict[str | None, list[Any]] = {
        name: items
        for name, items in value.items()
        if isinstance(items, list) and name != "windows" and items and isinstance(items[0], dict)
    }
    return lists or {None: [value]}


def _rows(records: list[Any]) -> list[Row]:
    if len(records) > MAX_ROWS:
        raise too_much(f"{MAX_ROWS:,} rows")
    if not any(isinstance(record, dict) for record in records):
        lists = (record if isinstance(record, list) else [record] for record in records)
        return filled_rows(Row(line, list(map(_text, cells))) for line, cells in enumerate(lists, 1))
    numbered = [(line, each) for line, record in enumerate(records, 1) for each in _with_each_item(record)]
    if len(numbered) > MAX_ROWS:
        raise too_much(f"{MAX_ROWS:,} rows")
    flat = [dict(_fields(record)) if isinstance(record, dict) else None for _, record in numbered]
    names = list(dict.fromkeys(name for fields in flat if fields for name in fields))
    if len(names) > MAX_COLUMNS:
        raise too_much(f"{MAX_COLUMNS} columns")
    check_cells(len(names) * len(flat))
    rows = (
        Row(line, [_text(record)], "is not a JSON object")
        if fields is None
        else Row(line, [fields.get(name, "") for name in names])
        for (line, record), fields in zip(numbered, flat, strict=True)
    )
    return filled_rows([Row(0, names[:]), *rows])


def _with_each_item(record: Any) -> list[Any]:
    """An order with a list of items comes once for each, as it would in a shop's CSV."""
    for name, items in record.items() if isinstance(record, dict) else ():
        if name in _ITEMS and isinstance(items, list) and items and isinstance(items[0], dict):
            rest = {key: value for key, value in record.items() if key != name}
            return [rest | {"item": item} for item in items] if len(items) <= MOST_ITEMS else [record]
    return [record]


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    match record:
        case {"type": "Feature", "properties": {"kind": "depot" | "route", "depot_id": _}}:
            pass  # what an export draws around its deliveries
        case {"type": "Feature", "properties": dict(properties), "geometry": geometry}:
            yield from _fields(properties)
            yield from _fields(geometry if isinstance(geometry, dict) else {})
        case {"type": "Point", "coordinates": [lon, lat, *_]}:
            yield from (("lat", _text(lat)), ("lon", _text(lon)))
        case _:
            for name, value in record.items():
                if isinstance(value, dict):
                    yield from _fields(value, f"{prefix}{name}.")
                else:
                    yield prefix + name, _text(value)


def _text(value: Any) -> str:
    match value:
        case [float(), float()]:
            return ", ".join(map(cell_text, value))
        case list():
            return "; ".join(
                "-".join(map(_text, each)) if isinstance(each, list) else _text(each) for each in value
            )
        case dict():
            return (
                f"{_text(value.get('start'))}-{_text(value.get('end'))}"
                if value.keys() <= {"start", "end"}
                else str(value)
            )
    return cell_text(value)
