"""Counts, deeds and long lists as messages give them."""

import re
from collections.abc import Sequence

_DIGITS = re.compile(r"[0-9]+")
_PAST = {"pin": "pinned", "unpin": "unpinned", "plan": "planned", "undo": "undid", "redo": "redid"}


def counted(count: int, kind: str) -> str:
    """`1 delivery`, `1,200 deliveries`, `2 days`."""
    plural = f"{kind[:-1]}ies" if kind.endswith("y") and kind[-2] not in "aeou" else f"{kind}s"
    return f"{count:,} {kind if count == 1 else plural}"


def did(verb: str, dry_run: bool) -> str:
    """How a write's summary begins: `Moved`, or in a dry run `Would move`."""
    return f"Would {verb}" if dry_run else _PAST.get(verb, f"{verb.removesuffix('e')}ed").capitalize()


def stated(fact: str, dry_run: bool) -> str:
    """For a summary that says how things now are, such as `V1 is delayed`."""
    return f"Would record: {fact}" if dry_run else fact


def capped(lines: Sequence[str], most: int) -> list[str]:
    """The first lines, and one that says how many more there are."""
    return [*lines[:most], *([f"... and {len(lines) - most:,} more."] if len(lines) > most else [])]


def in_counting_order(name: str) -> str:
    """A sort key that puts D2 before D10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())
