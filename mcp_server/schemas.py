"""Tools' JSON schemas, kept short: a host pays for each character in every conversation."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

_NULL = {"type": "null"}
_HAVE_ONE_SCHEMA = ("items", "additionalProperties")
_HAVE_SCHEMA_LISTS = ("anyOf", "oneOf", "prefixItems")
# The tool still checks these, and its error names the limit.
_LIMITS = {"minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "exclusiveMinimum"}
_LIMITS |= {"ge", "gt", "le", "lt"}  # as pydantic writes those that follow a validator


def input_schema(arguments: type[BaseModel], *, null_clears: bool = False) -> Schema:
    """Self-contained, since some hosts do not follow references.

    Null is the same as leaving a field out, and so goes unsaid, unless `null_clears` a record's field.
    """
    schema = arguments.model_json_schema()
    records = schema.pop("$defs", {})

    def shorten(node: Schema) -> Schema:
        if reference := node.pop("$ref", None):
            record = _undescribed(records[reference.rpartition("/")[2]])
            node = _rewritten(record, shorten, keep_null=null_clears) | node
        if not node.get("default"):
            node.pop("default", None)
        if node.get("additionalProperties") is False:  # the tool's own refusal suggests the right name
            del node["additionalProperties"]
        return {key: value for key, value in node.items() if key not in _LIMITS}

    return _rewritten(_undescribed(schema), shorten)


def output_schema(result: type[BaseModel]) -> Schema:
    """For a result whose empty fields are left out."""
    schema = result.model_json_schema(mode="serialization")
    return _rewritten(schema, lambda node: {key: value for key, value in node.items() if key != "default"})


def _undescribed(record: Schema) -> Schema:
    """A class's docstring is written for programmers."""
    return {key: value for key, value in record.items() if key != "description"}


def _rewritten(schema: Schema, rewrite: Callable[[Schema], Schema], *, keep_null: bool = False) -> Schema:
    """Without titles, with nullable fields as optional ones, and with `rewrite` applied to each node."""
    node = {key: value for key, value in schema.items() if key != "title"}
    if fields := node.get("properties"):
        node["properties"] = {name: _without_union(field, keep_null) for name, field in fields.items()}
        if required := [name for name in node.pop("required", []) if not _nullable(fields[name])]:
            node["required"] = required
    for key in node.keys() & {"properties", "$defs"}:
        node[key] = {name: _rewritten(child, rewrite) for name, child in node[key].items()}
    for key in node.keys() & _HAVE_SCHEMA_LISTS:
        node[key] = [_rewritten(child, rewrite) for child in node[key]]
    for key in node.keys() & _HAVE_ONE_SCHEMA:
        if isinstance(node[key], dict):
            node[key] = _rewritten(node[key], rewrite)
    return rewrite(node)


def _nullable(field: Schema) -> bool:
    return _NULL in field.get("anyOf", [])


def _without_union(field: Schema, keep_null: bool) -> Schema:
    if not _nullable(field):
        return field
    choices = [choice for choice in field["anyOf"] if choice != _NULL]
    plain: Schema = choices[0] if len(choices) == 1 else {"anyOf": choices}
    if keep_null and "type" in plain and "enum" not in plain:
        plain = plain | {"type": [plain["type"], "null"]}
    return plain | {key: value for key, value in field.items() if key != "anyOf"}
