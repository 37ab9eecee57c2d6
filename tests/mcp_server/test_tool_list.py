import json
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from dispatch.core.arguments import Input, Result
from dispatch.core.catalog import call, catalog
from dispatch.core.errors import DispatchError
from mcp_server.schemas import InputSchemas, output_schema
from mcp_server.tools import listed_tools
from tests.mcp_server.clients import DATE

DOCS = Path(__file__).parents[2] / "docs"
OBVIOUS = """
address capacity_kg capacity_units customer deliveries delivery_ids depot_id depots driver dry_run email
end_lat end_lon filters ids include_charts limit lon max_km max_stops name notes offset only_active phone
pickup_address pickup_lat pickup_lon pickup_service_min pickup_windows pinned_vehicle_id
preferred_vehicle_id reason returns_to_depot start_lon weekdays without_vehicle_ids
gross_weight_t height_m leave_at_shift_start drop_sequence
"""


@pytest.fixture
def tools():
    return {tool.name: tool for tool in listed_tools(dispatcher=False)}


def test_names_descriptions_and_input_schemas_fit_the_budget(tools):
    read = [
        {"name": name, "description": t.description, "inputSchema": t.input_schema}
        for name, t in tools.items()
    ]
    sizes = {tool["name"]: len(json.dumps(tool)) for tool in read}
    assert len(json.dumps(read)) <= 42_000, sorted(sizes.items(), key=lambda item: -item[1])


def test_the_whole_list_is_small(tools):
    assert len(tools) <= 44
    assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools.values()) < 66_000


def test_each_tool_has_a_title_a_description_hints_and_valid_schemas(tools):
    assert len({tool.title for tool in tools.values()} - {None}) == len(tools)
    for tool in tools.values():
        assert 20 < len(tool.description.encode()) < 2000, tool.name
        assert None not in tool.annotations.model_dump(exclude={"title"}).values()
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator.check_schema(tool.output_schema)


def test_what_overwrites_is_destructive_and_what_may_use_the_network_is_open_world(tools):
    hints = {name: tool.annotations for name, tool in tools.items()}
    only_adding = {name for name, hint in hints.items() if not (hint.read_only_hint or hint.destructive_hint)}
    assert only_adding == {"get_links", "locate_deliveries", "report_delay"}
    assert {name for name, hint in hints.items() if not hint.open_world_hint} == {
        *("list_deliveries", "list_vehicles", "get_route_detail", "get_links", "list_reports"),
        *("list_accounts", "list_documents", "save_document"),
        *("query_data", "generate_report", "list_activity"),
    }  # fmt: skip


def nodes(schema, name=""):
    """Each schema in a schema, with the name of its field."""
    yield name, schema
    for key in schema.keys() & {"items", "additionalProperties"}:
        yield from nodes(schema[key]) if schema[key] is not True else ()
    for field, inner in schema.get("properties", {}).items():
        yield from nodes(inner, field)


def test_every_argument_has_one_plain_type(tools):
    plain = {
        "type",
        "description",
        "enum",
        "default",
        "required",
        "properties",
        "items",
        "additionalProperties",
    }
    for tool in tools.values():
        for name, node in nodes(tool.input_schema):
            assert node["type"] in ("string", "number", "integer", "boolean", "array", "object"), name
            assert node.keys() <= plain, name
            assert node["type"] != "array" or "items" in node, name


def test_every_argument_is_described_or_obvious(tools):
    everywhere = [pair for tool in tools.values() for pair in nodes(tool.input_schema)]
    described = {name for name, node in everywhere if "description" in node or "enum" in node}
    assert {name for name, _ in everywhere} - described - {""} <= set(OBVIOUS.split())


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
    assert InputSchemas().of(Outer) == record | {"properties": {"minimum": {"type": "array", "items": inner}}}


@pytest.mark.parametrize("clearing", [{"clear": ["weight_kg", "phone"]}, {"weight_kg": None, "phone": None}])
def test_a_field_is_cleared_by_its_name_or_by_null(host_desk, clearing):
    def first():
        return call(host_desk, "list_deliveries", {"date": DATE, "delivery_ids": ["D001"]}).deliveries[0]

    before = first()
    assert before.weight_kg and before.phone
    call(host_desk, "save_deliveries", {"date": DATE, "deliveries": [{"id": "D001", **clearing}]})
    assert (first().weight_kg, first().phone, first().customer) == (None, None, before.customer)


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"clear": ["drivr"]}, "Did you mean 'driver'"),
        ({"clear": ["driver"], "driver": "Ana"}, "both given and named"),
        ({"clear": [{}]}, "names of fields"),
    ],
)
def test_a_slip_in_clear_is_named(tools, host_desk, record, words):
    assert "clear" in dict(nodes(tools["save_vehicles"].input_schema))
    with pytest.raises(DispatchError, match=words):
        call(host_desk, "save_vehicles", {"vehicles": [{"id": "V1", **record}]})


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
