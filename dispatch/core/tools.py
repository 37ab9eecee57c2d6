"""`@tool`: an operation declared once, for the console, the MCP server, the command line and the docs."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, Field, create_model

from data.store.errors import explained
from dispatch.core.arguments import Input
from dispatch.core.desk import Desk
from dispatch.core.errors import store_errors
from dispatch.core.lookup import whole_route_id
from dispatch.core.paging import fit
from dispatch.core.validation import validated

P = ParamSpec("P")
R = TypeVar("R", bound=BaseModel)

DECLARED: dict[str, "Tool"] = {}  # by the modules imported so far; `catalog` imports them all

# These arguments mean the same in every tool, so a docstring need not describe them.
_COMMON_ARGUMENTS = {
    "account": "The client whose goods they are",
    "expected_revision": "Refuse the call unless the day is still at this `revision`",
    "now": "Default: the clock",
    "position": "From 1; default the best",
    "route_id": "Such as 2026-08-30-V1, or V1 for today's",
}


@dataclass(frozen=True)
class Tool:
    function: Callable[..., BaseModel]
    title: str
    writes: bool
    destructive: bool
    idempotent: bool
    open_world: bool
    dispatcher_only: bool
    model: type[BaseModel] | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return "\n".join(" ".join(paragraph.split()) for paragraph in self._docstring[0].split("\n\n"))

    @property
    def _docstring(self) -> tuple[str, dict[str, str]]:
        """Its text, and what its section `Args:` says of each argument."""
        text, _, listed = (inspect.getdoc(self.function) or "").partition("\n\nArgs:\n")
        return text, dict(re.findall(r"(\w+): (.+)", listed))

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        common = {name: text for name, text in _COMMON_ARGUMENTS.items() if name in hints}
        for name, text in (common | self._docstring[1]).items():
            hints[name] = Annotated[hints[name], Field(description=text)]
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        return self.model or create_model(self.name, __base__=Input, **fields)

    @property
    def result(self) -> type[BaseModel]:
        result: type[BaseModel] = get_type_hints(self.function)["return"]
        return result

    def run(self, desk: Desk, arguments: Mapping[str, Any]) -> BaseModel:
        outer = desk.tool
        desk.tool = outer or self.name
        try:
            with store_errors(), explained(desk.path), nullcontext() if self.writes else desk.read():
                result = desk.prepared(lambda: self.function(desk, **self._checked(desk, arguments)))
        finally:
            desk.tool = outer
        if desk.result_chars and not outer:
            fit(result, desk.result_chars)
        return result

    def _checked(self, desk: Desk, arguments: Mapping[str, Any]) -> dict[str, Any]:
        checked = validated(self.arguments, arguments, desk.today)
        given = {name: getattr(checked, name) for name in checked.model_fields_set}
        if given.get("route_id"):
            given["route_id"] = whole_route_id(desk, given["route_id"], given.get("date"))
        if given.get("route_ids"):
            given["route_ids"] = [
                whole_route_id(desk, each, given.get("date")) for each in given["route_ids"]
            ]
        return given


def tool(
    title: str,
    *,
    writes: bool = False,
    only_adds: bool = False,
    idempotent: bool = False,
    open_world: bool = False,
    dispatcher_only: bool = False,
    arguments: type[BaseModel] | None = None,
) -> Callable[[Callable[Concatenate[Desk, P], R]], Callable[Concatenate[Desk, P], R]]:
    """Declare `function(desk, ...) -> Result` as a tool, described by its docstring.

    The docstring may end with `Args:`, and a line `name: meaning` for each argument that is not obvious.

    It remains a plain function, whose arguments are now checked against their annotations on every call.
    Its result is fitted to `desk.result_chars`, unless another tool called it.
    A function that takes `**fields` names the model of its `arguments` instead.

    A tool that `writes` is taken to overwrite or remove, unless it `only_adds`. It is `open_world` if it can
    ask a road server or a geocoder, as whatever times a route can, or download a model.
    """

    def declare(function: Callable[Concatenate[Desk, P], R]) -> Callable[Concatenate[Desk, P], R]:
        declared = Tool(
            function,
            title,
            writes,
            destructive=writes and not only_adds,
            idempotent=idempotent or not writes,
            open_world=open_world,
            dispatcher_only=dispatcher_only,
            model=arguments,
        )
        DECLARED[declared.name] = declared

        @wraps(function)
        def checked(desk: Desk, /, *values: Any, **named: Any) -> Any:
            names = [parameter.name for parameter in declared.parameters[: len(values)]]
            return declared.run(desk, dict(zip(names, values, strict=True), **named))

        return checked

    return declare
