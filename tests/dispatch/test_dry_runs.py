"""A dry run says what it would do, and never that it has."""

import re

import pytest

from dispatch.day.messages import Say, Would
from tests.dispatch.day.days import DATE, Office, line, order, route_id, van

DAY = {"date": DATE}


@pytest.mark.parametrize(
    ("tool", "arguments", "would", "did"),
    [
        ("save_vehicles", {"vehicles": [van("V3")]}, "Would add vehicle V3", "Added vehicle V3"),
        ("save_deliveries", {"deliveries": [{"id": "D1", "units": 3}], **DAY}, "Would change", "Changed"),
        ("remove_records", {"kind": "deliveries", "ids": ["D1"], **DAY}, "Would remove", "Removed"),
        ("plan_routes", {"engine": "savings", **DAY}, "Would plan", "Planned"),
        ("move_delivery", {"delivery_id": "D1", "vehicle_id": "V2", **DAY}, "Would move D1", "Moved D1"),
        ("pin_deliveries", {"delivery_ids": ["D1"], **DAY}, "Would pin D1", "Pinned D1"),
        (
            "commit_insertion",
            {"new_delivery": order("U", 1), "vehicle_id": "V1", **DAY},
            "Would insert",
            "Inserted",
        ),
        ("dispatch_routes", {"left": False, **DAY}, "Would free", "Freed"),
        ("report_delay", {"route_id": route_id("V1"), "minutes": 5}, "Would record: V1 is", "V1 is delayed"),
        ("close_day", DAY, "Would close", "Closed"),
    ],
)
def test_the_summary_is_in_the_conditional(empty_desk, tool, arguments, would, did):
    office = Office(empty_desk)
    office.set_up([van("V1"), van("V2")], line(2))
    office.by_hand(V1=["D1", "D2"])
    assert getattr(office, tool)(**arguments, dry_run=True).summary.startswith(would)
    assert getattr(office, tool)(**arguments).summary.startswith(did)


def test_so_are_the_notes(desk):
    own = {"deliveries": [{"id": "OWN", "lat": 14.6, "lon": -90.5}], "date": "2026-08-30", "dry_run": True}
    assert Office(desk).save_deliveries(**own).notes == [
        "Would remove the 60 sample deliveries of 2026-08-30."
    ]


@pytest.mark.parametrize("wording", Would)
def test_each_conditional_wording_stands_for_a_note_with_the_same_values(wording):
    assert set(re.findall(r"{\w+}", str(wording.value))) == set(
        re.findall(r"{\w+}", str(Say[wording.name].value))
    )
