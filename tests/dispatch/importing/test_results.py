"""A driver's filled-in sheet, and an exported plan."""

import pytest

from dispatch.editing.deliveries import save_deliveries
from dispatch.importing.tool import import_table
from dispatch.office.exporting import export_day
from dispatch.week.planning.tool import plan_routes
from tests.dispatch.importing.sheets import DATE, proposals


@pytest.fixture
def planned(take, fleet, empty_desk, clock):
    take("id,lat,lon\n" + "".join(f"{n},47.1{n},9.5\n" for n in range(1, 5)))
    plan_routes(empty_desk, DATE, engine="savings")
    clock.set(f"{DATE} 15:00")


@pytest.mark.parametrize("kind", ["results", "deliveries"])
def test_a_drivers_filled_in_sheet_reports_each_order_at_its_time(take, stored, planned, kind):
    content = (
        "Order,Outcome,Done at,Remark\n1,done,8:20,\n2,not home,8:45,dog\n3,,9:10,\n4,,,\n9,done,9:30,\n"
    )
    result = take(content, kind=kind)
    assert (result.updated, result.set_aside, result.rejected[0].line) == (3, {"unreported": 1}, 6)
    assert sorted(stored("id", "status", "finished_at", "status_note"))[:3] == [
        ("1", "delivered", "08:20", None),
        ("2", "failed", "08:45", "dog"),
        ("3", "delivered", "09:10", None),
    ]
    assert take(content, kind=kind).unchanged == 3


def test_a_planned_time_or_a_printed_instruction_is_no_report(take, stored, planned, empty_desk):
    save_deliveries(empty_desk, [{"id": "1", "notes": "Ring"}], DATE)
    take(
        "kind,delivery_id,Time,Deliver by,notes,status\nload,,7:50,,,\ndelivery,1,8:20,12:00,Ring,delivered\n"
        "delivery,2,8:45,12:00,,\n",
        kind="results",
    )
    assert sorted(stored("id", "finished_at", "status_note"))[:2] == [("1", "08:20", None), ("2", None, None)]


def test_a_shipments_two_rows_report_its_pickup_and_then_its_delivery(take, stored, fleet, empty_desk, clock):
    take("id,pickup_lat,pickup_lon,lat,lon\n1,47.11,9.5,47.12,9.5\n2,47.13,9.5,47.14,9.5\n")
    plan_routes(empty_desk, DATE, iterations=50)
    clock.set(f"{DATE} 15:00")
    rows = "1,pickup,collected,8:10\n1,delivery,delivered,8:30\n2,pickup,collected,8:50\n2,delivery,,\n"
    assert take(f"id,kind,status,at\n{rows}", kind="results").rejected == []
    assert sorted(stored("id", "status")) == [("1", "delivered"), ("2", "in_transit")]


def test_an_exported_plan_comes_back_without_a_question_or_a_pin(stored, planned, empty_desk):
    import_table(empty_desk, path=export_day(empty_desk, DATE).path)
    assert set(stored("pinned_vehicle_id", "preferred_vehicle_id", "details")) == {(None, None, None)}


def test_an_unknown_outcome_is_not_proposed_as_delivered(take, planned):
    assert proposals(take, "Order,Status\n1,Flub\n2,done", kind="results") == {"value:Flub": "skip"}
