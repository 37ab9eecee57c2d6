"""Amounts of money that are exact to the cent. They are stored as numbers, and only ever added as cents."""

import re
from collections.abc import Iterable

_TYPED = re.compile(
    r"(?P<whole>\d*|\d{1,3}(?P<group>[.,'’ ])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))[.,](?:(?P<cents>\d{1,2})|[-–]?))?"
)
_CENTS_OR_THOUSANDS = re.compile(r"\d+[.,]\d{3}")
_FLOAT_NOISE = 1e-4  # of a cent: a caller's 0.1 + 0.2 is 0.30


def cents(amount: float | None) -> int:
    return round((amount or 0) * 100)


def money_sum(amounts: Iterable[float | None]) -> float:
    return sum(map(cents, amounts)) / 100


def money_less(amount: float | None, taken: float | None) -> float:
    return (cents(amount) - cents(taken)) / 100


def money_share(amount: float | None, share: float) -> float:
    """Half a cent is rounded up, as SQL does for the figures."""
    return int(cents(amount) * share + 0.5) / 100


def to_the_cent(amount: float) -> float:
    """Return the amount without floating-point noise. Raise `ValueError` if it has a part of a cent."""
    if abs(amount * 100 - cents(amount)) > _FLOAT_NOISE:
        raise ValueError("should have at most two decimals")
    return cents(amount) / 100


def typed_money(text: str) -> float:
    """Read an amount as people type it, such as `62.80`, `62,8`, `62.-` or `1.094,20`."""
    text = " ".join(text.split())
    match = _TYPED.fullmatch(text)
    if not match or not (match["whole"] or match["cents"]) or _CENTS_OR_THOUSANDS.fullmatch(text):
        raise ValueError("should be an amount with at most two decimals, such as 1200 or 62.80")
    return float(f"{re.sub(r'[^0-9]', '', match['whole'])}.{match['cents'] or 0}")


def shown_money(amount: float, currency: str | None = None) -> str:
    return f"{amount:,.2f} {currency or ''}".rstrip()
