import json

from jsonschema import Draft202012Validator

from benchmarks.days import make_day
from benchmarks.timing.tour import tour
from dispatch.core.catalog import call
from dispatch.core.desk import Desk
from dispatch.core.limits import RESULT_CHARS
from dispatch.files.folders import inbox_folder
from mcp_server.tools import listed_tools


def crowded_day():
    """Return an easy day with hundreds of short routes, whose order ids alone would overfill a result."""
    day = make_day(10_000, "2026-09-15")
    del day.deliveries[3000:]
    assert len(json.dumps([order["id"] for order in day.deliveries], separators=(",", ":"))) > RESULT_CHARS
    for order in day.deliveries:
        order.update(window_start="08:00", window_end="15:00", service_min=4, skills=[])
    for vehicle in day.vehicles:
        vehicle.update(
            capacity_kg=900, capacity_units=70, max_stops=12, break_min=None, break_start=None, break_end=None
        )
    return day


def test_on_a_crowded_day_every_tool_answers_within_the_size_and_its_schema(database, clock):
    schemas = {tool.name: Draft202012Validator(tool.output_schema) for tool in listed_tools(dispatcher=False)}
    day, sizes = crowded_day(), []

    def measured(tool, variant="", /, **arguments):
        text = call(desk, tool, arguments).model_dump_json(exclude_none=True)
        sizes.append((tool, variant, len(text)))
        schemas[tool].validate(result := json.loads(text))
        return result

    with Desk.open(database, actor="Test Host", dispatcher=False, clock=clock) as desk:
        inbox_folder(desk).mkdir()
        day.write_csv(inbox_folder(desk) / "day.csv")
        tour(measured, day, "day.csv", engine="savings", iterations=1)
    assert [each for each in sizes if each[-1] > RESULT_CHARS] == []
    assert {tool for tool, _, _ in sizes} == schemas.keys(), "add the new tool to benchmarks/timing/tour.py"
