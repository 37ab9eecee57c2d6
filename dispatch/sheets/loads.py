"""Goods by dimension, and their total in words."""

from collections.abc import Iterable

from dispatch.core.wording import counted
from dispatch.day.views.route_view import Goods

_SYMBOLS = {"m2": "m²", "m3": "m³"}


def load_words(loads: Iterable[Goods]) -> list[str]:
    """`3 units`, `over 12.5 kg`, `0.4 m³`. A weight is `over` if some of it is unknown."""
    total: dict[str, float] = {}
    weighed = True
    for load in loads:
        weighed &= "kg" in load
        for name, amount in load.items():
            total[name] = total.get(name, 0) + amount
    words = []
    if (units := total.pop("units", None)) is not None:
        words.append(counted(int(units), "unit") if units == int(units) else f"{_number(units)} units")
    if (kg := total.pop("kg", None)) is not None:
        words.append(f"{'' if weighed else 'over '}{_number(kg)} kg")
    further = ((name, amount) for name, amount in sorted(total.items()) if amount)
    return [*words, *(f"{_number(amount)} {_SYMBOLS.get(name, name)}" for name, amount in further)]


def _number(amount: float) -> str:
    return f"{amount:,.3f}".rstrip("0").removesuffix(".")
