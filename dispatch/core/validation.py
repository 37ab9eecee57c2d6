"""Pydantic's findings as one message that a person or a model can act on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from dispatch.core.arguments import Result
from dispatch.core.errors import DispatchError, suggestion
from dispatch.core.messages import Message
from dispatch.core.wording import capped

M = TypeVar("M", bound=BaseModel)

_FAULTS_SHOWN = 10
_VALUE_CHARS = 60


class Refusal(Result):
    """A `DispatchError` on its way to a front end in another process."""

    message: Message
    fields: dict[str, Message]
    refused: dict[str, Message]

    @classmethod
    def of(cls, error: DispatchError) -> Self:
        return cls.model_validate(
            {"message": error.message, "fields": error.fields, "refused": error.refused}
        )

    def error(self) -> DispatchError:
        return DispatchError(self.message, self.fields, self.refused)


def validated(model: type[M], values: Any, today: Callable[[], str] | None = None) -> M:
    """With `today`, a date may also be named, as "tomorrow" is."""
    try:
        return model.model_validate(values, context=today)
    except ValidationError as error:
        raise refusal(dict(faults(model, error))) from None


def refusal(causes: Mapping[str, str], refused: Mapping[str, str] | None = None) -> DispatchError:
    """The error for causes by the path of their field. It takes the first next step that they name."""
    messages = {path: Message.of(cause) for path, cause in causes.items()}
    lines = [f"{path}: {cause.fact}" if path else cause.fact for path, cause in messages.items()]
    step = next((cause.next for cause in messages.values() if cause.next), None)
    return DispatchError(Message("\n".join(capped(lines, _FAULTS_SHOWN)), step), causes, refused)


def faults(model: type[BaseModel], error: ValidationError) -> Iterator[tuple[str, str]]:
    """The path and the cause of each fault."""
    suggestions: dict[tuple[str, ...], str] = {}  # the same misspelling may be in thousands of records
    for fault in error.errors(include_url=False):
        path = fault["loc"]
        if fault["type"] == "extra_forbidden":
            names = tuple(part for part in path if isinstance(part, str))
            if names not in suggestions:
                known = _fields_at(model, names[:-1]) if len(suggestions) < _FAULTS_SHOWN else None
                suggestions[names] = f" {suggestion(names[-1], known)}" if known else ""
            cause = f"unknown name.{suggestions[names]}"
        else:
            cause = _cause(fault)
        yield ".".join(_short(str(part)) for part in path), cause


def _cause(fault: ErrorDetails) -> Message:
    """Its value `cause` is the wording without the quoted input."""
    if fault["type"] == "missing":
        cause = "is required"
    elif fault["type"] == "model_type":
        cause = "should be an object"
    elif fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    else:  # pydantic's wording, made shorter
        cause = fault["msg"].removeprefix("Input ").removeprefix("String ")
        cause = cause.split(", unable to")[0].replace(" after validation", "")
    value = fault["input"]
    if fault["loc"][-1:] == ("lat",) and fault["type"] in ("less_than_equal", "greater_than_equal"):
        cause = "should be from -90 to 90; lat and lon may be swapped"
    got = "" if isinstance(value, dict | list | BaseModel) else f" (got {_short(repr(value))})"
    return Message(f"{cause}{got}.", code=fault["type"], values={"cause": cause})


def _short(text: str) -> str:
    return text if len(text) <= _VALUE_CHARS else text[:_VALUE_CHARS] + "…"


def _fields_at(model: type[BaseModel], names: Sequence[str]) -> list[str]:
    for name in names:
        if name in model.model_fields:
            model = next(_models_in(model.model_fields[name].annotation), model)
    return [name for name, field in model.model_fields.items() if not field.exclude]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
