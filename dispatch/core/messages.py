"""Messages as data: a code, its values and a next action. Each front end words the action for its user."""

import json
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple, Self

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

AS_DATA = "messages as data"  # the context in which to dump a result for a front end in another process


class Next(NamedTuple):
    """What to do about a message: a purpose that completes "To …", and the tool that serves it."""

    purpose: str
    tool: str
    arguments: Mapping[str, Any] = {}

    def for_host(self) -> str:
        given = ", ".join(f"{name}={json.dumps(value)}" for name, value in self.arguments.items())
        return f"To {self.purpose}, call {self.tool}{f' with {given}' if given else ''}."


class Message(str):
    """As text it is what a host reads. `fact` names no tool, argument or key, so it suits everyone."""

    fact: str
    next: Next | None
    code: str | None
    values: Mapping[str, Any]

    def __new__(
        cls,
        fact: str,
        next: Next | None = None,
        code: str | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> Self:
        message = super().__new__(cls, f"{fact} {next.for_host()}" if next else fact)
        message.fact, message.next, message.code, message.values = fact, next, code, values or {}
        return message

    def __getnewargs__(self) -> tuple[str]:
        return (str(self),)

    @classmethod
    def of(cls, given: str | Mapping[str, Any]) -> "Message":
        """From plain text, or from what `as_data` gave."""
        if isinstance(given, str):
            return given if isinstance(given, Message) else cls(given)
        return cls(given["fact"], given["next"] and Next(*given["next"]), given["code"], given["values"])

    def as_data(self) -> dict[str, Any]:
        return {"fact": self.fact, "next": self.next, "code": self.code, "values": self.values}

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, __: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        def dumped(text: str, info: core_schema.SerializationInfo[Any]) -> Any:
            return cls.of(text).as_data() if info.context == AS_DATA else str(text)

        serializer = core_schema.plain_serializer_function_ser_schema(dumped, info_arg=True)
        return core_schema.no_info_plain_validator_function(cls.of, serialization=serializer)

    @classmethod
    def __get_pydantic_json_schema__(cls, _: Any, __: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string"}


class Messages(Enum):
    """The base of a table of messages. A member is a fact with `{values}`, and perhaps a next action."""

    def __init__(self, fact: str, next: Next | None = None) -> None:
        self._fact, self._next = fact, next

    @property
    def code(self) -> str:
        return self.name.lower()

    def __call__(self, **values: Any) -> Message:
        """An argument of the next action that is `...` takes the value of its name."""
        action = self._next
        if action:
            given = {name: values[name] if each is ... else each for name, each in action.arguments.items()}
            action = action._replace(arguments=given)
        return Message(self._fact.format(**values), action, self.code, values)
