"""Rows that belong to one order: its items, or its pickup and its delivery."""

from collections import Counter, defaultdict
from contextlib import suppress
from math import isclose
from typing import Any

from dispatch.core.wording import counted
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import ITEM_STATES, ORDER_STATES
from dispatch.importing.columns.subjects.loads import pieces_column
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.states import first_reason
from dispatch.importing.values.numbers import read_quantity
from dispatch.importing.values.states import role_among

_ADDED = ("weight_kg", "units", "service_min", "amounts.", "collect.")
_MUST_AGREE = ("address", "windows", "kind", "customer")
_OF_THE_PICKUP = ("address", "lat", "lon", "windows", "service_min")
_PER = {"piece": "each piece or parcel", "line": "the whole line", "order": "the whole order"}


def join_items(layout: Layout, drafts: list[Draft]) -> list[Draft]:
    """One draft for each order. A bad item keeps its whole order out, which would otherwise go short."""
    orders = _grouped(drafts) if layout.is_itemised else drafts
    loads = [column for column in layout.columns if (column.field or "").startswith(_ADDED)]
    _drop_summaries(layout, orders, loads)
    _drop_charges(layout, orders)
    counts = {
        each.field or "": dict(zip(map(id, drafts), _pieces(layout, each), strict=True)) for each in loads
    }
    per = {column.field or "": _per(layout, column, orders, counts[column.field or ""]) for column in loads}
    products = {column.label for column in layout.of("product")}
    stated = bool(layout.of(*ORDER_STATES, *ITEM_STATES))
    for order in orders:
        lines = _open_lines(order) if stated else order.lines
        for line in lines if "piece" in per.values() else ():
            line.fields |= {
                name: round(line.fields[name] * counts[name][id(line)], 6)
                for name in per
                if per[name] == "piece" and line.fields[name]
            }
        if order.items:
            _refuse_several_sums(order)
            _merge(order, lines, per, products)
    if len(orders) < len(drafts):
        layout.notes.append(
            f"{len(drafts):,} rows of items were added up into {counted(len(orders), 'order')}."
        )
    paired = _paired(orders) if layout.of("kind") else orders
    if joined := len(orders) - len(paired):
        layout.notes.append(f"Joined {counted(joined, 'pickup')} to the delivery with the same id.")
    return paired


def _grouped(drafts: list[Draft]) -> list[Draft]:
    """An item has its order's id, or else follows it with no id, customer or place of its own."""
    orders: list[Draft] = []
    by_id: dict[str, Draft] = {}
    for draft in drafts:
        name = draft.fields.get("id")
        bare = not (
            draft.aside or draft.row.fault or any(map(draft.fields.get, ("address", "customer", "lat")))
        )
        first = by_id.get(name) if name else orders[-1] if orders and bare and not orders[-1].aside else None
        if first and _agree(first, draft):
            first.items.append(draft)
        else:
            orders.append(draft)
            by_id[name or ""] = draft
    return orders


def _drop_summaries(layout: Layout, orders: list[Draft], loads: list[Column]) -> None:
    """A row that names no item, beside rows that do, may hold their sum."""
    naming = [
        each.position
        for each in layout.columns
        if each.field == "product" or (not each.field and each.words.has("item", "sku"))
    ]
    for order in (order for order in orders if order.items):
        lines = order.lines
        bare = [line for line in lines if not any(map(line.row.cell, naming))]
        for field in (column.field or "" for column in loads) if len(bare) == 1 else ():
            rest = sum(line.fields[field] or 0 for line in lines if line is not bare[0])
            if rest and isclose(bare[0].fields[field] or 0, rest, rel_tol=0.01):
                bare[0].fields[field] = None


def _drop_charges(layout: Layout, orders: list[Draft]) -> None:
    """A line such as "Freight" is no parcel."""
    if not (product := layout.first("product")):
        return
    charges = {cell for cell in set(product.cells) if role_among(cell, ("charge",))}
    for line in (line for order in orders if order.items for line in order.lines):
        if line.fields.get("units") and line.row.cell(product.position) in charges:
            line.fields["units"] = None


