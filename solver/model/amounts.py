"""A load as a vector, with a whole number for each dimension of the problem.

A vector may be shorter than the others. An amount then has nothing of the rest, and a capacity no limit.
"""

from collections.abc import Iterable
from itertools import zip_longest

Amount = tuple[int, ...]

MAX_DIMENSIONS = 6
NO_LIMIT = 10**15


def total(amounts: Iterable[Amount]) -> Amount:
    return tuple(map(sum, zip_longest(*amounts, fillvalue=0)))


def largest(amounts: Iterable[Amount]) -> Amount:
    """The most of each dimension."""
    return tuple(map(max, zip_longest(*amounts, fillvalue=0)))


def padded(amount: Amount, dimensions: int, fill: int = 0) -> Amount:
    return amount + (fill,) * (dimensions - len(amount))


def fits(amount: Amount, capacity: Amount) -> bool:
    return all(needed <= limit for needed, limit in zip(amount, capacity, strict=False))
