"""What changed hands at a door: the cash, the goods that were collected, and those that were not taken.

Only a visit that succeeded has any. Whatever its report leaves out was as ordered.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from data.records.orders import AttemptRow, DeliveryRow
from data.reporting.reports import ReportRow
from data.store.rows import Amounts
from dispatch.core.money import shown_money


class Exchange(NamedTuple):
    """What a report states. None says nothing, and empty goods say that all was as ordered."""

    cash_received: float | None = None
    collected: Amounts | None = None
    returned: Amounts | None = None

    @classmethod
    def of(cls, row: AttemptRow | ReportRow) -> "Exchange":
        return cls(row.cash_received, row.collected or None, row.returned or None)

    @property
    def stated(self) -> bool:
        return self != (None, None, None)

    @property
    def brings_anything(self) -> bool:
        """Whether the driver left the door with money or goods of the customer's."""
        return bool(self.cash_received) or any(amount for _, amount in self.collected or ())


def listed_exchange(row: AttemptRow | ReportRow) -> dict[str, Any]:
    """Return the cash and the goods that it states, as the fields of a result."""
    if row.cash_received is None and not (row.collected or row.returned):
        return {}
    goods = {"collected": dict(row.collected) or None, "returned": dict(row.returned) or None}
    return {"cash_received": row.cash_received, **goods}


def own_goods(order: DeliveryRow) -> dict[str, float]:
    """Return what the order itself moves. It has no `kg` if the weight is unknown."""
    weight = {} if order.weight_kg is None else {"kg": order.weight_kg}
    return {"units": order.units, **weight, **dict(order.amounts)}


def to_collect(order: DeliveryRow) -> dict[str, float]:
    """Return what is ordered to go from its door to a depot."""
    return own_goods(order) if order.kind == "pickup" else dict(order.collect)


def goods_collected(order: DeliveryRow) -> dict[str, float]:
    """Return what really went from its door to a depot, or else what is ordered to."""
    reported = order.outcome and order.outcome.collected
    return {name: amount for name, amount in reported or to_collect(order).items() if amount}


def goods_not_taken(order: DeliveryRow) -> dict[str, float]:
    """Return the units of a delivered order that stayed aboard, with their share of its other amounts."""
    if not (visit := order.outcome) or not visit.returned:
        return {}
    shares = {name: round(amount * visit.returned_share, 3) for name, amount in own_goods(order).items()}
    return shares | {"units": visit.returned_units}


def cash_taken(order: DeliveryRow) -> float | None:
    """Return the cash that was received at its door. If nobody has said, that is what was due."""
    if order.status != "delivered" or not order.outcome:
        return None
    return order.cash if order.outcome.cash_received is None else order.outcome.cash_received


def cash_is_assumed(order: DeliveryRow) -> bool:
    return bool(cash_taken(order) and order.outcome and order.outcome.cash_received is None)


def with_exchange(attempt: AttemptRow, order: DeliveryRow, said: Exchange) -> AttemptRow:
    """Return the attempt with what a checked report states laid over it."""
    if attempt.status != "delivered":
        return attempt._replace(
            cash_received=None, collected=(), returned=(), returned_units=0, returned_share=0
        )
    if said.collected is not None:
        attempt = attempt._replace(collected=said.collected)
    if said.returned is not None:
        share = share_of(order, returned := dict(said.returned))
        units = int(returned.get("units", math.floor(order.units * share + 0.5)))
        attempt = attempt._replace(returned=said.returned, returned_units=units, returned_share=share)
    if said.cash_received is not None:
        attempt = attempt._replace(cash_received=said.cash_received)
    return attempt


def goods_in_words(goods: Amounts | Mapping[str, float], unit_name: str = "units") -> str:
    """Return a text such as `9 crates, 20 kg` or `2 Rye loaf`."""
    named = sorted(dict(goods).items(), key=lambda pair: pair[0] != "units")
    parts = [
        f"{_number(amount)} {unit_name if name == 'units' else name}" for name, amount in named if amount
    ]
    return ", ".join(parts) or "nothing"


def exchange_in_words(said: Exchange, unit_name: str = "units") -> str:
    """Return a text such as `cash 40.00; collected 6 units; not taken 2 Rye loaf`, or an empty one."""
    parts = [] if said.cash_received is None else [f"cash {shown_money(said.cash_received)}"]
    if said.collected:
        parts.append(f"collected {goods_in_words(said.collected, unit_name)}")
    if said.returned:
        parts.append(f"not taken {goods_in_words(said.returned, unit_name)}")
    return "; ".join(parts)


def _number(amount: float) -> str:
    return f"{amount:.3f}".rstrip("0").removesuffix(".")


def share_of(order: DeliveryRow, returned: Mapping[str, float]) -> float:
    """Return the part of the order that these goods are. Every item counts alike, having no price."""
    if products := [amount for name, amount in returned.items() if name != "units"]:
        return round(math.fsum(products) / math.fsum(amount for _, amount in order.items), 12)
    return returned["units"] / order.units if returned else 0