def _agree(first: Draft, later: Draft) -> bool:
    pairs = ((first.fields.get(name), later.fields.get(name)) for name in _MUST_AGREE)
    same_day = not later.dated or later.fields["date"] == first.fields["date"]
    return same_day and all(None in pair or pair[0] == pair[1] for pair in pairs)


def _pieces(layout: Layout, load: Column) -> list[float]:
    """How many there are of what the load may be given for: a "Box weight" is for boxes."""
    column = (None if load.words.has("parcels") else pieces_column(layout)) or layout.first("units")
    counts: dict[str, float] = defaultdict(lambda: 1)
    for cell in set(column.cells) if column else ():
        with suppress(ValueError):
            counts[cell] = read_quantity(cell, ".", {})
    return [counts[cell] for cell in column.cells] if column else [1] * len(load.cells)


def _per(layout: Layout, column: Column, orders: list[Draft], pieces: dict[int, float]) -> str:
    """Whether a number is for one piece, for its line, or repeats the order's on each line."""
    field, words = column.field or "", column.words
    if column is pieces_column(layout):
        return "order" if words.has("total") and _repeats(field, orders) else "line"
    if words.has("of_line") and not words.has("each"):
        return "line"
    if words.has("each") and not field.endswith("units"):
        return "piece"
    repeats = _repeats(field, orders)
    if words.has("total", "order") or (repeats and field == "units" and pieces_column(layout)):
        return "order" if repeats else "line"
    of_stop = words.has("shipping", "stop") or (field == "service_min" and words.has("service"))
    if repeats and of_stop and not words.has("item", "parcels", "fitting"):
        layout.notes.append(f"Column '{column.header}' repeats on an order's rows, and was counted once.")
        return layout.given.per or "order"
    measured = field in ("weight_kg", "amounts.m3")
    several = measured and not column.profile.zeros and any(count > 1 for count in pieces.values())
    of_product = (
        words.has("item", "parcels")
        or (layout.is_shop_export and layout.of("product"))
        or _follows_product(layout, column)
    )
    if not repeats and not (several and of_product):
        return "line"
    if not layout.given.per:
        likely = sorted(_PER, key=lambda name: name != ("order" if repeats else "piece"))
        options = {name: _PER[name] for name in likely if name != "piece" or several}
        layout.answers.ask("per", f"What is each number in column '{column.header}' for?", options)
    answer = layout.given.per or "line"
    return "line" if answer == "piece" and not measured else answer


def _repeats(field: str, orders: list[Draft]) -> bool:
    """Each order of several lines has one value, on all of them."""
    found = [{line.fields[field] for line in order.lines} for order in orders if order.items]
    return any(values - {None, 0} for values in found) and all(len(values) == 1 for values in found)


def _follows_product(layout: Layout, column: Column) -> bool:
    """One product has one value, whatever its quantity."""
    product, pieces = layout.first("product"), pieces_column(layout)
    if not product or not pieces:
        return False
    seen = {row for row in zip(product.cells, column.cells, pieces.cells, strict=True) if all(row)}
    return len(seen) > len({row[:2] for row in seen}) == len({row[0] for row in seen})


def _open_lines(order: Draft) -> list[Draft]:
    """Those still to deliver. If there are none, the order is set aside, and they all count."""
    lines, reasons = order.lines, []
    of_order = {name: order.fields.get(name) for name in ORDER_STATES}
    if any(line.fields.get("item_status") == "open" for line in lines):
        of_order["fulfilled"] = order.fields["fulfilled"] = None  # that is when a part of it went
    for line in lines:
        states = [line.fields.pop(name, None) or inherited for name, inherited in of_order.items()]
        states += [line.fields.pop(name, None) for name in ITEM_STATES]
        reasons.append(first_reason(states))
    if all(reasons):
        order.aside = order.aside or reasons[0]
        return lines
    return [line for line, reason in zip(lines, reasons, strict=True) if not reason]


