"""What changed hands at a door: the cash, the goods that were collected, and those that were not taken.

Only a visit that succeeded has any. Whatever its report leaves out was as ordered.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from data.records.orders import AttemptRow, DeliveryRow
from data.store.rows import Amounts
from dispatch.core.errors import DispatchError, some
from dispatch.core.money import shown_money


class Exchange(NamedTuple):
    """What a report states. None says nothing, and empty goods say that all was as ordered."""

    cash_received: float | None = None
    collected: Amounts | None = None
    returned: Amounts | None = None

    @property
    def stated(self) -> bool:
        return self != (None, None, None)

    @property
    def brings_anything(self) -> bool:
        """Whether the driver left the door with money or goods of the customer's."""
        return bool(self.cash_received) or any(amount for _, amount in self.collected or ())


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


def checked_exchange(order: DeliveryRow, said: Exchange, unit_name: str, *, lenient: bool) -> Exchange:
    """Return the exchange in the order's own names, with each dimension of what was collected filled in.

    What cannot be true of the order is refused. If `lenient`, it is cut down to what can.
    """
    collected = said.collected and _collected(order, _in_names(said.collected, {unit_name: "units"}), lenient)
    names = {unit_name: "units", "units": "units"} | {name: name for name, _ in order.items}
    returned = said.returned and _returned(order, _in_names(said.returned, names), lenient)
    return Exchange(said.cash_received, collected, returned)


def nothing_was_taken(order: DeliveryRow, said: Exchange) -> bool:
    return bool(said.returned) and _share_of(order, dict(said.returned or ())) == 1


def with_exchange(attempt: AttemptRow, order: DeliveryRow, said: Exchange) -> AttemptRow:
    """Return the attempt with what a checked report states laid over it.

    A visit that was reported on its own, and at which all was taken, has confirmed the cash that was due.
    """
    if attempt.status != "delivered":
        return attempt._replace(
            cash_received=None, collected=(), returned=(), returned_units=0, returned_share=0
        )
    if said.collected is not None:
        attempt = attempt._replace(collected=said.collected)
    if said.returned is not None:
        share = _share_of(order, returned := dict(said.returned))
        units = int(returned.get("units", math.floor(order.units * share + 0.5)))
        attempt = attempt._replace(returned=said.returned, returned_units=units, returned_share=share)
    if said.cash_received is not None:
        return attempt._replace(cash_received=said.cash_received)
    if attempt.cash_received is None and attempt.time_source != "assumed" and not attempt.returned:
        return attempt._replace(cash_received=order.cash)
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


def _in_names(goods: Amounts, names: Mapping[str, str]) -> dict[str, float]:
    """Return the goods under the known names that they match in any letter case."""
    folded = {spelling.casefold(): name for spelling, name in names.items()}
    named: dict[str, float] = {}
    for spelling, amount in goods:
        name = names.get(spelling) or folded.get(spelling.casefold(), spelling)
        named[name] = named.get(name, 0) + amount
    return named


def _whole_units(order: DeliveryRow, goods: dict[str, float], lenient: bool) -> dict[str, float]:
    if goods.get("units", 0) % 1 and not lenient:
        raise DispatchError(f"The units of {order.id} should be a whole number, not {goods['units']}.")
    return {name: math.ceil(amount) if name == "units" else amount for name, amount in goods.items()}


def _collected(order: DeliveryRow, given: dict[str, float], lenient: bool) -> Amounts:
    """A dimension that is left out follows those that are given: half the crates weigh half as much."""
    given, ordered = _whole_units(order, given, lenient), to_collect(order)
    shares = (
        given[name] / ordered[name] for name in ("units", *given) if name in given and ordered.get(name)
    )
    share = next(shares, float(any(given.values())))
    filled = {name: round(amount * share, 0 if name == "units" else 3) for name, amount in ordered.items()}
    return tuple(sorted((filled | given).items()))


def _returned(order: DeliveryRow, given: dict[str, float], lenient: bool) -> Amounts:
    given = {name: amount for name, amount in _whole_units(order, given, lenient).items() if amount}
    brought = {} if order.kind == "pickup" else {"units": order.units, **dict(order.items)}
    if lenient:
        return tuple(
            (name, min(amount, brought[name])) for name, amount in given.items() if brought.get(name)
        )
    if given and not brought:
        raise DispatchError(f"{order.id} is a pickup, so nothing can be returned. Say what was collected.")
    for name, amount in given.items():
        if name not in brought:
            products = [product for product, _ in order.items]
            known = f"It has {some(products)}." if products else "It lists no items, so give units."
            raise DispatchError(f"{order.id} has no '{name}' to return. {known}")
        if amount > brought[name]:
            ordered = f"{_number(brought[name])} {name}"
            raise DispatchError(f"{order.id} has only {ordered}, so {_number(amount)} cannot be returned.")
    return tuple(given.items())


def _share_of(order: DeliveryRow, returned: Mapping[str, float]) -> float:
    """Return the part of the order that these goods are. Every item counts alike, having no price."""
    if products := [amount for name, amount in returned.items() if name != "units"]:
        return round(math.fsum(products) / math.fsum(amount for _, amount in order.items), 12)
    return returned["units"] / order.units if returned else 0
