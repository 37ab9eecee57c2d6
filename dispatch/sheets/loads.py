"""Goods by dimension or by product, and their total in words."""

from collections import defaultdict
from collections.abc import Iterable

from dispatch.core.language import _, isolated, local_number, ngettext
from dispatch.day.views.route_view import Goods

_TIMES = "\u00a0×\u00a0"  # so that no line ends between a quantity and its product
_SYMBOLS = {"m2": "m²", "m3": "m³"}


def load_words(loads: Iterable[Goods], unit_name: str | None = None) -> list[str]:
    """`3 units`, `over 12.5 kg`, `0.4 m³`. A weight is `over` if some of it is unknown."""
    total: dict[str, float] = {}
    weighed = True
    for load in loads:
        weighed &= "kg" in load
        for name, amount in load.items():
            total[name] = total.get(name, 0) + amount
    words = []
    if (units := total.pop("units", None)) is not None:
        words.append(_units(units, unit_name))
    if (kg := total.pop("kg", None)) is not None:
        words.append(f"{local_number(kg)} kg" if weighed else _("over {weight} kg", weight=local_number(kg)))
    further = ((_SYMBOLS.get(name, name), amount) for name, amount in sorted(total.items()) if amount)
    return [*words, *(f"{local_number(amount)} {isolated(name)}" for name, amount in further)]


def item_words(items: Iterable[tuple[str, float]]) -> str:
    """List each product after its quantity."""
    return ", ".join(f"{local_number(count)}{_TIMES}{isolated(name)}" for name, count in items if count)


def product_totals(items: Iterable[tuple[str, float]]) -> list[tuple[str, str]]:
    """Return each product's name and total quantity, by name. Letter case makes no other product."""
    names: dict[str, str] = {}
    totals: dict[str, float] = defaultdict(float)
    for name, quantity in items:
        totals[names.setdefault(name.casefold(), name)] += quantity
    return [(name, local_number(totals[name])) for _key, name in sorted(names.items()) if totals[name]]


def _units(count: float, unit_name: str | None) -> str:
    """The name is a plural, such as `crates`, so a single one gets a multiplication sign."""
    if not unit_name:
        return ngettext("{count} unit", "{count} units", count)
    return f"{'1 ×' if count == 1 else local_number(count)} {isolated(unit_name)}"
