"""Tools' JSON schemas, plain enough for every host, and short: a host pays for each character."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

# Limits are left out: the tool still checks them, and its error names the limit.
_KEPT = ("type", "enum", "default", "required")
# JSON Schema's own formats of these names would rule out `today`, and a time without a zone.
_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:MM"}
_ANY_DATE = "YYYY-MM-DD, 'today' or 'tomorrow'"
_FEW_CHOICES = 5
_DESCRIBED_ONCE = ("expected_revision",)  # seldom needed, and most tools have it
_THEN_ONLY_BY_FORMAT = ("date", "now")  # most tools have these too


class InputSchemas:
    """Those of one list of tools. Each is self-contained, since some hosts do not follow references.

    A record's field is described only where the list first has it. The same goes for a long list of its
    choices, and for the type of a mapping's values. Null is accepted but goes unsaid, since some
    hosts refuse a choice of types.
    """

    def __init__(self) -> None:
        self._described: set[tuple[str, str]] = set()
        self._spelt_out: set[tuple[str, str]] = set()

    def of(
        self, arguments: type[BaseModel], without: Collection[str] = (), *, defaults: bool = True
    ) -> Schema:
        """`without` has paths such as `new_delivery.status`."""
        schema = arguments.model_json_schema()
        records = schema.get("$defs", {})

        def shorten(node: Schema, path: tuple[str, ...]) -> Schema:
            node = _single(node, records)
            short = {key: node[key] for key in _KEPT if node.get(key) and (defaults or key != "default")}
            if text := self._description(node, path):
                short["description"] = text
            for key in ("items", "additionalProperties"):
                if isinstance(node.get(key), dict):
                    short[key] = shorten(node[key], path)
            if "properties" in node:
                short["properties"] = {
                    name: shorten(field, (*path, name))
                    for name, field in node["properties"].items()
                    if ".".join((*path, name)) not in without
                }
            return self._without_repeats(short, path) if len(path) > 1 else short

        return shorten(_undescribed(schema), ())

    def _without_repeats(self, node: Schema, path: tuple[str, ...]) -> Schema:
        long_list = len(node.get("enum", ())) > _FEW_CHOICES
        key = "enum" if long_list else "additionalProperties"
        if key in node:
            detail = path[-1], str(node[key])
            if detail in self._spelt_out:
                del node[key]
            self._spelt_out.add(detail)
        return node

    def _description(self, node: Schema, path: tuple[str, ...]) -> str | None:
        name, own = path[-1] if path else "", node.get("description")
        form = _ANY_DATE if name == "date" and not own else _FORMATS.get(node.get("format", ""))
        text = ". ".join(filter(None, (form, own)))
        repeated = (name, text) in self._described
        self._described.add((name, text))
        if repeated and len(path) == 1 and name in _THEN_ONLY_BY_FORMAT:
            return _FORMATS.get(node.get("format", ""), text)
        return None if repeated and (len(path) > 1 or name in _DESCRIBED_ONCE) else text


def output_schema(result: type[BaseModel]) -> Schema:
    """Only the result's own fields. The records in them would more than double the list of tools."""
    schema = result.model_json_schema(mode="serialization")
    fields = schema["properties"]
    return {
        "type": "object",
        "properties": {
            name: {"type": _single(field, schema.get("$defs", {}))["type"]} for name, field in fields.items()
        },
        "required": [name for name in schema.get("required", []) if "anyOf" not in fields[name]],
    }


def _single(node: Schema, records: dict[str, Schema]) -> Schema:
    """With the last of its choices of type, which is the widest, and a record in place of a reference."""
    choices: list[Schema] = [each for each in node.get("anyOf", [{}]) if each.get("type") != "null"]
    node = choices[-1] | node
    return _undescribed(records[node["$ref"].rpartition("/")[2]]) | node if "$ref" in node else node


def _undescribed(record: Schema) -> Schema:
    """A class's docstring is written for programmers."""
    return {key: value for key, value in record.items() if key != "description"}
