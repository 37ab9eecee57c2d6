"""A table's rows as drafts: each field from its columns, and the rest as labelled text."""

import re
from contextlib import suppress
from datetime import date
from statistics import median
from typing import Any

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import GOODS, KEEPINGS, split_field
from dispatch.importing.columns.subjects.loads import pieces_column
from dispatch.importing.columns.table import Table
from dispatch.importing.files.grid import Row
from dispatch.importing.rows.cells import WAITING, CellReader, Unreadable, clean_cell
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.line_items import join_items
from dispatch.importing.rows.orders import finish_orders
from dispatch.importing.rows.places import join_places
from dispatch.importing.rows.states import STATE_FIELDS, first_reason
from dispatch.importing.rows.windows import join_delivery_times, join_result_times, join_vehicle_times
from dispatch.importing.values.dates import read_date
from dispatch.importing.values.goods import listed_items
from dispatch.importing.values.states import is_nothing, role_among

LONGEST_DETAIL = 2000
_LONGEST_PRODUCT = 100
_WITH_ITS_COUNT = re.compile(r"\d+ ?[x× ]")
_READ_WITH_OTHERS = ("first_name", "surname", "weight_unit", "product")
_JOINED_BY = {"house_number": " ", "address2": ", ", "city": ", ", "notes": "; ", "note": "; "}


def draft_records(table: Table, layout: Layout) -> list[Draft]:
    values = _values(table, layout)
    rows = zip(table.rows, *values.values(), strict=True)
    drafts = [_draft(row, dict(zip(values, cells, strict=True))) for row, *cells in rows]
    join_places(layout, drafts)
    if layout.has_orders:
        join_delivery_times(layout, drafts)
        _keep_details(layout, drafts)
    elif layout.kind == "vehicles":
        join_vehicle_times(drafts)
    elif layout.kind == "results":
        join_result_times(layout, drafts)
    _set_remarks_aside(layout, drafts)
    if layout.has_orders:
        drafts = finish_orders(layout, join_items(layout, drafts))
    for draft in drafts:
        _nest(draft.fields)
    return drafts


def _values(table: Table, layout: Layout) -> dict[str, list[Any]]:
    if (weight := layout.first("weight_kg")) and (unit := layout.first("weight_unit")):
        pairs = zip(weight.cells, unit.cells, strict=True)
        weight.cells = [f"{cell} {name}" if name and cell[-1:].isdigit() else cell for cell, name in pairs]
    reader = CellReader(layout, table.grid.separator, [row.line for row in table.rows])
    values = {}
    for field in dict.fromkeys(column.field for column in layout.columns):
        name = split_field(field)[1]
        if field and name not in _READ_WITH_OTHERS and field != "pickup_name":
            columns = layout.of(field)
            if name in _JOINED_BY:
                columns.sort(key=lambda column: column.position)
            read = list(map(reader.values, columns))
            values[field] = [_combined(name, row) for row in zip(*read, strict=True)] if read[1:] else read[0]
    return values


def _combined(name: str, values: tuple[Any, ...]) -> Any:
    """The one value of a field that several columns hold."""
    given = [value for value in values if value is not None]
    if len(given) < 2:
        return given[0] if given else None
    if name in STATE_FIELDS and (reason := first_reason(given)):
        return reason
    if bad := next((value for value in given if isinstance(value, Unreadable)), None):
        return bad
    if name == "skills":
        return list(dict.fromkeys(skill for value in given for skill in value))
    return _JOINED_BY[name].join(dict.fromkeys(given)) if name in _JOINED_BY else given[0]


def _draft(row: Row, fields: dict[str, Any]) -> Draft:
    draft = Draft(row, fields, {})
    for name, value in fields.items():
        if type(value) is Unreadable:
            fields[name] = None
            if value is WAITING:
                draft.waiting = True
            else:
                draft.faults[name] = value.cause
    if row.fault:
        draft.faults = {"": row.fault}
    return draft


