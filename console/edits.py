"""The confirmation of an edit: each value before and after."""

from pydantic import BaseModel

from dispatch.editing.outcome import Saved
from dispatch.records.fields.declarations import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS
from dispatch.records.fields.differences import named_differences
from dispatch.records.standing import STANDING_DECLARATIONS

_DECLARATIONS = {**DEPOT_DECLARATIONS, **VEHICLE_DECLARATIONS, **STANDING_DECLARATIONS}
_MOST_LINES = 8


def before_and_after(result: BaseModel) -> list[str]:
    """Return a line such as `K1: weight from 4 kg to 9 kg` for each value that a save has changed."""
    if not isinstance(result, Saved) or not result.differences:
        return []
    lines = [f"{each.id}: {named_differences([each], _DECLARATIONS)}" for each in result.differences]
    return [*lines[:_MOST_LINES], "… and more."] if lines[_MOST_LINES:] else lines
