"""Kinds of argument that several commands take."""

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
