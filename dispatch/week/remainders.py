"""The part of a delivered order that its customer did not take, as an order of its own."""

import re
from collections.abc import Iterable

from data.records.orders import DeliveryRow
from data.store.rows import Amounts
from dispatch.core.money import money_less, money_share
from dispatch.day.model.day import Day
from dispatch.records.exchange import cash_taken, goods_not_taken
from dispatch.records.identity import id_with_suffix
from dispatch.records.rests import origin_of, stem_of

_ABOUT_THE_WHOLE = re.compile(r"\d[.,]\d\d(?!\d)|\d ×")  # a detail that names a sum, or counts a product


def remainders_of(day: Day, rows: Iterable[DeliveryRow]) -> dict[str, DeliveryRow]:
    """Return the remainder of each order by that order's id. None is stored, and each has a free id."""
    taken, remainders = set(day.deliveries), {}
    for row in rows:
        name = id_with_suffix(stem_of(row), "rest", taken)
        taken.add(name)
        remainders[row.id] = _remainder(row)._replace(id=name)
    return remainders


def cash_owed(row: DeliveryRow) -> float | None:
    return max(0, money_less(row.cash, cash_taken(row))) or None


def _remainder(row: DeliveryRow) -> DeliveryRow:
    """It keeps the visit, which tells at which depot its goods now wait."""
    visit, goods = row.attempts[-1], goods_not_taken(row)
    units, weight_kg = int(goods.pop("units")), goods.pop("kg", None)
    return row._replace(
        order_key="",
        own_id=None,
        standing_id=None,
        part_of=None,
        units=max(units, min(row.units, 1)),  # two loaves out of one crate still need a crate
        weight_kg=weight_kg,
        amounts=tuple(goods.items()),
        items=_items_left(row),
        collect=(),
        cash=cash_owed(row),
        revenue=row.revenue and money_share(row.revenue, visit.returned_share),
        details=tuple(pair for pair in row.details if not _ABOUT_THE_WHOLE.search(pair[1])),
        office_details=(origin_of(row),),
    )


def _items_left(row: DeliveryRow) -> Amounts:
    """If only units were counted, which products they hold is known only of an order with one product."""
    visit = row.attempts[-1]
    if products := tuple(pair for pair in visit.returned if pair[0] != "units"):
        return products
    if len(row.items) > 1 and visit.returned_share < 1:
        return ()
    return tuple((name, round(amount * visit.returned_share, 3)) for name, amount in row.items)
