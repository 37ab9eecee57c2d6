"""What a driver hands in at the end of a route: the cash, and the goods that come back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from data.records.orders import DeliveryRow
from dispatch.core.money import cents, money_less, money_sum
from dispatch.day.model.route import StoredRoute
from dispatch.day.views.results import HandedIn
from dispatch.records.exchange import cash_is_assumed, cash_taken, goods_collected


class RoutesAndOrders(Protocol):
    """A `Reading` or a `Day`."""

    routes: dict[str, StoredRoute]
    deliveries: dict[str, DeliveryRow]


class HandIn(NamedTuple):
    """What came from the doors counts for the whole route, also if a call at the depot has taken it."""

    vehicle_id: str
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

    def as_result(self) -> HandedIn | None:
        """Return it as tools list it, or None if there is nothing to hand in."""
        if not (self.has_cash or self.has_goods):
            return None
        return HandedIn(
            vehicle_id=self.vehicle_id,
            cash_due=self.cash_due if self.has_cash else None,
            cash_received=self.cash_received if self.has_cash else None,
            cash_assumed=self.cash_assumed or None,
            cash_to_come=self.cash_to_come or None,
            cash_short={row.id: money_less(row.cash, cash_taken(row)) for row in self.paid_otherwise} or None,
            collected=self.collected or None,
            returned={row.id: goods for row, goods in self.not_taken} or None,
            undelivered=[row.id for row in self.undelivered] or None,
        )


def hand_in(
    reading: RoutesAndOrders, vehicle_id: str, undelivered: list[DeliveryRow] | None = None
) -> HandIn:
    """Return what this vehicle's driver has to hand in, as of the reading.

    A caller that asks about every route works out `left_aboard` once, and passes each route its own.
    """
    route, orders = reading.routes[vehicle_id], reading.deliveries
    if undelivered is None:
        undelivered = left_aboard(orders.values())[vehicle_id]
    delivered = [
        order
        for stop in route.done
        if stop.delivery_id and (order := orders[stop.delivery_id]).status == "delivered"
        if stop.attempt == len(order.attempts)
    ]
    to_come = [cash for name in route.open_ids if (cash := orders[name].cash)]
    return HandIn(
        vehicle_id=vehicle_id,
        cash_due=money_sum([*(order.cash for order in delivered), *to_come]),
        cash_received=money_sum(map(cash_taken, delivered)),
        cash_assumed=money_sum(order.cash for order in delivered if cash_is_assumed(order)),
        cash_to_come=money_sum(to_come),
        paid_otherwise=[order for order in delivered if cents(cash_taken(order)) != cents(order.cash)],
        collected=_added(map(goods_collected, delivered)),
        not_taken=[(order, dict(goods)) for order in delivered if (goods := order.attempts[-1].returned)],
        undelivered=undelivered,
    )


def left_aboard(
    orders: Iterable[DeliveryRow], to_come: tuple[str, ...] = ("assigned", "in_transit")
) -> defaultdict[str, list[DeliveryRow]]:
    """Return by vehicle the parcels in it that are not delivered, but for those of a status `to_come`."""
    aboard = defaultdict(list)
    for order in orders:
        if order.aboard_vehicle_id and order.status != "delivered" and order.status not in to_come:
            aboard[order.aboard_vehicle_id].append(order)
    return aboard


def has_an_exchange(order: DeliveryRow) -> bool:
    """Tell whether its driver may leave its door with anything, by the order or by its report."""
    if order.cash or order.collect or order.kind == "pickup":
        return True
    visit = order.attempts and order.attempts[-1]
    return bool(visit and (visit.cash_received or visit.collected or visit.returned))


def _added(goods: Iterable[Mapping[str, float]]) -> dict[str, float]:
    sums: Counter[str] = Counter()
    for each in goods:
        sums.update(each)
    return {name: round(amount, 3) for name, amount in sums.items()}
