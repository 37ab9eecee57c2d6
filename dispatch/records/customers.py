"""The customers that are known, for a form that completes them."""

from collections import defaultdict
from typing import Any

from data.day.rounds import latest_by_customer
from data.records.deliveries import deliveries_on
from data.records.orders import ORDER_DECLARATIONS
from data.records.standing import StandingRow, standing_orders
from dispatch.core.desk import Desk
from dispatch.records.standing import standing_fields

RECENT_ORDERS = 20_000
_THEIRS = (
    *(name for name, field in ORDER_DECLARATIONS.items() if field.of_customer),
    *("window_start", "window_end"),
)


class KnownCustomers:
    """Those with a standing order, and then those of recent orders."""

    def __init__(self, desk: Desk) -> None:
        with desk.read():
            rows = standing_orders(desk.db).values()
            self._orders = {row.order.customer: row.order for row in rows if row.order.customer}
            ids: dict[str, list[str]] = defaultdict(list)
            for name, date, delivery_id in latest_by_customer(desk.db, RECENT_ORDERS):
                if name not in self._orders:
                    ids[date].append(delivery_id)
            for date in ids:
                self._orders |= {row.customer or "": row for row in deliveries_on(desk.db, date, ids[date])}
        self.names = list(self._orders)
        self._names = {name.casefold(): name for name in reversed(self.names)}

    def fields_of(self, name: str) -> dict[str, Any]:
        """As an order is saved with them. Empty for a name that is not known."""
        known = self._names.get(name.strip().casefold())
        fields = standing_fields(StandingRow(self._orders[known])) if known else {}
        # An address finds its own place.
        wanted = _THEIRS if "address" in fields else (*_THEIRS, "lat", "lon")
        return {field: fields[field] for field in wanted if field in fields}
