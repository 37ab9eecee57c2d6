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


def vehicle_and_driver(vehicle_id: str, driver: str | None) -> list[str]:
    """Return the names that head a route. Where one has all the words of the other, it stands alone."""
    if not driver or _repeats(vehicle_id, driver):
        return [vehicle_id]
    return [driver] if _repeats(driver, vehicle_id) else [vehicle_id, driver]


def _repeats(text: str, name: str) -> bool:
    """An initial or a digit that both have is no repetition."""
    words, of_name = (set(re.findall(r"\w+", each.casefold())) for each in (text, name))
    return text == name or (of_name <= words and any(len(word) > 1 and word.isalpha() for word in of_name))


def in_counting_order(name: str) -> str:
    """A sort key that puts D2 before D10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold())