def _keep_details(layout: Layout, drafts: list[Draft]) -> None:
    kept = [column for column in layout.columns if column.kept]
    has_texts = kept or layout.of("cash")  # an earlier version kept the cash as a text, which must not stay
    families = KEEPINGS if has_texts and not layout.is_plan_export else {column.kept or "" for column in kept}
    for draft in drafts:
        draft.fields |= {family: {} for family in families}
    pieces = pieces_column(layout)
    for column in kept:
        texts = {cell: _detail(cell) for cell in set(column.cells)}
        cells = [texts[cell] for cell in column.cells]
        if column.words.has("cash"):
            cells = [None if cell and not cell.strip("0., ") else cell for cell in cells]
        if column is layout.first("product") and pieces and not pieces.words.has("total"):
            counts = [re.sub(r"[.,]0+$", "", count) for count in pieces.cells]
            if column.kept == "details" and not _has_item_columns(layout):
                cells = list(map(_take_as_item, drafts, counts, cells))
            cells = [_counted(count, cell) for count, cell in zip(counts, cells, strict=True)]
        elif column is layout.first("product") and column.kept == "details" and not _has_item_columns(layout):
            cells = _take_lists_of_items(column, drafts, cells)
        used_as = column.field if column.field in ("customer", "phone", "email") else ""
        for draft, cell in zip(drafts, cells, strict=True):
            if cell and cell != draft.fields.get(used_as):
                draft.fields[column.kept or ""][column.label] = cell


def _has_item_columns(layout: Layout) -> bool:
    return any((column.field or "").startswith("items.") for column in layout.columns)


def _take_as_item(draft: Draft, count: str, product: str | None) -> str | None:
    """Make a whole number of a product the row's item. Return the product if it has to stay a text."""
    draft.fields["items"] = None
    if not product or not re.fullmatch(r"[1-9]\d{0,5}", count) or len(product) > _LONGEST_PRODUCT:
        return product
    if _WITH_ITS_COUNT.match(product) or role_among(product, ("charge",)):
        return product
    draft.fields["items"] = {product: int(count)}
    return None


def _take_lists_of_items(column: Column, drafts: list[Draft], cells: list[str | None]) -> list[str | None]:
    """Make cells such as `16 Rolls, 6 Rye` the rows' items, and return those that have to stay texts.

    Some cell must show that it is such a list, since `3 Seater sofa` is not.
    """
    lists = {cell: items for cell in set(cells) if cell and (items := listed_items(cell))}
    if column.header != "items" and not any(len(items) > 1 or "×" in cell for cell, items in lists.items()):
        return cells
    for draft, cell in zip(drafts, cells, strict=True):
        draft.fields["items"] = lists.get(cell or "")
    return [None if cell in lists else cell for cell in cells]


def _counted(count: str, product: str | None) -> str | None:
    return f"{count} × {product}" if count and product and not _WITH_ITS_COUNT.match(product) else product


def _detail(cell: str) -> str | None:
    with suppress(ValueError):
        return None if is_nothing(cell) else clean_cell(cell[:LONGEST_DETAIL])
    return None


def _set_remarks_aside(layout: Layout, drafts: list[Draft]) -> None:
    """A lone cell among full rows. One that is a date holds for the rows under it."""
    widths = [len(draft.row.cells) - draft.row.cells.count("") for draft in drafts]
    sparse = median(widths) / 4
    for draft, width in zip(drafts, widths, strict=True):  # such as "3, records downloaded" at the end
        named = any(map(draft.fields.get, ("address", "customer", "lat", "details", "units")))
        if width == 2 <= sparse and not named and re.fullmatch(r"\D+ \D+", draft.fields.get("id") or ""):
            draft.aside = "remark"
    if 1 not in widths or median(widths) < 2 or max(widths) < 3:
        return
    street, day = layout.first("address"), None
    for draft, width in zip(drafts, widths, strict=True):
        if width == 1 and not draft.row.fault:
            at, text = len(draft.row.cells) - 1, draft.row.cells[-1]
            heading = _date_in(text, layout)
            addressed = street and street.position == at and re.search(r"\d", text) and len(text.split()) < 9
            alone = " " not in text and layout.columns[at].field == "id" and re.search(r"\d", text)
            if heading or not (addressed or alone or layout.columns[at].field == "product"):
                draft.aside, day = "remark", heading or day
        elif day and layout.has_orders and not draft.dated:
            draft.fields["date"], draft.dated = day.isoformat(), True


def _date_in(text: str, layout: Layout) -> date | None:
    order = layout.given.date_order or ("dmy" if "." in text else None)
    with suppress(ValueError):
        return None if text.isdigit() else read_date(text, order, layout.day)
    return None


def _nest(fields: dict[str, Any]) -> None:
    """`amounts.m3` becomes an entry of `amounts`. A flag that is empty keeps its value."""
    for name in [name for name in fields if "." in name]:
        family, _, key = name.partition(".")
        value = fields.pop(name)
        given = value is not None if family in ("capacities", *GOODS) else bool(value)
        fields[family] = ((fields.get(family) or {}) | ({key: value} if given else {})) or None
    if fields.get("active", True) is None:
        del fields["active"]
