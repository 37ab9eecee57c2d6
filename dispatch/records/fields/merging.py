"""What all kinds of record share: given fields laid over a stored row, and faults gathered by row."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator

from data.records.fields import Field
from data.records.orders import Details
from dispatch.core.arguments import MOST_KEYS, Input, ListedRecord
from dispatch.core.errors import DispatchError, suggestion
from dispatch.core.limits import SAVED_RECORDS, check_count
from dispatch.core.messages import Message
from dispatch.core.validation import refusal
from dispatch.records.fields.value_types import CONVERSIONS

T = TypeVar("T")
R = TypeVar("R")


def _not_too_many(records: Any) -> Any:
    if isinstance(records, list):
        check_count(len(records), SAVED_RECORDS, "records in one save")
    return records


Records = Annotated[list[T], BeforeValidator(_not_too_many)]  # counted before any is looked at


class FieldError(Exception):
    def __init__(self, field: str, cause: str) -> None:
        self.field, self.cause = field, cause


def given_columns(
    record: Input, declarations: Mapping[str, Field], defaults: Mapping[str, Any], stored: Any = None
) -> dict[str, Any]:
    """Return the declared fields that the caller gave, as they are to be stored.

    One that is given as None or as empty text takes its default. Details are merged into the stored row's.
    """
    columns = {}
    for name in declarations.keys() & record.model_fields_set:
        value, value_type = getattr(record, name), declarations[name].type
        if value is None or value == "":
            value = defaults.get(name)
        elif value_type == "details":
            value = _merged_details(name, getattr(stored, name, ()), value)
        elif store := CONVERSIONS[value_type].store:
            value = store(value)
        columns[name] = value
    return columns


def _merged_details(name: str, stored: Details, given: dict[str, str | None]) -> Details:
    """A label that is given in another letter case takes the place of the stored one."""
    respelt = {label.casefold() for label in given.keys() - dict(stored).keys()}
    kept = {label: text for label, text in stored if label.casefold() not in respelt}
    merged = tuple((label, text) for label, text in (kept | given).items() if text)
    if len(merged) > MOST_KEYS:
        raise FieldError(name, f"would have {len(merged):,} keys, and the limit is {MOST_KEYS}.")
    return merged


def replacing_details(stored: Details, wanted: Mapping[str, str] | None) -> dict[str, str]:
    """Return the edit after which the details are exactly the wanted ones."""
    return {label: "" for label, _ in stored} | dict(wanted or {})


def notes_on_ignored(records: Iterable[ListedRecord]) -> list[str]:
    """Tell a caller who gave a field such as `vehicle_id` that saving does not set it."""
    names = sorted({name for record in records for name in record.ignored})
    return [f"These fields are only listed, so saving ignored them: {', '.join(names)}."] if names else []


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
