"""Numbers as people write them: either decimal mark, grouped thousands, a unit after them."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from dispatch.importing.vocabulary import words
from dispatch.places.folding import fold

Decimal = Literal[".", ","]
Units = Mapping[str, float]


def _sized(**sizes: float) -> Units:
    return {word: size for unit, size in sizes.items() for word in words("unit", unit)}


KILOGRAMS = _sized(kg=1, g=0.001, lb=0.45359237, oz=0.028349523125, q=100, t=1000)
MINUTES = _sized(min=1, s=1 / 60, h=60)
CUBIC_METRES = _sized(m3=1, l=0.001, cm3=1e-6, ft3=0.028316846592)
METRES = _sized(m=1, cm=0.01, mm=0.001, ft=0.3048, inch=0.0254)
PIECES = _sized(piece=1)
KILOMETRES = {"km": 1, "mi": 1.609344, "miles": 1.609344}

_QUANTITY = re.compile(r"([-+]?[\d.,][\d.,' ]*(?:e[-+]?\d{1,3})?) ?((?:[a-z]+3?)?)\.?")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+)(?:[{mark}]\d*)?(?<=[\d{mark}])(?:e[-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


class Exact(str):
    """A number that the file stores as one, so that its point is a decimal point."""

    __slots__ = ()


class AmbiguousNumberError(ValueError):
    def __init__(self, digits: str) -> None:
        super().__init__("could have a decimal mark or a thousands separator; write it like 1200 or 1.2")
        self.digits = digits


def is_ambiguous(cell: str) -> bool:
    match = _QUANTITY.fullmatch(fold(cell))
    return bool(match and _EITHER_WAY.fullmatch(match[1].strip())) and not isinstance(cell, Exact)


def decimal_shown(cells: Iterable[str]) -> Decimal | None:
    """The decimal mark, if these cells prove one and only one."""
    shown = set()
    for cell in cells:
        if not isinstance(cell, Exact) and (match := _QUANTITY.fullmatch(fold(cell))):
            marks = _possible_marks(match[1].strip())
            if len(marks) == 1:
                shown.add(marks[0])
    return shown.pop() if len(shown) == 1 else None


def read_quantity(cell: str, decimal: Decimal | None, units: Units, default_size: float = 1) -> float:
    """In the base unit of `units`. A unit in the cell outranks the column's."""
    match = _QUANTITY.fullmatch(fold(cell))
    marks = _possible_marks(digits := match[1].strip()) if match else []
    if not match or not marks:
        raise ValueError("is not a number")
    if match[2] and match[2] not in units:
        raise ValueError("has a unit that does not fit this column")
    mark = "." if isinstance(cell, Exact) else marks[0]
    if is_ambiguous(cell):
        if decimal is None:
            raise AmbiguousNumberError(digits)
        mark = decimal
    plain = re.sub(r"[,' ]", "", digits) if mark == "." else re.sub(r"[.' ]", "", digits).replace(",", ".")
    value = float(plain) * (units[match[2]] if match[2] else default_size)
    if value < 0:
        raise ValueError("is negative")
    if value > 1e12:
        raise ValueError("is too large")
    return round(value, 6)


def read_money(cell: str, decimal: Decimal | None) -> float:
    """With a currency's sign or code on either side."""
    bare = re.sub(r"^[^\d.,-]{1,4}|[^\d.,]{1,4}$", "", cell)
    return read_quantity(cell if bare == cell else bare, decimal, {})


def read_count(cell: str, decimal: Decimal | None) -> int:
    value = read_quantity(cell, decimal, PIECES)
    if value != int(value):
        raise ValueError("is not a whole number")
    return int(value)


def read_minutes(cell: str, decimal: Decimal | None, default_size: float = 1, *, brief: bool = True) -> float:
    """A length of time. Where it is usually `brief`, 5:00 may as well be five minutes as five hours."""
    text = fold(cell)
    if clock := re.fullmatch(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?", text):
        hours, minutes, seconds = (int(part or 0) for part in clock.groups())
        if brief and hours >= 3:
            raise ValueError("could be hours or minutes; write it like 5 min or 5 h")
        return hours * 60 + minutes + seconds / 60
    if both := re.fullmatch(r"(\d{1,2}) ?h[a-z]* ?(\d{1,2}) ?(?:m[a-z]*)?", text):
        return int(both[1]) * 60 + int(both[2])
    return read_quantity(cell, decimal, MINUTES, default_size)


def _possible_marks(digits: str) -> list[Decimal]:
    if not any(map(str.isdigit, digits.partition("e")[0])):
        return []
    return [mark for mark in (".", ",") if _WRITTEN_WITH[mark].fullmatch(digits)]


def is_an_amount(text: str) -> bool:
    try:
        return read_money(text, ".") >= 0
    except ValueError:
        return False
