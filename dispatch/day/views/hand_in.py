"""What a driver hands in at the end of a route: the cash, and the goods that come back."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from data.records.orders import DeliveryRow
from dispatch.core.money import cents, money_sum
from dispatch.day.model.route import StoredRoute
from dispatch.records.exchange import cash_is_assumed, cash_taken, goods_collected


class RoutesAndOrders(Protocol):
    """A `Reading` or a `Day`."""

    routes: dict[str, StoredRoute]
    deliveries: dict[str, DeliveryRow]


class HandIn(NamedTuple):
    """Goods count for the whole route, also if a call at the depot has already taken them."""

    cash_due: float  # for the orders that are delivered or still open; a failed one owes nothing
    cash_received: float
    cash_assumed: float  # the part of `cash_received` that nobody has confirmed
    cash_to_come: float  # the part of `cash_due` that is for open stops
    paid_otherwise: list[DeliveryRow]  # the delivered orders whose cash was not what was due
    collected: dict[str, float]  # at the doors so far, by `units`, `kg` and further names
    not_taken: list[tuple[DeliveryRow, dict[str, float]]]  # by product name, or `units`
    undelivered: list[DeliveryRow]  # whole parcels that are aboard and have no stop to come

    @property
    def has_cash(self) -> bool:
        return bool(self.cash_due or self.cash_received)

    @property
    def has_goods(self) -> bool:
        return bool(self.collected or self.not_taken or self.undelivered)


def hand_in(reading: RoutesAndOrders, vehicle_id: str) -> HandIn:
    """Return what this vehicle's driver has to hand in, as of the reading."""
    route, orders = reading.routes[vehicle_id], reading.deliveries
    visited = [
        order
        for stop in route.done
        if stop.delivery_id and stop.attempt and (order := orders[stop.delivery_id]).is_at(stop.attempt)
    ]
    delivered = [order for order in visited if order.status == "delivered"]
    to_come = [orders[name].cash for name in route.open_ids]
    return HandIn(
        cash_due=money_sum([*(order.cash for order in delivered), *to_come]),
        cash_received=money_sum(map(cash_taken, delivered)),
        cash_assumed=money_sum(order.cash for order in delivered if cash_is_assumed(order)),
        cash_to_come=money_sum(to_come),
        paid_otherwise=[order for order in delivered if cents(cash_taken(order)) != cents(order.cash)],
        collected=_added(map(goods_collected, delivered)),
        not_taken=[
            (order, dict(order.outcome.returned))
            for order in delivered
            if order.outcome and order.outcome.returned
        ],
        undelivered=_undelivered(route, orders) if route.left else [],
    )


def _undelivered(route: StoredRoute, orders: Mapping[str, DeliveryRow]) -> list[DeliveryRow]:
    aboard = [order for order in orders.values() if order.aboard_vehicle_id == route.vehicle_id]
    return [order for order in aboard if order.status not in ("delivered", "assigned", "in_transit")]


def _added(goods: Iterable[Mapping[str, float]]) -> dict[str, float]:
    sums: Counter[str] = Counter()
    for each in goods:
        sums.update(each)
    return {name: round(amount, 3) for name, amount in sums.items()}
