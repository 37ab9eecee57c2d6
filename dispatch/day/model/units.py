"""Between people's units and the solver's whole seconds, metres and grams."""

import math

ROUNDING_NOISE = 1e-6  # 0.1 + 0.2 kg must not become 301 g


def seconds_up(minutes: float) -> int:
    return math.ceil(minutes * 60 - ROUNDING_NOISE)


def grams_up(weight_kg: float) -> int:
    return math.ceil(weight_kg * 1000 - ROUNDING_NOISE)


def km(metres: float) -> float:
    return round(metres / 1000, 2) + 0.0  # adding zero turns -0.0 into 0.0


def money(amount: float) -> float:
    return round(amount, 2) + 0.0


def kg(grams: int) -> float:
    return grams / 1000


def minutes(seconds: int) -> int:
    return round(seconds / 60)


def minutes_over(seconds: int) -> int:
    """An excess, which agrees with the clock times shown beside it but never reads as 0."""
    return max(1, seconds // 60)
