"""Kinds of argument that several commands take."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

if TYPE_CHECKING:
    from dispatch.core.desk import Desk

Flag = Annotated[bool, Parameter(negative="", show_default=False)]
Repeated = Annotated[list[str] | None, Parameter(negative="")]
Objective = Literal["cost", "vehicles", "distance", "time", "balanced"]


def typed_date(text: str, desk: "Desk") -> str:
    """The date that a word such as `fri` stands for. Any other text is left for the tool to judge."""
    from console.typed_dates import named_date

    return named_date(text, desk.today()) or text


def typed_period(first: str, until: str | None, desk: "Desk") -> tuple[str, str | None]:
    """Like `typed_date`, for both ends. A weekday that ends a period is the first one after its start."""
    from console.typed_dates import named_date

    first = typed_date(first, desk)
    with suppress(ValueError):  # the first is no date, which the tool will say
        until = until and (named_date(until, desk.today(), first) or until)
    return first, until
