"""The values of a record before and after an edit, as a result lists them and a summary names them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from data.records.fields import MAPPING_TYPES, Field
from dispatch.core.arguments import Result
from dispatch.core.clock import window_in_words
from dispatch.core.errors import some
from dispatch.records.fields.value_types import in_words, plain_text, shown_value

_NAMED_IN_SUMMARY = 3
_VALUE_CHARS = 40
_SHORT_LIST = 2


class Difference(Result):
    """A value that was empty, or has become so, is left out."""

    id: str
    date: str | None = None
    field: str  # such as weight_kg, or details.Floor for one key of a mapping
    before: Any = None
    after: Any = None


def differences(fields: Iterable[Field], old: Any, new: Any, date: str | None = None) -> Iterator[Difference]:
    """Yield what differs in these fields between two rows of one record."""
    for field in fields:
        before, after = getattr(old, field.name), getattr(new, field.name)
        if before != after:
            for name, was, now in _changed_values(field, before, after):
                yield Difference(id=new.id, date=date, field=name, before=was, after=now)


def _changed_values(field: Field, old: Any, new: Any) -> list[tuple[str, Any, Any]]:
    if field.type in MAPPING_TYPES:
        before, after = dict(old), dict(new)
        keys = [key for key in before | after if before.get(key) != after.get(key)]
        return [(f"{field.name}.{key}", before.get(key), after.get(key)) for key in keys]
    was, now = shown_value(field, old), shown_value(field, new)
    if field.type == "windows":
        was, now = (
            windows and [window_in_words(each.start, each.end) for each in windows] for windows in (was, now)
        )
    return [(field.name, was, now)]


def named_differences(found: Sequence[Difference], declarations: Mapping[str, Field]) -> str:
    """Return a text such as `weight from 4 kg to 9 kg; phone from none to 555 0100`."""
    parts = [_named(each, declarations) for each in found[:_NAMED_IN_SUMMARY]]
    if len(found) > _NAMED_IN_SUMMARY:
        parts.append("and more")
    return "; ".join(parts)


def _named(difference: Difference, declarations: Mapping[str, Field]) -> str:
    name, _, key = difference.field.partition(".")
    field, before, after = declarations[name], difference.before, difference.after
    label = field.label.lower()
    if key:
        label = key if field.type == "details" else f"{label} ({key})"
    if field.type in ("dates", "skills", "ids") and max(len(before or ()), len(after or ())) > _SHORT_LIST:
        was, now = set(before or ()), set(after or ())
        ways = (("with", now - was), ("without", was - now))
        changes = (f"{way} {some(sorted(items), 3)}" for way, items in ways if items)
        return f"{label} now {' and '.join(changes)}"

    def text(value: Any) -> str:
        words = "none" if value is None else plain_text(value) if key else in_words(field, value)
        return words if len(words) <= _VALUE_CHARS else f"{words[:_VALUE_CHARS]}…"

    return f"{label} from {text(before)} to {text(after)}"
