"""Splitting an order that no vehicle can hold."""

from collections.abc import Sequence
from itertools import accumulate, count, islice, pairwise

from data.records.orders import DeliveryRow
from data.store.rows import Amounts
from dispatch.core.errors import DispatchError
from dispatch.day.messages import Say
from dispatch.day.model.day import Day

PART = "Part"  # the label of the detail that tells the driver


def split(day: Day, row: DeliveryRow, parts: int) -> list[DeliveryRow]:
    """Into orders as equal as whole units allow. The first keeps the id, the details and the cash."""
    if row.aboard_vehicle_id or row.attempts:
        raise DispatchError(Say.CANNOT_BE_SPLIT(delivery_id=row.id))
    day.take_off([row.id])
    whole = row.part_of or row.id
    names = (f"{whole[:90]}-{number}" for number in count(2))
    free = (name for name in names if name not in day.deliveries and not day.records.deliveries([name]))
    counts = [_whole_share(row.units, number, parts) for number in range(parts)]
    weights = counts if row.units >= parts else [1] * parts
    items = {name: divided(amount, weights, 3 if amount % 1 else 0) for name, amount in row.items}
    revenues, kilos = divided(row.revenue or 0, weights, 2), divided(row.weight_kg or 0, weights, 3)
    rows = []
    for number, name in enumerate([row.id, *islice(free, parts - 1)]):
        share = weights[number] / sum(weights)
        rows.append(
            row._replace(
                id=name,
                order_key="" if number else row.order_key,
                own_id=None if number else row.own_id,
                units=counts[number],
                weight_kg=row.weight_kg and kilos[number],
                amounts=_share(row.amounts, share, number, parts),
                collect=_share(row.collect, 1 / parts, number, parts),
                items=tuple((product, each[number]) for product, each in items.items() if each[number]),
                cash=None if number else row.cash,
                revenue=row.revenue and revenues[number],
                details=() if number else row.details,
                part_of=whole,
                office_details=() if number else row.office_details,
                forced=False,
            )
        )
        day.put_delivery(rows[-1])
    earlier = (
        [each.id for each in day.records.deliveries() if are_parts_of_one(each, row)] if row.part_of else []
    )
    family = sorted({*earlier, *(each.id for each in rows)}, key=lambda name: (len(name), name))
    day.find(each for each in earlier if each not in day.deliveries)
    for number, part in enumerate(map(day.deliveries.__getitem__, family), 1):
        others = (pair for pair in part.details if pair[0] != PART)
        day.put_delivery(part._replace(details=((PART, f"{number} of {len(family)} of {whole}"), *others)))
    return [day.deliveries[each.id] for each in rows]


def are_parts_of_one(first: DeliveryRow, second: DeliveryRow) -> bool:
    """A part that was carried over does not belong to the new date's order of the same id."""
    return (first.part_of, first.carried_from) == (second.part_of, second.carried_from)


def divided(whole: float, weights: Sequence[float], digits: int) -> list[float]:
    """Return shares in these proportions that have so many decimals, and add up to the whole."""
    marks = [round(whole * upto / (sum(weights) or 1), digits) for upto in accumulate(weights, initial=0)]
    return [round(after - mark, digits) for mark, after in pairwise(marks)]


def _whole_share(units: int, number: int, parts: int) -> int:
    return units // parts + (number < units % parts)


def _share(amounts: Amounts, share: float, number: int, parts: int) -> Amounts:
    return tuple(
        (name, _whole_share(int(value), number, parts) if name == "units" else round(value * share, 3))
        for name, value in amounts
    )
