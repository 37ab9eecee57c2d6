"""Writes docs/tools.md from the tools' declarations. Run `python docs/write_tools.py` after changing one."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dispatch.core.catalog import catalog
from dispatch.core.tools import Tool
from dispatch.files.markdown import table

Schema = dict[str, Any]

PAGE = Path(__file__).with_name("tools.md")
INTRODUCTION = """\
# Tool reference

`python docs/write_tools.py` generates this page from the tools' declarations.

A host calls these tools over MCP ([hosts.md](hosts.md)), and `routedesk call TOOL JSON` runs any of them.
Dates are `YYYY-MM-DD`, `yesterday`, `today` or `tomorrow`. Times are local `HH:MM`, or `HH:MM+1` on the next
day. A vehicle's id stands for its route on `date`, or else today. A single delivery id stands for a list of
one. A result leaves out the fields that have no value; those are marked `?` here."""

_NO_REAL_LIMIT = 10**6
_WORDS = {"string": "text", "boolean": "true or false"}


def page() -> str:
    tools = catalog().values()
    index = "\n".join(f"| [{tool.name}](#{tool.name}) | {_effect(tool)} |" for tool in tools)
    records: dict[str, Schema] = {}
    sections = [block for tool in tools for block in _section(tool, records)]
    blocks = [INTRODUCTION, f"| Tool | Effect |\n| --- | --- |\n{index}", *sections, "## Records"]
    return "\n\n".join([*blocks, *_records(records)]) + "\n"


def _effect(tool: Tool) -> str:
    effect = "changes" if tool.destructive else "adds" if tool.writes else "reads"
    effect += "; may use the network" * tool.open_world
    return effect + ("; not offered to hosts" if tool.dispatcher_only else "")


def _section(tool: Tool, records: dict[str, Schema]) -> Iterator[str]:
    arguments, result = tool.arguments.model_json_schema(), tool.result.model_json_schema()
    records |= arguments.get("$defs", {})
    yield f"## {tool.name}"
    yield f"**{tool.title}.** {tool.description}"
    if arguments["properties"]:
        yield _fields(arguments)
    yield f"Returns {_names(result)}."
    if inner := [f"- `{name}`: {_names(record)}" for name, record in _listed_in(result)]:
        yield "\n".join(inner)


def _listed_in(result: Schema) -> Iterator[tuple[str, Schema]]:
    """The records directly inside a result, by their field."""
    for name, field in result["properties"].items():
        inner = field.get("anyOf", [field])[0]
        if reference := inner.get("items", inner).get("$ref"):
            yield name, result["$defs"][reference.rpartition("/")[2]]


def _records(records: dict[str, Schema]) -> Iterable[str]:
    return (f"### {name}\n\n{_fields(record)}" for name, record in sorted(records.items()))


def _names(record: Schema) -> str:
    required = record.get("required", [])
    return ", ".join(
        f"`{name}{'?' if name not in required and field.get('default') is None else ''}`"
        for name, field in record["properties"].items()
    )


def _fields(record: Schema) -> str:
    rows = [
        [
            name,
            _kind(field),
            _default(field, name in record.get("required", [])),
            _note(field),
        ]
        for name, field in record["properties"].items()
    ]
    return table(["Name", "Type", "Default", "Note"], rows)


def _note(field: Schema) -> str:
    note: str = (field.get("anyOf", [{}])[0] | field).get("description", "")
    return note


def _default(field: Schema, required: bool) -> str:
    return "required" if required else "" if field.get("default") is None else json.dumps(field["default"])


def _kind(field: Schema) -> str:
    if "anyOf" in field:
        return " or ".join(_kind(choice) for choice in field["anyOf"] if choice.get("type") != "null")
    if "$ref" in field:
        return str(field["$ref"].rpartition("/")[2])
    if "enum" in field:
        return ", ".join(field["enum"])
    if "items" in field:
        return f"list of {_kind(field['items'])}"
    kind: str = field.get("format") or field.get("type", "any")
    bounded = "minimum" in field and field.get("maximum", _NO_REAL_LIMIT) < _NO_REAL_LIMIT
    return _WORDS.get(kind, kind) + (" from {minimum:g} to {maximum:g}".format_map(field) if bounded else "")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
