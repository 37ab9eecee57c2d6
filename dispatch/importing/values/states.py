"""Words in cells: an order's state, a stop's type, yes and no."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import get_args

from data.records.fleet import ProfileName
from dispatch.importing.vocabulary import any_of, roles_by_word, words
from dispatch.places.folding import fold

STATES = ("cancelled", "failed", "held", "delivered", "open")  # of several in one cell, the first counts
STOP_TYPES = ("pickup", "delivery", "depot")
PROFILES: tuple[str, ...] = get_args(ProfileName)
PRIORITIES = {"low": -1, "medium": 0, "no": 0, "high": 1, "yes": 1, "critical": 2}
LONGEST = 80


def is_nothing(cell: str) -> bool:
    return not cell or (len(cell) <= 6 and cell.lower() in words("cell", "nothing"))


def role_among(cell: str, roles: tuple[str, ...]) -> str | None:
    """The role of the cell as a whole."""
    known = roles_by_word("cell")
    found = known.get(fold(cell[:LONGEST])) or known.get(_plain(cell), frozenset())
    return next((role for role in roles if role in found), None)


def choice_among(cell: str, choices: tuple[str, ...]) -> str | None:
    """The choice that the cell names as a whole, or else the only one among its words, as in "7.5t lorry"."""
    if (name := fold(cell).replace(" ", "_")) in choices:
        return name
    said = _plain(cell).split()
    named = {role_among(phrase, choices) for phrase in (*said, *map(" ".join, pairwise(said)))} - {None}
    return role_among(cell, choices) or (named.pop() if len(named) == 1 else None)


def read_flag(cell: str) -> bool:
    if not (found := role_among(cell, ("yes", "no"))):
        raise ValueError("is neither yes nor no")
    return found == "yes"


def is_ticked(cell: str) -> bool:
    """It says yes, or anything else but no."""
    return bool(cell.strip("0.,-: $€£")) and not is_nothing(cell) and not role_among(cell, ("no",))


def mentions(cell: str, role: str) -> bool:
    return bool(_pattern(role).search(_plain(cell)))


@lru_cache(maxsize=1024)
def state_of(cell: str) -> str | None:
    """One of `STATES`, or "undelivered" for such as "not delivered". None if the words are unknown."""
    if found := role_among(cell, STATES):
        return found
    found = next((state for state in STATES if mentions(cell, state)), None)
    if negation := _pattern("not").search(_plain(cell)):
        if found and found != "open" and _pattern(found).search(_plain(cell)[: negation.start()]):
            return None  # "Cancelled, no stock" denies something else
        return "undelivered" if found == "delivered" else "open" if found in ("cancelled", "open") else None
    if mentions(cell, "waiting"):
        if found in ("cancelled", "failed"):
            return None
        if found == "held":
            return found
        return None if mentions(cell, "payment") else "open"  # on credit, it is delivered before it is paid
    # "Packing done" is no delivery, and "payment complete" none either.
    partly = any(mentions(cell, role) for role in ("open", "payment", "vague"))
    return (
        None
        if (found == "delivered" and partly) or (found != "open" and mentions(cell, "request"))
        else found
    )


def sure_state(cell: str) -> str | None:
    """Of a phrase that is known as a whole, perhaps after a "not": "Pending billing" is not "Pending"."""
    # "[8] Cancelled" and "Order cancelled" say no more than "Cancelled".
    said = [
        word for word in _plain(cell).split() if not word.isdigit() and word not in words("cell", "order")
    ]
    cell = cell if role_among(cell, STATES) else " ".join(said)
    first, _, rest = _plain(cell).partition(" ")
    denied = first in words("cell", "not") and role_among(rest, STATES)
    return state_of(cell) if denied or role_among(cell, STATES) else None


def is_closed(cell: str) -> bool:
    return sure_state(cell) in ("cancelled", "delivered")


def hints_at_cancelling(text: str) -> bool:
    """Anywhere in it, even as a part of a word."""
    return bool(_cancelling().search(fold(text[:LONGEST])))


@cache
def _cancelling() -> re.Pattern[str]:
    return re.compile(
        rf"\b(?:ge)?{any_of('cell', 'cancelling')}|\b{any_of('cell', 'refusal')} ?(?:$|[-.,;:!(])"
    )


def _plain(cell: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:LONGEST])
    return " ".join(re.findall(r"[^\W_]+", fold(spaced))).removeprefix("wc ")


@cache
def _pattern(role: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of('cell', role)}\b")
