"""A row whose order was split here stands for all of its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from data.records.orders import DeliveryRow
from dispatch.core.validation import refusal
from dispatch.day.remedies.parts import PART, are_parts_of_one, divided
from dispatch.importing.columns.fields import KEEPINGS
from dispatch.importing.store.matches import KnownOrders, Match, Order

LOADS = ("weight_kg", "units", "amounts", "collect", "items", "revenue")
_OF_THE_FIRST = (*KEEPINGS, "cash")


def parts_of(match: Match, known: KnownOrders) -> list[DeliveryRow]:
    """The row's own order first. Empty unless that was split."""
    if not match.order or not (row := match.order.row).part_of:
        return []
    others = (order.row for order in known[row.date] if are_parts_of_one(order.row, row) and not order.taken)
    return [row, *(each for each in others if each.status != "cancelled" or not match.moves)]


def other_parts(
    matches: Sequence[Match], families: Sequence[list[DeliveryRow]], known: KnownOrders
) -> Iterator[Match]:
    """Those that go along with an order whose date has changed. A row is rejected if one of them cannot."""
    for at, (match, parts) in enumerate(zip(matches, families, strict=True)):
        for part in parts[1:] if match.moves else ():
            if part.attempts or part.aboard_vehicle_id or part.carried_to:
                cause = f"has changed, but its part {part.id} has left the depot on {part.date}."
                raise refusal({f"deliveries.{at}.date": cause})
            if any(order.row.id == part.id for order in known[match.date]):
                raise refusal({f"deliveries.{at}.date": f"has changed, but {part.id} is taken on that date."})
            yield Match(replace(match.draft, order_id=part.id), Order(part, None))


def shared_out(change: dict[str, Any], parts: Sequence[DeliveryRow]) -> list[dict[str, Any]]:
    """The row's change as one for each part. A finished part stays as it is, and counts towards the load."""
    common = {name: value for name, value in change.items() if name not in (*LOADS, *_OF_THE_FIRST)}
    only_named = {name: change[name] for name in ("id", "date") if name in change}
    changes = [(common if part.unfinished else only_named) | {"id": part.id} for part in parts]
    changes[0] |= {name: change[name] for name in ("id", *_OF_THE_FIRST) if name in change}
    if "details" in change:
        label = {name: text for name, text in parts[0].details if name == PART}
        changes[0]["details"] = label | (change["details"] or {})
    for name in change.keys() & LOADS:
        for part, own, share in zip(parts, changes, _shares(name, change[name], parts), strict=True):
            if part.unfinished:
                own[name] = share
    return changes


def _shares(name: str, whole: Any, parts: Sequence[DeliveryRow]) -> list[Any]:
    if whole is None:
        return [None] * len(parts)
    if not isinstance(whole, dict):
        return _divided(whole, [getattr(part, name) or 0 for part in parts], parts, _digits(name, whole))
    columns = {
        key: _divided(
            value,
            [dict(getattr(part, name)).get(key, 0) for part in parts],
            parts,
            _digits(name if name == "items" else key, value),
        )
        for key, value in whole.items()
    }
    return [{key: column[at] for key, column in columns.items()} for at in range(len(parts))]


def _digits(name: str, whole: float) -> int:
    if name == "units" or (name == "items" and whole % 1 == 0):
        return 0
    return 2 if name == "revenue" else 3


def _divided(whole: float, before: list[float], parts: Sequence[DeliveryRow], digits: int) -> list[float]:
    """What the finished parts did not take, in the proportions that the others had."""
    if whole < 0:  # which saving refuses
        return [whole] * len(parts)
    pairs = list(zip(before, parts, strict=True))
    rest = max(0, whole - sum(had for had, part in pairs if not part.unfinished))
    weights = [had * part.unfinished for had, part in pairs]
    weights = weights if any(weights) else [part.unfinished for part in parts]
    return divided(rest, weights, digits)
