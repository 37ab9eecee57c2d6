import json

import pytest

from console.cli import main
from dispatch.day.views.read import read_plan
from dispatch.editing.fleet import save_vehicles
from dispatch.editing.listing import list_deliveries, list_vehicles
from tests.console.user import DATE, at_the_console

pytestmark = pytest.mark.anyio

NORTH = {
    "type": "Polygon",
    "coordinates": [[[-90.56, 14.62], [-90.47, 14.62], [-90.5, 14.67], [-90.56, 14.66]]],
}


async def test_a_scenario_is_adopted_as_shown_and_undone_in_one_step(planned):
    before = read_plan(planned, DATE).totals
    async with at_the_console(planned) as user:
        await user.press("I", "Another van like")
        await user.fill(add_like="V9", without="V2")
        await user.press("enter", "There is no vehicle 'V9'")
        await user.fill(add_like="V1")
        await user.press("enter", "Stored plan", "Another like V1", "Adopt")
        row = user.line("Without V2")
        await user.press("down enter", "✓ Planned")
        adopted = read_plan(planned, DATE)
        assert f"{adopted.totals.distance_km:,.1f}" in row
        assert "V2" not in [route.vehicle_id for route in adopted.routes]
        await user.press("u", "Undid")
    assert read_plan(planned, DATE).totals == before


async def test_a_new_order_takes_a_slot_on_another_date(planned):
    async with at_the_console(planned) as user:
        await user.press("n", "New delivery on")
        await user.fill(location="14.61, -90.52", weight_kg="5")
        await user.press("enter", "Where the new delivery fits")
        await user.type("slot")
        await user.press("enter", "Slots that can be promised")
        await user.type("Tue 11:00–13:00")
        await user.press("enter", "✓ Inserted")
    (promised,) = list_deliveries(planned, "2026-09-01").deliveries
    assert (promised.window_start, promised.window_end, promised.status) == ("11:00", "13:00", "assigned")


async def test_marked_vehicles_change_together_and_keep_what_differs(desk):
    before = list_vehicles(desk).vehicles
    async with at_the_console(desk) as user:
        await user.press("6 ctrl+a e", f"changes all {len(before)}", "(varies)")
        await user.fill(max_trips="4", skills="")
        await user.press("enter", "✓ Changed")
    changed = {"max_trips": 4, "skills": [], "sample": False}
    assert list_vehicles(desk).vehicles == [each.model_copy(update=changed) for each in before]


async def test_zones_are_drawn_listed_added_and_deleted(planned, tmp_path):
    file = tmp_path / "zones.geojson"
    file.write_text(json.dumps({"type": "Feature", "properties": {"name": "Uptown"}, "geometry": NORTH}))
    assert main(["import", str(file), "--kind", "zones"]) == 0
    save_vehicles(planned, [{"id": "V1", "zones": ["Uptown"]}])
    async with at_the_console(planned) as user:
        await user.press("4", "Uptown")
        await user.press("G", "1 polygon")
        await user.press("down enter", "GeoJSON")
        await user.fill(id="Centre", postcodes="01001, 01004")
        await user.press("enter", "✓ Added zone Centre")
        await user.until(lambda: len(user.app.day.zones) == 2)
        await user.press("G", "01001, 01004")
        await user.press("enter", "Delete it")
        await user.press("down enter", "You can undo it")
        await user.press("enter", "✓ Removed zone Centre")


def test_the_command_prints_scenarios_side_by_side(planned, capsys):
    assert main(["compare", DATE, "--earlier-min", "30"]) == 0
    out = capsys.readouterr().out
    names = [line.split("  ")[0] for line in out.splitlines()[1:4]]
    assert names == ["Stored plan", "Nothing changed", "Start 30 min earlier"]
