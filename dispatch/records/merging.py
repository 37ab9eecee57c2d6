"""What all kinds of record share: given fields laid over a stored row, and faults gathered by row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from dispatch.core.arguments import Input
from dispatch.core.clock import to_seconds
from dispatch.core.errors import DispatchError, suggestion
from dispatch.core.limits import SAVED_RECORDS, check_count
from dispatch.core.messages import Message
from dispatch.core.validation import refusal

T = TypeVar("T")
R = TypeVar("R")

_TIMES = frozenset({"shift_start", "shift_end", "break_start", "break_end", "ready_at"})


def _not_too_many(records: Any) -> Any:
    if isinstance(records, list):
        check_count(len(records), SAVED_RECORDS, "records in one save")
    return records


Records = Annotated[list[T], BeforeValidator(_not_too_many)]  # counted before any is looked at


class FieldError(Exception):
    def __init__(self, field: str, cause: str) -> None:
        self.field, self.cause = field, cause


def given_columns(record: Input, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that the caller gave, as columns. One given as None or as empty text takes its default."""
    columns = {}
    for name in record.model_fields_set:
        value = getattr(record, name)
        if value is None or value == "":
            value = defaults.get(name)
        elif name in _TIMES:
            value = to_seconds(value)
        elif name == "skills":
            value = tuple(value)
        elif name == "zones":
            value = tuple(sorted(set(value)))
        elif isinstance(value, dict):
            value = tuple(pair for pair in value.items() if pair[1] != "")
        columns[name] = value
    return columns


def convert_all(argument: str, records: Iterable[T], convert: Callable[[T], R]) -> list[R]:
    """Convert every record, or refuse with the fault of every bad one."""
    converted, causes, refused = [], {}, {}
    for index, record in enumerate(records):
        try:
            converted.append(convert(record))
        except FieldError as fault:
            causes[f"{argument}.{index}.{fault.field}"] = fault.cause
            if record_id := getattr(record, "id", None):
                refused[record_id] = f"{fault.field.replace('_', ' ')}: {Message.of(fault.cause).fact}"
    if causes:
        raise refusal(causes, refused)
    return converted


@contextmanager
def faults_under(argument: str, *, instead_of: str) -> Iterator[None]:
    """For a tool that has another name for the records than the code which checks them."""
    try:
        yield
    except DispatchError as error:
        causes = {path.replace(instead_of, argument, 1): cause for path, cause in error.fields.items()}
        raise (refusal(causes) if causes else error) from None


def refuse_repeats(argument: str, keys: Sequence[object]) -> None:
    first: dict[object, int] = {}
    causes = {
        f"{argument}.{index}.id": f"repeats the id of {argument}.{first[key]}. Give each record once."
        for index, key in enumerate(keys)
        if first.setdefault(key, index) != index
    }
    if causes:
        raise refusal(causes)


def check_depot(depot_id: str | None, depots: Mapping[str, object]) -> None:
    if depot_id is not None and depot_id not in depots:
        hint = suggestion(depot_id, depots)
        raise FieldError("depot_id", f"there is no depot '{depot_id}'. {hint} Add depots first.")


def check_point(lat: float | None, lon: float | None, prefix: str = "") -> None:
    if (lat is None) != (lon is None):
        missing = prefix + ("lat" if lat is None else "lon")
        raise FieldError(missing, f"is missing: a location needs both {prefix}lat and {prefix}lon.")
