"""Quick copies of rows with a few fields changed. Each read of a running day makes thousands of them."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Row = TypeVar("Row", bound=NamedTuple)


def replacing(row_type: type[Row], *names: str) -> Callable[..., Row]:
    """Return a function of a row and the new values of these fields. It is a faster `_replace`."""
    places = [row_type._fields.index(name) for name in names]

    def replaced(row: Row, *values: Any) -> Row:
        fields = list(row)
        for place, value in zip(places, values):  # noqa: B905
            fields[place] = value
        return tuple.__new__(row_type, fields)

    return replaced
