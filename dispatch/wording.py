"""Counts and long lists as messages give them."""

from collections.abc import Sequence


def counted(count: int, kind: str) -> str:
    """`1 delivery`, `1,200 deliveries`, `2 days`."""
    plural = f"{kind[:-1]}ies" if kind.endswith("y") and kind[-2] not in "aeou" else f"{kind}s"
    return f"{count:,} {kind if count == 1 else plural}"


def capped(lines: Sequence[str], most: int) -> list[str]:
    """The first lines, and one that says how many more there are."""
    return [*lines[:most], *([f"... and {len(lines) - most:,} more."] if len(lines) > most else [])]
