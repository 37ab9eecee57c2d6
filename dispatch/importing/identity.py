"""Which delivery a row is: the items of one order, repeated ids, and rows that have no id."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Mapping
from itertools import count
from typing import Any

from rapidfuzz.distance import OSA

from data.deliveries import DeliveryRow
from dispatch.importing.drafts import Draft
from dispatch.places.folding import fold
from dispatch.places.spelling import address_key

Fields = Mapping[str, Any]

MADE_UP_ID = re.compile(r"S-[0-9A-F]{6}(-\d+)?")
MOST_COMPARED = 300  # leftover rows, each with every leftover delivery


def join_items(drafts: list[Draft], summed: Container[str | None]) -> list[Draft]:
    """One draft for each order. A bad item keeps its whole order out, which would otherwise go short."""
    orders: list[Draft] = []
    by_id: dict[str, Draft] = {}
    for draft in drafts:
        first = by_id.get(draft.fields.get("id") or "")
        if first is None or not all(_agree(first, draft, name) for name in ("date", "address")):
            orders.append(draft)
            if draft.fields.get("id"):
                by_id[draft.fields["id"]] = draft
            continue
        first.items.append(draft)
        first.waiting |= draft.waiting
        for name, value in draft.fields.items():
            known = first.fields.get(name)
            if known is None:
                first.fields[name] = value
            elif name in summed and value is not None:
                first.fields[name] = round(known + value, 6)
        if draft.faults and not first.faults:
            first.faults[""] = f"has a bad item on line {draft.row.line}"
    return orders


def _agree(first: Draft, later: Draft, name: str) -> bool:
    return later.fields.get(name) in (None, first.fields.get(name)) or (name == "date" and not later.dated)


def reject_repeats(drafts: list[Draft]) -> None:
    lines: dict[tuple[str | None, str], int] = {}
    for draft in drafts:
        if draft.sound and draft.fields.get("id"):
            first = lines.setdefault((draft.fields.get("date"), draft.fields["id"]), draft.row.line)
            if first != draft.row.line:
                draft.faults["id"] = f"is already the id of line {first}; give each row its own"


def step_aside(
    drafts: list[Draft], stored: Mapping[str, DeliveryRow], imported: Mapping[str, Fields]
) -> list[str]:
    """Rename rows whose id is held by an order carried over from an earlier day. Returns the new ids."""
    renamed = []
    for draft in drafts:
        held = stored.get(draft.fields.get("id") or "")
        if not held or not held.carried_from or held.id in imported:
            continue
        if _door(draft.fields) not in ("", _door(held._asdict()), _door({"lat": held.lat, "lon": held.lon})):
            draft.fields["id"] = f"{held.id}-new"
            renamed.append(draft.fields["id"])
    return renamed


def give_ids(
    drafts: list[Draft], date: str, imported: Mapping[str, Fields], stored: Mapping[str, object]
) -> None:
    """A row without an id is the delivery that an earlier import made of it, or else a new one."""
    given = {draft.fields.get("id") for draft in drafts}
    earlier = {
        name: fields for name, fields in imported.items() if MADE_UP_ID.fullmatch(name) and name not in given
    }
    rows = [draft for draft in drafts if not draft.fields.get("id")]
    left = _pair(_pair(rows, earlier, _content), earlier, _who_and_where)
    # In a sheet that is mostly the one imported before, a row that differs was edited. In another, it is new.
    if len(left) * 2 <= len(rows):
        left = _pair(left, earlier, _customer, only_one=True)
        left = _pair(left, earlier, _door, only_one=True)
        left = _pair_mended(left, earlier)
    suffixes: dict[str, count[int]] = defaultdict(lambda: count(1))
    for draft in left:
        digest = hashlib.sha256(repr((date, _who_and_where(draft.fields))).encode()).hexdigest()
        base = f"S-{digest[:6].upper()}"
        names = (base if number == 1 else f"{base}-{number}" for number in suffixes[base])
        draft.fields["id"] = next(name for name in names if name not in stored and name not in given)


def _pair(
    drafts: list[Draft], earlier: dict[str, Fields], key: Callable[[Fields], Hashable], only_one: bool = False
) -> list[Draft]:
    """Give each draft the id of an earlier row with its key, which leaves `earlier`. Returns the others."""
    if not earlier:
        return drafts
    ids, rows = defaultdict(list), defaultdict(list)
    for name, fields in earlier.items():
        ids[key(fields)].append(name)
    for draft in drafts:
        rows[key(draft.fields)].append(draft)
    for value, alike in rows.items():
        if not only_one or (value and len(alike) == len(ids[value]) == 1):
            for draft, name in zip(alike, ids[value], strict=False):
                draft.fields["id"] = name
                del earlier[name]
    return [draft for draft in drafts if not draft.fields.get("id")]


def _pair_mended(drafts: list[Draft], earlier: dict[str, Fields]) -> list[Draft]:
    """An address with a slip mended, or with its town added, at the same house number."""
    for draft in drafts[:MOST_COMPARED] if len(earlier) <= MOST_COMPARED else []:
        new = _door(draft.fields)
        close = [
            name
            for name, fields in earlier.items()
            if _customer(fields) == _customer(draft.fields) and _mends(_door(fields), new)
        ]
        if len(close) == 1:
            draft.fields["id"] = close[0]
            del earlier[close[0]]
    return [draft for draft in drafts if not draft.fields.get("id")]


def _mends(old: str, new: str) -> bool:
    same_numbers = re.findall(r"\d+\w*", old) == re.findall(r"\d+\w*", new)
    return bool(old) and same_numbers and (new.startswith(old) or OSA.distance(old, new) <= 2)


def _content(fields: Fields) -> str:
    return repr(
        sorted(item for item in fields.items() if item[1] is not None and item[0] not in ("id", "date"))
    )


def _who_and_where(fields: Fields) -> tuple[str, str]:
    return _customer(fields), _door(fields)


def _customer(fields: Fields) -> str:
    return fold(fields.get("customer") or "")


def _door(fields: Fields) -> str:
    if fields.get("address"):
        return address_key(fields["address"])
    return "" if fields.get("lat") is None else f"{fields['lat']} {fields.get('lon')}"
