"""Quantities with their names in one text, such as `2 Rye loaf; 1 x Baguette` or `6 crates, 20 kg`."""

import re

from dispatch.importing.values.numbers import Decimal, read_quantity

UNNAMED = ""  # the name of a number that stands alone

_BETWEEN = re.compile(r"[;|\n]|,\s+(?=\d)|(?<=\d),\s+|\s\+\s")
_NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)"
_COUNTED = re.compile(r"[1-9]\d{0,5}(?: ?[x×])? [^\W\d][^,:=×]{0,90}(?<!\d)")
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_NUMBER}(?P<name>)",
        rf"(?P<name>.+?)(?: ?[:=×] ?| x ?){_NUMBER}",
        rf"{_NUMBER}(?: ?× ?| ?x | |(?=kg$))(?P<name>.+)",
        rf"(?P<name>\D.*?) {_NUMBER}",
    )
]


def listed_items(text: str) -> dict[str, float] | None:
    """Return the items of a text whose every part is a whole number and a product, or else None."""
    parts = [part.strip() for part in _BETWEEN.split(text)]
    return read_goods(text) if all(map(_COUNTED.fullmatch, parts)) else None


def read_goods(text: str, decimal: Decimal | None = None) -> dict[str, float]:
    goods: dict[str, float] = {}
    for part in filter(None, (" ".join(each.split()) for each in _BETWEEN.split(text))):
        if not (found := next(filter(None, (form.fullmatch(part) for form in _FORMS)), None)):
            raise ValueError("should be quantities and their names, such as 2 Rye loaf; 1 Baguette")
        goods[found["name"]] = goods.get(found["name"], 0) + read_quantity(found["number"], decimal, {})
    return goods