def _refuse_several_sums(order: Draft) -> None:
    """An order's cash or revenue may repeat on its lines. Amounts that differ may or may not add up."""
    for name in ("cash", "revenue"):
        if len({line.fields.get(name) for line in order.lines} - {None, 0}) > 1:
            order.faults[name] = "differs between the lines of this order; give the order's whole amount once"
        elif name in order.fields:
            order.fields[name] = max(line.fields[name] or 0 for line in order.lines) or None


def _merge(order: Draft, lines: list[Draft], per: dict[str, str], products: set[str]) -> None:
    everyone = order.lines
    for name in {name for line in everyone for name in line.fields}:
        adds = (
            per.get(name, "order") != "order"
            or name in ("skills", "details", "crew")
            or name.startswith("items")
        )
        values = [
            value for line in (lines if adds else everyone) if (value := line.fields.get(name)) is not None
        ]
        if name == "details":  # what the first line says of the order holds even if its item is gone
            first = order.fields[name].items()
            values.insert(0, {label: "" if label in products else text for label, text in first})
        order.fields[name] = _united(name, values, adds, products) if values else None
    order.waiting = any(line.waiting for line in everyone)
    if not order.faults and (bad := next((line for line in order.items if line.faults), None)):
        order.faults[""] = f"has a bad item on line {bad.row.line}"


def _united(name: str, values: list[Any], adds: bool, products: set[str]) -> Any:
    if name == "skills":
        return list(dict.fromkeys(skill for value in values for skill in value))
    if name == "items":
        return dict(sum(map(Counter, values), Counter()))
    if name == "notes":
        return "; ".join(dict.fromkeys(values))
    if name in ("priority", "crew"):
        return max(values)
    if name == "max_ride_min":
        return min(values)
    if name.endswith("details"):
        texts: dict[str, list[str]] = defaultdict(list)
        for label, text in (item for value in values for item in value.items()):
            texts[label] += [text] if text else []  # an empty one only holds the label's place
        return {
            label: "; ".join(each if label in products else dict.fromkeys(each))[:2000]
            for label, each in texts.items()
            if each
        }
    return round(sum(values), 6) if adds else values[0]


def _paired(orders: list[Draft]) -> list[Draft]:
    """A pickup and a delivery with one id are a shipment or, at one door, a delivery with a collection."""
    ends: dict[tuple[Any, Any], list[Draft]] = defaultdict(list)
    for order in orders:
        if order.fields.get("id") and not order.aside:
            ends[order.fields["date"], order.fields["id"]].append(order)
    joined = set()
    for pair in ends.values():
        by_kind = {order.fields["kind"] or "delivery": order for order in pair}
        if len(pair) == 2 and by_kind.keys() == {"pickup", "delivery"}:
            _add_pickup(by_kind["delivery"], by_kind["pickup"])
            joined.add(id(by_kind["pickup"]))
    return [order for order in orders if id(order) not in joined]


def _add_pickup(delivery: Draft, pickup: Draft) -> None:
    fields, other = delivery.fields, pickup.fields
    if (fields.get("address"), delivery.point()) == (other.get("address"), pickup.point()):
        fields |= {"collect.units": other.get("units") or 1, "collect.kg": other.get("weight_kg")}
        fields |= {
            name.replace("amounts.", "collect."): other[name] for name in other if name.startswith("amounts.")
        }
    else:
        fields |= {f"pickup_{name}": other[name] for name in _OF_THE_PICKUP if name in other}
        fields |= {
            name: other[name] for name in other if name.startswith(_ADDED[:2]) and fields.get(name) is None
        }
    said = [other.get(name) for name in ("customer", "phone", "notes") if other.get(name) != fields.get(name)]
    if text := ", ".join(filter(None, [*said, *other.get("details", {}).values()])):
        fields["details"] = fields.get("details", {}) | {"Pickup": text[:2000]}
    delivery.items += pickup.lines
    delivery.waiting |= pickup.waiting
    if pickup.faults and not delivery.faults:
        delivery.faults[""] = f"has a bad pickup on line {pickup.row.line}"
