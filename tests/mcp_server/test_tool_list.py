import json
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from dispatch.catalog import catalog
from dispatch.fields import Input, Result
from mcp_server.schemas import input_schema, output_schema
from mcp_server.tools import listed_tools

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def tools():
    return {tool.name: tool for tool in listed_tools(dispatcher=False)}


def test_names_descriptions_and_input_schemas_fit_the_budget(tools):
    read = [
        {"name": name, "description": t.description, "inputSchema": t.input_schema}
        for name, t in tools.items()
    ]
    sizes = {tool["name"]: len(json.dumps(tool)) for tool in read}
    assert len(json.dumps(read)) <= 40_000, sorted(sizes.items(), key=lambda item: -item[1])


def test_each_tool_is_described_annotated_and_has_valid_schemas(tools):
    for tool in tools.values():
        assert 20 < len(tool.description.encode()) < 2000, tool.name
        assert None not in tool.annotations.model_dump(exclude={"title"}).values()
        assert "$ref" not in json.dumps(tool.input_schema)
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator.check_schema(tool.output_schema)
    assert tools["evaluate_insertion"].annotations.read_only_hint
    assert not tools["commit_insertion"].annotations.read_only_hint
    assert tools["clear_sample_data"].annotations.destructive_hint


def test_only_the_dispatcher_is_offered_the_dispatchers_tools(tools):
    own = {name for name, tool in catalog().items() if tool.dispatcher_only} | {"stop_planning"}
    assert {tool.name for tool in listed_tools(dispatcher=True)} - tools.keys() == own
    assert "build_map" in own


def test_fields_named_like_schema_keywords_survive_the_shortening():
    class Inner(Input):
        """For programmers."""

        title: str
        default: int = 3

    class Outer(Input):
        minimum: list[Inner] | None = None

    record = {"type": "object"}
    fields = {"title": {"type": "string"}, "default": {"type": "integer", "default": 3}}
    inner = record | {"properties": fields, "required": ["title"]}
    assert input_schema(Outer) == record | {"properties": {"minimum": {"type": "array", "items": inner}}}


def test_a_host_that_checks_arguments_can_clear_a_field(tools):
    validator = Draft202012Validator(tools["save_deliveries"].input_schema)
    assert validator.is_valid({"deliveries": [{"id": "D1", "weight_kg": None, "skills": None}]})
    assert not validator.is_valid({"deliveries": [{"id": "D1", "weight_kg": "heavy"}]})


def test_a_result_without_its_empty_fields_still_fits_its_schema():
    class Sparse(Result):
        always: int
        maybe: int | None
        gaps: list[int | None]

    validator = Draft202012Validator(output_schema(Sparse))
    assert validator.is_valid(Sparse(always=1, maybe=None, gaps=[None]).model_dump(exclude_none=True))
    assert not validator.is_valid({"gaps": []})


def test_the_tool_reference_is_up_to_date():
    written = runpy.run_path(str(DOCS / "write_tools.py"))["page"]()
    assert (DOCS / "tools.md").read_text(encoding="utf-8") == written, "run python docs/write_tools.py"
