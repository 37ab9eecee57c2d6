"""The one error that front ends show as a message."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

from data.store.errors import StoreError
from dispatch.core.messages import Message, Next
from dispatch.core.wording import capped

R = TypeVar("R")

_CAUSES_SHOWN = 10


class DispatchError(Exception):
    """A refusal that names its cause and the next step. Nothing was written.

    `fields` says what is wrong with each argument, by a path such as `deliveries.0.weight_kg`.
    `refused` has the cause for each id that stood in the way, so that the call can be made without those.
    """

    def __init__(
        self, message: str, fields: Mapping[str, str] | None = None, refused: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.message = Message.of(message)
        self.fields = dict(fields or {})
        self.refused = dict(refused or {})


class UnknownToolError(DispatchError):
    pass


class UnpreparedError(Exception):
    """A write needs something that is too slow to make while it holds the lock. See `Desk.prepared`."""

    def __init__(self, prepare: Callable[..., None]) -> None:
        super().__init__("Something must be prepared before this write.")
        self.prepare = prepare  # takes the desk


class StaleRevisionError(DispatchError):
    """`changes` has a line for each thing that happened to the date meanwhile."""

    def __init__(self, date: str, expected: int, current: int, changes: list[str], tool: str | None) -> None:
        lines = [
            f"{date} is at revision {current}, not {expected}, so nothing was changed.",
            *(f"- {change}" for change in changes),
            "Look at the day again.",
        ]
        again = Next("go ahead then", tool, {"expected_revision": current}) if tool else None
        super().__init__(Message("\n".join(lines), again, "stale_revision"))
        self.changes = changes


@contextmanager
def store_errors() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise DispatchError(str(error)) from error


def for_each(ids: Iterable[str], step: Callable[[str], R]) -> list[R]:
    """Take the step for every id, or refuse with the cause of every one for which it cannot be taken."""
    results, refused, fields = [], {}, dict[str, str]()
    for each in ids:
        try:
            results.append(step(each))
        except DispatchError as error:
            refused[each] = error.message
            fields |= error.fields
    if refused:
        raise refusal_of(refused, fields)
    return results


def refusal_of(refused: Mapping[str, str], fields: Mapping[str, str] | None = None) -> DispatchError:
    """The error for causes by id. Its code and its next step are those of the first."""
    first = Message.of(next(iter(refused.values())))
    facts = capped(list(dict.fromkeys(Message.of(cause).fact for cause in refused.values())), _CAUSES_SHOWN)
    return DispatchError(Message("\n".join(facts), first.next, first.code, first.values), fields, refused)


def some(names: Iterable[str], most: int = 8) -> str:
    """A list for a message: `a, b, c and 12 more`."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence with the nearest known name, or else with some of those that there are."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := get_close_matches(name[:100].casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Known: {some(by_folded.values(), 20)}." if by_folded else "There are none."


def unknown(kind: str, name: str, known: Iterable[str], field: str | None = None) -> DispatchError:
    message = f"There is no {kind} '{name}'. {suggestion(name, known)}"
    return DispatchError(message, {field: message} if field else None)
