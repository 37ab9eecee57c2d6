"""Which cash and goods a report may state of an order, and the names under which they are recorded."""

import math
from collections.abc import Collection, Mapping

from data.records.orders import DeliveryRow
from data.store.rows import Amounts
from dispatch.core.errors import DispatchError, some
from dispatch.records.exchange import Exchange, goods_in_words, share_of, to_collect, with_exchange


class ExchangeCheck:
    """What cannot be true of an order is refused. A `lenient` check cuts it down to what can."""

    def __init__(
        self, order: DeliveryRow, dimensions: Collection[str], unit_name: str, *, lenient: bool = False
    ) -> None:
        self._order, self._dimensions, self._lenient = order, dimensions, lenient
        self._unit_name = unit_name

    def checked(self, said: Exchange, status: str = "delivered") -> Exchange:
        """Return it in the order's own names, with each dimension of what was collected filled in."""
        if status != "delivered":
            self._refuse_without_delivery(said, status)
            return Exchange()
        collected = said.collected and self._collected(said.collected)
        return Exchange(said.cash_received, collected, said.returned and self._returned(said.returned))

    def means_failure(self, said: Exchange) -> bool:
        """Tell whether everything was returned and nothing else changed hands."""
        if not said.returned or said.brings_anything:
            return False
        try:
            return share_of(self._order, dict(self._returned(said.returned))) == 1
        except DispatchError:
            return False

    def adds_anything(self, said: Exchange) -> bool:
        """Tell whether it states something else than is recorded of the delivered order."""
        visit = self._order.attempts[-1]
        try:
            return with_exchange(visit, self._order, self.checked(said)) != visit
        except DispatchError:
            return True

    def _refuse(self, cause: str) -> None:
        if not self._lenient:
            raise DispatchError(cause)

    def _refuse_without_delivery(self, said: Exchange, status: str) -> None:
        """A sheet may well say of a failed stop that no cash was received and all came back."""
        returns = any(amount for _, amount in said.returned or ())
        if said.brings_anything or (returns and not (status == "failed" and self.means_failure(said))):
            state = "only collected" if status == "collected" else status.replace("_", " ")
            self._refuse(
                f"Cash and goods are recorded where an order is delivered, and {self._order.id} would be "
                f"{state}. If anything changed hands, report it as delivered, and say what was returned."
            )

    def _named(self, goods: Amounts, names: Collection[str]) -> dict[str, float]:
        """Return the goods under the names that they match in any letter case."""
        folded = {self._unit_name.casefold(): "units"} | {name.casefold(): name for name in names}
        named: dict[str, float] = {}
        for spelling, amount in goods:
            name = spelling if spelling in names else folded.get(spelling.casefold(), spelling)
            named[name] = named.get(name, 0) + amount
        if (units := named.get("units", 0)) % 1:
            self._refuse(f"The {self._unit_name} of {self._order.id} are whole ones, and not {units:g}.")
            named["units"] = math.ceil(units)
        return named

    def _collected(self, said: Amounts) -> Amounts:
        """A dimension that is left out follows those that are given: half the crates weigh half as much."""
        ordered = to_collect(self._order)
        known = [*dict.fromkeys(("units", "kg", *self._dimensions, *ordered))]
        given = self._named(said, known)
        for name in sorted(given.keys() - known):
            self._refuse(f"What {self._order.id} gave back is counted in {some(known)}, and not in '{name}'.")
            del given[name]
        if not given:
            return ()
        share = _share_collected(given, ordered)
        filled = {name: round(each * share, 0 if name == "units" else 3) for name, each in ordered.items()}
        return tuple(sorted((filled | given).items()))

    def _returned(self, said: Amounts) -> Amounts:
        order = self._order
        brought = {} if order.kind == "pickup" else {"units": order.units, **dict(order.items)}
        given = {name: amount for name, amount in self._named(said, brought).items() if amount}
        for name, amount in given.items():
            if not brought:
                self._refuse(f"{order.id} is a pickup, so nothing can be returned. Say what was collected.")
            elif name not in brought:
                products = some(product for product, _ in order.items)
                hint = f"It has {products}." if products else f"It lists no items, so give {self._unit_name}."
                self._refuse(f"{order.id} has no '{name}' to return. {hint}")
            elif amount > brought[name]:
                had = goods_in_words({name: brought[name]}, self._unit_name)
                self._refuse(f"{order.id} has only {had}, so {amount:g} cannot be returned.")
        return tuple((name, min(each, brought[name])) for name, each in given.items() if brought.get(name))


def _share_collected(given: Mapping[str, float], ordered: Mapping[str, float]) -> float:
    for name in ("units", *given):
        if name in given and ordered.get(name):
            return given[name] / ordered[name]
    return 1 if any(given.values()) else 0
